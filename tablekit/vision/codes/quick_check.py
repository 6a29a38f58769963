"""Tells that a code still lies just as it was read, at a thirtieth of the cost of reading it again."""

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.codes.codebook import MODULE_CENTRES, SIDE, VARYING, levelled
from tablekit.vision.sighting import Sighting

# Another code in the very same place scores under 0.8, and so does this one if it has moved by half a module.
_UNCHANGED = 0.93


class QuickCheck:
    """The look of a code in the frame in which it was read."""

    def __init__(self, grey: Array, sighting: Sighting, to_picture: Array | None = None) -> None:
        """`to_picture` maps the sighting's pixels to the picture's, if the camera has moved."""
        self.sighting = sighting
        xs, ys, depth = (sighting.matrix[0] @ MODULE_CENTRES).reshape(3, SIDE, SIDE)
        self._places = np.dstack([xs / depth, ys / depth])
        self._look = self._look_in(grey, to_picture)

    def is_unchanged(self, grey: Array, to_picture: Array | None = None) -> bool:
        return float(self._look_in(grey, to_picture) @ self._look) > _UNCHANGED

    def _look_in(self, grey: Array, to_picture: Array | None) -> Array:
        places = self._places if to_picture is None else cv2.perspectiveTransform(self._places, to_picture)
        samples = cv2.remap(grey, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        look = levelled(samples.astype(np.float32))[VARYING]
        return np.asarray(look / (cv2.norm(look) + 1e-6))
