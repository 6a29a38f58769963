"""Times the vision code on this machine, with a few rendered frames of a game."""

import time
from dataclasses import replace
from itertools import dropwhile, islice

from tablekit.cli.doctor.checks import Finding, Status
from tablekit.devices.camera import frame_of
from tablekit.installed import GAMES
from tablekit.sim.film import some_room
from tablekit.sim.renderer import Renderer
from tablekit.sim.tabletop import TableTop
from tablekit.table.frame import FRAMES_PER_S
from tablekit.vision.watcher import Watcher

_PI_FRAME_PX, _PX_PER_MM = (2304, 1296), 2.2
_FRAMES = 20


def speed() -> Finding:
    """Frames in which an arm moves over the cards are timed, since a table at rest costs almost nothing."""
    game = GAMES["kumo"]
    _, script = game.simulation.script(0)
    table = TableTop(script.pieces, 0, FRAMES_PER_S)
    renderer = Renderer([game.deck], replace(some_room(0, _PX_PER_MM), size=_PI_FRAME_PX), 0)
    watcher, spent_s = Watcher(game.deck.specs), 0.0
    watcher.watch(frame_of(renderer.shoot(table.pieces, table.arms), 0))
    in_play = dropwhile(lambda _: not table.arms, table.perform(script.acts, str))
    for count, _ in enumerate(islice(in_play, _FRAMES), 1):
        frame = frame_of(renderer.shoot(table.pieces, table.arms), count / FRAMES_PER_S)
        began_s = time.perf_counter()
        watcher.watch(frame)
        spent_s += time.perf_counter() - began_s
    return speed_finding(_FRAMES / spent_s)


def speed_finding(frames_per_s: float) -> Finding:
    detail = "keeps up with {:.0f} frames a second, at {} x {} pixels".format(frames_per_s, *_PI_FRAME_PX)
    if frames_per_s >= FRAMES_PER_S:
        return Finding("speed", Status.OK, detail)
    return Finding("speed", Status.WARNING, detail, f"The kit needs {FRAMES_PER_S}. Close other programs, and cool it.")
