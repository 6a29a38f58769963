"""Why a frame's code cannot be read, so that players can put it right."""

import numpy as np

from tablekit.geometry import Point
from tablekit.table.card import TARGET_MODULES
from tablekit.table.frame import Array
from tablekit.table.table import Cause
from tablekit.vision.codes.codebook import MODULE_CENTRES
from tablekit.vision.quads import HALF, homographies, lifted, sample, sides_px

_FEWEST_PX_PER_MODULE = 1.1
# Outwards from the middle of the frame's band, whose edge is at 1.
_ROUND_THE_FRAME = [(turn, along) for turn in (0, 90, 180, 270) for along in (-8, 0, 8)]
_ACROSS_THE_EDGE = lifted(
    np.array([[Point(HALF + out, at).turned(turn) for turn, at in _ROUND_THE_FRAME] for out in (-1, -0.5, 0.5, 1.5)])
)


def cause_of(grey: Array, quad: Array) -> Cause:
    if sides_px(quad[None])[0] / TARGET_MODULES < _FEWEST_PX_PER_MODULE:
        return Cause.TOO_FAR
    band, inside, outside, paper = sample(grey, homographies(quad[None]), _ACROSS_THE_EDGE).reshape(4, -1)
    if np.median((outside - inside) / np.maximum(paper - band, 1)) < 0.56:
        return Cause.OUT_OF_FOCUS
    modules = sample(grey, homographies(quad[None]), MODULE_CENTRES).reshape(21, 21)
    blocks = modules.reshape(7, 3, 7, 3).transpose(0, 2, 1, 3).reshape(49, 9)
    contrasts, levels = np.ptp(blocks, axis=1), blocks.mean(1)
    usual = np.sort(contrasts)[40]
    blank = contrasts < 0.2 * usual + 4
    if blank.sum() < 5:
        return Cause.FOREIGN
    return Cause.GLARE if np.median(levels[blank]) > 0.93 * np.median(paper) else Cause.COVERED
