"""Finds cards by their print alone, for when their edges do not show, as on a table of their own colour."""

from collections.abc import Sequence

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.learned.look import Look
from tablekit.vision.learned.patch import CARD_CORNERS, TALL
from tablekit.vision.quads import NO_QUADS

_PER_LOOK, _MOST_FEATURES = 40, 8000
_LEAST_LIKENESS = 0.85
_MOST_VOTES = 1500
_CARD_PX = float(CARD_CORNERS[3, 1] - CARD_CORNERS[0, 1])
_CORNERS = CARD_CORNERS[:, 0] + 1j * CARD_CORNERS[:, 1]
_AGREE = 0.12  # of a card's long side


class Keypoints:
    """Each SIFT feature that matches one of the deck's says where its card's corners are. Those that agree win."""

    def __init__(self, looks: Sequence[Look]) -> None:
        greys = (cv2.convertScaleAbs(cv2.cvtColor(look.colour, cv2.COLOR_BGR2GRAY)) for look in looks)
        found = [_features(grey, _PER_LOOK) for grey in greys]
        self._places, self._axes, self._descriptors = (np.concatenate(part) for part in zip(*found, strict=True))

    def quads_in(self, grey: Array, mask: Array | None, long_px: tuple[float, float]) -> Array:
        places, axes, descriptors = _features(grey, _MOST_FEATURES, mask)
        if not len(places) or not len(self._places):
            return NO_QUADS
        batches = (part @ self._descriptors.T for part in np.array_split(descriptors, len(descriptors) // 500 + 1))
        own = np.concatenate([likeness.argmax(1) for likeness in batches])
        turns = axes / self._axes[own]
        sizes, alike = np.abs(turns) * _CARD_PX, (descriptors * self._descriptors[own]).sum(1)
        kept = np.flatnonzero((alike > _LEAST_LIKENESS) & (sizes > long_px[0]) & (sizes < long_px[1]))
        kept = kept[np.argsort(-alike[kept])[:_MOST_VOTES]]
        places, axes, own, turns, sizes = (each[kept] for each in (places, axes, own, turns, sizes))
        origins = places - turns * self._places[own]
        middles = origins + turns * _CORNERS.mean()
        agree = np.abs(middles[:, None] - middles) + np.abs(turns[:, None] - turns) * TALL / 4 < 2 * _AGREE * sizes
        quads, is_left = [], np.ones(len(kept), bool)
        for vote in np.argsort(-agree.sum(1), kind="stable").tolist():
            if is_left[vote]:
                group = np.flatnonzero(agree[vote] & is_left)
                is_left[group] = False
                # Each feature's own size and angle count too, since a few that lie close together fix neither well.
                source = np.concatenate([self._places[own[group]], self._places[own[group]] + self._axes[own[group]]])
                target = np.concatenate([places[group], places[group] + axes[group]])
                turn = np.vdot(source - source.mean(), target - target.mean()) / np.sum(
                    np.abs(source - source.mean()) ** 2
                )
                quads.append(target.mean() + turn * (_CORNERS - source.mean()))
        return np.dstack([np.real(quads), np.imag(quads)]).astype(np.float32) if quads else NO_QUADS


def _features(grey: Array, most: int, mask: Array | None = None) -> tuple[Array, Array, Array]:
    """Each feature's place, and its size and angle, as complex numbers, and its descriptor."""
    points, descriptors = cv2.SIFT.create(most, 3, 0.015, 12, 1.4).detectAndCompute(grey, mask)
    places = np.array([complex(*point.pt) for point in points], complex)
    axes = np.array([point.size * np.exp(1j * np.radians(point.angle)) for point in points], complex)
    if not points:
        return places, axes, np.zeros((0, 128), np.float32)
    return places, axes, np.sqrt(descriptors / (descriptors.sum(1, keepdims=True) + 1e-6))
