"""A sheet of paper: its size, how much of it a printer reaches, and the footer that every sheet has."""

from collections.abc import Sequence
from enum import StrEnum

from tablekit.printing.pdf import pages_pdf
from tablekit.ui.drawing import Drawing, Line, Rect, Text, points
from tablekit.ui.language import Language
from tablekit.ui.message import Words, msg
from tablekit.ui.palette import BLACK, INK

# Home printers reach to within a quarter of an inch of the edge.
REACH_MM = 6.4
RULER_MM = 100
_FOOTER_MM = 9.2


class Paper(StrEnum):
    """A size of paper."""

    A4 = "a4"
    LETTER = "letter"

    @property
    def size_mm(self) -> tuple[float, float]:
        return (210, 297) if self is Paper.A4 else (215.9, 279.4)

    @property
    def room(self) -> Rect:
        """What the printer reaches, less the footer."""
        width, height = self.size_mm
        return Rect(REACH_MM, REACH_MM, width - 2 * REACH_MM, height - 2 * REACH_MM - _FOOTER_MM)


def footer(paper: Paper, title: Words, page: int, pages: int) -> Drawing:
    """The title, and a ruler that shows at once if the printer has scaled the page."""
    width, height = paper.size_mm
    left, right, base = REACH_MM + 4, width - REACH_MM - 4, height - REACH_MM - 0.3
    ticks = (
        Line(points((left + step, base), (left + step, base - (1.4 if step % 10 else 2.6))), BLACK, 0.2)
        for step in range(0, RULER_MM + 1, 5)
    )
    count = msg("tablekit, unofficial · {page} of {pages}", page=page, pages=pages)
    advice = msg("If this ruler is not 100 mm long, print at 100%, not “fit to page”.")
    return (
        Text(title, left, base - 7.6, right - left - 46, 4, 3, INK, "left"),
        Text(count, right - 44, base - 7.6, 44, 4, 2.6, INK, "right"),
        Line(points((left, base), (left + RULER_MM, base)), BLACK, 0.2),
        *ticks,
        Text(advice, left + RULER_MM + 3, base - 3.2, right - left - RULER_MM - 3, 3, 2.6, INK, "right"),
    )


def sheets_pdf(title: Words, paper: Paper, pages: Sequence[Drawing], language: Language) -> bytes:
    """Whole pages, each with its footer."""
    footed = [(*page, *footer(paper, title, number, len(pages))) for number, page in enumerate(pages, start=1)]
    return pages_pdf(language.say(title), paper.size_mm, footed, language)
