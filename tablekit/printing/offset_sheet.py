"""A sheet that shows how far a printer's second side is from its first."""

from collections.abc import Iterator

from tablekit.geometry import Point
from tablekit.printing.booklets import Style
from tablekit.printing.paper import sheets_pdf
from tablekit.ui.drawing import Drawing, Group, Line, Shape, Text
from tablekit.ui.language import Language
from tablekit.ui.message import Words, msg
from tablekit.ui.palette import BLACK, INK

MOST_OFFSET_MM = 5


def offset_sheet_pdf(style: Style, language: Language) -> bytes:
    width, height = style.paper.size_mm
    centre = Point(width / 2, height / 2)
    arms = ((Point(-70, 0), Point(70, 0)), (Point(0, -40), Point(0, 100)))
    cross = tuple(Line((centre.plus(start), centre.plus(end)), BLACK, 0.4) for start, end in arms)
    front = _words(
        width,
        msg("Do the backs line up?"),
        msg("Print both sides, flipping on the long edge, as you will for the cards. Then turn the sheet over."),
    )
    back = _words(
        width,
        msg("Hold this side to the light"),
        msg(
            "The cross shows through. On each scale, find the short line that it runs along. If they are right 1.5 "
            "and down -1, add --offset 1.5,-1 to tablekit print. With that, this sheet should read 0 and 0."
        ),
    )
    scales = Group(
        (*_scale(msg("right"), is_level=False), *_scale(msg("down"), is_level=True)), *centre.plus(style.back_offset_mm)
    )
    return sheets_pdf(msg("Duplex test"), style.paper, [(*front, *cross), (*back, scales)], language)


def _words(width: float, heading: Words, advice: Words) -> Drawing:
    return Text(heading, 20, 22, width - 40, 14, 10, INK), Text(advice, 25, 38, width - 50, 28, 4.6, INK)


def _scale(name: Words, is_level: bool) -> Iterator[Shape]:
    """A staircase of short lines along one arm, so that half millimetres have room for their numerals."""

    def at(offset_mm: float, along_mm: float) -> Point:
        return Point(along_mm, offset_mm) if is_level else Point(offset_mm, along_mm)

    for step in range(-2 * MOST_OFFSET_MM, 2 * MOST_OFFSET_MM + 1):
        # The upright scale lies on the lower arm, clear of the level one.
        along_mm = step * 6 if is_level else step * 3.6 + 56
        yield Line((at(step / 2, along_mm - 1.7), at(step / 2, along_mm + 1.7)), BLACK, 0.2)
        label = at(step / 2 + (-3 if is_level else 4.5), along_mm)
        yield Text(f"{step / 2:g}", label.x - 3, label.y - 1.5, 6, 3, 2.4, INK)
    label = at(-14, 0) if is_level else at(22, 56)
    yield Text(name, label.x - 12, label.y - 4, 24, 8, 6, INK)
