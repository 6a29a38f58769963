"""Simulated people: each has a seat, and moves cards through the air and by their edges."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from tablekit.engine.script import Gesture, Piece, Waypoint
from tablekit.geometry import Point

_SEATED_AT = Point(800, 640)  # the half-axes of the ring of seats
_LAP_SHARE = 0.72  # an arm this far out towards its seat is out of the camera's view
_SHOULDERS_MM = 170
_CARRIED_MM = 35


@dataclass(frozen=True)
class Person:
    """A simulated player. They hold a card `grip_mm` from its middle, and `pace` slows every movement."""

    seat: Point
    grip_mm: float
    pace: float

    def reach(self, rng: random.Random, is_other_arm: bool = False) -> "Movement":
        side = -1 if is_other_arm or rng.random() < 0.15 else 1
        across = Point(-self.seat.y, self.seat.x).times(side * _SHOULDERS_MM / math.hypot(*self.seat))
        return Movement(self, self.seat.plus(across))


def seated(players: int, rng: random.Random) -> list[Person]:
    """Round the table, either way, with gaps that are only roughly even."""
    first_deg, way = rng.choice((90, 90, rng.uniform(0, 360))), rng.choice((1, -1))
    bearings = (first_deg + way * 360 * (place + rng.uniform(-0.12, 0.12)) / players for place in range(players))
    ways = (Point(1, 0).turned(bearing) for bearing in bearings)
    return [
        Person(Point(x * _SEATED_AT.x, y * _SEATED_AT.y), rng.choice((8, 34, 44, 52)), rng.uniform(0.8, 1.4))
        for x, y in ways
    ]


class Movement:
    """Builds one gesture, step by step."""

    def __init__(self, person: Person, shoulder: Point) -> None:
        self._person, self._shoulder = person, shoulder
        self._lap = shoulder.times(_LAP_SHARE)
        self._waypoints = [Waypoint(self._lap, 0)]

    @property
    def seconds(self) -> float:
        return sum(point.seconds for point in self._waypoints)

    def to(self, place: Point, seconds: float = 0.45, pieces: Sequence[Piece] = ()) -> Self:
        towards = self._shoulder.minus(place)
        tip = place.plus(towards.times(self._person.grip_mm / math.hypot(*towards)))
        self._waypoints.append(Waypoint(tip, max(0.1, round(seconds * self._person.pace, 1)), tuple(pieces)))
        return self

    def pause(self, seconds: float = 0.1) -> Self:
        self._waypoints.append(replace(self._waypoints[-1], seconds=round(seconds, 1)))
        return self

    def holding(self, *pieces: Piece) -> Self:
        """Takes hold of pieces as they lie. Any others are let go of."""
        self._waypoints.append(replace(self._waypoints[-1], seconds=0, pieces=pieces))
        return self

    def grasp(self, *pieces: Piece, seconds: float = 0.45) -> Self:
        return self.to(pieces[0].at, seconds).pause().holding(*pieces)

    def move(self, *pieces: Piece, seconds: float = 0.4) -> Self:
        """Brings the pieces in hand to lie as given."""
        return self.to(pieces[0].at, seconds, pieces)

    def bring(self, *pieces: Piece, origin: Point | None = None) -> Self:
        """From the lap, or from a packet in the other hand, to just above where they will lie."""
        offset = (origin or self._lap).minus(pieces[0].at)
        self.holding(*(replace(piece, at=piece.at.plus(offset), height_mm=_CARRIED_MM) for piece in pieces))
        return self.move(*raised(pieces, _CARRIED_MM / 2), seconds=0.2 if origin else 0.4)

    def lay(self, *pieces: Piece, origin: Point | None = None) -> Self:
        return self.bring(*pieces, origin=origin).move(*pieces, seconds=0.1).pause()

    def toss(self, piece: Piece) -> Self:
        """Lets go well short of where the card lands."""
        short = replace(piece, at=piece.at.towards(self._lap, 0.3), height_mm=50, angle_deg=piece.angle_deg - 50)
        self.bring(short)
        self._waypoints.append(replace(self._waypoints[-1], seconds=0.3, pieces=(piece,)))
        return self

    def carry_off(self) -> Self:
        held = self._waypoints[-1].pieces
        gone = tuple(replace(piece, at=self._shoulder, height_mm=_CARRIED_MM) for piece in held)
        self._waypoints.append(Waypoint(self._shoulder, round(0.6 * self._person.pace, 1), gone))
        return self

    def done(self, wait_s: float | None = None) -> Gesture:
        leaving = Waypoint(self._shoulder, round(0.55 * self._person.pace, 1))
        is_out = self._waypoints[-1].fingertip == self._shoulder
        return Gesture(self._shoulder, (*self._waypoints, *[leaving] * (not is_out)), wait_s)

    def then_next(self, after_s: float = 0.1) -> Gesture:
        """The next act starts while this arm is still leaving."""
        return self.done(self.seconds + after_s)


def raised(pieces: Sequence[Piece], height_mm: float) -> list[Piece]:
    return [replace(piece, height_mm=height_mm) for piece in pieces]


def jittered(piece: Piece, rng: random.Random, by_mm: float = 4, by_deg: float = 5) -> Piece:
    offset = Point(rng.uniform(-by_mm, by_mm), rng.uniform(-by_mm, by_mm))
    return replace(piece, at=piece.at.plus(offset), angle_deg=piece.angle_deg + rng.uniform(-by_deg, by_deg))
