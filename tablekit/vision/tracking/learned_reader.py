"""Reads a learned deck in a camera's frames, at little cost where nothing has changed."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from tablekit.table.card import CardSpec, Role
from tablekit.table.frame import Array
from tablekit.vision.codes.reader import Box, box_holds
from tablekit.vision.learned.finder import Finder
from tablekit.vision.learned.look import correlation
from tablekit.vision.learned.patch import levelled
from tablekit.vision.quads import HALF, homographies, lifted, sample
from tablekit.vision.sighting import Sighting
from tablekit.vision.tracking.face_pictures import FacePictures
from tablekit.vision.tracking.foreground import Found
from tablekit.vision.tracking.learned_jobs import LearnedJobs, Read, Searched
from tablekit.vision.tracking.motion import Motion
from tablekit.vision.tracking.steady_frame import SteadyFrame
from tablekit.vision.tracking.table_map import TableMap
from tablekit.vision.tracking.unsearched import NewPrint
from tablekit.vision.tracking.worker import Worker

_FIRST_RETRY_S = 0.5  # a card that cannot be told is tried again as the light changes, each time half as often
_NUDGE_MM = 40
_GLANCE = (40, 60)
_GLANCE_PLACES = lifted(np.dstack(np.meshgrid(*(np.linspace(-0.88, 0.88, count) * HALF for count in _GLANCE))))
_UNCHANGED = 0.8  # the most that any small part may differ from when the card was read
_TILE_NOISE_POWER = 9.0
_SAME_BACK, _SAME_BACK_AT_REST = 0.8, 0.62  # correlations. The edge of a shadow lowers them
_WIDEST_CRYSTAL = 0.8  # of a card's width, with its shadow


class Results(NamedTuple):
    """What the worker has found since the last frame."""

    new: list[Sighting]
    read_again: list[Sighting]
    unsure: list[Array]


class _Retry(NamedTuple):
    due_s: float
    waited_s: float
    corners: Array


class LearnedReader:
    """Takes and gives steady pixels. A frame only glances at the cards. Any that has changed goes to the worker."""

    def __init__(self, finder: Finder, motion: Motion, table_map: TableMap, worker: Worker) -> None:
        self.finder, self._motion, self._map, self._worker = finder, motion, table_map, worker
        self._quick_checks: WeakKeyDictionary[Sighting, Array] = WeakKeyDictionary()
        self._failures: WeakKeyDictionary[Sighting, Array] = WeakKeyDictionary()
        self._crystals: WeakKeyDictionary[Sighting, tuple[Array, str | None]] = WeakKeyDictionary()
        self._new_print = NewPrint(motion)
        self._retries: list[_Retry] = []
        self._results = Results([], [], [])
        self._tiles: dict[CardSpec, tuple[Sighting, float]] = {}  # as each last lay, and when it was sought there
        self._noted, self._was_measured = 0, False
        self.being_read: list[Sighting] = []
        self.is_searching_everywhere = True
        self.pictures = FacePictures(motion, table_map)

    def use(self, finder: Finder) -> None:
        """The same deck, which may have learned a card that lies there unread."""
        if finder is not self.finder:
            if len(finder.tiles) > len(self.finder.tiles):
                self._search_everywhere()
            self.finder = finder
            self._retry_now()

    def take_results(self) -> Results:
        results, self._results = self._results, Results([], [], [])
        return results

    def read_at(self, steady: SteadyFrame, expected: Sighting, closely: bool) -> Sighting | None:
        """Only an unchanged view counts. With `closely`, any other is read in full, for a later frame."""
        before, glance = self._quick_checks.get(expected), _glance(steady, expected)
        if before is not None and _is_unchanged(glance, before):
            return expected
        # A back has no number that a small change could alter.
        least = _SAME_BACK_AT_REST if closely else _SAME_BACK
        if before is not None and expected.spec.role is Role.BACK and correlation(glance, before) > least:
            return expected
        failure = self._failures.get(expected)
        # Fingers that have not moved hide as much as they did.
        if closely and expected not in self.being_read and (failure is None or not _is_unchanged(glance, failure)):
            self.being_read.append(expected)
            finish = partial(self._finish_reading, steady, expected, glance)
            self._worker.start(expected, partial(self._jobs().read_at, expected), finish)
        return None

    def trust(self, steady: SteadyFrame, seen: Sighting) -> None:
        """Has a card that was found in another way read again for as long as it looks the same."""
        self._quick_checks[seen] = _glance(steady, seen)

    def forget(self, outline_px: Array) -> None:
        self._new_print.forget(outline_px)

    def follow_tiles(self, cards: Sequence[Sighting]) -> None:
        """One that has gone may be uncovered or put back where the first frame had it, which looks like no change."""
        motion, lying = self._motion, {seen.spec: seen for seen in cards if seen.is_bought_tile}
        self._tiles |= {spec: (seen, -math.inf) for spec, seen in lying.items()}
        for spec in self._tiles.keys() - lying.keys():
            seen, sought_s = self._tiles[spec]
            if motion.moved_s[motion.window(seen.outline())].max(initial=0) >= sought_s:
                self._new_print.retry(seen.outline(_NUDGE_MM))
                self._tiles[spec] = (seen, motion.at_s)

    def offer(self, cells: Array) -> None:
        self._new_print.offer(cells)

    def search(self, known: Sequence[Sighting], found: Found) -> None:
        """Looks round the print that has come to rest since the last search. `found` must be up to date."""
        if self._worker.has(self):
            return
        if self._map.is_measured and not self._was_measured:
            self._search_everywhere()  # far more is found once the size of a card is known
        self._was_measured, now_s = self._map.is_measured, self._motion.at_s
        retried = [retry for retry in self._retries if retry.due_s <= now_s]
        self._retries = [retry for retry in self._retries if retry.due_s > now_s]
        for retry in retried:
            self._new_print.retry(retry.corners)
        if places := self._new_print.places(known := [*known, *self.being_read], found, self._map.px_per_mm):
            finish = partial(self._finish_search, self._motion.thumbnail.steady, [box for box, _ in places], retried)
            self._worker.start(self, partial(self._jobs().search, places, known, found.arms), finish)
        else:
            self.is_searching_everywhere = False

    def read_crystal(self, steady: SteadyFrame, back: Sighting, tell: Callable[[str | None], None]) -> None:
        def finish(crystal: str | None) -> None:
            self._crystals[back] = glance, crystal
            tell(crystal)

        glance, (before, crystal) = _glance(steady, back), self._crystals.get(back, (None, None))
        if before is not None and (_is_unchanged(glance, before) or _is_only_relit(glance, before)):
            finish(crystal)
        else:
            self._worker.start("crystal", partial(self._jobs().crystal_on, back, self._motion.white), finish)

    def _jobs(self) -> LearnedJobs:
        table_map = self._map
        return LearnedJobs(
            self.finder, self._motion.thumbnail, table_map.to_table, table_map.px_per_mm, table_map.is_measured
        )

    def _finish_reading(self, steady: SteadyFrame, expected: Sighting, glance: Array, read: Read | None) -> None:
        self.being_read.remove(expected)
        if read is None:
            self._failures[expected] = glance
            return
        seen = read.sighting
        is_in_place = seen.spec is expected.spec and np.abs(seen.quad - expected.quad).max() < 0.7 * seen.px_per_mm
        self._results.read_again.append(seen := expected if is_in_place else seen)
        self.trust(steady, seen)

    def _finish_search(
        self, steady: SteadyFrame, boxes: Sequence[Box], retried: Sequence[_Retry], done: Sequence[Searched]
    ) -> None:
        def is_still(corners: Array) -> bool:
            return bool(self._motion.moved_s[self._motion.window(corners)].max(initial=0) <= steady.at_s)

        for box, searched in zip(boxes, done, strict=True):
            waits_s = (2 * each.waited_s for each in retried if box_holds(box, each.corners.mean(0, keepdims=True)))
            wait_s = max(waits_s, default=_FIRST_RETRY_S)
            self._retries = [each for each in self._retries if not box_holds(box, each.corners.mean(0, keepdims=True))]
            self._retries += [_Retry(steady.at_s + wait_s, wait_s, corners) for corners in searched.unsure]
            self._results.unsure.extend(filter(is_still, searched.unsure))
            for corners in searched.in_the_clear:
                self.pictures.add(steady, corners, None)
            for sighting, is_sure in searched.cards:
                self._results.new.append(sighting)
                if is_sure:
                    self.trust(steady, sighting)
        if (noted := len(self.finder.numerals.reader.cards_noted)) != self._noted:
            self._noted = noted
            self._retry_now()  # another card may have shown the way up

    def _search_everywhere(self) -> None:
        self._new_print.offer(np.full_like(self._motion.pattern, 255))
        self.is_searching_everywhere = True

    def _retry_now(self) -> None:
        self._retries = [each._replace(due_s=0, waited_s=_FIRST_RETRY_S / 2) for each in self._retries]
        self._failures.clear()


def _glance(steady: SteadyFrame, seen: Sighting) -> Array:
    grey = sample(steady.frame.luma, homographies(steady.pixels(seen.corners)[None]), _GLANCE_PLACES)
    smooth = cv2.blur(grey.reshape(_GLANCE[::-1]), (3, 3))
    # A plain tile may be as bright as the table, and then its noise would be raised to the strength of print.
    return levelled(smooth, 0.6, _TILE_NOISE_POWER) if seen.is_bought_tile else levelled(smooth, 0.6)


def _is_unchanged(glance: Array, before: Array) -> bool:
    return bool(cv2.blur((glance - before) ** 2, (5, 5)).max() < _UNCHANGED)


def _is_only_relit(glance: Array, before: Array) -> bool:
    """A crystal changes one small patch. A shadow's edge runs across the card."""
    changed = cv2.threshold(cv2.blur((glance - before) ** 2, (5, 5)), _UNCHANGED / 2, 1, cv2.THRESH_BINARY)[1]
    return max(cv2.boundingRect(changed.astype(np.uint8))[2:]) > _WIDEST_CRYSTAL * _GLANCE[0]
