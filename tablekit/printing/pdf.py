"""Renders drawings with reportlab, in millimetres from the top left of the page."""

from collections.abc import Callable, Sequence
from io import BytesIO
from itertools import groupby

from reportlab.lib.colors import HexColor
from reportlab.lib.units import mm
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from tablekit.errors import BadInputError
from tablekit.geometry import Point
from tablekit.ui.drawing import Circle, Drawing, Grid, Group, Line, Polygon, Rect, Shape, Text
from tablekit.ui.fonts import Font, font_advice, main_font
from tablekit.ui.language import Language
from tablekit.ui.message import msg, sentences
from tablekit.ui.text_layout import lay_out

_STAMP_REACH_MM = 150
_MANY_POLYGONS = 6
_BEZIER_SHARE = 0.5523  # of the radius: where the control points of a quarter circle lie
_CLOSE_AND_PAINT = {(True, True): "b", (True, False): "f", (False, True): "s", (False, False): "n"}


class Document:
    """A PDF being written. The same drawings always give the same bytes."""

    def __init__(self, title: str, language: Language) -> None:
        self._language = language
        self._file = BytesIO()
        self._stamps: dict[str | Drawing, str] = {}
        # Not compressed, because zlib's builds pack the same data into different bytes.
        self._canvas = Canvas(
            self._file, invariant=True, pageCompression=0, initialFontName=_registered(main_font()), lang=language.code
        )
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

    def draw(self, drawing: Drawing) -> None:
        for shape in drawing:
            self._draw(shape)

    def stamp(self, key: str, art: Callable[[], Drawing], at: Point, angle_deg: float, within: Rect) -> None:
        """Draws art that the file holds once, however often it is used. `within` clips it, on the page."""
        canvas = self._canvas
        form = self._form(key, art)
        canvas.saveState()
        edge = canvas.beginPath()
        edge.rect(within.x, within.y, within.width, within.height)
        canvas.clipPath(edge, stroke=0)
        canvas.translate(*at)
        canvas.rotate(angle_deg)
        canvas.doForm(form)
        canvas.restoreState()

    def end_page(self) -> None:
        self._canvas.showPage()

    def finish(self) -> bytes:
        self._canvas.save()
        return self._file.getvalue()

    def _form(self, key: str | Drawing, art: Callable[[], Drawing]) -> str:
        if key not in self._stamps:
            self._stamps[key] = f"art{len(self._stamps)}"
            self._canvas.beginForm(self._stamps[key], *(-_STAMP_REACH_MM,) * 2, *(_STAMP_REACH_MM,) * 2)
            self.draw(art())
            self._canvas.endForm()
        return self._stamps[key]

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
                self._draw_circle(shape)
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
                # A rainbow is thousands of points, and the same on every card, so the file holds it once.
                if len(shape.shapes) >= _MANY_POLYGONS and all(isinstance(part, Polygon) for part in shape.shapes):
                    canvas.doForm(self._form(shape.shapes, lambda: shape.shapes))
                else:
                    self.draw(shape.shapes)
                canvas.restoreState()

    def _paint(self, shape: Rect | Circle) -> dict[str, bool]:
        if shape.fill:
            self._canvas.setFillColor(HexColor(shape.fill))
        if shape.stroke:
            self._canvas.setStrokeColor(HexColor(shape.stroke))
            self._canvas.setLineWidth(shape.stroke_width)
        return {"fill": bool(shape.fill), "stroke": bool(shape.stroke)}

    # These three are most of a file. Written out directly, they take far less time and room than through reportlab.
    def _draw_path(self, shape: Polygon | Line) -> None:
        first, *rest = (f"{_rounded(x)} {_rounded(y)}" for x, y in shape.points)
        path = f"{first} m " + "".join(f"{point} l " for point in rest)
        if isinstance(shape, Polygon):
            self._canvas.setFillColor(HexColor(shape.fill))
            self._canvas.addLiteral(path + "h f*")
        else:
            self._canvas.setStrokeColor(HexColor(shape.colour))
            self._canvas.setLineWidth(shape.width)
            self._canvas.addLiteral(path + "S")

    def _draw_circle(self, circle: Circle) -> None:
        paint = self._paint(circle)
        x, y, far = circle.x, circle.y, circle.radius
        near = far * _BEZIER_SHARE
        path = f"{_rounded(x + far)} {_rounded(y)} m "
        for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1)):
            for along, across in ((far, near), (near, far), (0, far)):
                path += f"{_rounded(x + dx * along - dy * across)} {_rounded(y + dy * along + dx * across)} "
            path += "c "
        self._canvas.addLiteral(path + _CLOSE_AND_PAINT[paint["fill"], paint["stroke"]])

    def _draw_grid(self, grid: Grid) -> None:
        runs = []
        for y, row in enumerate(grid.rows):
            start = None
            for x, dark in enumerate((*row, False)):
                if dark and start is None:
                    start = x
                elif not dark and start is not None:
                    runs.append(f"{start} {y} {x - start} 1 re ")
                    start = None
        self._canvas.saveState()
        self._canvas.transform(grid.cell, 0, 0, grid.cell, grid.x, grid.y)
        self._canvas.setFillColor(HexColor(grid.fill))
        self._canvas.addLiteral("".join(runs) + "f")
        self._canvas.restoreState()

    def _draw_text(self, box: Text) -> None:
        text = self._language.say(box.words)
        layout = lay_out(box, text)
        quoted = " ".join(text.split())
        if advice := font_advice(text):
            raise BadInputError(sentences(msg('Cannot print "{text}".', text=quoted), *advice))
        if layout.clipped:
            raise BadInputError(f'Cannot print "{quoted}": it is too long for its place on the card. Shorten it.')
        self._canvas.saveState()
        self._canvas.scale(1, -1)
        self._canvas.setFillColor(HexColor(box.colour))
        for font, runs in groupby(layout.runs, lambda run: run.font):
            self._canvas.setFont(_registered(font), layout.size)
            for run in runs:
                self._canvas.drawString(run.x, -run.baseline, run.text)
        self._canvas.restoreState()


def pages_pdf(title: str, size_mm: tuple[float, float], pages: Sequence[Drawing], language: Language) -> bytes:
    document = Document(title, language)
    for page in pages:
        document.start_page(*size_mm)
        document.draw(page)
        document.end_page()
    return document.finish()


def _rounded(value: float) -> str:
    """A hundredth is finer than any printer. The nudge settles ties, where machines differ in the last digit."""
    return f"{round(value + 1e-7, 2) + 0.0:g}"


def _registered(font: Font) -> str:
    path = font.path
    if path.stem not in pdfmetrics.getRegisteredFontNames():
        pdfmetrics.registerFont(TTFont(path.stem, str(path)))
    return path.stem
