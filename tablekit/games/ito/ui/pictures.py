"""Cards, crystals and the hourglass as the screen shows them. A card is 44 by 63 units about its origin."""

from functools import cache

from tablekit.decks.ito.art import thread
from tablekit.table.table import UNKNOWN_CRYSTAL
from tablekit.ui.drawing import Circle, Drawing, Group, Line, Polygon, Rect, Text, points
from tablekit.ui.message import msg
from tablekit.ui.motifs import arrow, cloud, emblem, rainbow, star
from tablekit.ui.palette import BAD, CREAM, GOLD, HUE_BY_ID, INK, MUTED, NIGHT, PANEL, RULE, WHITE, mix

CARD_WIDTH, CARD_HEIGHT = 44, 63
_CARD = (-22, -31.5, CARD_WIDTH, CARD_HEIGHT)
_BACK = "#4338a0"

EMPTY: Drawing = (Rect(*_CARD, NIGHT, 5, RULE, 1.2),)


@cache
def back(crystal: str | None = None) -> Drawing:
    sparks = (star(x, y, size, GOLD, 4, 0.35) for x, y, size in ((-12, -21, 4), (11, -17, 2.6), (10, 22, 3.4)))
    card = (Rect(*_CARD, _BACK, 5, MUTED, 1.2), *sparks, *thread(-18, 18, 1, 4, 2.4, waves=2))
    return (*card, Group(gem(crystal), scale=1.45)) if crystal else card


def gem(crystal: str) -> Drawing:
    if crystal == UNKNOWN_CRYSTAL:
        return Circle(0, 0, 11, WHITE), Text("?", -9, -9, 18, 18, 16, INK)
    hue = HUE_BY_ID[crystal]
    return Circle(0, 0, 11, WHITE), emblem(hue.shape, 0, 0, 8, mix(hue.colour, INK, 0.08))


@cache
def face(number: int, is_out: bool = False, crystal: str | None = None, goes: int = 0) -> Drawing:
    """`goes` is 1 or -1 for a card that belongs further from the tile, or nearer to it."""
    card = (Rect(*_CARD, BAD if is_out or goes else CREAM, 5), Text(str(number), -20.5, -27, 41, 36, 32, INK))
    if goes:
        return *card, Group((arrow(0, 0, 20, INK),), 0, 19, angle_deg=180 * (goes < 0))
    if is_out:
        return *card, Text(msg("OUT"), -20, 10, 40, 17, 15, INK)
    return (*card, Group(gem(crystal), 0, 19, 0.9)) if crystal else (*card, *rainbow(0, 27, 16, 1.5))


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
