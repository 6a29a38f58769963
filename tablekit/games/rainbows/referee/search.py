"""Keeps the cheapest explanations of all the clues so far, and says how much of the best one is safe to play."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from tablekit.decks.rainbows.specs import ACTIONS, KIND, name_of
from tablekit.engine.match import Match
from tablekit.engine.move import Move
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

_MOST_KEPT = 40
_RECENT_MOVES = 6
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


class Search:
    """A beam search. Each clue extends every explanation in every way that the rules allow."""

    def __init__(self, match: Match[State]) -> None:
        self._match = match
        self._explanations: list[Explanation] = []
        self._fresh_card: str | None = None  # put down by the latest clue
        self._refused: set[int] = set()  # players who have been said not to have won, since the latest clue
        self.restart()

    @property
    def best(self) -> Explanation:
        return self._explanations[0]

    @property
    def close(self) -> list[Explanation]:
        """The best explanation, and those that are too near it to call."""
        return [each for each in self._explanations if each.cost < self.best.cost + costs.CLOSE]

    @property
    def has_a_win(self) -> bool:
        return any(each.state.is_over for each in self.close)

    def restart(self) -> None:
        """From the match's own moves, which are sure. What lies on the table then is no move."""
        match = self._match
        played, states = tuple(step.move for step in match.steps), (match.start, *(step.state for step in match.steps))
        players = match.state.variant.players
        seats, habits = Seats.unknown(players), (Habit(),) * players
        if self._explanations:
            seats, habits = self.best.seats, self.best.habits
        explanation = Explanation(played, states, seats, habits).then()
        self._explanations, self._fresh_card = [explanation, _other_way(explanation, costs.ARMS_SAY_NOTHING)], None

    def add(self, clue: Clue) -> None:
        self._keep([after for each in self._explanations for after in _explain(each, clue)] or self._explanations)
        if not isinstance(clue, Bunched | MaybeTaken | Reached):
            self._fresh_card = next(iter(_cards_shown(clue)), None)
            self._refused.clear()

    def answer(self, fits: Callable[[Move], bool]) -> bool:
        """Keeps the explanations whose next move fits what players have said. Returns whether any does."""
        played = self._played()
        fitting = [
            each
            for each in self._explanations
            if each.extends(played) and any(map(fits, _next_choice(each, len(played))))
        ]
        # An answer says nothing of an earlier guess, so those that differ there and agree here are kept too.
        others = (each for each in self._explanations if not each.extends(played))
        agreeing = [each for each in others if any(map(fits, each.moves[len(played) :]))]
        self._keep([*fitting, *agreeing] if fitting else self._explanations)
        return bool(fitting)

    def insist(self, move: Move) -> bool:
        """Gives an answer to every explanation that can take it. Returns whether any can."""
        found = [after for each in self._explanations for after in each.trying(move)]
        self._keep(found or self._explanations)
        return bool(found)

    def answer_win(self, player: int, has_won: bool) -> None:
        self._keep((wins.with_win if has_won else wins.without_win)(self._explanations, player) or self._explanations)
        self._refused.add(player)

    def likeliest_winner(self) -> int | None:
        return wins.likeliest_winner(self._explanations, self._refused)

    def decision(self, quiet: Quiet) -> Decision:
        played, close = self._played(), self.close
        # What has been played is withdrawn only for an explanation that is clearly better.
        # An action on the pile is carried out at once, and that alone gives way to a Block.
        firm = played[:-1] if played[-1:] == (moves.Resolve(),) and isinstance(played[-2], moves.Spend) else played
        best = next((each for each in close if each.extends(firm)), close[0])
        if best.state.is_over:
            if wins.is_sure(best, self._explanations, firm, quiet is Quiet.STOPPED):
                return Decision(best, len(best.moves))
            best = wins.short_of_the_win(best)
        decision = Decision(best, len(best.moves))
        guess, standing = None, common_prefix_length(played, best.moves)
        for rival in self._explanations:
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
        close = (each for each in self._explanations if each.cost < best.cost + costs.CLOSE)
        others = [each for each in close if not each.extends(best.moves[:place])] + [rival] * is_overtaken
        return any(each.seats.is_telling and not each.seats.is_like(best.seats) for each in others)

    def _played(self) -> tuple[Move, ...]:
        return tuple(step.move for step in self._match.steps)

    def _keep(self, explanations: Sequence[Explanation]) -> None:
        ranked, played = sorted(explanations, key=lambda each: each.cost), self._played()
        kept: list[Explanation] = []
        for each in ranked:
            if each.cost > ranked[0].cost + costs.HOPELESS or len(kept) == _MOST_KEPT:
                break
            twins = [other for other in kept if _has_same_future(each, other)]
            if not twins or (each.cost < twins[0].cost + costs.CLOSE and _is_worth_a_place(each, twins, played)):
                kept.append(each)
        if all(explanation.seats.is_telling == kept[0].seats.is_telling for explanation in kept):
            kept.append(_other_way(kept[0], costs.ARMS_CHANGE))
        self._explanations = kept


def common_prefix_length(first: Sequence[Move], second: Sequence[Move]) -> int:
    """How many moves two games begin with in common."""
    pairs = enumerate(zip(first, second, strict=False))
    return next(
        (place for place, (one, other) in pairs if one is not other and one != other), min(len(first), len(second))
    )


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
    return explanation._replace(seats=seats).with_penalty(cost)


def _next_choice(explanation: Explanation, place: int) -> list[Move]:
    """The next move, if any, other than the carrying out that a discard would bring anyway."""
    return [move for move in explanation.moves[place : place + 2] if move != moves.Resolve()][:1]


def _has_same_future(dearer: Explanation, cheaper: Explanation) -> bool:
    """Whether no later clue can favour the dearer."""
    first, second = (
        (it.drew_turn, _is_shuffled(it), it.unmatched, it.pile_fault, it.state) for it in (dearer, cheaper)
    )
    return first == second and dearer.seats.is_like(cheaper.seats)


def _is_shuffled(explanation: Explanation) -> bool:
    return explanation.state.is_pile_in_hand and explanation.shuffled_turn == explanation.state.turn


def _is_worth_a_place(close: Explanation, twins: list[Explanation], played: tuple[Move, ...]) -> bool:
    """Players may yet be asked about a recent move, and what they have been told is not withdrawn for a near tie."""
    is_recent = all(close.moves[-_RECENT_MOVES:] != each.moves[-_RECENT_MOVES:] for each in twins)
    return is_recent or (close.extends(played) and not any(each.extends(played) for each in twins))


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
