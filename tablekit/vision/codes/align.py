"""Fits a quad to the code itself, for when too little of the frame shows."""

import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.codes.codebook import MODULE_CENTRES, SIDE, levelled, spread
from tablekit.vision.quads import CORNERS, HALF, homographies, project, sample

_XS, _YS = MODULE_CENTRES[0] / HALF, MODULE_CENTRES[1] / HALF
_BASIS = np.stack([np.ones_like(_XS), _XS, _YS], axis=1)
_CORNER_BASIS = np.hstack([np.ones((4, 1)), CORNERS / HALF])
_NUDGE = 0.35
_NUDGED = np.hstack(
    [
        MODULE_CENTRES + np.array([[x], [y], [0]], np.float32) * _NUDGE
        for x, y in ((0, 0), (1, 0), (-1, 0), (0, 1), (0, -1))
    ]
)
_PATCHES = spread(1.5)


def aligned(grey: Array, quad: Array, look: Array) -> Array:
    """A few affine Gauss-Newton steps towards `look`, giving no weight to patches that do not fit it."""
    wanted = levelled(look)
    for _ in range(5):
        matrix = homographies(quad[None])
        seen, right, left, below, above = levelled(sample(grey, matrix, _NUDGED).reshape(5, SIDE, SIDE))
        error = wanted - seen
        misfit = _PATCHES @ (error * error) @ _PATCHES.T
        weights = 1 / (0.1 + misfit.reshape(-1, 1)) ** 2
        slopes = np.hstack([(right - left).reshape(-1, 1) * _BASIS, (below - above).reshape(-1, 1) * _BASIS]) / (
            2 * _NUDGE
        )
        normal = slopes.T @ (slopes * weights)
        step = np.linalg.solve(normal + np.eye(6) * 1e-3, (slopes * weights).T @ error.ravel())
        moves = np.clip(_CORNER_BASIS @ step.reshape(2, 3).T, -1, 1)
        quad = project(matrix, CORNERS + moves)[0]
        if np.abs(moves).max() < 0.06:
            break
    return quad
