from dataclasses import replace

from tablekit.decks.ito.specs import BACK, NUMBERS
from tablekit.games.ito.referee.slots import Slots
from tablekit.geometry import Point
from tablekit.table.rows import Row
from tablekit.table.scene import Card, Scene, Sight


def test_a_nudged_back_that_is_matched_while_hidden_still_takes_its_face():
    back, slots = Card(1, BACK, Point(100, 0)), Slots()
    slots.fix("a", [Row((back,), (Point(0, 0), back.at, Point(300, 0)))], Scene(1, (back,)))
    hidden = (replace(back, at=Point(108, 0), placed_s=2, sight=Sight.HIDDEN),)
    # The face is first seen on the move, so it is down only a frame after its own time.
    face = Card(2, NUMBERS[54], Point(110, 0), since_s=3.5, placed_s=3.5)
    for scene in (Scene(3, hidden), Scene(3.5, hidden), Scene(3.6, (face,))):
        slots.see(scene, slots.get("a", 0))
    assert slots.get("a", 0).number == 54
