"""The things that players of Chasing Rainbows do."""

from tablekit.decks.rainbows.specs import COLOURS, KIND
from tablekit.geometry import Point
from tablekit.table.timings import STOPPED_S
from tablekit.ui.catalogues import language
from testbed.story import FRAME_S, RIGHT, Story, arm_to

TILE_X, ROW_Y, PILE_Y = -400, -100, 80
PILE_AT = Point(TILE_X + 95, PILE_Y)
DRAW_AT = Point(0, PILE_Y)
PITCH_MM = 68
RAINBOW = tuple(f"{colour}-1" for colour in COLOURS)
CORE = ("sun-1", "rain-1")
SETTLE_S = 0.7


class RainbowsTable(Story):
    """The camera here reads only the top of the pile, and any card that a test lets peep out."""

    def __init__(self, game="rainbows", first="green-3", is_replay=True, kiosk=None, **values):
        super().__init__(kiosk)
        self.pile, self.row = [], []
        self._seat_deg = None
        self.put("play", "rainbows/play", TILE_X, ROW_Y).put("discard", "rainbows/discard", TILE_X, PILE_Y).wait(0.1)
        if game:
            self.start(game, is_replay, **values)
        if first:
            self.discard(first)

    def by(self, player):
        """From now on, this player's arm is seen to move the cards. Until then, no arm is."""
        self._seat_deg = 90 + 360 * (player - 1) / self.state.variant.players
        return self

    def touch(self, at):
        """The arm comes and goes, just before a card changes."""
        if self._seat_deg is not None:
            self.wait(0.6).reach(at, self._seat_deg).wait(0.2)
            self.arms = ()
        return self

    def draw(self):
        return self.touch(DRAW_AT).wait(0.7)

    def frames(self, count, apart_s):
        """From a slower camera."""
        for _ in range(count):
            self.now_s += apart_s - FRAME_S
            self.wait(FRAME_S)
        return self

    def show(self, card, dx=0):
        return self.put(card, f"rainbows/{card}", PILE_AT.x + dx, PILE_AT.y)

    def rest_hand(self, at):
        """Its fingers are on the card's edge."""
        self.arms = (arm_to(at.plus(Point(40, 0)), RIGHT),)
        return self

    def cover(self, *names):
        super().cover(*names)
        return self.rest_hand(self.cards[names[0]].at) if names else self

    def discard(self, *cards, wait_s=SETTLE_S):
        for card in cards:
            self.touch(PILE_AT)
            if card in self.row:
                self.row.remove(card)
            if self.pile:
                self.cards.pop(self.pile[-1], None)
            self.pile.append(card)
            self.show(card).wait(wait_s)
        return self

    def lift(self, wait_s=SETTLE_S):
        """The top discard."""
        self.touch(PILE_AT).take(self.pile.pop())
        if self.pile and self.pile[-1] not in self.cards:
            self.show(self.pile[-1])
        return self.wait(wait_s)

    def lay(self, *cards, wait_s=0.4):
        for card in cards:
            last_x = max((self.cards[each].at.x for each in self.row), default=TILE_X)
            self.row.append(card)
            self.touch(Point(last_x + PITCH_MM, ROW_Y)).put(card, f"rainbows/{card}", last_x + PITCH_MM, ROW_Y).wait(
                wait_s
            )
        return self

    def clear(self, *cards):
        """From beside the play tile: these cards, or all."""
        for card in cards or list(self.row):
            self.row.remove(card)
            self.take(card)
        return self.wait(SETTLE_S)

    def combo(self, *cards):
        return self.lay(*cards).clear(*cards)

    def play(self, action):
        return self.lay(action).discard(action)

    def end_turn(self):
        """Long enough after any discard not to be a habit."""
        return self.wait(3).press("a")

    def stop(self):
        """Nobody does anything, for as long as the kit may wait before it asks."""
        return self.wait(STOPPED_S[1] + 0.2)

    def holds(self, player, cards):
        """Corrects a hand to this size, the turn's draw included."""
        return self.table_menu("Correct a hand size", f"Player {player}", f"{cards} card")

    def nearly_won(self, cards):
        """Player 1, on turn, has laid Rainbow and Core and holds this many cards."""
        return self.holds(1, 9 + cards).combo(*RAINBOW).combo(*CORE)

    def give(self, player, *combos):
        """By correction, so that it need not be that player's turn."""
        for combo in combos:
            self.table_menu("Correct a player's combos", f"Player {player}", combo)
        return self

    def enter(self, *labels):
        return self.table_menu("Enter a move", *labels)

    @property
    def state(self):
        return self.kiosk.play.match.state

    @property
    def moves(self):
        return [str(step.move) for step in self.kiosk.play.match.steps]

    @property
    def hands_held(self):
        return [seat.hand for seat in self.state.seats]

    @property
    def ranges(self):
        return [(seat.fewest, seat.hand) for seat in self.state.seats]

    @property
    def asked(self):
        return [fields["id"] for fields in self.events("question") if fields["id"]]

    @property
    def kinds_in_pile(self):
        return [KIND[card] for card in self.state.pile]

    @property
    def turns(self):
        return [fields["player"] for fields in self.events("turn")]

    @property
    def combos(self):
        return [(fields["player"], fields["combo"]) for fields in self.events("combo")]

    @property
    def actions(self):
        return [(fields["player"], fields["card"]) for fields in self.events("action")]

    @property
    def winners(self):
        return [fields["winner"] for fields in self.events("result")]

    @property
    def question(self):
        return self.kiosk.menu and language().say(self.kiosk.menu.menu.title)

    @property
    def offered(self):
        return [language().say(choice.label) for choice in self.kiosk.menu.choices()]
