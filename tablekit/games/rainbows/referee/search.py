"""Keeps the cheapest explanations of all the clues so far, and says how much of the best one is safe to play."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from tablekit.core.game.match import Match
from tablekit.core.game.move import Move
from tablekit.core.table.seats import Seats
from tablekit.games.rainbows.cards.specs import ACTIONS, KIND, name_of
from tablekit.games.rainbows.referee import costs, explain_pile, explain_table, explain_turns
from tablekit.games.rainbows.referee.clues import (
    Bunched,
    Clue,
    Drew,
    EndPressed,
    Laid,
    MaybeTaken,
    PileChanged,
    Removed,
)
from tablekit.games.rainbows.referee.explanation import Explanation
from tablekit.games.rainbows.rules import moves
from tablekit.games.rainbows.rules.state import State

_MOST_KEPT = 32
_PLAYS = (moves.Take, moves.LayCombo, moves.PlayAction, moves.Discard, moves.EndTurn)


class Question(Enum):
    """What players can be asked, to choose between two explanations that cost about the same."""

    INTENT = auto()  # an action on the pile was played, or discarded
    BLOCKER = auto()
    TARGET = auto()
    WIN = auto()


@dataclass(frozen=True)
class Decision:
    """The best explanation, and how many of its moves are `sure` enough to be played now."""

    explanation: Explanation
    sure: int
    question: Question | None = None
    card: str = ""  # that the doubt is about
    guess: Question | None = None  # a question that players have ignored, and that play has not answered


class Search:
    """A beam search. Each clue extends every explanation in every way that the rules allow."""

    def __init__(self, match: Match[State]) -> None:
        self._match = match
        self._explanations: list[Explanation] = []
        self._fresh_card: str | None = None  # put down by the latest clue
        self.restart()

    @property
    def best(self) -> Explanation:
        return self._explanations[0]

    @property
    def close(self) -> list[Explanation]:
        """The best explanation, and those that are too near it to call."""
        return [each for each in self._explanations if each.cost < self.best.cost + costs.CLOSE]

    def restart(self) -> None:
        """From the match's own moves, which are sure. What lies on the table then is no move."""
        match = self._match
        played, states = tuple(step.move for step in match.steps), (match.start, *(step.state for step in match.steps))
        seats = self._explanations[0].seats if self._explanations else Seats.unknown(match.state.variant.players)
        explanation = Explanation(played, states, seats)
        self._explanations, self._fresh_card = [explanation, _other_way(explanation, costs.ARMS_SAY_NOTHING)], None

    def add(self, clue: Clue) -> None:
        found = [after for explanation in self._explanations for after in _explain(explanation, clue)]
        self._keep(
            [*found, *(rival for explanation in found for rival in _not_yet_won(explanation))] or self._explanations
        )
        if not isinstance(clue, Drew | Bunched | MaybeTaken):
            self._fresh_card = next(iter(_cards_shown(clue)), None)

    def answer(self, fits: Callable[[Move], bool]) -> bool:
        """Keeps the explanations whose next move fits what players have said. Returns whether any does."""
        played = self._played()
        fitting = [
            each
            for each in self._explanations
            if _extends(each, played) and any(map(fits, _next_choice(each, len(played))))
        ]
        # An answer says nothing of an earlier guess, so those that differ there and agree here are kept too.
        others = (each for each in self._explanations if not _extends(each, played))
        agreeing = [each for each in others if any(map(fits, each.moves[len(played) :]))]
        self._keep([*fitting, *agreeing] if fitting else self._explanations)
        return bool(fitting)

    def answer_rules(self, move: Move) -> None:
        """The match has just been given this answer. Explanations that were asking the same go on with it."""
        asked = self._match.steps[-2].state.asks[:1]
        alike = (each for each in self._explanations if each.state.asks[:1] == asked)
        explanations = [after for each in alike for after in each.trying(move)]
        if any(_extends(each, self._played()) for each in explanations):
            self._keep(explanations)
        else:
            self.restart()

    def note_a_guess(self) -> None:
        self._explanations = [explanation._replace(is_shaky=True) for explanation in self._explanations]

    def answer_win(self, has_won: bool) -> None:
        fitting = [each for each in self._explanations if each.state.is_over == has_won]
        self._keep(fitting or [each if has_won else _playing_on(each) for each in self._explanations])

    def decision(self, is_still: bool) -> Decision:
        played, close = self._played(), self.close
        # What has been played is withdrawn only for an explanation that is clearly better.
        # An action on the pile is carried out at once, and that alone gives way to a Block.
        firm = played[:-1] if played[-1:] == (moves.Resolve(),) and isinstance(played[-2], moves.Spend) else played
        close = [each for each in close if _extends(each, firm)] or close
        best = close[0]
        is_win_unsure = best.state.is_over and self._is_win_unsure(best, firm)
        if not is_win_unsure and all(each.state.is_over and each.state.winner == best.state.winner for each in close):
            return Decision(best, len(best.moves))
        decision = Decision(best, len(best.moves) - best.state.is_over, Question.WIN if best.state.is_over else None)
        if best.state.is_over and (best.is_shaky or is_win_unsure):
            return decision  # "Has this player won?" settles every other doubt too
        guess, standing = None, common_prefix_length(played, best.moves)
        for rival in self._explanations:
            fork = common_prefix_length(best.moves, rival.moves)
            if not standing <= fork < len(best.moves) or fork > decision.sure:
                continue
            choices = (*_next_choice(best, fork), *_next_choice(rival, fork))
            question = _question_between(*choices) if len(choices) == 2 else None
            card = getattr(choices[0], "card", "") if question else decision.card
            later = best.moves[best.moves.index(choices[0], fork) + 1 :] if question else ()
            # A question that play has passed by is closed, or the next "end turn" would be taken for its answer.
            is_passed = any(isinstance(move, _PLAYS) for move in later)
            if is_passed or (question is Question.BLOCKER and self._leaves_blocker_to_arms(best, rival, fork)):
                guess = question if rival in close else guess
            # A question about the card just laid is always asked, however likely one answer is.
            elif (question and card == self._fresh_card) or (rival in close and (question or not is_still)):
                due = (question, decision.question if fork == decision.sure else None)
                decision = Decision(best, fork, next((each for each in Question if each in due), None), card)
        return replace(decision, guess=guess)

    def _is_win_unsure(self, won: Explanation, firm: tuple[Move, ...]) -> bool:
        """Whether the winner may hold more cards or lack a combo, or the game as it has been shown may still be on."""
        near = [each for each in self._explanations if each.cost < won.cost + costs.CLOSE_FOR_A_WIN]
        as_shown = [] if _extends(won, firm) else [each for each in near if _extends(each, firm)]
        return (
            any(_has_cards_left(each, won) for each in near)
            or any(_lacks_a_combo(each, won) for each in self.close)
            or any(not each.state.is_over for each in as_shown)
        )

    def _leaves_blocker_to_arms(self, best: Explanation, rival: Explanation, place: int) -> bool:
        """Whether "Who blocked?" could mislead, at a table where the next arms will settle it anyway.

        Whoever has laid a later Block would answer for their own, and a guess at the seats may hide the right choice.
        """
        is_overtaken = any(isinstance(move, moves.Block) for move in best.moves[place + 1 :])
        close = (each for each in self._explanations if each.cost < best.cost + costs.CLOSE)
        others = [each for each in close if not _extends(each, best.moves[:place])] + [rival] * is_overtaken
        return any(each.seats.is_telling and not each.seats.is_like(best.seats) for each in others)

    def _played(self) -> tuple[Move, ...]:
        return tuple(step.move for step in self._match.steps)

    def _keep(self, explanations: Sequence[Explanation]) -> None:
        ranked = sorted(explanations, key=lambda each: each.cost)
        kept: list[Explanation] = []
        for each in ranked:
            if each.cost > ranked[0].cost + costs.HOPELESS or len(kept) == _MOST_KEPT:
                break
            if not any(_has_same_future(each, other) for other in kept):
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


def _explain(explanation: Explanation, clue: Clue) -> Iterator[Explanation]:
    if explanation.state.is_over:
        # Play that goes on tells against a win. Tidying the table does not.
        state = explanation.state
        is_play = not set(_cards_shown(clue)) <= {*state.laid, *state.played, *state.pile[-1:]}
        return iter([explanation.costing(costs.CHANGE_OF_MIND * is_play)])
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
    return explanation._replace(seats=seats).costing(cost)


def _not_yet_won(explanation: Explanation) -> list[Explanation]:
    """A win that rests on a guess may not be one, so players are asked."""
    is_unsure = explanation.is_shaky and explanation.state.winner
    return [_playing_on(explanation).costing(costs.QUESTION_IGNORED)] if is_unsure else []


def _playing_on(won: Explanation) -> Explanation:
    """The winner held one more card, or else the last move did not happen."""
    last, winner = len(won.moves) - 1, won.state.winner or won.state.player
    rivals = won.up_to(last).trying(moves.SetHand(winner, won.states[-2].seat(winner).hand + 1), won.moves[last])
    return next((each for each in rivals if not each.state.is_over), won.up_to(last))


def _has_cards_left(rival: Explanation, won: Explanation) -> bool:
    """Whether the same player has made the same last move, after more draws, and has not won by it."""
    is_same_move = rival.moves[-1:] == won.moves[-1:] and rival.states[-2].player == won.states[-2].player
    return is_same_move and not rival.state.is_over and rival.drew_turn > won.drew_turn


def _lacks_a_combo(rival: Explanation, won: Explanation) -> bool:
    winner = won.state.winner
    return bool(winner and not rival.state.variant.needed <= rival.state.seat(winner).combos)


def _next_choice(explanation: Explanation, place: int) -> list[Move]:
    """The next move, if any, other than the carrying out that a discard would bring anyway."""
    return [move for move in explanation.moves[place : place + 2] if move != moves.Resolve()][:1]


def _extends(explanation: Explanation, played: tuple[Move, ...]) -> bool:
    return explanation.moves[: len(played)] == played


def _has_same_future(dearer: Explanation, cheaper: Explanation) -> bool:
    """Whether no later clue can favour the dearer. A close one is kept anyway, since players may yet be asked."""
    first, second = ((it.loose, it.pile_fault, it.drew_turn, it.state) for it in (dearer, cheaper))
    is_alike = first == second and dearer.seats.is_like(cheaper.seats)
    return is_alike and (dearer.cost > cheaper.cost + costs.CLOSE or dearer.moves == cheaper.moves)


def _question_between(one: Move, other: Move) -> Question | None:
    match one, other:
        case moves.Target(), moves.Target():
            return Question.TARGET
        case moves.Block(card), moves.Block(same) if card == same:
            return Question.BLOCKER
        case (moves.Discard(card), moves.PlayAction(same) | moves.Block(same)) | (
            moves.PlayAction(card) | moves.Block(card),
            moves.Discard(same),
        ):
            return Question.INTENT if card == same and KIND[card] in ACTIONS else None
    return None
