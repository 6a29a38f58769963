from collections.abc import Sequence

import numpy as np

from tablekit.core.geometry import Point
from tablekit.core.table.card import CardSpec
from tablekit.core.table.frame import FRAMES_PER_S, Array, Frame
from tablekit.core.table.table import Arm, Cause, Table
from tablekit.vision.codes import zbar_check
from tablekit.vision.codes.crystal import crystal_on
from tablekit.vision.codes.glance import Glance
from tablekit.vision.codes.reader import Box, CardReader, Reading, box_holds
from tablekit.vision.learned.search import Finder
from tablekit.vision.sighting import Sighting
from tablekit.vision.tracking.background import Background
from tablekit.vision.tracking.changes import InView
from tablekit.vision.tracking.frame_rate import FrameRate
from tablekit.vision.tracking.learned_reader import LearnedReader
from tablekit.vision.tracking.motion import Motion
from tablekit.vision.tracking.search_plan import SearchPlan
from tablekit.vision.tracking.table_map import TableMap
from tablekit.vision.tracking.tracker import Fate, Track, Tracker
from tablekit.vision.tracking.unread_codes import UnreadCodes

_BACKGROUND_EVERY_S = 0.19  # how often arms are looked for
_DARKNESS = 14
_JUMP_SHARE = 0.22  # of the picture: more than arms move at once
_FINGER_REACH_MM = 35


class Watcher:
    """The whole vision path: frames go in, and a steady table comes out."""

    def __init__(self, specs: Sequence[CardSpec], finder: Finder | None = None) -> None:
        self.finder = finder  # of a learned deck, whose cards are read too. It may be changed between frames
        self._reader = CardReader(specs)
        self._view: _View | None = None

    @property
    def interval_s(self) -> float:
        """How long after the last frame the next is wanted. Any other interval works too."""
        return self._view.rate.interval_s if self._view else 1 / FRAMES_PER_S

    def watch(self, frame: Frame) -> Table:
        if self._view is None or self._view.shape != frame.luma.shape:
            self._view = _View(self._reader, frame)
        self._view.use(self.finder)
        return self._view.watch(frame)


class _View:
    """What is known of the table through one camera, at one picture size."""

    def __init__(self, reader: CardReader, first: Frame) -> None:
        self.shape = first.luma.shape
        self._size = (self.shape[1], self.shape[0])
        self._reader = reader
        self._frame = self._before = first
        self._motion = Motion(first)
        self._background = Background(self._motion)
        self._learned: LearnedReader | None = None
        self._tracker = Tracker(self._is_undisputed)
        self._map = TableMap(self._size)
        self._disturbed: set[Track] = set()
        self._crystals_due: set[Track] = set()
        self._unread, self._unsure = UnreadCodes(self._motion), UnreadCodes(self._motion)
        self._plan = SearchPlan(self._motion, self._size)
        self.rate = FrameRate(self._motion)
        self._glances: dict[Sighting, Glance] = {}  # by where each card is believed to lie
        self._background_s = -np.inf
        self._is_background_due = True
        self._arms: tuple[Arm, ...] = ()
        self._bunches: tuple[Point, ...] = ()

    def use(self, finder: Finder | None) -> None:
        if finder is not (self._learned and self._learned.finder):
            self._learned = LearnedReader(finder, self._motion, self._background) if finder else None
            self._tracker.forget(lambda sighting: sighting.is_learned)

    def watch(self, frame: Frame) -> Table:
        self._before, self._frame = self._frame, frame
        self._motion.update(frame)
        tracker = self._tracker
        if self._motion.white < _DARKNESS:
            tracker.see([], tracker.tracks, frame.at_s)
            tracker.judge(lambda track: Fate.HIDDEN, frame.at_s)
            self._plan.start_again()
            self._arms = self._bunches = ()
            return self._table()

        sightings, sought = self._read()
        if sightings or sought or tracker.newcomers:
            self._track(sightings, sought)
        self._is_background_due |= self._motion.is_moving or bool(sought or sightings)
        # Look for arms at once when a card arrives, to tell whether it is still being held.
        has_news = any(track.since_s == frame.at_s for track in tracker.tracks)
        is_time = frame.at_s - self._background_s >= _BACKGROUND_EVERY_S
        if has_news or (self._is_background_due and is_time):
            self._find_arms()
        are_arms_known = self._background_s == frame.at_s or not self._is_background_due
        if self._learned and tracker.tracks and are_arms_known:
            self._search_for_learned(self._learned)
        return self._table()

    def _find_arms(self) -> None:
        tracker, now_s = self._tracker, self._frame.at_s
        self._background.update(tracker.tracks, self._map.px_per_mm, now_s)
        tracker.judge(self._background.fate, now_s)
        arms_px = self._background.arms_px()
        self._arms = tuple(self._map.arm(points, entry) for points, entry in arms_px)
        self._bunches = self._map.places(self._background.bunches_px)
        self._read_crystals(np.vstack([np.zeros((0, 2)), *(points for points, _ in arms_px)]))
        self._background_s = now_s
        self._is_background_due = not self._background.is_settled or any(track.is_hidden for track in tracker.tracks)

    def _read(self) -> tuple[list[Sighting], set[Track]]:
        """Looks again at each known card that something has passed over, then searches what else has changed."""
        tracks = self._tracker.tracks
        moving = {track for track in tracks if self._motion.moves_over(track.sighting)}
        # A lost card is not looked for again until nothing moves above it.
        sought = self._disturbed - moving
        stirred = [track for track in tracks if track in sought or (track in moving and not track.is_lost)]
        self._crystals_due.update(filter(self._spot_moves, tracks))
        is_jump = len(moving) >= max(3, 0.8 * len(tracks)) or self._motion.moving_share > _JUMP_SHARE
        if is_jump:
            self._background.knocked(self._frame.at_s)
        found = Reading()
        self._read_at(self._frame, [track.sighting for track in stirred], found, closely=False)
        for seen in found.sightings:
            self._plan.changes.mark_searched(self._motion.window(seen.quad))

        if strip := self._plan.due_strip(tracks):
            self._check_cards_in(strip, sought, found)
        unsure = moving | sought
        showing = found.sightings + [track.sighting for track in tracks if not track.is_lost and track not in unsure]
        in_view = InView(showing, lambda card: card in found.sightings or self._looks_the_same(card))
        for box in self._plan.boxes(self._tracker, in_view, strip, self._map.px_per_mm, self._background.arms):
            self._check_cards_in(box, sought, found)
            shrink = self._plan.shrink(self._module_px())
            reading = self._reader.read(self._frame.luma, box, shrink, found.sightings, self._frame.black)
            found.sightings += [seen for seen in reading.sightings if not found.has_a_code_at(seen.code_centre)]
            self._unread.note(self._frame, box, reading.unread, self._map.px_per_mm)
        still = [track.sighting for track in tracks if track in sought and track not in moving]
        self._read_at(self._frame, [*still, *self._tracker.newcomers], found, closely=True)
        self._disturbed = moving
        return found.sightings, moving | sought

    def _looks_the_same(self, card: Sighting) -> bool:
        """A change may be too faint to count as movement, and yet be another card."""
        if card.is_learned:
            return bool(self._learned and self._learned.read_at(self._frame, card, closely=False))
        return card in self._glances and self._glances[card].is_unchanged(self._frame.luma)

    def _check_cards_in(self, box: Box, sought: set[Track], found: Reading) -> None:
        inside = [track for track in self._tracker.tracks if box_holds(box, track.sighting.quad)]
        sought.update(inside)
        self._glance_at(self._frame, [track.sighting for track in inside], found)

    def _read_at(self, frame: Frame, expected: list[Sighting], found: Reading, closely: bool) -> None:
        if printed := self._glance_at(frame, expected, found):
            quads = np.array([sighting.quad for sighting in printed])
            found.sightings += self._reader.read_at(frame.luma, quads[found.is_free(quads)], closely).sightings
        for sighting in (each for each in expected if each.is_learned and each not in found.sightings):
            seen = self._learned.read_at(frame, sighting, closely) if self._learned else None
            if seen and found.is_free(seen.quad[None])[0]:
                found.sightings.append(seen)

    def _glance_at(self, frame: Frame, expected: list[Sighting], found: Reading) -> list[Sighting]:
        """Finds the printed cards that look just as they did, and returns the other printed cards."""
        others = []
        for sighting in (each for each in expected if not each.is_learned):
            glance = self._glances.get(sighting)
            if found.has_a_code_at(sighting.code_centre):
                continue
            if glance and glance.is_unchanged(frame.luma):
                found.sightings.append(glance.sighting)
            else:
                others.append(sighting)
        return others

    def _search_for_learned(self, learned: LearnedReader) -> None:
        """A printed tile must have been read first, to give the scale. The next frame gives the second reading."""
        tracker = self._tracker
        known = [track.sighting for track in tracker.tracks if not track.is_lost] + tracker.newcomers
        for box, found, unsure in learned.search(self._frame, known, self._map):
            tracker.newcomers += found
            self._unsure.note(self._frame, box, unsure, self._map.px_per_mm, Cause.UNSURE)

    def _track(self, sightings: list[Sighting], sought: set[Track]) -> None:
        tracker = self._tracker
        if len(sightings) > 1 and (change := tracker.follow_knock(sightings, sought)) is not None:
            self._background.move(change)
            self._map.move(change)
        strangers = tracker.strangers(sightings)
        for newcomer in tracker.newcomers:
            # If an arm has covered it before its second reading, it must be found again.
            self._plan.changes.forget(self._motion.window_of(newcomer))
        if strangers and self._before is not self._frame:
            # Use the previous frame as the second reading, which saves waiting for the next.
            self._read_at(self._before, strangers, earlier := Reading(), closely=False)
            tracker.newcomers += earlier.sightings
        for track in tracker.see(sightings, sought, self._frame.at_s):
            self._keep_glance(track)
            if track.is_moving:
                self._disturbed.add(track)
            if track not in self._disturbed:
                self._background.remember(track)
            self._crystals_due.add(track)
        for track in sought:
            if track.is_lost and track in self._disturbed:
                self._plan.changes.forget(self._motion.window(track.sighting.quad))
                if self._learned and track.sighting.is_learned:
                    self._learned.forget(track.sighting.corners)

    def _keep_glance(self, track: Track) -> None:
        glance = self._glances.get(track.sighting)
        if not track.latest.is_learned and (not glance or glance.sighting is not track.latest):
            lying = {each.sighting for each in self._tracker.tracks}
            self._glances = {seen: each for seen, each in self._glances.items() if seen in lying}
            self._glances[track.sighting] = Glance(self._frame.luma, track.latest)

    def _module_px(self) -> float | None:
        if not self._tracker.tracks and not self._tracker.newcomers:
            return None
        return self._map.px_per_mm * max((track.sighting.spec.module_mm for track in self._tracker.tracks), default=1)

    def _spot_moves(self, track: Track) -> bool:
        return track.sighting.spec.crystal_at is not None and self._motion.moves_over(track.sighting, whole_card=True)

    def _is_undisputed(self, sighting: Sighting) -> bool:
        text = None if sighting.is_learned else zbar_check.decoded(self._frame.luma, sighting.quad)
        return text in (None, sighting.spec.code_text)

    def _read_crystals(self, arms_px: Array) -> None:
        self._crystals_due &= {track for track in self._tracker.tracks if track.sighting.spec.crystal_at}
        for track in list(self._crystals_due):
            reach_px = (_FINGER_REACH_MM + track.sighting.spec.height_mm / 2) * track.sighting.px_per_mm
            if not track.is_hidden and not (np.abs(arms_px - track.sighting.centre).max(1) < reach_px).any():
                read = self._learned.crystal_on if self._learned and track.sighting.is_learned else crystal_on
                track.crystal = read(self._frame, track.sighting)
                self._crystals_due.remove(track)

    def _table(self) -> Table:
        tracks, now_s = self._tracker.tracks, self._frame.at_s
        is_busy = self._motion.is_moving or bool(self._tracker.newcomers or self._disturbed)
        self.rate.update(tracks, self._background.arms, is_busy, now_s)
        cards = self._map.placed(tracks, self._arms, now_s)
        unread = self._unread.lasting(tracks, self._map, now_s) + self._unsure.lasting(tracks, self._map, now_s)
        return Table(cards, self._arms, unread, self._map.outline, now_s, self._bunches)
