"""Follows each arm from when it enters the picture until it leaves, and says which arm handled a card."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count, permutations

from tablekit.geometry import ORIGIN, Point
from tablekit.table.table import Arm
from tablekit.table.timings import READING_S, RESTED_S, TURNING_S

_SAME_ENTRY_MM = 130
_ARM_MM = 700  # from the fingertips to the shoulder
_SHORTEST_MM = 70  # any less of an arm says nothing of its direction
_WRIST_MM = 30  # how far to one side the middle of an arm may be misjudged
_FEWEST_ARM_POINTS = 12  # fewer, with no way out of the picture, are the edge of a card or a shadow
_HANDLING_MM = 110
_MEETING_MM = 120  # two hands hold one card by its ends
_CLEARLY_NEARER_MM = 30
SAME_SEAT_DEG = 35


@dataclass(frozen=True)
class Reach:
    """One visit of an arm. `seat_deg` is the direction, from the middle of the view, in which its owner sits."""

    key: int
    since_s: float
    seat_deg: float
    error_deg: float = 0  # the less of the arm shows, the less sure its direction


@dataclass(eq=False)
class _Visit:
    reach: Reach
    entry: Point
    furthest: Point  # that its fingertips have come
    tips: list[tuple[float, Point]] = field(default_factory=list)
    has_handled: bool = False
    has_ended: bool = False
    near: set["_Visit"] = field(default_factory=set)  # arms whose fingertips have been beside its own

    def has_met(self, other: "_Visit") -> bool:
        """Arms that only pass each other go on to different places."""
        return (
            not other.has_handled
            and self.furthest.distance(other.furthest) < _MEETING_MM
            and apart_deg(self.reach.seat_deg, other.reach.seat_deg) > SAME_SEAT_DEG
        )

    def nearest_mm(self, place: Point, at_s: float) -> float:
        tips = (tip for tip_s, tip in self.tips if -READING_S <= tip_s - at_s <= TURNING_S)
        return min(map(place.distance, tips), default=math.inf)


def apart_deg(first_deg: float, second_deg: float) -> float:
    return abs((first_deg - second_deg + 180) % 360 - 180)


class Arms:
    """The arms in view, and those that have only just left it."""

    def __init__(self) -> None:
        self.points: tuple[Point, ...] = ()
        self._visits: list[_Visit] = []
        self._keys = count(1)
        self._now_s = 0.0

    @property
    def in_view(self) -> tuple[Reach, ...]:
        return tuple(visit.reach for visit in self._visits if visit.tips[-1][0] == self._now_s)

    def see(self, arms: Sequence[Arm], now_s: float) -> list[tuple[Reach, Point, bool]]:
        """Returns the visits that have ended with no card handled: each with its goal, and whether it met another."""
        self._now_s = now_s
        self.points = tuple(
            point for arm in arms if arm.entry or len(arm.points) >= _FEWEST_ARM_POINTS for point in arm.points
        )
        free = [visit for visit in self._visits if now_s - visit.tips[-1][0] <= READING_S / 2]
        for arm in arms:
            if entry := arm.entry:
                visit = min(free, key=lambda visit: visit.entry.distance(entry), default=None)
                if visit and visit.entry.distance(entry) < _SAME_ENTRY_MM:
                    free.remove(visit)
                else:
                    self._visits.append(
                        visit := _Visit(
                            Reach(next(self._keys), now_s, _bearing_deg(entry), 2 * SAME_SEAT_DEG), entry, entry
                        )
                    )
                self._follow(visit, entry, arm.points)
        self._visits = [visit for visit in self._visits if now_s - visit.tips[-1][0] < RESTED_S]
        self._note_meetings()
        ended = [visit for visit in self._visits if now_s - visit.tips[-1][0] > READING_S and not visit.has_ended]
        for visit in ended:
            visit.has_ended = True
        idle = (visit for visit in ended if not visit.has_handled)
        return [
            (visit.reach, visit.furthest, any(map(visit.has_met, visit.near)))
            for visit in idle
            if visit.furthest.distance(visit.entry) > _SHORTEST_MM / 2
        ]

    def _note_meetings(self) -> None:
        present = [visit for visit in self._visits if visit.tips[-1][0] == self._now_s]
        for one, other in permutations(present, 2):
            if one.tips[-1][1].distance(other.tips[-1][1]) < _MEETING_MM:
                one.near.add(other)

    def touch(self, place: Point, within_mm: float) -> bool:
        return any(math.dist(point, place) < within_mm for point in self.points)

    def distance_mm(self, place: Point) -> float:
        return min((math.dist(point, place) for point in self.points), default=math.inf)

    def handler(self, place: Point, at_s: float) -> Reach | None:
        """The arm whose fingers came nearest to a place at about that time, unless another player's came as near."""
        near_mm = ((visit.nearest_mm(place, at_s), visit) for visit in self._visits)
        ranked = sorted((pair for pair in near_mm if pair[0] < math.inf), key=lambda pair: pair[0])
        # A tossed card is let go of far from where it lands.
        if not ranked or (ranked[0][0] > _HANDLING_MM and (len(ranked) > 1 or ranked[0][1].has_handled)):
            return None
        (nearest_mm, visit), *others = ranked
        visit.has_handled = True
        rivals = (other for distance_mm, other in others if distance_mm < nearest_mm + _CLEARLY_NEARER_MM)
        if any(apart_deg(other.reach.seat_deg, visit.reach.seat_deg) > SAME_SEAT_DEG for other in rivals):
            return None
        return visit.reach

    def _follow(self, visit: _Visit, entry: Point, points: Sequence[Point]) -> None:
        tip = max(points, key=partial(math.dist, entry))
        length_mm = tip.distance(entry)
        if length_mm > visit.furthest.distance(visit.entry):
            visit.furthest = tip
            if length_mm > _SHORTEST_MM:
                middle = Point(*(sum(axis) / len(points) for axis in zip(*points, strict=True)))
                shoulder = tip.plus(entry.minus(middle).times(_ARM_MM / max(1, entry.distance(middle))))
                visit.reach = Reach(
                    visit.reach.key, visit.reach.since_s, _bearing_deg(shoulder), math.degrees(_WRIST_MM / length_mm)
                )
        visit.entry = entry
        visit.tips = [*(pair for pair in visit.tips if self._now_s - pair[0] < 2 * RESTED_S), (self._now_s, tip)]


def _bearing_deg(place: Point) -> float:
    return math.degrees(math.atan2(*place.minus(ORIGIN)[::-1]))
