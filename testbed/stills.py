"""Seeded still scenes, with the truth about each."""

import random
import zlib
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from tablekit.engine.script import Piece
from tablekit.geometry import Point
from tablekit.installed import DECKS
from tablekit.sim.optics import Optics, transformed
from tablekit.sim.renderer import SKINS, Blob, Renderer, crystal, printed
from tablekit.sim.surfaces import SURFACES
from tablekit.ui.palette import HUES

SPECS = {spec.id: spec for deck in DECKS for spec in deck.specs}
ART = cache(printed.__wrapped__)
CARDS = 24


@dataclass(frozen=True)
class Condition:
    name: str
    optics: dict  # a pair of numbers is a range to draw from
    layout: str = "apart"  # or "overlapping", or "piles"
    cover: str | None = None  # "finger" or "crystal", on a corner of every code


def _each(pattern, key, values, **optics):
    return [Condition(pattern.format(value), {key: value, **optics}) for value in values]


CONDITIONS = [
    *_each("{} px/mm, blur to 1.8 px", "px_per_mm", (3.3, 2.2), blur_px=(0.6, 1.8)),
    Condition("2.2 px/mm, blur 1.8 px", {"blur_px": 1.8}),
    *_each("{} px/mm, blur 0.8 px", "px_per_mm", (1.7, 1.2, 1.0)),
    Condition("tilt 20°, shadow, glare, noise", {"tilt_deg": 20, "shadow": 0.55, "glare": 0.7, "noise": 8}),
    Condition("tilt 25°", {"tilt_deg": 25}),
    Condition("motion blur 5 px", {"motion_px": 5}),
    Condition("noise 16", {"noise": 16}),
    Condition("JPEG quality 15", {"jpeg_quality": 15}),
    Condition("barrel distortion 15%", {"barrel": 0.15}),
    Condition("ink spread 0.25 mm", {"ink_spread_mm": 0.25}),
    Condition("faded toner", {"toner": 0.35, "ink_spread_mm": -0.1}),
    Condition("hard shadows", {"shadow": 0.7}),
    Condition("glare", {"glare": 0.88}),
    Condition("dim, coloured light", {"brightness": 0.22, "tint": [0.45, 0.75, 1], "noise": 4}),
    Condition("flicker", {"flicker": 0.5}),
    *_each("{} table", "surface", SURFACES[:5]),
    Condition("cards touch or overlap", {}, layout="overlapping"),
    Condition("messy piles", {}, layout="piles"),
    Condition("finger on a corner", {}, cover="finger"),
    Condition("crystal on a corner", {}, cover="crystal"),
]


@dataclass(frozen=True)
class Scene:
    grey: np.ndarray
    wanted: list  # (id, centre of the code in pixels, reach in pixels) for each card that should be read
    present: list  # the same for cards that lie under others: reading one is neither asked for nor wrong


def seeded(*parts):
    """Tuning and figures take different `parts`, so they never share a scene."""
    return random.Random(zlib.crc32(repr(parts).encode()))


def optics_for(values, rng):
    drawn = {key: rng.uniform(*value) if isinstance(value, tuple) else value for key, value in values.items()}
    usual = Optics(surface=rng.choice(SURFACES), tilt_deg=rng.uniform(0, 5), tilt_towards_deg=rng.uniform(0, 360))
    return replace(usual, **{key: tuple(value) if isinstance(value, list) else value for key, value in drawn.items()})


def spots(optics, rng, count, pitch_mm=112):
    """Places at which a card, turned any way, is wholly in the picture."""
    places = []
    reach = round(max(optics.size) / optics.px_per_mm / pitch_mm)
    around = np.array([Point(54, 0).turned(angle) for angle in range(0, 360, 45)])
    for column in range(-reach, reach + 1):
        for row in range(-reach, reach + 1):
            place = Point(column * pitch_mm + rng.uniform(-3, 3), (row + 0.5) * pitch_mm + rng.uniform(-3, 3))
            pixels = transformed(around + place, optics.table_to_picture)
            if (pixels > 0).all() and (pixels < optics.size).all():
                places.append(place)
    return rng.sample(places, min(count, len(places)))


def _overlapping(optics, rng):
    """Ragged rows, in which each card covers up to 7 mm of the one before."""
    ids = rng.sample([key for key, spec in SPECS.items() if spec.role.name in ("FACE", "BACK")], CARDS)
    pieces = []
    for row in range(3):
        x = -330
        for key in ids[row::3]:
            half = SPECS[key].width_mm / 2
            x += half - rng.uniform(0, 7)
            turn = rng.choice((0, 180)) + rng.uniform(-4, 4)
            pieces.append(Piece(key, Point(x, 150 * (row - 1) + rng.uniform(-12, 12)), turn))
            x += half
    return pieces


def cover(kind, piece, spec, rng):
    corner = Point(1, 1).turned(90 * rng.randrange(4))

    def out(modules):
        return corner.times(modules * spec.module_mm).plus(spec.code_at).turned(piece.angle_deg).plus(piece.at)

    tip = out(rng.uniform(9, 13))
    if kind == "crystal":
        return crystal(rng.choice(HUES).id, tip)
    return Blob(tip, 7.5, rng.choice(SKINS), out(30))


def scene(condition, purpose, index, cards=CARDS, edition=2):
    rng = seeded(purpose, condition.name, index)
    optics = optics_for(condition.optics, rng)
    under = []
    if condition.layout == "overlapping":
        pieces = _overlapping(optics, rng)
    else:
        places = spots(optics, rng, cards, 170 if condition.layout == "piles" else 112)
        pieces = [Piece(rng.choice(list(SPECS)), place, rng.uniform(0, 360)) for place in places]
    if condition.layout == "piles":
        for top in pieces * 5:
            place = top.at.plus(Point(rng.uniform(-22, 22), rng.uniform(-22, 22)))
            under.append(Piece(rng.choice(list(SPECS)), place, top.angle_deg + rng.uniform(-40, 40)))
    things = [cover(condition.cover, piece, SPECS[piece.id], rng) for piece in pieces] if condition.cover else []
    decks = [deck.editions[edition - 1] for deck in DECKS]
    picture = Renderer(decks, optics, rng.getrandbits(32), ART).shoot([*under, *pieces], things=things)

    def truth(piece):
        code = SPECS[piece.id].code_at.turned(piece.angle_deg).plus(piece.at)
        return piece.id, Point(*optics.project(np.array([code]))[0]), 8 * optics.px_per_mm

    return Scene(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), [*map(truth, pieces)], [*map(truth, under)])


def tally(shown, found):
    """How many of the wanted cards were read, and how many readings name a card that is not there."""

    def is_reading_of(reading, card):
        return reading[0] == card[0] and reading[1].distance(card[1]) < card[2]

    read = sum(any(is_reading_of(reading, card) for reading in found) for card in shown.wanted)
    wrong = sum(not any(is_reading_of(reading, card) for card in shown.wanted + shown.present) for reading in found)
    return read, wrong
