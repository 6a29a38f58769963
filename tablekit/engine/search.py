"""A beam search for the cheapest legal moves that explain what was seen. docs/search.md gives its theory."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

from tablekit.engine.match import Match, Rules, State
from tablekit.engine.move import Move
from tablekit.errors import IllegalMoveError

# Costs are negative log-likelihoods. Explanations this near to the best are too close to call.
CLOSE = 1.0
HOPELESS = 8.5  # those this far behind are dropped
_MOST_KEPT = 40
_RECENT_MOVES = 6


@dataclass(frozen=True, kw_only=True)
class Explanation(Generic[State]):
    """Legal moves that could have led to all that has been seen, and a cost for how unlikely they are.

    `states` holds the state before each move, and the one after the last. A game may add what else it believes.
    """

    rules: Rules[State]
    moves: tuple[Move, ...]
    states: tuple[State, ...]
    cost: float = 0

    @classmethod
    def of(cls, match: Match[State], **beliefs: Any) -> Self:
        """The match's own moves, which are sure."""
        states = (match.start, *(step.state for step in match.steps))
        return cls(rules=match.rules, moves=match.moves, states=states, **beliefs)

    @property
    def state(self) -> State:
        return self.states[-1]

    def with_changes(self, **changes: Any) -> Self:
        # `dataclasses.replace` takes several times as long, and the search does little else.
        changed = object.__new__(type(self))
        changed.__dict__.update(self.__dict__, **changes)
        return changed

    def with_penalty(self, cost: float) -> Self:
        return self.with_changes(cost=self.cost + cost) if cost else self

    def then(self, *moves: Move) -> Self:
        """Raises IllegalMoveError."""
        states = list(self.states[-1:])
        for move in moves:
            states.append(self.rules.apply(states[-1], move, 0)[0])
        return self.with_changes(moves=self.moves + moves, states=self.states + tuple(states[1:]))

    def trying(self, *moves: Move) -> list[Self]:
        """The explanation with these moves, or none if they are illegal."""
        try:
            return [self.then(*moves)]
        except IllegalMoveError:
            return []

    def extends(self, played: tuple[Move, ...]) -> bool:
        return self.moves[: len(played)] == played

    def up_to(self, count: int) -> Self:
        return self.with_changes(moves=self.moves[:count], states=self.states[: count + 1])

    def has_same_future(self, other: Self) -> bool:
        """Whether no later sighting can favour one of the two."""
        return self.state == other.state


Kept = TypeVar("Kept", bound=Explanation[Any])


class Beam(Generic[Kept]):
    """The cheapest explanations so far, the best first. It is never empty."""

    def __init__(self, match: Match[Any], first: Sequence[Kept]) -> None:
        self.match = match
        self.explanations = list(first)

    @property
    def best(self) -> Kept:
        return self.explanations[0]

    @property
    def close(self) -> list[Kept]:
        """The best explanation, and those that are too near it to call."""
        return [each for each in self.explanations if each.cost < self.best.cost + CLOSE]

    def extend(self, successors: Callable[[Kept], Iterable[Kept]]) -> bool:
        """Returns whether any explanation has a successor. If none has, nothing changes."""
        found = [after for each in self.explanations for after in successors(each)]
        self.keep(found)
        return bool(found)

    def keep(self, explanations: Sequence[Kept]) -> None:
        """Prunes these, or the present ones if there are none."""
        ranked, played = sorted(explanations or self.explanations, key=lambda each: each.cost), self.match.moves
        kept: list[Kept] = []
        for each in ranked:
            if each.cost > ranked[0].cost + HOPELESS or len(kept) == _MOST_KEPT:
                break
            twins = [other for other in kept if each.has_same_future(other)]
            if not twins or (each.cost < twins[0].cost + CLOSE and _is_worth_a_place(each, twins, played)):
                kept.append(each)
        self.explanations = kept


def common_prefix_length(first: Sequence[Move], second: Sequence[Move]) -> int:
    """How many moves two games begin with in common."""
    pairs = enumerate(zip(first, second, strict=False))
    return next(
        (place for place, (one, other) in pairs if one is not other and one != other), min(len(first), len(second))
    )


def _is_worth_a_place(close: Kept, twins: list[Kept], played: tuple[Move, ...]) -> bool:
    """Players may yet be asked about a recent move, and what they have been told is not withdrawn for a near tie."""
    is_recent = all(close.moves[-_RECENT_MOVES:] != each.moves[-_RECENT_MOVES:] for each in twins)
    return is_recent or (close.extends(played) and not any(each.extends(played) for each in twins))
