"""The high-contrast theme: the same pages, with the backgrounds made black and the soft colours bright."""

from dataclasses import replace
from functools import lru_cache

from tablekit.ui import palette
from tablekit.ui.drawing import Circle, Colour, Drawing, Group, Line, Rect, Shape, Text

BACKGROUND = palette.BLACK
_SWAPS = {
    palette.NIGHT: BACKGROUND,
    palette.PANEL: BACKGROUND,
    palette.INK: BACKGROUND,
    palette.RULE: palette.WHITE,
    palette.MUTED: palette.WHITE,
    palette.CREAM: palette.WHITE,
    palette.GOLD: "#ffff00",
}


def high_contrast(drawing: Drawing) -> Drawing:
    return tuple(map(_recoloured, drawing))


def _swapped(colour: Colour) -> Colour:
    return _SWAPS.get(colour, colour)


@lru_cache(maxsize=600)
def _recoloured(shape: Shape) -> Shape:
    if isinstance(shape, Group):
        return replace(shape, shapes=tuple(map(_recoloured, shape.shapes)))
    if isinstance(shape, Text | Line):
        return replace(shape, colour=_swapped(shape.colour))
    if not isinstance(shape, Rect | Circle):
        return replace(shape, fill=_swapped(shape.fill))
    if shape.fill == palette.PANEL and not shape.stroke:
        # A panel that is as black as the background needs an edge.
        return replace(shape, fill=BACKGROUND, stroke=palette.WHITE, stroke_width=1.5)
    return replace(shape, fill=shape.fill and _swapped(shape.fill), stroke=shape.stroke and _swapped(shape.stroke))
