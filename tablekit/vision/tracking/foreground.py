"""What is on or over the table that is not a card in view: arms, covers, and objects on their way to joining it."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from tablekit.table.card import Role
from tablekit.table.frame import Array
from tablekit.vision.sighting import Sighting
from tablekit.vision.tracking import bunches
from tablekit.vision.tracking.arm_points import edge_of_view
from tablekit.vision.tracking.background import Background
from tablekit.vision.tracking.changed_cells import WIDEST_ARM_MM, Known, Parted, parted, width_cells
from tablekit.vision.tracking.motion import Motion, Window
from tablekit.vision.tracking.tracker import Track

FOOTPRINT_MARGIN_MM = 5
SETTLE_S = 0.25
_FINGERS_MM = 15  # past the edge of a card
_SMALLEST_ARM_MM2 = 900
_NARROWEST_MM = 24  # the strip that a hard shadow's edge has crossed is narrower
_PLAIN_SHARE = 0.7  # with more, it has no hand
_OUTLINED_SHARE = 0.25  # of its rim
_MOST_OF_THE_VIEW = 0.55
_SAME_SHARE = 0.8  # of two blobs that are one thing, a moment apart
_LEAST_REACH_MM = 60  # an arm that has come in less far holds nothing that is in play
# How long something must lie quite still before it joins the table.
_SPECK_S, _OBJECT_S, _ARM_S = 1.0, 2.5, 20.0
_OBJECT_ON_CARD_S, _ARM_ON_CARD_S = 30.0, 120.0
_BESIDE = np.ones((11, 11), np.uint8)
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class Blob(NamedTuple):
    """One thing that may be holding a card. An arm has `entries`: its cells at the edge of the view, as x, y."""

    window: Window
    mask: Array
    entries: Array


class Found:
    """What one frame shows. All but `blobs` and `bunches_px` are masks of cells."""

    def __init__(self, like: Array) -> None:
        self.strange = np.zeros_like(like)  # neither the table, nor light, nor a card in view
        self.covers = np.zeros_like(like)  # what may be hiding a card, with any change of light that touches it
        self.arms = np.zeros_like(like)
        self.resting = np.zeros_like(like)  # strange, and lying still
        self.unread = np.zeros_like(like)  # will join the table, unless a reader now finds a card there
        self.blobs: list[Blob] = []
        self.bunches_px = np.zeros((0, 2))  # points on cards that lie too close together to read
        self.is_settled = True


class Things:
    """Sorts the things in each frame, and lets light and lasting objects into the background."""

    def __init__(self, motion: Motion, background: Background) -> None:
        self._motion, self._background = motion, background
        self.found = Found(motion.grey)
        self._lying: set[Sighting] = set()
        self._buried: list[tuple[float, Sighting]] = []  # cards lately dropped, whose edges may show under others
        self._blobs_before: list[Blob] = []
        self._cell_mm = 1.0

    def update(self, tracks: Sequence[Track], raised: Sequence[Sighting], px_per_mm: float) -> Found:
        """The `raised` cards are above the table or tipped up, so something must be holding them."""
        motion, background, before = self._motion, self._background, self.found
        self._cell_mm, lying = motion.cell_px / px_per_mm, {track.sighting for track in tracks}
        self._buried = [pair for pair in self._buried if motion.at_s - pair[0] < _OBJECT_S]
        self._buried += [(motion.at_s, seen) for seen in self._lying - lying]
        self._lying, self._blobs_before = lying, before.blobs
        read, lost = (
            motion.mask_of([track.sighting for track in tracks if track.is_lost == is_lost], FOOTPRINT_MARGIN_MM)
            for is_lost in (False, True)
        )
        out_of_view = motion.thumbnail.out_of_view
        ignored = read if out_of_view is None else cv2.max(read, out_of_view)
        changed = background.changes_in(motion.thumbnail, ignored)
        self.found = found = Found(changed)
        if not cv2.countNonZero(changed):
            return found
        moving = motion.moved_since(motion.at_s - SETTLE_S)
        known = Known(read, lost, cv2.max(moving, cv2.min(before.covers, before.strange)))
        parts = parted(background, changed, known, self._cell_mm, motion.grey_noise)
        found.strange, found.is_settled = parts.things, False
        self._sort(parts, lost, motion.mask_of(raised, _FINGERS_MM))
        kept = cv2.max(cv2.dilate(found.covers, _NEIGHBOURS, iterations=2), lost)
        # Cells that have hardly changed are renewed too, or the seams between them would look like texture.
        light = cv2.bitwise_not(cv2.max(ignored, cv2.dilate(found.strange, _NEIGHBOURS)))
        due = cv2.subtract(changed, cv2.max(cv2.max(kept, light), motion.moved_since(motion.at_s - _SPECK_S)))
        # The smooth middle of an arm can look like light at rest, but its edges are near.
        light = cv2.subtract(light, cv2.max(lost, cv2.dilate(cv2.max(found.covers, moving), _BESIDE)))
        found.resting = cv2.subtract(found.strange, cv2.dilate(cv2.max(found.arms, moving), _NEIGHBOURS, iterations=2))
        background.take_in(cv2.max(light, cv2.min(due, before.unread)))
        found.unread = cv2.subtract(due, before.unread)
        return found

    def _sort(self, parts: Parted, lost: Array, held: Array) -> None:
        motion, found = self._motion, self.found
        closed = cv2.morphologyEx(parts.things, cv2.MORPH_CLOSE, _NEIGHBOURS, iterations=2)
        solid = cv2.morphologyEx(cv2.min(closed, cv2.dilate(parts.undecided, _NEIGHBOURS)), cv2.MORPH_OPEN, _NEIGHBOURS)
        least_cells = _SMALLEST_ARM_MM2 / self._cell_mm**2
        on_cards = cv2.max(lost, motion.mask_of([seen for _, seen in self._buried], FOOTPRINT_MARGIN_MM))
        # A tile is not read only if something lies on it, and that may be the cards.
        tiles = (seen for seen in self._lying if seen.spec.role is Role.TILE)
        under = cv2.subtract(lost, motion.mask_of(tiles, FOOTPRINT_MARGIN_MM))
        for outline in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, wide, tall = cv2.boundingRect(outline)
            if wide * tall < least_cells / 4:
                continue
            left, top = max(0, x - 2), max(0, y - 2)
            window = np.s_[top : y + tall + 2, left : x + wide + 2]
            blob = cv2.drawContours(
                np.zeros_like(solid[window]), [outline], 0, (255,), cv2.FILLED, offset=(-left, -top)
            )
            blob = cv2.min(blob, solid[window])
            if self._is_a_bunch(window, blob, cv2.subtract(blob, under[window])):
                found.bunches_px = np.vstack([found.bunches_px, bunches.points_px(motion, window, blob)])
                continue
            is_large = cv2.countNonZero(cv2.subtract(blob, on_cards[window])) >= least_cells
            if is_large and width_cells(blob) * self._cell_mm >= _NARROWEST_MM:
                self._sort_blob(window, blob, parts, lost[window], bool(cv2.countNonZero(blob & held[window])))
        found.covers = cv2.max(found.covers, found.arms)

    def _is_a_bunch(self, window: Window, blob: Array, unknown: Array) -> bool:
        motion = self._motion
        if motion.at_s - motion.moved_s[window][blob > 0].max() < SETTLE_S:
            return False
        is_printed = bunches.looks_printed(motion, window, unknown, list(self._lying))
        return is_printed and not len(self._entries(window, blob, self.found.arms, SETTLE_S))

    def _sort_blob(self, window: Window, blob: Array, parts: Parted, lost: Array, holds_a_card: bool) -> None:
        motion, found = self._motion, self.found
        rim = cv2.morphologyEx(blob, cv2.MORPH_GRADIENT, _NEIGHBOURS)
        is_on_a_card = cv2.countNonZero(cv2.min(blob, lost)) > 0
        if (
            cv2.mean(cv2.dilate(parts.outlined[window], _NEIGHBOURS), rim)[0] < 255 * _OUTLINED_SHARE
            and not is_on_a_card
        ):
            found.strange[window] = cv2.subtract(found.strange[window], cv2.dilate(blob, _NEIGHBOURS))
            return
        still_s = motion.at_s - motion.moved_s[window][cv2.max(blob, rim) > 0].max()
        is_wide = self._is_wide(blob)
        if still_s >= SETTLE_S and not is_wide and not self._has_own_edge(window, cv2.subtract(rim, lost)):
            mask = np.zeros_like(found.strange)
            mask[window] = cv2.subtract(cv2.dilate(blob, _NEIGHBOURS), lost)
            self._background.take_in(mask)
            return
        reach = _joined_to(window, blob, parts.undecided)
        entries = self._entries(window, blob, reach, still_s)
        entries = entries if len(entries) else self._former_entries(window, blob)
        is_a_hand = holds_a_card or len(entries) > 0
        if is_on_a_card:
            patience_s = _ARM_ON_CARD_S if len(entries) else _OBJECT_ON_CARD_S
        else:
            # Dark skin in warm light has the hue of a shadow.
            is_plain = not holds_a_card and cv2.mean(parts.by_outline[window], blob)[0] > 255 * _PLAIN_SHARE
            is_minor = is_wide or is_plain or self._is_at_the_margin(window, blob)
            patience_s = _SPECK_S if is_minor else _ARM_S if is_a_hand else _OBJECT_S
        if still_s < patience_s:
            found.covers[window] |= blob
            if len(entries):
                found.covers |= reach
            if not is_wide and (is_a_hand or still_s < _SPECK_S):
                found.blobs.append(Blob(window, blob, entries))
                if len(entries):
                    found.arms[window] |= blob

    def _entries(self, window: Window, blob: Array, reach: Array, still_s: float) -> Array:
        """A hand that moves has an arm, so if none is seen, it comes in through the changes that touch the hand."""
        edge = edge_of_view(self._motion.thumbnail)
        whole = np.zeros_like(reach)
        whole[window] = cv2.dilate(blob, _NEIGHBOURS)
        entries = edge[whole[edge[:, 1], edge[:, 0]] > 0]
        if len(entries) or still_s >= SETTLE_S:
            return np.asarray(entries)
        entries = edge[reach[edge[:, 1], edge[:, 0]] > 0]
        x, y, wide, tall = cv2.boundingRect(whole)
        apart = np.hypot(*(entries - (x + wide / 2, y + tall / 2)).T)
        return np.asarray(entries[[apart.argmin()]] if len(entries) else entries)

    def _former_entries(self, window: Window, blob: Array) -> Array:
        """A hand that stops is still a hand, though its sleeve may be too like the table to show any longer."""
        whole = np.zeros_like(self.found.arms)
        whole[window] = blob
        for old in self._blobs_before:
            shared = cv2.countNonZero(cv2.min(whole[old.window], old.mask))
            if shared > _SAME_SHARE * max(cv2.countNonZero(blob), cv2.countNonZero(old.mask)):
                return old.entries
        return np.zeros((0, 2), int)

    def _is_wide(self, blob: Array) -> bool:
        """Too large for arms, even for one that is near the camera."""
        whole = self.found.arms
        widest_cells = max(2 * WIDEST_ARM_MM / self._cell_mm, _MOST_OF_THE_VIEW * min(whole.shape))
        return cv2.countNonZero(blob) > _MOST_OF_THE_VIEW * whole.size or width_cells(blob) > widest_cells

    def _is_at_the_margin(self, window: Window, blob: Array) -> bool:
        margin, inner = round(_LEAST_REACH_MM / self._cell_mm) + 1, np.zeros_like(self.found.arms)
        inner[margin:-margin, margin:-margin] = 255
        return not cv2.countNonZero(cv2.min(blob, inner[window]))

    def _has_own_edge(self, window: Window, rim: Array) -> bool:
        """Whether something was added here. If something was removed, the edge is only in the background."""
        now, before = (
            cv2.morphologyEx(cv2.convertScaleAbs(picture[window]), cv2.MORPH_GRADIENT, _NEIGHBOURS)
            for picture in (self._background.seen, self._background.latest)
        )
        gained, lost = (sum(cv2.mean(cv2.subtract(*pair), rim)[:3]) for pair in ((now, before), (before, now)))
        return gained >= 0.25 * lost


def _joined_to(window: Window, blob: Array, undecided: Array) -> Array:
    """The blob, and the undecided cells that can be reached from it. Scattered ones do not join anything."""
    reach: Array = cv2.morphologyEx(undecided, cv2.MORPH_OPEN, _NEIGHBOURS)
    reach[window] |= blob
    x, y = cv2.minMaxLoc(blob)[3]
    cv2.floodFill(reach, None, (x + window[1].start, y + window[0].start), (128,), flags=8)
    return cv2.inRange(reach, np.array(128), np.array(128))
