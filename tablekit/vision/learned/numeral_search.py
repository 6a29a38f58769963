"""Tries the outlines that a search has found, for faces that their numerals name."""

import math
from collections.abc import Callable, Iterator

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.learned.deck_looks import DeckLooks
from tablekit.vision.learned.deck_numerals import DeckNumerals, NumeralMatch, number_of, true_corners
from tablekit.vision.learned.patch import CARD_LONG_MM, CARD_SHORT_MM, Picture
from tablekit.vision.quads import sides_px

# Shares of a side that show. Whatever could hide a digit must come over the edge, or leave the numeral off centre.
_LEAST_SIDE, _LEAST_OUTLINE, _WHOLE_SIDE = 0.55, 0.86, 0.9
_TRIES_IN_ONE_PLACE, _MOST_IN_VAIN = 3, 40
_PART = 0.6  # of a card's area
_SHAPES, _MOST_SKEW = (0.8, 1.2), 0.14  # of the usual width for its height; of its height
_LIKE_ITS_LOOK, _AS_LIKE_AS_THE_BEST = 0.45, 0.04  # correlations of thumbnails


class NumeralSearch:
    """Keeps what it has tried in one picture."""

    def __init__(self, numerals: DeckNumerals, looks: DeckLooks, picture: Picture) -> None:
        self.unsure: list[Array] = []  # with a numeral that names no card
        self.strangers: list[Array] = []  # whole outlines with no numeral
        self._numerals, self._looks, self._picture = numerals, looks, picture
        self._tried: list[Array] = []
        self._cards: list[Array] = []  # the outlines that held a numeral
        self._learned: list[NumeralMatch] = []

    def new_faces(self, quads: Array, is_free: Callable[[Array], Array]) -> Iterator[NumeralMatch]:
        """Those that the deck has not learned. The rest are left to their looks, and to `second_opinions`."""
        in_vain = 0
        for quad in quads:
            if in_vain > _MOST_IN_VAIN:
                return
            if not is_free(quad[None])[0] or self._is_tried_enough(quad) or self._is_part_of_a_card(quad):
                continue
            in_vain += 1
            corners, shown = true_corners(self._picture, quad)
            if shown.min() < _LEAST_SIDE or shown.mean() < _LEAST_OUTLINE or not _is_card_shaped(corners):
                continue
            if not self._numerals.are_its_numbers:
                return
            self._tried.append(quad)
            read = self._numerals.read(self._picture, corners) if self._picture.holds(corners) else None
            self._cards += [corners] * bool(read and shown.min() > _WHOLE_SIDE)
            if not isinstance(read, NumeralMatch):
                if shown.min() > (_LEAST_SIDE if read else _WHOLE_SIDE):
                    (self.unsure if read else self.strangers).append(corners)
            elif self._numerals.is_learned(read.number):
                self._learned.append(read)
            else:
                in_vain -= _TRIES_IN_ONE_PLACE
                yield read

    def second_opinions(self, is_free: Callable[[Array], Array]) -> Iterator[NumeralMatch]:
        """A learned face whose look could not decide is taken if its numeral and its thumbnail agree."""
        learned, self._learned = self._learned, []
        for read in learned:
            if is_free(read.corners[None])[0]:
                if is_like_its_look(read, self._numerals, self._looks, self._picture):
                    yield read
                else:
                    self.unsure.append(read.corners)

    def read_again(self) -> Array:
        """The outlines that were unsure, since the cards read after them may have shown the way up."""
        unsure, self.unsure, self._tried = self.unsure, [], []
        return np.array(unsure, np.float32).reshape(-1, 4, 2)

    def _is_part_of_a_card(self, quad: Array) -> bool:
        middle, area = quad.mean(0).tolist(), cv2.contourArea(quad)
        around = (card for card in self._cards if cv2.pointPolygonTest(card, middle, measureDist=False) > 0)
        return any(area < _PART * cv2.contourArea(card) for card in around)

    def _is_tried_enough(self, quad: Array) -> bool:
        if not self._tried:
            return False
        tried, size_px = np.array(self._tried), float(sides_px(quad[None])[0])
        apart, unlike = np.linalg.norm(tried.mean(1) - quad.mean(0), axis=1), np.abs(sides_px(tried) / size_px - 1)
        is_same = (apart < 0.04 * size_px) & (unlike < 0.04)
        return bool(is_same.any() or ((apart < 0.3 * size_px) & (unlike < 0.25)).sum() >= _TRIES_IN_ONE_PLACE)


def is_like_its_look(read: NumeralMatch, numerals: DeckNumerals, looks: DeckLooks, picture: Picture) -> bool:
    if read.spec not in looks.specs:
        return False
    rough = looks.roughly(picture, read.corners[None])[0].max(1)
    alike = [
        spec for spec, score in zip(looks.specs, rough, strict=True) if score > rough.max() - 3 * _AS_LIKE_AS_THE_BEST
    ]
    is_alike = rough[looks.specs.index(read.spec)] > max(_LIKE_ITS_LOOK, rough.max() - _AS_LIKE_AS_THE_BEST)
    return bool(is_alike) and not numerals.is_misleading(read.number, filter(None, map(number_of, alike)))


def _is_card_shaped(corners: Array) -> bool:
    wide, tall = (math.dist(corners[0], corners[n]) + math.dist(corners[2], corners[4 - n]) for n in (1, 3))
    skew = float(np.linalg.norm(corners[0] + corners[2] - corners[1] - corners[3])) / (tall / 2 + 1e-6)
    return _SHAPES[0] < wide / (tall + 1e-6) * CARD_LONG_MM / CARD_SHORT_MM < _SHAPES[1] and skew < _MOST_SKEW
