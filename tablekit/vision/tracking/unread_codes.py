from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tablekit.geometry import Point
from tablekit.table.frame import Array
from tablekit.table.table import Cause, Unread
from tablekit.vision.codes.unread_cause import cause_of
from tablekit.vision.quads import sides_px
from tablekit.vision.tracking.motion import Motion
from tablekit.vision.tracking.table_map import TableMap
from tablekit.vision.tracking.tracker import Track

_SAME_PLACE_MM = 10
# A mark much smaller than a target is a part of something else.
_SMALLEST_MM = 20
_OWN_BACKGROUND_MM = 30


@dataclass(frozen=True)
class _UnreadCode:
    at_px: Point
    cause: Cause
    since_s: float


class UnreadCodes:
    """Frames whose code matches nothing, kept for as long as they lie still."""

    def __init__(self, motion: Motion, after_s: float = 1.5) -> None:
        self._motion, self._after_s = motion, after_s
        self._codes: list[_UnreadCode] = []

    def note(self, quads: Sequence[Array], px_per_mm: float, cause: Cause | None = None) -> None:
        """A search has left these quads unread. A later search may miss one, so only movement or a reading ends it."""
        steady = self._motion.thumbnail.steady
        for quad in (quad for quad in quads if sides_px(quad[None])[0] > _SMALLEST_MM * px_per_mm):
            at_px = Point(*quad.mean(0).tolist())
            near = [each for each in self._codes if each.at_px.distance(at_px) < _SAME_PLACE_MM * px_per_mm]
            since_s = min((each.since_s for each in near if self._is_still(each)), default=steady.at_s)
            code = _UnreadCode(at_px, cause or cause_of(steady.frame.grey, steady.pixels(quad)), since_s)
            self._codes = [*(each for each in self._codes if each not in near), code]

    def lasting(self, tracks: Sequence[Track], table_map: TableMap) -> tuple[Unread, ...]:
        if not self._codes:
            return ()

        def stands(each: _UnreadCode) -> bool:
            nearest_px = min((track.sighting.code_centre.distance(each.at_px) for track in tracks), default=np.inf)
            return self._is_still(each) and nearest_px > _OWN_BACKGROUND_MM * table_map.px_per_mm

        self._codes = [each for each in self._codes if stands(each)]
        old = (each for each in self._codes if self._motion.at_s - each.since_s >= self._after_s)
        return tuple(Unread(table_map.places(np.array([each.at_px]))[0], each.cause) for each in old)

    def _is_still(self, code: _UnreadCode) -> bool:
        around = self._motion.window(np.array(code.at_px) + np.array([[-2, -2], [2, 2]]) * self._motion.cell_px)
        return bool(self._motion.moved_s[around].max(initial=-np.inf) <= code.since_s)
