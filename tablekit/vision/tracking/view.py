"""What is known of the table from one place of the camera. Each frame is explained by its causes, in order."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from tablekit.geometry import Point
from tablekit.table.card import Role
from tablekit.table.frame import Array, Frame
from tablekit.table.table import Arm, Obstacle, Table
from tablekit.vision.codes.reader import CardReader
from tablekit.vision.quads import scaling
from tablekit.vision.tracking import camera_jumps
from tablekit.vision.tracking.arm_points import arms_px
from tablekit.vision.tracking.background import Background
from tablekit.vision.tracking.blockage import COVERED_SHARE, Blockage
from tablekit.vision.tracking.camera_motion import CameraMotion
from tablekit.vision.tracking.card_watch import CardWatch
from tablekit.vision.tracking.foreground import Things
from tablekit.vision.tracking.frame_rate import FrameRate
from tablekit.vision.tracking.lost_cards import Fates
from tablekit.vision.tracking.motion import Motion
from tablekit.vision.tracking.steady_frame import SteadyFrame
from tablekit.vision.tracking.table_map import TableMap
from tablekit.vision.tracking.thumbnail import Thumbnail
from tablekit.vision.tracking.tracker import Fate, Tracker
from tablekit.vision.tracking.worker import Worker

_THINGS_EVERY_S, _LIGHT_EVERY_S = 0.19, 1.0  # while anything is astir, and otherwise
_JUMP_CELLS = 2.5  # further than a stand sways between frames
_SLID_MM = 30  # how far a card may go before the next look at the things on the table
_FAST_FRAME_S = 0.07
_LETTING_GO_S, _HAND_MM = 2.5, 100  # after a face comes down; past its edge
_LOST_SEARCH_S = 0.5
_NEW_CLOTH_SHARE, _STILL_SHARE = 0.4, 0.05


class View:
    """First the camera's motion is undone. Then cards are read, and what is left is light, an object or an arm."""

    def __init__(self, reader: CardReader, first: Frame, tracker: Tracker, table_map: TableMap, worker: Worker) -> None:
        thumbnail = Thumbnail(SteadyFrame(first), (first.luma.shape[1], first.luma.shape[0]))
        self._reader, self._tracker, self._map, self._worker = reader, tracker, table_map, worker
        self._camera = CameraMotion(thumbnail)
        self._motion = Motion(thumbnail)
        self._background = Background(thumbnail)
        self._things = Things(self._motion, self._background)
        self._blockage = Blockage(self._motion, self._background)
        self._fates = Fates(self._motion, self._background)
        self.cards = CardWatch(reader, self._motion, tracker, table_map, worker)
        self.rate = FrameRate(self._motion)
        self._arms: tuple[Arm, ...] = ()
        self._bunches: tuple[Point, ...] = ()
        self._things_s = self._searched_s = self._unblocked_s = -math.inf
        self._are_things_due = True
        self.found_s = first.at_s  # when it was last known where the camera points

    @property
    def size_px(self) -> tuple[int, int]:
        return self._motion.thumbnail.size_px

    def watch(self, frame: Frame) -> Table:
        motion, tracker, now_s = self._motion, self._tracker, frame.at_s
        is_fast = now_s - motion.at_s < _FAST_FRAME_S
        if frame is not motion.thumbnail.steady.frame:
            motion.update(self._steadied(frame))
        if obstacle := self._blinded_by():
            tracker.see([], tracker.tracks, now_s)
            self.cards.start_again()
            return self._hidden_by(self._blockage.note(obstacle))

        read, has_looked = self.cards.follow(self._things.found)
        if not self._has_lost_every_card:
            self._blockage.end()
        elif obstacle := self._blockage.judge(has_jumped=self._camera.step_cells > _JUMP_CELLS):
            return self._hidden_by(obstacle)
        for track in (track for track in read if track not in self.cards.disturbed):
            self._fates.remember(track, tracker.tracks)
        self._are_things_due |= motion.is_moving or has_looked
        # Look for arms at once when a card arrives, to tell whether it is still being held.
        has_news = any(track.since_s == now_s for track in tracker.tracks)
        every_s = _THINGS_EVERY_S if self._are_things_due else _LIGHT_EVERY_S
        is_call_near = is_fast and (self._is_a_face_being_let_go or self._may_a_bought_face_show)
        if has_news or is_call_near or now_s - self._things_s >= every_s:
            self._find_things()
        if self._things_s == now_s or not self._are_things_due:
            self.cards.search_for_learned(self._things.found)
            if not has_news:  # that frame has had enough to do
                self.cards.search_for_half_backs(self._things.found, self._is_table)
        covers = self._things.found.covers
        is_covered = cv2.countNonZero(covers) > COVERED_SHARE * covers.size
        return self._table(Obstacle.COVERED if is_covered and any(each.is_hidden for each in tracker.tracks) else None)

    def where_the_camera_rests(self) -> "View":
        """This view, or a new one if the camera has come to rest far from where this one began, or on another table."""
        thumbnail = self._motion.thumbnail
        if is_another_table := self._is_another_table:
            hidden = [track.sighting for track in self._tracker.tracks if track.is_hidden]
            self._tracker.forget(hidden.__contains__)
        elif self._has_lost_every_card or not self._camera.has_settled_elsewhere(thumbnail):
            return self
        change, frame = thumbnail.steady.matrix, thumbnail.steady.frame
        self._tracker.move(change)
        self._map.move(change, (frame.luma.shape[1], frame.luma.shape[0]))
        view = View(self._reader, frame, self._tracker, self._map, self._worker)
        if is_another_table:
            return view
        view._background.take_over(
            self._background, scaling(1 / view._motion.cell_px) @ change @ scaling(thumbnail.cell_px)
        )
        # Whatever is over the table has just moved, with the rest of the picture.
        view._motion.moved_s[:] = frame.at_s
        view._arms = self._arms
        return view

    @property
    def _is_another_table(self) -> bool:
        """A cover that lies still over much of the picture, with a card on top of it, is a new cloth or table."""
        motion, covers = self._motion, self._things.found.covers
        new = [each.sighting for each in self._tracker.tracks if each.placed_s == self._things_s == motion.at_s]
        if not new or cv2.countNonZero(cv2.subtract(covers, motion.moving)) < _NEW_CLOTH_SHARE * covers.size:
            return False
        rings = (cv2.subtract(motion.mask_of([card], 2 * _SLID_MM), motion.mask_of([card], _SLID_MM)) for card in new)
        is_still = cv2.countNonZero(motion.moving) < _STILL_SHARE * covers.size
        return is_still and any(cv2.mean(covers, ring)[0] > 255 * _NEW_CLOTH_SHARE for ring in rings)

    @property
    def _has_lost_every_card(self) -> bool:
        tracker = self._tracker
        return bool(tracker.tracks) and not tracker.newcomers and all(track.is_lost for track in tracker.tracks)

    @property
    def _is_a_face_being_let_go(self) -> bool:
        arms, motion = self._things.found.arms, self._motion
        faces = (each for each in self._tracker.tracks if each.sighting.spec.role is Role.FACE and not each.is_hidden)
        new = (each.sighting for each in faces if motion.at_s - each.placed_s < _LETTING_GO_S)
        return any(arms[motion.window(face.outline(_HAND_MM))].any() for face in new)

    @property
    def _may_a_bought_face_show(self) -> bool:
        """Movement has just ended where a back lay. A bought card is searched for only once the arms are known."""
        lost = (each.sighting for each in self._tracker.tracks if each.is_lost and each not in self.cards.disturbed)
        backs = (each for each in lost if each.is_learned and each.spec.role is Role.BACK)
        moved_s = (self._motion.moved_s[self._motion.window_of(back)].max(initial=-math.inf) for back in backs)
        return any(self._motion.at_s - at_s < _THINGS_EVERY_S for at_s in moved_s)

    def _steadied(self, frame: Frame) -> Thumbnail:
        camera, thumbnail = self._camera, self._camera.follow(frame)
        if not thumbnail.is_dark and self._may_have_jumped(thumbnail):
            self._searched_s = frame.at_s
            cards = [self._motion.window_of(track.sighting, whole_card=True) for track in self._tracker.tracks]
            thumbnail = camera.try_jumps(thumbnail, self._guesses(frame), cards)
        if not camera.is_lost:
            self.found_s = frame.at_s
            self._unblocked_s = self._unblocked_s if self._has_lost_every_card else frame.at_s
        return thumbnail

    def _may_have_jumped(self, thumbnail: Thumbnail) -> bool:
        """A cloth that repeats itself can fit again in the wrong place, and then every card seems to have moved."""
        camera, motion = self._camera, self._motion
        if camera.is_lost or self._has_lost_every_card:
            return (
                motion.is_moving
                or self._searched_s < self._unblocked_s
                or motion.at_s - self._searched_s > _LOST_SEARCH_S
            )
        if camera.step_cells > _JUMP_CELLS or not camera.step_cells:
            return camera.step_cells > 0
        moving, cards = motion.differs_from(thumbnail), [each for each in self._tracker.tracks if not each.is_lost]
        return len(cards) > 0 and all(moving[motion.window_of(each.sighting)].mean() > 64 for each in cards)

    def _guesses(self, frame: Frame) -> Iterator[Array]:
        if known := [track.sighting for track in self._tracker.tracks if not track.sighting.is_learned]:
            yield from camera_jumps.by_cards(known, self._reader.read(frame.luma, black=frame.black).sightings)
        if self._camera.is_lost:
            yield from camera_jumps.by_turning(self.size_px, (frame.luma.shape[1], frame.luma.shape[0]))

    def _blinded_by(self) -> Obstacle | None:
        motion = self._motion
        if motion.thumbnail.is_dark:
            self._arms = self._bunches = ()
            return Obstacle.DARK
        is_resized = motion.thumbnail.steady.frame.luma.shape[::-1] != self.size_px
        return Obstacle.SHAKING if self._camera.is_lost and (is_resized or motion.is_all_moving) else None

    def _hidden_by(self, obstacle: Obstacle) -> Table:
        self._tracker.judge(lambda track: Fate.HIDDEN, self._motion.at_s)
        return self._table(obstacle)

    def _is_table(self, outline_px: Array) -> bool:
        return self._background.is_bare(self._motion.window(outline_px))

    def _find_things(self) -> None:
        tracker, motion, px_per_mm = self._tracker, self._motion, self._map.px_per_mm
        found = self._things.update(tracker.tracks, self._map.raised(tracker.tracks), px_per_mm)
        tracker.judge(
            lambda track: Fate.HIDDEN if self.cards.is_being_read(track) else self._fates.of(track, found), motion.at_s
        )
        if cv2.countNonZero(found.unread):
            self.cards.offer(found.unread)
        loose = (track.sighting for track in tracker.tracks if track.sighting.spec.role is not Role.TILE)
        self._camera.learn(motion.thumbnail, found.covers, motion.mask_of(loose, _SLID_MM))
        arms = arms_px(found.blobs, motion.cell_px, px_per_mm)
        self._arms = tuple(self._map.arm(points, entry) for points, entry in arms)
        self._bunches = self._map.places(found.bunches_px)
        self.cards.read_crystals(np.vstack([np.zeros((0, 2)), *(points for points, _ in arms)]))
        self._things_s = motion.at_s
        self._are_things_due = not found.is_settled or any(track.is_hidden for track in tracker.tracks)

    def _table(self, obstacle: Obstacle | None) -> Table:
        tracks, now_s = self._tracker.tracks, self._motion.at_s
        is_busy = self._motion.is_moving or bool(self._tracker.newcomers or self.cards.disturbed)
        self.rate.update(tracks, self._things.found.arms, is_busy, self._worker.is_busy, now_s)
        cards = self._map.placed(tracks, self._arms, now_s)
        return Table(
            cards,
            self._arms,
            self.cards.unread(),
            self._map.outline,
            now_s,
            self._bunches,
            obstacle,
            self.cards.bought_faces(),
            are_arms_fresh=self._things_s == now_s,
            is_being_searched=self.cards.is_searching_everywhere,
        )
