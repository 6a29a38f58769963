"""The films that the speed benchmarks replay. They are kept for the next run."""

import json
import shlex
from collections import defaultdict
from dataclasses import dataclass

from tablekit.devices.camera import frame_of
from tablekit.installed import GAMES
from tablekit.runtime.recorder import Recording
from tablekit.runtime.replay import Replay
from tablekit.sim.renderer import Renderer
from tablekit.sim.room import with_trouble
from tablekit.sim.room_camera import RoomCamera
from tablekit.sim.tabletop import TableTop
from tablekit.storage.decks import add_pictures
from tablekit.storage.files import Home
from tablekit.table.frame import FASTEST_FRAMES_PER_S, FRAMES_PER_S
from tablekit.vision.learned.finder import Finder
from tablekit.vision.watcher import Watcher
from testbed import stills
from testbed.boxes import art_of_box, shown_box
from testbed.designs import DESIGNS, art_of, learned_deck
from testbed.sittings import is_handled

RATES = (FRAMES_PER_S, FASTEST_FRAMES_PER_S)


@dataclass(frozen=True)
class Film:
    """Films with the same game and surface show the same play."""

    game: str
    surface: str
    design: str | None = None
    trouble: str | None = None  # of the room
    is_untidy: bool = False

    @property
    def deck(self):
        return (learned_deck if self.design in DESIGNS else shown_box)(self.design) if self.design else None


FILMS = {
    "printed": Film("kumo", "wood"),
    "learned": Film("kumo", "wood", "pictures"),
    "new-box": Film("kumo", "wood", "rainbow"),
    "sleeves": Film("kumo", "wood", "same picture", "sleeves"),
    "shadows": Film("niji", "white", None, "shadows"),
    "rainbows": Film("rainbow-race", "felt"),
    "untidy": Film("kumo", "wood", is_untidy=True),
    "untidy-box": Film("kumo", "wood", "rainbow", is_untidy=True),
}


def filmed(folder, purpose, name):
    """A game by simulated players, at a Pi's size of frame, recorded at each rate. The deck is in `home`."""
    folder, film = folder / name, FILMS[name]
    if (folder / "truth.json").exists():
        return folder
    for left_over in (path for rate in RATES for path in folder.glob(f"{rate}/*")):
        left_over.unlink()
    rng, game = stills.seeded(purpose, "film", film.game), GAMES[film.game]
    scripted = game.simulation.untidy_script if film.is_untidy else game.simulation.script
    values, script = scripted(rng.getrandbits(24))
    recordings = {rate: Recording(folder / str(rate), game, values, 0, "box" * bool(film.deck)) for rate in RATES}
    if film.deck:
        add_pictures(Home(folder / "home"), "box", dict(film.deck.pictures))
    top, shoot = TableTop(script.pieces, 0, RATES[-1]), _camera(film, stills.optics_for({"surface": film.surface}, rng))
    # The players answer the referee's questions, so one must watch them.
    watcher = Watcher(game.deck.specs, film.deck and Finder.of(film.deck, game.deck.specs))
    referee, handled, let_go_s = Replay(game, values), set(), defaultdict(list)
    for count, press in enumerate(top.perform(script.acts, referee.question)):
        frame = frame_of(shoot(top.pieces, top.arms, at_s := count / RATES[-1]), at_s)
        referee.expect([(at_s - 0.01, press)] if press else [])
        before, handled = handled, {piece.id for piece in top.pieces if is_handled(piece, top.arms)}
        for card in before - handled:
            let_go_s[card].append(at_s - 1 / RATES[-1])
        if count % (RATES[-1] // RATES[0]) == 0:
            list(referee.see(watcher.watch(frame), at_s))
        for rate, recording in recordings.items():
            if count % (RATES[-1] // rate) == 0:
                recording.add_frame(frame)
            if press:
                recording.add_press(press, at_s - 0.01)
    for recording in recordings.values():
        recording.close()
    truth = {"game": game.id, "values": dict(values), "size": frame.luma.shape[::-1], "length_s": at_s}
    truth |= {"rows": script.truth if film.is_untidy else (), "let_go_s": let_go_s}
    (folder / "truth.json").write_text(json.dumps(truth))
    return folder


def arguments_for(folder):
    """Of the `replay` command, to be run in that folder."""
    return shlex.split(next(folder.glob("*.txt")).read_text())[1:]


def _camera(film, optics):
    art = (art_of if film.design in DESIGNS else art_of_box)(film.design) if film.design else stills.ART
    decks = [GAMES[film.game].deck]
    if film.trouble:
        return RoomCamera(decks, optics, with_trouble(film.trouble, 1), 0, art).shoot
    renderer = Renderer(decks, optics, 0, art)
    return lambda pieces, arms, at_s: renderer.shoot(pieces, arms)
