"""What has become of a card that can no longer be read where it lay."""

from typing import NamedTuple

import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.sighting import Sighting
from tablekit.vision.tracking.background import Background
from tablekit.vision.tracking.foreground import FOOTPRINT_MARGIN_MM, SETTLE_S, Found
from tablekit.vision.tracking.motion import Motion, Window
from tablekit.vision.tracking.tracker import IN_PLACE_MM, Fate, Track, apart_mm

_LIKENESS = 0.6
_FAINTEST_HUES, _HUES_KEPT = 0.08, 0.5  # a logarithm, and a share


class _Look(NamedTuple):
    sighting: Sighting
    inside: Array
    pattern: Array
    hues: Array  # against the bare table. A card that lay there in the first frame has none


class Fates:
    """A card is gone only if the table shows in its place, or nothing that could hide it does."""

    def __init__(self, motion: Motion, background: Background) -> None:
        self._motion, self._background = motion, background
        self._looks: dict[int, _Look] = {}

    def remember(self, track: Track, tracks: list[Track]) -> None:
        """Keeps the look of a card that was just read."""
        window, inside = self._motion.inside(track.sighting)
        self._looks = {each.key: self._looks[each.key] for each in tracks if each.key in self._looks}
        old, pattern = self._looks.get(track.key), self._motion.pattern[window][inside].astype(np.float32)
        hues = old.hues if old and old.sighting is track.sighting else self._hues(window, inside)
        self._looks[track.key] = _Look(track.sighting, inside, pattern, hues)

    def of(self, track: Track, found: Found) -> Fate:
        motion = self._motion
        window, footprint = motion.inside(track.sighting)
        if not footprint.any():
            return Fate.GONE
        is_touched, is_alike = bool(found.covers[window][footprint].any()), self._likeness(track) > _LIKENESS
        strange_share = np.count_nonzero((found.strange[window] | found.covers[window])[footprint]) / footprint.sum()
        if motion.at_s - motion.moved_s[window][footprint].max() < SETTLE_S:
            return Fate.GONE if strange_share < 0.04 and not is_alike else Fate.HIDDEN
        if is_alike:
            return Fate.HIDDEN if is_touched else Fate.IN_PLACE
        if strange_share < 0.12:
            return Fate.GONE
        if is_touched:
            return Fate.HIDDEN
        # Neither the card nor an arm: an older card of a pile, or table that was never seen bare.
        self._background.take_in(place := motion.mask_of([track.sighting], FOOTPRINT_MARGIN_MM))
        found.unread |= place
        return Fate.GONE

    def _hues(self, window: Window, inside: Array) -> Array:
        seen, table = (each[window][inside][:, :3] for each in (self._motion.thumbnail.colour, self._background.bare))
        gains = np.log((seen + 8.0) / (table + 8.0))
        return np.ravel(gains - gains.mean(1, keepdims=True))

    def _likeness(self, track: Track) -> float:
        if track.key not in self._looks:
            return 0
        then, inside, before, hues = self._looks[track.key]
        window = self._motion.window_of(then, whole_card=True)
        now = self._motion.pattern[window][inside].astype(np.float32)
        # Ignore the remembered look if the card has moved since, as another back may lie there now.
        if len(now) < 4 or apart_mm(then, track.sighting) > IN_PLACE_MM:
            return 0
        # The edge of a shadow that lay across the card is much of its pattern, and is still there when it has gone.
        if hues.std() > _FAINTEST_HUES and self._hues(window, inside) @ hues < _HUES_KEPT * (hues @ hues):
            return 0
        now, before = now - now.mean(), before - before.mean()
        return float(now @ before / (np.linalg.norm(now) * np.linalg.norm(before) + 1e-3))
