"""Things that lie on a card, told by the shape of what differs from its look."""

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.learned.comparison import Comparison

_CRYSTAL_PX = (12, 30)
_CRYSTAL_EXCESSES = (1, 2.5)  # the second parts it from its own shadow
FRINGE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
_GAPS = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))
_SPECKS = np.ones((3, 3), np.uint8)
_FINGER = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (15, 15))
_LEAST_SATURATION = 0.25


def crystal(comparison: Comparison, colour: Array) -> Array:
    """The largest roundish patch of one strong colour and of a crystal's size, if there is one."""
    for least_excess in _CRYSTAL_EXCESSES:
        labels, boxes = _patches(comparison, least_excess)
        for label in np.argsort(-boxes[:, 4]).tolist():
            _, _, wide, tall, area = boxes[label].tolist()
            is_round = max(wide, tall) < 1.4 * min(wide, tall) and area > 0.65 * wide * tall
            if label and is_round and _CRYSTAL_PX[0] < max(wide, tall) < _CRYSTAL_PX[1]:
                patch = (labels == label).astype(np.uint8)
                if _is_one_colour(colour[cv2.erode(patch, _GAPS) > 0] / comparison.white):
                    return np.asarray(cv2.dilate(patch, FRINGE) > 0)
    return np.zeros(comparison.excess.shape, bool)


def from_the_rim(comparison: Comparison) -> Array:
    """All that differs and reaches the card's edge: a finger, another card, or the edge of a shadow."""
    labels, _ = _patches(comparison)
    at_rim = {*labels[(0, -1), :].ravel().tolist(), *labels[:, (0, -1)].ravel().tolist()} - {0}
    return np.asarray(cv2.dilate(np.isin(labels, list(at_rim)).astype(np.uint8), _GAPS) > 0)


def solid(comparison: Comparison) -> Array:
    """What is too broad to be a stroke of print. A look that is laid off centre finds the next digit at its rim."""
    differs = cv2.morphologyEx((comparison.excess > 1).astype(np.uint8), cv2.MORPH_CLOSE, _SPECKS)
    return np.asarray(cv2.dilate(cv2.morphologyEx(differs, cv2.MORPH_OPEN, _FINGER), _GAPS) > 0)


def _is_one_colour(pixels: Array) -> bool:
    """A stray numeral is ink and paper."""
    return bool(len(pixels) and (np.ptp(pixels, axis=1) > _LEAST_SATURATION * pixels.max(1)).mean() > 0.9)


def _patches(comparison: Comparison, least_excess: float = 1) -> tuple[Array, Array]:
    differs = cv2.morphologyEx((comparison.excess > least_excess).astype(np.uint8), cv2.MORPH_CLOSE, _GAPS)
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(differs)
    return labels, boxes
