"""Matching a straightened code against the known deck."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tablekit.table.card import CODE_MODULES, CardSpec, code_modules
from tablekit.table.frame import Array
from tablekit.vision.quads import lattice

SIDE = CODE_MODULES
MODULE_CENTRES = lattice(np.arange(SIDE) - SIDE // 2)
# How far the lens may have spread a module, in modules.
_BLURS = (0.3, 0.55, 0.8)


def spread(sigma: float, size: int = SIDE) -> Array:
    """A matrix that smooths along one axis."""
    steps = np.arange(size)
    weights = np.exp(-(((steps[:, None] - steps) / sigma) ** 2) / 2)
    return np.asarray(weights / weights.sum(1, keepdims=True), np.float32)


_NEAR, _WIDE = spread(1.1), spread(2.0)


def _varying() -> Array:
    """The modules that differ between codes. Finder and timing patterns would make all codes look alike."""
    varying = np.ones((SIDE, SIDE), bool)
    varying[:8, :8] = varying[:8, -8:] = varying[-8:, :8] = varying[6, :] = varying[:, 6] = False
    return varying


VARYING = _varying()
# For each quarter turn, which samples are the varying modules of the upright code.
_TURNED = np.stack([np.rot90(np.arange(SIDE * SIDE).reshape(SIDE, SIDE), turns)[VARYING] for turns in range(4)])


def levelled(samples: Array) -> Array:
    """Squares of samples with the local brightness and contrast taken out, and with them shadow and glare."""
    detail = samples - _NEAR @ samples @ _NEAR.T
    energy = _WIDE @ (detail * detail) @ _WIDE.T
    energy += np.add.reduce(energy, (-1, -2), keepdims=True) * (0.03 / SIDE**2) + 1e-6
    return np.asarray(detail / np.sqrt(energy))


def _unit(vectors: Array) -> Array:
    centred = vectors - np.add.reduce(vectors, -1, keepdims=True) / vectors.shape[-1]
    lengths = np.sqrt(np.einsum("...i,...i", centred, centred))
    return np.asarray(centred / (lengths[..., None] + 1e-6), np.float32)


@dataclass(frozen=True)
class Guess:
    """The code that best fits some samples, its score, and the score of the next best card."""

    card: int  # its place in the codebook
    turns: int  # the quad's corner that is the code's top left
    blur: int
    score: float  # a correlation, so 1 at best
    rival: float  # the best score of any other card


class Codebook:
    """Every code of the known decks, in four turns and several blurs."""

    def __init__(self, specs: Sequence[CardSpec]) -> None:
        self.specs = tuple(specs)
        self._ink = np.array([code_modules(spec.code_text) for spec in specs], np.float32)
        self._levelled = np.stack([levelled(self._blurred(self._ink, blur))[:, VARYING] for blur in range(len(_BLURS))])
        self._templates = np.ascontiguousarray(_unit(self._levelled).reshape(-1, int(VARYING.sum())).T)

    def guess(self, samples: Array) -> list[Guess]:
        """The best card for each square of samples."""
        count = len(samples)
        seen = _unit(levelled(samples).reshape(count, -1).take(_TURNED, axis=1))
        scores = (seen.reshape(count * 4, -1) @ self._templates).reshape(count, 4, len(_BLURS), -1)
        turns, blurs, cards = np.unravel_index(scores.reshape(count, -1).argmax(1), scores.shape[1:])
        by_card = scores.max((1, 2))
        best = by_card[np.arange(count), cards].copy()
        by_card[np.arange(count), cards] = -1
        columns = (cards, turns, blurs, best, by_card.max(1))
        return [Guess(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]

    def guess_partly(self, upright: Array, guess: Guess, share: float) -> Guess:
        """Scores every card again on the `share` of the code that looks least covered.

        The part left out is in patches, as a finger or a crystal is. Another code differs all over, so it still shows.
        """
        seen = levelled(upright)[VARYING]
        misfit = np.zeros((SIDE, SIDE), np.float32)
        misfit[VARYING] = (seen - self._levelled[guess.blur, guess.card]) ** 2
        smoothed = (_WIDE @ misfit @ _WIDE.T)[VARYING] / (_WIDE @ VARYING.astype(np.float32) @ _WIDE.T)[VARYING]
        kept = np.argsort(smoothed)[: round(share * len(seen))]
        scores = _unit(self._levelled[:, :, kept]) @ _unit(seen[kept])
        by_card = scores.max(0)
        rival, card = np.argsort(by_card)[-2:].tolist()
        return Guess(card, guess.turns, int(scores[:, card].argmax()), float(by_card[card]), float(by_card[rival]))

    def look(self, guess: Guess) -> Array:
        """How the upright code should look through this lens: paper is 1, ink 0."""
        return self._blurred(self._ink[guess.card], guess.blur)

    @staticmethod
    def _blurred(ink: Array, blur: int) -> Array:
        # A module is a square, not a point, which widens the spread. The quiet zone adds no ink.
        wide = spread(float(np.sqrt(_BLURS[blur] ** 2 + 1 / 12)), SIDE + 8)[4:-4, 4:-4]
        return np.asarray(1 - wide @ ink @ wide.T)
