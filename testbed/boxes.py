"""Bought boxes of our own design, with tiles of any shape. The numeral reader was trained on none of the typefaces."""

import io
import math
import random
import tempfile
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from scripts.numerals.typefaces import font_files
from tablekit.decks.ito.deck import DECK
from tablekit.decks.ito.specs import BACK, ZERO
from tablekit.engine.script import Piece
from tablekit.geometry import ORIGIN
from tablekit.sim.optics import Optics
from tablekit.sim.renderer import Renderer
from tablekit.table.learned_deck import LearnedDeck
from tablekit.ui.fonts import main_font
from tablekit.vision.learned.box import lone_tile_in, tile_picture
from tablekit.vision.learned.learn import batch_in, pictures_of
from tablekit.vision.learned.patch import Picture
from testbed.designs import INK, as_art, blank_card, hue_colour, scatter_shapes


@cache
def _font(name, size):
    """With no name, the kit's own, which needs no network."""
    folder = Path(tempfile.gettempdir()) / "tablekit-typefaces"
    return ImageFont.truetype(io.BytesIO(next(font_files([name], folder))[0]) if name else main_font().path, size)


def _underlined(draw, number, x, y, wide, colour):
    if number in (6, 9, 66, 99, 68, 89, 86, 98):
        draw.line((x - wide / 2, y, x + wide / 2, y), colour, 12)


def _rainbow(number, face):
    card, draw = blank_card((252, 250, 240))
    for band in range(7):
        draw.arc(
            (20 + band * 20, 390 + band * 20, 420 - band * 20, 790 - band * 20), 180, 360, hue_colour(band / 8), 20
        )
    draw.text((220, 190), str(number), hue_colour(number / 110, 0.85, 0.7), _font(face, 230), "mm")
    return card


def _sketch(number, face):
    card, draw = blank_card()
    scatter_shapes(draw, random.Random(f"sketch {number}"), (50, 300, 390, 600), 6)
    draw.text((220, 150), str(number), INK, _font(face, 240), "mm")
    return card


def _medal(number, face):
    card, draw = blank_card(hue_colour(number // 10 / 11, 0.6, 0.8))
    draw.ellipse((45, 140, 395, 490), "white", INK, 6)
    draw.text((220, 315), str(number), INK, _font(face, 150), "mm")
    _underlined(draw, number, 220, 398, 70 * len(str(number)), INK)
    return card


def _night(number, face):
    card, draw = blank_card((18, 24, 58))
    rng = random.Random("stars")
    for x, y in ((rng.randrange(30, 410), rng.randrange(30, 250)) for _ in range(14)):
        draw.regular_polygon((x, y, rng.randint(6, 16)), 4, 45, (250, 235, 160))
    draw.text((220, 420), str(number), (245, 245, 255), _font(face, 200), "mm")
    return card


def _indexed(number, face):
    card, draw = blank_card()
    draw.rounded_rectangle((22, 22, 418, 608), 26, hue_colour(number % 4 / 4, 0.75, 0.85))
    draw.text((42, 36), str(number), "white", _font(face, 84), stroke_width=3, stroke_fill=INK)
    card.paste(card.crop((0, 0, 440, 160)).rotate(180), (0, 470))
    draw.text((220, 315), str(number), "white", _font(face, 190), "mm", stroke_width=7, stroke_fill=INK)
    return card


def _poster(number, face):
    card, draw = blank_card((255, 236, 190))
    scatter_shapes(draw, random.Random("poster"), (20, 200, 420, 520), 22)
    draw.text((220, 570), "How big is it?", INK, _font(face, 44), "mm")
    draw.text((36, 30), str(number), (190, 30, 50), _font(face, 140))
    return card


# Each with its typeface, by Fontsource's name, and its tile's shape. Gochi Hand, Patrick Hand and Gaegu are hand-drawn.
BOXES = {
    "rainbow": (_rainbow, "coiny", "cloud"),
    "sketch": (_sketch, "gochi-hand", "star"),
    "medal": (_medal, "chonburi", "disc"),
    "night": (_night, "oxanium", "arrow"),
    "indexed": (_indexed, "patrick-hand", "square"),
    "poster": (_poster, "gaegu", "cloud"),
}
OFFLINE_BOXES = {"party": (_rainbow, None, "cloud"), "fair": (_medal, None, "star"), "camp": (_night, None, "arrow")}
_OUTLINES = {
    "cloud": lambda turn: 250 + 55 * abs(math.sin(2.5 * turn)),
    "star": lambda turn: 235 + 75 * math.cos(5 * turn),
    "disc": lambda turn: 230,
    "square": lambda turn: 220 / max(abs(math.cos(turn)), abs(math.sin(turn))),
    "arrow": lambda turn: 160 / math.cos(turn % (math.tau / 3) - math.pi / 3),
}


def _back(name, face):
    rng = random.Random(f"back of {name}")
    card, draw = blank_card(hue_colour(rng.random(), 0.65, 0.75))
    scatter_shapes(draw, rng, (20, 20, 420, 610), 9)
    draw.text((220, 315), "ito", "white", _font(face, 170), "mm", stroke_width=6, stroke_fill=INK)
    return card


def _tile(letter, face, shape):
    draw = ImageDraw.Draw(tile := Image.new("RGBA", (630, 630)))
    turns = np.linspace(0, math.tau, 180)
    outline = [(315 + (far := _OUTLINES[shape](turn)) * math.cos(turn), 315 + far * math.sin(turn)) for turn in turns]
    draw.polygon(outline, hue_colour(0.97 if letter == "a" else 0.56, 0.6, 0.95))
    draw.text((315, 315), "0", "white", _font(face, 260), "mm", stroke_width=8, stroke_fill=INK)
    return tile


@cache
def art_of_box(name):
    design, face, shape = (BOXES | OFFLINE_BOXES)[name]

    def drawn(side):
        if side.startswith("zero-"):
            return _tile(side[-1], face, shape)
        return design(int(side), face) if side.isdigit() else _back(name, face) if side == "back" else None

    return as_art(name, drawn)


def photo_of_box(name, pieces, seed=0, **optics):
    rng = random.Random(seed)
    room = {
        "size": (1000, 900),
        "tilt_deg": rng.uniform(0, 6),
        "tilt_towards_deg": rng.uniform(0, 360),
        "unevenness": 0.25,
    }
    colour = Renderer([DECK], Optics(**room | optics), seed, art_of_box(name)).shoot(pieces)
    return Picture(cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY), colour)


@cache
def shown_box(name):
    """The deck, once the kit has been shown a photo of a back and of each tile."""
    back = photo_of_box(name, [Piece("ito/1", ORIGIN, 2, face_up=False)], size=(500, 450))
    pictures = pictures_of(back, batch_in(back), [BACK], LearnedDeck(name), DECK.specs)
    for seed, spec in enumerate(ZERO.values()):
        photo = photo_of_box(name, [Piece(spec.id, ORIGIN, 40)], seed, px_per_mm=5)
        pictures[spec.id] = tile_picture(photo, lone_tile_in(photo))
    return LearnedDeck(name, pictures)
