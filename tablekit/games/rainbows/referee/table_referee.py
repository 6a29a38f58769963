import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tablekit.decks.rainbows.names import card_name
from tablekit.decks.rainbows.specs import is_copy, name_of
from tablekit.engine.event import Cue, Event, remark
from tablekit.engine.match import Match
from tablekit.engine.move import Move
from tablekit.engine.referee import Context, Plan, Referee
from tablekit.engine.warnings import Fault
from tablekit.games.rainbows.referee import unmatched_cards
from tablekit.games.rainbows.referee.clues import Clue, ClueReader, EndPressed, Laid, PileChanged, Removed
from tablekit.games.rainbows.referee.search import Doubt, Search
from tablekit.games.rainbows.rules import mistakes, moves, turns
from tablekit.games.rainbows.rules.state import State
from tablekit.table.arms import Reach
from tablekit.table.pace import Pace, Quiet
from tablekit.table.scene import Grip, Scene
from tablekit.table.timings import HABIT_S, HELD_UP_S, PRESS_WAIT_S, READING_S, SLIP_S
from tablekit.ui.buttons import Button, Press
from tablekit.ui.message import msg, player_name, sentences

_BOOKKEEPING = (moves.Spend, moves.Identify, moves.Spare, moves.PileReady, moves.Unshuffled, moves.NightNight)


@dataclass(frozen=True)
class _Waiting:
    """A press that is delayed until the arms at work have left, so that their cards count for this player."""

    at_s: float
    arms: frozenset[int]


class TableReferee(Referee[State]):
    """Plays the best explanation of the table into the match, and takes what players say with the buttons."""

    def __init__(self, match: Match[State], context: Context) -> None:
        super().__init__(match, context)
        self.clues = ClueReader()
        self.search = Search(match)
        self.decision = self.search.decision(Quiet.STOPPED)
        self.is_consulted = False  # a player has pressed a button to learn whose turn is next
        self.waiting: _Waiting | None = None
        self.must_clear = False  # the last game's pile is not the next one's first discard
        self._lift: tuple[Reach | None, float] = (None, -math.inf)  # the latest clue, if a card was lifted
        self._faults: list[Fault] = []
        self._told: set[Fault] = set()
        self._is_undecided = True
        self._pace = Pace()

    @property
    def is_about_to_answer(self) -> bool:
        return self.waiting is not None or self.is_consulted

    @property
    def has_stopped(self) -> bool:
        return self._pace.quiet(self.scene) is Quiet.STOPPED

    def watch(self, scene: Scene) -> None:
        self._pace.see(scene)
        for clue in self.clues.read(scene, self.search.best.state):
            if self.waiting and _comes_after(clue, self.waiting):
                self._stop_waiting(self.waiting)
            self._add(clue)
        self.must_clear &= self.clues.top is not None

    def keep_time(self) -> None:
        if waiting := self.waiting:
            is_quiet = self.scene.is_settled and not any(arm.key in waiting.arms for arm in self.scene.arms)
            if is_quiet or self.table_s - waiting.at_s >= PRESS_WAIT_S:
                self._stop_waiting(waiting)
        # A card that is lifted and put back is nothing, so a lift waits until its arm has gone.
        arm, lifted_s = self._lift
        is_held = arm and self.table_s - lifted_s < SLIP_S and any(each.key == arm.key for each in self.scene.arms)
        if self._is_undecided and not is_held:
            self._decide()

    def pressed(self, press: Press) -> None:
        state, last = self.state, self.match.steps[-1:]
        self._pace.note_press(self.table_s)
        if press.player not in (None, state.player):
            return
        if state.is_over:
            if press.button is Button.A and self.now_s - last[0].at_s > HABIT_S and not self.match.setup.is_replay:
                self.enter(moves.PlayAgain())
                self.must_clear = self.clues.top is not None
                self.clues.pile.forget()
        elif not state.player:
            self.must_clear &= press.button is not Button.A
        elif turns.is_next_in_doubt(state) and not state.waits and press.button is not Button.HOURGLASS:
            self.is_consulted = True
        elif press.button is Button.A:
            self._wait_for_arms()
        elif press.button is Button.B and not state.is_closing:
            self._pass()

    def _pass(self) -> None:
        """Passing a player over may change their hand size, which must not happen unseen."""
        played = len(self.match.steps)
        self.enter(moves.Pass())
        events = (event for step in self.match.steps[played:] for event in step.events)
        if counted_down := next((event for event in events if event.name == "hand"), None):
            self.show(counted_down.words)

    def _wait_for_arms(self) -> None:
        at_work = frozenset(
            arm.key for arm in self.scene.arms if self.table_s - arm.since_s < PRESS_WAIT_S or not self.scene.is_settled
        )
        self.waiting = self.waiting or _Waiting(self.table_s, at_work)

    def enter(self, move: Move) -> None:
        """A move made with the buttons stands, whatever the table shows."""
        is_taken = self.search.answer(lambda ahead: ahead == move)
        if not (is_taken or (isinstance(move, moves.Answer) and self.search.insist(move))):
            super().enter(move)
            self.search.restart()
        self._decide()
        if self.scene.is_blind and self.state.is_closing and self.state.is_pile_in_hand:
            self.enter(moves.PileReady())  # no camera will see the pile come back

    def answer_win(self, player: int, has_won: bool) -> None:
        self.search.answer_win(player, has_won)
        self._decide()

    def overrule(self) -> None:
        """The players vouch for the table as it lies."""
        fault = self.decision.explanation.pile_fault
        if fault and fault.about in self.state.pile:
            self.play(moves.Gone(str(fault.about)))
        self.search.restart()
        self._decide()
        self.match.tell(remark(msg("Carrying on as the table lies."), Cue.PRESS))

    def undo(self) -> None:
        if self.waiting or (self.decision.doubt and self.decision.sure < len(self.decision.explanation.moves)):
            self.tell_undone("press")
        elif self.match.steps:
            while _is_bookkeeping(move := self.match.undo().move, self.state):
                pass
            self.tell_undone(move.kind)
        self.waiting, self.must_clear, self.is_consulted = None, False, False
        self.search.restart()
        self._decide()

    def faults(self) -> Iterator[Fault]:
        state = self.state
        if state.is_over or self.scene.is_blind:
            return
        yield from self._faults
        if state.pile and is_copy(state.pile[-1]) and not (self.clues.top or self._faults or state.is_pile_in_hand):
            mistake = mistakes.pile_hidden(state.pile[-1])
            yield Fault(mistake.reason, mistake.words, HELD_UP_S)

    def plan(self) -> Plan:
        state = self.state
        counted = {
            *state.pile[-1:],
            *state.played,
            *state.laid,
            *(each.card for each in self.decision.explanation.unmatched),
        }
        return Plan(counted=frozenset(card.key for card in self.scene.cards if name_of(card.spec.id) in counted))

    def _add(self, clue: Clue) -> None:
        if self.must_clear or self.state.is_over:
            return
        self.search.add(clue)
        self._is_undecided = True
        if isinstance(clue, Removed) or (isinstance(clue, PileChanged) and not clue.top.is_put_down):
            self._lift = (clue.arm if isinstance(clue, Removed) else clue.top.arm, self.table_s)
        else:
            self._lift = (None, -math.inf)

    def _stop_waiting(self, waiting: _Waiting) -> None:
        self.waiting, self.clues.latest_s = None, max(self.clues.latest_s, waiting.at_s)
        self._add(EndPressed(waiting.at_s))

    def _decide(self) -> None:
        decision = self.decision = self.search.decision(self._pace.quiet(self.scene))
        explanation, sure = decision.explanation, decision.sure
        if explanation.state.is_over and sure == len(explanation.moves) and not self._is_at_rest():
            sure -= 1
        is_holding_back = sure < len(explanation.moves) or self.search.has_a_win
        self._is_undecided = sure < decision.sure or (is_holding_back and not self.has_stopped)
        self.play_up_to(explanation.moves[:sure])
        self.is_consulted &= turns.is_next_in_doubt(self.state)
        if decision.guess in (Doubt.BLOCKER, Doubt.TARGET):
            self.show(said := msg("The kit could not see whose that was, and has guessed. Undo if it is wrong."))
            self.match.tell(remark(said))
        if sure == len(explanation.moves):
            self._faults = [*filter(None, [explanation.pile_fault]), *unmatched_cards.faults(explanation)]
            for note in (note for note in explanation.notes if note not in self._told):
                self.warn(note.reason, note.words)
            self._told.update(explanation.notes)
        elif decision.doubt:
            # A warning does not wait for an answer, if it is due whatever the answer is.
            due = [{fault.reason for fault in unmatched_cards.faults(each)} for each in self.search.close]
            self._faults = [
                fault for fault in unmatched_cards.faults(explanation) if fault.reason in set.intersection(*due)
            ]
        if self.state.is_over:
            self.search.restart()

    def _is_at_rest(self) -> bool:
        """A result is never withdrawn, so its card must have been let go of."""
        return not any(card.is_visible and card.is_face and card.grip is not Grip.LET_GO for card in self.scene.cards)

    def play_up_to(self, wanted: Sequence[Move]) -> None:
        played = self.match.moves
        if played and tuple(wanted) == played[:-1] and isinstance(take := played[-1], moves.Take):
            self.match.undo()
            # Its player may have meant it as their discard, and must learn that the turn has not ended.
            turn = msg("It is the turn of {player}.", player=player_name(self.state.player))
            said = sentences(msg("{card} is put back.", card=card_name(take.card)), turn)
            self.match.tell(Event("put-back", words=said, cue=Cue.LAID))
        else:
            super().play_up_to(wanted)


def _comes_after(clue: Clue, press: _Waiting) -> bool:
    if isinstance(clue, PileChanged | Laid | Removed):
        arm, at_s = (clue.top.arm, clue.top.at_s) if isinstance(clue, PileChanged) else (clue.arm, clue.at_s)
        return at_s > press.at_s + READING_S and not (arm and arm.key in press.arms)
    return False


def _is_bookkeeping(move: Move, before: State) -> bool:
    return isinstance(move, _BOOKKEEPING) or (isinstance(move, moves.Bury) and move.card in before.played)
