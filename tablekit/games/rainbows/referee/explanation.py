"""One account of a game: legal moves that could have led to all that has been seen, and how far-fetched they are."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from tablekit.engine.move import Move
from tablekit.engine.warnings import Fault
from tablekit.errors import IllegalMoveError, MistakeError
from tablekit.games.rainbows.referee import costs
from tablekit.games.rainbows.rules.moves import Discard, Gone, NightNight, SetHand, Take
from tablekit.games.rainbows.rules.rules import RULES
from tablekit.games.rainbows.rules.state import State, Wait
from tablekit.geometry import Point
from tablekit.table.arms import Reach
from tablekit.table.seats import Seats


class UnmatchedCard(NamedTuple):
    """A card that was laid outside the pile, and has not become a move."""

    card: str
    at: Point
    turn: int
    moves_before: int
    is_by_tile: bool
    is_bunched: bool = False
    is_gone: bool = False  # kept until the rest of its combo goes too
    is_told: bool = False  # players have been warned of its combo
    mistake: MistakeError | None = None  # of an action that cannot be played


class Habit(NamedTuple):
    """How one player plays."""

    presses: int = 0  # how many more turns they have lately ended with the button than aloud
    plays_on_the_pile: bool | None = None  # where their latest action went down


class Explanation(NamedTuple):
    """Legal moves that could have led to all that has been seen, and a cost for how unlikely they are.

    `states` holds the state before each move, and the one after the last.
    """

    moves: tuple[Move, ...]
    states: tuple[State, ...]
    seats: Seats
    habits: tuple[Habit, ...]
    cost: float = 0
    unmatched: tuple[UnmatchedCard, ...] = ()
    pile_fault: Fault | None = None  # the pile does not show what the rules say, through a player's mistake
    notes: tuple[Fault, ...] = ()  # warnings to be given once
    drew_turn: int = 0  # the last in which an arm went to the draw pile
    undrawn_turn: int = 0  # the last in which none was seen to
    shuffled_turn: int = 0  # the last in which its player was seen to search or shuffle
    draws_seen: int = 0  # how many more have lately been seen than missed
    habit_s: float = -math.inf  # when play last ended a turn, so that a press may be only habit
    before_take: "Explanation | None" = None  # to go back to if the card is put back, with the refund as its cost
    unseen_under: frozenset[str] = frozenset()  # discards that hide one that was never seen

    @property
    def state(self) -> State:
        return self.states[-1]

    @property
    def habit(self) -> Habit:
        """Of the player on turn."""
        return self.habits[self.state.player - 1]

    def with_habit(self, habit: Habit) -> "Explanation":
        place = self.state.player - 1
        return self._replace(habits=(*self.habits[:place], habit, *self.habits[place + 1 :]))

    def with_penalty(self, cost: float) -> "Explanation":
        return self._replace(cost=self.cost + cost) if cost else self

    def then(self, *moves: Move) -> "Explanation":
        """Raises IllegalMoveError."""
        states = list(self.states[-1:])
        for move in moves:
            states.append(RULES.apply(states[-1], move, 0)[0])
        if Wait.NIGHT in states[-1].waits:
            # The kit says the words itself, so that a win needs no press.
            moves = (*moves, NightNight())
            states.append(RULES.apply(states[-1], moves[-1], 0)[0])
        return self._replace(moves=self.moves + moves, states=self.states + tuple(states[1:]))

    def trying(self, *moves: Move) -> list["Explanation"]:
        """The explanation with these moves, or none if they are illegal."""
        try:
            return [self.then(*moves)]
        except IllegalMoveError:
            return []

    def by(self, player: int, arm: Reach | None) -> "Explanation":
        """Takes it that this was the player's arm."""
        if arm is None:
            return self
        return self._replace(cost=self.cost + self.seats.cost(player, arm), seats=self.seats.after(player, arm))

    def extends(self, played: tuple[Move, ...]) -> bool:
        return self.moves[: len(played)] == played

    def up_to(self, count: int) -> "Explanation":
        return self._replace(moves=self.moves[:count], states=self.states[: count + 1])

    def inserting(self, place: int, moves: Sequence[Move]) -> list["Explanation"]:
        """With moves that were missed at the time. What followed must still be legal, and lead to the same turn."""
        revised = self.up_to(place).trying(*moves, *self.moves[place:])
        return [each for each in revised if each.state.turn == self.state.turn or each.state.is_over]

    def with_hidden_take(self, card: str) -> tuple["Explanation", int]:
        """A card that is believed to be buried has left the pile. Returns who took it, or 0 if nobody could have."""
        if card in self.state.stormed:
            return self.then(Gone(card)), 0
        topmost = [place for place, state in enumerate(self.states) if state.pile[-1:] == (card,)]
        for place in reversed(topmost):
            before = self.states[place]
            if not before.has_drawn and not before.waits:
                if revised := self.inserting(place, [Take(card)]):
                    return revised[0].with_penalty(costs.HIDDEN_TAKE), before.player
                break
        return self.then(Gone(card)).with_penalty(costs.PILE_REARRANGED), 0

    def with_hidden_discard(self, card: str) -> list["Explanation"]:
        """The top of the pile went down together with this card, which lay under it."""
        top = self.state.pile[-1]
        places = [place for place, move in enumerate(self.moves) if move == Discard(top)]
        if not places:
            return []
        # Without this card the turn could end only by a corrected count.
        later = self.moves[places[-1] + 1 :]
        later = later[2:] if later[:1] and isinstance(later[0], SetHand) else later
        return self.up_to(places[-1]).trying(Discard(card), Discard(top), *later)

    def noting(self, mistake: MistakeError, about: object) -> "Explanation":
        note = Fault(mistake.reason, mistake.words, about=str(about))
        return self._replace(notes=(*self.notes[-3:], note))
