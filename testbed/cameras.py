"""Two ways to watch a simulated table: through rendered frames, or as the sightings that a reader would make."""

import math
import time
from functools import lru_cache

import numpy as np

from tablekit.devices.camera import frame_of
from tablekit.devices.frame_timer import FrameTimer
from tablekit.engine.script import MUG
from tablekit.geometry import ORIGIN, Point
from tablekit.sim.film import VIEW_MM
from tablekit.sim.renderer import EXPOSURE_S, MUG_RADIUS_MM, Renderer, seen_at
from tablekit.sim.room_camera import RoomCamera, leaning
from tablekit.table.card import Role
from tablekit.table.table import Table
from tablekit.vision.learned.finder import Finder
from tablekit.vision.quads import CORNERS
from tablekit.vision.sighting import Sighting
from tablekit.vision.tracking.table_map import TableMap
from tablekit.vision.tracking.tracker import Fate, Tracker
from tablekit.vision.watcher import Watcher
from testbed.boxes import art_of_box, shown_box
from testbed.designs import DESIGNS, art_of, learned_deck
from testbed.stills import ART


class FilmCamera:
    """Nothing but pixels passes to the vision code. It keeps its processor time, and a peer's on every tenth frame."""

    peer = None

    def __init__(self, deck, optics, rng, design=None):
        drawn, known = (art_of, learned_deck) if design in DESIGNS else (art_of_box, shown_box)
        self._renderer = self._renderer_for(deck, optics, rng.getrandbits(32), drawn(design) if design else ART)
        self._watcher = Watcher(deck.specs, Finder.of(known(design), deck.specs) if design else None)
        self.kit_s, self.peer_s = [], []
        self.arms = []  # for each frame: its time, whether an arm was there, and whether the kit found one
        self.timer = FrameTimer()

    def _renderer_for(self, deck, optics, seed, art):
        return Renderer([deck], optics, seed, art)

    def _shoot(self, top, at_s, dimmed):
        return self._renderer.shoot(top.pieces, top.arms, dimmed=dimmed)

    def knock(self, shift_mm, turn_deg):
        self._renderer.bump(shift_mm, turn_deg)

    def look(self, top, at_s, dimmed=1):
        frame = frame_of(self._shoot(top, at_s, dimmed), at_s)
        began_s = time.thread_time()
        table = self._watcher.watch(frame)
        self.kit_s.append(time.thread_time() - began_s)
        self.arms.append((at_s, bool(top.arms), bool(table.arms)))
        self.timer.taken_s, self.timer.interval_s = at_s, self._watcher.interval_s
        if self.peer and len(self.kit_s) % 10 == 0:
            began_s = time.thread_time()
            self.peer(frame.grey)
            self.peer_s.append(time.thread_time() - began_s)
        return table


class RoomFilmCamera(FilmCamera):
    """The room has its own knocks and lamps."""

    def __init__(self, deck, optics, rng, room, design=None):
        self._room = room
        super().__init__(deck, leaning(optics, room, VIEW_MM), rng, design)

    def knock(self, shift_mm, turn_deg):
        pass

    def _renderer_for(self, deck, optics, seed, art):
        return RoomCamera([deck], optics, self._room, seed, art)

    def _shoot(self, top, at_s, dimmed):
        return self._renderer.shoot(top.pieces, top.arms, at_s)


def is_under(arms, place, margin_mm=0):
    """A hand is taken as a strip from its fingertips, a little wider at the palm."""
    for arm in arms:
        cos, sin = _way(arm.from_deg)
        x, y = place.x - arm.fingertip.x, place.y - arm.fingertip.y
        if x * cos + y * sin > -20 - margin_mm and abs(y * cos - x * sin) < 38 + margin_mm:
            return True
    return False


@lru_cache(maxsize=64)
def _way(angle_deg):
    return math.cos(math.radians(angle_deg)), math.sin(math.radians(angle_deg))


class SightingsCamera:
    """Feeds the real tracker as the watcher does, with no pixels.

    A code is read unless it is covered, smeared or on its edge. As in the watcher, a new card is found only once it has
    stopped, and arms are looked for five times a second. It also misses, misreads and invents sightings.
    """

    MISSED, MISREAD, INVENTED = 0.03, 0.003, 0.003

    def __init__(self, deck, optics, rng):
        self._optics, self._rng = optics, rng
        self._specs = {spec.id: spec for spec in deck.specs}
        self._backs = {key: item.back_id for key, item in deck.prints.items()}
        self._tracker, self._map = Tracker(), TableMap(optics.size)
        self._to_table = np.linalg.inv(optics.table_to_picture)
        self._pieces, self._readable, self._bunched = None, {}, []
        self._sightings, self._piece_of, self._ever_read = {}, {}, set()
        self._arms, self._arms_s, self._disturbed_s, self._changed_s = (), -1, 0, 0
        self._table = Table()

    def knock(self, shift_mm, turn_deg):
        """Knocks are for the films, where the tracker must find them from pixels."""

    def look(self, top, at_s, dimmed=1):
        if top.pieces is not self._pieces:
            self._pieces, self._changed_s = top.pieces, at_s
            self._find_readable(top.pieces)
        if (
            top.arms
            or at_s == self._changed_s
            or self._tracker.newcomers
            or any(track.is_hidden for track in self._tracker.tracks)
        ):
            self._disturbed_s = at_s
        if at_s - self._disturbed_s < 1.1:
            self._track(top.arms, at_s)
            if at_s - self._arms_s > 0.19 or any(track.since_s == at_s for track in self._tracker.tracks):
                self._find_arms(top.arms, at_s)
            cards = self._map.placed(self._tracker.tracks, self._arms, at_s)
            is_bunched = (
                self._bunched and at_s - self._changed_s > 0.25 and not is_under(top.arms, self._bunched[0], 40)
            )
            bunches = self._map.places(self._pixels(self._bunched)) if is_bunched else ()
            self._table = Table(cards, self._arms, (), self._map.outline, at_s, bunches)
        table = self._table
        return Table(table.cards, table.arms, (), table.outline, at_s, table.bunches)

    def _find_readable(self, pieces):
        """Each piece whose code no other hides, with that code's place."""
        self._readable, self._bunched, above = {}, [], []
        for piece in sorted(pieces, key=lambda piece: piece.height_mm > 12)[::-1]:
            spec = self._specs.get(piece.id if piece.face_up else self._backs.get(piece.id))
            if spec and len(above) < 60:
                code = _code_at(piece, spec)
                covers = [other for other, size in above if _hides(other, size, code, spec)]
                if not covers or _is_a_half_back(piece, spec, covers):
                    if piece.width_share > 0.45 and math.hypot(*piece.speed) * EXPOSURE_S < 3:
                        self._readable[piece] = (spec, code)
                elif (
                    piece not in self._ever_read
                    and piece.speed == ORIGIN
                    and all(math.dist(piece.at, other.at) > 18 for other, _ in above)
                ):
                    self._bunched.append(piece.at)
            above.append(
                (
                    piece,
                    (spec.width_mm, spec.height_mm)
                    if spec
                    else (2 * MUG_RADIUS_MM,) * 2
                    if piece.id == MUG
                    else (63, 88),
                )
            )

    def _track(self, arms, at_s):
        rng, tracker = self._rng, self._tracker
        followed = {
            self._piece_of[track.sighting].id
            for track in tracker.tracks
            if not track.is_lost and track.sighting in self._piece_of
        }
        sightings = []
        for piece, (spec, code) in self._readable.items():
            is_disturbed = piece.id not in followed or is_under(arms, code, 40)
            if is_under(arms, code, 10) or (is_disturbed and rng.random() < self.MISSED):
                continue
            if piece.speed == ORIGIN or piece.id in followed or rng.random() < 0.2:
                sighting = self._sighting(piece, spec)
                is_misread = is_disturbed and rng.random() < self.MISREAD
                sightings.append(
                    Sighting(rng.choice(list(self._specs.values())), sighting.quad) if is_misread else sighting
                )
        if sightings and rng.random() < self.INVENTED:
            sightings.append(Sighting(rng.choice(list(self._specs.values())), sightings[0].quad + rng.uniform(60, 300)))
        tracker.see(sightings, tracker.tracks, at_s)
        for track in tracker.tracks:
            if (piece := self._piece_of.get(track.sighting)) and not track.is_lost:
                self._ever_read.add(piece)
                track.crystal = track.crystal if is_under(arms, piece.at, 60) else piece.crystal

    def _sighting(self, piece, spec):
        if piece not in self._sightings:
            corners = [
                seen_at(piece, Point(x * spec.module_mm, y * spec.module_mm).plus(spec.code_at))
                for x, y in CORNERS.tolist()
            ]
            noise = np.reshape([self._rng.gauss(0, 0.2) for _ in range(8)], (4, 2))
            self._sightings[piece] = sighting = Sighting(spec, (self._pixels(corners) + noise).astype(np.float32))
            self._piece_of[sighting] = piece
        return self._sightings[piece]

    def _find_arms(self, arms, at_s):
        self._arms_s, (width, height) = at_s, self._optics.size
        self._tracker.judge(lambda track: self._fate(track, arms, at_s), at_s)
        found = []
        for arm in arms:
            cos, sin = _way(arm.from_deg)
            jitter = np.array([self._rng.gauss(0, 6), self._rng.gauss(0, 6)])
            points = self._pixels(_ARM @ np.array([(cos, sin), (-sin, cos)]) + arm.fingertip + jitter)
            points = points[(points > 0).all(1) & (points < (width, height)).all(1)]
            if len(points) > 2:
                found.append(self._map.arm(points, points[-2:].mean(0)))
        self._arms = tuple(found)

    def _fate(self, track, arms, at_s):
        x, y, depth = self._to_table @ (*track.sighting.centre, 1)
        place, piece = Point(x / depth, y / depth), self._piece_of.get(track.sighting)
        is_moving = any(each.speed != ORIGIN and math.dist(each.at, place) < 70 for each in self._pieces)
        if is_moving or is_under(arms, place, 25):
            return Fate.HIDDEN
        if piece in self._readable:
            return Fate.IN_PLACE
        is_covered = any(math.dist(each.at, place) < 45 for each in self._pieces)
        return Fate.HIDDEN if is_covered and at_s - self._changed_s < 0.25 else Fate.GONE

    def _pixels(self, places):
        return self._optics.project(np.array(places))


_ARM = np.array([(along, across) for along in range(-10, 900, 30) for across in (-18, 18)], float)


@lru_cache(maxsize=512)
def _code_at(piece, spec):
    return seen_at(piece, spec.code_at)


def _is_a_half_back(piece, spec, covers):
    """One side of a back is enough, while it lies still under one other card."""
    (cover, *others), is_back = covers, spec.role is Role.BACK
    x, y = cover.at.minus(piece.at).turned(-piece.angle_deg)
    return is_back and not others and piece.speed == cover.speed == ORIGIN and abs(x) > 18 and abs(y) < 12


def _hides(other, size_mm, code, spec):
    """About a quarter of a code may be covered, and it is still read."""
    if abs(code.x - other.at.x) > 110 or abs(code.y - other.at.y) > 110:
        return False
    x, y = code.minus(seen_at(other, ORIGIN)).turned(-other.angle_deg)
    margin_mm = spec.target_mm * 0.3
    return abs(x) < size_mm[0] / 2 * other.width_share + margin_mm and abs(y) < size_mm[1] / 2 + margin_mm
