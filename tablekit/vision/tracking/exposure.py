"""Changes of light that reach across the whole picture: exposure, white balance, flicker and lamps."""

from functools import cache

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.small_stats import median

CLIPPED = 250
_UNSEEN = 0.015  # a third of the background's tolerance
_SOME = np.s_[3::6, 3::8]
_FEWEST_CELLS = 30
_AGREES, _AGREEING_SHARE = 0.06, 0.55


def overall_gain(seen: Array, expected: Array, ignored: Array) -> Array | None:
    """For each plane, or None if it is too slight to matter."""
    ratios = _ratios(seen, expected)[_are_telling(seen, expected, ignored)]
    if len(ratios) < _FEWEST_CELLS:
        return None
    gain = median(ratios)
    return gain if np.abs(gain - 1).max() > _UNSEEN else None


def without_flicker(seen: Array, expected: Array) -> Array:
    """A band of flicker spans the picture. A sleeve that lies along a row does not."""
    by_row = np.sort((expected[:, ::12, 3] + np.float32(1)) / (seen[:, ::12, 3] + np.float32(1)), axis=1)
    low, middle, high = (by_row[:, by_row.shape[1] * eighths // 8] for eighths in (1, 4, 7))
    even = np.flatnonzero(high < 1.15 * low)
    if 2 * len(even) < len(middle) or np.abs(middle[even] - 1).max() < _UNSEEN:
        return seen
    bands = np.interp(np.arange(len(middle)), even, middle[even]).astype(np.float32)
    return cv2.convertScaleAbs(seen * bands[:, None, None])


def lamp_gains(seen: Array, expected: Array, ignored: Array) -> Array | None:
    """A gain for each cell that changes slowly across the table, as a lamp's does, if most cells agree on one."""
    terms, is_telling = _slow_terms(*ignored.shape), _are_telling(seen, expected, ignored)
    some, ratios = terms[is_telling], np.log(_ratios(seen, expected)[is_telling])
    if len(some) < _FEWEST_CELLS:
        return None
    errors: Array = np.zeros(len(some))
    for spread in (1, 0.2, 0.1, 0.05):
        weighted = some.T / (1 + (errors / spread) ** 2) ** 2
        fit = np.linalg.solve(weighted @ some + 0.1 * np.eye(some.shape[1]), weighted @ ratios)
        errors = np.abs(ratios - some @ fit).max(1)
    if (errors < _AGREES).mean() < _AGREEING_SHARE:
        return None
    return np.asarray(cv2.resize(np.exp(terms @ fit).astype(np.float32), ignored.shape[::-1]))


def _ratios(seen: Array, expected: Array) -> Array:
    return np.asarray((seen[_SOME] + np.float32(1)) / (expected[_SOME] + np.float32(1)))


def _are_telling(seen: Array, expected: Array, ignored: Array) -> Array:
    return np.asarray((ignored[_SOME] == 0) & (seen[_SOME][..., 3] < CLIPPED) & (expected[_SOME][..., 3] < CLIPPED))


@cache
def _slow_terms(rows: int, columns: int) -> Array:
    xs, ys = (each[_SOME] for each in np.meshgrid(np.linspace(-1, 1, columns), np.linspace(-1, 1, rows)))
    return np.dstack([np.ones_like(xs), xs, ys, xs * xs, xs * ys, ys * ys])
