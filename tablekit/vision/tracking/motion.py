"""Where the picture is moving.

It works on a thumbnail, whose pixels are called cells.
"""

from collections import deque
from functools import lru_cache

import cv2
import numpy as np

from tablekit.core.table.frame import FRAMES_PER_S, Array, Frame, thumbnail_of
from tablekit.vision.sighting import Sighting

CHANGE = 13  # in a picture whose local mean is about 128
_CODE_CONTRAST = 9
_SLOW_MOTION_S = 0.8 / FRAMES_PER_S  # between faster frames than this, a slow arm would seem to be at rest
OUTLINE_BITS = 4  # of a cell, after the binary point

Window = tuple[slice, slice]


class Motion:
    """Compares each frame's thumbnail with earlier ones."""

    def __init__(self, frame: Frame) -> None:
        height, width = frame.luma.shape
        self.cell_px, self._size = thumbnail_of(width, height)
        self.moved_s = np.full(self._size[::-1], -np.inf)
        self.pattern: Array
        self._contrast: Array | None
        self._look(frame)
        self.moving: Array = np.zeros_like(self.pattern)
        self.is_moving = False
        self.just_moved = self.moving  # since the very last frame, however short the time
        self._earlier = deque([(frame.at_s, self.pattern)])

    def update(self, frame: Frame) -> None:
        if frame is self._frame:
            return
        self._earlier.append((self._frame.at_s, self.pattern))
        while len(self._earlier) > 1 and frame.at_s - self._earlier[1][0] >= _SLOW_MOTION_S:
            self._earlier.popleft()
        self._look(frame)
        self.moving = self.just_moved = differs(self.pattern, self._earlier[-1][1])
        if len(self._earlier) > 1:
            self.moving = cv2.max(self.moving, differs(self.pattern, self._earlier[0][1]))
        x, y, wide, tall = cv2.boundingRect(self.moving)
        self.is_moving = wide > 0
        if self.is_moving:
            window = np.s_[y : y + tall, x : x + wide]
            np.copyto(self.moved_s[window], frame.at_s, where=self.moving[window] > 0)

    @property
    def moving_share(self) -> float:
        return cv2.countNonZero(self.moving) / self.moving.size if self.is_moving else 0

    def moved_since(self, since_s: float) -> Array:
        return (self.moved_s > since_s).view(np.uint8) * np.uint8(255)

    def window(self, outline_px: Array) -> Window:
        """The cells round some points."""
        return _window(outline_px, self.cell_px)

    def window_of(self, sighting: Sighting, whole_card: bool = False) -> Window:
        """The cells round a card, or round the part by which it is read."""
        return _window_of(sighting, whole_card, self.cell_px)

    def moves_over(self, sighting: Sighting, whole_card: bool = False) -> bool:
        return self.is_moving and bool(np.count_nonzero(self.moving[self.window_of(sighting, whole_card)]))

    def outline_of(self, sighting: Sighting, margin_mm: float) -> Array:
        """A card's corners in cells, for drawing with a shift of `OUTLINE_BITS`."""
        return _outline_of(sighting, margin_mm, self.cell_px)

    def noise(self, mask: Array) -> float:
        """How much those cells of `mask` that are at rest change from frame to frame."""
        return float(cv2.mean(cv2.absdiff(self.pattern, self._earlier[0][1]), cv2.subtract(mask, self.moving))[0])

    def changed_since(self, pattern: Array) -> Array:
        return differs(self.pattern, pattern)

    def fine_detail(self, contrast: float = _CODE_CONTRAST) -> Array:
        """The cells that could be part of a code."""
        if self._contrast is None:
            self._contrast = cv2.blur(cv2.absdiff(self.pattern, cv2.blur(self.pattern, (3, 3))), (3, 3))
        return cv2.threshold(self._contrast, contrast, 255, cv2.THRESH_BINARY)[1]

    def colour(self) -> Array:
        """Made only when asked for, as a quiet frame has no need of it."""
        return cv2.blur(self._source.sampled_colour(self._cells), (3, 3))

    def _cells(self, picture: Array) -> Array:
        """Any of the frame's pictures as a thumbnail. The middle of each cell will do for its colour."""
        if picture is self._source.luma:
            return self._luma
        # A camera's chroma planes are smooth already.
        return self._fitted(picture, cv2.INTER_NEAREST_EXACT if picture.ndim == 2 else cv2.INTER_LINEAR)

    def _fitted(self, picture: Array, interpolation: int) -> Array:
        (wide, tall), (height, width) = self._size, self._frame.luma.shape
        rows, columns = (
            round(tall * self.cell_px * picture.shape[0] / height),
            round(wide * self.cell_px * picture.shape[1] / width),
        )
        return cv2.resize(picture[:rows, :columns], self._size, interpolation=interpolation)

    def _thumbnail(self, grey: Array) -> Array:
        """Averaging every pixel would cost more than all the rest of a quiet frame. Two rows a cell do as well."""
        (wide, tall), cell_px = self._size, self.cell_px
        picture = grey[: tall * cell_px, : wide * cell_px]
        if cell_px > 4 and picture.size >= cell_px**2:
            if cell_px % 2:
                picture = picture[((np.arange(2 * tall) + 0.5) * cell_px / 2).astype(int)]
            else:
                picture = picture[cell_px // 4 :: cell_px // 2]
            picture = cv2.resize(picture, (picture.shape[1] // 2, tall), interpolation=cv2.INTER_LINEAR)
            # OpenCV is quickest where it halves both ways at once, so the rows are repeated to let it.
            picture = picture.repeat(2, 0) if picture.shape[1] == 4 * wide else picture
            picture = cv2.resize(picture, (2 * wide, tall), interpolation=cv2.INTER_LINEAR).repeat(2, 0)
        else:
            picture = cv2.resize(picture, (2 * wide, 2 * tall))
        return cv2.resize(picture, self._size, interpolation=cv2.INTER_AREA)

    def _look(self, frame: Frame) -> None:
        self._frame, self.at_s = frame, frame.at_s
        self._contrast = None
        self._source = frame.small or frame
        self._luma = self._fitted(frame.small.luma, cv2.INTER_AREA) if frame.small else self._thumbnail(frame.luma)
        self.grey = self._source.sampled_grey(self._cells)
        self.white = cv2.minMaxLoc(self.grey)[1]
        # Divided by its local mean, the picture stays the same when the lights dip or flicker.
        lift = 0.25 * self.white + 6
        lifted = cv2.convertScaleAbs(self.grey, alpha=0.75, beta=0.75 * lift)
        self.pattern = cv2.divide(lifted, cv2.blur(lifted, (9, 9)), scale=128)


def _window(outline_px: Array, cell_px: int) -> Window:
    left, top, width, height = cv2.boundingRect((outline_px / cell_px).astype(np.float32))
    return np.s_[max(0, top) : max(0, top + height), max(0, left) : max(0, left + width)]


@lru_cache(maxsize=512)
def _window_of(sighting: Sighting, whole_card: bool, cell_px: int) -> Window:
    read_part = sighting.outline(-4) if sighting.is_learned else sighting.quad
    return _window(sighting.corners if whole_card else read_part, cell_px)


@lru_cache(maxsize=1024)
def _outline_of(sighting: Sighting, margin_mm: float, cell_px: int) -> Array:
    return np.asarray((sighting.outline(margin_mm) / cell_px - 0.5) * 2**OUTLINE_BITS, np.int32)


def differs(first: Array, second: Array, by: float = CHANGE) -> Array:
    """Cells that differ, but not lone ones: those are noise."""
    _, changed = cv2.threshold(cv2.absdiff(first, second), by, 255, cv2.THRESH_BINARY)
    if not cv2.countNonZero(changed):
        return changed
    _, crowded = cv2.threshold(cv2.blur(changed, (3, 3)), 70, 255, cv2.THRESH_BINARY)
    return cv2.bitwise_and(changed, crowded)
