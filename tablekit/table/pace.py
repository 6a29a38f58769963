"""Tells a pause in play from its end, by how long this table usually pauses."""

import math
from collections import deque
from enum import IntEnum, auto

from tablekit.geometry import clamp
from tablekit.table.scene import Scene
from tablekit.table.timings import READING_S, RESTED_S, STOPPED_S

_PAUSES_KEPT, _LONGER_BY = 30, 1.25


class Quiet(IntEnum):
    """How long nothing has happened for."""

    BUSY = auto()
    STILL = auto()
    PAUSED = auto()
    STOPPED = auto()


class Pace:
    """Play has stopped once the table has been quiet for longer than all but one of its latest pauses."""

    def __init__(self) -> None:
        self._pauses_s: deque[float] = deque(maxlen=_PAUSES_KEPT)
        self._active_s: float | None = None
        self._longest_s = STOPPED_S[0]

    def see(self, scene: Scene) -> None:
        # An arm that only rests on the table is not playing.
        if scene.happenings or any(scene.at_s - arm.since_s < RESTED_S for arm in scene.arms):
            self._note_activity(scene.at_s)

    def note_press(self, at_s: float) -> None:
        """Players may have been waiting for the kit, so this pause says nothing of their pace."""
        self._active_s = at_s

    def _note_activity(self, at_s: float) -> None:
        if self._active_s is not None and at_s - self._active_s > READING_S:
            self._pauses_s.append(at_s - self._active_s)
            usual_s = sorted([0, *self._pauses_s])[-2]
            self._longest_s = clamp(_LONGER_BY * usual_s, *STOPPED_S)
        self._active_s = at_s

    def quiet(self, scene: Scene) -> Quiet:
        quiet_s = math.inf if scene.is_blind or self._active_s is None else scene.at_s - self._active_s
        if quiet_s >= STOPPED_S[0]:
            return Quiet.STOPPED if quiet_s >= self._longest_s else Quiet.PAUSED
        return Quiet.STILL if scene.is_still else Quiet.BUSY
