"""Finds the draw pile. Its back has no code, and a bought deck's is not known, so it is found by what arms do."""

from collections import deque

from tablekit.geometry import Point
from tablekit.table.arms import SAME_SEAT_DEG, apart_deg
from tablekit.table.scene import EmptyReach

# Fingertips stop at the near edge of the pile, so those from opposite seats are further apart than each is from it.
_AT_THE_PILE_MM, _APART_MM = 75, 125
_REACHES_KEPT = 6


class DrawPile:
    """It is the one place to which arms from different seats go, and come back with no card changed.

    A mug, or a hand that is laid face down, is visited from one seat only.
    """

    def __init__(self) -> None:
        self._visits: deque[Point] = deque(maxlen=_REACHES_KEPT)
        self._elsewhere: deque[EmptyReach] = deque(maxlen=_REACHES_KEPT)  # since the latest visit

    @property
    def at(self) -> Point | None:
        count = len(self._visits)
        return Point(*(sum(axis) / count for axis in zip(*self._visits, strict=True))) if count else None

    def is_visited_by(self, reach: EmptyReach) -> bool:
        """The pile has moved if nobody goes to it, while two seats go to another place, or one seat does as often."""
        at = self.at
        if at and reach.at.distance(at) >= _AT_THE_PILE_MM + (_APART_MM - _AT_THE_PILE_MM) / len(self._visits):
            alike = [each for each in self._elsewhere if each.at.distance(reach.at) < _APART_MM]
            is_shared = any(apart_deg(each.arm.seat_deg, reach.arm.seat_deg) > SAME_SEAT_DEG for each in alike)
            if not is_shared and len(self._visits) > len(alike) + 1:
                self._elsewhere.append(reach)
                return False
            self._visits = deque((each.at for each in alike), maxlen=_REACHES_KEPT)
        self._visits.append(reach.at)
        self._elsewhere.clear()
        return True
