"""A part of a frame as it would look from straight above, so that every card in it has one size and shape."""

import math

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.codes.reader import Box
from tablekit.vision.learned.patch import Picture
from tablekit.vision.quads import mapped, scaling
from tablekit.vision.tracking.steady_frame import SteadyFrame

_FURTHEST_MM = 1200  # from the middle of the view
_MOST_PX = 4_000_000
_MASK_MM = 3


class FromAbove:
    """Holds all of `outline_px`, which is in steady pixels, and loses none of its detail. It is never mirrored."""

    def __init__(self, steady: SteadyFrame, outline_px: Array, to_table: Array) -> None:
        places = np.clip(mapped(outline_px, to_table), -_FURTHEST_MM, _FURTHEST_MM)
        origin, extent = places.min(0), np.ptp(places, axis=0) + 1
        middle, *steps = mapped(places.mean(0) + np.array([(0, 0), (1, 0), (0, 1)]), np.linalg.inv(to_table))
        finest = float(np.linalg.norm(np.array(steps) - middle, 2))
        self.px_per_mm = scale = min(finest, math.sqrt(_MOST_PX / extent.prod()))
        self.size = (math.ceil(extent[0] * scale), math.ceil(extent[1] * scale))
        self._from_steady = (
            np.array([(scale, 0, -scale * origin[0]), (0, scale, -scale * origin[1]), (0, 0, 1)]) @ to_table
        )
        self._to_steady = np.linalg.inv(self._from_steady)
        # A plane of colour at half size has no detail that is worth the slower sampling.
        colour = steady.frame.sampled_colour(
            lambda plane: steady.sampled(
                plane,
                self._to_steady,
                self.size,
                cv2.INTER_CUBIC if len(plane) == len(steady.frame.luma) else cv2.INTER_LINEAR,
            )
        )
        self.picture = Picture(cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY), colour)

    def pixels(self, steady_px: Array) -> Array:
        return mapped(steady_px, self._from_steady)

    def steady_px(self, pixels: Array) -> Array:
        return mapped(pixels, self._to_steady)

    def mask(self, cells: Array, box: Box, cell_px: int) -> tuple[Array, float]:
        """A mask of a box's cells, as a small copy of this picture, and how many times smaller that is."""
        size = [max(1, round(side / (_MASK_MM * self.px_per_mm))) for side in self.size]
        to_mask = scaling(size[0] / self.size[0], size[1] / self.size[1]) @ self._from_steady
        to_mask = to_mask @ np.array([(1, 0, box[0]), (0, 1, box[1]), (0, 0, 1)]) @ scaling(cell_px)
        return cv2.warpPerspective(cells, to_mask, size, flags=cv2.INTER_NEAREST), self.size[0] / size[0]
