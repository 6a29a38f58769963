"""The colour of the crystal on a card's back, judged against the card's own white."""

import colorsys
from functools import cache

import cv2
import numpy as np

from tablekit.geometry import Point
from tablekit.table.card import CODE_MODULES
from tablekit.table.frame import Array, Frame
from tablekit.table.table import UNKNOWN_CRYSTAL
from tablekit.ui.palette import HUES, rgb
from tablekit.vision.sighting import Sighting
from tablekit.vision.small_stats import median

_SPOT = np.array([Point(radius, 0).turned(angle) for radius in (1.5, 3, 4.5) for angle in range(0, 360, 30)])
_LEAST_SATURATION = 0.3
_LEAST_COVER = 0.4
_MARGIN = 0.65  # the nearest hue's distance must be under this share of the next one's
_FURTHEST_DEG = 28


def _hue_deg(red: float, green: float, blue: float) -> float:
    return colorsys.rgb_to_hsv(red, green, blue)[0] * 360


_HUES_DEG = {hue.id: _hue_deg(*rgb(hue.colour)) for hue in HUES}


def crystal_on(frame: Frame, back: Sighting) -> str | None:
    spec = back.spec
    if spec.crystal_at is None:
        return None
    quiet_zone = _quiet_zone((CODE_MODULES / 2 + 1) * spec.module_mm) + spec.code_at
    colours = _colours(frame, back.pixels(np.vstack([_SPOT + spec.crystal_at, quiet_zone])))
    spot = colours[: len(_SPOT)] / (median(colours[len(_SPOT) :]) + 1)

    coloured = spot[spot.min(1) < (1 - _LEAST_SATURATION) * spot.max(1)]
    if len(coloured) < _LEAST_COVER * len(spot):
        return None if median(spot.min(1)) > 0.75 else UNKNOWN_CRYSTAL
    return hue_of(median(coloured))


def hue_of(colour: Array) -> str:
    """The crystal whose colour this is, given in BGR as a share of white."""
    blue, green, red = colour.tolist()
    if min(blue, green, red) > (1 - _LEAST_SATURATION) * max(blue, green, red):
        return UNKNOWN_CRYSTAL
    seen_deg = _hue_deg(red, green, blue)
    ranked = sorted((abs((seen_deg - hue_deg + 180) % 360 - 180), name) for name, hue_deg in _HUES_DEG.items())
    (off_deg, nearest), (next_deg, _) = ranked[:2]
    is_sure = off_deg < min(_FURTHEST_DEG, _MARGIN * next_deg) and max(red, green, blue) > 0.2
    return nearest if is_sure else UNKNOWN_CRYSTAL


@cache
def _quiet_zone(out_mm: float) -> Array:
    return np.array([Point(out_mm, along).turned(angle) for angle in (0, 90, 180, 270) for along in (-8, 0, 8)])


def _colours(frame: Frame, pixels: Array) -> Array:
    def at_pixels(picture: Array) -> Array:
        places = ((pixels + 0.5) * picture.shape[1] / frame.luma.shape[1] - 0.5).astype(np.float32)
        return cv2.remap(picture, places[None, :, 0], places[None, :, 1], cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)

    return np.asarray(frame.sampled_colour(at_pixels)[0], np.float32)
