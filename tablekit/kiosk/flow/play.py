from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from tablekit.engine.evening import PlayedRound
from tablekit.engine.event import remark
from tablekit.engine.game import Game, View
from tablekit.engine.match import Match, SavedMatch
from tablekit.engine.referee import Context
from tablekit.table.card import Role
from tablekit.table.happenings import TableLog
from tablekit.table.scene import Sight
from tablekit.table.table import Cause, Table
from tablekit.table.timings import NOTICE_S, UNSEEN_S
from tablekit.ui.message import Message, Words, msg

_NEAR_PLAY_MM = 120
_CAUSES = {
    Cause.GLARE: msg("Glare hides the card marked on the plan. Move it, or the lamp."),
    Cause.TOO_FAR: msg("The card marked on the plan is too far from the camera."),
    Cause.COVERED: msg("Something covers the code of the card marked on the plan."),
    Cause.OUT_OF_FOCUS: msg("The card marked on the plan is out of focus."),
    Cause.FOREIGN: msg("The card marked on the plan is not one that the kit knows."),
    Cause.UNSURE: msg("The card marked on the plan is not clear. Move it a little, or type its number."),
}
_MOST_FAULTS, _FAILING_S = 3, 30.0
_FAULT = msg("The referee had a fault, and has started again. No move is lost. Check that the screen is right.")
_UNDER_AN_ARM = msg("A hand or a sleeve hides a card. Move it away.")
_UNDER_AN_OBJECT = msg("Something lies on a card. Move it away.")


class Play:
    """A match in progress, with its referee and the account of the table."""

    def __init__(
        self, game: Game, saved: SavedMatch, context: Context, now_s: float, log_fault: Callable[[Exception], None]
    ) -> None:
        self.game, self._log_fault = game, log_fault
        self._faults_s: deque[float] = deque(maxlen=_MOST_FAULTS)
        self.began_s = now_s - saved.clock_s
        self.match: Match[Any] = game.start(saved.setup)
        self.match.restore((text, self.began_s + at_s) for text, at_s in saved.moves)
        self.is_resumed = bool(saved.moves)
        self.referee = game.referee(self.match, context)
        self.unread: Message | None = None  # why a card near the play cannot be read
        self._hidden_s: dict[int, float] = {}  # since when each card has been hidden
        self._log = TableLog(game.deck.specs)
        self.referee.tick(now_s)

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """No fault in a referee may end the kiosk. The match is sound, since a move joins it only once it is made."""
        try:
            yield
        except Exception as fault:
            self._log_fault(fault)
            old, now_s = self.referee, self.referee.now_s
            self.referee, self._log = self.game.referee(self.match, old.context), TableLog(self.game.deck.specs)
            self.referee.now_s, was_quiet = now_s, not self._faults_s or now_s - self._faults_s[-1] > NOTICE_S
            self._faults_s.append(now_s)
            if was_quiet:
                self.referee.warn("referee-fault", _FAULT)

    def see(self, table: Table, now_s: float) -> None:
        # If what lies on the table keeps causing the fault, the buttons must still be able to finish the game.
        is_failing = len(self._faults_s) == _MOST_FAULTS and now_s - self._faults_s[0] < _FAILING_S
        with self.guarded():
            self._see(Table() if is_failing else table, now_s)

    def _see(self, table: Table, now_s: float) -> None:
        self.referee.see(scene := self._log.see(table), now_s)
        hidden = (card.key for card in scene.cards if card.sight is Sight.HIDDEN and not scene.obstacle)
        self._hidden_s = {key: self._hidden_s.get(key, scene.at_s) for key in hidden}
        long_hidden = {key for key, since_s in self._hidden_s.items() if scene.at_s - since_s >= UNSEEN_S}
        counted = self.referee.plan().counted if scene.unread or long_hidden else frozenset()
        in_play = [card.at for card in scene.cards if card.key in counted or card.spec.role is Role.TILE]
        near = (thing for thing in scene.unread if any(thing.at.distance(at) < _NEAR_PLAY_MM for at in in_play))
        unread = next((_CAUSES[thing.cause] for thing in near), None)
        if any(card.key in long_hidden & counted and card.spec.role is not Role.TILE for card in scene.cards):
            unread = unread or (_UNDER_AN_ARM if scene.arms else _UNDER_AN_OBJECT)
        if unread and unread != self.unread:
            self.match.tell(remark(unread))
        self.unread = unread

    def saved(self) -> SavedMatch:
        moves = tuple((str(step.move), step.at_s - self.began_s) for step in self.match.steps)
        return SavedMatch(self.match.setup, moves, self.referee.now_s - self.began_s)

    def played_rounds(self) -> list[PlayedRound]:
        return [replace(each, game=self.game.name) for each in self.referee.played_rounds()]

    def view(self) -> View:
        with self.guarded():
            return self.game.view(self.referee.facts())
        return View(self.game.name, (), trouble=_FAULT)

    def describe(self) -> Words:
        with self.guarded():
            return self.game.describe(self.referee.facts())
        return _FAULT
