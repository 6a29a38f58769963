"""When a camera's next frame is wanted."""

import math
from typing import Protocol, runtime_checkable

from tablekit.table.frame import FASTEST_FRAMES_PER_S, FRAMES_PER_S

# Frames come at the camera's own times. One that is early by less than this is the nearest to when it was due.
_EARLY_S = 0.45 / FASTEST_FRAMES_PER_S


class FrameTimer:
    """The next frame is due `interval_s` after the last that was taken, so a slow reader never has any to catch up."""

    def __init__(self) -> None:
        self.interval_s = 1 / FRAMES_PER_S
        self.taken_s = -math.inf

    def wait_s(self, now_s: float) -> float:
        return max(0, self.taken_s + self.interval_s - _EARLY_S - now_s)


@runtime_checkable
class Timed(Protocol):
    """A camera that can give its frames faster or slower."""

    timer: FrameTimer
