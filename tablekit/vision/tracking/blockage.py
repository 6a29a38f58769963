"""What keeps the camera from seeing any card."""

from collections import deque

import cv2

from tablekit.table.table import Obstacle
from tablekit.vision.tracking.background import Background
from tablekit.vision.tracking.motion import Motion

COVERED_SHARE, _SHAKING_SHARE = 0.5, 0.2  # of the picture
_DIM = 0.3  # of the light that the table had
_FRAMES_JUDGED = 30


class Blockage:
    """A change of light leaves some card in view. Without one, a change of the whole picture is not the table's."""

    def __init__(self, motion: Motion, background: Background) -> None:
        self._motion, self._background = motion, background
        self._causes: deque[Obstacle] = deque(maxlen=_FRAMES_JUDGED)

    def judge(self, has_jumped: bool) -> Obstacle | None:
        """For a frame in which no card is read. It ends only once the table is seen at rest."""
        moving = self._motion.moving
        changed_share, brightness = self._background.unlike(self._motion.thumbnail)
        if brightness < _DIM and changed_share > COVERED_SHARE:
            return self.note(Obstacle.DARK)
        if has_jumped or cv2.countNonZero(moving) > _SHAKING_SHARE * moving.size:
            return self.note(Obstacle.SHAKING)
        if changed_share > COVERED_SHARE:
            return self.note(Obstacle.COVERED)
        if self._causes and self._motion.is_moving:
            return self._likeliest
        self.end()
        return None

    def note(self, cause: Obstacle) -> Obstacle:
        """One frame can mislead, so the answer is the commonest cause of late."""
        self._causes.append(cause)
        return self._likeliest

    def end(self) -> None:
        self._causes.clear()

    @property
    def _likeliest(self) -> Obstacle:
        return max(Obstacle, key=self._causes.count)
