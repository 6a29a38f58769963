"""Careful simulated players, for `demo` and for the other seats at the simulated table."""

import math
import random
from dataclasses import replace

from tablekit.decks.rainbows.specs import DISCARD_TILE, PLAY_TILE, id_of
from tablekit.engine.match import Setup
from tablekit.engine.option import Values, defaults
from tablekit.engine.script import Act, Answer, Hover, Lay, Piece, Push, Script, Shift, Take, Wait
from tablekit.games.rainbows.rules.state import HOUSE_RULES, RACE, Variant
from tablekit.games.rainbows.sim.dealer import Dealer, DealtMove
from tablekit.geometry import Point
from tablekit.table.timings import HABIT_S, STOPPED_S
from tablekit.ui.buttons import Button

TILES = (Piece(PLAY_TILE.id, Point(-390, -130)), Piece(DISCARD_TILE.id, Point(-390, 40)))
PILE_AT, STOCK_AT = Point(-285, 40), Point(-60, 40)
_ROW_AT, _PITCH_MM = Point(-312, -130), 72
_SPREAD_SHARE, _SPREAD_MM = 0.15, 32  # now and then a card lands far enough out to leave an older code showing
_PAUSE_S = 0.5


class TidyTable:
    """Acts out the dealer's moves as careful players would, one arm at a time."""

    def __init__(self, dealer: Dealer, rng: random.Random, names_storms: bool = False) -> None:
        self._names_storms = names_storms  # the kit asks for that only at the simulated table
        self.pile: list[str] = []  # as it lies on the table
        self._in_row = 0
        self._dealer = dealer
        self._rng = rng
        self.is_habit_time = False

    def acts(self, dealt: DealtMove) -> list[Act]:
        kind, args = dealt.move.kind, dealt.move.to_words()
        acts: list[Act] = []
        if kind in ("start", "discard"):
            acts = [Lay(Piece(id_of(args[0]), self._on_pile(), self._rng.uniform(-25, 25)))]
            self.pile.append(args[0])
        elif kind == "take":
            acts = [Take((id_of(self.pile.pop()),)), Wait(_PAUSE_S)]
        elif kind in ("action", "block"):
            acts = [self._lay_in_row(args[0])]
        elif kind == "spend":
            acts = [Shift(id_of(args[0]), self._on_pile())]
            self.pile.append(args[0])
            self._in_row = 0
        elif kind == "combo":
            acts = [*map(self._lay_in_row, args[1:]), Wait(2 * _PAUSE_S), Take(tuple(map(id_of, args[:0:-1])))]
            self._in_row = 0
        elif kind == "ready":
            acts = self._clear_pile()
        elif kind == "end":
            # Straight after a discard, the press would be taken for the last player's habit.
            acts = [Wait(HABIT_S if self.is_habit_time else _PAUSE_S), Push(Button.A)]
        self.is_habit_time = kind == "discard" or (self.is_habit_time and kind != "end")
        if dealt.player and kind != "resolve":
            seat_deg = self._seat_deg(dealt.player)
            acts = [replace(act, seat_deg=seat_deg) if isinstance(act, Lay | Take) else act for act in acts]
        if acts:
            acts.append(Wait(_PAUSE_S))
        if dealt.choice is not None and (kind != "storm" or self._names_storms):
            # Arms mostly show who blocked, so nobody waits long for that question.
            is_block = kind == "block"
            acts.append(Answer("blocker" if is_block else kind, dealt.choice, STOPPED_S[not is_block] + 1))
        return acts

    def draw(self) -> list[Act]:
        return [Hover(STOCK_AT, 0.2, self._seat_deg(self._dealer.player)), Wait(_PAUSE_S)]

    def _seat_deg(self, player: int) -> float:
        return 90 + 360 * (player - 1) / self._dealer.variant.players

    def _clear_pile(self) -> list[Act]:
        """Carries off the discards that the dealer has shuffled away."""
        gone = tuple(id_of(card) for card in reversed(self.pile) if card not in self._dealer.pile)
        self.pile = [card for card in self.pile if card in self._dealer.pile]
        return [Take(gone)] if gone else []

    def make_room(self, last_x: float | None) -> None:
        """The next card by the play tile goes past the one at `last_x`."""
        self._in_row = 0 if last_x is None else max(0, math.ceil((last_x - _ROW_AT.x) / _PITCH_MM - 0.1) + 1)

    def _lay_in_row(self, card: str) -> Lay:
        at = _ROW_AT.plus(Point(self._in_row * _PITCH_MM + self._rng.uniform(-3, 3), self._rng.uniform(-12, 12)))
        self._in_row += 1
        return Lay(Piece(id_of(card), at, self._rng.choice((0, 180)) + self._rng.uniform(-5, 5)))

    def _on_pile(self) -> Point:
        spread = self._rng.choice((-1, 1)) * _SPREAD_MM * (self._rng.random() < _SPREAD_SHARE)
        return PILE_AT.plus(Point(spread + self._rng.uniform(-9, 9), self._rng.uniform(-12, 12)))


def said_so(dealer: Dealer) -> Answer:
    """After a Storm, the kit may have to ask whether the winner's hand is empty."""
    return Answer(f"win-{dealer.winner}", 0, STOPPED_S[1] + 1)


def staged(dealer: Dealer, seed: int) -> Script:
    rng = random.Random(seed)
    table = TidyTable(dealer, rng)
    acts: list[Act] = [Wait(_PAUSE_S)]
    for dealt in dealer.game():
        acts += table.acts(dealt)
        if dealt.move.kind == "discard" and rng.random() < 0.1:
            acts.append(Hover(PILE_AT, rng.uniform(0.3, 2)))
    # A winning action is only carried out once it has left the row.
    acts += [Shift(id_of(card), PILE_AT) for card in dealer.row]
    return Script(TILES, (*acts, said_so(dealer), Wait(1.5)))


def _values_for(game_id: str, seed: int) -> Values:
    rng = random.Random(seed)
    switches = {"core": rng.random() < 0.5, "actions": rng.random() < 0.5} if game_id == RACE else {}
    return {"players": rng.choice((2, 2, 3)), **switches}


def script(game_id: str, seed: int) -> tuple[Values, Script]:
    values = _values_for(game_id, seed)
    return values, staged(Dealer(Variant.of(Setup(game_id, {**defaults(HOUSE_RULES), **values})), seed), seed)
