"""A drawing as SVG, with its text fitted exactly as on the kit's own screen."""

from collections.abc import Iterable
from html import escape

from tablekit.geometry import Point
from tablekit.ui.drawing import Circle, Drawing, Grid, Group, Line, Polygon, Rect, Shape, Text, texts_in
from tablekit.ui.fonts import main_font
from tablekit.ui.language import Language
from tablekit.ui.text_layout import lay_out


def svg_of(drawing: Drawing, box: Rect, language: Language, is_decoration: bool = False) -> str:
    """To a screen reader it is one picture, named by all its text."""
    name = "" if is_decoration else ". ".join(language.say(words) for words in texts_in(drawing))
    role = 'aria-hidden="true"' if is_decoration else f'role="img" aria-label="{escape(name)}"'
    view = f"{box.x:g} {box.y:g} {box.width:g} {box.height:g}"
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view}" {role}>{_shapes(drawing, language)}</svg>'


def _shapes(drawing: Drawing, language: Language) -> str:
    return "".join(_shape(shape, language) for shape in drawing)


def _shape(shape: Shape, language: Language) -> str:
    match shape:
        case Rect():
            # SVG would round the corners of a slim box into ellipses.
            radius = min(shape.radius, shape.width / 2, shape.height / 2)
            place = f'x="{shape.x:g}" y="{shape.y:g}" width="{shape.width:g}" height="{shape.height:g}"'
            return f'<rect {place} rx="{radius:g}" {_paint(shape)}/>'
        case Circle():
            return f'<circle cx="{shape.x:g}" cy="{shape.y:g}" r="{shape.radius:g}" {_paint(shape)}/>'
        case Polygon():
            return f'<polygon points="{_points(shape.points)}" fill="{shape.fill}"/>'
        case Line():
            pen = f'stroke="{shape.colour}" stroke-width="{shape.width:g}"'
            ends = 'stroke-linecap="round" stroke-linejoin="round"'
            return f'<polyline points="{_points(shape.points)}" fill="none" {pen} {ends}/>'
        case Grid():
            dark = ((x, y) for y, row in enumerate(shape.rows) for x, is_dark in enumerate(row) if is_dark)
            squares = "".join(f"M{x} {y}h1v1h-1z" for x, y in dark)
            moved = f"translate({shape.x:g} {shape.y:g}) scale({shape.cell:g})"
            return f'<path d="{squares}" transform="{moved}" fill="{shape.fill}"/>'
        case Text():
            return _text(shape, language.say(shape.words))
        case Group():
            scale = f"{shape.scale * shape.squeeze:g} {shape.scale:g}"
            moved = f"translate({shape.x:g} {shape.y:g}) rotate({shape.angle_deg:g}) scale({scale})"
            return f'<g transform="{moved}">{_shapes(shape.shapes, language)}</g>'


def _text(box: Text, text: str) -> str:
    layout = lay_out(box, text)
    style = f'font-size="{layout.size:g}" fill="{box.colour}"'
    return "".join(
        f'<text x="{run.x:g}" y="{run.baseline:g}" textLength="{run.width:g}" '
        f'class="{"latin" if run.font is main_font() else "japanese"}" {style}>{escape(run.text)}</text>'
        for run in layout.runs
    )


def _paint(shape: Rect | Circle) -> str:
    outline = f' stroke="{shape.stroke}" stroke-width="{shape.stroke_width:g}"' if shape.stroke else ""
    return f'fill="{shape.fill or "none"}"{outline}'


def _points(points: Iterable[Point]) -> str:
    return " ".join(f"{point.x:g},{point.y:g}" for point in points)
