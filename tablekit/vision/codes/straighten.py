"""Fits a rough quad to the frame, to a fraction of a pixel."""

import numpy as np

from tablekit.table.card import FRAME_MODULES
from tablekit.table.frame import Array
from tablekit.vision.quads import CORNERS, HALF, homographies, lattice, lifted, project, sample
from tablekit.vision.small_stats import clipped

_MIDDLE = HALF - FRAME_MODULES / 2  # of the frame's band
_STEP = 0.5
_ALONG = np.linspace(-11, 11, 8, dtype=np.float32)
_ACROSS = np.arange(-4.5, 4.6, _STEP, dtype=np.float32)
_FLANK = round(2 / _STEP)
_OFFSETS = _ACROSS[_FLANK:-_FLANK]
_OUTWARDS = np.array([(0, -1), (1, 0), (0, 1), (-1, 0)], np.float32)
_CLOCKWISE = np.roll(_OUTWARDS, -1, axis=0)
_PROFILES = lifted(
    _OUTWARDS[:, None, None] * (_MIDDLE + _ACROSS)[None, None, :, None]
    + _CLOCKWISE[:, None, None] * _ALONG[None, :, None, None]
)
_INSIDE = lattice(np.linspace(-9, 9, 6))
_ENDS = np.eye(4) + np.roll(np.eye(4), 1, axis=1)
_SIDE_MOVES = np.array(
    [CORNERS, *(CORNERS + np.outer(_ENDS[side], _OUTWARDS[side]) * far for side in range(4) for far in (1, 2, 3, 4))]
)
_SIDE_BEFORE = np.roll(np.arange(4), 1)
_POWERS = np.stack([_ALONG**power for power in range(3)], axis=1)
_RIDGE = np.array((0.02, 0, 6), np.float32)
_LEAST_CONTRAST = 3.0


def busy_inside(grey: Array, quads: Array) -> Array:
    """Which quads hold fine detail. It is a cheap way to pass over the squares of a checked cloth."""
    inside = sample(grey, homographies(quads), _INSIDE).reshape(-1, 6, 6)
    # Stripes change along one axis only, so their mixed difference is nil.
    steps = inside[:, 1:] - inside[:, :-1]
    detail = np.abs(steps[..., 1:] - steps[..., :-1]).reshape(len(quads), -1)
    return np.asarray(np.sort(detail, axis=1)[:, -5] > 0.015 / 36 * inside.sum((1, 2)) + 1.5)


def fit_frames(grey: Array, quads: Array) -> tuple[Array, Array]:
    """The fitted quads, and for each the share of its frame that was found.

    It follows the middle of the dark band, which neither blur nor spreading ink moves, as they move its edges.
    """
    matrices = homographies(quads)
    profiles = sample(grey, matrices, _PROFILES).reshape(len(quads), 4, len(_ALONG), len(_ACROSS))
    smooth = profiles.copy()
    smooth[..., 1:-1] += profiles[..., :-2] + profiles[..., 2:]
    smooth[..., 1:-1] /= 3
    inner, band, outer = smooth[..., : -2 * _FLANK], smooth[..., _FLANK:-_FLANK], smooth[..., 2 * _FLANK :]
    depth = (inner + outer) / 2 - band
    lit = np.minimum(inner, outer)

    peak = clipped((depth + lit - band).argmax(-1), 1, len(_OFFSETS) - 2)
    flat = np.arange(peak.size).reshape(peak.shape) * len(_OFFSETS) + peak
    depths = depth.ravel()
    left, top, right = depths[flat - 1], depths[flat], depths[flat + 1]
    between = clipped((right - left) / np.maximum(2 * (2 * top - left - right), 1e-3), -1, 1)
    offsets = _OFFSETS[peak] + _STEP * between

    # As a share of the light, so that a shadow across the frame does not count against it.
    contrast = (lit - band).ravel()[flat]
    contrast = np.where(contrast > _LEAST_CONTRAST, contrast / (lit.ravel()[flat] + 8), 0)
    strong = np.sort(contrast.reshape(len(quads), -1), axis=1)[:, -8, None, None]
    weights = clipped(contrast / (strong + 1e-3) * 2.5 - 0.5, 0, 1)

    shift, slope, support = _lines(offsets, weights)
    # Each corner lies on its own side, at -HALF, and on the side before it, at +HALF.
    own = (shift - slope * HALF)[..., None] * _OUTWARDS
    other = ((shift + slope * HALF)[..., None] * _OUTWARDS).take(_SIDE_BEFORE, axis=1)
    return project(matrices, CORNERS + own + other), support.sum((1, 2)) / (4 * len(_ALONG))


def with_a_side_moved(quad: Array) -> Array:
    """The quad, and copies with one side further out. A card that lies over a side passes for it, a little inside."""
    return project(homographies(quad[None]), _SIDE_MOVES)


def _lines(offsets: Array, weights: Array) -> tuple[Array, Array, Array]:
    """A robust line through each side's offsets. A side with no evidence stays where it was."""
    sides = offsets.shape[:2]
    offsets, weights = offsets.reshape(-1, len(_ALONG)), weights.reshape(-1, len(_ALONG))
    # Start from the point that most of the others agree with.
    agrees = (np.abs(offsets[:, None] - offsets[..., None]) < 0.8).astype(np.float32)
    agreement = (agrees @ weights[..., None])[..., 0] * weights
    line = offsets[np.arange(len(offsets)), agreement.argmax(1), None]
    for tolerance in (1.6, 0.9, 0.7):
        support = weights * np.maximum(0, 1 - np.square((offsets - line) / tolerance))
        count, first, second = (support @ _POWERS + _RIDGE).T
        total, moment, _ = ((support * offsets) @ _POWERS).T
        slope = (count * moment - first * total) / (count * second - first * first)
        shift = (total - slope * first) / count
        line = shift[:, None] + slope[:, None] * _ALONG
    seen = count - _RIDGE[0] > 1.5
    return (shift * seen).reshape(sides), (slope * seen).reshape(sides), support.reshape(*sides, -1)
