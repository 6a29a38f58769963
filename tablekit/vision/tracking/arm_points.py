"""Arms as points, with the places where they enter the picture."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.tracking.motion import Window
from tablekit.vision.tracking.thumbnail import Thumbnail

_SPACING_MM = 18


def edge_of_view(thumbnail: Thumbnail) -> Array:
    """The outermost cells that the camera sees, as x, y, once round."""
    if thumbnail.out_of_view is None:
        return _border(*thumbnail.grey.shape)
    outlines, _ = cv2.findContours(cv2.bitwise_not(thumbnail.out_of_view), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    return np.asarray(outlines[0][:, 0]) if outlines else np.zeros((0, 2), int)


def arms_px(
    blobs: Sequence[tuple[Window, Array, Array]], cell_px: int, px_per_mm: float
) -> list[tuple[Array, Array | None]]:
    """Points spread over each blob, and its entry. Arms that touch are parted between their entries."""
    step = max(1, round(_SPACING_MM * px_per_mm / cell_px))
    arms: list[tuple[Array, Array | None]] = []
    for (rows, columns), mask, at_the_edge in blobs:
        # The points lie on one grid, so that those of a still arm do not change.
        left, top = (step // 2 - columns.start) % step, (step // 2 - rows.start) % step
        cells = np.argwhere(mask[top::step, left::step])[:, ::-1] * step + (columns.start + left, rows.start + top)
        points, entries = (cells + 0.5) * cell_px, (np.array(_middles(at_the_edge, 2 * step)) + 0.5) * cell_px
        if len(entries) < 2:
            arms.append((points, entries[0] if len(entries) else None))
            continue
        nearest = np.linalg.norm(points[:, None] - entries, axis=2).argmin(1)
        arms += ((points[nearest == index], entry) for index, entry in enumerate(entries))
    return [arm for arm in arms if len(arm[0])]


@cache
def _border(rows: int, columns: int) -> Array:
    """The cells at the edge of the picture as x, y, once round."""
    top, right = [(x, 0) for x in range(columns)], [(columns - 1, y) for y in range(rows)]
    return np.array([*top, *right, *((x, rows - 1) for x, _ in top[::-1]), *((0, y) for _, y in right[::-1])])


def _middles(cells: Array, gap: int) -> list[tuple[float, float]]:
    """The middle of each run of cells that has no wider gap."""
    runs: list[list[tuple[int, int]]] = []
    for x, y in cells.tolist():
        if not runs or abs(x - runs[-1][-1][0]) + abs(y - runs[-1][-1][1]) > gap:
            runs.append([])
        runs[-1].append((x, y))
    return [(sum(x for x, _ in run) / len(run), sum(y for _, y in run) / len(run)) for run in runs]
