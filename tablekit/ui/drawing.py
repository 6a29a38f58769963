"""Pictures as values: the printer renders them in millimetres, the screen in its own units."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from tablekit.geometry import Point
from tablekit.ui.message import Words

Colour: TypeAlias = str  # "#rrggbb"
Align: TypeAlias = Literal["left", "centre", "right"]
ANY_SIZE = 0.05  # for the `least` of text that must never be cut short


@dataclass(frozen=True)
class Rect:
    """A rectangle, whose corners may be round."""

    x: float
    y: float
    width: float
    height: float
    fill: Colour | None = None
    radius: float = 0
    stroke: Colour | None = None
    stroke_width: float = 0


@dataclass(frozen=True)
class Circle:
    """A circle about x, y."""

    x: float
    y: float
    radius: float
    fill: Colour | None = None
    stroke: Colour | None = None
    stroke_width: float = 0


@dataclass(frozen=True)
class Polygon:
    """A filled shape with straight sides."""

    points: tuple[Point, ...]
    fill: Colour


@dataclass(frozen=True)
class Line:
    """Straight pieces with round ends and joins."""

    points: tuple[Point, ...]
    colour: Colour
    width: float


@dataclass(frozen=True)
class Text:
    """Words in a box, wrapped to its width, centred in its height, and made smaller if they would not fit."""

    words: Words
    x: float
    y: float
    width: float
    height: float
    size: float
    colour: Colour
    align: Align = "centre"
    least: float = 0.55  # the share of its size below which it is cut short


@dataclass(frozen=True)
class Grid:
    """Squares that are filled as one shape, so that no seam shows between them."""

    x: float
    y: float
    cell: float
    rows: tuple[tuple[bool, ...], ...]
    fill: Colour


@dataclass(frozen=True)
class Group:
    """A drawing squeezed sideways, scaled and turned about its own origin, which then lies at x, y."""

    shapes: "Drawing"
    x: float = 0
    y: float = 0
    scale: float = 1
    angle_deg: float = 0
    squeeze: float = 1
    is_loose: bool = False  # its parts change one by one, so a screen should not keep it as one picture


Shape: TypeAlias = Rect | Circle | Polygon | Line | Text | Grid | Group
Drawing: TypeAlias = tuple[Shape, ...]


def points(*pairs: tuple[float, float]) -> tuple[Point, ...]:
    return tuple(Point(*pair) for pair in pairs)


def texts_in(drawing: Iterable[Shape]) -> list[Words]:
    """Every piece of text, in the order drawn."""
    found: list[Words] = []
    for shape in drawing:
        if isinstance(shape, Text):
            found.append(shape.words)
        elif isinstance(shape, Group):
            found += texts_in(shape.shapes)
    return found


def upside_down(drawing: Drawing) -> Drawing:
    """Turned about the origin a shape at a time, so that a screen can still keep each as a picture."""
    return tuple(map(_upside_down, drawing))


def _upside_down(shape: Shape) -> Shape:
    if not isinstance(shape, Group):
        return Group((shape,), angle_deg=180)
    if shape.is_loose:
        return replace(shape, shapes=upside_down(shape.shapes), x=-shape.x, y=-shape.y)
    return replace(shape, x=-shape.x, y=-shape.y, angle_deg=(shape.angle_deg + 180) % 360)
