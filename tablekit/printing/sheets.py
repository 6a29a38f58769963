"""Lays prints out on sheets of paper, with bleed and crop marks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from tablekit.engine.game import Print
from tablekit.errors import BadInputError
from tablekit.geometry import Point
from tablekit.printing.paper import Paper
from tablekit.ui.drawing import Colour, Drawing, Line, Rect, points
from tablekit.ui.palette import BLACK

BLEED_MM = 1.5
_MARK_MM = 2.4
_GRID_GAP_MM = 2
_OUTLINE_MM = 0.1


@dataclass(frozen=True)
class Placing:
    """A print's centre on the page."""

    item: Print
    at: Point
    angle_deg: int
    clip: Rect | None = None  # where the bleed is to stop short

    def box(self, margin_mm: float = 0) -> Rect:
        sides = (self.item.width_mm + 2 * margin_mm, self.item.height_mm + 2 * margin_mm)
        width, height = sides[::-1] if self.angle_deg % 180 else sides
        return Rect(self.at.x - width / 2, self.at.y - height / 2, width, height)

    def outline(self) -> Rect:
        """A faint line for scissors, which cannot follow crop marks. It lies wholly on this print."""
        box = self.box(-_OUTLINE_MM / 2)
        return Rect(box.x, box.y, box.width, box.height, stroke="#c4c4c4", stroke_width=_OUTLINE_MM)


@dataclass(frozen=True)
class Sheet:
    """Where prints and crop marks go on one sheet of paper."""

    grids: tuple[tuple[Placing, ...], ...]  # each is parted by straight cuts
    marks: Drawing = ()

    @property
    def placings(self) -> list[Placing]:
        return [placing for grid in self.grids for placing in grid]


def capacity(width_mm: float, height_mm: float, paper: Paper) -> int:
    """How many fit on a sheet, whichever way is better."""
    return max(_fit(width_mm, height_mm, paper), _fit(height_mm, width_mm, paper))


def lay_out(items: Sequence[Print], paper: Paper) -> list[Sheet]:
    """Prints of one size make a grid. Grids follow each other down the page."""
    room = paper.room
    bottom = room.y + room.height
    sheets: list[Sheet] = []
    y = bottom
    for (width, height), same in groupby(items, key=lambda item: (item.width_mm, item.height_mm)):
        waiting = list(same)
        if not capacity(width, height, paper):
            raise BadInputError(f"{waiting[0].id} is too large for {paper.name} paper in this layout.")
        upright = _fit(width, height, paper)
        angle_deg = 0 if upright >= min(len(waiting), capacity(width, height, paper)) else 90
        across, down = (side + 2 * BLEED_MM for side in ((height, width) if angle_deg else (width, height)))
        while waiting:
            if bottom - y < down + 2 * _MARK_MM:
                sheets.append(Sheet(()))
                y = room.y
            rows = _cells(bottom - y, down)
            columns = _columns(len(waiting), _cells(room.width, across), rows)
            corner = Point(room.x + (room.width - columns * across) / 2, y + _MARK_MM)
            grid = tuple(
                Placing(item, corner.plus(Point((n % columns + 0.5) * across, (n // columns + 0.5) * down)), angle_deg)
                for n, item in enumerate(waiting[: columns * rows])
            )
            sheets[-1] = Sheet((*sheets[-1].grids, grid), (*sheets[-1].marks, *_crop_marks(grid)))
            waiting, y = waiting[len(grid) :], grid[-1].at.y + down / 2 + _MARK_MM + _GRID_GAP_MM
    return sheets


def marks_round(grid: Sequence[Placing], xs: set[float], ys: set[float], colour: Colour) -> Iterator[Line]:
    """Short lines outside a grid's bleed, at both ends of each of these lines across it."""
    first, last = grid[0].box(BLEED_MM), grid[-1].box(BLEED_MM)
    right = max(box.x + box.width for box in (placing.box(BLEED_MM) for placing in grid))
    for edge_x, edge_y, outward in ((first.x, first.y, -1), (right, last.y + last.height, 1)):
        near, far = outward * 0.7, outward * (_MARK_MM - 0.1)
        yield from (Line(points((x, edge_y + near), (x, edge_y + far)), colour, 0.18) for x in sorted(xs))
        yield from (Line(points((edge_x + near, y), (edge_x + far, y)), colour, 0.18) for y in sorted(ys))


def _crop_marks(grid: Sequence[Placing]) -> Iterator[Line]:
    boxes = [placing.box() for placing in grid]
    xs = {x for box in boxes for x in (box.x, box.x + box.width)}
    ys = {y for box in boxes for y in (box.y, box.y + box.height)}
    return marks_round(grid, xs, ys, BLACK)


def _cells(length_mm: float, cell_mm: float) -> int:
    return int((length_mm - 2 * _MARK_MM) / cell_mm + 1e-9)


def _fit(width_mm: float, height_mm: float, paper: Paper) -> int:
    return _cells(paper.room.width, width_mm + 2 * BLEED_MM) * _cells(paper.room.height, height_mm + 2 * BLEED_MM)


def _columns(count: int, most: int, rows: int) -> int:
    """The number of columns. It is fewer than would fit if that makes the grid a full rectangle."""
    full = (columns for columns in range(most, most // 2, -1) if count % columns == 0 and count <= columns * rows)
    return next(full, min(count, most))
