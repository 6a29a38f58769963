"""What the table looks like with nothing new on it."""

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.tracking import exposure
from tablekit.vision.tracking.thumbnail import Thumbnail

_TOLERANCE = (6 + 0.045 * np.arange(256)).astype(np.uint8)
_AT_EDGES = 0.25  # of the step, for a camera that has moved
_NEIGHBOURS = np.ones((3, 3), np.uint8)
_NEW_LAMP_SHARE = 0.3  # of the picture
_SAME_HUE, _SAME_LIGHT = 0.12, 0.3  # logarithms


class Background:
    """Keeps two pictures, as blue, green, red and a sharper grey.

    `latest` has the shadows and the objects that have joined the table since the first frame. `bare` has none of them,
    so the table is known again when they go.
    """

    def __init__(self, first: Thumbnail) -> None:
        self.seen = _planes(first)
        self.latest, self.bare = self.seen.astype(np.float32), self.seen.astype(np.float32)
        self._expected = self.seen.copy()  # `latest` in bytes, which are quicker to compare

    def changes_in(self, thumbnail: Thumbnail, ignored: Array) -> Array:
        """The cells that differ from the table, once it has followed the exposure, the white balance and the lamps."""
        self.seen = _planes(thumbnail)
        if (gain := exposure.overall_gain(self.seen, self._expected, ignored)) is not None:
            self._relight(cv2.transform(self.latest, np.diag(gain)), cv2.transform(self.bare, np.diag(gain)))
        self.seen = exposure.without_flicker(self.seen, self._expected)
        changed = self._changed(thumbnail, ignored)
        if cv2.countNonZero(changed) > _NEW_LAMP_SHARE * changed.size and (
            (gains := exposure.lamp_gains(self.seen, self._expected, ignored)) is not None
        ):
            self._relight(self.latest * gains, self.bare * gains)
            changed = self._changed(thumbnail, ignored)
        return changed

    def unlike(self, thumbnail: Thumbnail) -> tuple[float, float]:
        """The share of the cells that differ from the table, and the picture's brightness as a share of the table's."""
        seen, expected = _planes(thumbnail), self._expected
        changed = _differing(seen, expected, is_exact=False)
        return cv2.countNonZero(changed) / changed.size, cv2.mean(seen)[3] / (cv2.mean(expected)[3] + 1)

    def is_bare(self, window: tuple[slice, slice]) -> bool:
        """Whether a part of the picture has the table's own hue, and about its brightness."""
        seen, bare = (np.array(cv2.mean(picture[window])[:3]) + 8 for picture in (self.seen, self.bare))
        gains = np.log(seen / bare)
        return bool(np.ptp(gains) < _SAME_HUE and abs(gains.mean()) < _SAME_LIGHT)

    def take_in(self, mask: Array) -> None:
        """A change of light, or an object that stays."""
        if cv2.countNonZero(mask):
            cv2.copyTo(self.seen, mask, self._expected)
            cv2.copyTo(self.seen.astype(np.float32), mask, self.latest)

    def take_over(self, old: "Background", from_old_cells: Array) -> None:
        """Keeps what was known from the camera's last place, where the two views overlap."""
        size = self.seen.shape[1::-1]
        overlap = cv2.warpPerspective(np.full(old.seen.shape[:2], 255, np.uint8), from_old_cells, size)
        overlap = cv2.erode(cv2.threshold(overlap, 254, 255, cv2.THRESH_BINARY)[1], _NEIGHBOURS, iterations=2)
        for picture, remembered in ((self.latest, old.latest), (self.bare, old.bare)):
            cv2.copyTo(cv2.warpPerspective(remembered, from_old_cells, size, flags=cv2.INTER_CUBIC), overlap, picture)
        self._relight(np.maximum(self.latest, 0), np.maximum(self.bare, 0))

    def _relight(self, latest: Array, bare: Array) -> None:
        self.latest, self.bare, self._expected = latest, bare, cv2.convertScaleAbs(latest)

    def _changed(self, thumbnail: Thumbnail, ignored: Array) -> Array:
        return cv2.subtract(_differing(self.seen, self._expected, thumbnail.steady.to_picture is None), ignored)


def _differing(seen: Array, expected: Array, is_exact: bool) -> Array:
    blue, green, red, _ = cv2.split(cv2.absdiff(seen, expected))
    grey = cv2.extractChannel(expected, 3)
    allowed = cv2.LUT(grey, _TOLERANCE)
    if not is_exact:
        allowed = cv2.addWeighted(allowed, 1, cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, _NEIGHBOURS), _AT_EDGES, 0)
    return cv2.compare(cv2.max(cv2.max(blue, green), red), allowed, cv2.CMP_GT)


def _planes(thumbnail: Thumbnail) -> Array:
    return cv2.merge([thumbnail.colour, thumbnail.grey])
