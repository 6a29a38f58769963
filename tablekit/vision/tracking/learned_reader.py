"""Reads a learned deck in a camera's frames, at little cost where nothing has changed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from tablekit.table.card import CardSpec, Role
from tablekit.table.frame import Array
from tablekit.vision.codes.crystal import hue_of
from tablekit.vision.codes.reader import Box, box_holds
from tablekit.vision.learned import covers
from tablekit.vision.learned.compare import compare
from tablekit.vision.learned.deck_numerals import NumeralMatch, true_corners
from tablekit.vision.learned.finder import Finder, at_every_size
from tablekit.vision.learned.look import correlation
from tablekit.vision.learned.matcher import Match
from tablekit.vision.learned.patch import Patch, Picture, levelled
from tablekit.vision.learned.ranking import Candidate
from tablekit.vision.learned.search import Search, long_side_px
from tablekit.vision.learned.tiles import TileMatch
from tablekit.vision.quads import HALF, box_corners, homographies, lifted, sample
from tablekit.vision.sighting import Sighting
from tablekit.vision.tracking.face_pictures import FacePictures
from tablekit.vision.tracking.foreground import Found
from tablekit.vision.tracking.from_above import FromAbove
from tablekit.vision.tracking.motion import Motion
from tablekit.vision.tracking.steady_frame import SteadyFrame
from tablekit.vision.tracking.table_map import TableMap
from tablekit.vision.tracking.unsearched import LEAST_NEW_MM2, NewPrint, read_part

_CARD_MM, _RIM_MM, _MARGIN_MM = 63, 2, 12
_FIRST_RETRY_S = 0.5  # a card that cannot be told is tried again as the light changes, each time half as often
_GLANCE = (40, 60)
_GLANCE_PLACES = lifted(np.dstack(np.meshgrid(*(np.linspace(-0.88, 0.88, count) * HALF for count in _GLANCE))))
_UNCHANGED = 0.8  # the most that any small part may differ from when the card was read
_SAME_BACK, _SAME_BACK_AT_REST = 0.8, 0.62  # correlations. The edge of a shadow lowers them
_STILL_THERE = 0.3
_CLEAR_SIDE, _NUDGED = 0.8, 0.025  # shares of a side
_UNMEASURED_MARGIN_MM = 50
_WIDEST_CRYSTAL = 0.8  # of a card's width, with its shadow


class Searched(NamedTuple):
    """The cards that were new in a box, and the corners of those that could not be told."""

    sightings: list[Sighting]
    unsure: list[Array]


class _Retry(NamedTuple):
    due_s: float
    waited_s: float
    corners: Array


class LearnedReader:
    """Takes and gives steady pixels. A card that looks just as it did when it was read is not read again."""

    def __init__(self, finder: Finder, motion: Motion, table_map: TableMap) -> None:
        self.finder, self._motion, self._map = finder, motion, table_map
        self._quick_checks: WeakKeyDictionary[Sighting, Array] = WeakKeyDictionary()
        self._crystals: WeakKeyDictionary[Sighting, tuple[Array, str | None]] = WeakKeyDictionary()
        self._new_print = NewPrint(motion)
        self._retries: list[_Retry] = []
        self._noted, self._was_measured = 0, False
        self.pictures = FacePictures(motion, table_map)

    def use(self, finder: Finder) -> None:
        """The same deck, which may have learned a card that lies there unread."""
        if finder is not self.finder:
            if len(finder.tiles) > len(self.finder.tiles):
                self._search_everywhere()
            self.finder = finder
            self._retry_now()

    def read_at(self, steady: SteadyFrame, expected: Sighting, closely: bool) -> Sighting | None:
        """Unless `closely`, only an unchanged view counts."""
        before, glance = self._quick_checks.get(expected), _glance(steady, expected)
        if before is not None and _is_unchanged(glance, before):
            return expected
        # A back has no number that a small change could alter.
        least = _SAME_BACK_AT_REST if closely else _SAME_BACK
        if before is not None and expected.spec.role is Role.BACK and correlation(glance, before) > least:
            return expected
        if not closely:
            return None
        above = self._above(steady, expected)
        if not (match := self._match_at(above.picture, above.pixels(expected.corners), expected.spec)):
            return None
        self.trust(steady, seen := self._sighting(steady, above, match))
        if seen.spec is expected.spec and np.abs(seen.quad - expected.quad).max() < 0.7 * seen.px_per_mm:
            self._quick_checks[expected] = glance
            return expected
        return seen

    def _match_at(self, picture: Picture, corners: Array, spec: CardSpec) -> Match | NumeralMatch | TileMatch | None:
        finder, deck = self.finder, self.finder.deck
        if spec.role is Role.TILE:
            return next((look.fitted(picture, corners) for look in finder.tiles if look.spec is spec), None)
        if spec in deck.specs:
            if deck.roughly(picture, corners[None])[0, (index := deck.specs.index(spec))].max() < _STILL_THERE:
                return None
            if match := finder.matcher.match(Patch(picture, corners), Candidate(index, False)):
                return match
        if spec.role is Role.BACK or not finder.numerals.are_its_numbers:
            return None
        read = finder.numerals.read(picture, corners, spec)
        if not (isinstance(read, NumeralMatch) and read.spec is spec):
            return None
        # The corners that it was found by are kept unless it has been nudged.
        moved, shown = true_corners(picture, read.corners)
        is_nudged = shown.min() > _CLEAR_SIDE and np.abs(moved - read.corners).max() > _NUDGED * long_side_px(moved)
        return replace(read, corners=moved) if is_nudged else read

    def trust(self, steady: SteadyFrame, seen: Sighting) -> None:
        """Has a card that was found in another way read again for as long as it looks the same."""
        self._quick_checks[seen] = _glance(steady, seen)

    def forget(self, outline_px: Array) -> None:
        self._new_print.forget(outline_px)

    def offer(self, cells: Array) -> None:
        self._new_print.offer(cells)

    def search(self, steady: SteadyFrame, known: Sequence[Sighting], found: Found) -> list[Searched]:
        """Looks round the print that has come to rest since the last search. `found` must be up to date."""
        done: list[Searched] = []
        if self._map.is_measured and not self._was_measured:
            self._search_everywhere()  # far more is found once the size of a card is known
        self._was_measured = self._map.is_measured
        if (noted := len(self.finder.numerals.reader.cards_noted)) != self._noted:
            self._noted = noted
            self._retry_now()  # another card may have shown the way up
        retried = [retry for retry in self._retries if retry.due_s <= steady.at_s]
        self._retries = [retry for retry in self._retries if retry.due_s > steady.at_s]
        for retry in retried:
            self._new_print.retry(retry.corners)
        for box, new in self._new_print.places(known, found, self._map.px_per_mm):
            taken = [*known, *(seen for searched in done for seen in searched.sightings)]
            done.append(searched := self._search_box(steady, box, new, taken, found.arms))
            waits_s = (2 * each.waited_s for each in retried if box_holds(box, each.corners.mean(0, keepdims=True)))
            wait_s = max(waits_s, default=_FIRST_RETRY_S)
            self._retries = [each for each in self._retries if not box_holds(box, each.corners.mean(0, keepdims=True))]
            self._retries += [_Retry(steady.at_s + wait_s, wait_s, corners) for corners in searched.unsure]
        return done

    def crystal_on(self, steady: SteadyFrame, back: Sighting) -> str | None:
        """A bought back has no spot for it, so it is whatever round thing differs from the back's look."""
        glance = _glance(steady, back)
        before, crystal = self._crystals.get(back, (None, None))
        if before is None or not (_is_unchanged(glance, before) or _is_only_relit(glance, before)):
            crystal = self._find_crystal(steady, back)
        self._crystals[back] = glance, crystal
        return crystal

    def _search_box(
        self, steady: SteadyFrame, box: Box, new_cells: Array, taken: Sequence[Sighting], arms: Array
    ) -> Searched:
        is_measured, outline = self._map.is_measured, box_corners(box)
        if not is_measured:  # so a card may be far larger than the box allows for
            grown = outline + np.sign(outline - outline.mean(0)) * _UNMEASURED_MARGIN_MM * self._map.px_per_mm
            outline = np.clip(grown, 0, self._motion.thumbnail.size_px)
        above = FromAbove(steady, outline, self._map.to_table)
        new, shrink = above.mask(new_cells, box, self._motion.cell_px)
        search = Search(self.finder, above.picture, [above.pixels(read_part(seen)) for seen in taken])
        is_explained = is_measured and self._search_at_scale(search, above, new, shrink, new_cells)
        tiles = [] if is_explained else self.finder.tiles_in(above.picture, above.px_per_mm * is_measured, taken)
        tiles = [tile for tile in tiles if not search.has_a_card_at(tile.corners.mean(0), only_read=True)]
        if not (search.matches or search.unsure or any(not seen.is_bought_tile for seen in taken)):
            known = [*(above.pixels(seen.corners) for seen in taken), *(tile.corners for tile in tiles)]
            at_every_size(search := Search(self.finder, above.picture, known), above.picture, is_thorough=False)
        covered = [match for match in search.matches if self._is_under(arms, above, match)]
        matches = [*(match for match in search.matches if match not in covered), *tiles]
        sightings = [self._sighting(steady, above, match) for match in matches]
        strangers = search.strangers if is_measured and not self.finder.deck.is_whole else []
        unread = [quad for quad in (*search.unsure, *strangers) if not any(_holds(tile, quad) for tile in tiles)]
        for corners in map(above.steady_px, unread):
            if not arms[self._motion.window(corners)].any():
                self.pictures.add(steady, corners, None)
        unsure = [*unread, *(each.corners for each in covered)]
        in_view = [seen for seen in sightings if steady.holds(seen.outline(-_RIM_MM))]
        return Searched(in_view, [*map(above.steady_px, unsure)])

    def _search_at_scale(self, search: Search, above: FromAbove, new: Array, shrink: float, new_cells: Array) -> bool:
        """Returns whether the cards that it finds explain all that is new."""
        whole, long_px = (0, 0, *above.size), _CARD_MM * above.px_per_mm
        ways: list[Callable[[Box, float, Array], None]] = [search.by_shape, search.by_edges]
        # Features are slow to find over a whole patterned table, where edges show in any case.
        ways += [search.by_print] * (cv2.countNonZero(new_cells) < self._motion.pattern.size / 4)
        for way in (*ways, search.by_coloured_edges):
            way(whole, long_px, new)
            for match in search.matches:
                around = match.corners + (match.corners - match.corners.mean(0)) * 0.4
                cv2.fillConvexPoly(new, (around / shrink).astype(np.int32), (0,))
            if cv2.countNonZero(new) * (shrink / above.px_per_mm) ** 2 < LEAST_NEW_MM2:
                return True
        return False

    def _search_everywhere(self) -> None:
        self._new_print.offer(np.full_like(self._motion.pattern, 255))

    def _retry_now(self) -> None:
        self._retries = [each._replace(due_s=0, waited_s=_FIRST_RETRY_S / 2) for each in self._retries]

    def _is_under(self, arms: Array, above: FromAbove, match: Match | NumeralMatch) -> bool:
        """A finger may hide one digit of a numeral."""
        return isinstance(match, NumeralMatch) and bool(
            arms[self._motion.window(above.steady_px(match.numeral_px))].any()
        )

    def _find_crystal(self, steady: SteadyFrame, back: Sighting) -> str | None:
        above, deck = self._above(steady, back), self.finder.deck
        patch = Patch(above.picture, above.pixels(back.corners))
        colour = patch.colour(patch.warp)
        comparison = compare(colour, deck.looks[deck.specs.index(back.spec)])
        middle = cv2.erode(covers.crystal(comparison, colour).astype(np.uint8), np.ones((11, 11), np.uint8)) > 0
        if not middle.any():
            return None
        return hue_of(np.median(colour[middle], axis=0) / comparison.white / self._motion.white)

    def _above(self, steady: SteadyFrame, card: Sighting) -> FromAbove:
        return FromAbove(steady, card.outline(_MARGIN_MM), self._map.to_table)

    def _sighting(self, steady: SteadyFrame, above: FromAbove, match: Match | NumeralMatch | TileMatch) -> Sighting:
        seen = Sighting.by_look(match.spec, above.steady_px(match.corners))
        if not isinstance(match, NumeralMatch):  # which must be read again in another frame
            self.trust(steady, seen)
        return seen


def _holds(tile: TileMatch, quad: Array) -> bool:
    return cv2.pointPolygonTest(tile.corners, quad.mean(0).tolist(), measureDist=False) > 0


def _glance(steady: SteadyFrame, seen: Sighting) -> Array:
    grey = sample(steady.frame.luma, homographies(steady.pixels(seen.corners)[None]), _GLANCE_PLACES)
    return levelled(cv2.blur(grey.reshape(_GLANCE[::-1]), (3, 3)), 0.6)


def _is_unchanged(glance: Array, before: Array) -> bool:
    return bool(cv2.blur((glance - before) ** 2, (5, 5)).max() < _UNCHANGED)


def _is_only_relit(glance: Array, before: Array) -> bool:
    """A crystal changes one small patch. A shadow's edge runs across the card."""
    changed = cv2.threshold(cv2.blur((glance - before) ** 2, (5, 5)), _UNCHANGED / 2, 1, cv2.THRESH_BINARY)[1]
    return max(cv2.boundingRect(changed.astype(np.uint8))[2:]) > _WIDEST_CRYSTAL * _GLANCE[0]
