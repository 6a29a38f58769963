"""A whole game with every card known, played by simulated players.

It keeps its own books and never asks the rules, so that each can be checked against the other.
"""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from tablekit.decks.rainbows.specs import ACTIONS, BLOCK, DOUBLE, FOG, KIND, NIGHT, STORM, WIND, in_set, name_of
from tablekit.engine.move import Move
from tablekit.games.rainbows.rules import moves
from tablekit.games.rainbows.rules.state import HAND_LIMIT, Combo, State, Variant
from tablekit.games.rainbows.sim import strategy

_PATIENCE_TURNS = 1000  # then the players agree a draw
_BLOCK_SHARE = 0.5
_STEAL_SHARE = 0.3


@dataclass(frozen=True)
class DealtMove:
    """What the table sees. `choice` is the answer's place in the question that the kit asks about it, if any."""

    move: Move
    choice: int | None = None
    player: int = 0  # whose card it is, where an arm would show that. Of a Wind Trade, the other player


class Dealer:
    """Plays a whole game with every card known. Seats from `first_bot` on are simulated."""

    def __init__(self, variant: Variant, seed: int, first_bot: int = 1, whim: float = 0) -> None:
        self.variant = variant
        self.rng = random.Random(seed)
        boxed = (name_of(card) for number in range(1, variant.sets + 1) for card in in_set(number))
        self.stock = [card for card in boxed if KIND[card] in variant.kinds]
        self.rng.shuffle(self.stock)
        seats = range(1, variant.players + 1)
        self.hands = {seat: [self.stock.pop() for _ in range(HAND_LIMIT)] for seat in seats}
        self.combos: dict[int, dict[Combo, list[str]]] = {seat: {} for seat in seats}
        self.skips = dict.fromkeys(seats, 0)
        self.pile = [self.stock.pop()]
        self.row: list[str] = []  # the action and its Blocks
        self.row_players: list[int] = []
        self.owed = 0  # cards of a Double Draw that wait for the reshuffle
        self.player = 1
        self.winner: int | None = None
        self._first_bot = first_bot
        self._whim = whim
        self._turns = 1
        self._just_taken: str | None = None

    @property
    def hand(self) -> list[str]:
        return self.hands[self.player]

    @property
    def opponents(self) -> list[int]:
        return self.variant.after(self.player)[:-1]

    def game(self) -> Iterator[DealtMove]:
        yield DealtMove(moves.Start(self.pile[0]))
        while not self.winner and self._turns <= _PATIENCE_TURNS:
            yield from self.refill()
            yield from self.draw()
            yield from self.lay_action()
            while block := self.block():
                yield block
            yield from self.finish_turn()
        if not self.winner:
            yield DealtMove(moves.AgreeDraw())

    def deal_again(self, state: State, known: Mapping[int, list[str]]) -> None:
        """For a game that is resumed: each hand that is not `known` gets as many cards as the rules have for it."""
        cards = {*self.stock, *self.pile, *(card for hand in self.hands.values() for card in hand)}
        gone = {*state.pile, *state.played, *state.laid, *(card for hand in known.values() for card in hand)}
        self.stock, self.pile = sorted(cards - gone), [card for card in state.pile if card in cards]
        self.rng.shuffle(self.stock)
        for seat in self.hands:
            size = 0 if seat in known else state.seat(seat).hand
            self.hands[seat], self.stock = known.get(seat, self.stock[:size]), self.stock[size:]

    def refill(self) -> Iterator[DealtMove]:
        if not self.stock and len(self.pile) > 1:
            self.reshuffle()
            self._pay()
            yield DealtMove(moves.PileReady(*self.pile))

    def reshuffle(self) -> None:
        self.stock, self.pile = self.stock + self.pile[:-1], self.pile[-1:]
        self.rng.shuffle(self.stock)

    def draw(self) -> Iterator[DealtMove]:
        self._just_taken = None
        is_open = bool(self.pile) and KIND[self.pile[-1]] not in ACTIONS
        victim = self.hands[self.rng.choice(self.opponents)]
        if self.variant.is_race and victim and self.rng.random() < _STEAL_SHARE:
            self.hand.append(victim.pop(self.rng.randrange(len(victim))))
            victim.append(self.stock.pop())
        elif is_open and strategy.wants(self.pile[-1], self.hand, self.combos[self.player]):
            self._just_taken = self.pile.pop()
            self.hand.append(self._just_taken)
            yield DealtMove(moves.Take(self._just_taken), player=self.player)
        else:
            self.hand.append(self.stock.pop())

    def lay_action(self) -> Iterator[DealtMove]:
        if card := strategy.action_to_play(self.hand, self.rng):
            self.hand.remove(card)
            self.row, self.row_players = [card], [self.player]
            yield DealtMove(moves.PlayAction(card), player=self.player)

    def block(self) -> DealtMove | None:
        if not self.row or (len(self.row) > 1 and not self.variant.may_block_a_block):
            return None
        others = [seat for seat in self.variant.after(self.player) if seat != self.row_players[-1]]
        for seat in others:
            card = next((card for card in self.hands[seat] if KIND[card] == BLOCK), None)
            if card and seat >= self._first_bot and self.rng.random() < _BLOCK_SHARE:
                self.hands[seat].remove(card)
                self.row.append(card)
                self.row_players.append(seat)
                return DealtMove(
                    moves.Block(card, seat), choice=others.index(seat) if len(others) > 1 else None, player=seat
                )
        return None

    def finish_turn(self) -> Iterator[DealtMove]:
        for part in (self._carry_out, self._lay_combos, self._discard):
            for dealt in part():
                yield dealt
                if self.winner:
                    return

    def trade(self, other: int) -> None:
        """The card given is kept apart until one has been taken, so it cannot come straight back."""
        theirs = self.hands[other]
        if self.hand and theirs:
            given = strategy.to_give(self.hand, self.combos[self.player])
            self.hand.remove(given)
            self.hand.append(theirs.pop(self.rng.randrange(len(theirs))))
            theirs.append(given)

    def sweep_pile(self, kind: str) -> None:
        self.stock += [card for card in self.pile if KIND[card] == kind]
        self.pile = [card for card in self.pile if KIND[card] != kind]
        self.rng.shuffle(self.stock)

    def sweep_hand(self, seat: int, kind: str) -> DealtMove:
        lost = [card for card in self.hands[seat] if KIND[card] == kind]
        self.hands[seat] = [card for card in self.hands[seat] if card not in lost]
        self.stock += lost
        self.rng.shuffle(self.stock)
        self._look_for_winner()
        return DealtMove(moves.SetHand(seat, len(self.hands[seat])))

    def _carry_out(self) -> Iterator[DealtMove]:
        if not self.row:
            return
        kind = KIND[self.row[0]] if len(self.row) % 2 else None
        other = 0
        if kind == DOUBLE:
            self.owed = 2
            self._pay()
        elif kind == WIND:
            self.trade(other := self.rng.choice(self.opponents))
        elif kind == FOG and len(self.opponents) == 1:
            self.skips[self.opponents[0]] += 1
        self._look_for_winner()
        yield DealtMove(moves.Resolve(), player=other)
        while self.row:
            self.pile.append(self.row.pop(0))
            yield DealtMove(moves.Spend(self.pile[-1]))
        self.row_players = []
        if self.owed:
            yield from self.refill()
        elif kind == FOG and len(self.opponents) > 1:
            target = self.rng.choice(self.opponents)
            self.skips[target] += 1
            yield DealtMove(moves.Target(target), choice=self.opponents.index(target))
        elif kind == STORM:
            kinds = self.variant.combo_kinds
            named = strategy.to_name(self.hand, self.combos[self.player], kinds, self.rng)
            self.sweep_pile(named)
            yield DealtMove(moves.NameStorm(named), choice=kinds.index(named))
            yield from (self.sweep_hand(seat, named) for seat in (self.player, *self.opponents))
            yield DealtMove(moves.PileReady(*self.pile[-1:]))

    def _lay_combos(self) -> Iterator[DealtMove]:
        for combo in self.variant.combos:
            if combo not in self.combos[self.player] and (cards := strategy.whole(self.hand, combo)):
                self.rng.shuffle(cards)
                self.hands[self.player] = [card for card in self.hand if card not in cards]
                self.combos[self.player][combo] = cards
                self._look_for_winner()
                yield DealtMove(moves.LayCombo(combo, tuple(cards)), player=self.player)

    def _discard(self) -> Iterator[DealtMove]:
        player, laid = self.player, self.combos[self.player]
        if [KIND[card] for card in self.hand] == [NIGHT] and self.variant.needed <= laid.keys():
            self.pile.append(self.hand.pop())
            yield DealtMove(moves.Discard(self.pile[-1]), player=self.player)
            self.winner = self.player
            yield DealtMove(moves.NightNight())
        while card := self._spare_card():
            self.hand.remove(card)
            self.pile.append(card)
            self._look_for_winner()
            is_last = len(self.hand) <= HAND_LIMIT
            if is_last and not self.winner:
                self._next_turn()
            yield DealtMove(moves.Discard(card), player=player)
            if is_last:
                return
        self._next_turn()
        yield DealtMove(moves.EndTurn())

    def _spare_card(self) -> str | None:
        must = len(self.hand) > HAND_LIMIT
        allowed = strategy.discardable(self.hand, must, self._just_taken)
        if allowed and self._whim and self.rng.random() < self._whim:
            return self.rng.choice(allowed)
        return strategy.to_discard(allowed, self.hand, self.combos[self.player], must, self.rng)

    def _pay(self) -> None:
        while self.owed and self.stock:
            self.hand.append(self.stock.pop())
            self.owed -= 1

    def _next_turn(self) -> None:
        self._turns += 1
        self.player = self.opponents[0]
        while self.skips[self.player]:
            self.skips[self.player] -= 1
            self.player = self.opponents[0]

    def _look_for_winner(self) -> None:
        for seat in (self.player, *self.row_players, *self.opponents):
            has_cards = bool(self.hands[seat]) or (seat == self.player and self.owed > 0)
            if self.variant.needed <= self.combos[seat].keys() and not (has_cards and self.variant.must_empty_hand):
                self.winner = self.winner or seat
