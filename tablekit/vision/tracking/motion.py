"""Where the picture is moving, once the camera's own motion is undone."""

from collections import deque
from collections.abc import Iterable
from functools import lru_cache

import cv2
import numpy as np

from tablekit.table.frame import FRAMES_PER_S, Array
from tablekit.vision.sighting import Sighting
from tablekit.vision.tracking.thumbnail import OUTLINE_BITS, Thumbnail

CHANGE = 13  # in a picture whose local mean is about 128
_CODE_CONTRAST = 9
_SLOW_MOTION_S = 0.8 / FRAMES_PER_S  # between faster frames than this, a slow arm would seem to be at rest
_MOST_OF_THE_DETAIL = 0.5

Window = tuple[slice, slice]


class Motion:
    """Compares each frame's thumbnail with earlier ones."""

    def __init__(self, first: Thumbnail) -> None:
        self.cell_px = first.cell_px
        self.moved_s = np.full(first.grey.shape, -np.inf)
        self._contrast: Array | None
        self._look(first)
        self.moving: Array = np.zeros_like(self.pattern)
        self.is_moving = False
        self.just_moved = self.moving  # since the very last frame, however short the time
        self._earlier = deque([(self.at_s, self.pattern)])

    def update(self, thumbnail: Thumbnail) -> None:
        self._earlier.append((self.at_s, self.pattern))
        while len(self._earlier) > 1 and thumbnail.steady.at_s - self._earlier[1][0] >= _SLOW_MOTION_S:
            self._earlier.popleft()
        if thumbnail.out_of_view is not None:
            cv2.copyTo(self.pattern, thumbnail.out_of_view, thumbnail.pattern)
        self._look(thumbnail)
        self.moving = self.just_moved = self.changed_since(self._earlier[-1][1])
        if len(self._earlier) > 1:
            self.moving = cv2.max(self.moving, self.changed_since(self._earlier[0][1]))
        x, y, wide, tall = cv2.boundingRect(self.moving)
        self.is_moving = wide > 0
        if self.is_moving:
            window = np.s_[y : y + tall, x : x + wide]
            np.copyto(self.moved_s[window], self.at_s, where=self.moving[window] > 0)

    @property
    def is_all_moving(self) -> bool:
        """Most of the detail that the last frame had is not where it was."""
        detail = _detail_of(self._earlier[-1][1]) > _CODE_CONTRAST / 2
        return self.is_moving and bool(detail.any()) and (self.just_moved[detail] > 0).mean() > _MOST_OF_THE_DETAIL

    @property
    def grey_noise(self) -> float:
        """In grey levels of one cell, from how much the pattern changes between frames where nothing moves."""
        some = np.s_[::4, ::4]
        steps = cv2.absdiff(self.pattern[some], self._earlier[-1][1][some])
        return cv2.mean(cv2.min(steps, 4))[0] * (cv2.mean(self.grey)[0] + self.thumbnail.lift) / 128 / 1.13

    def differs_from(self, thumbnail: Thumbnail) -> Array:
        return differs(thumbnail.pattern, self.pattern, thumbnail.slack)

    def moved_since(self, since_s: float) -> Array:
        return (self.moved_s > since_s).view(np.uint8) * np.uint8(255)

    def window(self, outline_px: Array) -> Window:
        """The cells round some points."""
        return window_round(outline_px, self.cell_px)

    def window_of(self, sighting: Sighting, whole_card: bool = False) -> Window:
        """The cells round a card, or round the part by which it is read."""
        return _window_of(sighting, whole_card, self.cell_px)

    def moves_over(self, sighting: Sighting, whole_card: bool = False) -> bool:
        return self.is_moving and bool(np.count_nonzero(self.moving[self.window_of(sighting, whole_card)]))

    def mask_of(self, cards: Iterable[Sighting], margin_mm: float) -> Array:
        mask = np.zeros_like(self.pattern)
        for card in cards:
            cv2.fillConvexPoly(mask, _outline_of(card, margin_mm, self.cell_px), (255,), shift=OUTLINE_BITS)
        return mask

    def inside(self, card: Sighting) -> tuple[Window, Array]:
        """The cells round a card, and which of them are well inside it."""
        rows, columns = window = self.window_of(card, whole_card=True)
        inside = np.zeros_like(self.pattern[window])
        if inside.size:
            outline = _outline_of(card, -2, self.cell_px) - np.array((columns.start, rows.start)) * 2**OUTLINE_BITS
            cv2.fillConvexPoly(inside, outline, (1,), shift=OUTLINE_BITS)
        return window, inside.view(bool)

    def noise(self, mask: Array) -> float:
        """How much those cells of `mask` that are at rest change from frame to frame."""
        return float(cv2.mean(cv2.absdiff(self.pattern, self._earlier[0][1]), cv2.subtract(mask, self.moving))[0])

    def changed_since(self, pattern: Array, by: float = CHANGE) -> Array:
        return differs(self.pattern, pattern, self.thumbnail.slack, by)

    def fine_detail(self, contrast: float = _CODE_CONTRAST) -> Array:
        """The cells that could be part of a code."""
        if self._contrast is None:
            self._contrast = _detail_of(self.pattern)
        return cv2.threshold(self._contrast, contrast, 255, cv2.THRESH_BINARY)[1]

    def _look(self, thumbnail: Thumbnail) -> None:
        self.thumbnail, self.at_s, self._contrast = thumbnail, thumbnail.steady.at_s, None
        self.grey, self.white, self.pattern = thumbnail.grey, thumbnail.white, thumbnail.pattern


def _detail_of(pattern: Array) -> Array:
    return cv2.blur(cv2.absdiff(pattern, cv2.blur(pattern, (3, 3))), (3, 3))


def window_round(outline_px: Array, cell_px: int) -> Window:
    left, top, width, height = cv2.boundingRect((outline_px / cell_px).astype(np.float32))
    return np.s_[max(0, top) : max(0, top + height), max(0, left) : max(0, left + width)]


@lru_cache(maxsize=512)
def _window_of(sighting: Sighting, whole_card: bool, cell_px: int) -> Window:
    read_part = sighting.outline(-4) if sighting.is_learned else sighting.quad
    return window_round(sighting.corners if whole_card else read_part, cell_px)


@lru_cache(maxsize=1024)
def _outline_of(sighting: Sighting, margin_mm: float, cell_px: int) -> Array:
    return np.asarray((sighting.outline(margin_mm) / cell_px - 0.5) * 2**OUTLINE_BITS, np.int32)


def differs(first: Array, second: Array, slack: Array | None, by: float = CHANGE) -> Array:
    """Cells that differ, but not lone ones: those are noise."""
    steps = cv2.absdiff(first, second)
    _, changed = cv2.threshold(steps if slack is None else cv2.subtract(steps, slack), by, 255, cv2.THRESH_BINARY)
    if not cv2.countNonZero(changed):
        return changed
    _, crowded = cv2.threshold(cv2.blur(changed, (3, 3)), 70, 255, cv2.THRESH_BINARY)
    return cv2.bitwise_and(changed, crowded)
