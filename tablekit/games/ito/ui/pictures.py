"""Cards, crystals and the hourglass as the screen shows them. A card is 44 by 63 units about its origin."""

from functools import cache

from tablekit.decks.ito import numbers, specs
from tablekit.table.card import CardSpec
from tablekit.table.code_art import trimmed
from tablekit.table.table import UNKNOWN_CRYSTAL
from tablekit.ui.drawing import Circle, Colour, Drawing, Grid, Group, Line, Polygon, Rect, Text, points
from tablekit.ui.message import msg
from tablekit.ui.motifs import arrow, cloud, emblem, rainbow
from tablekit.ui.palette import BAD, CREAM, GOLD, HUE_BY_ID, INK, MUTED, NIGHT, PANEL, RULE, WHITE, mix

CARD_WIDTH, CARD_HEIGHT = 44, 63
_CARD = (-22, -31.5, CARD_WIDTH, CARD_HEIGHT)

EMPTY: Drawing = (Rect(*_CARD, NIGHT, radius=5, stroke=RULE, stroke_width=1.2),)
GOLD_EDGE: Drawing = (Rect(-24.5, -34, 49, 68, radius=7, stroke=GOLD, stroke_width=2.2),)


_WEAVE = (
    "..#.#.#..",
    "...##....",
    "#.#..##.#",
    ".##.#..#.",
    "#..###.##",
    ".#.#..#..",
    "#.##.##.#",
    "...#.#.##",
    "..##..#.#",
)


def _code(spec: CardSpec, behind: Drawing, ink: Colour) -> Group:
    """A likeness, so that a screen in the camera's view is never read as a card. Soft ink lets the numeral lead."""
    half = spec.target_mm / 2 - spec.module_mm
    frame = Rect(-half, -half, 2 * half, 2 * half, stroke=ink, stroke_width=2 * spec.module_mm)
    weave = Grid(-12.6, -12.6, 2.8, tuple(tuple(mark == "#" for mark in row) for row in _WEAVE), ink)
    eyes = (Rect(x, y, 5.4, 5.4, None, 0, ink, 1.6) for x, y in ((-11.8, -11.8), (6.4, -11.8), (-11.8, 6.4)))
    return Group((*trimmed(behind, frame), frame, weave, *eyes), *spec.code_at)


@cache
def back(crystal: str | None = None) -> Drawing:
    edge = Rect(*_CARD, radius=numbers.CARD.radius, stroke=RULE, stroke_width=1)
    card = (*numbers.night(numbers.CARD), _code(specs.BACK, numbers.LAMP, "#3a3290"), edge)
    return (*card, Group(gem(crystal), 0, 20.5, 0.92)) if crystal else card


def gem(crystal: str) -> Drawing:
    if crystal == UNKNOWN_CRYSTAL:
        return Circle(0, 0, 11, WHITE), Text("?", -9, -9, 18, 18, 16, INK)
    hue = HUE_BY_ID[crystal]
    return Circle(0, 0, 11, WHITE), emblem(hue.shape, 0, 0, 8, mix(hue.colour, INK, 0.08))


@cache
def face(number: int, is_out: bool = False) -> Drawing:
    half = {1: 8.5, 2: 15, 3: 19}[len(str(number))]
    card = (
        Rect(*_CARD, WHITE, numbers.CARD.radius),
        *numbers.day(numbers.CARD),
        Rect(-half, -30.4, 2 * half, 18.4, WHITE, 5),
        numbers.numeral(number),
        _code(specs.NUMBERS[number], numbers.RAINBOW_BEHIND_CODE, "#a9b2dc"),
    )
    if not is_out:
        return card
    edge = Rect(*_CARD, radius=numbers.CARD.radius, stroke=BAD, stroke_width=2.4)
    return *card, Rect(-22, -4, 44, 20, BAD), Text(msg("OUT"), -20, -2, 40, 16, 15, INK), edge


@cache
def tile(letter: str) -> Drawing:
    return (
        Rect(-17, -22, 34, 44, PANEL, radius=5, stroke=RULE, stroke_width=1),
        Text(f"0{letter}", -16, -19, 32, 22, 19, CREAM),
        arrow(0, 11.5, 14, GOLD),
    )


def hourglass(left_share: float) -> Drawing:
    """40 by 52 units."""
    depth = 20 * left_share**0.5
    sand = [Polygon(points((-0.72 * depth, 1 + depth), (0.72 * depth, 1 + depth), (14.6, 22), (-14.6, 22)), GOLD)]
    if left_share > 0:
        sand.append(Polygon(points((-0.72 * depth, -1 - depth), (0.72 * depth, -1 - depth), (0, -1)), GOLD))
        sand.append(Polygon(points((-0.7, -2), (0.7, -2), (0.7, 21), (-0.7, 21)), GOLD))
    glass = points((-18, -24), (18, -24), (2.5, 0), (18, 24), (-18, 24), (-2.5, 0), (-18, -24))
    return (*sand, Line(glass, MUTED, 2.6))


def little_row(*shown: int | None, scale: float = 1.0, y: float = 0) -> Drawing:
    """For badges and lessons: None is a back."""
    cards, highest = [], 0
    for index, number in enumerate(shown):
        art = back() if number is None else face(number, number < highest)
        cards.append(Group(art, (index - (len(shown) - 1) / 2) * 50 * scale, y, scale))
        highest = max(highest, number or 0)
    return tuple(cards)


KUMO_BADGE: Drawing = (*cloud(0, -12, 170, "#e4e1fb"), *little_row(12, 47, None, scale=0.95, y=24))
LEVEL_UP_BADGE: Drawing = tuple(Group(back(), -72 + 48 * step, 27 - 18 * step, 0.95) for step in range(4))
NIJI_BADGE: Drawing = (*rainbow(0, 50, 100, 7.5), Group(hourglass(0.6), 0, 28, 0.85))
