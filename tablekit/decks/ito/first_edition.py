"""The number cards of the first edition, kept as they were so that a lost card can be printed to match its deck."""

from tablekit.decks.ito import specs
from tablekit.decks.ito.art import thread
from tablekit.table.code_art import target
from tablekit.ui.drawing import Circle, Drawing, Line, Rect, Text, points
from tablekit.ui.motifs import cloud, rainbow, star
from tablekit.ui.palette import HUES, INK, PAPER, RAINBOW, WHITE, Hue, mix


def _hue_of(number: int) -> Hue:
    return HUES[min(len(HUES) - 1, (number - 1) * len(HUES) // specs.HIGHEST)]


def number_face(number: int) -> Drawing:
    """A rainbow that gains size and colours as the number grows."""
    left, top, right, bottom = -19.5, -29.0, 19.5, -12.5
    bands = HUES.index(_hue_of(number)) + 1
    radius = 7 + 8.3 * number / specs.HIGHEST
    band = 1.35
    depth = bands * band
    puff = depth + 3
    numeral_width = 22.5
    rule = 2.9 * len(str(number))
    middle = left + 0.8 + numeral_width / 2
    return (
        Rect(left, top, right - left, bottom - top, mix(_hue_of(number).colour, WHITE, 0.82), radius=2),
        *rainbow(right, bottom - 1.5, radius - 1, band, RAINBOW[:bands], 180, 270),
        *cloud(right - radius + 1 + depth / 2, bottom - 0.6 - 0.26 * puff, puff, WHITE),
        Text(str(number), left + 0.8, top + 0.4, numeral_width, 13.4, 15, INK),
        # The underline shows which way up the number is: 6 or 9, 68 or 89.
        Line(points((middle - rule, bottom - 2.1), (middle + rule, bottom - 2.1)), INK, 0.9),
        target(specs.NUMBERS[number]),
    )


def number_back() -> Drawing:
    spot = specs.BACK.crystal_at
    assert spot is not None
    stars = (
        star(side * x, y, size, mix(INK, WHITE, 0.75), tips=4, waist=0.35)
        for side in (-1, 1)
        for x, y, size in ((16, 15, 1.3), (11, 14.6, 0.8), (16.5, 26.3, 0.9), (11.5, 26.6, 1.2))
    )
    return (
        Rect(-19.5, 12.2, 39, 16.8, INK, radius=2),
        *stars,
        *thread(-17.5, 17.5, spot.y, 2.2, 1.3, waves=2),
        Circle(spot.x, spot.y, 7.6, PAPER),
        Circle(spot.x, spot.y, 6.6, stroke="#b9b9b9", stroke_width=0.25),
        target(specs.BACK),
    )
