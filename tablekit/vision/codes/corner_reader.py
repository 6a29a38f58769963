"""Reads the small codes in cards' corners, which are all that a fanned hand shows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tablekit.table.card import BORDERED_MODULES, CORNER_MODULES, CardSpec, CornerCode
from tablekit.table.frame import Array
from tablekit.vision.codes.codebook import spread
from tablekit.vision.codes.corner_search import dark_squares
from tablekit.vision.quads import CORNERS, lattice, project, sample
from tablekit.vision.sighting import Sighting

# A code is sampled twice a module, out to half a module beyond its border. Places are in modules from its middle.
_STEPS = np.arange(-BORDERED_MODULES - 1, BORDERED_MODULES + 2) / 2
_SIDE = len(_STEPS)
_PLACES = lattice(_STEPS)
_REACH = np.abs(_PLACES[:2]).max(0)
_IS_EDGE = _REACH >= CORNER_MODULES / 2 + 0.5
_IS_BIT = (_REACH < CORNER_MODULES / 2) & (_PLACES[:2] % 1 == 0).all(0)
_BLURS = (0.25, 0.45, 0.65)  # how far the lens may have spread a module, in modules
_WAYS = 8  # four turns, and the same in a mirror
_SMOOTH = spread(1.5, CORNER_MODULES)

_LEAST_BORDER, _WORTH_FITTING = 0.5, 0.5
_SURE_SCORE, _SURE_WHOLE, _OF_RIVALS_MISFIT = 0.85, 0.7, 0.3
_MOST_AT_ONCE = 1000


@dataclass(frozen=True, eq=False)
class Corner:
    """One corner code, read in a picture."""

    spec: CardSpec
    code: CornerCode
    matrix: Array  # from its modules to pixels

    def sighting(self) -> Sighting:
        """Where the rest of the card must be. So small a code tells nothing of perspective."""
        frame_mm = CORNERS * self.spec.module_mm + self.spec.code_at
        quad = project(self.matrix[None], (frame_mm - self.code.at) / self.code.module_mm)[0]
        return Sighting(self.spec, quad, corner=self.code)


class CornerReader:
    """Matches dark squares against every corner code of the decks that it is given."""

    def __init__(self, specs: Sequence[CardSpec]) -> None:
        self._codes = [(spec, code) for spec in specs for code in spec.corner_codes]
        ink = np.array([code.rows for _, code in self._codes], np.float32).reshape(-1, *(BORDERED_MODULES,) * 2)
        self._looks = np.stack([_look(ink, blur) for blur in _BLURS])  # by blur and code
        self._bits = _detail(self._looks[..., _IS_BIT]).reshape(-1, CORNER_MODULES**2)
        self._border = self._looks[1].mean(0) if self._codes else None

    def read(self, levels: Sequence[Array], skipped: int = 0) -> list[Corner]:
        """`levels` are a picture and its halvings, of which the first `skipped` are too large to search.

        One code may be returned several times, the best fit first.
        """
        found: list[tuple[float, Corner]] = []
        for level, grey in enumerate(levels[skipped:] if self._codes else (), skipped):
            squares = _matrices(dark_squares(grey))
            # It is read one level finer than it was found, where its modules are a few pixels wide.
            finer = max(0, level - 1)
            for start in range(0, len(squares), _MOST_AT_ONCE):
                some = _enlarged(squares[start : start + _MOST_AT_ONCE], level - finer)
                for score, code, matrix in self._read_squares(levels[finer], some):
                    found.append((score, Corner(*self._codes[code], _enlarged(matrix, finer))))
        return [corner for _, corner in sorted(found, key=lambda pair: -pair[0])]

    def _read_squares(self, grey: Array, matrices: Array) -> list[tuple[float, int, Array]]:
        assert self._border is not None
        border = _unit(self._border[_IS_EDGE])
        matrices = matrices[_unit(_seen(grey, matrices, _PLACES[:, _IS_EDGE])) @ border > _LEAST_BORDER - 0.2]
        if not len(matrices):
            return []
        matrices = _fitted(grey, matrices, self._border[None], _IS_EDGE, steps=3)
        matrices = matrices[_unit(_seen(grey, matrices, _PLACES[:, _IS_EDGE])) @ border > _LEAST_BORDER]
        for least_score in (_WORTH_FITTING, _WORTH_FITTING + 0.15):
            if not len(matrices):
                return []
            matrices, blurs, codes, scores, _ = self._guess(grey, matrices)
            kept = scores > least_score
            if not kept.any():
                return []
            looks = self._looks[blurs[kept], codes[kept]]
            matrices = _fitted(grey, matrices[kept], looks, np.ones_like(_IS_EDGE), steps=3)
        matrices, blurs, codes, scores, rivals = self._guess(grey, matrices)
        whole = (_unit(_seen(grey, matrices, _PLACES)) * _unit(self._looks[blurs, codes])).sum(1)
        is_sure = (scores >= _SURE_SCORE) & (whole >= _SURE_WHOLE) & (1 - scores <= _OF_RIVALS_MISFIT * (1 - rivals))
        return [(float(whole[index]), int(codes[index]), matrices[index]) for index in np.flatnonzero(is_sure)]

    def _guess(self, grey: Array, matrices: Array) -> tuple[Array, Array, Array, Array, Array]:
        """For each square: its matrix turned upright, the best blur and code, their score, and the next best score."""
        count, each = len(matrices), np.arange(len(matrices))
        turned = matrices[:, None] @ _TURNS
        seen = _detail(sample(grey, turned.reshape(-1, 3, 3), _PLACES[:, _IS_BIT]))
        scores = (seen @ self._bits.T).reshape(count, _WAYS, len(_BLURS), -1)
        ways, blurs, codes = np.unravel_index(scores.reshape(count, -1).argmax(1), scores.shape[1:])
        best = scores[each, ways, blurs, codes]
        scores[each, ways, :, codes] = -1
        return turned[each, ways], blurs, codes, best, scores.reshape(count, -1).max(1)


_QUARTER_TURN = np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]])
_TURNS = np.array(
    [np.linalg.matrix_power(_QUARTER_TURN, turns) * (way, 1, 1) for way in (1, -1) for turns in range(4)], np.float32
)


def _look(ink: Array, blur: float) -> Array:
    """How codes look at `_PLACES` through a lens: paper is 1, ink 0."""
    fine = (np.arange(8 * (BORDERED_MODULES + 6)) + 0.5) / 8 - BORDERED_MODULES / 2 - 3
    weights = np.exp(-(((_STEPS[:, None] - fine) / blur) ** 2) / 2)
    by_module = (weights / weights.sum(1, keepdims=True)).reshape(_SIDE, -1, 8).sum(2)[:, 3:-3]
    return np.asarray(1 - by_module @ ink @ by_module.T, np.float32).reshape(len(ink), _SIDE**2)


def _seen(grey: Array, matrices: Array, places: Array) -> Array:
    """Nothing counts as lighter than the paper, so that light past a shadow's edge does not outweigh the code."""
    samples = sample(grey, matrices, places)
    paper = round(0.85 * samples.shape[1])
    return np.asarray(np.minimum(samples, np.partition(samples, paper, axis=1)[:, paper, None]))


def _unit(vectors: Array) -> Array:
    centred = vectors - vectors.mean(-1, keepdims=True)
    return np.asarray(centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + 1e-6), np.float32)


def _detail(bits: Array) -> Array:
    """Without the slow changes that a shadow makes, and that all blurred codes share."""
    square = bits.reshape(*bits.shape[:-1], CORNER_MODULES, CORNER_MODULES)
    return _unit((square - _SMOOTH @ square @ _SMOOTH.T).reshape(bits.shape))


def _matrices(quads: Array) -> Array:
    """The affine map from a code's modules that is nearest to each quad."""
    matrices = np.zeros((len(quads), 3, 3), np.float32)
    matrices[:, :2, :2] = quads.transpose(0, 2, 1) @ np.sign(CORNERS) / (2 * BORDERED_MODULES)
    matrices[:, :2, 2], matrices[:, 2, 2] = quads.mean(1), 1
    return matrices


def _enlarged(matrices: Array, levels: int) -> Array:
    scale, shift = 2**levels, (2**levels - 1) / 2
    return np.asarray(np.array([[scale, 0, shift], [0, scale, shift], [0, 0, 1]], np.float32) @ matrices)


def _fitted(grey: Array, matrices: Array, looks: Array, used: Array, steps: int) -> Array:
    """Gauss-Newton steps towards `looks`, giving little weight to what does not fit, such as the next card's edge."""
    down, across = (slope.reshape(len(looks), -1)[:, used] for slope in np.gradient(_squares(looks), 0.5, axis=(1, 2)))
    basis, wanted = _PLACES[:, used].T, looks[:, used]
    slopes = np.concatenate([across[..., None] * basis, down[..., None] * basis], axis=2)
    # The last three unknowns take up the light: its level, and how it falls off each way.
    terms = np.concatenate([slopes, np.broadcast_to(basis, (len(looks), *basis.shape))], axis=2)
    centred = wanted - wanted.mean(1, keepdims=True)
    for _ in range(steps):
        error = centred - _unit(_seen(grey, matrices, basis.T)) * np.linalg.norm(centred, axis=1, keepdims=True)
        weighted = (terms / (1 + (error[..., None] / 0.3) ** 2)).transpose(0, 2, 1)
        step = np.linalg.solve(weighted @ terms + 0.05 * np.eye(9), weighted @ error[..., None])[:, :6, 0]
        change = np.tile(np.eye(3, dtype=np.float32), (len(matrices), 1, 1))
        change[:, :2] += np.clip(step.reshape(-1, 2, 3), (-0.12, -0.12, -0.6), (0.12, 0.12, 0.6))
        matrices = matrices @ change
    return matrices


def _squares(samples: Array) -> Array:
    return samples.reshape(-1, _SIDE, _SIDE)
