"""Reads a learned deck in a camera's frames, at little cost where nothing has changed."""

from collections.abc import Callable, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from tablekit.table.card import Role
from tablekit.table.frame import Array
from tablekit.vision.codes.crystal import hue_of
from tablekit.vision.codes.reader import Box, box_holds
from tablekit.vision.learned import covers
from tablekit.vision.learned.compare import compare
from tablekit.vision.learned.look import correlation
from tablekit.vision.learned.matcher import Match
from tablekit.vision.learned.patch import Patch, levelled
from tablekit.vision.learned.ranking import Candidate
from tablekit.vision.learned.search import Finder, Search
from tablekit.vision.quads import HALF, box_corners, homographies, lifted, sample
from tablekit.vision.sighting import Sighting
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
        deck, above = self.finder.deck, self._above(steady, expected)
        index, corners = deck.specs.index(expected.spec), above.pixels(expected.corners)
        if deck.roughly(above.picture, corners[None])[0, index].max() < _STILL_THERE:
            return None
        match = self.finder.matcher.match(Patch(above.picture, corners), Candidate(index, False))
        if not match:
            return None
        seen = self._sighting(steady, above, match)
        if seen.spec is expected.spec and np.abs(seen.quad - expected.quad).max() < 0.7 * seen.px_per_mm:
            self._quick_checks[expected] = glance
            return expected
        return seen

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
        retried = [retry for retry in self._retries if retry.due_s <= steady.at_s]
        self._retries = [retry for retry in self._retries if retry.due_s > steady.at_s]
        for retry in retried:
            self._new_print.retry(retry.corners)
        for box, new in self._new_print.places(known, found, self._map.px_per_mm):
            taken = [*known, *(seen for searched in done for seen in searched.sightings)]
            done.append(searched := self._search_box(steady, box, new, taken))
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

    def _search_box(self, steady: SteadyFrame, box: Box, new_cells: Array, taken: Sequence[Sighting]) -> Searched:
        above = FromAbove(steady, box_corners(box), self._map.to_table)
        whole, long_px = (0, 0, *above.size), _CARD_MM * above.px_per_mm
        new, shrink = above.mask(new_cells, box, self._motion.cell_px)
        search = Search(self.finder, above.picture, [above.pixels(read_part(seen)) for seen in taken])
        ways: list[Callable[[Box, float, Array], None]] = [search.by_shape, search.by_edges]
        # Features are slow to find over a whole patterned table, where edges show in any case.
        ways += [search.by_print] * (cv2.countNonZero(new_cells) < self._motion.pattern.size / 4)
        for way in (*ways, search.by_coloured_edges):
            way(whole, long_px, new)
            for match in search.matches:
                around = match.corners + (match.corners - match.corners.mean(0)) * 0.4
                cv2.fillConvexPoly(new, (around / shrink).astype(np.int32), (0,))
            if cv2.countNonZero(new) * (shrink / above.px_per_mm) ** 2 < LEAST_NEW_MM2:
                break
        sightings = [self._sighting(steady, above, match) for match in search.matches]
        in_view = [seen for seen in sightings if steady.holds(seen.outline(-_RIM_MM))]
        return Searched(in_view, [above.steady_px(corners) for corners in search.unsure])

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

    def _sighting(self, steady: SteadyFrame, above: FromAbove, match: Match) -> Sighting:
        seen = Sighting.by_look(match.spec, above.steady_px(match.corners))
        self._quick_checks[seen] = _glance(steady, seen)
        return seen


def _glance(steady: SteadyFrame, seen: Sighting) -> Array:
    grey = sample(steady.frame.luma, homographies(steady.pixels(seen.corners)[None]), _GLANCE_PLACES)
    return levelled(cv2.blur(grey.reshape(_GLANCE[::-1]), (3, 3)), 0.6)


def _is_unchanged(glance: Array, before: Array) -> bool:
    return bool(cv2.blur((glance - before) ** 2, (5, 5)).max() < _UNCHANGED)


def _is_only_relit(glance: Array, before: Array) -> bool:
    """A crystal changes one small patch. A shadow's edge runs across the card."""
    changed = cv2.threshold(cv2.blur((glance - before) ** 2, (5, 5)), _UNCHANGED / 2, 1, cv2.THRESH_BINARY)[1]
    return max(cv2.boundingRect(changed.astype(np.uint8))[2:]) > _WIDEST_CRYSTAL * _GLANCE[0]
