"""A picture for each kind of card, about its origin in a square of 40 units.

No two parts of a picture overlap, so its outlines alone make a raised picture that a finger can follow.
"""

import math
from functools import cache

from tablekit.decks.rainbows.specs import BLOCK, DAY, DOUBLE, FOG, NIGHT, RAIN, STORM, SUN, WILD, WIND
from tablekit.geometry import Point
from tablekit.ui.drawing import Circle, Colour, Drawing, Line, Polygon, Rect, Shape, points
from tablekit.ui.motifs import arc, emblem, star
from tablekit.ui.palette import GOLD, HUE_BY_ID, HUES, INK, WHITE, mix

_RED, _ORANGE, _YELLOW, _GREEN, _BLUE, _INDIGO, _VIOLET = (hue.colour for hue in HUES)
_SLATE = "#8c93b8"

COLOUR_OF: dict[str, Colour] = {
    **{hue.id: hue.colour for hue in HUES},
    WILD: "#f06fb0",
    SUN: "#ffb020",
    RAIN: "#35b8d8",
    DAY: "#6cc8ff",
    NIGHT: "#6a5fc8",
    **dict.fromkeys((BLOCK, DOUBLE, FOG, STORM, WIND), _SLATE),
}


def _cloud(x: float, y: float, scale: float, colour: Colour) -> Polygon:
    edge = (*arc(-12, 3, 6, 90, 265), *arc(-6.5, -3, 6, 180, 295), *arc(4, -3.5, 9, 215, 360), *arc(12, 3, 6, 280, 450))
    return Polygon(tuple(point.times(scale).plus(Point(x, y)) for point in edge), colour)


def _rays(y: float, inner: float, outer: float, angles_deg: range) -> Drawing:
    return tuple(
        Line(tuple(Point(reach, 0).turned(angle).plus(Point(0, y)) for reach in (inner, outer)), INK, 2)
        for angle in angles_deg
    )


def _bands(x: float, y: float, radius: float, band: float, colours: tuple[Colour, ...]) -> Drawing:
    return tuple(
        Polygon((*arc(x, y, radius - n * band, 180, 360), *arc(x, y, radius - (n + 1) * band, 360, 180)), colour)
        for n, colour in enumerate(colours)
    )


def _wave(left: float, right: float, y: float) -> Line:
    xs = (left + (right - left) * step / 24 for step in range(25))
    return Line(tuple(Point(x, y + 1.5 * math.sin(x / 2.6)) for x in xs), INK, 2)


def _pointer(y: float, way: int, colour: Colour) -> Polygon:
    edge = ((-18, -3), (7, -3), (7, -8), (18, 0), (7, 8), (7, 3), (-18, 3))
    return Polygon(points(*((way * dx, y + dy) for dx, dy in edge)), colour)


_SHIELD = (*points((0, 1), (9, 3.5), (9, 10), (6.5, 15.5), (0, 20)), *points((-6.5, 15.5), (-9, 10), (-9, 3.5)))
_BOLT = points((-3, 1.5), (6, 1.5), (2, 8), (8, 8), (-4, 20), (-1, 12), (-7, 12))
_MOON = (*arc(-2, 0, 17, 25, 275), *arc(5.5, -4.3, 13.95, 244.5, 55.5))

_PARTS: dict[str, Drawing] = {
    **{hue.id: (emblem(hue.shape, 0, 0, 18, hue.colour),) for hue in HUE_BY_ID.values()},
    WILD: (
        *_bands(0, 16, 20, 4, (_RED, _YELLOW, _GREEN, _BLUE)),
        *(star(x, y, size, GOLD, tips=4, waist=0.4) for x, y, size in ((-13, -9, 5), (0, -13, 6.5), (13, -9, 5))),
    ),
    SUN: (Circle(0, 0, 10, GOLD), *_rays(0, 14, 19, range(0, 360, 30))),
    RAIN: (
        _cloud(0, -6, 1, mix(_BLUE, WHITE, 0.45)),
        *(Line(points((x, 8), (x - 3.5, 18)), INK, 2) for x in (-10, -2, 6, 14)),
    ),
    DAY: (
        Polygon(arc(0, 4, 11, 180, 360), _ORANGE),
        *_rays(4, 15, 20, range(198, 360, 36)),
        Rect(-19, 8, 38, 7, _GREEN, 3.5),
    ),
    NIGHT: (Polygon(_MOON, GOLD), star(10, -6, 7.5, WHITE)),
    BLOCK: (_cloud(0, -9.5, 0.85, WHITE), Polygon(_SHIELD, _RED)),
    DOUBLE: tuple(
        shape
        for x in (-10.5, 10.5)
        for shape in (Rect(x - 9, -14, 18, 28, WHITE, 2.5), *_bands(x, 3, 6.5, 4, (_RED if x < 0 else _BLUE,)))
    ),
    FOG: (
        _wave(-18, 14, -16),
        _wave(-13, 18, -9),
        _wave(-18, 14, -2),
        *(Polygon(points((x, 5), (x + 11, 12), (x, 19)), _VIOLET) for x in (-14, -1)),
        Line(points((14, 5.5), (14, 18.5)), INK, 2),
    ),
    STORM: (_cloud(0, -9, 0.85, _SLATE), Polygon(_BOLT, GOLD)),
    WIND: (_pointer(-9, 1, _GREEN), _pointer(9, -1, _BLUE)),
}


def _outline(shape: Shape, colour: Colour, width: float) -> Shape:
    if isinstance(shape, Circle):
        return Circle(shape.x, shape.y, shape.radius, stroke=colour, stroke_width=width)
    if isinstance(shape, Rect):
        return Rect(shape.x, shape.y, shape.width, shape.height, None, shape.radius, colour, width)
    if isinstance(shape, Polygon):
        return Line((*shape.points, shape.points[0]), colour, width)
    assert isinstance(shape, Line)
    return Line(shape.points, colour, max(width, shape.width))


@cache
def outlines(kind: str, colour: Colour, width: float = 1.4) -> Drawing:
    return tuple(_outline(shape, colour, width) for shape in _PARTS[kind])


@cache
def icon(kind: str) -> Drawing:
    """It is drawn for a light background."""
    return (*_PARTS[kind], *outlines(kind, INK))
