"""Where the picture has changed since it was last searched, in a way that could be a card."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.codes.reader import Box
from tablekit.vision.sighting import Sighting
from tablekit.vision.tracking.foreground import Found
from tablekit.vision.tracking.motion import CHANGE, Motion, Window

_FAINTEST_CHANGE, _FAINTEST_CONTRAST = 2.5, 1
_FAINT_EVERY_S, _FAINT_REST_S = 0.39, 0.15
_SMALL_TARGET_CELLS = 6
_LEAST_SEEDS = 0.1  # of a square about as wide as a target
_EDGE_MM = 7  # a card's edge shows as detail this far out
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class InView(NamedTuple):
    """The cards that are believed to show, and a way to make sure of one."""

    cards: Sequence[Sighting]
    is_there: Callable[[Sighting], bool]


class Changes:
    """A seed is a cell that could be part of a code. Boxes are drawn round those that no card in view explains."""

    def __init__(self, motion: Motion) -> None:
        self._motion = motion
        self._searched = motion.pattern.copy()
        self._checked = motion.pattern.copy()  # as it was at the last routine search
        self._is_all_searched = False  # and nothing has moved since
        self._faint_s = motion.at_s

    def boxes(self, margin_px: float, in_view: InView, found: Found, even_if_moving: bool) -> list[Box]:
        """Round what has changed and come to rest: at once if it looks like a code, and soon in any case."""
        motion, reach = self._motion, self._reach(margin_px)
        is_faint_due = motion.at_s - self._faint_s >= _FAINT_EVERY_S
        if self._is_all_searched and not motion.is_moving and not is_faint_due:
            return []
        self._is_all_searched = not motion.is_moving
        seeds = self._code_like(even_if_moving, reach, found.resting)
        if is_faint_due:
            self._faint_s = motion.at_s
            seeds = cv2.max(seeds, self._faint(found.arms, reach, in_view.cards))
        return self._boxes_round(seeds, reach, in_view)

    def routine_boxes(self, box: Box, margin_px: float, in_view: InView) -> list[Box]:
        """Round all in `box` that could be a code, and all that is not quite plain and is new since the last time."""
        motion, reach = self._motion, self._reach(margin_px)
        window, seeds = motion.window(np.reshape(box, (2, 2))), np.zeros_like(self._searched)
        is_new = motion.changed_since(self._checked, self._faintest(self._bright()))[window]
        faint = cv2.min(is_new, motion.fine_detail(_FAINTEST_CONTRAST)[window])
        seeds[window] = cv2.max(faint, _patches(motion.fine_detail()[window], reach))
        self._checked[window] = motion.pattern[window]
        return self._boxes_round(cv2.subtract(seeds, self._mask(in_view.cards)), reach, in_view._replace(cards=()))

    def mark_searched(self, window: Window = np.s_[:, :]) -> None:
        self._searched[window] = self._motion.pattern[window]

    def forget(self, window: Window | Array) -> None:
        """Has these cells searched again, whatever comes to lie there."""
        self._searched[window] = 0
        self._is_all_searched = False

    def _reach(self, margin_px: float) -> int:
        return max(1, round(margin_px / self._motion.cell_px))

    def _boxes_round(self, seeds: Array, reach: int, in_view: InView) -> list[Box]:
        least, pattern = _LEAST_SEEDS * reach * reach, self._motion.pattern
        if cv2.countNonZero(seeds) < least:
            return []
        # A card that lay wholly on cards in view would hide one of their codes.
        window_of = self._motion.window_of
        touched = [card for card in in_view.cards if seeds[window_of(card, whole_card=True)].any()]
        there = [card for card in touched if not seeds[window_of(card)].any() or in_view.is_there(card)]
        explained = cv2.min(seeds, self._mask(there))
        cv2.copyTo(pattern, explained, self._searched)
        unexplained = cv2.subtract(seeds, explained)
        if cv2.countNonZero(unexplained) < least:
            return []
        grown = cv2.dilate(seeds, np.ones((2 * reach + 1,) * 2, np.uint8))
        boxes = []
        for outline in cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, wide, tall = cv2.boundingRect(outline)
            window = np.s_[y : y + tall, x : x + wide]
            # Too few to be a code. They are not marked as searched, so that more may join them.
            if cv2.countNonZero(unexplained[window]) >= least:
                is_near = cv2.dilate(seeds[window], _NEIGHBOURS, iterations=2) > 0
                np.copyto(self._searched[window], pattern[window], where=is_near)
                left, top, right, bottom = (edge * self._motion.cell_px for edge in (x, y, x + wide, y + tall))
                boxes.append((left, top, right, bottom))
        return boxes

    def _mask(self, cards: Sequence[Sighting]) -> Array:
        return self._motion.mask_of(cards, _EDGE_MM)

    def _code_like(self, even_if_moving: bool, reach: int, resting: Array) -> Array:
        """Whatever has come to lie on the table is searched too, as shade or glare may have taken a code's contrast."""
        motion = self._motion
        changed = motion.changed_since(self._searched)
        if motion.is_moving and not even_if_moving:
            changed = cv2.subtract(changed, cv2.dilate(motion.just_moved, _NEIGHBOURS))
        if not cv2.countNonZero(changed):
            return changed
        return cv2.bitwise_and(changed, cv2.max(resting, _patches(motion.fine_detail(), reach)))

    def _faint(self, arms: Array, reach: int, cards: Sequence[Sighting]) -> Array:
        """Changes on bright paper just above the noise. Glare or faded toner can make a code this faint."""
        motion, bright = self._motion, self._bright()
        changed = cv2.bitwise_and(motion.changed_since(self._searched, self._faintest(bright)), bright)
        if not cv2.countNonZero(changed):
            return changed
        # The edge of a resting arm is such a change too. What is beside one waits until it has gone.
        busy = cv2.max(motion.moved_since(motion.at_s - _FAINT_REST_S), arms)
        # Where a card was, it may be the detail that has gone.
        changed = cv2.min(changed, cv2.max(_patches(motion.fine_detail(_FAINTEST_CONTRAST), reach), self._mask(cards)))
        return cv2.subtract(changed, cv2.dilate(busy, _NEIGHBOURS, iterations=3))

    def _bright(self) -> Array:
        return cv2.threshold(self._motion.grey, 0.6 * self._motion.white, 255, cv2.THRESH_BINARY)[1]

    def _faintest(self, bright: Array) -> float:
        return min(CHANGE, _FAINTEST_CHANGE + 2.5 * self._motion.noise(bright))


def _patches(detail: Array, reach: int) -> Array:
    """A code is a patch of detail, unless it is very small. The edge of a hand is only a line of it."""
    return cv2.erode(detail, _NEIGHBOURS) if reach > _SMALL_TARGET_CELLS else detail
