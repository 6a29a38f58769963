"""Reads both lanes and the buttons, in the order in which things happened at the table."""

import math
from dataclasses import dataclass

from tablekit.core.alarm import Alarm
from tablekit.core.buttons import Button
from tablekit.core.event import Cue, Event, remark
from tablekit.core.match import Match, Move
from tablekit.core.message import Words, msg
from tablekit.core.row import Lane, Scene
from tablekit.games.rainbows import actions
from tablekit.games.rainbows.cards import BLOCK, DISCARD_TILE, KIND, PLAY_TILE
from tablekit.games.rainbows.clerk import HABIT_S, Clerk
from tablekit.games.rainbows.pile_reader import PileReader
from tablekit.games.rainbows.row_reader import RowReader
from tablekit.games.rainbows.state import State

LANES = (Lane(DISCARD_TILE.id, length_mm=150, is_pile=True), Lane(PLAY_TILE.id, max_gap_mm=150))
_PRESS_WAITS_S = 3.0
_READING_LAG_S = 0.5
_ROW_HAND_WAITS_S = 1.0  # it is more often clearing the row than laying a card


@dataclass
class _EndPress:
    at_s: float
    turn: int
    let_go_s: float  # when the hand that was then in the play row left it


def _is_bookkeeping(move: Move, before: State) -> bool:
    return move.kind in ("spend", "identify") or (move.kind == "bury" and move.args[0] in before.played)


class Reader:
    def __init__(self, match: Match[State]) -> None:
        self.clerk = Clerk(match)
        self.pile = PileReader(self.clerk)
        self.row = RowReader(self.clerk)
        self.alarm = Alarm()
        self.is_blind = True
        self.must_clear = False  # the last game's pile is not the next one's first discard
        self.is_pile_ready = False  # said so, and to be read once hands are clear of it
        self._end_press: _EndPress | None = None

    @property
    def state(self) -> State:
        return self.clerk.state

    @property
    def trouble(self) -> Words | None:
        return self.clerk.notice or next((fault.words for fault in self.alarm.raised), None)

    def see(self, scene: Scene, now_s: float) -> None:
        self.is_blind = scene.is_blind
        pile, row = self.pile.watch, self.row.watch
        pile.see(scene, scene.row(DISCARD_TILE.id), now_s)
        row.see(scene, scene.row(PLAY_TILE.id), now_s)
        pile.glimpses.vouch_before(max(row.cards.values(), default=-math.inf))
        row.glimpses.vouch_before(max(pile.stack.values(), default=-math.inf))
        pile.admit()
        row.admit(now_s)
        for card in row.cards:
            if card in pile.stack and pile.glimpses.is_visible(card):
                row.remove(card)
            elif card in pile.stack and row.glimpses.is_visible(card):
                pile.remove(card)
        self.tick(now_s)

    def tick(self, now_s: float) -> None:
        clerk = self.clerk
        clerk.now_s = now_s
        while True:
            clerk.faults = []
            self.pile.catch_up()
            self.row.catch_up()
            if not self._step():
                break
        is_playing = bool(self.state.player) and not self.state.is_over
        if is_playing:
            self.row.notice_clearing()
        for event in self.alarm.update([*clerk.faults, *(self.row.left_over if is_playing else ())], now_s):
            clerk.match.tell(event)

    def press(self, button: Button) -> None:
        clerk, state = self.clerk, self.state
        if button is Button.BACK:
            self._undo()
        elif state.is_over:
            has_paused = clerk.now_s - clerk.match.steps[-1].at_s > HABIT_S
            if button is Button.A and has_paused and not clerk.match.setup.recorded:
                clerk.play("again")
                self._start_afresh()
        elif not state.player:
            self.must_clear &= button is not Button.A
        elif button is Button.A and clerk.now_s >= clerk.habit_ends_s:
            self._end_press = self._end_press or _EndPress(clerk.now_s, state.turn, clerk.now_s)
        elif button is Button.B and not state.is_closing:
            clerk.play("pass")

    def enter(self, kind: str, *args: object) -> None:
        """A move made with the buttons stands, whatever the table shows."""
        if not self.clerk.enter(kind, *args):
            return
        if kind == "take":
            self.pile.watch.remove(str(args[0]))
        elif kind in ("combo", "action", "block"):
            self.row.excuse()
        if kind in ("gone", "top", "start", "unshuffled"):
            self.pile.excuse()

    def answer_played(self, card: str) -> None:
        clerk = self.clerk
        clerk.query = None
        if actions.objection(self.state, card):
            self.pile.misplayed = card
        elif KIND[card] == BLOCK:
            clerk.block(card)
        else:
            clerk.play("action", card)
            self.row.due = card

    def answer_discarded(self, card: str) -> None:
        self.clerk.query = None
        before = self.state
        self.pile.discard(card, self.row.watch.cards)
        self._end_row(before, self.pile.watch.stack.get(card, math.inf))

    def answer_blocker(self, card: str, player: int) -> None:
        self.clerk.query = None
        self.clerk.play("block", card, player)

    def overrule(self) -> None:
        """The players vouch for the table as it lies."""
        for card in self.pile.missing:
            self.clerk.play("gone", card)
        self._excuse()
        self.clerk.match.tell(remark(msg("Carrying on as the table lies."), Cue.PRESS))

    def _step(self) -> bool:
        """Takes the next thing that happened, and says whether there was one."""
        state = self.state
        if state.is_over:
            self.clerk.query, self._end_press, self.is_pile_ready = None, None, False
            return False
        if not state.player:
            return self._start()
        if self.clerk.query:
            return self._review_query()
        if self.is_pile_ready and self.pile.read_afresh(self.row.watch.cards):
            self.is_pile_ready = False
            return True
        if state.is_closing:
            return False
        if self._is_overtaken():
            return self._end_turn()
        return self._read_table() or (self._is_press_due() and self._end_turn())

    def _read_table(self) -> bool:
        pile, row = self.pile, self.row
        if pile.missing:
            return pile.read_take()
        arrivals = pile.arrivals
        until_s = pile.watch.stack[arrivals[0]] if arrivals else math.inf
        if row.read(until_s) or (not pile.has_block_on_top() and row.carry_out_if_gone()):
            return True
        if not arrivals:
            return False
        before = self.state
        if not pile.read_arrival(row.watch.cards):
            return row.read(math.inf)
        if self.state.turn != before.turn:
            # The habit is timed from the discard itself, which the camera confirms a moment later.
            self.clerk.habit_ends_s -= min(_READING_LAG_S, self.clerk.now_s - until_s)
        self._end_row(before, until_s)
        return True

    def _start(self) -> bool:
        watch = self.pile.watch
        if self.must_clear:
            self.must_clear = bool(watch.glimpses.tracked) or watch.quiet_s < _READING_LAG_S
            watch.restack(())
            return False
        if watch.top is None or not self.clerk.attempt("start", watch.top):
            return False
        watch.restack([*(card for card in watch.stack if watch.glimpses.is_visible(card)), watch.top])
        self._excuse()
        return True

    def _review_query(self) -> bool:
        query = self.clerk.query
        assert query
        if query.topic != "intent":
            return False
        if query.card not in self.pile.watch.stack:
            self.clerk.query = None
            return True
        # Players who carry on regardless have discarded it, if it could not have been played.
        if query.card != self.pile.watch.top and actions.objection(self.state, query.card):
            self.answer_discarded(query.card)
            return True
        return False

    def _is_overtaken(self) -> bool:
        """Whether the next player has begun while the press that ends this turn is still waiting."""
        if not (press := self._end_press):
            return False
        lying = self.row.watch.cards
        has_laid = any(lying[card] > press.let_go_s + _READING_LAG_S for card in self.row.open_cards())
        return (has_laid and not self.pile.arrivals) or (bool(self.pile.missing) and self.state.has_drawn)

    def _is_press_due(self) -> bool:
        """A press waits for cards that are still coming down, or a discard would go to the next player."""
        if not (press := self._end_press):
            return False
        waited_s = self.clerk.now_s - press.at_s
        if self.pile.watch.is_busy or self.row.watch.is_busy:
            return waited_s >= _PRESS_WAITS_S
        if self.row.watch.has_hand and waited_s < _ROW_HAND_WAITS_S:
            press.let_go_s = self.clerk.now_s
            return False
        return True

    def _end_turn(self) -> bool:
        press, self._end_press = self._end_press, None
        assert press
        clerk, before = self.clerk, self.state
        if press.turn != before.turn:
            return True
        if self.pile.arrivals or (self.pile.missing and before.is_frozen):
            clerk.match.tell(remark(self.trouble))
            return True
        if before.is_pending:
            # It stays carried out even if the cards that it brings keep the turn from ending.
            clerk.play("resolve")
        if not self.state.is_over:
            clerk.enter("end")
        self._end_row(before, press.let_go_s + _READING_LAG_S)
        return True

    def _end_row(self, before: State, until_s: float) -> None:
        if self.state.turn != before.turn or self.state.is_closing:
            self.row.end_turn(until_s)

    def _undo(self) -> None:
        clerk = self.clerk
        if clerk.query or self._end_press or self.is_pile_ready:
            undone = "press"
        elif clerk.match.steps:
            while _is_bookkeeping(move := clerk.undo(), self.state):
                pass
            undone = move.kind
        else:
            return
        clerk.query, self._end_press, self.is_pile_ready = None, None, False
        self._excuse()
        if not self.state.player:
            self._start_afresh()
        clerk.match.tell(Event("undone", {"move": undone}, msg("Undone."), Cue.PRESS))

    def _excuse(self) -> None:
        self.pile.excuse()
        self.row.excuse()

    def _start_afresh(self) -> None:
        self.must_clear = bool(self.pile.watch.glimpses.tracked)
        self.pile.watch.restack(())
        self._excuse()
