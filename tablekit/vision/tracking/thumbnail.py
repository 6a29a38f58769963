"""A small copy of a steady frame, whose pixels are called cells."""

from functools import cached_property

import cv2
import numpy as np

from tablekit.table.frame import Array, thumbnail_of
from tablekit.vision.quads import box_corners, mapped, scaling
from tablekit.vision.tracking.steady_frame import SteadyFrame

OUTLINE_BITS = 4  # of a cell, after the binary point
_DARKNESS = 11  # grey levels
_SLACK = 0.15  # of the step across a cell's neighbours
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class Thumbnail:
    """`size_px` is the steady picture's. `reduced` may come from another thumbnail of the same frame."""

    def __init__(self, steady: SteadyFrame, size_px: tuple[int, int], reduced: Array | None = None) -> None:
        self.steady, self.size_px = steady, size_px
        self.cell_px, self.size = thumbnail_of(*size_px)
        self._source = steady.frame.small or steady.frame
        self._reduced = self._low_passed() if reduced is None else reduced
        self._luma = cv2.resize(self._sampled(self._reduced, 2), self.size, interpolation=cv2.INTER_AREA)
        self.grey = self._source.sampled_grey(self._cells)
        self.white = cv2.minMaxLoc(self.grey)[1]
        # Divided by its local mean, the picture stays the same when the lights dip or flicker.
        self.lift = lift = 0.12 * self.white + 6
        lifted = cv2.convertScaleAbs(self.grey, alpha=0.75, beta=0.75 * lift)
        local_mean = cv2.blur(lifted, (9, 9))
        self.pattern: Array = cv2.divide(lifted, local_mean, scale=128)
        # A camera in the dark raises its gain, and shows a dull, even grey.
        darkest, brightest = (level / 0.75 - lift for level in cv2.minMaxLoc(local_mean)[:2])
        self.is_dark = brightest - 0.75 * darkest < _DARKNESS

    def through(self, to_picture: Array) -> "Thumbnail":
        """The same frame, with another motion undone."""
        return Thumbnail(SteadyFrame(self.steady.frame, to_picture), self.size_px, self._reduced)

    @cached_property
    def colour(self) -> Array:
        """Made only when asked for, as a quiet frame has no need of it."""
        return cv2.blur(self._source.sampled_colour(self._cells), (3, 3))

    @cached_property
    def out_of_view(self) -> Array | None:
        """The cells that the camera has moved off, if it has moved."""
        if self.steady.to_picture is None:
            return None
        height, width = self.steady.frame.luma.shape
        inside = box_corners((self.cell_px, self.cell_px, width - self.cell_px, height - self.cell_px))
        outline = mapped(inside, scaling(1 / self.cell_px) @ self.steady.to_steady) * 2**OUTLINE_BITS
        return cv2.fillConvexPoly(np.full_like(self.grey, 255), outline.astype(np.int32), (0,), shift=OUTLINE_BITS)

    @cached_property
    def slack(self) -> Array | None:
        """How much more each cell of the pattern may differ, since the motion is never undone exactly."""
        if self.steady.to_picture is None:
            return None
        return cv2.convertScaleAbs(cv2.morphologyEx(self.pattern, cv2.MORPH_GRADIENT, _NEIGHBOURS), alpha=_SLACK)

    def _low_passed(self) -> Array:
        """Two to four pixels a cell. Detail that aliased here would flicker whenever the camera moved."""
        if self._source is not self.steady.frame:
            return self._source.luma
        luma, cell_px = self._source.luma, thumbnail_of(*self._source.luma.shape[::-1])[0]
        while cell_px >= 8:
            size, cell_px = (luma.shape[1] // 2, max(1, luma.shape[0] // 2)), cell_px // 2
            luma = cv2.resize(luma, size, interpolation=cv2.INTER_LINEAR)
        return cv2.pyrDown(luma) if cell_px >= 4 else luma

    def _cells(self, plane: Array) -> Array:
        """The middle of each cell will do for its colour."""
        return self._luma if plane is self._source.luma else self._sampled(plane, 1)

    def _sampled(self, plane: Array, per_cell: int) -> Array:
        (wide, tall), (width, height) = self.size, self.size_px
        size = (per_cell * wide, per_cell * tall)
        if self.steady.to_picture is not None:
            return self.steady.sampled(plane, scaling(self.cell_px / per_cell), size)
        rows, columns = tall * self.cell_px * len(plane) / height, wide * self.cell_px * plane.shape[1] / width
        return cv2.resize(plane[: round(rows), : round(columns)], size, interpolation=cv2.INTER_LINEAR)
