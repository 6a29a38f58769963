import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tablekit.geometry import Point
from tablekit.table.card import Role
from tablekit.table.frame import Array
from tablekit.table.table import FLAT_MM, Arm, Placed
from tablekit.vision.plane import Plane
from tablekit.vision.quads import box_corners, mapped
from tablekit.vision.sighting import Sighting
from tablekit.vision.tracking.tracker import Track, apart_mm

# Sizes give height only as a share of the camera's own, which is not known. This is the usual one.
_CAMERA_MM = 800
_RESTED_S = 0.4
_FLAT = 0.91  # a cosine. A card that lies on a crystal is tipped less
_CLEAR_OF_ARMS_MM = 80
_OTHER_SCALE = 0.15
_SAMPLES_APART_MM, _MOST_SAMPLES = 60, 40
# How far a card's size may be misjudged: at best, and more for each millimetre from a card that lay flat.
_SIZE_ERROR, _ERROR_PER_MM = 0.008, 0.0005
_LEARNED_SIZE_ERROR = 0.03  # more again: its edges were found once, in one picture


class _Pose(NamedTuple):
    at: Point
    angle_deg: float
    height_mm: float
    is_tipped: bool = False


class TableMap:
    """Turns pixels into millimetres and heights. It learns only from cards that have lain flat by themselves."""

    def __init__(self, size_px: tuple[int, int]) -> None:
        self._size_px = self._first_size_px = size_px
        self._to_first: Array | None = None  # from the picture as it is now to the picture before any knock
        self._samples: list[Sighting] = []  # in the first picture's pixels
        self._sampled: set[Sighting] = set()
        self._placed: tuple[list[object], tuple[Placed, ...]] = ([], ())
        self._poses: dict[Sighting, _Pose] = {}
        self._fit(())

    @property
    def to_table(self) -> Array:
        """The homography from pixels to millimetres."""
        return np.asarray(self._plane.matrix if self._to_first is None else self._plane.matrix @ self._to_first)

    def move(self, change: Array, size_px: tuple[int, int]) -> None:
        """Follows the camera to a new place: `change` is the homography from old pixels to new."""
        undone = np.linalg.inv(change)
        self._to_first = undone if self._to_first is None else self._to_first @ undone
        self._size_px = size_px
        self._measure()

    def places(self, pixels: Array) -> tuple[Point, ...]:
        return tuple(map(Point._make, mapped(pixels, self.to_table).tolist()))

    def arm(self, points_px: Array, entry_px: Array | None) -> Arm:
        return Arm(self.places(points_px), None if entry_px is None else self.places(entry_px[None])[0])

    def placed(self, tracks: Sequence[Track], arms: Sequence[Arm], now_s: float) -> tuple[Placed, ...]:
        """The same tuple, for as long as nothing changes."""
        self._learn(tracks, arms, now_s)
        facts: list[object] = [self._plane]
        facts += [(each.sighting, each.placed_s, each.is_hidden, each.is_moving, each.crystal) for each in tracks]
        if facts != self._placed[0]:
            self._poses = {track.sighting: self._pose(track.sighting) for track in tracks}
            self._placed = (facts, tuple(map(self._place, tracks)))
        return self._placed[1]

    def raised(self, tracks: Sequence[Track]) -> list[Sighting]:
        """The faces in view that do not lie flat."""
        faces = (each.sighting for each in tracks if each.sighting.spec.role is Role.FACE and not each.is_lost)
        return [face for face in faces if (pose := self._pose(face)).is_tipped or pose.height_mm > FLAT_MM]

    def _place(self, track: Track) -> Placed:
        at, angle_deg, height_mm, is_tipped = self._poses[track.sighting]
        facts = (track.placed_s, track.is_hidden, track.crystal, track.is_moving, height_mm, track.came_from)
        return Placed(
            track.key, track.sighting.spec, at, angle_deg, *facts, is_tipped, not track.sighting.is_bought_tile
        )

    def _learn(self, tracks: Sequence[Track], arms: Sequence[Arm], now_s: float) -> None:
        tracks = [track for track in tracks if not track.sighting.is_bought_tile]
        new = [track for track in tracks if track.placed not in self._sampled and not track.is_lost]
        if new and not self._samples:
            self._fit([self._in_first(track.sighting) for track in tracks])
        for track in (track for track in new if now_s - track.placed_s >= _RESTED_S):
            at, _, height_mm, _ = self._pose(track.sighting)
            if any(at.distance(point) < _CLEAR_OF_ARMS_MM + 2 * height_mm for arm in arms for point in arm.points):
                continue
            self._sampled = {each.placed for each in tracks if each is track or each.placed in self._sampled}
            if track.sighting.is_learned and len(new) == len(tracks) and self._is_off_scale(track.sighting):
                self._samples = []  # a phone has been propped up again, and no printed code showed where it went
            if track.sighting.spec.role is not Role.NOTICE:
                self._add_sample(self._in_first(track.sighting))

    def _is_off_scale(self, sighting: Sighting) -> bool:
        return abs(math.log(self._plane.pose(self._in_first(sighting))[2])) > _OTHER_SCALE

    def _add_sample(self, sighting: Sighting) -> None:
        near = [sample for sample in self._samples if apart_mm(sample, sighting) < _SAMPLES_APART_MM]
        # A pile grows and shrinks, so a newer card there takes the place of an older.
        if not any(abs(sample.px_per_mm / sighting.px_per_mm - 1) < _SIZE_ERROR for sample in near):
            self._samples = [*(sample for sample in self._samples if sample not in near), sighting][-_MOST_SAMPLES:]
            self._fit(self._samples)

    def _fit(self, sightings: Sequence[Sighting]) -> None:
        self._plane, self.is_measured = Plane(sightings, self._first_size_px), bool(sightings)
        self._sizes = [self._plane.pose(sample)[::2] for sample in self._samples]
        self._measure()

    def _measure(self) -> None:
        self._poses = {}
        self.outline = self.places(box_corners((0, 0, *self._size_px)))
        zoom = (
            1 if self._to_first is None else abs(np.linalg.det(self._to_first[:2, :2] / self._to_first[2, 2])) ** -0.5
        )
        self.px_per_mm = self._plane.px_per_mm * float(zoom)

    def _pose(self, sighting: Sighting) -> _Pose:
        if sighting in self._poses:
            return self._poses[sighting]
        at, angle_deg, size = self._plane.pose(self._in_first(sighting))
        if not self._sizes or sighting.is_bought_tile:
            return _Pose(at, angle_deg, 0)
        distance_mm, flat_size = min((at.distance(place), flat) for place, flat in self._sizes)
        error = _SIZE_ERROR + distance_mm * _ERROR_PER_MM / len(self._sizes)
        error += _LEARNED_SIZE_ERROR * sighting.is_learned
        is_tipped = self._plane.flatness(self._in_first(sighting)) < _FLAT - error
        return _Pose(at, angle_deg, _CAMERA_MM * max(0, 1 - flat_size / size - error), is_tipped)

    def _in_first(self, sighting: Sighting) -> Sighting:
        return sighting if self._to_first is None else sighting.moved(self._to_first)
