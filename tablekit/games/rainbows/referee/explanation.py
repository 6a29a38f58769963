"""One account of a game: legal moves that could have led to all that has been seen, and how far-fetched they are."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from tablekit.engine import search
from tablekit.engine.move import Move
from tablekit.engine.warnings import Fault
from tablekit.errors import MistakeError
from tablekit.games.rainbows.referee import costs
from tablekit.games.rainbows.rules.moves import Discard, Gone, NightNight, SetHand, Take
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


@dataclass(frozen=True, kw_only=True)
class Explanation(search.Explanation[State]):
    """With what it believes of the players, and of the cards that are no move yet."""

    seats: Seats
    habits: tuple[Habit, ...]
    unmatched: tuple[UnmatchedCard, ...] = ()
    pile_fault: Fault | None = None  # the pile does not show what the rules say, through a player's mistake
    notes: tuple[Fault, ...] = ()  # warnings to be given once
    drew_turn: int = 0  # the last in which an arm went to the draw pile
    undrawn_turn: int = 0  # the last in which none was seen to
    shuffled_turn: int = 0  # the last in which its player was seen to search or shuffle
    reached_turn: int = 0  # the last in which its player's arm was at the discards, and no card was seen to change
    draws_seen: int = 0  # how many more have lately been seen than missed
    habit_s: float = -math.inf  # when play last ended a turn, so that a press may be only habit
    before_take: "Explanation | None" = None  # to go back to if the card is put back, with the refund as its cost
    unseen_under: frozenset[str] = frozenset()  # discards that hide one that was never seen

    @property
    def habit(self) -> Habit:
        """Of the player on turn."""
        return self.habits[self.state.player - 1]

    def with_habit(self, habit: Habit) -> "Explanation":
        place = self.state.player - 1
        return self.with_changes(habits=(*self.habits[:place], habit, *self.habits[place + 1 :]))

    def then(self, *moves: Move) -> Self:
        after = super().then(*moves)
        # The kit says the words itself, so that a win needs no press.
        return after.then(NightNight()) if Wait.NIGHT in after.state.waits else after

    def has_same_future(self, other: Self) -> bool:
        first, second = ((it.drew_turn, it.is_shuffled, it.unmatched, it.pile_fault, it.state) for it in (self, other))
        return first == second and self.seats.is_like(other.seats)

    @property
    def is_shuffled(self) -> bool:
        return self.state.is_pile_in_hand and self.shuffled_turn == self.state.turn

    def by(self, player: int, arm: Reach | None) -> "Explanation":
        """Takes it that this was the player's arm."""
        if arm is None:
            return self
        return self.with_changes(cost=self.cost + self.seats.cost(player, arm), seats=self.seats.after(player, arm))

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
        return self.with_changes(notes=(*self.notes[-3:], note))
