"""Whole games of ito at a clumsy table, seen either as faulty sightings or through the camera path."""

import math
import time
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from benchmarks.scenes import ART, SPECS, seeded
from tablekit.devices.camera import frame_of
from tablekit.engine.script import Flip, Hover, Lay
from tablekit.games import GAMES
from tablekit.geometry import Point
from tablekit.runtime.replay import Replay
from tablekit.sim.optics import Optics
from tablekit.sim.renderer import Renderer, blobs_of
from tablekit.sim.surfaces import SURFACES
from tablekit.sim.tabletop import TableTop
from tablekit.table.frame import FRAMES_PER_S
from tablekit.table.table import Table
from tablekit.vision.quads import CORNERS
from tablekit.vision.sighting import Sighting
from tablekit.vision.tracking.table_map import TableMap
from tablekit.vision.tracking.tracker import Fate, Tracker
from tablekit.vision.watcher import Watcher

MODES = ("kumo", "niji", "kumo", "niji", "level-up")


@dataclass
class Outcome:
    wanted: list  # the numbers in the order turned, by the script
    events: list = field(default_factory=list)
    delays_s: list = field(default_factory=list)  # from the hand leaving a flipped card to its event
    kit_s: list = field(default_factory=list)  # processor time, a frame
    peer_s: list = field(default_factory=list)

    @property
    def warnings(self):
        return [(round(at_s, 1), event.fields["reason"]) for at_s, event in self.events if event.name == "warning"]

    @property
    def is_right(self):
        results = [event.fields["teams"] for _, event in self.events if event.name == "result"]
        return [{team: score["row"] for team, score in teams.items()} for teams in results] == self.wanted


def _script(purpose, seed):
    rng = seeded(purpose, "game", seed)
    game = GAMES[MODES[seed % len(MODES)]]
    values, script = game.script(rng.getrandbits(31))
    acts = []
    for act in script.acts:
        if rng.random() < 0.12:
            # A sleeve across the zero tile, or a hand that hangs over the row.
            tile = rng.choice(script.pieces[:-1])
            place = Point(rng.choice((0, rng.uniform(60, 700))), rng.uniform(-90, 90)).plus(tile.at)
            acts.append(Hover(place, rng.uniform(0.3, 4)))
        acts.append(act)
    return rng, game, values, replace(script, acts=tuple(acts))


def _rows(game, script):
    """What each round's rows hold, from where the script lays its cards."""
    rounds, lying, is_turning = [], {}, False
    for act in script.acts:
        if isinstance(act, Lay):
            lying, is_turning = ({} if is_turning else lying) | {act.piece.id: act.piece.at}, False
        elif isinstance(act, Flip) and not is_turning:
            rows, is_turning = {}, True
            for key, at in sorted(lying.items(), key=lambda item: item[1].x):
                rows.setdefault("b" if game.id == "niji" and at.y > 0 else "a", []).append(int(key[4:]))
            rounds.append(rows)
    return rounds


@lru_cache(maxsize=2)
def _blobs(arms):
    return [blob for arm in arms for blob in blobs_of(arm)]


def _is_under(table, place, margin_mm):
    for blob in _blobs(table.arms):
        (x, y), (wide, tall) = place.minus(blob.at), blob.to.minus(blob.at)
        along = min(1, max(0, (x * wide + y * tall) / (wide * wide + tall * tall)))
        if math.hypot(x - along * wide, y - along * tall) < blob.radius_mm + margin_mm:
            return True
    return False


def play(purpose, seed, eye_kind, **options):
    rng, game, values, script = _script(purpose, seed)
    optics = Optics(
        surface=SURFACES[seed // len(MODES) % len(SURFACES)],
        turn_deg=rng.choice((0, 180)) + rng.uniform(-3, 3),
        tilt_deg=rng.uniform(0, 8),
        tilt_towards_deg=rng.uniform(0, 360),
        blur_px=rng.uniform(0.7, 1.4),
        noise=rng.uniform(2, 5),
        flicker=rng.choice((0, 0, 0.12)),
    )
    outcome = Outcome(_rows(game, script))
    table, referee = TableTop(script.pieces, seed), Replay(game, values)
    camera = eye_kind(game.deck, replace(optics, **options), rng, outcome)
    bump_frames = {rng.randrange(20, 300) for _ in range(2)}
    dip_frame, uncovered_s = rng.randrange(20, 300), {}
    for count, press in enumerate(table.perform(script.acts)):
        at_s = count / FRAMES_PER_S
        referee.expect([(at_s - 0.05, press)] if press else [])
        for piece in table.pieces:
            if not piece.face_up or _is_under(table, piece.at, 22):
                uncovered_s[piece.id] = at_s
        if count in bump_frames:
            camera.knock(Point(rng.uniform(-22, 22), rng.uniform(-14, 14)), rng.uniform(-1.5, 1.5))
        if rng.random() < 0.05:
            continue  # a dropped frame
        for event_s, event in referee.see(camera.look(table, at_s, 0.45 if 0 <= count - dip_frame < 12 else 1), at_s):
            outcome.events.append((event_s, event))
            if event.name == "revealed":
                # Counted from the last frame with the hand on the card, which can only overstate the delay.
                outcome.delays_s.append(event_s - uncovered_s.get(f"ito/{event.fields['number']}", 0))
    return outcome


class RenderedCamera:
    peer = None

    def __init__(self, deck, optics, rng, outcome):
        self.renderer = Renderer([deck], optics, rng.getrandbits(32), ART)
        self._watcher = Watcher(list(SPECS.values()))
        self._outcome = outcome

    def knock(self, shift_mm, turn_deg):
        self.renderer.bump(shift_mm, turn_deg)

    def look(self, table, at_s, dimmed):
        frame = frame_of(self.renderer.shoot(table.pieces, table.arms, dimmed=dimmed), at_s)
        began_s = time.thread_time()
        seen = self._watcher.watch(frame)
        self._outcome.kit_s.append(time.thread_time() - began_s)
        if self.peer and len(self._outcome.kit_s) % 10 == 0:
            began_s = time.thread_time()
            self.peer(frame.grey)
            self._outcome.peer_s.append(time.thread_time() - began_s)
        return seen


class FaultyCamera:
    """Misses one sighting in ten, misreads one in a hundred, invents cards, and may take a hand for the table."""

    def __init__(self, deck, optics, rng, outcome):
        self.renderer = Renderer([deck], replace(optics, size=(96, 54), surface="white"))
        self._specs = deck.specs
        self._rng = rng
        self._tracker, self._map = Tracker(), TableMap((96, 54))

    def knock(self, shift_mm, turn_deg):
        """The camera's motion is undone before any card is read, so no sighting shows it."""

    def look(self, table, at_s, dimmed):
        rng, optics, tracker = self._rng, self.renderer.optics, self._tracker
        sightings = []
        for piece in table.pieces:
            spec = SPECS[self.renderer.side_shown(piece).id]
            is_covered = _is_under(table, spec.code_at.turned(piece.angle_deg).plus(piece.at), 10)
            if not is_covered and rng.random() > (0.1 if dimmed == 1 else 0.5):
                sightings.append(self._sighting(rng.choice(self._specs) if rng.random() < 0.01 else spec, spec, piece))
        if rng.random() < 0.03:
            phantom = replace(table.pieces[0], at=Point(rng.uniform(-400, 400), rng.uniform(-150, 150)))
            sightings.append(self._sighting(*[rng.choice(self._specs)] * 2, phantom))
        tracker.see(sightings, tracker.tracks, at_s)
        tracker.judge(lambda track: self._fate(table, track), at_s)

        blobs = [blob for arm in table.arms for blob in blobs_of(arm)[:-1]]
        points = [blob.at.towards(blob.to, step / 4) for blob in blobs for step in range(5)]
        arms = (self._map.arm(optics.project(np.array(points)), None),) if points else ()
        return Table(self._map.placed(tracker.tracks, arms, at_s), arms, (), self._map.outline, at_s)

    def _sighting(self, read_as, spec, piece):
        corners = [Point(*corner * spec.module_mm).plus(spec.code_at).turned(piece.angle_deg) for corner in CORNERS]
        jitter = np.reshape([self._rng.gauss(0, 0.25) for _ in range(8)], (4, 2))
        return Sighting(
            read_as, (self.renderer.optics.project(np.array(corners) + piece.at) + jitter).astype(np.float32)
        )

    def _fate(self, table, track):
        to_table = np.linalg.inv(self.renderer.optics.table_to_picture) @ (*track.sighting.centre, 1)
        place = Point(*(to_table[:2] / to_table[2]).tolist())
        is_there = any(piece.at.distance(place) < 30 for piece in table.pieces)
        return Fate.HIDDEN if (is_there or _is_under(table, place, 20)) and self._rng.random() > 0.03 else Fate.GONE
