"""Steadies sightings into cards that last: through arms and missed frames."""

import itertools
import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from tablekit.table.card import Role
from tablekit.table.frame import FRAMES_PER_S, Array
from tablekit.vision.sighting import Sighting

_NUDGE_MM = 24  # any further, and a back might be its neighbour
IN_PLACE_MM = 6
_STILL_MM, _JITTER_MM = 2.5, 0.7
_IN_FLIGHT_MM = 48  # the furthest that a card is followed from one frame to the next
_IN_FLIGHT_S = 0.35
_BURIED_WITHIN_MM = 32  # nearer than this, one card hides most of the code of another
_GONE_AFTER_S = 0.19
_TILE_GONE_AFTER_S = 1.0  # tiles are seldom taken away, and a whole row hangs on each


class Fate(Enum):
    """What has become of a card that cannot be read."""

    HIDDEN = auto()
    IN_PLACE = auto()  # it looks as it did, though something small spoils its code
    GONE = auto()


@dataclass(eq=False)
class Track:
    """One card, followed from frame to frame."""

    key: int
    sighting: Sighting
    since_s: float
    placed: Sighting  # how it lay when it last moved, which shows a slow slide too
    placed_s: float
    latest: Sighting  # as it was last read, which `sighting` follows only past the reader's jitter
    is_moving: bool = False
    came_from: int | None = None  # the key of the card that it was followed from, without a break
    is_lost: bool = False  # it was looked for, and not read
    is_hidden: bool = False
    gone_s: float | None = None
    crystal: str | None = None


def apart_mm(first: Sighting, second: Sighting) -> float:
    return first.centre.distance(second.centre) / first.px_per_mm


class Tracker:
    """Follows cards from frame to frame. A new one counts once it is read twice and `confirm` agrees."""

    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self.newcomers: list[Sighting] = []  # read once so far
        self._origins: dict[Sighting, int] = {}  # of the newcomers that are backs on the move
        self._keys = itertools.count(1)
        self._seen_s = -math.inf

    @property
    def has_a_back_in_flight(self) -> bool:
        return bool(self._origins)

    def strangers(self, sightings: Sequence[Sighting]) -> list[Sighting]:
        """The sightings that belong to no known card."""
        paired = self._pair(sightings).values()
        return [sighting for sighting in sightings if sighting not in paired]

    def see(
        self,
        sightings: Sequence[Sighting],
        sought: Collection[Track],
        now_s: float,
        confirm: Callable[[Sighting], bool] = bool,
    ) -> list[Track]:
        """Takes one frame's sightings, and returns their cards. A `sought` card that is not seen is lost."""
        paired = self._pair(sightings)
        for track in sought:
            track.is_hidden = track.is_hidden or not track.is_lost
            track.is_lost = True
        strangers = [sighting for sighting in sightings if sighting not in paired.values()]
        left = [track for track in self.tracks if track.is_lost and track not in paired]
        origins = {seen: key for seen in strangers if (key := self._origin(seen, left))}
        for track in self.tracks:
            track.is_moving = False
        for track, sighting in paired.items():
            self._follow(track, sighting, now_s)
        admitted, once = [], []
        share, self._seen_s = _share_of_a_frame(now_s - self._seen_s), now_s
        for sighting in strangers:
            # Each face is unique, so its two readings need not be in the same place.
            reach_mm = _IN_FLIGHT_MM if sighting.spec.role is Role.FACE else IN_PLACE_MM * share
            if not (before := [seen for seen in self.newcomers if _is_same(sighting, seen, reach_mm)]):
                once.append(sighting)
            elif confirm(sighting):
                admitted.append(track := self._admit(sighting, now_s))
                track.is_moving, track.came_from = (
                    all(_has_moved(seen, sighting, _STILL_MM * share) for seen in before),
                    origins.get(sighting),
                )
        self.newcomers, self._origins = once, {seen: origins[seen] for seen in once if seen in origins}
        return [*paired, *admitted]

    def place(self, sighting: Sighting, now_s: float) -> None:
        """Takes a card that is sure at its first reading, and lies too close to others to be taken for one of them."""
        if track := next((track for track in self.tracks if _is_same(track.sighting, sighting)), None):
            self._follow(track, sighting, now_s)
            track.sighting = sighting
        else:
            self._admit(sighting, now_s)

    def forget(self, is_one: Callable[[Sighting], bool]) -> None:
        self.tracks = [track for track in self.tracks if not is_one(track.sighting)]
        self.newcomers = [sighting for sighting in self.newcomers if not is_one(sighting)]

    def judge(self, fate_of: Callable[[Track], Fate], now_s: float) -> None:
        for track in [track for track in self.tracks if track.is_lost]:
            fate = fate_of(track)
            track.is_hidden = fate is not Fate.IN_PLACE
            if fate is not Fate.GONE:
                track.gone_s = None
            elif track.gone_s is None:
                track.gone_s = now_s
            elif now_s - track.gone_s >= (
                _TILE_GONE_AFTER_S if track.sighting.spec.role is Role.TILE else _GONE_AFTER_S
            ):
                self.tracks.remove(track)

    def move(self, change: Array) -> None:
        """Carries every card over to new pixels, by a homography."""
        for track in self.tracks:
            moved = {seen: seen.moved(change) for seen in (track.sighting, track.placed, track.latest)}
            track.sighting, track.placed, track.latest = moved[track.sighting], moved[track.placed], moved[track.latest]
        self.newcomers, self._origins = [], {}

    def _follow(self, track: Track, sighting: Sighting, now_s: float) -> None:
        arrived_from = self._origin(sighting, ()) if track.is_hidden else None
        still_mm = _STILL_MM * _share_of_a_frame(now_s - track.placed_s)
        if _has_moved(track.placed, sighting, still_mm) or arrived_from not in (None, track.key):
            # A sliding card keeps its starting point, even if a frame misses it.
            origin = track.came_from if now_s - track.placed_s < _IN_FLIGHT_S else None
            track.came_from = arrived_from or origin or (None if track.is_hidden else track.key)
            track.placed, track.placed_s, track.is_moving = sighting, now_s, True
        if _has_moved(track.sighting, sighting, _JITTER_MM):
            track.sighting = sighting
        track.latest = sighting
        track.is_lost = track.is_hidden = False
        track.gone_s = None

    def _origin(self, sighting: Sighting, left: Sequence[Track]) -> int | None:
        """Backs look alike, so only their paths tell which is which."""
        if sighting.spec.role is not Role.BACK:
            return None
        for sources in (self._origins.items(), [(track.sighting, track.key) for track in left]):
            near = sorted((apart_mm(seen, sighting), key) for seen, key in sources if seen.spec is sighting.spec)
            if near and near[0][0] < _IN_FLIGHT_MM:
                return near[0][1] if len(near) == 1 or near[0][0] < 0.7 * near[1][0] else None
        return None

    def _pair(self, sightings: Sequence[Sighting]) -> dict[Track, Sighting]:
        offers = [
            (distance_mm, track, sighting)
            for sighting in sightings
            for track in self.tracks
            if track.sighting.spec is sighting.spec and (distance_mm := apart_mm(track.sighting, sighting)) < _NUDGE_MM
        ]
        paired: dict[Track, Sighting] = {}
        for _, track, sighting in sorted(offers, key=lambda offer: offer[0]):
            if track not in paired and sighting not in paired.values():
                paired[track] = sighting
        return paired

    def _admit(self, sighting: Sighting, now_s: float) -> Track:
        self.tracks = [track for track in self.tracks if not (track.is_lost and _displaces(sighting, track.sighting))]
        self.tracks.append(Track(next(self._keys), sighting, now_s, sighting, now_s, sighting))
        return self.tracks[-1]


def _is_same(first: Sighting, second: Sighting, within_mm: float = IN_PLACE_MM) -> bool:
    return first.spec is second.spec and apart_mm(first, second) < within_mm


def _displaces(new: Sighting, old: Sighting) -> bool:
    """Whether a card now read shows that a lost one is no longer where it was, or no longer on top."""
    if new.spec is old.spec:
        # A back may have been nudged, or may lie half under another. The table will show which.
        return new.spec.role is not Role.BACK
    is_held_above = new.spec.role is Role.NOTICE or new.px_per_mm > 1.15 * old.px_per_mm
    return not is_held_above and old.spec.role is not Role.TILE and apart_mm(old, new) < _BURIED_WITHIN_MM


def _share_of_a_frame(seconds: float) -> float:
    """Distances are set for the usual frame rate. At a faster one, a card at the same speed goes less far."""
    return 1 if seconds > 0.8 / FRAMES_PER_S else max(_JITTER_MM / _STILL_MM, seconds * FRAMES_PER_S)


def _has_moved(first: Sighting, second: Sighting, by_mm: float) -> bool:
    return first is not second and bool(abs(first.quad - second.quad).max() > by_mm * first.px_per_mm)
