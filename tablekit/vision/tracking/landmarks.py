"""Places with detail of their own, by which the camera's motion is measured: cards, grain, the lines of a cloth."""

from typing import NamedTuple

import cv2
import numpy as np

from tablekit.table.frame import Array

_WINDOW = (9, 9)
_BLOCK_CELLS, _BLOCKS_IN_A_REGION = 6, 6
_MOST = 72
_FAINTEST_SLOPE = 1.6  # of the pattern, a cell
_CORNER = 0.2  # the weaker way's share of the stronger way's detail
# How far a window may differ from how it was, as a share of its own contrast.
_UNMOVED, _FOUND = 0.2, 0.6
_STEPS = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 0.02)


class Found(NamedTuple):
    """Landmarks that were found again. One on a line tells only of motion across it, which its `weights` say."""

    places: Array
    shifts: Array
    weights: Array  # (n, 2, 2)
    is_corner: Array


class Landmarks:
    """Chosen in one pattern, and spread over it as evenly as its detail allows."""

    def __init__(self, pattern: Array) -> None:
        self._pattern = pattern.copy()
        across, down = (cv2.Sobel(pattern, cv2.CV_32F, way, 1 - way, scale=1 / 8) for way in (1, 0))
        xx, xy, yy = (cv2.blur(product, _WINDOW) for product in (across * across, across * down, down * down))
        mean, spread = (xx + yy) / 2, cv2.magnitude((xx - yy) / 2, xy)
        stronger, weaker = mean + spread, mean - spread
        self._at = at = _best_cells(np.where(stronger > _FAINTEST_SLOPE**2, weaker + 0.05 * stronger, 0))
        self._places = np.stack(at[::-1], axis=1).astype(np.float32)
        self._weights = (
            np.stack([xx[at], xy[at], xy[at], yy[at]], axis=1).reshape(-1, 2, 2) / stronger[at][:, None, None]
        )
        self._is_corner = weaker[at] > _CORNER * stronger[at]
        self._contrast = cv2.blur(cv2.absdiff(pattern, np.full_like(pattern, 128)), _WINDOW, None, (-1, -1))[at] + 1.0

    def clear_of(self, mask: Array) -> Array:
        return np.asarray(mask[self._at] == 0)

    def corners_among(self, chosen: Array) -> int:
        return int(np.count_nonzero(self._is_corner & chosen))

    def are_unmoved(self, pattern: Array, chosen: Array) -> bool:
        """A quick test that most are just where they were. Corners count apart, as lines miss a slide along them."""
        is_same = cv2.blur(cv2.absdiff(pattern, self._pattern), _WINDOW)[self._at] < _UNMOVED * self._contrast
        return all(2 * (is_same & group).sum() >= group.sum() for group in (chosen, chosen & self._is_corner))

    def find(self, pattern: Array, chosen: Array) -> Found:
        before = self._places[chosen]
        after, is_found, errors = cv2.calcOpticalFlowPyrLK(
            self._pattern, pattern, before, before.copy(), None, None, _WINDOW, 2, _STEPS, minEigThreshold=1e-6
        )
        kept = is_found.ravel() > 0
        kept[kept] = errors.ravel()[kept] < _FOUND * self._contrast[chosen][kept]  # the others' errors are not set
        return Found(before[kept], (after - before)[kept], self._weights[chosen][kept], self._is_corner[chosen][kept])


def _best_cells(scores: Array) -> tuple[Array, Array]:
    """The rows and columns of the best cell in each block: each region's best first, then its second, and so on."""
    edge = _WINDOW[0] // 2 + 1
    tall, wide = (max(0, side - 2 * edge) // _BLOCK_CELLS for side in scores.shape)
    inner = scores[edge : edge + tall * _BLOCK_CELLS, edge : edge + wide * _BLOCK_CELLS]
    blocks = inner.reshape(tall, _BLOCK_CELLS, wide, _BLOCK_CELLS).swapaxes(1, 2).reshape(tall, wide, _BLOCK_CELLS**2)
    rows, columns = blocks.max(2).nonzero()
    best, strengths = blocks.argmax(2)[rows, columns], blocks.max(2)[rows, columns]
    regions = rows // _BLOCKS_IN_A_REGION * wide + columns // _BLOCKS_IN_A_REGION
    order = np.lexsort((-strengths, regions))
    ranks = np.arange(len(order)) - np.searchsorted(regions[order], regions[order])
    # A strong landmark, such as one on a card, is worth more than the first of a region of faint grain.
    kept = order[np.argsort(ranks - np.log2(strengths[order]) / 1.5)[:_MOST]]
    down, across = np.divmod(best[kept], _BLOCK_CELLS)
    return edge + rows[kept] * _BLOCK_CELLS + down, edge + columns[kept] * _BLOCK_CELLS + across
