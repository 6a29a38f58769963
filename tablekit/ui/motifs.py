"""Small pictures that cards and screens share."""

import math
from collections.abc import Sequence
from functools import lru_cache

from tablekit.geometry import Point
from tablekit.ui.drawing import Circle, Colour, Drawing, Line, Polygon, Rect, Shape, points
from tablekit.ui.palette import RAINBOW


@lru_cache(maxsize=256)
def arc(x: float, y: float, radius: float, start_deg: float, end_deg: float) -> tuple[Point, ...]:
    steps = max(2, round(abs(end_deg - start_deg) / 4))
    angles = (start_deg + (end_deg - start_deg) * step / steps for step in range(steps + 1))
    return tuple(Point(radius, 0).turned(angle).plus(Point(x, y)) for angle in angles)


def rainbow(
    x: float,
    y: float,
    radius: float,
    band: float,
    colours: Sequence[Colour] = RAINBOW,
    start_deg: float = 180,
    end_deg: float = 360,
) -> Drawing:
    """Bands from the outside in, about the centre x, y."""
    bands = []
    for index, colour in enumerate(colours):
        # Each band runs on under the next, so that no hairline shows between them.
        depth = 1 if index == len(colours) - 1 else 1.3
        outer = arc(x, y, radius - index * band, start_deg, end_deg)
        inner = arc(x, y, radius - (index + depth) * band, end_deg, start_deg)
        bands.append(Polygon(outer + inner, colour))
    return tuple(bands)


def cloud(x: float, y: float, width: float, colour: Colour) -> Drawing:
    unit = width / 10
    return (
        Rect(x - 5 * unit, y - 0.4 * unit, width, 3 * unit, colour, radius=1.5 * unit),
        Circle(x - 1.9 * unit, y - 0.2 * unit, 1.9 * unit, colour),
        Circle(x + 1.1 * unit, y - 0.7 * unit, 2.5 * unit, colour),
    )


def star(x: float, y: float, radius: float, colour: Colour, tips: int = 5, waist: float = 0.48) -> Polygon:
    corners = (
        Point(0, -radius * (waist if index % 2 else 1)).turned(180 * index / tips).plus(Point(x, y))
        for index in range(2 * tips)
    )
    return Polygon(tuple(corners), colour)


def arrow(x: float, y: float, length: float, colour: Colour) -> Polygon:
    """Points right; x, y is its middle."""
    outline = ((-0.5, -0.17), (0, -0.17), (0, -0.45), (0.5, 0), (0, 0.45), (0, 0.17), (-0.5, 0.17))
    return Polygon(points(*((x + dx * length, y + dy * length) for dx, dy in outline)), colour)


def tick(x: float, y: float, size: float, colour: Colour) -> Line:
    corners = points((x - 0.4 * size, y), (x - 0.12 * size, y + 0.3 * size), (x + 0.4 * size, y - 0.3 * size))
    return Line(corners, colour, size * 0.2)


def cross(x: float, y: float, size: float, colour: Colour) -> Drawing:
    arm = size * 0.32
    return tuple(Line(points((x - arm, y - rise), (x + arm, y + rise)), colour, size * 0.2) for rise in (arm, -arm))


def emblem(shape: str, x: float, y: float, radius: float, colour: Colour) -> Shape:
    """The shape that stands for a hue."""
    if shape == "disc":
        return Circle(x, y, radius * 0.85, colour)
    if shape == "square":
        return Rect(x - radius * 0.75, y - radius * 0.75, radius * 1.5, radius * 1.5, colour, radius * 0.15)
    if shape == "star":
        return star(x, y + radius * 0.08, radius * 1.08, colour)
    return Polygon(tuple(Point(x + dx * radius, y + dy * radius) for dx, dy in _OUTLINES[shape]), colour)


def _heart() -> tuple[Point, ...]:
    lobe = 0.5
    return (*arc(-0.45, -0.3, lobe, 135, 335), *arc(0.45, -0.3, lobe, 205, 405), Point(0, 0.3 + lobe * math.sqrt(1.5)))


_OUTLINES = {
    "heart": _heart(),
    "triangle": points((0, -0.95), (0.98, 0.75), (-0.98, 0.75)),
    "diamond": points((0, -1), (0.78, 0), (0, 1), (-0.78, 0)),
    "drop": (Point(0, -1), *arc(0, 0.3, 0.66, -30, 210)),
}
