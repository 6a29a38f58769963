"""The base of every referee. It has undo, warnings, and entry by buttons."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Generic

from tablekit.engine.evening import Evening, PlayedRound
from tablekit.engine.event import RESULT, Cue, Event, warning
from tablekit.engine.match import Match, State
from tablekit.engine.move import Move
from tablekit.engine.option import Values
from tablekit.engine.search import common_prefix_length
from tablekit.engine.topic import Topic
from tablekit.engine.warnings import Alarm, Fault
from tablekit.errors import MistakeError
from tablekit.geometry import Point
from tablekit.table.scene import Scene
from tablekit.table.table import Obstacle
from tablekit.table.timings import NOTICE_S, UNSEEN_S
from tablekit.ui.buttons import Button, Press
from tablekit.ui.menu import Choice, Menu
from tablekit.ui.message import Words, msg

_OBSTACLES = {
    Obstacle.DARK: msg("It is too dark to see the cards. Put a light on, or uncover the lens."),
    Obstacle.SHAKING: msg("The camera is moving too much to see the cards. Steady its stand."),
    Obstacle.COVERED: msg("Something is between the camera and the table. Move it away."),
}


@dataclass
class Context:
    """What a table knows beyond one match. It may colour what is offered and shown, never what a move does."""

    topics: tuple[Topic, ...] = ()  # of the packs that the table has chosen
    evening: Evening = field(default_factory=Evening)
    record: int = 0  # this game's longest streak
    calm: bool = False  # reduced motion
    languages: tuple[str, ...] = ("en",)  # the table's, and any second one for topics
    has_camera: bool = True  # False if the table has none by choice, which is no fault
    is_simulated: bool = False  # the table is drawn in a window, and the kit plays the other seats


@dataclass(frozen=True)
class Plan:
    """What the plan of the table marks: the paths of rows, and the keys of the cards that count."""

    paths: tuple[tuple[Point, ...], ...] = ()
    counted: frozenset[int] = frozenset()


class Referee(Generic[State]):
    """Turns what happens on the table, and presses, into a match's moves.

    `now_s` is the match's clock, for moves and the hourglass. Anything about arms and cards goes by `table_s`.
    """

    def __init__(self, match: Match[State], context: Context) -> None:
        self.match = match
        self.context = context
        self.scene = Scene()
        self.alarm = Alarm()
        self.now_s = 0.0
        self._notice: tuple[Words, float] | None = None

    @property
    def state(self) -> State:
        return self.match.state

    @property
    def table_s(self) -> float:
        """The latest frame's own time, which a stalled loop does not change."""
        return self.now_s if self.scene.is_blind else self.scene.at_s

    @property
    def notice(self) -> Words | None:
        """A warning or a correction that nothing on the table will end."""
        return self._notice[0] if self._notice and self.now_s < self._notice[1] else None

    @property
    def trouble(self) -> Words | None:
        return self.notice or next((fault.words for fault in self.alarm.raised), None)

    def see(self, scene: Scene, now_s: float) -> None:
        self.scene, self.now_s = scene, now_s
        if not scene.is_blind:
            self.watch(scene)
        self.keep_time()
        self._sound_alarm()

    def tick(self, now_s: float) -> None:
        self.now_s = now_s
        self.keep_time()

    def press(self, press: Press, now_s: float) -> None:
        self.now_s = now_s
        if press.button is Button.BACK:
            self.undo()
        else:
            self.pressed(press)
        self.keep_time()
        self._sound_alarm()

    def play(self, move: Move) -> None:
        self.match.play(move, self.now_s)
        self._notice = None

    def play_up_to(self, wanted: Sequence[Move]) -> None:
        """Makes these the match's moves. Any that were played and are not among them are withdrawn aloud."""
        kept = common_prefix_length(self.match.moves, wanted)
        if kept == len(self.match.steps):
            for move in wanted[kept:]:
                self.play(move)
        else:
            self.show(self.match.revise(kept, [(move, self.now_s) for move in wanted[kept:]], self.now_s))

    def enter(self, move: Move) -> None:
        """Plays a move. If it is a mistake that the rules can name, they warn of it instead."""
        try:
            self.play(move)
        except MistakeError as mistake:
            self.warn(mistake.reason, mistake.words)

    def warn(self, reason: str, words: Words) -> None:
        self.match.tell(warning(reason, words))
        self.show(words)

    def show(self, words: Words | None) -> None:
        """Puts up a notice for a while."""
        self._notice = (words, self.now_s + NOTICE_S) if words else None

    def tell_undone(self, kind: str) -> None:
        self._notice = None
        self.match.tell(Event("undone", {"move": kind}, msg("Undone."), Cue.PRESS))

    def _sound_alarm(self) -> None:
        # What seems wrong with the cards may only be that they cannot be seen.
        obstacle = self.scene.obstacle
        faults = [Fault("cannot-see", _OBSTACLES[obstacle], UNSEEN_S)] if obstacle else self.faults()
        for event in self.alarm.update(faults, self.table_s, self.scene.is_still):
            self.match.tell(event)

    # A game overrides what it needs of the rest.

    @property
    def is_timed(self) -> bool:
        """Whether a timer is running. Only then is the clock saved between moves."""
        return False

    @property
    def is_about_to_answer(self) -> bool:
        """Whether a press is waiting for the table to be still."""
        return False

    def watch(self, scene: Scene) -> None:
        """Each frame in which the camera works."""

    def pressed(self, press: Press) -> None:
        """Any button but `back`."""

    def keep_time(self) -> None:
        """Whatever is due without a card or a press."""

    def undo(self) -> None:
        if self.match.steps:
            self.tell_undone(self.match.undo().move.kind)

    def faults(self) -> Iterable[Fault]:
        """What is wrong with the table as it lies."""
        return ()

    def question(self) -> Menu | None:
        """What the kit cannot see. It goes on watching meanwhile."""
        return self.entry_menu() if self.scene.is_blind and self.match.rules.legal_moves(self.state) else None

    def keypad(self) -> Menu | None:
        """What a typed digit or the hourglass button opens, while the camera is watching too."""
        return None

    def corrections(self) -> list[Choice]:
        """The game's part of the table menu."""
        return [Choice(msg("Enter a move"), self.entry_menu)] if self.match.rules.legal_moves(self.state) else []

    def entry_menu(self) -> Menu:
        choices = [Choice(move.label, partial(self.enter, move)) for move in self.match.rules.legal_moves(self.state)]
        return Menu(f"enter-{len(self.match.steps)}", msg("Enter a move"), lambda: choices, columns=4)

    def finished_rounds(self) -> Sequence[object]:
        """What this match adds to the evening, for the game's own `recap`."""
        return ()

    def played_rounds(self) -> Sequence[PlayedRound]:
        """For the page that players take home. A corrected round ends again, and that ending stands."""
        results = (event for step in self.match.steps for event in step.events if event.name == RESULT)
        return [*{each.fields.get("round"): PlayedRound(each.words or "") for each in results}.values()]

    def settled_cards(self) -> Mapping[str, Point]:
        """Once a round is over: where each card lies that the rules have named. A bought deck learns from them."""
        return {}

    def table_values(self) -> Values:
        """The set-up's answers that have changed since, such as the number of players."""
        return {}

    def facts(self) -> object:
        """A frozen value of all that players may know. The game's view gets this and nothing else."""
        return self.state

    def plan(self) -> Plan:
        return Plan(counted=frozenset(card.key for card in self.scene.cards))
