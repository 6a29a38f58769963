"""Follows the camera through sway, knocks and turns of the picture, so that they can be undone first."""

import math
from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from tablekit.table.frame import Array, Frame
from tablekit.vision.quads import box_corners, mapped, scaling
from tablekit.vision.tracking.camera_fit import NO_MOTION, Fit, fitted, homography_of
from tablekit.vision.tracking.landmarks import Landmarks
from tablekit.vision.tracking.motion import Window, differs
from tablekit.vision.tracking.steady_frame import SteadyFrame
from tablekit.vision.tracking.thumbnail import Thumbnail

_UNSEEN_CELLS = 0.06
_FEWEST_LANDMARKS, _FEWEST_CORNERS = 3, 4
_SMALL_STEP_CELLS, _LEAST_AGREEING = 1.5, 0.25
_MOST_IGNORED = 0.85  # of the picture
_CHECKED_CELLS, _CLEARLY_WORSE = 0.4, 1.2
_SAME_CARD = 0.6  # a correlation
_RENEWED_EVERY_S, _RENEWED_CELLS = 0.5, 25
_BESIDE_ARMS = np.ones((17, 17), np.uint8)
_FAR_CELLS, _AT_REST_CELLS = 8, 2


class CameraMotion:
    """Each frame is measured against one remembered pattern, and not against the last, so that nothing drifts."""

    def __init__(self, first: Thumbnail) -> None:
        self.is_lost = False  # the landmarks agree on nothing
        self.step_cells = 0.0  # since the last frame
        self._first = first
        self._pattern = first.pattern.copy()
        self._landmarks: Landmarks | None = None  # chosen when they are first needed
        self._to_picture: Array | None = None
        self._jump, self._motion = np.eye(3), NO_MOTION  # the small motion is measured from the last jump
        self._agreeing = 0
        self._beside_arms = np.zeros_like(first.pattern)
        self._table = np.full_like(first.pattern, 255)  # the cells that are away from all that players move
        self._renewed_s = -math.inf

    def follow(self, frame: Frame) -> Thumbnail:
        """The frame's thumbnail, with as much of the motion undone as landmarks can find by themselves."""
        thumbnail = Thumbnail(SteadyFrame(frame, self._last_view_of(frame)), self._first.size_px)
        self.is_lost, self.step_cells, self._agreeing = False, 0, 0
        if frame.luma.shape != self._first.steady.frame.luma.shape:
            self.is_lost = True
        elif thumbnail.is_dark or (chosen := self._usable(thumbnail)).sum() < _FEWEST_LANDMARKS:
            return thumbnail
        elif not self._marks.are_unmoved(thumbnail.pattern, chosen):
            if fit := self._fit(thumbnail, self._motion):
                is_seen = fit.step_cells > _UNSEEN_CELLS
                return (self._take(thumbnail, self._jump, fit) if is_seen else None) or thumbnail
            self.is_lost = True
        return thumbnail

    def try_jumps(self, thumbnail: Thumbnail, guesses: Iterable[Array], cards: Sequence[Window]) -> Thumbnail:
        """Each guess maps steady pixels to the picture's. One is taken if more landmarks agree with it.

        It must also put some card back in its place, since a checked cloth fits itself at any quarter turn.
        """
        for guess in guesses:
            fit = self._fit(guessed := thumbnail.through(guess), NO_MOTION, is_a_jump=True)
            is_likely = fit and fit.agreeing > self._agreeing and (not cards or self._shows_a_card(guessed, cards))
            if fit and is_likely and (moved := self._take(thumbnail, guess, fit)):
                thumbnail, self.is_lost, self.step_cells = moved, False, math.inf
        return thumbnail

    def has_settled_elsewhere(self, thumbnail: Thumbnail) -> bool:
        """Whether the steady picture now leaves out so much of the real one that it should start again from there."""
        if self.is_lost or self._to_picture is None:
            return False
        if thumbnail.steady.frame.luma.shape[::-1] != thumbnail.size_px:
            return True
        corners = box_corners((0, 0, *thumbnail.size_px))
        is_far = np.abs(mapped(corners, self._to_picture) - corners).max() > _FAR_CELLS * thumbnail.cell_px
        return bool(is_far) and self.step_cells < _AT_REST_CELLS

    def learn(self, thumbnail: Thumbnail, covered: Array, cards: Array) -> None:
        """Takes in what has changed on the table. What is `covered` by an arm, or beside one, may be about to move."""
        self._beside_arms = cv2.dilate(covered, _BESIDE_ARMS) if cv2.countNonZero(covered) else covered
        self._table = cv2.bitwise_not(cv2.max(self._beside_arms, cards))
        if cv2.countNonZero(self._beside_arms) > _MOST_IGNORED * covered.size:
            # So much seems covered when the camera's place is wrong, and only landmarks can put that right.
            self._beside_arms = np.zeros_like(covered)
            return
        if thumbnail.steady.at_s - self._renewed_s < _RENEWED_EVERY_S:
            return
        self._renewed_s = thumbnail.steady.at_s
        changed = cv2.subtract(differs(thumbnail.pattern, self._pattern, thumbnail.slack), self._beside_arms)
        if cv2.countNonZero(changed) >= _RENEWED_CELLS:
            cv2.copyTo(thumbnail.pattern, cv2.dilate(changed, np.ones((5, 5), np.uint8)), self._pattern)
            self._landmarks = None

    @property
    def _marks(self) -> Landmarks:
        self._landmarks = self._landmarks or Landmarks(self._pattern)
        return self._landmarks

    def _shows_a_card(self, thumbnail: Thumbnail, cards: Sequence[Window]) -> bool:
        pairs = ((thumbnail.pattern[window], self._pattern[window]) for window in cards)
        return any(now.size and cv2.matchTemplate(now, then, cv2.TM_CCOEFF_NORMED) > _SAME_CARD for now, then in pairs)

    def _last_view_of(self, frame: Frame) -> Array | None:
        """A picture of another size is first taken for the same view."""
        (height, width), (old_width, old_height) = frame.luma.shape, self._first.size_px
        return self._to_picture if (width, height) == (old_width, old_height) else scaling(width / old_width)

    def _usable(self, thumbnail: Thumbnail) -> Array:
        chosen = self._marks.clear_of(self._beside_arms)
        return chosen if thumbnail.out_of_view is None else chosen & self._marks.clear_of(thumbnail.out_of_view)

    def _fit(self, thumbnail: Thumbnail, last: Array, is_a_jump: bool = False) -> Fit | None:
        if not (chosen := self._usable(thumbnail)).any():
            return None
        needs_corners = self._marks.corners_among(chosen) >= _FEWEST_CORNERS
        fit = fitted(self._marks.find(thumbnail.pattern, chosen), last, thumbnail.size, needs_corners)
        # Among many landmarks, a few agree on anything. A small step that is wrong is put right in the next frame.
        is_large = fit and (is_a_jump or fit.step_cells > _SMALL_STEP_CELLS)
        return None if fit and is_large and fit.agreeing < _LEAST_AGREEING * chosen.sum() else fit

    def _take(self, unmoved: Thumbnail, jump: Array, fit: Fit) -> Thumbnail | None:
        """None if the table itself has not moved. A row that is slid can carry most of the landmarks with it."""
        in_cells, cell_px = homography_of(fit.motion, unmoved.size), unmoved.cell_px
        to_picture = jump @ scaling(cell_px) @ in_cells @ scaling(1 / cell_px)
        moved = unmoved.through(to_picture)
        if (jump is not self._jump or fit.step_cells > _CHECKED_CELLS) and not self.is_lost:
            table = self._table if moved.out_of_view is None else cv2.subtract(self._table, moved.out_of_view)
            before, after = (cv2.norm(each.pattern, self._pattern, cv2.NORM_L1, table) for each in (unmoved, moved))
            if after > _CLEARLY_WORSE * before:
                return None
        self._to_picture, self._jump, self._motion, self._agreeing, self.step_cells = to_picture, jump, *fit
        return moved
