"""Tells apart two cards that share a picture by their small marks, such as a club and a spade.

Two photos of one picture differ too, by a curl, a sheen or their focus, and often by more than a pip does. So each
mark is looked at closely and by itself, with a shift, a blur and a light of its own.
"""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.learned.patch import TALL, WIDE

_SIDE_PX, _SHIFT_PX = 24, 3  # of a close-up
_WIDER_PX = _SIDE_PX + 2 * _SHIFT_PX
_PLACES_TRIED = 8
# A mark's strength is the root of the summed squares of what differs there, in contrasts of the look.
_FAINTEST = 0.8
_MAY_OBJECT, _MAY_DECIDE = 0.3, 0.65  # of the strongest mark
_NOISE_PX = 20  # pixels that share one sample of noise
_SURE, _AGAINST = 3.5, 2.0  # standard errors
_SAMPLES = [(x, y) for x in (8, 2 * WIDE - 32) for y in (TALL - 36, TALL + 12)]  # of the noise
_FOR_NOISE = 1.3
_LEAST_LEAN = 0.3
_HALVING_BLUR_PX = 2.3  # halves the strength of a pip
_RAMP = np.linspace(-1, 1, _SIDE_PX, dtype=np.float32)
_SLOW = np.stack([np.ones(_SIDE_PX**2), np.tile(_RAMP, _SIDE_PX), np.repeat(_RAMP, _SIDE_PX)]).astype(np.float32)
_WINDOW = np.outer(*[np.minimum(1, 2.5 * (1.04 - np.abs(_RAMP)))] * 2).ravel()
# Multiplying a square by one of these filters it.
_SAME = np.eye(_SIDE_PX, dtype=np.float32)
_SLOPE, _CURVE = (cv2.Sobel(_SAME, -1, 0, order, ksize=1, borderType=cv2.BORDER_REPLICATE) for order in (1, 2))
_SOFTER = cv2.GaussianBlur(_SAME, (1, 13), 2, borderType=cv2.BORDER_REPLICATE)

Places = list[tuple[int, int]]


class CloseUp(NamedTuple):
    """A patch at twice a look's size, with the light taken out."""

    ink: Array  # in contrasts of the look
    shown: Array  # how much each pixel counts
    light: list[Array]  # its shadows and glare, which were fitted to the look and may flatter it
    blur_px: float  # beyond the look's own

    def strangest_mark(self, own: Array) -> float:
        """The strength that its greatest difference from the look's own close-up would have, were it as sharp."""
        strengths = np.sort(_strengths(self.ink, _blurred(own, self.blur_px))[1])
        return float(np.sqrt(strengths[-1] ** 2 - strengths[1] ** 2) * (1 + (self.blur_px / _HALVING_BLUR_PX) ** 2))

    def misfit_at(self, places: Places, own: Array) -> float:
        """The strength of its greatest difference from the look's own close-up at those places, less the noise."""
        count, places = len(places), [*places, *_SAMPLES]
        squares, shown, *light = (_cut(each, places) for each in (self.ink, self.shown, *self.light))
        prints = _most_like(squares, list(_wider(_blurred(own, self.blur_px), places)))
        misfits = _misfits(prints, [squares], _weights(shown), light)
        return float(np.sqrt(max(0, misfits[:count].max() - _FOR_NOISE * np.median(misfits))))


@dataclass(frozen=True, eq=False)
class Marks:
    """The places where the close-ups of a look and its rival differ most."""

    places: Places
    strengths: Array
    squares: Array  # the look's and then the rival's, with room to shift

    @classmethod
    def between(cls, own: Array, rival: Array) -> "Marks":
        places, strengths = _strengths(own, rival)
        kept = np.flatnonzero(strengths > max(_FAINTEST, _MAY_OBJECT * strengths.max()))
        places = [places[n] for n in kept]
        return cls(places, strengths[kept], np.concatenate([_wider(each, places) for each in (own, rival)]))

    @property
    def strength(self) -> float:
        return float(self.strengths.max(initial=0))

    @property
    def strongest(self) -> Places:
        return [self.places[n] for n in np.flatnonzero(self.strengths >= _MAY_DECIDE * self.strength)]

    def verdict(self, seen: CloseUp) -> int:
        """1 if any mark is the rival's, -1 if the strongest are surely the look's, and otherwise 0."""
        if not self.places:
            return 0
        leanings, errors = self._leanings(seen)
        if (leanings > np.maximum(_LEAST_LEAN, _AGAINST * errors)).any():
            return 1
        weights = (self.strengths >= _MAY_DECIDE * self.strength) / errors**2
        return -int(leanings @ weights / weights.sum() < -max(_LEAST_LEAN, _SURE / weights.sum() ** 0.5))

    def _leanings(self, seen: CloseUp) -> tuple[Array, Array]:
        """For each mark, from -1 for the look to 1 for its rival, with the standard error of that."""
        count = len(self.places)
        squares, shown, *light = (_cut(each, self.places * 2) for each in (seen.ink, seen.shown, *seen.light))
        weights = _weights(shown)
        # A blurred club is more like a sharp spade than like a sharp club.
        prints = _most_like(squares, [_blurred(each, seen.blur_px) for each in self.squares])
        misfits = _misfits(prints, [squares, np.roll(prints, count, axis=0)], weights, light)
        # How much worse each fits the patch than the other does, and how much worse it would if it were the wrong one.
        (own, rival), (if_rival, if_own) = misfits.T.reshape(2, 2, count)
        apart, noise = (if_rival + if_own) / 2 + 1e-6, np.minimum(own, rival) / weights[:count].sum(1) + 1e-4
        return (own - rival - (if_rival - if_own) / 2) / apart, 2 * np.sqrt(noise * _NOISE_PX / apart)


def _strengths(first: Array, second: Array) -> tuple[Places, Array]:
    difference = second - first
    difference -= cv2.blur(difference, (15, 15))
    energy = cv2.blur(cv2.blur(difference * difference, (11, 11)), (7, 7))
    places, half = [], _SIDE_PX // 2
    for _ in range(_PLACES_TRIED):
        x, y = cv2.minMaxLoc(energy)[3]
        cv2.circle(energy, (x, y), 3 * _SIDE_PX // 4, (0,), -1)
        places.append((min(max(x - half, 0), first.shape[1] - _SIDE_PX), min(max(y - half, 0), len(first) - _SIDE_PX)))
    squares = _cut(first, places)
    others = _most_like(squares, list(_wider(second, places)))
    # Either may have print where the other is blank.
    misfits = _misfits(np.concatenate([others, squares]), [np.concatenate([squares, others])], _WINDOW, [])
    return places, np.sqrt(misfits.reshape(2, -1).mean(0))


def _weights(shown: Array) -> Array:
    return np.asarray(_flat(shown / (shown.max((1, 2), keepdims=True) + 1e-6)) * _WINDOW + 1e-6)


def _cut(values: Array, places: Places, side_px: int = _SIDE_PX) -> Array:
    return np.array([values[y : y + side_px, x : x + side_px] for x, y in places], np.float32)


def _wider(values: Array, places: Places) -> Array:
    padded = cv2.copyMakeBorder(values, _SHIFT_PX, _SHIFT_PX, _SHIFT_PX, _SHIFT_PX, cv2.BORDER_REPLICATE)
    return _cut(padded, places, _WIDER_PX)


def _most_like(squares: Array, wider: list[Array]) -> Array:
    """The part of each wider square that is most like its square."""
    pairs = zip(wider, squares, strict=True)
    places = [cv2.minMaxLoc(cv2.matchTemplate(around, square, cv2.TM_CCOEFF_NORMED))[3] for around, square in pairs]
    return np.array([each[y : y + _SIDE_PX, x : x + _SIDE_PX] for each, (x, y) in zip(wider, places, strict=True)])


def _misfits(prints: Array, wanted: list[Array], weights: Array, light: list[Array]) -> Array:
    """As (print, wanted): the squares that are left once each print has had its best light, place and sharpness."""
    across, down = prints @ _SLOPE.T, _SLOPE @ prints
    blurs = prints @ _CURVE.T, _SLOPE @ across, _CURVE @ prints, _SOFTER @ prints @ _SOFTER.T - prints
    slow = np.broadcast_to(_SLOW[:, None], (len(_SLOW), len(prints), _SIDE_PX**2))
    terms = np.stack(
        [*map(_flat, (prints, across, down, *blurs, *light, *(each * prints for each in light))), *slow], axis=1
    )
    values, weighted = np.stack([_flat(each) for each in wanted], axis=1), terms * weights[..., None, :]
    normal = weighted @ terms.transpose(0, 2, 1) + 1e-3 * np.eye(terms.shape[1])
    shares = np.linalg.solve(normal, weighted @ values.transpose(0, 2, 1)).astype(np.float32)
    return np.asarray(((values - shares.transpose(0, 2, 1) @ terms) ** 2 * weights[..., None, :]).sum(2))


def _blurred(values: Array, by_px: float) -> Array:
    return cv2.GaussianBlur(values, (0, 0), by_px) if by_px > 0.5 else values


def _flat(squares: Array) -> Array:
    return squares.reshape(len(squares), -1)
