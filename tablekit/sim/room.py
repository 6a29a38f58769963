"""What changes in a room while people play: its light, and where the camera points. A seed picks a room."""

import math
import random
from dataclasses import dataclass, replace
from typing import TypeAlias

from tablekit.geometry import ORIGIN, Point, clamp, ease

Tint: TypeAlias = tuple[float, float, float]  # BGR
WHITE: Tint = (1, 1, 1)
_WARM: Tint = (0.72, 0.9, 1)
_COOL: Tint = (1, 0.95, 0.85)
_LEANING_IN_S = 1.2
_RINGING_HZ, _RINGING_S = 4.3, 0.3
_LONGEST_S = 900


@dataclass(frozen=True)
class Shadow:
    """Of a player who leans in from `seat_deg`, and is never quite still."""

    seat_deg: float
    width_mm: float
    tip_mm: float  # how far past the middle of the table it reaches
    depth: float  # the share of the light that it takes
    blur_mm: float
    from_s: float = -math.inf
    until_s: float = math.inf
    fidget_mm: float = 0
    tint: Tint = WHITE  # of the light that is left

    def tip_at(self, at_s: float) -> Point | None:
        leaning = ease(clamp(min(at_s - self.from_s, self.until_s - at_s) / _LEANING_IN_S, 0, 1))
        if not leaning:
            return None
        fidget = Point(math.sin(0.9 * at_s + self.seat_deg), math.sin(1.4 * at_s)).times(self.fidget_mm)
        return Point(700 - (700 + self.tip_mm) * leaning, 0).plus(fidget).turned(self.seat_deg)


@dataclass(frozen=True)
class Sun:
    """A window's panes, thrown on the table. They creep, and clouds come and go."""

    at: Point
    angle_deg: float
    pane_mm: Point
    gain: float
    blur_mm: float
    clouds_s: float = math.inf  # from one cloud to the next
    tint: Tint = (0.8, 0.93, 1)

    def strength_at(self, at_s: float) -> float:
        return self.gain * clamp(0.5 - 3 * math.cos(2 * math.pi * at_s / self.clouds_s + 0.9 * math.pi), 0, 1)


@dataclass(frozen=True)
class Lamps:
    """The room's lamps, from `from_s` on. One at the side leaves the far end darker by `falloff`."""

    from_s: float = -math.inf
    level: float = 1
    tint: Tint = WHITE
    side_deg: float = 0
    falloff: float = 0


@dataclass(frozen=True)
class Knock:
    """The stand comes to rest somewhere else, after shaking for a moment."""

    at_s: float
    shift_mm: Point
    turn_deg: float

    def share_at(self, at_s: float) -> float:
        since_s = max(0, at_s - self.at_s)
        return 1 - math.exp(-since_s / _RINGING_S) * math.cos(2 * math.pi * _RINGING_HZ * since_s)


@dataclass(frozen=True)
class Room:
    """By default, nothing in it changes."""

    shadows: tuple[Shadow, ...] = ()
    sun: Sun | None = None
    lamps: tuple[Lamps, ...] = (Lamps(),)
    arm_shadow_depth: float = 0.27
    arm_shadow_offset_mm: Point = Point(9, 9)  # noqa: RUF009
    arm_shadow_blur_mm: float = 4
    is_automatic: bool = False  # the camera's exposure and white balance
    sway_mm: float = 0
    sway_hz: float = 1
    knocks: tuple[Knock, ...] = ()
    turns_s: tuple[float, ...] = ()  # when the picture makes a quarter turn, as a phone's does
    sleeves: float = 0
    lean_deg: float = 0
    lean_towards_deg: float = 0

    def lamps_at(self, at_s: float) -> Lamps:
        return [each for each in self.lamps if each.from_s <= at_s][-1]

    def aim_at(self, at_s: float) -> tuple[Point, float]:
        """How far the view has shifted in millimetres, and turned in degrees."""
        phase = 2 * math.pi * self.sway_hz * at_s
        shift = Point(math.sin(phase), 0.7 * math.sin(1.37 * phase + 1)).times(self.sway_mm)
        turn_deg = 0.05 * self.sway_mm * math.sin(0.71 * phase + 2)
        for knock in self.knocks:
            share = knock.share_at(at_s)
            shift, turn_deg = shift.plus(knock.shift_mm.times(share)), turn_deg + knock.turn_deg * share
        return shift, turn_deg


def some_changes(seed: int) -> Room:
    """Each kind of trouble is in about half of all rooms, so most have several."""
    rng = random.Random(f"room {seed}")
    room = Room(
        arm_shadow_depth=rng.uniform(0.25, 0.65),
        arm_shadow_offset_mm=Point(rng.uniform(10, 70), 0).turned(rng.uniform(0, 360)),
        arm_shadow_blur_mm=rng.uniform(3, 16),
        is_automatic=rng.random() < 0.7,
    )
    for share, add in _TROUBLES.values():
        room = add(room, rng) if rng.random() < share else room
    return room


def with_trouble(kind: str, seed: int) -> Room:
    """A room with that one kind alone."""
    return _TROUBLES[kind][1](Room(is_automatic=True), random.Random(f"{kind} {seed}"))


def _times(rng: random.Random, least_s: float, most_s: float) -> list[float]:
    times = [rng.uniform(2, most_s / 2)]
    while times[-1] < _LONGEST_S:
        times.append(times[-1] + rng.uniform(least_s, most_s))
    return times


def _shadows(room: Room, rng: random.Random) -> Room:
    def shadow(from_s: float, lasts_s: float) -> Shadow:
        shape = rng.uniform(0, 360), rng.uniform(150, 420), rng.uniform(-120, 160)
        blur_mm, tint = rng.choice((3, 8, 15, 30)), rng.choice((WHITE, (1, 0.96, 0.9), (0.88, 0.96, 1)))
        return Shadow(*shape, rng.uniform(0.26, 0.65), blur_mm, from_s, from_s + lasts_s, rng.uniform(0, 25), tint)

    lasting = shadow(rng.uniform(-6, 12), _LONGEST_S)
    return replace(room, shadows=(lasting, *(shadow(at_s, rng.uniform(2.5, 12)) for at_s in _times(rng, 12, 30))))


def _sun(room: Room, rng: random.Random) -> Room:
    at, pane_mm = Point(rng.uniform(-400, 400), rng.uniform(-250, 250)), Point(*rng.sample(range(130, 520), 2))
    sun = Sun(at, rng.uniform(0, 180), pane_mm, rng.uniform(0.5, 1.8), rng.uniform(1.5, 5), rng.uniform(10, 50))
    return replace(room, sun=sun, is_automatic=True)


def _lamps(room: Room, rng: random.Random) -> Room:
    side = Lamps(0, rng.uniform(0.3, 0.8), rng.choice((_WARM, _COOL)), rng.uniform(0, 360), rng.uniform(0.3, 0.7))
    switched = (replace(Lamps() if count % 2 else side, from_s=at_s) for count, at_s in enumerate(_times(rng, 8, 40)))
    return replace(room, lamps=(Lamps(), *switched))


def _sway(room: Room, rng: random.Random) -> Room:
    return replace(room, sway_mm=rng.uniform(0.5, 4), sway_hz=rng.uniform(0.4, 2))


def _knocks(room: Room, rng: random.Random) -> Room:
    knocks, aim, turn_deg = [], ORIGIN, 0.0
    for at_s in _times(rng, 15, 60):
        # Each aim keeps the zero tile in view.
        to, to_deg = Point(rng.uniform(-25, 25), rng.uniform(-16, 16)), rng.uniform(-2, 2)
        knocks.append(Knock(at_s, to.minus(aim), to_deg - turn_deg))
        aim, turn_deg = to, to_deg
    return replace(room, knocks=tuple(knocks))


def _turns(room: Room, rng: random.Random) -> Room:
    return replace(room, turns_s=tuple(_times(rng, 20, 70)))


def _sleeves(room: Room, rng: random.Random) -> Room:
    return replace(room, sleeves=rng.uniform(0.35, 0.85))


def _lean(room: Room, rng: random.Random) -> Room:
    return replace(room, lean_deg=rng.uniform(10, 50), lean_towards_deg=rng.uniform(0, 360))


_TROUBLES = {
    "shadows": (0.7, _shadows),
    "sun": (0.35, _sun),
    "lamps": (0.4, _lamps),
    "sway": (0.5, _sway),
    "knocks": (0.5, _knocks),
    "turns": (0.2, _turns),
    "sleeves": (0.3, _sleeves),
    "lean": (0.35, _lean),
}
