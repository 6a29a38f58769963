"""A table with no pixels, so that a test reads as what players do."""

from dataclasses import replace

from tablekit.engine.event import REMARK
from tablekit.engine.option import default_settings
from tablekit.geometry import Point
from tablekit.installed import DECKS, GAMES
from tablekit.kiosk.flow.kiosk import Kiosk
from tablekit.kiosk.pages.compose import page_of
from tablekit.kiosk.services import Services
from tablekit.runtime.settings_sections import sections_for
from tablekit.table.table import Arm, Placed, Table
from tablekit.ui.buttons import Button, Digit, Press
from tablekit.ui.catalogues import language, languages
from tablekit.ui.drawing import texts_in
from tablekit.ui.palette import HUES

SPECS = {spec.id: spec for deck in DECKS for spec in deck.specs}
VIEW = (Point(-520, -295), Point(520, -295), Point(520, 295), Point(-520, 295))
FRAME_S = 0.1
NEAR, FAR, LEFT, RIGHT = 90, -90, 180, 0  # where a player sits


def arm_to(tip, seat_deg=NEAR):
    points = [Point(along, across).turned(seat_deg).plus(tip) for along in range(0, 1000, 20) for across in (-15, 15)]
    points = [point for point in points if abs(point.x) < VIEW[2].x and abs(point.y) < VIEW[2].y]
    return Arm(tuple(points), points[-1].towards(points[-2], 0.5))


def new_kiosk(**services):
    return Kiosk(
        list(GAMES.values()),
        default_settings(sections_for(GAMES.values())),
        Services(languages=languages(), **services),
    )


class Story:
    """Cards are known by any name that the test likes. Time passes only in `wait`."""

    rig = "Test rig"

    def __init__(self, kiosk=None):
        self.kiosk = kiosk or new_kiosk()
        self.now_s = 0.0
        self.cards = {}
        self.arms = ()
        self.bunches = ()
        self.unread = ()
        self.has_camera = True
        self.log = []  # (time, event), remarks too
        self._keys = 0

    def start(self, game, is_replay=True, **values):
        self.kiosk.start(GAMES[game], values, self.now_s, is_replay)
        return self.wait(FRAME_S)

    def with_guests(self, *names):
        """Each takes the next colour, while there are any."""
        for name in names:
            party = self.kiosk.context.evening.party
            self.kiosk.change_party(party.joined(name, next((hue.id for hue in HUES[len(party.guests) :]), None)))
        return self

    def put(self, name, card_id, x, y, angle_deg=0, crystal=None, **facts):
        """A card that the camera has newly read."""
        self._keys += 1
        self.cards[name] = Placed(
            self._keys, SPECS[card_id], Point(x, y), angle_deg, self.now_s + FRAME_S, False, crystal, **facts
        )
        return self

    def take(self, *names):
        for name in names:
            del self.cards[name]
        return self

    def change(self, name, **facts):
        """The same card, followed by the camera."""
        card = self.cards[name]
        moved = {"placed_s": self.now_s + FRAME_S, "came_from": card.key} if "at" in facts else {}
        self.cards[name] = replace(card, **moved | facts)
        return self

    def cover(self, *names):
        self.arms = tuple(arm_to(self.cards[name].at) for name in names)
        self.cards = {name: replace(card, hidden=name in names) for name, card in self.cards.items()}
        return self

    def reach(self, at, seat_deg=NEAR):
        """An arm comes and stays, hiding nothing."""
        self.arms = (arm_to(Point(*at), seat_deg),)
        return self.wait(FRAME_S)

    def uncover(self):
        return self.cover()

    def wait(self, seconds=0.5):
        for _ in range(round(seconds / FRAME_S)):
            self.now_s = round(self.now_s + FRAME_S, 6)
            self.kiosk.see(self.seen, self.now_s)
            self.kiosk.tick(self.now_s)
            self._listen()
        return self

    def press(self, *buttons, held=False, player=None):
        for button in buttons:
            self.kiosk.press(Press(Button(button), held, player), self.now_s)
            self._listen()
            self.wait(FRAME_S)
        return self

    def type(self, digits):
        for digit in str(digits):
            self.kiosk.press(Digit(digit), self.now_s)
            self._listen()
            self.wait(FRAME_S)
        return self

    def choose(self, *labels):
        """Steps through the open menu to the choice whose words start so, and presses `a`."""
        for label in labels:
            offered = [language().say(choice.label) for choice in self.kiosk.menu.choices()]
            wanted = [index for index, text in enumerate(offered) if text == label] or [
                index for index, text in enumerate(offered) if text.startswith(label)
            ]
            assert wanted, f"{label!r} is not among {offered}"
            self.press(*["b"] * ((wanted[0] - self.kiosk.menu.marked) % len(offered)), "a")
        return self

    def table_menu(self, *labels):
        return self.press("back", held=True).choose(*labels)

    def events(self, name):
        return [dict(event.fields) for _, event in self.log if event.name == name]

    def times(self, name):
        return [at_s for at_s, event in self.log if event.name == name]

    @property
    def seen(self):
        if not self.has_camera:
            return Table()
        return Table(tuple(self.cards.values()), self.arms, self.unread, VIEW, self.now_s, self.bunches)

    @property
    def names(self):
        return [event.name for _, event in self.log if event.name != REMARK]

    @property
    def warnings(self):
        return [fields["reason"] for fields in self.events("warning")]

    @property
    def said(self):
        return [language().say(event.words) for _, event in self.log if event.words]

    @property
    def page(self):
        return page_of(self.kiosk, self.rig, self.now_s)

    @property
    def screen(self):
        return " | ".join(language().say(words) for words in texts_in(self.page.drawing))

    def _listen(self):
        self.log += [(self.now_s, event) for event in self.kiosk.take_events()]
