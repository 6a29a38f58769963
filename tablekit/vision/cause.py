"""Why a frame's code cannot be read, so that players can put it right."""

import numpy as np

from tablekit.core.card import TARGET_MODULES
from tablekit.core.frame import Array
from tablekit.core.table import Cause
from tablekit.vision.codebook import MODULE_CENTRES
from tablekit.vision.quads import homographies, sample, sides_px

FEWEST_PX_PER_MODULE = 1.25


def cause_of(grey: Array, quad: Array) -> Cause:
    if sides_px(quad[None])[0] / TARGET_MODULES < FEWEST_PX_PER_MODULE:
        return Cause.TOO_FAR
    modules = sample(grey, homographies(quad[None]), MODULE_CENTRES).reshape(21, 21)
    blocks = modules.reshape(7, 3, 7, 3).transpose(0, 2, 1, 3).reshape(49, 9)
    contrasts, levels = np.ptp(blocks, axis=1), blocks.mean(1)
    usual = np.sort(contrasts)[40]
    blank = contrasts < 0.2 * usual + 4
    paper = np.sort(modules, axis=None)[-20]
    if blank.sum() >= 5:
        is_white = np.median(levels[blank]) > 0.93 * paper and np.ptp(levels[blank]) < 0.2 * paper
        return Cause.GLARE if is_white else Cause.COVERED
    steps = np.abs(np.diff(modules, axis=0)).mean()
    return Cause.OUT_OF_FOCUS if steps < 0.55 * modules.std() else Cause.FOREIGN
