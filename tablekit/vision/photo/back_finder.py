"""Finds the back of a card that has no code, by its art."""

from collections.abc import Sequence

import cv2
import numpy as np

from tablekit.table.frame import Array

ART_PX_PER_MM = 3
_SEARCHED_AT_PX = 600
_MOST_KEYPOINTS = 1200
_CLEARLY_BEST = 0.8
_FEWEST_MATCHES = 7
_LEAST_LIKENESS = 0.45  # a thumb or another card may cover much of it


class BackFinder:
    """Knows some backs, each given as grey pixels at `ART_PX_PER_MM`."""

    def __init__(self, backs: Sequence[Array]) -> None:
        self._backs = [(back, *_keypoints(back)) for back in backs]

    def nearness(self, grey: Array) -> float:
        """The pixels a millimetre of a back in the picture, or 0 if it has none."""
        share = min(1, _SEARCHED_AT_PX / max(grey.shape))
        if min(grey.shape) * share < 32:
            return 0
        small = cv2.resize(grey, None, fx=share, fy=share, interpolation=cv2.INTER_AREA)
        places, looks = _keypoints(cv2.normalize(small, small.copy(), 0, 255, cv2.NORM_MINMAX))
        if len(places) < _FEWEST_MATCHES:
            return 0
        return max((_size(small, places, looks, *back) for back in self._backs), default=0) * ART_PX_PER_MM / share


def _keypoints(grey: Array) -> tuple[Array, Array]:
    points, looks = cv2.SIFT.create(_MOST_KEYPOINTS).detectAndCompute(grey, None)
    return np.array([point.pt for point in points], np.float32), np.asarray(looks)


def _size(grey: Array, places: Array, looks: Array, back: Array, own_places: Array, own_looks: Array) -> float:
    # From the photo to the art, since a fan shows the same back many times over.
    pairs = cv2.BFMatcher().knnMatch(looks, own_looks, k=2)
    matches = [best for best, second in pairs if best.distance < _CLEARLY_BEST * second.distance]
    if len(matches) < _FEWEST_MATCHES:
        return 0
    source, found = own_places[[match.trainIdx for match in matches]], places[[match.queryIdx for match in matches]]
    matrix, agree = cv2.estimateAffine2D(source, found, ransacReprojThreshold=4)
    if matrix is None or agree.sum() < _FEWEST_MATCHES:
        return 0
    largest, least = np.linalg.svd(matrix[:, :2], compute_uv=False)
    if least <= largest / 2:
        return 0
    seen = cv2.warpAffine(grey, matrix, back.shape[::-1], flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    likeness = cv2.matchTemplate(cv2.blur(seen, (7, 7)), cv2.blur(back, (7, 7)), cv2.TM_CCOEFF_NORMED)
    return float(largest) if likeness[0, 0] > _LEAST_LIKENESS else 0
