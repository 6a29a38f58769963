"""Points on a plane, and the easing of a movement."""

import math
from typing import NamedTuple


class Point(NamedTuple):
    """A place or a direction. The y axis points down, so a positive angle turns clockwise."""

    x: float
    y: float

    def plus(self, other: "Point") -> "Point":
        return Point(self.x + other.x, self.y + other.y)

    def minus(self, other: "Point") -> "Point":
        return Point(self.x - other.x, self.y - other.y)

    def times(self, factor: float) -> "Point":
        return Point(self.x * factor, self.y * factor)

    def turned(self, angle_deg: float) -> "Point":
        cos, sin = math.cos(math.radians(angle_deg)), math.sin(math.radians(angle_deg))
        return Point(self.x * cos - self.y * sin, self.x * sin + self.y * cos)

    def towards(self, other: "Point", share: float) -> "Point":
        return self.plus(other.minus(self).times(share))

    def distance(self, other: "Point") -> float:
        return math.hypot(self.x - other.x, self.y - other.y)


ORIGIN = Point(0.0, 0.0)


def clamp(value: float, low: float = 0.0, high: float = 1.0) -> float:
    return max(low, min(high, value))


def ease(share: float) -> float:
    """Progress from 0 to 1 that starts and ends gently."""
    share = clamp(share)
    return share * share * (3 - 2 * share)


def along_mm(place: Point, origin: Point, way: Point) -> Point:
    """A place as seen from `origin`: x along the unit vector `way`, and y across it."""
    x, y = place.minus(origin)
    return Point(x * way.x + y * way.y, y * way.x - x * way.y)
