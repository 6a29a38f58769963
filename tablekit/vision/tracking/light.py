"""Tells a change of light from a thing.

Light multiplies what is there, so the table keeps its texture and nearly its hue. A thing hides them, and brings its
own. Where the table is plain and the hue is the same, only an outline can tell: a thing's is sharp all the way round.
"""

from typing import Any, NamedTuple

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.tracking.exposure import CLIPPED

_BLACK = 6.0  # added before any ratio is taken, for flare and noise
_NOISE = 0.9  # grey levels in a cell, or the texture that compression may flatten
_FAINTEST_TEXTURE = 0.012  # as a share of the brightness, like the next three
_FAINTEST_PRINT = 0.035
_FAINTEST_EDGE = 0.05
_HUE, _HUE_WITH_GAIN = 0.055, 0.17  # sun and shade come from other lamps, so the more gain, the more tint
_BRIGHTEST_TINTING = 0.8  # as a logarithm. By then the new light outshines the old, and adds no more tint
_SHARP = 0.6  # the share of a step that lies within a cell of its middle
_WINDOW = (5, 5)
_NEAR, _FAR = np.ones((3, 3), np.uint8), np.ones((7, 7), np.uint8)
_WEIGHTS = np.array([[0.114, 0.587, 0.299, 0]], np.float32)


class Evidence(NamedTuple):
    """Masks of cells."""

    shows_table: Array  # its texture is there
    hides_table: Array  # its texture has gone, or there is detail that it lacks
    other_hue: Array
    edges: Array  # sharp steps in the frame that the table lacks

    @property
    def is_thing(self) -> Array:
        return cv2.max(self.hides_table, self.other_hue)

    def against_both(self, other: "Evidence") -> "Evidence":
        """What is left when either of two memories may explain a cell."""
        is_thing = cv2.min(self.is_thing, other.is_thing)
        hides = cv2.min(is_thing, cv2.max(self.hides_table, other.hides_table))
        shows = cv2.max(self.shows_table, other.shows_table)
        return Evidence(shows, hides, cv2.subtract(is_thing, hides), cv2.min(self.edges, other.edges))


class Seen:
    """A part of a frame, with the planes that `Background` has."""

    def __init__(self, planes: Array, noise: float) -> None:
        self._planes = planes.astype(np.float32)
        grey = cv2.extractChannel(self._planes, 3) + np.float32(_BLACK)
        self._log = cv2.log(grey)
        self._texture = self._log - cv2.blur(self._log, _WINDOW)
        self._power = cv2.blur(self._texture * self._texture, _WINDOW)
        self._level = cv2.transform(self._planes, _WEIGHTS) + np.float32(_BLACK)
        self._noise = np.float32(max(_NOISE, noise))
        self._is_clipped = cv2.dilate(_above(grey, CLIPPED), _NEAR)
        self._step = cv2.morphologyEx(self._log, cv2.MORPH_GRADIENT, _NEAR)

    def sharp_steps(self) -> Array:
        """Whatever the table looks like. Nothing has an outline where there are none."""
        least_step = _SHARP * cv2.morphologyEx(self._log, cv2.MORPH_GRADIENT, _FAR)
        return _above(self._step, cv2.max(least_step, _FAINTEST_EDGE))

    def against(self, remembered: Array) -> Evidence:
        log = cv2.log(cv2.extractChannel(remembered, 3) + np.float32(_BLACK))
        level = cv2.transform(remembered, _WEIGHTS) + np.float32(_BLACK)
        noise, gain = self._noise / cv2.min(level, self._level), self._log - log
        texture = log - cv2.blur(log, _WINDOW)
        power, shared = cv2.blur(texture * texture, _WINDOW), cv2.blur(texture * self._texture, _WINDOW)
        is_textured = cv2.subtract(_above(cv2.sqrt(power), 1.6 * noise + _FAINTEST_TEXTURE), self._is_clipped)
        likeness = shared / cv2.sqrt(power * self._power + 1e-12)
        shows = is_textured & _above(likeness, 0.7) & _above(shared, 0.45 * power)
        # The edge of a shadow upsets the measure, so what the table does not explain counts as doubt.
        doubt = cv2.sqrt(cv2.max(power * self._power - shared * shared, 0.0))
        # A median keeps the edge of a shadow, however hard, and drops print.
        detail = cv2.blur(cv2.absdiff(gain, cv2.medianBlur(gain, 5)), (3, 3))
        has_gone = is_textured & _above(0.6 * power, shared + 0.4 * doubt) & _above(detail * detail, 0.06 * power)
        is_printed = _above(detail, _FAINTEST_PRINT + 1.5 * noise + 0.45 * cv2.sqrt(power))
        step, own_step = (cv2.morphologyEx(each, cv2.MORPH_GRADIENT, _NEAR) for each in (gain, log))
        least_step = cv2.max(_SHARP * cv2.morphologyEx(gain, cv2.MORPH_GRADIENT, _FAR), 0.4 * own_step + 4 * noise)
        edges = _above(cv2.min(step, 2 * self._step), cv2.max(least_step, _FAINTEST_EDGE))
        other_hue = cv2.subtract(self._differs_in_hue(remembered, level, gain, noise), shows)
        return Evidence(shows, cv2.subtract(has_gone | is_printed, shows), other_hue, edges)

    def _differs_in_hue(self, remembered: Array, level: Array, gain: Array, noise: Array) -> Array:
        share = (self._level - np.float32(_BLACK - 1)) / (level - np.float32(_BLACK - 1))
        relit = cv2.min(cv2.multiply(remembered, cv2.merge([share] * 4)), (255.0,) * 4)
        blue, green, red, _ = cv2.split(cv2.absdiff(self._planes, relit))
        allowed = _HUE + _HUE_WITH_GAIN * cv2.blur(np.abs(cv2.min(gain, _BRIGHTEST_TINTING)), (3, 3)) + 3 * noise
        return _above(cv2.max(cv2.max(blue, green), red), allowed * self._level)


def _above(values: Array, limit: Any) -> Array:
    return cv2.compare(values, limit, cv2.CMP_GT)
