"""The one small homography on which a picture's landmarks agree."""

from typing import NamedTuple

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.quads import mapped
from tablekit.vision.tracking.landmarks import Found

# A motion is eight numbers, each in cells at the picture's edge: across, down, turn, zoom, two shears and two tilts.
NO_MOTION = np.zeros(8)
# How firmly each is held where the landmarks say little of it. The first four keep their values, and the rest return.
_STIFFNESS = np.array([1e-4, 1e-4, 0.01, 0.05, 0.03, 0.03, 0.03, 0.03])
_KEPT = np.arange(8) < 4
_AGREES_CELLS = 0.35
_FEWEST_CORNERS = 3
_WIDE_SHARE = 0.2  # of the picture. Players never slide so much of it at once


class Fit(NamedTuple):
    motion: Array
    agreeing: int  # landmarks
    step_cells: float  # the furthest that it moves one of them, from where the last motion put it


def homography_of(motion: Array, size: tuple[int, int]) -> Array:
    radius = max(size) / 2
    x, y, turn, zoom, stretch, shear, tilt_x, tilt_y = (motion / radius).tolist()
    centred = np.array(
        [(1 + zoom + stretch, shear - turn, x), (shear + turn, 1 + zoom - stretch, y), (-tilt_x, -tilt_y, 1)]
    )
    to_cells = np.array([(radius, 0, size[0] / 2), (0, radius, size[1] / 2), (0, 0, 1)])
    return np.asarray(to_cells @ centred @ np.linalg.inv(to_cells))


def fitted(found: Found, last: Array, size: tuple[int, int], needs_corners: bool) -> Fit | None:
    """The landmarks were found with the `last` motion undone. None if they agree on nothing."""
    start = _shifts_by_corners(found, size)
    if len(found.places) < _FEWEST_CORNERS or (start is None and needs_corners):
        return None
    u, v = ((found.places - np.array(size) / 2) / (max(size) / 2)).T
    one, zero = np.ones_like(u), np.zeros_like(u)
    terms = np.array([(one, zero, -v, u, u, v, u * u, u * v), (zero, one, u, v, -v, u, u * v, v * v)]).transpose(
        2, 0, 1
    )
    shifts = mapped(found.places + found.shifts, homography_of(last, size)) - found.places
    errors, motion = found.shifts - (0 if start is None else start), last
    for spread in (2 * _AGREES_CELLS, _AGREES_CELLS, _AGREES_CELLS / 2):
        trust = 1 / (1 + _squared(errors, found.weights) / spread**2) ** 2
        weighted = (found.weights * trust[:, None, None] @ terms).reshape(-1, 8).T
        motion = np.linalg.solve(
            weighted @ terms.reshape(-1, 8) + np.diag(_STIFFNESS), weighted @ shifts.ravel() + _STIFFNESS * _KEPT * last
        )
        errors = shifts - terms @ motion
    agrees = _squared(errors, found.weights) < _AGREES_CELLS**2
    if agrees.sum() < _FEWEST_CORNERS:
        return None
    return Fit(motion, int(agrees.sum()), float(np.abs(terms[agrees] @ (motion - last)).max()))


def _squared(errors: Array, weights: Array) -> Array:
    return np.asarray(np.einsum("ni,nij,nj->n", errors, weights, errors))


def _shifts_by_corners(found: Found, size: tuple[int, int]) -> Array | None:
    """Where the corners say that each landmark has gone.

    A row that is slid over a plain table may hold most of them. Then the group that has moved less is believed.
    """
    left = found.is_corner.copy()
    groups: list[tuple[float, Array]] = []
    while len(groups) < 2 and left.sum() >= _FEWEST_CORNERS:
        before = found.places[left]
        change, agrees = cv2.estimateAffinePartial2D(
            before, before + found.shifts[left], ransacReprojThreshold=1.5 * _AGREES_CELLS, maxIters=60, refineIters=3
        )
        if change is None or np.count_nonzero(agrees) < _FEWEST_CORNERS:
            break
        members = np.flatnonzero(left)[agrees.ravel() > 0]
        groups.append(
            (np.abs(found.shifts[members]).mean(), found.places @ change[:, :2].T + change[:, 2] - found.places)
        )
        if cv2.contourArea(cv2.convexHull(found.places[members])) > _WIDE_SHARE * size[0] * size[1]:
            return np.asarray(groups[-1][1])
        left[members] = False
    return min(groups, key=lambda group: group[0])[1] if groups else None
