"""The things that players of ito do."""

from tablekit.engine.party import Clue
from tablekit.games.ito.rules.owners import round_key
from tablekit.geometry import Point
from tablekit.table.table import Cause, Unread
from testbed.story import Story

TILE_X = -400
ROW_Y = {"a": -80, "b": 80}
PITCH_MM = 54


class ItoTable(Story):
    def __init__(self, game="kumo", is_replay=True, kiosk=None, **values):
        super().__init__(kiosk)
        self.rows = {"a": [], "b": []}
        self.put("zero-a", "ito/zero-a", TILE_X, ROW_Y["a"]).put("zero-b", "ito/zero-b", TILE_X, ROW_Y["b"])
        self.wait()
        if game:
            self.start(game, is_replay, **values)

    def lay(self, *numbers, team="a", crystal=None):
        for number in numbers:
            self.rows[team].append(number)
            self.put(
                number, "ito/back", TILE_X + 10 + PITCH_MM * len(self.rows[team]), ROW_Y[team], crystal=crystal
            ).wait()
        return self

    def flip(self, *numbers, dx=0, dy=0, angle_deg=0, wait_s=0.5):
        """All at once."""
        for number in numbers:
            card = self.cards[number]
            shown = "ito/back" if card.spec.id != "ito/back" else f"ito/{number}"
            self.put(number, shown, card.at.x + dx, card.at.y + dy, angle_deg)
        return self.wait(wait_s)

    def flip_into_glare(self, number):
        """The camera loses the back, and tells of something unreadable once that has lain still a while."""
        at = self.cards[number].at.plus(Point(0, 9.5))
        self.take(number).wait(1.5)
        self.unread += (Unread(at, Cause.GLARE),)
        return self.wait()

    def flip_all(self, team="a"):
        for number in self.rows[team]:
            self.flip(number)
        return self

    def with_clues(self, *texts):
        """One for each guest in turn."""
        party = self.kiosk.context.evening.party
        for guest, text in zip(party.guests, texts, strict=False):
            party = party.with_clue(Clue(round_key(self.kiosk.play.match.state), guest.key, 0, text))
        self.kiosk.change_party(party)
        return self.wait()

    def clear(self):
        self.take(*self.rows["a"], *self.rows["b"])
        self.rows = {"a": [], "b": []}
        return self.wait(1)

    def play_round(self, *numbers):
        return self.lay(*numbers).press("a").flip_all()

    def enter(self, *numbers):
        """On a keyboard, with Enter after each."""
        for number in numbers:
            self.type(number).press("a")
        return self

    @property
    def revealed(self):
        return [(fields["number"], fields["out"]) for fields in self.events("revealed")]

    @property
    def result(self):
        return self.events("result")[-1]


def with_no_camera(game, **values):
    """As `--rig none` has it, with the topic chosen."""
    table = ItoTable(None)
    table.has_camera = table.kiosk.context.has_camera = False
    return table.wait().start(game, is_replay=False, **values).press("a")
