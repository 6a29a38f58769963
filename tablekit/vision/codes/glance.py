"""Tells that a code still lies just as it was read, at a thirtieth of the cost of reading it again."""

import cv2
import numpy as np

from tablekit.core.table.frame import Array
from tablekit.vision.codes.codebook import MODULE_CENTRES, SIDE, VARYING, levelled
from tablekit.vision.sighting import Sighting

# Another code in the very same place scores under 0.8, and so does this one if it has moved by half a module.
_UNCHANGED = 0.93


class Glance:
    """The look of a code in the frame in which it was read."""

    def __init__(self, grey: Array, sighting: Sighting) -> None:
        self.sighting = sighting
        xs, ys, depth = (sighting.matrix[0] @ MODULE_CENTRES).reshape(3, SIDE, SIDE)
        self._places = (xs / depth, ys / depth)
        self._look = self._look_in(grey)

    def is_unchanged(self, grey: Array) -> bool:
        return float(self._look_in(grey) @ self._look) > _UNCHANGED

    def _look_in(self, grey: Array) -> Array:
        samples = cv2.remap(grey, *self._places, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        look = levelled(samples.astype(np.float32))[VARYING]
        return np.asarray(look / (cv2.norm(look) + 1e-6))
