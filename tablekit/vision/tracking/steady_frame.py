"""A frame with the camera's motion undone.

Everything that is remembered is kept in *steady* pixels: those that the picture had when the camera was last at rest.
The frame itself is never warped whole, as that would blur the codes. Places are mapped to it instead.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from tablekit.table.frame import Array, Frame
from tablekit.vision.codes.reader import Box
from tablekit.vision.quads import box_corners, mapped, scaling
from tablekit.vision.sighting import Sighting


@dataclass(frozen=True, eq=False)
class SteadyFrame:
    frame: Frame
    to_picture: Array | None = None  # the homography from steady pixels, unless the camera has not moved

    @property
    def at_s(self) -> float:
        return self.frame.at_s

    @property
    def matrix(self) -> Array:
        return np.eye(3) if self.to_picture is None else self.to_picture

    @cached_property
    def to_steady(self) -> Array:
        return np.linalg.inv(self.matrix)

    def pixels(self, steady_px: Array) -> Array:
        return steady_px if self.to_picture is None else mapped(steady_px, self.to_picture)

    def box(self, steady: Box) -> Box:
        corners, size = self.pixels(box_corners(steady)), self.frame.luma.shape[::-1]
        left, top, right, bottom = np.clip([corners.min(0), corners.max(0)], 0, size).round().astype(int).flat
        return int(left), int(top), int(right), int(bottom)

    def in_picture(self, steady: Sighting) -> Sighting:
        return steady if self.to_picture is None else steady.moved(self.to_picture)

    def steadied(self, in_picture: Sighting) -> Sighting:
        return in_picture if self.to_picture is None else in_picture.moved(self.to_steady)

    def holds(self, steady_px: Array) -> bool:
        pixels = self.pixels(steady_px)
        return bool((pixels >= 0).all() and (pixels < self.frame.luma.shape[::-1]).all())

    def sampled(self, plane: Array, to_steady: Array, size: tuple[int, int], how: int = cv2.INTER_LINEAR) -> Array:
        """A picture of that size from any of the frame's planes. `to_steady` says where each of its pixels lies."""
        height, width = self.frame.luma.shape
        to_plane = scaling(plane.shape[1] / width, plane.shape[0] / height) @ self.matrix @ to_steady
        flags, border = how | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE
        return cv2.warpPerspective(plane, to_plane, size, flags=flags, borderMode=border)
