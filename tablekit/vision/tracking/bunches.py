"""Cards that have come to lie too close together to read."""

from collections.abc import Sequence

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.sighting import Sighting
from tablekit.vision.tracking.motion import Motion, Window

_SMALLEST_MM2 = 300  # a card that is half covered leaves about 400, once its edges are trimmed
_TRIMMED_MM = 5
_PRINTED_SHARE, _POINT_EVERY = 0.2, 7
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def looks_printed(motion: Motion, window: Window, blob: Array, cards: Sequence[Sighting]) -> bool:
    """Parts of codes are fine, dark detail all over. Skin, sleeves and mugs have it only at their edges.

    The nearest card gives the scale, since the far side of the table looks smaller from a stand that leans.
    """
    if not cards:
        return False
    middle = np.array([window[1].start + blob.shape[1] / 2, window[0].start + len(blob) / 2]) * motion.cell_px
    cell_mm = motion.cell_px / min(cards, key=lambda card: float(np.hypot(*(middle - card.centre)))).px_per_mm
    inner = cv2.erode(blob, _NEIGHBOURS, iterations=max(1, round(_TRIMMED_MM / cell_mm)), borderValue=(0,)) > 0
    if np.count_nonzero(inner) * cell_mm**2 < _SMALLEST_MM2:
        return False
    return bool((motion.fine_detail()[window][inner] > 0).mean() > _PRINTED_SHARE)


def points_px(motion: Motion, window: Window, blob: Array) -> Array:
    cells = np.argwhere(blob > 0)[::_POINT_EVERY, ::-1] + (window[1].start + 0.5, window[0].start + 0.5)
    return np.asarray(cells * motion.cell_px)
