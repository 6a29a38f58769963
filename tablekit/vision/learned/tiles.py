"""Finds a box's own tile, whatever its shape, size and turn.

Rings of colour, which no turn changes, say where it may be. Each such place is then tried at every turn, and the best
are fitted. The tile's picture is laid over the table's colour, so that its shape counts as well as its print.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import cv2
import numpy as np

from tablekit.table.card import CardSpec
from tablekit.table.frame import Array
from tablekit.vision.learned.patch import Picture, corners_of
from tablekit.vision.quads import mapped, scaling

_RADIUS_PX, _RINGS = 5, 3  # of the largest disc in a tile, as it is searched for
_SIZE_STEP, _PLACES_AT_A_SIZE = 1.17, 5
_TURNS, _ROUGH_PX, _FITTED_PX, _MOST_FITTED = 36, 22, 64, 6
_SAME_GUESS = 0.15  # of its diagonal
_WORTH_FITTING, _SAME_SHAPE, _SAME_PRINT = 0.35, 0.8, 0.7  # correlations
_FAINT_PRINT, _OTHER_HUE = 9.0, 0.6
_MOST_SQUASHED = 1.6
_CRITERIA = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 30, 1e-3)
_FROM_MIDDLE = np.hypot(*np.mgrid[-_RADIUS_PX : _RADIUS_PX + 1, -_RADIUS_PX : _RADIUS_PX + 1])
_RING_MASKS = [(ring == _FROM_MIDDLE * _RINGS // (_RADIUS_PX - 0.4)).astype(np.float32) for ring in range(_RINGS)]


class TileMatch(NamedTuple):
    """`corners` are those of the tile's own picture."""

    spec: CardSpec
    corners: Array
    score: float


class _Copy:
    """The tile at one size, with a margin of table."""

    def __init__(self, stored: Array, long_px: int) -> None:
        scale, margin = long_px / max(stored.shape), max(1, long_px // 14)
        small = cv2.resize(stored, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA).astype(np.float32)
        small = np.pad(small, ((margin, margin), (margin, margin), (0, 0)))
        self.size, self.colour, self.alpha = small.shape[1::-1], small[..., :3], small[..., 3:] / 255
        self.to_stored = scaling(1 / scale) @ np.array([(1, 0, -margin), (0, 1, -margin), (0, 0, 1)])
        near = cv2.dilate(self.alpha, np.ones((2 * margin + 1,) * 2, np.uint8)) > 0.5
        self.near, self.around = near, near & (self.alpha[..., 0] < 0.1)
        self.inside = cv2.erode(self.alpha, np.ones((margin + 1,) * 2, np.uint8)) > 0.9
        self._means = np.array([mask.ravel() / mask.sum() for mask in (self.around, self.inside)], np.float32)
        self._print = self.colour * self.alpha / (self.colour[self.inside].mean() + 1)

    def on_the_table_of(self, seen: Array) -> Array:
        """In the light of each picture in `seen`, and over its table."""
        table, own = np.moveaxis(self._means @ seen.reshape(*seen.shape[:-3], -1, 3), -2, 0)[..., None, None, :]
        return np.asarray(self._print * own.mean(-1, keepdims=True) + table * (1 - self.alpha))


class TileLook:
    """One learned tile. Its picture's fourth channel is its shape."""

    def __init__(self, spec: CardSpec, png: bytes) -> None:
        stored = np.asarray(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_UNCHANGED))
        self.spec, self._corners, self._long_px = spec, corners_of(*stored.shape[1::-1]), max(stored.shape)
        self._rough, self._fine = _Copy(stored, _ROUGH_PX), _Copy(stored, _FITTED_PX)
        depth = cv2.distanceTransform(np.pad(stored[..., 3] // 128, 1), cv2.DIST_L2, 5)[1:-1, 1:-1]
        _, self._radius_px, _, self._middle = cv2.minMaxLoc(cv2.GaussianBlur(depth, (0, 0), 2))
        scale = _RADIUS_PX / max(self._radius_px, _RADIUS_PX)
        small = cv2.resize(stored[..., :3], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA).astype(np.float32)
        disc = cv2.getRectSubPix(small, _FROM_MIDDLE.shape, [(each + 0.5) * scale - 0.5 for each in self._middle])
        self._rings = _ring_colours(disc)[_RADIUS_PX, _RADIUS_PX]
        self._turns = np.exp(1j * np.arange(_TURNS) * math.tau / _TURNS) * _RADIUS_PX / self._radius_px
        places = mapped(np.dstack(np.meshgrid(*map(np.arange, self._rough.size))), self._rough.to_stored) @ (1, 1j)
        self._turned_places = (self._turns[:, None, None] * (places - complex(*self._middle))).astype(np.complex64)

    def find(self, picture: Picture, long_px: tuple[float, float]) -> TileMatch | None:
        """`long_px` is the least and the most that it may measure."""
        guesses: list[Array] = []
        for _, corners in sorted(self._guesses(picture, long_px), key=lambda guess: -guess[0]):
            same_px = _SAME_GUESS * math.dist(corners[0], corners[2])
            if len(guesses) < _MOST_FITTED and all(np.abs(corners - other).max() > same_px for other in guesses):
                guesses.append(corners)
        fits = (self.fitted(picture, corners) for corners in guesses)
        return max(filter(None, fits), key=lambda fit: fit.score, default=None)

    def fitted(self, picture: Picture, corners: Array) -> TileMatch | None:
        """If it lies at about these corners."""
        fine = self._fine
        to_picture = cv2.getPerspectiveTransform(self._corners, corners.astype(np.float32)) @ fine.to_stored
        for smoothing_px in (9, 3):
            seen: Array = picture.straightened(to_picture, fine.size).astype(np.float32)
            own: Array = fine.on_the_table_of(seen).astype(np.float32)
            # The mix of colours in which the tile shows best.
            mix = np.linalg.eigh(np.cov(own[fine.near].T))[1][:, -1:].T
            with suppress(cv2.error):
                greys, start = (cv2.transform(each, mix) for each in (own, seen)), np.eye(2, 3, dtype=np.float32)
                step = cv2.findTransformECC(*greys, start, cv2.MOTION_AFFINE, _CRITERIA, None, smoothing_px)[1]  # type: ignore[call-overload]
                to_picture = to_picture @ np.vstack([step, (0, 0, 1)])
        if not np.linalg.cond(to_picture[:2, :2]) < _MOST_SQUASHED:
            return None
        seen = cv2.GaussianBlur(picture.straightened(to_picture, fine.size).astype(np.float32), (5, 5), 1)
        own = cv2.GaussianBlur(fine.on_the_table_of(seen).astype(np.float32), (5, 5), 1)
        shape, printed = (float(_correlation(seen[where], own[where])) for where in (fine.near, fine.inside))
        hue = float(np.ptp(np.log((seen[fine.inside].mean(0) + 20) / (own[fine.inside].mean(0) + 20))))
        is_plain = fine.colour[fine.inside].std(0).max() < _FAINT_PRINT
        # A patterned table spoils the shape's score, and then the print must make up for it.
        is_alike = (
            shape > _SAME_SHAPE if is_plain else printed > _SAME_PRINT and shape + printed > 2 * _SAME_PRINT + 0.05
        )
        corners = mapped(self._corners, to_picture @ np.linalg.inv(fine.to_stored))
        return TileMatch(self.spec, corners, shape + printed - 2 * hue) if is_alike and hue < _OTHER_HUE else None

    def _guesses(self, picture: Picture, long_px: tuple[float, float]) -> Iterator[tuple[float, Array]]:
        radius_px = max(_RADIUS_PX, long_px[0] * self._radius_px / self._long_px)
        reduced: Array = picture.reduced(scale := radius_px / _RADIUS_PX).astype(np.float32)
        while (
            scale * _RADIUS_PX / self._radius_px * self._long_px < long_px[1]
            and min(reduced.shape[:2]) > 2 * _RADIUS_PX
        ):
            for middle in self._places(reduced):
                for score, to_reduced in self._likely_turns(reduced, middle):
                    yield score, mapped(self._corners, scaling(scale) @ to_reduced)
            reduced = cv2.resize(reduced, None, fx=1 / _SIZE_STEP, fy=1 / _SIZE_STEP, interpolation=cv2.INTER_LINEAR)
            scale *= _SIZE_STEP

    def _places(self, reduced: Array) -> Array:
        unlike = (_ring_colours(reduced) - self._rings) ** 2 @ np.ones(len(self._rings), np.float32)
        rows, columns = np.nonzero(unlike == cv2.erode(unlike, np.ones((_RADIUS_PX,) * 2, np.uint8)))
        best = np.argsort(unlike[rows, columns], kind="stable")[:_PLACES_AT_A_SIZE]
        return np.column_stack([columns, rows])[best]

    def _likely_turns(self, reduced: Array, middle: Array) -> Iterator[tuple[float, Array]]:
        """A star or a square fits at several, and its print is too fine to choose among them at this size."""
        rough, turns = self._rough, self._turns
        places = self._turned_places + np.complex64(complex(*middle))
        maps = (np.ascontiguousarray(part).reshape(_TURNS, -1) for part in (places.real, places.imag))
        seen = cv2.remap(reduced, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).reshape(*places.shape, 3)  # type: ignore[call-overload]
        scores = _correlation(seen[:, rough.near], rough.on_the_table_of(seen)[:, rough.near])
        is_peak = scores >= np.maximum(np.maximum(np.roll(scores, 1), np.roll(scores, -1)), _WORTH_FITTING)
        for score, turn in zip(scores[is_peak].tolist(), turns[is_peak], strict=True):
            shift = complex(*middle) - turn * complex(*self._middle)
            yield score, np.array([(turn.real, -turn.imag, shift.real), (turn.imag, turn.real, shift.imag), (0, 0, 1)])


def find_tiles(
    looks: Sequence[TileLook], wanted: Sequence[TileLook], picture: Picture, long_px: tuple[float, float]
) -> list[TileMatch]:
    """Two tiles may differ only in colour, so each that is found is named by the look that suits it best."""
    found: dict[CardSpec, TileMatch] = {}
    for match in filter(None, (look.find(picture, long_px) for look in wanted)):
        others = (look.fitted(picture, match.corners) for look in looks if look.spec is not match.spec)
        best = max([match, *filter(None, others)], key=lambda each: each.score)
        if any(look.spec is best.spec for look in wanted) and picture.holds(best.corners):
            found[best.spec] = max(best, found.get(best.spec, best), key=lambda each: each.score)
    return list(found.values())


def _ring_colours(colour: Array) -> Array:
    """About each pixel, on a log scale, with most of the light's strength and some of its colour taken out."""
    rings = np.log(np.dstack([cv2.filter2D(colour, -1, mask / mask.sum()) for mask in _RING_MASKS]) + 20)
    of_each_colour = np.tile(np.eye(3), (_RINGS, _RINGS)) / _RINGS
    kept = np.eye(3 * _RINGS) - 0.4 * of_each_colour - 0.45 / (3 * _RINGS)
    return np.asarray(rings @ kept.astype(np.float32))


def _correlation(first: Array, second: Array) -> Array:
    """Over the last two axes, which are pixels and colours."""
    mean = np.full((1, first.shape[-2]), 1 / first.shape[-2], np.float32)
    first, second = ((each - mean @ each).reshape(*each.shape[:-2], -1) for each in (first, second))
    both, *own = (
        np.einsum("...i,...i", one, other) for one, other in ((first, second), (first, first), (second, second))
    )
    return np.asarray(both / (np.sqrt(own[0] * own[1]) + 1e-3))
