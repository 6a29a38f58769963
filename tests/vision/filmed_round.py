"""A short round of Kumo no Ito, filmed in a room through a small camera."""

from dataclasses import dataclass, field

from tablekit.devices.camera import frame_of
from tablekit.engine.script import Flip, Lay, Piece, Push, Wait
from tablekit.geometry import Point
from tablekit.installed import GAMES
from tablekit.runtime.replay import Replay
from tablekit.sim.optics import Optics
from tablekit.sim.room_camera import RoomCamera, leaning
from tablekit.sim.tabletop import TableTop
from tablekit.table.frame import FRAMES_PER_S
from tablekit.ui.buttons import Button
from tablekit.vision.learned.finder import Finder
from tablekit.vision.watcher import Watcher
from testbed.designs import art_of, learned_deck
from testbed.stills import ART

GAME, ROW, VIEW_MM = GAMES["kumo"], [12, 17, 3], (600, 320)
TILE = Piece("ito/zero-a", Point(-170, 0))
BACKS = [Piece(f"ito/{number}", Point(-90 + 75 * place, 0), 3 * place, False) for place, number in enumerate(ROW)]
LAYS, COMPLETE, FLIPS = [Lay(back) for back in BACKS], Push(Button.A), [Flip(back.id) for back in BACKS]
ROUND = (Wait(0.5), *LAYS, COMPLETE, Wait(0.5), *FLIPS, Wait(0.6))


@dataclass
class Filmed:
    events: list = field(default_factory=list)  # each with its time
    tables: list = field(default_factory=list)
    hints: list = field(default_factory=list)  # about a card that cannot be read, each with its time

    def fields(self, name, key):
        return [event.fields[key] for _, event in self.events if event.name == name]

    @property
    def rows(self):
        return [teams["a"]["row"] for teams in self.fields("result", "teams")]

    @property
    def warnings(self):
        return self.fields("warning", "reason")


def filmed(
    room, surface="wood", acts=ROUND, pieces=(TILE,), design=None, highest=20, change=lambda picture, at_s: picture
):
    """`change` stands for what the simulator's rooms lack."""
    optics = leaning(Optics((896, 480), 1.5, surface), room, VIEW_MM)
    camera, top = RoomCamera([GAME.deck], optics, room, 1, art_of(design) if design else ART), TableTop(pieces, 1)
    watcher = Watcher(GAME.deck.specs, Finder.of(learned_deck(design, highest), GAME.deck.specs) if design else None)
    referee, result = Replay(GAME, {"cards": len(ROW)}), Filmed()
    for count, press in enumerate(top.perform(acts)):
        at_s = count / FRAMES_PER_S
        referee.expect([(at_s - 0.05, press)] if press else [])
        table = watcher.watch(frame_of(change(camera.shoot(top.pieces, top.arms, at_s), at_s), at_s))
        result.events += referee.see(table, at_s)
        result.tables.append(table)
        if (hint := referee.kiosk.play.unread) and hint.id not in (words for _, words in result.hints):
            result.hints.append((at_s, hint.id))
    return result
