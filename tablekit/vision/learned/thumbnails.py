"""A first guess at many places at once, from a small grey picture of each."""

from collections.abc import Sequence

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.learned.light import FLARE
from tablekit.vision.learned.look import Look
from tablekit.vision.learned.patch import CARD_CORNERS, TALL, WIDE, Picture
from tablekit.vision.quads import HALF, homographies, lifted, sample

_LEFT_OUT_PX = 4  # more of the rim, since the corners are rough too
_MEDIAN_PX = 5
_LOGS = (80 * np.log1p(np.arange(256) / FLARE)).round().astype(np.uint8)


class Thumbnails:
    """Some looks, reduced so that one pixel stands for `step_px` of theirs."""

    def __init__(self, looks: Sequence[Look], step_px: int) -> None:
        self._step_px = step_px
        self._size = [(side - 2 * _LEFT_OUT_PX) // step_px for side in (WIDE, TALL)]
        pixels = np.dstack(np.meshgrid(*((np.arange(n) + 0.5) * step_px + _LEFT_OUT_PX - 0.5 for n in self._size)))
        self._places = lifted(((pixels - CARD_CORNERS[0]) / (CARD_CORNERS[2] - CARD_CORNERS[0]) * 2 - 1) * HALF)
        self._blurs = [[_spread(count, width) for count in self._size] for width in (0.6, 2.5, 3.5)]
        inner = np.s_[_LEFT_OUT_PX:-_LEFT_OUT_PX, _LEFT_OUT_PX:-_LEFT_OUT_PX]
        greys = (cv2.cvtColor(look.colour, cv2.COLOR_BGR2GRAY)[inner] for look in looks)
        own = self._detail(np.array([cv2.resize(grey, self._size, interpolation=cv2.INTER_AREA) for grey in greys]))
        self._own = np.stack([own, own[:, ::-1]], axis=1).reshape(2 * len(looks), -1)

    def likeness(self, picture: Picture, quads: Array) -> Array:
        """Correlations as (quad, look, turn), for quads of about one size."""
        long_px = float(np.median(np.linalg.norm(quads[:, 3] - quads[:, 0], axis=1)))
        level = max(0, int(np.log2(max(1, long_px * self._step_px / TALL))))
        seen = sample(picture.halved(level), homographies((quads + 0.5) / 2**level - 0.5), self._places)
        return np.asarray(self._detail(seen.reshape(-1, *self._size[::-1])) @ self._own.T).reshape(len(quads), -1, 2)

    def _detail(self, greys: Array) -> Array:
        def blurred(values: Array, width: int) -> Array:
            across, down = self._blurs[width]
            return np.asarray(down @ values @ across.T)

        detail = blurred(_without_shadows(greys), 0)
        detail -= blurred(detail, 1)
        power = detail * detail
        detail /= np.sqrt(blurred(power, 2) + 0.3 * power.mean((1, 2), keepdims=True) + 0.3)
        flat = detail.reshape(len(detail), -1)
        return np.asarray(flat / (np.linalg.norm(flat, axis=1, keepdims=True) + 1), np.float32)


def _without_shadows(greys: Array) -> Array:
    """On a log scale a shadow is a step. A median follows a step, and passes over strokes of print."""
    levels = cv2.LUT(greys.astype(np.uint8).reshape(len(greys), -1), _LOGS).reshape(greys.shape)
    reach = _MEDIAN_PX // 2
    padded = np.pad(levels, ((0, 0), (reach, reach), (0, 0)), mode="edge")
    medians = cv2.medianBlur(padded.reshape(-1, greys.shape[2]), _MEDIAN_PX).reshape(padded.shape)
    return np.asarray(levels.astype(np.float32) - medians[:, reach:-reach])


def _spread(count: int, width: float) -> Array:
    weights = np.exp(-((np.arange(count)[:, None] - np.arange(count)) ** 2) / (2 * width**2))
    weights[weights < 1e-4] = 0  # arithmetic on the tiniest floats is many times slower
    return np.asarray(weights / weights.sum(1, keepdims=True), np.float32)
