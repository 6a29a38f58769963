"""Decides which cards to read again in each frame and where to search for new ones, and feeds the tracker."""

from collections.abc import Callable
from functools import partial

import numpy as np

from tablekit.table.card import Role
from tablekit.table.frame import Array
from tablekit.table.table import BoughtFace, Cause, Unread
from tablekit.vision.codes.reader import Box, CardReader, Reading, box_holds
from tablekit.vision.learned.finder import Finder
from tablekit.vision.sighting import Sighting
from tablekit.vision.tracking.changes import InView
from tablekit.vision.tracking.foreground import Found
from tablekit.vision.tracking.half_backs import HalfBacks
from tablekit.vision.tracking.learned_reader import LearnedReader
from tablekit.vision.tracking.motion import Motion
from tablekit.vision.tracking.printed_reader import PrintedReader
from tablekit.vision.tracking.search_plan import SearchPlan
from tablekit.vision.tracking.steady_frame import SteadyFrame
from tablekit.vision.tracking.table_map import TableMap
from tablekit.vision.tracking.tracker import Track, Tracker, apart_mm
from tablekit.vision.tracking.unread_codes import UnreadCodes
from tablekit.vision.tracking.worker import Worker

_FINGER_REACH_MM, _OVERLAP_MM = 35, 25
_UNSURE_AFTER_S = 0.3  # or the next face could be taken for this one's
_PART_OF_A_CARD_MM2, _SMALL_BOX_MM2 = 500, 60_000


class CardWatch:
    """Works on the frame that `motion` was last given."""

    def __init__(
        self, reader: CardReader, motion: Motion, tracker: Tracker, table_map: TableMap, worker: Worker
    ) -> None:
        self._motion, self._tracker, self._map, self._worker = motion, tracker, table_map, worker
        self._printed = PrintedReader(reader)
        self._learned: LearnedReader | None = None
        self._plan = SearchPlan(motion, motion.thumbnail.size_px)
        self._unread, self._unsure = UnreadCodes(motion), UnreadCodes(motion, _UNSURE_AFTER_S)
        self._before = motion.thumbnail.steady
        self._half_backs = HalfBacks()
        self._crystals_due: set[Track] = set()
        self._beside_due: set[Track] = set(tracker.tracks)
        self.disturbed: set[Track] = set()  # something moved over them in the last frame

    def use(self, finder: Finder | None) -> None:
        if finder and self._learned and finder.name == self._learned.finder.name:
            self._learned.use(finder)
        else:
            self._learned = LearnedReader(finder, self._motion, self._map, self._worker) if finder else None

    def start_again(self) -> None:
        """Has the whole of the next frame searched."""
        self._plan.start_again()

    def follow(self, things: Found) -> tuple[list[Track], bool]:
        """The cards that were read, and whether any was read or looked for."""
        sightings, sought = self._read(things)
        read = self._track(sightings, sought) if sightings or sought or self._tracker.newcomers else []
        self._before = self._frame
        return read, bool(sightings or sought)

    def offer(self, unread: Array) -> None:
        """Has these cells searched once more, before they join the table."""
        self._plan.changes.forget(unread > 0)
        if self._learned:
            self._learned.offer(unread)

    def search_for_learned(self, found: Found) -> None:
        """The next frame gives the second reading."""
        tracker = self._tracker
        # A card that has been read once will soon give the scale.
        if self._learned and (self._map.is_measured or not tracker.newcomers):
            known = [track.sighting for track in tracker.tracks if not track.is_lost] + tracker.newcomers
            self._learned.follow_tiles([track.sighting for track in tracker.tracks])
            self._learned.search(known, found)
            at_rest = (track.sighting for track in tracker.tracks if not track.is_lost and track not in self.disturbed)
            self._learned.pictures.take(self._frame, at_rest, found.arms)

    @property
    def is_searching_everywhere(self) -> bool:
        return bool(self._learned and self._learned.is_searching_everywhere)

    def is_being_read(self, track: Track) -> bool:
        return bool(self._learned and track.sighting in self._learned.being_read)

    def bought_faces(self) -> tuple[BoughtFace, ...]:
        return self._learned.pictures.faces if self._learned else ()

    def search_for_half_backs(self, found: Found, is_table: Callable[[Array], bool]) -> None:
        """Beside each card that has come to rest, or been disturbed, since it was last tried."""
        tracker, frame = self._tracker, self._frame
        self._beside_due = (self._beside_due | self.disturbed) & {*tracker.tracks}
        showing = [track.sighting for track in tracker.tracks if not track.is_hidden]
        for track in [track for track in self._beside_due if track not in self.disturbed and not track.is_hidden]:
            card, around = track.sighting, self._motion.window(track.sighting.outline(_OVERLAP_MM))
            if found.arms[around].any() or self._motion.moving[around].any():
                continue
            self._beside_due.remove(track)
            is_alone = sum(apart_mm(card, other) < card.spec.width_mm for other in showing) == 1
            if card.spec.role is Role.BACK and is_alone and not track.is_lost and not self._half_backs.has_learned:
                self._half_backs.learn(frame, card)
            for half in self._half_backs.beside(frame, card, [*showing, *tracker.newcomers], is_table):
                (self._learned if self._learned and half.is_learned else self._printed).trust(frame, half)
                tracker.place(half, frame.at_s)
                showing.append(half)

    def read_crystals(self, arms_px: Array) -> None:
        self._crystals_due &= {track for track in self._tracker.tracks if track.sighting.spec.crystal_at}
        for track in list(self._crystals_due):
            reach_px = (_FINGER_REACH_MM + track.sighting.spec.height_mm / 2) * track.sighting.px_per_mm
            if not track.is_hidden and not (np.abs(arms_px - track.sighting.centre).max(1) < reach_px).any():
                if self._learned and track.sighting.is_learned:
                    self._learned.read_crystal(self._frame, track.sighting, partial(setattr, track, "crystal"))
                else:
                    track.crystal = self._printed.crystal_on(self._frame, track.sighting)
                self._crystals_due.remove(track)

    def unread(self) -> tuple[Unread, ...]:
        tracks = self._tracker.tracks
        return self._unread.lasting(tracks, self._map) + self._unsure.lasting(tracks, self._map)

    @property
    def _frame(self) -> SteadyFrame:
        return self._motion.thumbnail.steady

    def _read(self, things: Found) -> tuple[list[Sighting], set[Track]]:
        """Looks again at each known card that something has passed over, then searches what else has changed."""
        tracks, frame = self._tracker.tracks, self._frame
        moving = {track for track in tracks if self._motion.moves_over(track.sighting)}
        # A lost card is not looked for again until nothing moves above it.
        sought = self.disturbed - moving
        disturbed = [track for track in tracks if track in sought or (track in moving and not track.is_lost)]
        self._crystals_due.update(filter(self._spot_moves, tracks))
        found = Reading()
        self._read_at(frame, [*self._from_the_worker(), *(track.sighting for track in disturbed)], found, closely=False)
        for seen in found.sightings:
            self._plan.changes.mark_searched(self._motion.window(seen.quad))

        if strip := self._plan.due_strip(tracks):
            self._check_cards_in(strip, sought, found)
        unsure = moving | sought
        showing = found.sightings + [track.sighting for track in tracks if not track.is_lost and track not in unsure]
        in_view = InView(showing, lambda card: card in found.sightings or self._looks_the_same(card))
        for box in self._plan.boxes(self._tracker, in_view, strip, self._map.px_per_mm, things):
            self._check_cards_in(box, sought, found)
            reading = self._printed.search(frame, box, shrink := self._plan.shrink(self._module_px()), found.sightings)
            if shrink > 1 and not reading.sightings and self._may_hold_a_card(box, things):
                # A streak of glare can break a frame into pieces that are too small to find in a reduced copy.
                reading = self._printed.search(frame, box, shrink // 2, found.sightings)
            found.sightings += [seen for seen in reading.sightings if not found.has_a_code_at(seen.code_centre)]
            self._unread.note(reading.unread, self._map.px_per_mm)
        still = [track.sighting for track in tracks if track in sought and track not in moving]
        self._read_at(frame, [*still, *self._tracker.newcomers], found, closely=True)
        self.disturbed = moving
        return found.sightings, moving | sought

    def _from_the_worker(self) -> list[Sighting]:
        """Takes in what it has found, and returns the cards that it has read again."""
        if not self._learned:
            return []
        results, tracker = self._learned.take_results(), self._tracker
        tracker.newcomers += results.new
        self._unsure.note(results.unsure, self._map.px_per_mm, Cause.UNSURE)
        return results.read_again

    def _may_hold_a_card(self, box: Box, things: Found) -> bool:
        """Whether something lies at rest in a small box, which is neither the table nor a known card."""
        resting = things.resting[self._motion.window(np.reshape(box, (2, 2)))]
        cell_mm2 = (self._motion.cell_px / self._map.px_per_mm) ** 2
        return (
            resting.size * cell_mm2 < _SMALL_BOX_MM2 and int(np.count_nonzero(resting)) * cell_mm2 > _PART_OF_A_CARD_MM2
        )

    def _looks_the_same(self, card: Sighting) -> bool:
        """A change may be too faint to count as movement, and yet be another card."""
        if card.is_learned:
            return bool(self._learned and self._learned.read_at(self._frame, card, closely=False))
        return self._printed.check_quickly(self._frame, card) is not None

    def _check_cards_in(self, box: Box, sought: set[Track], found: Reading) -> None:
        inside = [track for track in self._tracker.tracks if box_holds(box, track.sighting.quad)]
        sought.update(inside)
        self._check_quickly(self._frame, [track.sighting for track in inside], found)

    def _read_at(self, frame: SteadyFrame, expected: list[Sighting], found: Reading, closely: bool) -> None:
        if printed := self._check_quickly(frame, expected, found):
            quads = np.array([sighting.quad for sighting in printed])
            found.sightings += self._printed.read_at(frame, quads[found.is_free(quads)], closely)
        for sighting in (each for each in expected if each.is_learned and each not in found.sightings):
            seen = self._learned.read_at(frame, sighting, closely) if self._learned else None
            if seen and found.is_free(seen.quad[None])[0]:
                found.sightings.append(seen)

    def _check_quickly(self, frame: SteadyFrame, expected: list[Sighting], found: Reading) -> list[Sighting]:
        """Finds the printed cards that look just as they did, and returns the other printed cards."""
        others = []
        for sighting in (each for each in expected if not each.is_learned):
            if found.has_a_code_at(sighting.code_centre):
                continue
            if seen := self._printed.check_quickly(frame, sighting):
                found.sightings.append(seen)
            else:
                others.append(sighting)
        return others

    def _track(self, sightings: list[Sighting], sought: set[Track]) -> list[Track]:
        tracker, frame = self._tracker, self._frame
        strangers = tracker.strangers(sightings)
        for newcomer in tracker.newcomers:
            # If an arm has covered it before its second reading, it must be found again.
            self._search_again(newcomer)
        if strangers and self._before is not frame:
            # Use the previous frame as the second reading, which saves waiting for the next.
            self._read_at(self._before, strangers, earlier := Reading(), closely=False)
            tracker.newcomers += earlier.sightings
        read = tracker.see(sightings, sought, frame.at_s, self._is_undisputed)
        for track in read:
            if not track.latest.is_learned:
                self._printed.keep_glance(frame, track, tracker.tracks)
            if track.is_moving:
                self.disturbed.add(track)
        self._crystals_due.update(read)
        self._beside_due.update(track for track in read if track.placed_s == frame.at_s)
        for track in sought:
            if track.is_lost and track in self.disturbed:
                self._search_again(track.sighting)
        return read

    def _search_again(self, card: Sighting) -> None:
        self._plan.changes.forget(self._motion.window(card.quad))
        if self._learned and card.is_learned:
            self._learned.forget(card.corners)

    def _module_px(self) -> float | None:
        if not self._tracker.tracks and not self._tracker.newcomers:
            return None
        return self._map.px_per_mm * max((track.sighting.spec.module_mm for track in self._tracker.tracks), default=1)

    def _spot_moves(self, track: Track) -> bool:
        return track.sighting.spec.crystal_at is not None and self._motion.moves_over(track.sighting, whole_card=True)

    def _is_undisputed(self, sighting: Sighting) -> bool:
        return sighting.is_learned or self._printed.is_undisputed(self._frame, sighting)
