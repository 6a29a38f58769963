from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tablekit.core.geometry import Point
from tablekit.core.table.frame import Array
from tablekit.core.table.table import Cause, Unread
from tablekit.vision.codes.reader import Box, box_holds
from tablekit.vision.codes.unread_cause import cause_of
from tablekit.vision.quads import sides_px
from tablekit.vision.tracking.motion import Motion
from tablekit.vision.tracking.table_map import TableMap
from tablekit.vision.tracking.tracker import Track

_UNREAD_AFTER_S = 1.5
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

    def __init__(self, motion: Motion) -> None:
        self._motion = motion
        self._codes: list[_UnreadCode] = []

    def note(self, box: Box, quads: Sequence[Array], px_per_mm: float, cause: Cause | None = None) -> None:
        """A search of `box` has left these quads unread, and no others."""
        earlier, steady = self._codes, self._motion.thumbnail.steady
        self._codes = [each for each in earlier if not box_holds(box, np.array([each.at_px]))]
        for quad in (quad for quad in quads if sides_px(quad[None])[0] > _SMALLEST_MM * px_per_mm):
            at_px = Point(*quad.mean(0).tolist())
            near = (each.since_s for each in earlier if each.at_px.distance(at_px) < _SAME_PLACE_MM * px_per_mm)
            self._codes.append(
                _UnreadCode(
                    at_px, cause or cause_of(steady.frame.grey, steady.pixels(quad)), min(near, default=steady.at_s)
                )
            )

    def lasting(self, tracks: Sequence[Track], table_map: TableMap) -> tuple[Unread, ...]:
        if not self._codes:
            return ()

        def stands(each: _UnreadCode) -> bool:
            around = self._motion.window(np.array(each.at_px) + np.array([[-2, -2], [2, 2]]) * self._motion.cell_px)
            nearest_px = min((track.sighting.code_centre.distance(each.at_px) for track in tracks), default=np.inf)
            is_still = self._motion.moved_s[around].max(initial=-np.inf) <= each.since_s
            return bool(is_still and nearest_px > _OWN_BACKGROUND_MM * table_map.px_per_mm)

        self._codes = [each for each in self._codes if stands(each)]
        old = (each for each in self._codes if self._motion.at_s - each.since_s >= _UNREAD_AFTER_S)
        return tuple(Unread(table_map.places(np.array([each.at_px]))[0], each.cause) for each in old)
