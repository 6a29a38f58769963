"""A match is its set-up and its list of moves: that is the saved game, the undo stack and the test."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, NamedTuple, TypeVar

from tablekit.engine.event import REMARK, Cue, Event
from tablekit.engine.move import Move, parse_move
from tablekit.engine.option import Value
from tablekit.errors import IllegalMoveError
from tablekit.ui.message import Words, msg

State = TypeVar("State")
# Events are printed to a hundredth of a second, so these cannot be told apart by their times.
_SAME_MOMENT_S = 0.011
SIMULATED = "simulated"


@dataclass(frozen=True)
class Setup:
    """Everything that was settled before the first move."""

    game_id: str
    values: Mapping[str, Value] = field(default_factory=dict)
    seed: int = 0
    is_replay: bool = False  # a recording: no topic is asked for, and the table tells what `values` leave out

    @property
    def is_simulated(self) -> bool:
        """It is played on the simulated table, so it is not one of the café's plays."""
        return bool(self.values.get(SIMULATED))

    def number(self, key: str) -> int:
        return int(self.values[key])

    def is_on(self, key: str) -> bool:
        return bool(self.values[key])


class Step(NamedTuple, Generic[State]):
    """An accepted move, on the match's own clock, and what came of it."""

    move: Move
    at_s: float
    state: State
    events: tuple[Event, ...]


@dataclass(frozen=True)
class Rules(Generic[State]):
    """A game's moves and what they do. `apply` raises IllegalMoveError, and depends on its arguments alone."""

    move_types: tuple[type[Move], ...]
    apply: Callable[[State, Any, float], tuple[State, list[Event]]]
    candidates: Callable[[State], Iterable[Move]]  # every legal move, and perhaps more

    def parse(self, text: str) -> Move:
        """Raises MalformedMoveError."""
        return parse_move(text, self.move_types)

    def step(self, state: State, move: Move, at_s: float) -> Step[State]:
        state, events = self.apply(state, move, at_s)
        return Step(move, at_s, state, tuple(events))

    def is_legal(self, state: State, move: Move) -> bool:
        try:
            self.apply(state, move, 0)
        except IllegalMoveError:
            return False
        return True

    def legal_moves(self, state: State) -> list[Move]:
        return [move for move in self.candidates(state) if self.is_legal(state, move)]


class Match(Generic[State]):
    """One sitting at a game: its accepted moves, and the events that players have yet to be told."""

    def __init__(self, setup: Setup, start: State, rules: Rules[State]) -> None:
        self.setup = setup
        self.start = start
        self.rules = rules
        self.steps: list[Step[State]] = []
        self._told_s: list[float] = []  # when each step's events were last told
        self._news: list[Event] = []

    @property
    def state(self) -> State:
        return self.steps[-1].state if self.steps else self.start

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(step.move for step in self.steps)

    def play(self, move: Move, at_s: float) -> None:
        """Raises IllegalMoveError, and changes nothing, if the rules refuse it."""
        self.steps.append(self.rules.step(self.state, move, at_s))
        self._told_s.append(at_s)
        self._news += self.steps[-1].events

    def restore(self, moves: Iterable[tuple[str, float]]) -> None:
        for text, at_s in moves:
            self.play(self.rules.parse(text), at_s)
        self._news.clear()

    def undo(self) -> Step[State]:
        self._told_s.pop()
        return self.steps.pop()

    def revise(self, kept: int, moves: Sequence[tuple[Move, float]], now_s: float) -> Words | None:
        """Puts `moves` in the place of all steps but the first `kept`. Returns the correction, if players need one."""
        steps = self.steps[:kept]
        for move, at_s in moves:
            steps.append(self.rules.step(steps[-1].state if steps else self.start, move, at_s))
        told = [place for place in range(kept, len(self.steps)) if _printed(self.steps[place : place + 1])]
        said = None
        if told:
            since_s = self._told_s[told[0]]
            # `revised` withdraws by time, so what was told at that same moment must be told again.
            while kept and self._told_s[kept - 1] > since_s - _SAME_MOMENT_S:
                kept -= 1
            said = self._retell(_printed(self.steps[kept:]), _printed(steps[kept:]), since_s)
        else:
            self._news += (event for step in steps[kept:] for event in step.events)
        self.steps[:] = steps
        self._told_s[kept:] = [now_s] * (len(steps) - kept)
        return said

    def tell(self, event: Event) -> None:
        """Something that players should know, though it changes nothing in the game."""
        self._news.append(event)

    @property
    def has_news(self) -> bool:
        return bool(self._news)

    def take_news(self) -> list[Event]:
        news, self._news = self._news, []
        return news

    def _retell(self, withdrawn: list[Event], events: list[Event], since_s: float) -> Words:
        """Programs get every event again. Players hear only what is new."""
        retold: list[Event] = []
        for event in events:
            retold.append(replace(event, is_quiet=event in withdrawn))
            if event in withdrawn:
                withdrawn.remove(event)
        first = next((place for place, event in enumerate(retold) if event.words and not event.is_quiet), None)
        said = msg("Correction: the last move did not happen.")
        if first is not None:
            said = msg("Correction: {words}", words=retold[first].words or "")
            retold[first] = replace(retold[first], is_quiet=True)
        self._news += [Event("revised", {"since": round(since_s, 2)}, said, Cue.PRESS), *retold]
        return said


def _printed(steps: Iterable[Step[Any]]) -> list[Event]:
    """The events that programs are given."""
    return [event for step in steps for event in step.events if event.name != REMARK]


@dataclass(frozen=True)
class SavedMatch:
    """A match as it is stored. Times are in seconds since it began, counting only while the kit was on."""

    setup: Setup
    moves: tuple[tuple[str, float], ...]
    clock_s: float
