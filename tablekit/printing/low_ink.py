"""The same art with its large areas of colour left out. Codes are never touched."""

from dataclasses import replace

from tablekit.core.drawing import Circle, Colour, Drawing, Group, Line, Polygon, Rect, Shape, Text
from tablekit.core.palette import INK, PAPER, WHITE, mix, rgb

_LARGE_MM2 = 330  # more than a token, whose colour is its whole point
_FILL_TINT, _LINE_TINT = 0.16, 0.6


def low_ink(drawing: Drawing, scale: float = 1) -> Drawing:
    return tuple(_thinned(shape, scale) for shape in drawing)


def _thinned(shape: Shape, scale: float) -> Shape:
    if isinstance(shape, Group):
        return replace(shape, shapes=low_ink(shape.shapes, scale * shape.scale))
    if isinstance(shape, Rect) and shape.fill and shape.width * shape.height * scale**2 > _LARGE_MM2:
        return replace(shape, fill=WHITE, stroke=_visible(shape.fill, _FILL_TINT), stroke_width=0.35 / scale)
    if isinstance(shape, Text):
        return replace(shape, colour=INK)
    if isinstance(shape, Line):
        return replace(shape, colour=_visible(shape.colour, _LINE_TINT))
    if isinstance(shape, Circle | Rect) and shape.stroke:
        shape = replace(shape, stroke=_visible(shape.stroke, _LINE_TINT))
    if isinstance(shape, Polygon | Circle | Rect) and shape.fill and shape.fill != PAPER:
        return replace(shape, fill=_visible(shape.fill, _FILL_TINT))
    return shape


def _visible(colour: Colour, tint: float) -> Colour:
    """What was white on a dark ground needs a tint on bare paper."""
    return mix(colour, INK, tint) if min(rgb(colour)) > 215 else colour
