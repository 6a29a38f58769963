"""The search, given the clues of Chasing Rainbows, and how much of its best explanation is safe to play."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from tablekit.decks.rainbows.specs import ACTIONS, KIND, name_of
from tablekit.engine.match import Match
from tablekit.engine.move import Move
from tablekit.engine.search import CLOSE, Beam, common_prefix_length
from tablekit.games.rainbows.referee import costs, explain_pile, explain_table, explain_turns, wins
from tablekit.games.rainbows.referee.clues import (
    Bunched,
    Clue,
    Drew,
    EndPressed,
    Laid,
    MaybeTaken,
    PileChanged,
    Reached,
    Removed,
)
from tablekit.games.rainbows.referee.explanation import Explanation, Habit
from tablekit.games.rainbows.rules import moves
from tablekit.games.rainbows.rules.state import State
from tablekit.table.pace import Quiet
from tablekit.table.seats import Seats

_PLAYS = (moves.Take, moves.LayCombo, moves.PlayAction, moves.Discard, moves.EndTurn)


class Doubt(Enum):
    """How two explanations differ, where later play or the players can tell which is right."""

    INTENT = auto()  # an action on the pile was played, or discarded
    BLOCKER = auto()
    TARGET = auto()
    PILE = auto()  # it is ready, or is still being searched


@dataclass(frozen=True)
class Decision:
    """The best explanation, and how many of its moves are `sure` enough to be played now."""

    explanation: Explanation
    sure: int
    doubt: Doubt | None = None  # about the next move
    card: str = ""  # that the doubt is about
    guess: Doubt | None = None  # one that play has passed by, and has not settled


class Search(Beam[Explanation]):
    """Each clue extends every explanation in every way that the rules allow."""

    def __init__(self, match: Match[State]) -> None:
        super().__init__(match, [])
        self._fresh_card: str | None = None  # put down by the latest clue
        self._refused: set[int] = set()  # players who have been said not to have won, since the latest clue
        self.restart()

    @property
    def has_a_win(self) -> bool:
        return any(each.state.is_over for each in self.close)

    def restart(self) -> None:
        """From the match's own moves, which are sure. What lies on the table then is no move."""
        players = self.match.state.variant.players
        seats, habits = Seats.unknown(players), (Habit(),) * players
        if self.explanations:
            seats, habits = self.best.seats, self.best.habits
        explanation = Explanation.of(self.match, seats=seats, habits=habits).then()
        self.explanations, self._fresh_card = [explanation, _other_way(explanation, costs.ARMS_SAY_NOTHING)], None

    def add(self, clue: Clue) -> None:
        self.extend(lambda each: _explain(each, clue))
        if not isinstance(clue, Bunched | MaybeTaken | Reached):
            self._fresh_card = next(iter(_cards_shown(clue)), None)
            self._refused.clear()

    def answer(self, fits: Callable[[Move], bool]) -> bool:
        """Keeps the explanations whose next move fits what players have said. Returns whether any does."""
        played = self.match.moves
        fitting = [
            each
            for each in self.explanations
            if each.extends(played) and any(map(fits, _next_choice(each, len(played))))
        ]
        # An answer says nothing of an earlier guess, so those that differ there and agree here are kept too.
        others = (each for each in self.explanations if not each.extends(played))
        agreeing = [each for each in others if any(map(fits, each.moves[len(played) :]))]
        self.keep([*fitting, *agreeing] if fitting else [])
        return bool(fitting)

    def insist(self, move: Move) -> bool:
        """Gives an answer to every explanation that can take it. Returns whether any can."""
        return self.extend(lambda each: each.trying(move))

    def answer_win(self, player: int, has_won: bool) -> None:
        self.keep((wins.with_win if has_won else wins.without_win)(self.explanations, player))
        self._refused.add(player)

    def likeliest_winner(self) -> int | None:
        return wins.likeliest_winner(self.explanations, self._refused)

    def decision(self, quiet: Quiet) -> Decision:
        played, close = self.match.moves, self.close
        # What has been played is withdrawn only for an explanation that is clearly better.
        # An action on the pile is carried out at once, and that alone gives way to a Block.
        firm = played[:-1] if played[-1:] == (moves.Resolve(),) and isinstance(played[-2], moves.Spend) else played
        best = next((each for each in close if each.extends(firm)), close[0])
        if best.state.is_over:
            if wins.is_sure(best, self.explanations, firm, quiet is Quiet.STOPPED):
                return Decision(best, len(best.moves))
            best = wins.short_of_the_win(best)
        decision = Decision(best, len(best.moves))
        guess, standing = None, common_prefix_length(played, best.moves)
        for rival in self.explanations:
            fork = common_prefix_length(best.moves, rival.moves)
            if not standing <= fork < len(best.moves) or fork > decision.sure:
                continue
            choices = (*_next_choice(best, fork), *_next_choice(rival, fork))
            doubt = _doubt_between(*choices) if choices else None
            card = getattr(choices[0], "card", "") if doubt else decision.card
            later = best.moves[best.moves.index(choices[0], fork) + 1 :] if doubt else ()
            is_close = rival in close and (rival.extends(firm) or not best.extends(firm))
            if any(isinstance(move, _PLAYS) for move in later) or (
                doubt is Doubt.BLOCKER and self._leaves_blocker_to_arms(best, rival, fork)
            ):
                guess = doubt if is_close else guess
                continue
            if _must_wait(doubt, quiet) if is_close else self._may_show_an_effect(doubt, card, quiet):
                due = (doubt, decision.doubt if fork == decision.sure else None)
                decision = Decision(best, fork, next((each for each in Doubt if each in due), None), card)
        return replace(decision, guess=guess)

    def _may_show_an_effect(self, doubt: Doubt | None, card: str, quiet: Quiet) -> bool:
        """An action that has just gone on the pile is given a moment, however likely a discard is."""
        return doubt is Doubt.INTENT and card == self._fresh_card and quiet < Quiet.PAUSED

    def _leaves_blocker_to_arms(self, best: Explanation, rival: Explanation, place: int) -> bool:
        """Whether "Who blocked?" could mislead, at a table where the next arms will settle it anyway.

        Whoever has laid a later Block would answer for their own, and a guess at the seats may hide the right choice.
        """
        is_overtaken = any(isinstance(move, moves.Block) for move in best.moves[place + 1 :])
        close = (each for each in self.explanations if each.cost < best.cost + CLOSE)
        others = [each for each in close if not each.extends(best.moves[:place])] + [rival] * is_overtaken
        return any(each.seats.is_telling and not each.seats.is_like(best.seats) for each in others)

    def keep(self, explanations: Sequence[Explanation]) -> None:
        super().keep(explanations)
        if all(each.seats.is_telling == self.best.seats.is_telling for each in self.explanations):
            self.explanations.append(_other_way(self.best, costs.ARMS_CHANGE))


def _must_wait(doubt: Doubt | None, quiet: Quiet) -> bool:
    """Whether a near tie is left open. Where players can be asked, it stays so until they answer or play on."""
    if doubt in (Doubt.BLOCKER, Doubt.TARGET):
        return True
    return quiet < (Quiet.STOPPED if doubt else Quiet.STILL)


def _explain(explanation: Explanation, clue: Clue) -> Iterator[Explanation]:
    if isinstance(clue, Reached):
        return explain_turns.explain_reach(explanation, clue)
    if explanation.state.is_over:
        # Play that goes on tells against a win. Tidying the table does not.
        state = explanation.state
        is_play = not set(_cards_shown(clue)) <= {*state.laid, *state.played, *state.pile[-1:]}
        cost = costs.DRAW_AFTER_A_WIN if isinstance(clue, Drew) else costs.PLAY_AFTER_A_WIN * is_play
        return iter([explanation.with_penalty(cost)])
    if isinstance(clue, PileChanged):
        return explain_pile.explain_pile(explanation, clue)
    match clue if explanation.state.player else None:
        case Laid() as laid:
            return explain_table.explain_laid(explanation, laid)
        case Removed() as removed:
            return explain_table.explain_removed(explanation, removed)
        case Bunched() as bunched:
            return explain_table.explain_bunched(explanation, bunched)
        case Drew() as drew:
            return explain_turns.explain_draw(explanation, drew)
        case MaybeTaken():
            return explain_pile.explain_maybe_taken(explanation)
        case EndPressed() as press:
            return explain_turns.explain_press(explanation, press)
    return iter([explanation])


def _cards_shown(clue: Clue) -> list[str]:
    cards = clue.cards if isinstance(clue, Laid) else [clue.top.card] if isinstance(clue, PileChanged) else []
    return [name_of(card.spec.id) for card in cards if card]


def _other_way(explanation: Explanation, cost: float) -> Explanation:
    """The same, with the opposite view of whether arms tell whose move it is."""
    seats = explanation.seats._replace(is_telling=not explanation.seats.is_telling)
    return explanation.with_changes(seats=seats).with_penalty(cost)


def _next_choice(explanation: Explanation, place: int) -> list[Move]:
    """The next move, if any, other than the carrying out that a discard would bring anyway."""
    return [move for move in explanation.moves[place : place + 2] if move != moves.Resolve()][:1]


def _doubt_between(one: Move, other: Move | None = None) -> Doubt | None:
    match one, other:
        case moves.Target() | moves.Spare(), moves.Target() | moves.Spare():
            return Doubt.TARGET
        case moves.PileReady(), None:
            return Doubt.PILE
        case moves.Block(card), moves.Block(same) if card == same:
            return Doubt.BLOCKER
        case (moves.Discard(card), moves.PlayAction(same) | moves.Block(same)) | (
            moves.PlayAction(card) | moves.Block(card),
            moves.Discard(same),
        ):
            return Doubt.INTENT if card == same and KIND[card] in ACTIONS else None
    return None
