from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from tablekit.engine.event import Event
from tablekit.engine.game import Deck, Lesson, View
from tablekit.engine.looks import Look
from tablekit.engine.match import Rules, Setup, State
from tablekit.engine.move import Move
from tablekit.engine.option import Option
from tablekit.engine.zoned.zones import Zone
from tablekit.ui.drawing import Drawing
from tablekit.ui.message import Message, Words


@dataclass(frozen=True, kw_only=True)
class TableGame(Generic[State]):
    """All that a game says of itself. docs/api.md describes each field."""

    id: str
    name: Message
    deck: str | Deck
    zones: Mapping[str, Zone]
    move_types: tuple[type[Move], ...]
    start: Callable[[Setup], State]
    candidates: Callable[[State], Iterable[Move]]
    apply: Callable[[State, Any], tuple[State, list[Event]]]
    looks: Callable[[State, Any], Sequence[Look]]

    blurb: Words = ""
    badge: Drawing = ()
    lessons: tuple[Lesson, ...] = ()
    players: Sequence[int] = (2, 3, 4, 5, 6)
    house_rules: tuple[Option, ...] = ()
    describe: Callable[[State], Words] | None = None
    view: Callable[[State], View] | None = None
    deal: Callable[[State, int], Sequence[Sequence[str]]] | None = None
    patience: Callable[[State, Any], float] = lambda state, move: 2.0

    @property
    def rules(self) -> Rules[State]:
        return Rules(self.move_types, lambda state, move, at_s: self.apply(state, move), self.candidates)

    def legal_looks(self, state: State) -> list[tuple[Move, Look]]:
        return [(move, look) for move in self.rules.legal_moves(state) for look in self.looks(state, move)]
