"""Reads a learned deck in a camera's frames, at little cost where nothing has changed."""

from collections.abc import Callable, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from tablekit.core.table.card import Role
from tablekit.core.table.frame import Array, Frame
from tablekit.vision.codes.crystal import hue_of
from tablekit.vision.codes.reader import Box, box_holds
from tablekit.vision.learned import covers
from tablekit.vision.learned.compare import compare
from tablekit.vision.learned.look import correlation
from tablekit.vision.learned.matcher import Match
from tablekit.vision.learned.patch import Patch, Picture, levelled
from tablekit.vision.learned.ranking import Candidate
from tablekit.vision.learned.search import Finder, Search
from tablekit.vision.quads import HALF, homographies, lifted, sample
from tablekit.vision.sighting import Sighting
from tablekit.vision.tracking.background import Background
from tablekit.vision.tracking.motion import Motion
from tablekit.vision.tracking.new_print import LEAST_NEW_MM2, NewPrint
from tablekit.vision.tracking.table_map import TableMap

_CARD_MM = 63
_RETRY_S = 1.0  # a card that cannot be told is tried once more, in case a shadow was passing
_GLANCE = (40, 60)
_GLANCE_PLACES = lifted(np.dstack(np.meshgrid(*(np.linspace(-0.88, 0.88, count) * HALF for count in _GLANCE))))
_UNCHANGED = 0.8  # the most that any small part may differ from when the card was read
_SAME_BACK = 0.8
_STILL_THERE = 0.3


class Searched(NamedTuple):
    """The cards that were new in a box, and the corners of those that could not be told."""

    box: Box
    sightings: list[Sighting]
    unsure: list[Array]


class LearnedReader:
    """A card that looks just as it did when it was read is not read again."""

    def __init__(self, finder: Finder, motion: Motion, background: Background) -> None:
        self.finder, self._motion = finder, motion
        self._glances: WeakKeyDictionary[Sighting, Array] = WeakKeyDictionary()
        self._crystals: WeakKeyDictionary[Sighting, tuple[Array, str | None]] = WeakKeyDictionary()
        self._new_print = NewPrint(motion, background)
        self._retries: list[tuple[float, Array]] = []
        self._picture: tuple[Frame, Picture] | None = None

    def read_at(self, frame: Frame, expected: Sighting, closely: bool) -> Sighting | None:
        """Unless `closely`, only an unchanged view counts."""
        before, glance = self._glances.get(expected), _glance(frame, expected)
        if before is not None and _is_unchanged(glance, before):
            return expected
        # A back has no number that a small change could alter.
        if before is not None and expected.spec.role is Role.BACK and correlation(glance, before) > _SAME_BACK:
            return expected
        deck, picture = self.finder.deck, self._picture_of(frame)
        index = deck.specs.index(expected.spec)
        if not closely or deck.roughly(picture, expected.corners[None])[0, index].max() < _STILL_THERE:
            return None
        match = self.finder.matcher.match(Patch(picture, expected.corners), Candidate(index, False))
        if not match:
            return None
        seen = self._sighting(frame, match)
        if seen.spec is expected.spec and np.abs(seen.quad - expected.quad).max() < 0.7 * seen.px_per_mm:
            self._glances[expected] = glance
            return expected
        return seen

    def forget(self, outline_px: Array) -> None:
        self._new_print.forget(outline_px)

    def search(self, frame: Frame, known: Sequence[Sighting], table_map: TableMap) -> list[Searched]:
        """Looks round the print that has come to rest since the last search. The background must be up to date."""
        done: list[Searched] = []
        taken, long_px = [seen.corners for seen in known], _CARD_MM * table_map.px_per_mm
        retried = [corners for due_s, corners in self._retries if due_s <= frame.at_s]
        self._retries = [(due_s, corners) for due_s, corners in self._retries if due_s > frame.at_s]
        for corners in retried:
            self._new_print.retry(corners)
        for box, new in self._new_print.places(known, table_map.px_per_mm):
            search = Search(self.finder, self._picture_of(frame), taken, table_map.is_mirrored)
            ways: list[Callable[[Box, float, Array], None]] = [search.by_shape, search.by_edges]
            # Features are slow to find over a whole patterned table, where edges show in any case.
            ways += [search.by_print] * (cv2.countNonZero(new) < self._motion.pattern.size / 4)
            for way in (*ways, search.by_coloured_edges):
                way(box, long_px, new)
                if not self._is_left(new, search, box, table_map):
                    break
            taken += [match.corners for match in search.matches]
            if not any(box_holds(box, corners.mean(0, keepdims=True)) for corners in retried):
                self._retries += [(frame.at_s + _RETRY_S, corners) for corners in search.unsure]
            done.append(Searched(box, [self._sighting(frame, match) for match in search.matches], search.unsure))
        return done

    def _is_left(self, new: Array, search: Search, box: Box, table_map: TableMap) -> bool:
        """Clears from `new` what the cards that were found explain, and tells whether enough is left to be another."""
        for match in search.matches:
            around = match.corners + (match.corners - match.corners.mean(0)) * 0.4
            cv2.fillConvexPoly(new, ((around - box[:2]) / self._motion.cell_px).astype(np.int32), (0,))
        return cv2.countNonZero(new) * (self._motion.cell_px / table_map.px_per_mm) ** 2 >= LEAST_NEW_MM2

    def crystal_on(self, frame: Frame, back: Sighting) -> str | None:
        """A bought back has no spot for it, so it is whatever round thing differs from the back's look."""
        glance = _glance(frame, back)
        if back not in self._crystals or not _is_unchanged(glance, self._crystals[back][0]):
            self._crystals[back] = glance, self._find_crystal(frame, back)
        return self._crystals[back][1]

    def _find_crystal(self, frame: Frame, back: Sighting) -> str | None:
        patch, deck = Patch(self._picture_of(frame), back.corners), self.finder.deck
        colour = patch.colour(patch.warp)
        comparison = compare(colour, deck.looks[deck.specs.index(back.spec)])
        middle = cv2.erode(covers.crystal(comparison, colour).astype(np.uint8), np.ones((11, 11), np.uint8)) > 0
        if not middle.any():
            return None
        return hue_of(np.median(colour[middle], axis=0) / comparison.white / self._motion.white)

    def _sighting(self, frame: Frame, match: Match) -> Sighting:
        seen = Sighting.by_look(match.spec, match.corners)
        self._glances[seen] = _glance(frame, seen)
        return seen

    def _picture_of(self, frame: Frame) -> Picture:
        if not self._picture or self._picture[0] is not frame:
            self._picture = frame, Picture(frame.grey, frame.colour)
        return self._picture[1]


def _glance(frame: Frame, seen: Sighting) -> Array:
    grey = sample(frame.luma, homographies(seen.corners[None]), _GLANCE_PLACES).reshape(_GLANCE[::-1])
    return levelled(cv2.blur(grey, (3, 3)), 0.6)


def _is_unchanged(glance: Array, before: Array) -> bool:
    return bool(cv2.blur((glance - before) ** 2, (5, 5)).max() < _UNCHANGED)
