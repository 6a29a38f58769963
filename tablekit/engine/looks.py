"""What a move looks like from above. The search turns this round, to find the moves that fit a sighting."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from tablekit.engine.move import Move
from tablekit.engine.search import Kept
from tablekit.ui.buttons import Button

_MOST_UNSEEN = 2  # moves in a row


@dataclass(frozen=True, kw_only=True)
class Look:
    """One way in which a move may show. Two are equal if a camera could not tell them apart."""

    by: int | None = field(default=None, compare=False)  # the player, if only one can make it
    cost: float = field(default=0, compare=False)  # of showing this way, if that is unusual
    unseen: float | None = field(default=None, compare=False)  # the cost of not showing at all, if that can happen


@dataclass(frozen=True)
class Put(Look):
    """A card comes down face up in a zone."""

    card: str
    zone: str


@dataclass(frozen=True)
class Lift(Look):
    """A card leaves a zone."""

    card: str
    zone: str


@dataclass(frozen=True)
class Emptied(Look):
    """The last card has left a zone."""

    zone: str


@dataclass(frozen=True)
class Pressed(Look):
    """Button A or B is pressed."""

    button: Button


Looks: TypeAlias = Callable[[Any, Any], Sequence[Look]]  # of a state and a move


def moves_like(
    seen: Look, moves: Iterable[Move], looks: Callable[[Move], Sequence[Look]]
) -> Iterator[tuple[Move, Look]]:
    """Whether or not they are legal, since comparing is much quicker than asking the rules."""
    return ((move, look) for move in moves for look in looks(move) if look == seen)


def successors(so_far: Kept, seen: Look, looks: Looks, unseen: int = _MOST_UNSEEN) -> Iterator[Kept]:
    """Each legal move that looks like what was seen, alone or after moves that were missed."""
    candidates = {move: looks(so_far.state, move) for move in so_far.rules.candidates(so_far.state)}
    for move, look in moves_like(seen, candidates, candidates.__getitem__):
        yield from so_far.with_penalty(look.cost).trying(move)
    for move, own in candidates.items() if unseen else ():
        if costs := [look.unseen for look in own if look.unseen is not None]:
            for missed in so_far.with_penalty(min(costs)).trying(move):
                yield from successors(missed, seen, looks, unseen - 1)
