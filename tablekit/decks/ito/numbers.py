"""The number cards: day on the face, and night on the back. Each has its origin at its centre, in millimetres.

The screen draws the same cards, so each part is given the box that it must stay in.
"""

from dataclasses import replace
from functools import cache

from tablekit.decks.ito import specs
from tablekit.decks.ito.art import thread
from tablekit.geometry import Point
from tablekit.table.code_art import coloured_target, pale, target, trimmed
from tablekit.ui.drawing import Circle, Drawing, Group, Polygon, Rect, Text
from tablekit.ui.message import msg
from tablekit.ui.motifs import arc, cloud, rainbow, star
from tablekit.ui.palette import GOLD, INK, PAPER, RAINBOW, WHITE, mix

CARD = Rect(-22, -31.5, 44, 63, radius=3.5)
_BLEED = Rect(-23.5, -33, 47, 66)
NUMERAL_INK = "#0430a8"
# The sky is as light as a numeral and its white rim are together. Seen through the paper, one cancels the other.
_SKY = mix(NUMERAL_INK, WHITE, 0.5)
_RIM_MM, _RIM_COPIES = 1.5, 20
_NIGHT = "#251d5e"
_CLEAR_MM = 3.1  # the white that the camera needs round a code's frame

RAINBOW_BEHIND_CODE = rainbow(0, 17.5, 34, 3.7, [pale(colour) for colour in RAINBOW])
LAMP = (Rect(-13.75, -13.75, 27.5, 27.5, pale(GOLD), 1),)


def face(number: int) -> Drawing:
    """Only the numeral and the code differ between cards."""
    digits = numeral(number)
    offsets = (Point(_RIM_MM, 0).turned(360 * step / _RIM_COPIES) for step in range(_RIM_COPIES))
    rim = (replace(digits, x=digits.x + x, y=digits.y + y, colour=PAPER) for x, y in offsets)
    return *day(_BLEED), *rim, digits, *coloured_target(specs.NUMBERS[number], RAINBOW_BEHIND_CODE)


def plain_face(number: int) -> Drawing:
    return *thread(-19, 19, -12, 0.1, 0.5, waves=4), numeral(number), target(specs.NUMBERS[number])


def numeral(number: int) -> Text:
    return Text(str(number), -20, -32.9, 40, 24, 22, NUMERAL_INK)


@cache
def day(box: Rect) -> Drawing:
    """A rainbow over the place of the numeral, standing on the cloud that holds the code."""
    horizon = specs.NUMBERS[1].code_at.y - specs.NUMBERS[1].target_mm / 2 - _CLEAR_MM
    sky = Polygon((*arc(0, horizon, 40, 180, 360),), _SKY)
    arch = rainbow(0, horizon, 28.9, 1.2)
    puffs = ((18.6, 1.9, 0), (15.4, 1.3, 0.2), (20.6, 1.4, -1.4))
    return (
        Group(trimmed((sky, *arch), box)),
        *(Circle(side * x, horizon + dy, radius, PAPER) for side in (-1, 1) for x, radius, dy in puffs),
    )


def back() -> Drawing:
    return *night(_BLEED), *coloured_target(specs.BACK, LAMP)


def plain_back() -> Drawing:
    # A ring of stars, since a plain ring would pass for a nought.
    ring = (star(*Point(7.4, 0).turned(30 * step).plus(Point(0, 20.5)), 1.1, INK, 4, 0.35) for step in range(12))
    return *_moon_on_its_thread(), *ring, target(specs.BACK)


@cache
def night(box: Rect) -> Drawing:
    """The code is a lit window, and the moon is the place for a crystal."""
    half = specs.BACK.target_mm / 2 + _CLEAR_MM
    sparks = (
        (-18.6, 14.6, 1.3),
        (-11.4, 14.2, 0.8),
        (12, 14.4, 1.1),
        (19, 15, 0.8),
        (-19, 28.4, 0.8),
        (-11.5, 28, 1.2),
    )
    return (
        replace(box, fill=_NIGHT),
        Rect(-half, specs.BACK.code_at.y - half, 2 * half, 2 * half, PAPER, 0.5),
        *(star(x, y, size, GOLD, tips=4, waist=0.35) for x, y, size in (*sparks, (11.5, 28.2, 0.8), (18, 27.6, 1.4))),
        Circle(0, 20.5, 8.5, mix(_NIGHT, WHITE, 0.2)),
        *_moon_on_its_thread(),
    )


def _moon_on_its_thread() -> Drawing:
    spot = specs.BACK.crystal_at
    assert spot is not None
    return *thread(-20, 20, spot.y + 0.6, 2.4, 1.3, waves=2), Circle(spot.x, spot.y, 7.2, PAPER)


def cover() -> Drawing:
    """The front of the box, 63 by 88 mm."""
    sparks = ((-23, -34, 2), (20, -36, 1.4), (25, -25, 2), (-8, -37, 1.1), (-24, 27, 1.4), (23, 28, 1.8))
    return (
        Rect(-29, -41.5, 58, 83, INK, radius=3),
        *(star(x, y, size, GOLD, tips=4, waist=0.35) for x, y, size in sparks),
        *rainbow(0, -6, 26, 1.7),
        *cloud(-19, -6, 18, WHITE),
        *cloud(19, -6, 18, WHITE),
        Text(msg("ito"), -20, 0, 40, 22, 21, WHITE),
        *thread(-19, 19, 25.5, 1.6, 1.3, waves=3),
        Text(msg("An unofficial tablekit game"), -26, 34, 52, 4, 2.6, mix(INK, WHITE, 0.7)),
    )
