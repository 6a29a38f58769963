"""Renders drawings with reportlab, in millimetres from the top left of the page."""

from io import BytesIO

from reportlab.lib.colors import HexColor
from reportlab.lib.units import mm
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import FILL_NON_ZERO, Canvas

from tablekit.core.drawing import Circle, Drawing, Grid, Group, Line, Polygon, Rect, Shape, Text
from tablekit.core.errors import BadInputError
from tablekit.words.fonts import JAPANESE_PACKAGE, Font, font_for
from tablekit.words.language import Language
from tablekit.words.layout import lay_out


class Document:
    """The same drawings always give the same bytes."""

    def __init__(self, title: str, language: Language) -> None:
        self._language = language
        self._file = BytesIO()
        self._canvas = Canvas(self._file, invariant=True, initialFontName=_registered(font_for("")), lang=language.code)
        self._canvas.setTitle(title)
        self._canvas.setAuthor("tablekit")
        self._canvas.setSubject("")
        self._canvas.setCreator("tablekit")
        self._canvas.setViewerPreference("PrintScaling", "None")

    def start_page(self, width_mm: float, height_mm: float) -> None:
        self._canvas.setPageSize((width_mm * mm, height_mm * mm))
        self._canvas.translate(0, height_mm * mm)
        self._canvas.scale(mm, -mm)
        self._canvas.setLineCap(1)
        self._canvas.setLineJoin(1)

    def draw(self, drawing: Drawing, within: Rect | None = None) -> None:
        self._canvas.saveState()
        if within:
            edge = self._canvas.beginPath()
            edge.rect(within.x, within.y, within.width, within.height)
            self._canvas.clipPath(edge, stroke=0)
        for shape in drawing:
            self._draw(shape)
        self._canvas.restoreState()

    def end_page(self) -> None:
        self._canvas.showPage()

    def finish(self) -> bytes:
        self._canvas.save()
        return self._file.getvalue()

    def _draw(self, shape: Shape) -> None:
        canvas = self._canvas
        match shape:
            case Rect():
                radius = min(shape.radius, shape.width / 2, shape.height / 2)
                box = (shape.x, shape.y, shape.width, shape.height)
                if radius:
                    canvas.roundRect(*box, radius, **self._paint(shape))
                else:
                    canvas.rect(*box, **self._paint(shape))
            case Circle():
                canvas.circle(shape.x, shape.y, shape.radius, **self._paint(shape))
            case Polygon() | Line():
                self._draw_path(shape)
            case Grid():
                self._draw_grid(shape)
            case Text():
                self._draw_text(shape)
            case Group():
                canvas.saveState()
                canvas.translate(shape.x, shape.y)
                canvas.rotate(shape.angle_deg)
                canvas.scale(shape.scale * shape.squeeze, shape.scale)
                self.draw(shape.shapes)
                canvas.restoreState()

    def _paint(self, shape: Rect | Circle) -> dict[str, bool]:
        if shape.fill:
            self._canvas.setFillColor(HexColor(shape.fill))
        if shape.stroke:
            self._canvas.setStrokeColor(HexColor(shape.stroke))
            self._canvas.setLineWidth(shape.stroke_width)
        return {"fill": bool(shape.fill), "stroke": bool(shape.stroke)}

    def _draw_path(self, shape: Polygon | Line) -> None:
        # A hundredth of a unit is finer than any printer, and hides the last digits, which differ between machines.
        first, *rest = ((round(x, 2), round(y, 2)) for x, y in shape.points)
        path = self._canvas.beginPath()
        path.moveTo(*first)
        for point in rest:
            path.lineTo(*point)
        if isinstance(shape, Polygon):
            path.close()
            self._canvas.setFillColor(HexColor(shape.fill))
        else:
            self._canvas.setStrokeColor(HexColor(shape.colour))
            self._canvas.setLineWidth(shape.width)
        self._canvas.drawPath(path, fill=isinstance(shape, Polygon), stroke=isinstance(shape, Line))

    def _draw_grid(self, grid: Grid) -> None:
        path = self._canvas.beginPath()
        for y, row in enumerate(grid.rows):
            start = None
            for x, dark in enumerate((*row, False)):
                if dark and start is None:
                    start = x
                elif not dark and start is not None:
                    path.rect(start, y, x - start, 1)
                    start = None
        self._canvas.saveState()
        self._canvas.transform(grid.cell, 0, 0, grid.cell, grid.x, grid.y)
        self._canvas.setFillColor(HexColor(grid.fill))
        self._canvas.drawPath(path, fill=True, stroke=False, fillMode=FILL_NON_ZERO)
        self._canvas.restoreState()

    def _draw_text(self, box: Text) -> None:
        text = self._language.say(box.words)
        layout = lay_out(box, text)
        if missing := layout.font.lacks(text):
            raise BadInputError(
                f'Cannot print "{text}": no font here has the letter "{missing[0]}". '
                f"The kit prints Western European languages, and Japanese if {JAPANESE_PACKAGE} is installed."
            )
        if layout.clipped:
            raise BadInputError(f'Cannot print "{text}": it is too long for its place on the card. Shorten it.')
        self._canvas.saveState()
        self._canvas.scale(1, -1)
        self._canvas.setFillColor(HexColor(box.colour))
        self._canvas.setFont(_registered(layout.font), layout.size)
        for run in layout.runs:
            self._canvas.drawString(run.x, -run.baseline, run.text)
        self._canvas.restoreState()


def _registered(font: Font) -> str:
    path = font.path
    if path.stem not in pdfmetrics.getRegisteredFontNames():
        pdfmetrics.registerFont(TTFont(path.stem, str(path)))
    return path.stem
