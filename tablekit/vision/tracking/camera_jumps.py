"""Guesses at where the camera has jumped to. Each is a homography from steady pixels to the picture's."""

from collections.abc import Sequence

import cv2
import numpy as np

from tablekit.table.card import Role
from tablekit.table.frame import Array
from tablekit.vision.sighting import Sighting
from tablekit.vision.tracking.tracker import apart_mm

_PAIRS_TRIED, _GUESSES = 12, 2
_AGREES_MM = 12

Pair = tuple[Sighting, Sighting]


def by_cards(known: Sequence[Sighting], read: Sequence[Sighting]) -> list[Array]:
    """The best first. A cloth repeats itself and so does a row of backs, but a tile or a face does not."""
    pairs = [(old, new) for old in known for new in read if old.spec is new.spec]
    pairs.sort(key=lambda pair: (pair[0].spec.role is Role.BACK, apart_mm(*pair)))
    groups: list[list[Pair]] = []
    for pair in pairs[:_PAIRS_TRIED]:
        if not any(pair in group for group in groups):
            change = _between([pair])
            moved = {old: old.moved(change) for old in known}
            groups.append([(old, new) for old, new in pairs if apart_mm(moved[old], new) < _AGREES_MM] or [pair])
    return [_between(group) for group in sorted(groups, key=len, reverse=True)[:_GUESSES]]


def by_turning(steady_px: tuple[int, int], picture_px: tuple[int, int]) -> list[Array]:
    """A phone turns its picture by quarters, and may shrink it to fit a frame that keeps its shape."""
    guesses = []
    for turn_deg in (0, 90, 180, 270):
        turned_px = steady_px[::-1] if turn_deg % 180 else steady_px
        fitting = min(picture_px[0] / turned_px[0], picture_px[1] / turned_px[1])
        for zoom in {fitting, 1.0}:
            turn = cv2.getRotationMatrix2D((steady_px[0] / 2 - 0.5, steady_px[1] / 2 - 0.5), turn_deg, zoom)
            turn[:, 2] += (np.array(picture_px) - steady_px) / 2
            guesses.append(np.vstack([turn, (0, 0, 1)]))
    return guesses


def _between(pairs: Sequence[Pair]) -> Array:
    before, after = (np.vstack([pair[side].quad for pair in pairs]) for side in (0, 1))
    return np.vstack([cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=50)[0], (0, 0, 1)])
