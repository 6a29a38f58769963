"""Orders a deck's looks by how like a patch they are. It only suggests; `matcher` decides."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.learned.look import Look, slopes_of
from tablekit.vision.learned.patch import TALL, TO_HUES, WIDE, brightness_of, halved, levelled

_FEWEST_IN_A_GROUP = 8
_HUE_WEIGHT = 1.5
_NEAR = 3.0  # times the least distance


class Candidate(NamedTuple):
    """A look, by its place in the deck, and whether the patch must be turned half round to fit it."""

    index: int  # type: ignore[assignment]
    is_turned: bool


Ranked = list[tuple[float, Candidate]]


class Ranking:
    """Looks in one `group` share a picture, so among themselves they are compared mainly where they differ."""

    def __init__(self, looks: Sequence[Look], groups: Sequence[int]) -> None:
        self._features = np.array([_features(look.colour) for look in looks]).reshape(len(looks), -1)
        self._all = _Weighed(self._features, np.ones_like(self._features[0]))
        self._shared: list[tuple[Array, _Weighed]] = []
        for group in set(groups):
            if len(members := np.flatnonzero(np.array(groups) == group)) >= _FEWEST_IN_A_GROUP:
                spread = self._features[members].var(0)
                weights = 0.15 + spread / (spread.mean() + 1e-6)
                self._shared.append((members, _Weighed(self._features[members], weights)))

    def closely(self, colour: Array, visible: Array | None = None) -> Ranked:
        """Every look both ways up, nearest first, with its mean squared distance."""
        features = _features(colour)
        shown = None if visible is None else np.broadcast_to(halved(visible.astype(np.float32)), features.shape)
        turned = features[:, ::-1, ::-1], None if shown is None else shown[:, ::-1, ::-1]
        views = (features, shown), turned
        distances = np.stack([self._all.distances(*view) for view in views], axis=1)
        for members, group in self._shared:
            for turn, view in enumerate(views):
                if (nearest := distances[members, turn].min()) < _NEAR * distances.min():
                    weighted = group.distances(*view)
                    distances[members, turn] = nearest + weighted - weighted.min()
        flat = distances.ravel().tolist()
        return [(flat[place], Candidate(place // 2, bool(place % 2))) for place in np.argsort(flat).tolist()]

    def nearest_in_grey(self, indices: list[int]) -> list[tuple[int, Candidate]]:
        """Each look with the one that is nearest to it if hue is left out, nearest pairs first."""
        pairs = []
        for index in indices:
            features = self._features[index].reshape(3, TALL // 2, WIDE // 2)
            distances = self._all.distances(features, np.ones_like(features) * (np.arange(3) == 0)[:, None, None])
            distances[index] = np.inf
            pairs.append((distances.min(), index, Candidate(int(distances.argmin()), False)))
        return [pair[1:] for pair in sorted(pairs)]


def nearest_others(ranked: Ranked, index: int, times: float = np.inf) -> list[Candidate]:
    """Those within so many times this look's own distance, each the way up that is nearer."""
    own = min(distance for distance, each in ranked if each.index == index)
    near: dict[int, Candidate] = {}
    for distance, each in ranked:
        if each.index != index and distance < times * (own + 0.006):
            near.setdefault(each.index, each)
    return list(near.values())


class _Weighed:
    """Some looks' features, and how much each feature counts among them."""

    def __init__(self, features: Array, weights: Array) -> None:
        self._features, self._weights = features, weights
        self._squares = np.square(features)
        self._sizes = self._squares @ weights

    def distances(self, features: Array, shown: Array | None) -> Array:
        """Less what a slight shift of the corners would take away, since no two pictures are cut quite alike."""
        seen, slopes, weights, sizes = features.ravel(), slopes_of(features[0]), self._weights, self._sizes
        if shown is not None:
            weights = weights * shown.ravel()
            sizes = self._squares @ weights
        pulls = slopes * weights[: len(slopes), None]
        distances = (weights * seen) @ seen - 2 * (self._features @ (weights * seen)) + sizes
        along = self._features[:, : len(slopes)] @ pulls - seen[: len(slopes)] @ pulls
        stiffness = pulls.T @ slopes
        mended = along @ np.linalg.inv(stiffness + (0.01 * stiffness.trace() / 8 + 1e-3) * np.eye(8))
        return np.asarray((distances - (mended * along).sum(1)) / (weights.sum() + 1))


def _features(colour: Array) -> Array:
    """Three planes at half size: detail, and two of hue."""
    small = cv2.GaussianBlur(halved(colour), (3, 3), 0.7)
    means = np.array(cv2.mean(small)[:3], np.float32) + 1
    small *= means.mean() / means  # which takes out the colour of the light
    brightness, hues = brightness_of(small), cv2.transform(small, TO_HUES)
    hues = cv2.subtract(hues, cv2.blur(hues, (17, 17)))
    detail = brightness - cv2.blur(brightness, (17, 17))
    scale = _HUE_WEIGHT / (cv2.norm(detail) / detail.size**0.5 + cv2.norm(hues) / detail.size**0.5 + 1)
    return np.stack([levelled(brightness, 0.8), hues[..., 0] * scale, hues[..., 1] * scale])
