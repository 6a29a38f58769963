"""Which parts of each frame are searched for printed cards, and how finely."""

import math
from collections.abc import Sequence

from tablekit.table.card import Role
from tablekit.vision.codes.reader import Box
from tablekit.vision.tracking.changes import Changes, InView
from tablekit.vision.tracking.foreground import Found
from tablekit.vision.tracking.motion import Motion
from tablekit.vision.tracking.tracker import Track, Tracker

# Routine searches of the whole picture find cards that camera shake or a slow change of light would hide.
_WHOLE_SEARCH_S, _STRIPS = 10.0, 4
# With no card to give the scale, each of these is tried in turn, until all have been since the last change.
_SHRINKS, _EMPTY_SEARCH_S = (4, 2, 1, 2), 1.0
_RESTLESS_SEARCH_S = 2.0
_DEALING_S = 1.0
_MARGIN_MM = 34


class SearchPlan:
    """Searches what has changed and come to rest, and the rest of the picture a strip at a time."""

    def __init__(self, motion: Motion, size_px: tuple[int, int]) -> None:
        self.changes = Changes(motion)
        self._motion, self._size_px = motion, size_px
        self._whole_s = self._strip_s = self._restless_s = -math.inf
        self._strips = self._empty_searches = 0
        self._shrinks_left = len(_SHRINKS)

    def start_again(self) -> None:
        """Has the whole of the next frame searched."""
        self._whole_s, self._shrinks_left = -math.inf, len(_SHRINKS)

    def due_strip(self, tracks: Sequence[Track]) -> Box | None:
        """The part of the picture whose turn it is to be checked. Each strip overlaps the next by more than a code."""
        if not tracks or self._motion.at_s - self._strip_s < _WHOLE_SEARCH_S / _STRIPS:
            return None
        self._strip_s, self._strips = self._motion.at_s, self._strips + 1
        width, height = self._size_px
        left = self._strips % _STRIPS * width // _STRIPS
        overlap = round(2 * _MARGIN_MM * tracks[0].sighting.px_per_mm)
        return left, 0, min(width, left + width // _STRIPS + overlap), height

    def boxes(self, tracker: Tracker, in_view: InView, strip: Box | None, px_per_mm: float, found: Found) -> list[Box]:
        tracks, now_s, margin_px = tracker.tracks, self._motion.at_s, _MARGIN_MM * px_per_mm
        if tracks or self._motion.is_moving:
            self._shrinks_left = len(_SHRINKS)
        empty_s = _EMPTY_SEARCH_S if self._shrinks_left else _WHOLE_SEARCH_S
        if now_s - self._whole_s >= (math.inf if tracks else empty_s):
            self._whole_s = self._strip_s = self._restless_s = now_s
            self._shrinks_left = max(0, self._shrinks_left - 1)
            self.changes.mark_searched()
            return [(0, 0, *self._size_px)]
        if boxes := self.changes.boxes(margin_px, in_view, found, self._is_urgent(tracker, now_s)):
            self._shrinks_left = len(_SHRINKS)
        return boxes + (self.changes.routine_boxes(strip, margin_px, in_view) if strip else [])

    def shrink(self, module_px: float | None) -> int:
        """Frames are found best where a module is one to three pixels."""
        if module_px:
            return 1 if module_px < 1.45 else 2 if module_px < 6 else 4
        self._empty_searches += 1
        return _SHRINKS[self._empty_searches % len(_SHRINKS)]

    def _is_urgent(self, tracker: Tracker, now_s: float) -> bool:
        """Whether to search what is still moving too."""
        tracks = tracker.tracks
        lost = [track for track in tracks if track.is_lost]
        # Two backs that are away at once may be changing places, which shows only while they move.
        away = sum(track.sighting.spec.role is Role.BACK for track in tracks if track.is_lost or track.is_moving)
        # The second is followed until it lands too, or its path would be lost.
        may_be_swapping = away >= 2 or tracker.has_a_back_in_flight
        # Faces that are dealt on top of each other may each show for a frame or two.
        is_dealing = any(track.sighting.spec.role is Role.FACE and now_s - track.since_s < _DEALING_S for track in lost)
        if may_be_swapping or is_dealing or now_s - self._restless_s >= _RESTLESS_SEARCH_S:
            self._restless_s = now_s
        return self._restless_s == now_s
