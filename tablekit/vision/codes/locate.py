"""Where a target may be. It looks for the bold frame, which outlasts the code's finder patterns under blur."""

from collections.abc import Sequence
from itertools import compress

import cv2
import numpy as np

from tablekit.geometry import ORIGIN, Point
from tablekit.table.card import FRAME_MODULES, TARGET_MODULES
from tablekit.table.frame import Array
from tablekit.vision.codes.ink import CELL_PX, bold_ink, ink
from tablekit.vision.quads import NO_QUADS, cross, is_mirrored
from tablekit.vision.sighting import Sighting
from tablekit.vision.small_stats import lengths_of

_SMALLEST_SIDE_PX = 13
_FOUND_FINER_PX = 30  # a smaller frame than this is found at twice the size
_FLATTEST = 0.38  # a square's shape on the far side of the table, from a stand that leans by 50 degrees
_EDGE_MM = 1.5
_HOLE_TO_FRAME = TARGET_MODULES / (TARGET_MODULES - 2 * FRAME_MODULES)


def reduced(grey: Array, shrink: int) -> Array:
    """By a power of two. OpenCV halves many times faster than it does anything else."""
    while shrink > 1 and min(grey.shape) > 1:
        height, width, shrink = grey.shape[0] // 2, grey.shape[1] // 2, shrink // 2
        grey = cv2.resize(grey[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)
    return grey


class Outlines:
    """The edges of all that is darker than its surroundings, but for the print on cards that have been read.

    `small` is the part of a picture that starts at `origin`, reduced by `shrink`. `noise` is the picture's own.
    Without it, only bold marks are traced. Unless it `is_finest`, small frames are left to a finer search.
    """

    def __init__(
        self,
        small: Array,
        shrink: int,
        noise: float | None,
        read: Sequence[Sighting] = (),
        origin: Point = ORIGIN,
        is_finest: bool = True,
    ) -> None:
        self._shrink, self._origin = shrink, np.array(origin, np.float32)
        self._all: Sequence[Array] = ()
        self._contours: list[tuple[Array, int, int]] = []  # the large ones, each with its width and height
        height, width = small.shape
        if min(height, width) < _SMALLEST_SIDE_PX:
            return
        if height % CELL_PX or width % CELL_PX:
            small = cv2.copyMakeBorder(small, 0, -height % CELL_PX, 0, -width % CELL_PX, cv2.BORDER_REPLICATE)
        self._shape = small.shape
        frame_px = min((seen.side_px for seen in read), default=0) / shrink
        frame_px = frame_px if is_finest else max(frame_px, _FOUND_FINER_PX)
        mask = bold_ink(small) if noise is None else ink(small, noise / shrink, self._mask(read, CELL_PX), frame_px)
        if mask is not None:
            self._all, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
        for contour in [contour for contour in self._all if len(contour) >= 3 * _SMALLEST_SIDE_PX]:
            _, _, wide, tall = cv2.boundingRect(contour)
            if wide >= _SMALLEST_SIDE_PX and tall >= _SMALLEST_SIDE_PX:
                self._contours.append((contour, wide, tall))

    def whole_frames(self) -> Array:
        """Outlines that are solid, and could be a square seen at a slant."""
        quads = []
        for contour, wide, tall in self._contours:
            # A hole's area has the other sign. A square on its corner fills half of its box, and less at a slant.
            area = -cv2.contourArea(contour, oriented=True)
            if area < 0.33 * wide * tall or min(wide, tall) < _FLATTEST * max(wide, tall):
                continue
            if (corners := _corners(contour, area)) is not None:
                quads.append(corners)
        return self._full_size(np.array(quads, np.float32)) if quads else NO_QUADS

    def broken_frames(self, read: Sequence[Sighting]) -> Array:
        """A square on every straight side that has a corner at each end: a finger or a card may hide the rest.

        What lies wholly on cards that have been `read` is their own print.
        """
        contours = [contour for contour, _, _ in self._contours]
        if contours and read:
            free = ~self._mask(read, 2)
            points, starts = np.concatenate(contours)[:, 0] >> 1, np.cumsum([0, *map(len, contours[:-1])])
            is_free = free.take(points[:, 1] * free.shape[1] + points[:, 0])
            contours = list(compress(contours, np.logical_or.reduceat(is_free, starts).tolist()))
        polygons = [cv2.approxPolyDP(contour, 1.6, closed=True)[:, 0] for contour in contours]
        return self._full_size(quads) if polygons and len(quads := _squares_on_sides(polygons)) else NO_QUADS

    def small_squares(self, least_px: float, most_px: float) -> list[tuple[Point, float]]:
        """The middle and the side of each solid outline that is roughly square. The limits are in reduced pixels."""
        squares = []
        for contour in [contour for contour in self._all if 2.5 * least_px <= len(contour) <= 5 * most_px]:
            area = -cv2.contourArea(contour, oriented=True)
            if 0.8 * (least_px - 1) ** 2 <= area < most_px**2:
                middle, (wide, tall), _ = cv2.minAreaRect(contour)
                if min(wide, tall) > 0.6 * max(wide, tall) and area > 0.78 * wide * tall and max(wide, tall) < most_px:
                    x, y = ((np.array(middle) + 0.5) * self._shrink - 0.5 + self._origin).tolist()
                    squares.append((Point(x, y), (max(wide, tall) + 1) * self._shrink))
        return squares

    def _mask(self, cards: Sequence[Sighting], cell_px: int) -> Array:
        """The cells that the cards touch, or the lines that their edges cast."""
        mask, size_px = np.zeros([side // cell_px for side in self._shape], np.uint8), cell_px * self._shrink
        if cards:
            outlines = [seen.outline(_EDGE_MM) for seen in cards]
            for corners in (((np.array(outlines) - self._origin + 0.5) / size_px - 0.5) * 16).astype(np.int32):
                cv2.fillConvexPoly(mask, corners, (1,), shift=4)
        return mask.view(bool)

    def _full_size(self, quads: Array) -> Array:
        anticlockwise = is_mirrored(quads)
        quads[anticlockwise] = quads[anticlockwise, ::-1]
        return np.asarray((quads + 0.5) * self._shrink - 0.5 + self._origin, np.float32)


def _corners(contour: Array, area: float) -> Array | None:
    _, (width, height), _ = box = cv2.minAreaRect(contour)
    shape, filled = min(width, height) / max(width, height), area / (width * height)
    if shape < _FLATTEST or filled < 0.6:
        return None
    if filled < 0.9:
        # Seen at a slant. Blur rounds the corners off, so they are pushed back out to the outline's area.
        corners = cv2.approxPolyDP(contour, 0.2 * min(width, height), closed=True)
        if len(corners) == 4 and (inside := cv2.contourArea(corners)) > 0.8 * area:
            middle = corners.mean(0)
            return np.asarray(((corners - middle) * (area / inside) ** 0.5 + middle)[:, 0])
    return cv2.boxPoints(box) if filled > 0.72 else None


def _squares_on_sides(polygons: list[Array]) -> Array:
    owner = np.repeat(np.arange(len(polygons)), [len(polygon) for polygon in polygons])
    starts = np.concatenate(polygons).astype(np.float32)
    sides = starts[_following(owner)] - starts
    lengths = lengths_of(sides)
    # A rounded corner shows as a short side of its own.
    long = lengths >= 5
    owner, starts, lengths, ways = owner[long], starts[long], lengths[long], sides[long] / lengths[long, None]
    if not len(owner):
        return NO_QUADS
    after = _following(owner)
    before = np.empty_like(after)
    before[after] = np.arange(len(after))

    turn = cross(ways, ways[after])
    square = np.abs(turn) > 0.9
    ends = starts + ways * (cross(starts[after] - starts, ways[after]) / np.where(square, turn, 1))[:, None]
    square &= lengths_of(ends - starts - ways * lengths[:, None]) < 3 + 0.15 * lengths
    reach = lengths_of(ends - ends[before])
    both_ends = square & square[before] & (turn * turn[before] > 0) & (reach >= _SMALLEST_SIDE_PX)
    pick = np.flatnonzero(both_ends)
    if not len(pick):
        return NO_QUADS
    first, second = ends[before[pick]], ends[pick]

    inwards = ways[after[pick]] * lengths[after[pick], None] - ways[before[pick]] * lengths[before[pick], None]
    inwards /= lengths_of(inwards)[:, None]
    depth = reach[pick]
    # Seen at a slant, the next side gives the depth. But a neighbouring card may have cut it short: try both.
    measured = depth
    for neighbour in (after[pick], before[pick]):
        whole = both_ends[neighbour] & (np.abs(reach[neighbour] / depth - 1) < 0.3)
        measured = np.where(whole, reach[neighbour], measured)
    tries = np.concatenate([np.arange(len(pick)), np.flatnonzero(np.abs(measured / depth - 1) > 0.05)])
    depth = np.concatenate([depth, measured[tries[len(pick) :]]])
    first, second, across = first[tries], second[tries], inwards[tries] * depth[:, None]
    quads = np.stack([first, second, second + across, first + across], axis=1)

    # Contours run with the dark on their left, so a right turn is a corner of the frame's inner edge.
    middles = quads.mean(1, keepdims=True)
    growth = np.where(turn[pick][tries] > 0, _HOLE_TO_FRAME * (1 - 1 / depth), 1 + 1 / depth)
    return np.asarray((quads - middles) * growth[:, None, None] + middles, np.float32)


def _following(owner: Array) -> Array:
    """For each item of some closed rings laid end to end, the index of the next in its ring."""
    following = np.arange(1, len(owner) + 1)
    last = np.concatenate([(owner[1:] != owner[:-1]).nonzero()[0], [len(owner) - 1]])
    following[last] = np.concatenate([[0], last[:-1] + 1])
    return following
