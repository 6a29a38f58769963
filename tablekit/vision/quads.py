"""Batches of quadrilaterals: each is a frame's four outer corners, in an array of shape (n, 4, 2).

They run clockwise on the card. Places on a target are in modules from its middle.
"""

import cv2
import numpy as np

from tablekit.table.card import TARGET_MODULES
from tablekit.table.frame import Array

HALF = TARGET_MODULES / 2
CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], np.float32) * HALF
NO_QUADS = np.zeros((0, 4, 2), np.float32)
_FROM_MODULES = np.array([[1 / TARGET_MODULES, 0, 0.5], [0, 1 / TARGET_MODULES, 0.5], [0, 0, 1]], np.float32)
_FEW = 12  # quads, for which a loop is quicker than numpy's many small steps
_QUARTERS = np.full(4, 0.25, np.float32)
_REMAP_ROWS = 32000  # OpenCV counts a map's rows in 16 bits


def homographies(quads: Array) -> Array:
    """From modules to pixels, for each quad."""
    if 0 < len(quads) <= _FEW:
        corners = np.ascontiguousarray(quads, np.float32)
        return np.array([cv2.getPerspectiveTransform(CORNERS, quad) for quad in corners], np.float32)
    p0, p1, p2, p3 = quads.transpose(1, 0, 2)
    right, down, skew = p1 - p2, p3 - p2, p0 - p1 + p2 - p3
    area = cross(right, down)
    area[np.abs(area) < 1e-6] = 1e-6
    g, h = cross(skew, down) / area, cross(right, skew) / area
    matrices = np.empty((len(quads), 3, 3), np.float32)
    matrices[:, :2, 0] = p1 - p0 + g[:, None] * p1
    matrices[:, :2, 1] = p3 - p0 + h[:, None] * p3
    matrices[:, :2, 2] = p0
    matrices[:, 2, 0], matrices[:, 2, 1], matrices[:, 2, 2] = g, h, 1
    return np.asarray(matrices @ _FROM_MODULES)


def cross(first: Array, second: Array) -> Array:
    return np.asarray(first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0])


def middles(quads: Array) -> Array:
    return np.asarray(_QUARTERS @ quads)


def is_mirrored(quads: Array) -> Array:
    """Which quads run anticlockwise, as a card's corners do in a mirrored picture."""
    return np.asarray(cross(quads[:, 2] - quads[:, 0], quads[:, 3] - quads[:, 1]) < 0)


def mirrored(quads: Array) -> Array:
    """The same corners, the other way round."""
    return np.asarray(quads[..., (0, 3, 2, 1), :])


def lifted(places: Array) -> Array:
    """Places of shape (..., 2) as the columns that `sample` takes."""
    flat = places.reshape(-1, 2)
    return np.vstack([flat.T, np.ones(len(flat))]).astype(np.float32)


def lattice(offsets: Array) -> Array:
    """A square grid, row by row."""
    return lifted(np.dstack(np.meshgrid(offsets, offsets)))


def project(matrices: Array, places: Array) -> Array:
    """Each matrix applied to its own places, of shape (n, k, 2), or all to the same, of shape (k, 2)."""
    mapped = places @ matrices[:, :, :2].transpose(0, 2, 1) + matrices[:, None, :, 2]
    return np.asarray(mapped[..., :2] / mapped[..., 2:], np.float32)


def mapped(points: Array, homography: Array) -> Array:
    """Points of any shape that ends in 2, under one homography."""
    if not points.size:
        return points
    moved = cv2.perspectiveTransform(points.reshape(-1, 1, 2).astype(np.float32), homography)
    return np.asarray(moved.reshape(points.shape))


def scaling(by: float, down_by: float | None = None) -> Array:
    """The map from a picture's pixels to those of a copy that is `by` times its size."""
    down_by = down_by or by
    return np.array([(by, 0, by / 2 - 0.5), (0, down_by, down_by / 2 - 0.5), (0, 0, 1)])


def box_corners(box: tuple[float, float, float, float]) -> Array:
    left, top, right, bottom = box
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], np.float32)


def sample(picture: Array, matrices: Array, columns: Array) -> Array:
    """The picture's values at the same places on every target: shape (n, places)."""
    if len(matrices) > _REMAP_ROWS:
        return np.vstack([sample(picture, part, columns) for part in np.array_split(matrices, 2)])
    xs, ys, depth = matrices[:, 0] @ columns, matrices[:, 1] @ columns, matrices[:, 2] @ columns
    np.maximum(depth, 1e-3, out=depth)
    return cv2.remap(picture, xs / depth, ys / depth, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).astype(
        np.float32
    )


def sides_px(quads: Array) -> Array:
    """The mean length of each quad's sides."""
    return np.asarray(np.sqrt(np.abs(cross(quads[:, 2] - quads[:, 0], quads[:, 3] - quads[:, 1])) / 2))


def within(places: Array, circles: Array, share: float) -> Array:
    """For each place and each circle (x, y, radius): whether it lies within that share of the radius."""
    across, down = places[:, 0, None] - circles[:, 0], places[:, 1, None] - circles[:, 1]
    return np.asarray(across * across + down * down < (share * circles[:, 2]) ** 2)
