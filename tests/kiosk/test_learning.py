"""The guided walk in the real loop, before a camera that sees drawn cards."""

import time
from contextlib import closing
from dataclasses import replace

from tablekit.decks.ito.deck import DECK
from tablekit.devices.camera import frame_of
from tablekit.engine.script import Piece
from tablekit.geometry import Point
from tablekit.runtime.rigs import laptop_rig
from tablekit.sim.optics import Optics
from tablekit.sim.renderer import DrawnArm, Renderer
from tablekit.storage.decks import add_pictures, deck_files, load_deck
from tablekit.storage.pin import Pin
from tablekit.ui.buttons import Button, Press
from testbed.designs import art_of, laid_out, learned_deck
from tests.runtime.test_laptop_rig import Laptop

TILE = Piece("ito/zero-a", Point(-330, -35))


class DrawnCamera:
    """It hangs upside down, and mirrors."""

    def __init__(self):
        self.pieces, self.arms, self.frames = [], [], 0
        self._renderer = Renderer([DECK], Optics((1280, 480), 1.6, turn_deg=183, is_mirrored=True), 0, art_of("plain"))

    def read(self):
        time.sleep(0.05)
        picture = self._renderer.shoot(self.pieces, self.arms)
        self.frames += 1
        return frame_of(picture, time.monotonic())

    def close(self):
        pass


class Table(Laptop):
    def __init__(self, home):
        self.camera = DrawnCamera()
        super().__init__(home, replace(laptop_rig(), open_camera=lambda *source: self.camera))

    def lay(self, *pieces):
        self.camera.pieces, seen = list(pieces), self.camera.frames
        self.until(lambda: self.camera.frames > seen + 2)

    def press(self, button, then, times=1):
        for _ in range(times):
            self.session.receive(Press(Button(button)), time.monotonic())
        self.shows(then)


def test_a_deck_is_learned_a_batch_at_a_time_and_nothing_is_lost_to_a_bad_batch(home):
    with closing(Table(home)) as table:
        table.press("a", "Printed")
        table.choose("Cards")
        table.choose("Learn a bought deck")
        table.lay(*laid_out([None]))
        table.press("a", "Lay one zero tile")
        table.lay(TILE, *laid_out([None]))
        table.press("a", "Is this the back?")
        table.press("a", "Lay 1 to 20")
        table.lay(TILE, *laid_out(range(1, 20), across=10))
        table.press("a", "is 19, and should be 20")

        table.camera.arms = [DrawnArm(Point(0, 0), 90)]
        table.lay(TILE, *laid_out([*range(1, 20), 77], across=10))
        table.until(lambda: any(arm.entry for arm in table.kiosk.activity.table.arms))
        table.press("a", "Take your hands out of view")
        table.camera.arms = []
        table.shows("has the numeral of ito/77")
        table.press("a", "Are these right?")
        table.shows("Are these right?")
        before = load_deck(home, "ito 1").pictures

        table.press("b", "20 again", times=20)
        table.press("hourglass", "Lay 20 by itself")
        table.lay(TILE, *laid_out([12]))
        table.press("a", "was learned before as ito/12")
        table.press("a", "ito/20 looks too like ito/12")
        table.lay(TILE, *laid_out([20]))
        table.press("a", "Are these right?")
        after = load_deck(home, "ito 1").pictures
        assert (len(after), [key for key in after if after[key] != before[key]]) == (21, ["ito/20"])

        table.press("back", "Printed")
        table.choose("Cards")
        table.shows("21 of 101 learned")
        table.choose("ito 1")
        table.start(players=2)
        table.lay(
            TILE, Piece("ito/20", Point(-250, -35), 0, False, "red"), Piece("ito/6", Point(-190, -35), 180, False)
        )
        table.until(lambda: any(event.fields.get("cards") == 2 for event in table.events))
        table.lay(TILE, Piece("ito/20", Point(-250, -35)), Piece("ito/6", Point(-190, -35), 180))
        table.until(lambda: any(event.name == "result" for event in table.events))
        assert [event.fields["number"] for event in table.events if event.name == "revealed"] == [20, 6]


def test_guests_may_choose_a_deck_and_only_staff_may_remove_it(home):
    add_pictures(home, "Our box", dict(learned_deck("plain", 3).pictures))
    (home.decks / "torn.zip").write_bytes(b"PK")
    Pin(home.pin).set("2468")
    with closing(Table(home)) as table:
        table.shows("The deck torn is damaged")
        table.press("a", "Printed")
        table.choose("Cards")
        assert "Learn" not in table.screen and "Remove" not in table.screen
        table.choose("Our box")
        table.until(lambda: table.session.decks.finder)
        assert table.kiosk.own_settings["table"]["deck"] == ""

        table.press("back", "Settings")
        table.press("back", "Language")
        for label in ("Staff", *"2468", "OK", "Cards for ito", "Remove Our box", "Yes, remove it"):
            table.choose(label)
        table.until(lambda: not table.session.decks.finder)
        assert [path.name for path in deck_files(home)] == ["torn.zip"]
        assert (home.folder / "removed-1/decks/Our box.zip").exists()
