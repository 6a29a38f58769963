import math
from collections.abc import Sequence

import numpy as np

from tablekit.geometry import Point
from tablekit.table.card import Role
from tablekit.table.frame import Array
from tablekit.vision.quads import CORNERS, homographies, is_mirrored, project, sides_px
from tablekit.vision.sighting import Sighting
from tablekit.vision.small_stats import median

_USUAL_VIEW_MM = 1000
_UNSEEN_LEAN = 0.16  # as a slope. A code's shape cannot show less
_STEEPEST = 1.6  # the change in nearness across the picture's width. At 2, the horizon would be in view
_HELD_UP = 0.03  # a card this far off the plane's depth is on a pile or is being held


class Plane:
    """Maps pixels to millimetres on the table. It needs no calibration, since each code is a square of known size."""

    def __init__(self, sightings: Sequence[Sighting], size_px: tuple[int, int]) -> None:
        width, height = size_px
        self.matrix = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, width]]) * 1.0
        lying = [seen for seen in sightings if seen.spec.role is not Role.NOTICE]
        self.is_mirrored = False
        if lying:
            quads = np.array([seen.quad for seen in lying])
            sizes_mm = np.array([seen.spec.target_mm for seen in lying])
            # A learned back may look the same in a mirror. A code never does.
            printed = [not seen.is_learned for seen in lying]
            self.is_mirrored = bool(is_mirrored(quads[printed] if any(printed) else quads).mean() > 0.5)
            if self.is_mirrored:
                self.matrix[0] *= -1
            self.matrix = _without_perspective(self._mapped(quads), sizes_mm) @ self.matrix
            self.matrix = _true_to_scale(self._mapped(quads), sizes_mm) @ self.matrix
        else:
            self.matrix[:2] *= _USUAL_VIEW_MM
        self.px_per_mm = (
            float(median(np.array([seen.px_per_mm for seen in lying]))) if lying else width / _USUAL_VIEW_MM
        )
        self.outline = self.places(np.array([(0, 0), (width, 0), (width, height), (0, height)]))

    def places(self, pixels: Array) -> tuple[Point, ...]:
        return tuple(map(Point._make, self._mapped(pixels).reshape(-1, 2).tolist()))

    def pose(self, sighting: Sighting) -> tuple[Point, float, float]:
        """A card's centre, its angle, and how many times its printed size it looks."""
        mapped = self._mapped(np.vstack([sighting.quad, sighting.centre]))
        x, y = (mapped[1] - mapped[0] + mapped[2] - mapped[3]).tolist()
        size = float(sides_px(mapped[None, :4])[0]) / sighting.spec.target_mm
        return Point(*mapped[4].tolist()), math.degrees(math.atan2(y, x)), size

    def flatness(self, sighting: Sighting) -> float:
        """The cosine of the angle by which a card is tipped."""
        quad = self._mapped(sighting.quad)
        return float(1 / np.linalg.cond([quad[1] - quad[0] + quad[2] - quad[3], quad[3] - quad[0] + quad[2] - quad[1]]))

    def _mapped(self, pixels: Array) -> Array:
        return np.asarray(project(self.matrix[None], pixels.reshape(-1, 2))[0].reshape(pixels.shape))


def _without_perspective(quads: Array, sizes_mm: Array) -> Array:
    """Under a homography, the 2/3 power of a card's scale is linear in its place, and is 0 at the horizon.

    Each corner counts, so that the taper of one tile tells which way a stand leans.
    """
    nearness = (sides_px(quads) / sizes_mm) ** (2 / 3)
    matrices = homographies(quads * 1000)  # about pixels, for which it is exact enough
    depths = (matrices[:, 2, :2] @ CORNERS.T) / matrices[:, 2, 2:] + 1
    nearness = (nearness[:, None] / median(nearness) / depths).ravel()
    terms = np.hstack([quads.reshape(-1, 2), np.ones((len(nearness), 1))])
    # The ridge keeps the plane level in any direction that the cards say nothing about, unless they look squashed.
    longest, shortest = np.linalg.svd(matrices[:, :2, :2] - quads.mean(1)[..., None] * 1000 * matrices[:, 2:, :2])[1].T
    lean = math.tan(math.acos(min(1, float(median(shortest / longest)))))
    ridge = 4e-3 / max(1, lean / _UNSEEN_LEAN) ** 2
    weights = np.ones(len(nearness))
    for _ in range(3):
        weighted = terms.T * weights
        fit = np.linalg.solve(weighted @ terms + np.diag([ridge, ridge, 1e-9]), weighted @ nearness)
        weights = 1 / (1 + ((terms @ fit - nearness) / (_HELD_UP / 3)) ** 2)
    return np.array([[1, 0, 0], [0, 1, 0], [*np.clip(fit[:2] / fit[2], -_STEEPEST, _STEEPEST), 1]])


def _true_to_scale(quads: Array, sizes_mm: Array) -> Array:
    """The stretch, with no turn in it, that makes the cards square and of their printed size."""
    rights = quads[:, 1] - quads[:, 0] + quads[:, 2] - quads[:, 3]
    downs = quads[:, 3] - quads[:, 0] + quads[:, 2] - quads[:, 1]
    axes = np.stack([rights, downs], axis=2) / (2 * sizes_mm[:, None, None])
    stretches, directions = np.linalg.eigh(median(axes @ axes.transpose(0, 2, 1)))
    matrix = np.eye(3)
    matrix[:2, :2] = directions @ np.diag(np.maximum(stretches, 1e-14) ** -0.5) @ directions.T
    return matrix
