"""Lays prints out on sheets of paper, with bleed, crop marks and a ruler."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

from tablekit.core.drawing import Drawing, Line, Rect, Shape, Text, points
from tablekit.core.game import Print
from tablekit.core.message import Words, msg
from tablekit.core.palette import BLACK, INK

BLEED_MM = 1.5
# Home printers reach to within a quarter of an inch of the edge.
REACH_MM = 6.4
_MARK_MM = 2.4
_STRIP_MM = 7.2  # for the title at the top, and the ruler at the bottom
_RULER_MM = 100


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"

    @property
    def size_mm(self) -> tuple[float, float]:
        return (210, 297) if self is Paper.A4 else (215.9, 279.4)


@dataclass(frozen=True)
class Placing:
    """A print's centre on the page."""

    item: Print
    x: float
    y: float
    angle_deg: int

    def box(self, margin_mm: float = 0) -> Rect:
        sides = (self.item.width_mm + 2 * margin_mm, self.item.height_mm + 2 * margin_mm)
        width, height = sides[::-1] if self.angle_deg % 180 else sides
        return Rect(self.x - width / 2, self.y - height / 2, width, height)


@dataclass(frozen=True)
class Sheet:
    placings: tuple[Placing, ...]
    marks: Drawing = ()


def lay_out(items: Sequence[Print], paper: Paper) -> list[Sheet]:
    """Prints of one size make a grid, which straight cuts part. Grids follow each other down the page."""
    width, height = paper.size_mm
    top, bottom = REACH_MM + _STRIP_MM, height - REACH_MM - _STRIP_MM
    room = (width - 2 * (REACH_MM + _MARK_MM), bottom - top - 2 * _MARK_MM)
    sheets: list[Sheet] = []
    y = bottom
    for size, same in groupby(items, key=lambda item: (item.width_mm, item.height_mm)):
        waiting = list(same)
        cell = (size[0] + 2 * BLEED_MM, size[1] + 2 * BLEED_MM)
        upright, sideways = ((room[0] // across) * (room[1] // down) for across, down in (cell, cell[::-1]))
        angle_deg = 90 if sideways > upright and len(waiting) > upright or not upright else 0  # noqa: RUF021
        across, down = cell[::-1] if angle_deg else cell
        while waiting:
            if bottom - y < down + 2 * _MARK_MM:
                sheets.append(Sheet(()))
                y = top
            columns = min(len(waiting), int(room[0] // across))
            count = columns * int((bottom - y - 2 * _MARK_MM) // down)
            left = (width - columns * across) / 2
            grid = [
                Placing(
                    item, left + (n % columns + 0.5) * across, y + _MARK_MM + (n // columns + 0.5) * down, angle_deg
                )
                for n, item in enumerate(waiting[:count])
            ]
            sheets[-1] = Sheet((*sheets[-1].placings, *grid), (*sheets[-1].marks, *_crop_marks(grid)))
            waiting, y = waiting[count:], grid[-1].y + down / 2 + _MARK_MM + 2
    return sheets


def _crop_marks(grid: list[Placing]) -> Iterator[Line]:
    boxes = [placing.box() for placing in grid]
    xs = sorted({x for box in boxes for x in (box.x, box.x + box.width)})
    ys = sorted({y for box in boxes for y in (box.y, box.y + box.height)})
    for near, far in ((-BLEED_MM, -BLEED_MM - _MARK_MM + 0.1), (BLEED_MM, BLEED_MM + _MARK_MM - 0.1)):
        edge = 0 if near < 0 else -1
        yield from (Line(points((x, ys[edge] + near), (x, ys[edge] + far)), BLACK, 0.15) for x in xs)
        yield from (Line(points((xs[edge] + near, y), (xs[edge] + far, y)), BLACK, 0.15) for y in ys)


def furniture(paper: Paper, title: Words, page: int, pages: int) -> Drawing:
    """The title and the ruler, which shows at once if the printer has scaled the page."""
    width, height = paper.size_mm
    left, right, base = REACH_MM + 4, width - REACH_MM - 4, height - REACH_MM - 0.6
    shapes: list[Shape] = [
        Text(title, left, REACH_MM + 0.5, right - left - 62, 5, 3.4, INK, "left"),
        Text(
            msg("tablekit, unofficial · page {page} of {pages}", page=page, pages=pages),
            right - 60,
            REACH_MM + 0.5,
            60,
            5,
            2.8,
            INK,
            "right",
        ),
        Line(points((left, base), (left + _RULER_MM, base)), BLACK, 0.2),
    ]
    for step in range(0, _RULER_MM + 1, 5):
        shapes.append(Line(points((left + step, base), (left + step, base - (1.4 if step % 10 else 2.6))), BLACK, 0.2))
    advice = msg("This ruler must be 100 mm long. If not, print at 100%, not “fit to page”.")
    shapes.append(Text(advice, left + _RULER_MM + 3, base - 5.6, right - left - _RULER_MM - 3, 6, 2.5, INK, "left"))
    return tuple(shapes)
