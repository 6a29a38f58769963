"""Frames as the Pi's camera and video decoders give them."""

from functools import cached_property

import cv2

from tablekit.table.frame import Array, Frame, Sampler

_VIDEO_BLACK, _VIDEO_LUMA_LEVELS, _VIDEO_CHROMA_LEVELS = 16, 219, 224


class YuvFrame(Frame):
    """Keeps the three planes, and converts only the pixels that are asked for."""

    def __init__(self, at_s: float, luma: Array, blue: Array, red: Array, is_full_range: bool = True) -> None:
        self.at_s, self.luma, self._chroma = at_s, luma, (red, blue)
        self.black = 0 if is_full_range else _VIDEO_BLACK

    @cached_property
    def grey(self) -> Array:
        return self.sampled_grey(lambda plane: plane)

    @cached_property
    def colour(self) -> Array:
        """At half size, as the chroma is."""
        height, width = self.luma.shape
        size = (max(1, width // 2), max(1, height // 2))
        return self.sampled_colour(lambda plane: cv2.resize(plane, size, interpolation=cv2.INTER_LINEAR))

    def sampled_grey(self, sampler: Sampler) -> Array:
        return self._in_full_range(sampler(self.luma), _VIDEO_LUMA_LEVELS, _VIDEO_BLACK, 0)

    def sampled_colour(self, sampler: Sampler) -> Array:
        chroma = (self._in_full_range(sampler(plane), _VIDEO_CHROMA_LEVELS, 128, 128) for plane in self._chroma)
        return cv2.cvtColor(cv2.merge([self.sampled_grey(sampler), *chroma]), cv2.COLOR_YCrCb2BGR)

    def _in_full_range(self, pixels: Array, levels: int, zero: int, full_zero: int) -> Array:
        if not self.black:
            return pixels
        gain = 255 / levels
        return cv2.addWeighted(pixels, gain, pixels, 0, full_zero - gain * zero)
