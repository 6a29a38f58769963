"""Small pictures for the screen, each about its own origin."""

from functools import cache

from tablekit.decks.rainbows.faces import sky_of
from tablekit.decks.rainbows.icons import COLOUR_OF, icon
from tablekit.decks.rainbows.specs import RAIN, SUN
from tablekit.games.rainbows.rules.state import PARTS, Combo
from tablekit.ui.drawing import Circle, Drawing, Group, Line, Rect, Text, points
from tablekit.ui.motifs import arrow, cloud, rainbow
from tablekit.ui.palette import CREAM, GOLD, INK, RULE, WHITE, mix

SKY = "#d4ecff"
_TOKEN = Rect(-19, -19, 38, 38, CREAM, 9)


@cache
def face(kind: str) -> Drawing:
    """40 by 56 units."""
    return (
        Rect(-20, -28, 40, 56, WHITE, 5, RULE, 1),
        Rect(-17.5, -25.5, 35, 51, sky_of(kind), 3.5),
        Circle(0, 0, 17.5, mix(COLOUR_OF[kind], WHITE, 0.84)),
        Group(icon(kind), 0, 0, 0.72),
    )


BACK: Drawing = (Rect(-19, -27, 38, 54, INK, 5, WHITE, 2.5), *rainbow(0, 6, 15, 1.5))
NO_CARD: Drawing = (Rect(-19, -27, 38, 54, None, 5, RULE, 2),)
HAND: Drawing = tuple(Group(BACK, 13 * place, 2 * abs(place), 0.8, 16 * place) for place in (-1, 0, 1))


def snowflake() -> Drawing:
    arms = ((0, 12), (10.4, 6), (10.4, -6))
    return Circle(0, 0, 17, SKY, INK, 2), *(Line(points((-x, -y), (x, y)), INK, 3) for x, y in arms)


@cache
def kind_token(kind: str) -> Drawing:
    return _TOKEN, Group(icon(kind), scale=0.78)


@cache
def combo_token(combo: Combo) -> Drawing:
    if combo is Combo.RAINBOW:
        return _TOKEN, *rainbow(0, 8, 17, 1.7)
    first, second = PARTS[combo]
    return _TOKEN, Group(icon(first), -8, -7, 0.46), Group(icon(second), 8, 8, 0.46)


@cache
def player_token(player: int) -> Drawing:
    return Circle(0, 0, 18, INK, CREAM, 2), Text(str(player), -15, -15, 30, 30, 26, CREAM)


PILE_TOKEN: Drawing = (
    _TOKEN,
    *(Group((Rect(-9, -12, 18, 24, WHITE, 3, INK, 1.6),), x, 0, 1, 5 * x) for x in (-4, 0, 4)),
)
GO_TOKEN: Drawing = (_TOKEN, arrow(0, 0, 26, INK))


def fan(*kinds: str, scale: float = 1) -> Drawing:
    middle = (len(kinds) - 1) / 2
    return tuple(Group(face(kind), (place - middle) * 44 * scale, 0, scale) for place, kind in enumerate(kinds))


CLASSIC_BADGE: Drawing = (
    *rainbow(0, 42, 84, 7),
    *cloud(-62, 42, 66, WHITE),
    *cloud(62, 42, 66, WHITE),
    Group(kind_token(SUN), -76, -36, 1.1, -10),
    Group(kind_token(RAIN), 76, -36, 1.1, 10),
)
RACE_BADGE: Drawing = (
    *rainbow(-14, 46, 78, 6.5),
    *cloud(-68, 44, 60, WHITE),
    Line(points((58, -52), (58, 52)), GOLD, 5),
    Rect(60, -52, 40, 30, WHITE),
    *(Rect(60 + 10 * x, -52 + 10 * y, 10, 10, INK) for x in range(4) for y in range(3) if (x + y) % 2),
    *cloud(46, 44, 60, WHITE),
)
