"""Which pixels may be the ink of a frame. Tracing outlines is the slow step, so the table's pattern is dropped here."""

import math

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.codes.right_angles import SMALLEST_FRAME_CELLS, near_right_angles, plainly_square
from tablekit.vision.small_stats import median

CELL_PX = 8
# A frame is a dark line with paper on both sides. Anything wider than this is the table, or an arm.
_WIDEST_LINE = np.ones((9, 9), np.uint8)
_BOLD_LINE, _BOLD_SHARE, _BOLD_LEVELS = np.ones((5, 5), np.uint8), 0.68, 6
_INK_SHARE = 0.42  # of the darkest line nearby
_NOISE_SIGMAS = 7
_LEAST_EVENNESS = 0.55
_OVERLAP_FRAMES = 0.5
_BAND_CELLS = 20
# With more cells in question than this, the table has a fine pattern, and it pays to look at them more closely.
_BUSY_SHARE, _BUSY_CELLS = 0.15, 600
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def noise_level(grey: Array) -> float:
    """The sensor's noise in grey levels, from the finest detail, which the lens has blurred out of the scene."""
    top, bottom = grey[:-1:24], grey[1::24]
    mixed = top[:, :-1:11].astype(np.int16) - top[:, 1::11] - bottom[:, :-1:11] + bottom[:, 1::11]
    counts = np.cumsum(np.bincount(np.abs(mixed).ravel()))
    return float(np.interp(counts[-1] / 2, counts, np.arange(len(counts)) + 0.5)) / 1.35


def ink(small: Array, noise: float, on_cards: Array, frame_px: float) -> Array | None:
    """A mask of thin dark marks near a possible code, if any. The sides of `small` are whole numbers of cells.

    `on_cards` is a mask of the cells of cards that have been read, and `frame_px` their smallest frame's side, or 0.
    """
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, _WIDEST_LINE)
    depth = cv2.subtract(paper, small)
    deepest, brightness = _cell_maxima(depth), _cell_maxima(paper) + 1
    # The brightest printed paper: a lamp or a window in view must not make the cards seem faint.
    white = float(
        brightness.max(where=deepest > 0.25 * brightness, initial=float(median(brightness[::4, ::4].ravel())))
    )
    some = np.sort(deepest[::3, ::3], axis=None)
    grain = min(1.6 * float(some[len(some) // 4]), max(0.085 * white, _NOISE_SIGMAS * noise))
    # Faint marks count only on bright paper, where glare or faded toner would explain them.
    faintest = np.maximum(0.16 * white - 0.125 * brightness, grain)
    marked = (deepest > faintest) & ~on_cards
    if not marked.any():
        return None
    seeds = cv2.blur((marked & _runs_every_way(depth)).astype(np.float32), (3, 3)) > 0.3
    near_a_code = cv2.dilate(seeds.view(np.uint8), _NEIGHBOURS) > 0
    if frame_px:
        # The frame of a card that overlaps another reaches a little way over it.
        reach = math.ceil(_OVERLAP_FRAMES * frame_px / CELL_PX)
        near_a_code |= on_cards & (cv2.dilate(near_a_code.view(np.uint8), np.ones((2 * reach + 1,) * 2, np.uint8)) > 0)
    is_busy = np.count_nonzero(seeds) > max(_BUSY_CELLS, _BUSY_SHARE * seeds.size)
    if is_busy and frame_px >= SMALLEST_FRAME_CELLS * CELL_PX:
        near_a_code &= near_right_angles(depth, CELL_PX, ~on_cards)
    if not near_a_code.any():
        return None

    # As shares of the paper's brightness, so that one limit serves on both sides of a shadow's edge.
    own = np.maximum(deepest * _INK_SHARE + noise, 0.62 * faintest) / brightness
    beside = 0.55 * _INK_SHARE * cv2.dilate(deepest / brightness, _NEIGHBOURS)
    limits = cv2.convertScaleAbs(np.maximum(own, beside), alpha=255, beta=-0.5)
    limits[~near_a_code | (deepest <= 0.8 * faintest)] = 255
    mask, rows = np.zeros_like(small), np.flatnonzero(near_a_code.any(1))
    # Most of the picture is left alone, once its cards have been read.
    for top in range(rows[0], rows[-1] + 1, _BAND_CELLS):
        left, _, wide, _ = cv2.boundingRect(near_a_code[top : top + _BAND_CELLS].view(np.uint8))
        if wide:
            cells = limits[top : top + _BAND_CELLS, left : left + wide]
            window = np.s_[top * CELL_PX : (top + _BAND_CELLS) * CELL_PX, left * CELL_PX : (left + wide) * CELL_PX]
            shares = cv2.divide(depth[window], paper[window], scale=255)
            mask[window] = cv2.compare(shares, cells.repeat(CELL_PX, 1).repeat(CELL_PX, 0), cv2.CMP_GT)
    return mask


def bold_ink(small: Array) -> Array:
    """Only thin marks that are plainly dark. It is much quicker than `ink`, and misses codes in glare."""
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, _BOLD_LINE)
    marks = cv2.compare(small, cv2.convertScaleAbs(paper, paper, _BOLD_SHARE, -_BOLD_LEVELS), cv2.CMP_LT)
    if cv2.countNonZero(marks) > _BUSY_SHARE * marks.size:
        cell_px = CELL_PX // 2
        marks = cv2.bitwise_and(marks, plainly_square(small, cell_px).repeat(cell_px, 1).repeat(cell_px, 0))
    # A speck costs as much to trace as a frame, and every pixel of a line has two neighbours.
    return cv2.bitwise_and(marks, cv2.threshold(cv2.blur(marks, (3, 3)), 70, 255, cv2.THRESH_BINARY)[1])


def _cell_maxima(picture: Array) -> Array:
    rows = picture.reshape(-1, CELL_PX, picture.shape[1]).max(1)
    return np.asarray(cv2.dilate(rows, np.ones((1, CELL_PX + 1), np.uint8))[:, CELL_PX // 2 :: CELL_PX], np.float32)


def _halved(picture: Array) -> Array:
    return cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _runs_every_way(depth: Array) -> Array:
    """Cells whose detail is as strong one way as another, unlike wood grain or lines of text."""
    half = cv2.copyMakeBorder(_halved(depth), 0, 1, 0, 1, cv2.BORDER_REPLICATE)
    here, right, below, beyond = half[:-1, :-1], half[:-1, 1:], half[1:, :-1], half[1:, 1:]
    pairs = ((here, right), (here, below), (here, beyond), (right, below))
    steps = np.array([cv2.blur(_halved(_halved(cv2.absdiff(*pair))), (3, 3)) for pair in pairs], np.float32)
    steps[2:] *= 0.85
    return np.asarray(steps.min(0) > _LEAST_EVENNESS * steps.max(0))
