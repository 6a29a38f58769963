"""The same art with its large areas of colour left out. Codes are never touched."""

from collections.abc import Sequence
from dataclasses import replace

from tablekit.geometry import Point
from tablekit.ui.drawing import Circle, Colour, Drawing, Group, Line, Polygon, Rect, Shape, Text
from tablekit.ui.palette import INK, PAPER, WHITE, mix, rgb

_LARGE_MM2 = 330  # more than a token, whose colour is its whole point
_FILL_TINT, _LINE_TINT = 0.16, 0.6
_PALE_ABOVE, _DARK_BELOW = 215, 160
_GREY_WITHIN = 12
_PASTEL_DEPTH = 65


def low_ink(drawing: Drawing, scale: float = 1) -> Drawing:
    thinned: list[Shape] = []
    for shape in drawing:
        is_on_dark = isinstance(shape, Text) and max(rgb(_background_of(shape, thinned))) < _DARK_BELOW
        thinned.append(shape if is_on_dark else _thinned(shape, scale))
    return tuple(thinned)


def _background_of(text: Text, under: Sequence[Shape]) -> Colour:
    middle = Point(text.x + text.width / 2, text.y + text.height / 2)
    for shape in reversed(under):
        if isinstance(shape, Rect | Circle) and shape.fill and _covers(shape, middle):
            return shape.fill
    return WHITE


def _covers(shape: Rect | Circle, point: Point) -> bool:
    if isinstance(shape, Circle):
        return point.distance(Point(shape.x, shape.y)) < shape.radius
    return 0 < point.x - shape.x < shape.width and 0 < point.y - shape.y < shape.height


def _thinned(shape: Shape, scale: float) -> Shape:
    if isinstance(shape, Group):
        return replace(shape, shapes=low_ink(shape.shapes, scale * shape.scale))
    if isinstance(shape, Rect) and shape.fill and shape.width * shape.height * scale**2 > _LARGE_MM2:
        return replace(shape, fill=WHITE, stroke=_visible_fill(shape.fill), stroke_width=0.35 / scale)
    if isinstance(shape, Text):
        return replace(shape, colour=INK)
    if isinstance(shape, Line):
        return replace(shape, colour=_visible_line(shape.colour))
    if isinstance(shape, Circle | Rect) and shape.stroke:
        shape = replace(shape, stroke=_visible_line(shape.stroke))
    if isinstance(shape, Polygon | Circle | Rect) and shape.fill and shape.fill != PAPER:
        return replace(shape, fill=_visible_fill(shape.fill))
    return shape


def _visible_line(colour: Colour) -> Colour:
    """A pale line on a dark background needs a tint once that background is left out."""
    return mix(colour, INK, _LINE_TINT) if min(rgb(colour)) > _PALE_ABOVE else colour


def _visible_fill(colour: Colour) -> Colour:
    """A pastel is darkened in its own hue, since black would make it muddy."""
    levels = rgb(colour)
    if min(levels) <= _PALE_ABOVE:
        return colour
    if max(levels) - min(levels) < _GREY_WITHIN:
        return mix(colour, INK, _FILL_TINT)
    gain = _PASTEL_DEPTH / (255 - min(levels))
    return "#" + "".join(f"{round(255 - gain * (255 - level)):02x}" for level in levels)
