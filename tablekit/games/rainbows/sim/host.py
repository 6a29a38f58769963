import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from tablekit.decks.rainbows.specs import BLOCK, FACES, KIND, WIND, id_of, name_of
from tablekit.engine.match import Setup
from tablekit.engine.script import Act, Answer, AtOnce, Flip, Lay, Piece, Push, Take, Wait
from tablekit.games.rainbows.rules import moves
from tablekit.games.rainbows.rules.state import State, Variant, fresh
from tablekit.games.rainbows.rules.state import Wait as Awaited
from tablekit.games.rainbows.rules.turns import is_next_in_doubt, possible_winners
from tablekit.games.rainbows.sim.dealer import Dealer, DealtMove
from tablekit.games.rainbows.sim.tidy import PILE_AT, STOCK_AT, TILES, TidyTable, said_so
from tablekit.geometry import Point
from tablekit.table.timings import HABIT_S, STOPPED_S
from tablekit.ui.buttons import Button

PERSON = 1
HAND_PLACES = tuple(Point(-385 + 70 * place, 205) for place in range(12))
_HAND_EDGE_Y = 130  # a card nearer than this is in the person's hand
_PILE_REACH_MM = 100
_BLOCK_CALLS = 30  # the desk asks ten times a second
_PATIENCE_CALLS = 40
_PRESS = Push(Button.A, unless_asked=True)
_Acts = Iterator[Sequence[Act]]


class Host:
    """Plays the other seats at the simulated table. The person is player 1, with a hand along the near edge."""

    def __init__(self, setup: Setup) -> None:
        self._variant = Variant.of(setup)
        self._rng = random.Random(setup.seed)
        self._state = fresh(self._variant)
        self._cards: dict[str, Piece] = {}  # on the table, the lowest first
        self._start()

    def deal(self) -> list[Piece]:
        dealer = self._dealer
        hand = sorted(dealer.hands[PERSON], key=lambda card: self._variant.kinds.index(KIND[card]))
        return [
            *TILES,
            Piece(id_of(dealer.pile[0]), PILE_AT),
            *(Piece(id_of(card), place) for card, place in zip(hand, HAND_PLACES, strict=False)),
        ]

    def resume(self, state: State, pieces: Sequence[Piece]) -> list[Piece]:
        """What is public comes from the game, and the person's hand from the table. Other hands are dealt afresh."""
        self._state = state
        self._start()
        dealer, public = self._dealer, {*state.pile, *state.played, *state.laid}
        held = [piece for piece in pieces if piece.id in FACES and name_of(piece.id) not in public]
        held = [piece for piece in held if piece.at.y > _HAND_EDGE_Y]
        dealer.deal_again(state, {PERSON: [name_of(piece.id) for piece in held]} if pieces else {})
        if not pieces:
            held = [Piece(id_of(card), at) for card, at in zip(dealer.hands[PERSON], HAND_PLACES, strict=False)]
        row = (Piece(id_of(card), TILES[0].at.plus(Point(78 + 72 * n, 0))) for n, card in enumerate(state.played))
        return [*TILES, *(Piece(id_of(card), PILE_AT) for card in dealer.pile), *row, *held]

    def respond(self, state: State, pieces: Sequence[Piece]) -> Sequence[Act] | None:
        self._state = state
        self._cards = {name_of(piece.id): piece for piece in pieces if piece.id in FACES}
        if state.round != self._round:
            # The referee waits to see the old pile go before it takes a card there for the first discard.
            if pile := [card for card, piece in self._cards.items() if piece.at.distance(PILE_AT) < _PILE_REACH_MM]:
                return [*self._take(pile[::-1]), Wait(1.5)]
            self._start()
            return None
        return () if state.is_over else next(self._play)

    def _start(self) -> None:
        self._round = self._state.round
        self._dealer = Dealer(self._variant, self._rng.getrandbits(31), first_bot=PERSON + 1)
        self._table = TidyTable(self._dealer, self._rng, names_storms=True)
        self._shuffled: tuple[int, Awaited] | None = None  # the turn, and what for
        self._play = self._turns()

    def _turns(self) -> _Acts:
        while True:
            yield ()
            if self._state.is_closing:
                yield from self._between_turns()
            elif self._state.player == PERSON:
                yield from self._attend()
            elif self._state.player:
                yield from self._bot_turn()

    def _attend(self) -> _Acts:
        """The person's turn: keeps a card on the draw pile, blocks, and does the chores of their actions."""
        dealer, turn = self._dealer, self._state.turn
        # In a game that is resumed, an action that has been carried out has had its trade.
        blocks_weighed, has_traded = -1, self._state.action is not None and not self._state.is_pending
        state = self._state
        while self._state.turn == turn and not self._state.is_closing:
            self._read_table()
            state, action = self._state, self._state.action
            if self._is_shuffle_due:
                yield from self._shuffle()
            elif action and state.is_pending and len(action.blockers) > blocks_weighed:
                blocks_weighed = len(action.blockers)
                if block := dealer.block():
                    yield self._table.acts(block)
            elif action and action.kind == WIND and not (state.is_pending or action.is_blocked or has_traded):
                has_traded = True
                yield self._trade()
            yield self._chores()
        # A discard or a press may have carried it out, and ended the turn with the same move.
        action = state.action
        if action and action.kind == WIND and not (action.is_blocked or has_traded):
            self._read_table()
            yield self._trade()

    def _trade(self) -> Sequence[Act]:
        self._dealer.player = PERSON
        self._dealer.trade(self._rng.choice(self._dealer.opponents))
        return self._show_hand()

    def _chores(self) -> Sequence[Act]:
        dealer, cards = self._dealer, self._cards
        if laid := [id_of(card) for card in cards if card in self._state.laid]:
            return [Take(tuple(laid))]
        if drawn := [piece.id for piece in cards.values() if not piece.face_up and piece.at.y > _HAND_EDGE_Y]:
            return [AtOnce(Flip(drawn[0]))]
        if not dealer.stock and len(dealer.pile) > 1:
            dealer.reshuffle()
            return self._clear_pile()
        if dealer.stock and not any(card in cards for card in dealer.stock):
            return [AtOnce(Lay(Piece(id_of(dealer.stock[-1]), STOCK_AT, face_up=False)))]
        return ()

    @property
    def _is_shuffle_due(self) -> bool:
        state = self._state
        is_named = state.named is not None or Awaited.STORM not in state.waits
        return state.is_pile_in_hand and is_named and self._shuffled != (state.turn, state.waits[0])

    def _shuffle(self) -> _Acts:
        dealer, state = self._dealer, self._state
        self._shuffled = (state.turn, state.waits[0])
        if state.named:
            dealer.sweep_pile(state.named)
            for seat in dealer.hands:
                dealer.sweep_hand(seat, state.named)
        else:
            dealer.reshuffle()
        yield [*self._show_hand(), *self._clear_pile()]

    def _clear_pile(self) -> list[Act]:
        self._table.pile = list(self._dealer.pile)
        shuffled = (card for card in self._dealer.stock if card in self._cards and self._cards[card].face_up)
        return [AtOnce(Take(tuple(map(id_of, shuffled)))), Wait(1)]

    def _between_turns(self) -> _Acts:
        """The kit is waiting to learn who is next. The other seats tell it what only they know."""
        self._read_table()
        state, dealer = self._state, self._dealer
        if self._is_shuffle_due:
            yield from self._shuffle()
        elif state.is_pile_in_hand and (state.named or Awaited.STORM not in state.waits):
            yield [Wait(HABIT_S), _PRESS]
        elif winners := possible_winners(state):
            yield [Answer(f"win-{player}", int(bool(dealer.hands[player])), STOPPED_S[1]) for player in winners]
        elif is_next_in_doubt(state) and state.player != PERSON:
            yield [Answer("target", 0, STOPPED_S[1])]

    def _bot_turn(self) -> _Acts:
        dealer, turn = self._dealer, self._state.turn
        self._read_table()
        yield [AtOnce(Take(tuple(id_of(card) for card in dealer.stock if card in self._cards)))]
        while self._state.played and not self._state.is_pending and self._state.turn == turn:
            dealer.pile.append(self._state.played[0])
            yield self._table.acts(DealtMove(moves.Spend(dealer.pile[-1])))
        if self._is_shuffle_due:
            yield from self._shuffle()
        yield self._take([card for card in self._cards if card in self._state.laid])
        self._read_table()
        if self._state.turn != turn:
            return
        self._table.is_habit_time = True
        if not dealer.stock:
            dealer.reshuffle()
            yield self._clear_pile()
        if not self._state.has_drawn:
            taken = list(dealer.draw())
            yield () if taken else self._table.draw()
            yield from self._perform(taken)
        if not self._state.action:
            yield from self._perform(dealer.lay_action())
        while dealer.row:
            yield from self._wait_for_block()
            if not (block := dealer.block()):
                break
            yield from self._perform([block])
        yield from self._perform(dealer.finish_turn())
        if dealer.winner and dealer.row:
            yield self._take(dealer.row)
        for calls in count(1):
            if self._state.turn != turn or self._state.is_closing:
                return
            # After a Storm, the kit cannot always tell that a discard was the last.
            yield [said_so(dealer)] if dealer.winner else [_PRESS] * (calls == _PATIENCE_CALLS)

    def _wait_for_block(self) -> _Acts:
        holds_block = any(KIND[card] == BLOCK for card in self._dealer.hands[PERSON])
        for _ in range(_BLOCK_CALLS if holds_block else 0):
            yield ()
        if holds_block:
            self._read_table()

    def _perform(self, dealt_moves: Iterable[DealtMove]) -> _Acts:
        for dealt in dealt_moves:
            yield [*self._show_hand(), *self._table.acts(dealt)]
        yield self._show_hand()

    def _read_table(self) -> None:
        """Updates the dealer from the table and the referee, since the person may have moved anything."""
        dealer, state, cards = self._dealer, self._state, self._cards
        dealer.player, dealer.winner, dealer.owed = state.player, None, 0
        dealer.stock = [card for card in dealer.stock if card not in cards or cards[card].at.distance(STOCK_AT) < 40]
        dealer.pile = [card for card in state.pile if card in cards]
        dealer.row = list(state.played) if state.is_pending else []
        dealer.row_players = [state.pending.player, *state.pending.blockers] if state.pending else []
        public = {*state.pile, *state.played, *state.laid, *dealer.stock}
        dealer.hands[PERSON] = [card for card in cards if card not in public]
        for player, seat in enumerate(state.seats, start=1):
            dealer.skips[player] = seat.skips
            dealer.combos[player] = {combo: dealer.combos[player].get(combo, []) for combo in seat.combos}
        self._table.pile = list(dealer.pile)
        row = [piece.at.x for piece in cards.values() if abs(piece.at.y - TILES[0].at.y) < 50]
        self._table.make_room(max(row, default=None))

    def _show_hand(self) -> list[Act]:
        """Takes from the person's hand, and lays in it, what other players' moves have changed."""
        dealer, hand = self._dealer, self._dealer.hands[PERSON]
        elsewhere = {*dealer.stock, *(card for seat, cards in dealer.hands.items() if seat != PERSON for card in cards)}
        lost = [card for card, piece in self._cards.items() if card in elsewhere and piece.at.y > _HAND_EDGE_Y]
        kept = [piece.at for card, piece in self._cards.items() if card not in lost]
        free = [place for place in HAND_PLACES if all(place.distance(at) > 50 for at in kept)] or HAND_PLACES[::-1]
        gained = [card for card in hand if card not in self._cards]
        return [*self._take(lost), *(Lay(Piece(id_of(card), at)) for card, at in zip(gained, free, strict=False))]

    def _take(self, cards: Sequence[str]) -> list[Act]:
        return [Take(tuple(map(id_of, cards)))] if cards else []
