"""Searches a picture for the cards of a learned deck."""

import math
from collections.abc import Callable, Sequence

import cv2
import numpy as np

from tablekit.table.card import CardSpec
from tablekit.table.frame import Array
from tablekit.table.learned_deck import LearnedDeck, learnable
from tablekit.vision.codes.reader import Box
from tablekit.vision.learned import outlines
from tablekit.vision.learned.deck_looks import DeckLooks
from tablekit.vision.learned.deck_numerals import DeckNumerals, NumeralMatch
from tablekit.vision.learned.keypoints import Keypoints
from tablekit.vision.learned.matcher import Match, Matcher
from tablekit.vision.learned.numeral_search import NumeralSearch
from tablekit.vision.learned.patch import CARD_LONG_MM, CARD_SHORT_MM, Picture, corners_of, hue_planes
from tablekit.vision.learned.view import SEARCHED_PX, View
from tablekit.vision.quads import cross, is_mirrored, mapped, scaling, sides_px

_SHAPE = CARD_SHORT_MM / CARD_LONG_MM
_ANY_SIZE_PX, _PRINT_OF_ANY_SIZE_PX = (44, 100), (40, 110)
_LEAST_OUTLINE, _LEAST_ROUGH = 0.2, 0.6
_NEARLY_SQUARE = 0.8
_LIKE_A_CARD = 0.85
_FOR_AN_OUTLINE, _FOR_FEATURES = 0.42, 0.2
_WORTH_A_NUMERAL = 0.08  # of that credit
_OUTLINES_IN_ONE_PLACE = 8
_TRIES_IN_ONE_PLACE, _MOST_FAILURES = 3, 12
_LARGEST_FOR_FEATURES_PX = 1_000_000


class KnownDeck:
    """All that is known of one learned deck's cards."""

    def __init__(self, deck: LearnedDeck, specs: Sequence[CardSpec]) -> None:
        self.deck = looks = DeckLooks(learnable(specs), deck.pictures)
        self.matcher, self.keypoints = Matcher(looks), Keypoints(looks.looks)
        self.numerals = DeckNumerals(learnable(specs), deck.pictures)


class Search:
    """The cards found so far in one picture. Straight edges are tried first, as they cost less than features."""

    def __init__(
        self, finder: KnownDeck, picture: Picture, taken: Sequence[Array] = (), is_mirrored: bool = False
    ) -> None:
        self.plane: Array | None = None  # while it is set, edges and print are sought as from straight above
        self.matches: list[Match | NumeralMatch] = []
        self._like_a_look: list[Array] = []
        self._numerals = NumeralSearch(finder.numerals, finder.deck, picture)
        self._finder, self._picture, self._is_mirrored = finder, picture, is_mirrored
        self._taken = list(taken)
        self._failed: list[Array] = []

    @property
    def unsure(self) -> list[Array]:
        """What is like some card or has a numeral, and was not read."""
        return self._still_free([*self._like_a_look, *self._numerals.unsure])

    @property
    def strangers(self) -> list[Array]:
        """Whole outlines of a card's shape, with nothing on them that the kit knows."""
        return self._still_free([*self.unsure, *self._numerals.strangers])[len(self.unsure) :]

    def read_unsure_again(self) -> None:
        self._try_numerals(self._numerals.read_again())

    def by_shape(self, box: Box, long_px: float, new: Array) -> None:
        """`new` is a mask of the box, at any size, of what must be explained. A card by itself makes a patch of it."""
        scale = (box[2] - box[0]) / new.shape[1]
        to_picture = np.array([(1, 0, box[0]), (0, 1, box[1]), (0, 0, 1)]) @ scaling(scale)
        long_px /= scale
        upright = corners_of(_SHAPE * long_px, long_px) + 0.5 - (_SHAPE * long_px / 2, long_px / 2)
        quads = []
        for outline in cv2.findContours(new, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            middle, (wide, tall), angle_deg = cv2.minAreaRect(outline)
            if 0.8 < max(wide, tall) / long_px < 1.3 and 0.55 < min(wide, tall) / max(wide, tall) < 0.85:
                turn = cv2.getRotationMatrix2D((0, 0), -angle_deg - 90 * (wide > tall), 1)[:, :2]
                quads.append(upright @ turn.T + middle)
        if quads:
            self._try_both_ways(mapped(np.array(quads), to_picture), np.full(len(quads), _FOR_FEATURES))

    def by_edges(self, box: Box, long_px: float, new: Array | None = None) -> None:
        if view := self._view(box, long_px):
            self._try_edges(view, None if new is None else view.mask_of(box, new))

    def by_coloured_edges(self, box: Box, long_px: float, new: Array | None = None) -> None:
        """Finds the edges between colours that are equally bright."""
        if view := self._view(box, long_px):
            for hue in hue_planes(self._picture.straightened(view.to_picture, view.grey.shape[::-1])):
                self._try_edges(View(hue, view.to_picture), None if new is None else view.mask_of(box, new))

    def by_print(self, box: Box, long_px: float, new: Array | None = None) -> None:
        if view := self._view(box, long_px):
            mask = view.outside(self._taken)
            if new is not None:
                mask[view.mask_of(box, cv2.dilate(new, np.ones((3, 3), np.uint8))) <= new.max() / 2] = 0
            self._try_print(view, mask, (0.7 * SEARCHED_PX, 1.4 * SEARCHED_PX))

    def every_way(self, box: Box, long_px: float) -> None:
        for way in (self.by_edges, self.by_coloured_edges, self.by_print):
            way(box, long_px)

    def edges_at_any_size(self, level: int) -> None:
        self._try_any_size(View(self._picture.halved(level), scaling(2**level)))

    def coloured_edges_at_any_size(self, level: int) -> None:
        if self._picture.halved(level).size <= _LARGEST_FOR_FEATURES_PX:
            for hue in hue_planes(self._picture.reduced(2**level)):
                self._try_any_size(View(hue, scaling(2**level)))

    def print_at_any_size(self, level: int) -> None:
        if (view := View(self._picture.halved(level), scaling(2**level))).grey.size <= _LARGEST_FOR_FEATURES_PX:
            self._try_print(view, view.outside(self._taken), _PRINT_OF_ANY_SIZE_PX)

    def has_a_card_at(self, point: Array, only_read: bool = False) -> bool:
        cards = (*(match.corners for match in self.matches), *(() if only_read else self.unsure))
        return any(cv2.pointPolygonTest(corners, point.tolist(), measureDist=False) > 0 for corners in cards)

    def _view(self, box: Box, long_px: float) -> View | None:
        if self.plane is None:
            return View.reduced(self._picture, box, long_px)
        return View.from_above(self._picture, box, self.plane)

    def _try_any_size(self, view: View) -> None:
        quads = outlines.of_any_size(outlines.segments_in(view.grey, 14), _SHAPE, _ANY_SIZE_PX)
        # At a slant, a card's long side may look the shorter.
        short, long = (np.linalg.norm(quads[:, side] - quads[:, 0], axis=1) for side in (1, 3))
        self._try_outlines(view, np.vstack([quads, np.roll(quads[short > _NEARLY_SQUARE * long], 1, axis=1)]))

    def _try_edges(self, view: View, new: Array | None) -> None:
        quads = outlines.of_one_size(outlines.segments_in(view.grey, 0.16 * SEARCHED_PX), _SHAPE, SEARCHED_PX)
        if new is not None and len(quads):
            # A card's middle has about as much that is new round it as any place nearby has.
            around = cv2.blur(new, (SEARCHED_PX * 2 // 3,) * 2)
            most = cv2.dilate(around, np.ones((SEARCHED_PX // 2,) * 2, np.uint8))
            xs, ys = np.clip(quads.mean(1), 0, np.array(new.shape[::-1]) - 1).astype(int).T
            quads = quads[around[ys, xs] > 0.6 * most[ys, xs]]
        self._try_outlines(view, quads)

    def _try_outlines(self, view: View, quads: Array) -> None:
        quads = quads[self._is_free(view.in_picture(quads))]
        if len(quads := quads[outlines.distinct(quads, 4)]):
            quads, shown = outlines.fitted(view.grey, quads, 5)
            outlined = np.sort(shown, axis=1)[:, 1:].mean(1)
            kept = np.argsort(-outlined)[: (outlined > _LEAST_OUTLINE).sum()]
            kept = kept[outlines.distinct(quads[kept], 1.5)]
            kept = kept[outlines.first_in_each_place(quads[kept], SEARCHED_PX / 4, _OUTLINES_IN_ONE_PLACE)]
            self._try_both_ways(view.in_picture(quads[kept]), _FOR_AN_OUTLINE * shown[kept].min(1))

    def _try_both_ways(self, quads: Array, credit: Array) -> None:
        """A look is the surer, but is slow to rule out. So while faces are unlearned, numerals come first."""
        quads = self._facing(quads)
        # A frame in the print is as clear as the card's own edge, and smaller.
        best_first = np.argsort(-credit * sides_px(quads) ** 0.5)
        clear = quads[best_first[credit[best_first] >= _WORTH_A_NUMERAL]]
        if self._finder.deck.is_whole:
            self._try(quads, credit)
            self._try_numerals(clear)
        else:
            self._try_numerals(clear, between=lambda: self._try(quads, credit))

    def _try_numerals(self, quads: Array, between: Callable[[], None] = lambda: None) -> None:
        for match in self._numerals.new_faces(quads, self._is_free):
            self._take(match)
        between()
        for match in self._numerals.second_opinions(self._is_free):
            self._take(match)

    def _take(self, match: Match | NumeralMatch) -> None:
        self.matches.append(match)
        self._taken.append(match.corners)

    def _facing(self, quads: Array) -> Array:
        return np.where((is_mirrored(quads) != self._is_mirrored)[:, None, None], quads[:, (1, 0, 3, 2)], quads)

    def _still_free(self, quads: list[Array]) -> list[Array]:
        kept: list[Array] = []
        for quad in quads:
            kept += [quad] * bool(self._is_free(quad[None])[0] and not _near(quad, kept, 0.5))
        return kept

    def _try_print(self, view: View, mask: Array, long_px: tuple[float, float]) -> None:
        if self._is_mirrored != view.is_mirrored:
            quads = self._finder.keypoints.quads_in(cv2.flip(view.grey, 1), cv2.flip(mask, 1), long_px)
            quads = quads * (-1, 1) + (mask.shape[1] - 1, 0)
        else:
            quads = self._finder.keypoints.quads_in(view.grey, mask, long_px)
        if long_px != _PRINT_OF_ANY_SIZE_PX:
            # A few features tell a card's size less well than its neighbours do.
            middles, sizes = quads.mean(1, keepdims=True), np.linalg.norm(quads[:, 3] - quads[:, 0], axis=1)
            quads = np.vstack([quads, middles + (quads - middles) * (SEARCHED_PX / sizes)[:, None, None]])
        self._try(view.in_picture(quads), np.full(len(quads), _FOR_FEATURES))

    def _try(self, quads: Array, credit: Array) -> None:
        """`credit` is added to each quad's likeness to some card."""
        is_free = self._is_free(quads)
        quads, credit = self._facing(quads[is_free].astype(np.float32)), credit[is_free]
        if not len(quads):
            return
        matcher = self._finder.matcher
        rough = self._finder.deck.roughly(self._picture, quads)
        scores = rough.max((1, 2)) + credit
        earlier, self._failed = self._failed, []
        failures, is_free = 0, np.ones(len(quads), bool)
        for place in np.argsort(-scores).tolist():
            if scores[place] < _LEAST_ROUGH or failures > _MOST_FAILURES + len(self.matches):
                break
            quad = quads[place]
            if not is_free[place] or _is_tried_enough(quad, self._failed, 1) or _is_tried_enough(quad, earlier, 2):
                continue
            match = matcher.identify(self._picture, quad, rough[place])
            if match and self._is_free(match.corners[None])[0]:
                self._take(match)
                is_free = self._is_free(quads)
                continue
            if scores[place] < _LIKE_A_CARD:
                failures += not _near(quad, self._failed, 0.3)
            else:
                self._like_a_look.append(quad)
            self._failed.append(quad)
        self._failed += earlier

    def _is_free(self, quads: Array) -> Array:
        """Which quads lie in the picture, with their middles on no card that is known."""
        middles = quads.mean(1)
        is_free = (middles > 0).all(1) & (middles < self._picture.grey.shape[::-1]).all(1)
        if self._taken:
            taken = np.array(self._taken)
            offsets = middles[:, None] - taken.mean(1)
            short, long = taken[:, 1] - taken[:, 0], taken[:, 3] - taken[:, 0]
            furthest = np.maximum(np.abs(cross(offsets, short)), np.abs(cross(offsets, long)))
            is_free &= (furthest > 0.45 * np.abs(cross(short, long))).all(1)
        return np.asarray(is_free)


def long_side_px(quad: Array) -> float:
    return (math.dist(quad[0], quad[3]) + math.dist(quad[1], quad[2])) / 2


def _near(quad: Array, others: list[Array], share: float) -> list[Array]:
    """Those of about its size whose middles are within that share of its long side."""
    if not others:
        return []
    stack, long_px = np.array(others), long_side_px(quad)
    sizes = np.linalg.norm(stack[:, 3] - stack[:, 0], axis=1) / long_px
    is_near = np.linalg.norm(stack.mean(1) - quad.mean(0), axis=1) < share * long_px
    return list(stack[is_near & (sizes > 0.75) & (sizes < 1.33)])


def _is_tried_enough(quad: Array, failed: list[Array], searches: int) -> bool:
    """Whether this quad has been tried, or its place has had the tries of that many searches."""
    near = _near(quad, failed, 0.3)
    is_same = any(np.abs(np.sort(quad, 0) - np.sort(other, 0)).max() < 0.02 * long_side_px(quad) for other in near)
    return is_same or len(near) >= searches * _TRIES_IN_ONE_PLACE
