"""Number cards with no code, in designs of our own, to stand in for bought decks."""

import colorsys
import random
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tablekit.decks.ito.deck import DECK
from tablekit.decks.ito.specs import BACK, NUMBERS
from tablekit.engine.script import Piece
from tablekit.geometry import Point
from tablekit.sim.optics import Optics
from tablekit.sim.renderer import Renderer, printed
from tablekit.table.learned_deck import LearnedDeck
from tablekit.ui.fonts import main_font
from tablekit.vision.learned.learn import batch_in, pictures_of
from tablekit.vision.learned.patch import Picture

_PX_PER_MM = 10
_SIZE = (440, 630)
INK = (38, 34, 52)


def _font(size, is_round):
    return ImageFont.truetype(main_font().path, size) if is_round else ImageFont.load_default(size)


def hue_colour(hue, saturation=0.7, value=0.9):
    return tuple(round(255 * level) for level in colorsys.hsv_to_rgb(hue % 1, saturation, value))


def blank_card(colour="white"):
    card = Image.new("RGB", _SIZE, colour)
    return card, ImageDraw.Draw(card)


def scatter_shapes(draw, rng, box, count):
    left, top, right, bottom = box
    for _ in range(count):
        radius = rng.randint(18, 62)
        x, y = rng.randint(left + radius, right - radius), rng.randint(top + radius, bottom - radius)
        colour = hue_colour(rng.random(), rng.uniform(0.3, 0.9), rng.uniform(0.4, 1))
        draw.regular_polygon((x, y, radius), rng.choice((3, 4, 5, 24)), rng.randrange(360), colour, INK)


def _plain(number):
    """A numeral on white, and nothing else but a line that tells 6 from 9."""
    card, draw = blank_card()
    if number is None:
        for step in range(5):
            draw.arc((70 + step * 28, 170 + step * 28, 370 - step * 28, 470 - step * 28), 150, 30, INK, 12)
        draw.text((220, 470), "? ? ?", INK, _font(70, False), "mm")
    else:
        draw.text((220, 300), str(number), INK, _font(210, False), "mm", stroke_width=3)
        draw.line((130, 430, 310, 430), INK, 14)
    return card


def _same_picture(number):
    """One busy picture on every card, with a small numeral above it."""
    card, draw = blank_card()
    rng = random.Random(number is None)
    if number is None:
        draw.rounded_rectangle((25, 25, 415, 605), 20, (70, 130, 200))
        scatter_shapes(draw, rng, (40, 40, 400, 590), 14)
    else:
        draw.rounded_rectangle((30, 190, 410, 600), 20, (190, 225, 245), INK, 5)
        scatter_shapes(draw, rng, (36, 196, 404, 594), 30)
        draw.text((220, 105), str(number), INK, _font(130, True), "mm")
    return card


def _pictures(number):
    """A picture of its own on each card, on colour that runs to the edge."""
    rng = random.Random(f"pictures {number}")
    card, draw = blank_card(hue_colour((number or 70) / 100, 0.45, 0.95))
    scatter_shapes(draw, rng, (20, 20, 420, 610), 12)
    if number:
        draw.text((220, 315), str(number), "white", _font(200, True), "mm", stroke_width=9, stroke_fill=INK)
    return card


def _dark(number):
    """Pale numerals on a dark card. The back is a fine lattice."""
    card, draw = blank_card((22, 26, 48))
    if number is None:
        for offset in range(-630, 440, 55):
            draw.line((offset, 0, offset + 630, 630), (200, 170, 90), 7)
            draw.line((offset + 630, 0, offset, 630), (200, 170, 90), 7)
        draw.rectangle((0, 0, 439, 629), None, (22, 26, 48), 36)
        draw.ellipse((140, 235, 300, 395), (22, 26, 48), (200, 170, 90), 10)
    else:
        draw.rounded_rectangle((28, 28, 412, 602), 24, None, (200, 170, 90), 7)
        draw.text((220, 340), str(number), hue_colour(number / 140, 0.3, 1), _font(190, True), "mm")
        draw.text((58, 48), str(number), (200, 170, 90), _font(70, True))
    return card


def _pip(draw, suit, x, y, colour):
    """A clover, a leaf, a heart or a diamond, 5 mm across."""

    def disc(right, down, radius):
        draw.ellipse((x + right - radius, y + down - radius, x + right + radius, y + down + radius), colour)

    def shape(*points):
        draw.polygon([(x + right, y + down) for right, down in points], colour)

    if suit == 0:
        for right, down in ((0, -17), (-15, 6), (15, 6)):
            disc(right, down, 12)
    elif suit == 3:
        shape((0, -30), (22, 0), (0, 30), (-22, 0))
    else:
        way = 1 if suit == 1 else -1
        shape((0, -30 * way), (23, 2 * way), (-23, 2 * way))
        for right in (-12, 12):
            disc(right, 9 * way, 13)
    if suit < 2:
        shape((0, -8), (8, 30), (-8, 30))


def _corner_marks(number):
    """As court cards: twenty share a picture, which is the same both ways up, and differ in a letter or a small pip."""
    card, draw = blank_card()
    if number is None:
        draw.rounded_rectangle((25, 25, 415, 605), 20, (170, 40, 50))
        scatter_shapes(draw, random.Random("court back"), (40, 40, 400, 590), 14)
        return card
    rank, suit = divmod(number - 1, 4)
    draw.rectangle((92, 60, 348, 570), (245, 225, 170), INK, 4)
    scatter_shapes(draw, random.Random(f"court {rank // 5}"), (96, 64, 344, 380), 22)
    # Each ink is printed by itself, and never quite in its place.
    rng, colour = random.Random(f"plates {number}"), INK if suit < 2 else (200, 30, 40)
    x, y = 50 + rng.randint(-3, 3), 62 + rng.randint(-3, 3)
    draw.text((x, y), "AJQKX"[rank % 5], colour, _font(72, False), "mm", stroke_width=2)
    _pip(draw, suit, x, y + 76, colour)
    card.paste(card.crop((0, 0, 440, 315)).rotate(180), (0, 315))
    return card


DESIGNS = {
    "plain": _plain,
    "same picture": _same_picture,
    "pictures": _pictures,
    "dark": _dark,
    "corner marks": _corner_marks,
}


@cache
def art_of(design):
    def drawn(side):
        return DESIGNS[design](int(side)) if side.isdigit() else DESIGNS[design](None) if side == "back" else None

    return as_art(design, drawn)


def as_art(design, drawn):
    """What the simulator draws in place of the printed cards. No card is cut quite true."""

    @cache
    def art(card, px_per_mm, ink_spread_mm=0, toner=1):
        name = card.id.removeprefix("ito/")
        if (picture := drawn(name)) is None:
            return printed(card, px_per_mm, ink_spread_mm, toner)
        rng = random.Random(f"{design} {name}")
        off_px = np.float32([(1, 0, rng.uniform(-4, 4)), (0, 1, rng.uniform(-4, 4))])
        pixels = np.asarray(picture)[:, :, [2, 1, 0, 3][: len(picture.mode)]]
        cut = cv2.warpAffine(pixels, off_px, picture.size, borderMode=cv2.BORDER_REPLICATE)
        scale = px_per_mm / _PX_PER_MM
        return cv2.convertScaleAbs(
            cv2.resize(cut, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), None, 0.85, 22
        )

    return art


def laid_out(numbers, across=5, gap_mm=12, seed=0):
    """A batch, as a person would lay it. None stands for the back."""
    rng, rows = random.Random(seed), -(-len(numbers) // across)
    places = (
        Point((n % across - (across - 1) / 2) * (44 + gap_mm), (n // across - (rows - 1) / 2) * (63 + gap_mm))
        for n in range(len(numbers))
    )
    return [
        Piece(f"ito/{n or 100}", at.plus(Point(rng.uniform(-2, 2), rng.uniform(-2, 2))), rng.uniform(-3, 3), bool(n))
        for n, at in zip(numbers, places, strict=True)
    ]


def photo_of(design, pieces, seed=0, **optics):
    """Each has its own slant and light."""
    rng = random.Random(seed)
    room = Optics((1000, 900), tilt_deg=rng.uniform(0, 6), tilt_towards_deg=rng.uniform(0, 360), unevenness=0.25)
    return Renderer([DECK], replace(room, **optics), seed, art_of(design)).shoot(pieces)


@cache
def learned_deck(design, highest=100):
    """From a photo of each twenty cards, and one of the back, at 2.2 px/mm."""
    deck, specs = LearnedDeck(design), (*NUMBERS.values(), BACK)
    for batch in (*(range(first, min(first + 20, highest + 1)) for first in range(1, highest + 1, 20)), [None]):
        colour = photo_of(design, laid_out(batch, seed=batch[0] or 0), batch[0] or 0)
        picture = Picture(cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY), colour)
        deck = deck.with_pictures(
            pictures_of(picture, batch_in(picture), [NUMBERS.get(n, BACK) for n in batch], deck, specs)
        )
    return deck
