import math
from collections.abc import Iterator
from dataclasses import replace

from tablekit.decks.ito.specs import NUMBER_OF
from tablekit.engine.event import Cue, Event, remark
from tablekit.engine.match import Match
from tablekit.engine.move import Move
from tablekit.engine.referee import Context, Plan, Referee
from tablekit.engine.warnings import Fault
from tablekit.games.ito.referee import clearing, faults, hourglass, order, overlapping, reveals
from tablekit.games.ito.referee.declarations import Declarations
from tablekit.games.ito.referee.glimpses import Glimpses
from tablekit.games.ito.referee.slot import Slot
from tablekit.games.ito.referee.slots import Slots
from tablekit.games.ito.referee.team_row import TeamRow, find_rows
from tablekit.games.ito.rules import words
from tablekit.games.ito.rules.moves import (
    Accept,
    GiveUp,
    Hourglass,
    HourglassChange,
    Lock,
    NextRound,
    Reveal,
    SetPlayers,
)
from tablekit.games.ito.rules.state import Mode, Phase, State
from tablekit.table.scene import Card, Scene
from tablekit.table.timings import LET_GO_S, MISTAKE_S
from tablekit.ui.buttons import Button, Press
from tablekit.ui.message import msg


class RoundReferee(Referee[State]):
    """Referees a round. It counts the rows while they are laid, and follows their slots once they are locked."""

    def __init__(self, match: Match[State], context: Context) -> None:
        super().__init__(match, context)
        self.teams = {team: TeamRow(team) for team in match.state.teams}
        self.declarations = Declarations(match)
        self.slots, self.glimpses = Slots(), Glimpses()
        self.old_slots: Slots | None = None  # of a round that was ended with its cards still on the table
        self.disputed: Move | None = None  # undone, so the camera does not make it again
        self._began_s = math.inf  # when this round's table was first seen
        self._rows_found_in: tuple[object, object] = (None, None)  # to skip the search while nothing changes
        self._last_round: set[int] = set()  # its numbers
        self._last_second: int | None = None

    @property
    def is_timed(self) -> bool:
        return self.state.hourglass_ends_s is not None

    @property
    def is_about_to_answer(self) -> bool:
        return bool(self.declarations.waiting)

    def watch(self, scene: Scene) -> None:
        if scene.cards and not scene.is_being_searched and self._began_s == math.inf:
            self._began_s = scene.at_s + LET_GO_S / 2
        self._follow_cards()
        if self.old_slots or self.state.phase is Phase.OVER:
            self._await_clearing()
            return
        for team in self._laying():
            self._count(team)
        self._declare_longer_row()
        self._reveal()
        if clearing.is_gathered(self.slots, self.state, scene):
            self._end_unfinished()

    def keep_time(self) -> None:
        second = hourglass.seconds_left(self.state, self.now_s)
        if second == 0:
            self.play(Hourglass(HourglassChange.RUN_OUT))
        elif second and self._last_second not in (None, second) and (mark := hourglass.mark_at(second)):
            self.match.tell(mark)
        self._last_second = second
        for team in self._laying():
            if late := hourglass.late_lock(self.state, team, self.scene, self.now_s):
                self.lock(team, *late)
        for team in [self.teams[name] for name in self.declarations.waiting]:
            if cards := self.declarations.cards_to_lock(team, self.scene, self.table_s):
                is_accepted = self.declarations.is_refused(team.team) and cards != self.state.cards_due
                self.lock(team, cards, is_accepted=is_accepted)
        if self.scene.is_blind:
            self.old_slots = None

    def pressed(self, press: Press) -> None:
        state, team = self.state, press.button.value
        if press.player is not None:
            team = next((name for name in state.teams if press.player in state.players_in(name)), "")
        if state.phase is Phase.OVER or self.old_slots:
            self._begin_if_laid(team)
            state = self.state
        if press.button is Button.HOURGLASS:
            if state.mode is not Mode.NIJI and state.phase is Phase.LAYING:
                self.play(Hourglass(HourglassChange.STOP if self.is_timed else HourglassChange.START))
        elif team in state.teams and not self.old_slots and (not state.row_of(team) or self._has_changed(team)):
            self.declarations.press(team, press.player, self.table_s)
            self._follow_cards()
        elif press.button is Button.A:
            self._carry_on()

    def play(self, move: Move) -> None:
        super().play(move)
        self.disputed = None

    def lock(self, team: TeamRow, cards: int, missing: int | None = None, is_accepted: bool = False) -> None:
        if self.state.row_of(team.team):
            self._lock_again(team.team, cards)
        else:
            self._announce_count(team, team.laid if self.scene.is_blind else len(team.cards))
            self.play((Accept if is_accepted else Lock)(team.team, cards, missing))
        self.declarations.settle(team.team)
        self.slots.rows.pop(team.team, None)
        self._fix_slots(team)

    def type_card(self, team: str, number: int) -> None:
        slot = reveals.due_slot(self.slots, self.state)
        self.play(Reveal(team, number))
        if slot:
            self.slots.note_typed(slot, number)

    def next_round(self) -> None:
        """Any cards that are left must be cleared away first."""
        for team in self._laying():
            self.slots.fix(team.team, team.rows, self.scene)
        old_slots = self.slots
        self._start_round()
        self.old_slots = old_slots if any(slot.lying for slot in old_slots.all) else None

    def set_players(self, players: int) -> None:
        """After a result this starts the next round. Presses and slots that were for the old count are dropped."""
        if self.state.phase is Phase.OVER:
            self.next_round()
        self.play(SetPlayers(players))
        self.declarations = Declarations(self.match)
        self.slots.rows = {team: row for team, row in self.slots.rows.items() if len(row) == self.state.cards_due}

    def undo(self) -> None:
        match = self.match
        if self.declarations.take_back() or not match.steps:
            return
        if isinstance(match.steps[-1].move, Lock) and any(slot.number for slot in self.slots.all):
            match.tell(remark(msg("A card has been turned, so it is too late to take “complete” back.")))
            return
        was_running = self.state.hourglass_started_s is not None
        step = match.undo()
        # Undoing a lock also undoes the time-out that it caused, which would otherwise only happen again.
        while hourglass.is_spent(self.state, self.now_s):
            step = match.undo()
        self.tell_undone(step.move.kind)
        if was_running != (self.state.hourglass_started_s is not None):
            match.tell(Event("hourglass", {"state": "ended" if was_running else "started"}))
        self.disputed = step.move if isinstance(step.move, Reveal | GiveUp | NextRound) else None
        self.slots, self.old_slots, self.declarations.refusal = self.old_slots or self.slots, None, None
        for team in self._laying():
            self.slots.rows.pop(team.team, None)
        for slot in self.slots.all:
            slot.called = None

    def faults(self) -> Iterator[Fault]:
        state = self.state
        if state.phase is Phase.OVER or self.old_slots or self.scene.is_blind or self.disputed:
            return
        for name, team in self.teams.items():
            if (row := state.row_of(name)) is None:
                is_early = any(card.is_face and not card.is_in_fingers for card in team.cards)
                found = faults.while_laying(team, self.scene, is_early)
            else:
                is_kept = row is state.revealing and self._kept_number() is not None
                found = iter(()) if row.is_done else faults.once_locked(row, self.slots, state, self.scene, is_kept)
            for fault in found:
                yield replace(fault, words=words.for_team(state, name, fault.words), about=(name, fault.about))

    def plan(self) -> Plan:
        rows = [row for team in self._laying() for row in team.rows]
        slots = [slot for row in self.state.locked for slot in self.slots.of(row.team)]
        paths = dict.fromkeys([*(row.path for row in rows), *(slot.row.path for slot in slots)])
        cards = [*(card for row in rows for card in row.cards), *(slot.lying for slot in slots if slot.lying)]
        return Plan(tuple(paths), frozenset(card.key for card in cards))

    def _laying(self) -> list[TeamRow]:
        return [team for name, team in self.teams.items() if self.state.row_of(name) is None]

    def _follow_cards(self) -> None:
        scene, state, slots = self.scene, self.state, self.old_slots or self.slots
        is_over = state.phase is Phase.OVER
        teams = [
            team
            for name, team in self.teams.items()
            if is_over or not state.row_of(name) or name in self.declarations.waiting or name not in slots.rows
        ]
        if scene.cards is not self._rows_found_in[0] or (teams, state) != self._rows_found_in[1]:
            self._rows_found_in = (scene.cards, (teams, state))
            kept = (slot for name, team in self.teams.items() if team not in teams for slot in slots.of(name))
            taken = {slot.lying.key for slot in kept if slot.lying}
            # The last round's faces may lie heaped in view, or be picked up and put down again.
            used = state.numbers_shown if is_over else self._last_round if not self.old_slots else set()
            taken |= {card.key for card in scene.cards if NUMBER_OF.get(card.spec.id) in used and self._is_used(card)}
            find_rows(teams, scene, state, taken, self._began_s)
            for team in teams if not is_over and not self.old_slots else ():
                self._fix_slots(team)
        due = reveals.due_slot(slots, state) if state.revealing else slots.get("a", 0)
        others = {card.key for team in teams if team.team not in slots.rows for card in team.cards}
        slots.see(scene, due, others)
        self.glimpses.see(scene, slots)

    def _is_used(self, face: Card) -> bool:
        """Its number may have been dealt again, and then it comes from a slot."""
        if self.state.phase is Phase.OVER:
            return bool(self.slots.rows)
        return not any(slot.lying and slot.lying.key == face.key for slot in self.slots.all)

    def _fix_slots(self, team: TeamRow) -> None:
        """A whole row gets slots before it is locked too, since turning its first card may be its "complete"."""
        state, row = self.state, self.state.row_of(team.team)
        if row is None:
            is_whole = len(team.cards) == state.cards_due and not any(card.is_face for card in team.cards)
            # Only a card that has come down since makes a new row. The draw pile must not stand in for a lifted card.
            fixed = {(slot.card.key, slot.card.placed_s) for slot in self.slots.of(team.team)}
            fixed_s = max((placed_s for _, placed_s in fixed), default=-math.inf)
            is_new = any(card.placed_s >= fixed_s and (card.key, card.placed_s) not in fixed for card in team.cards)
            is_new |= {key for key, _ in fixed} == {card.key for card in team.cards} and self._is_reshaped(team)
            # Faces from a row that was never locked may lie heaped in view of the next.
            begun_s = min((card.placed_s for card in team.cards), default=-math.inf)
            is_turning = any(
                slot.lying and slot.lying.is_face and slot.lying.since_s > begun_s for slot in self.slots.all
            )
            if (
                is_whole
                and (is_new or self._shows_at_last(team))
                and not is_turning
                and self._may_lock_by_turning(team)
            ):
                self.slots.fix(team.team, team.rows, self.scene)
        elif team.team not in self.slots.rows:
            waiting = [card for card in team.cards if NUMBER_OF.get(card.spec.id) not in state.numbers_shown]
            if len(waiting) == row.cards - len(row.shown) and (team.is_in_view or row.missing):
                self.slots.fix(team.team, team.rows, self.scene, state.numbers_shown, len(row.shown))

    def _is_reshaped(self, team: TeamRow) -> bool:
        """The same cards, which now lie in another order."""
        rows = dict.fromkeys(slot.row.cards for slot in self.slots.of(team.team))
        return [card.key for cards in rows for card in cards] != [card.key for card in team.cards]

    def _shows_at_last(self, team: TeamRow) -> bool:
        """Slots that were given under an arm may be where cards lay before the row was slid."""
        was_hidden = any(not slot.card.is_visible for slot in self.slots.of(team.team))
        return was_hidden and team.is_in_view and all(card.placed_s > self._began_s for card in team.cards)

    def _may_lock_by_turning(self, team: TeamRow) -> bool:
        setup = self.state.setup
        is_allowed = setup.values.get("turning_completes", True) and not setup.is_on("all_must_press")
        is_last = len(self._laying()) == 1
        return (is_allowed and self.state.mode is not Mode.NIJI) or (is_last and team.team in self.declarations.waiting)

    def _count(self, team: TeamRow) -> None:
        order.follow_the_turning(self.slots, team.team, 0)
        slots = self.slots.of(team.team)
        are_there = (
            slot.lying or slot.is_unread or overlapping.is_so(slot.row) or self.glimpses.kept(slot, self.scene)
            for slot in slots[1:]
        )
        if slots and self._has_begun(team, slots) and all(are_there) and self._may_lock_by_turning(team):
            self._announce_count(team, len(slots))
            self.play(Lock(team.team, len(slots)))
            self.declarations.settle(team.team)
        else:
            self._announce_count(team, team.steady_count(self.scene))

    def _has_begun(self, team: TeamRow, slots: list[Slot]) -> bool:
        """Whether the first card has been turned. One that the kit has not read needs two other signs."""
        first, turned = slots[0], sum(bool(slot.number) for slot in slots)
        if first.number or self.glimpses.kept(first, self.scene):
            return turned > 0
        is_vouched_for = first.is_unread and team.team in self.declarations.waiting
        return not first.lying and not overlapping.is_so(first.row) and turned + first.is_unread + is_vouched_for > 1

    def _declare_longer_row(self) -> None:
        """Players who start turning in spite of the warning mean the added card to count."""
        row, slots = self.state.revealing, self.slots
        slots.was_added_to |= any(fault.reason == "added" for fault in self.alarm.raised)
        if not (row and slots.was_added_to and slots.strays) or self.state.numbers_shown:
            return
        if any(slot.number for slot in slots.of(row.team)) and self._may_lock_by_turning(self.teams[row.team]):
            self.declarations.press(row.team, None, self.table_s)
            self._follow_cards()

    def _kept_number(self) -> int | None:
        """The due card's, if it was shown and its owner has kept it."""
        slot = reveals.due_slot(self.slots, self.state)
        number = self.glimpses.kept(slot, self.scene) if slot else None
        return None if number in self.state.numbers_shown else number

    def _tell_all_kept(self) -> None:
        while self._tell_kept():
            pass

    def _tell_kept(self) -> bool:
        """Returns whether there was such a card to call."""
        row, number = self.state.revealing, self._kept_number()
        if row and number:
            self.type_card(row.team, number)
        return bool(row and number)

    def _announce_count(self, team: TeamRow, count: int) -> None:
        if count != team.laid:
            team.laid = count
            said = words.for_team(self.state, team.team, words.laid(count, self.state.cards_due))
            self.match.tell(Event("laid", {"team": team.team, "cards": count}, said, Cue.LAID))
            self.declarations.recount(team)

    def _reveal(self) -> None:
        if pair := reveals.miscalled(self.slots, self.state):
            kept = max(place for place, step in enumerate(self.match.steps) if step.move == pair[0])
            self.show(self.match.revise(kept, [(pair[1], self.now_s)] if pair[1] else [], self.now_s))
        while (row := self.state.revealing) and (slot := reveals.due_slot(self.slots, self.state)):
            self.disputed = None if slot.shows_its_back else self.disputed
            if self.disputed or (row.team in self.declarations.waiting and not row.shown):
                return
            if order.follow_the_turning(self.slots, row.team, len(row.shown)) or (
                self.glimpses.has_play_gone_on(self.slots.waiting(self.state), self.state, self.scene)
                and self._tell_kept()
            ):
                continue
            if not (move := reveals.next_reveal(self.slots, self.state)):
                return
            self.play(move)
            slot.called, self.slots.called_s = slot.number, self.table_s

    def _has_changed(self, team: str) -> bool:
        if self.scene.is_blind or self.state.numbers_shown or any(slot.number for slot in self.slots.all):
            return False
        is_missing = any(fault.reason == "removed" for fault in self.alarm.raised)
        return (
            is_missing
            or team not in self.slots.rows
            or order.has_changed(self.slots, team, 0)
            or bool(self.slots.strays)
        )

    def _lock_again(self, team: str, cards: int) -> None:
        steps = self.match.steps
        place = max(n for n, step in enumerate(steps) if isinstance(step.move, Lock) and step.move.team == team)
        if (row := self.state.row_of(team)) and row.cards == cards:
            said = words.for_team(self.state, team, msg("Complete!"))
            self.match.tell(Event("locked", {"team": team, "cards": cards}, said, Cue.LOCKED))
        else:
            later = [(step.move, step.at_s) for step in steps[place + 1 :]]
            is_accepted = isinstance(steps[place].move, Accept) and cards != self.state.cards_due
            lock = (Accept if is_accepted else Lock)(team, cards)
            self.match.revise(place, [(lock, steps[place].at_s), *later], self.now_s)

    def _begin_if_laid(self, team: str) -> None:
        """A press beside a new row is its "complete", whatever is left of the last round."""
        old = {slot.lying.key for slot in (self.old_slots or self.slots).all if slot.lying}
        cards = self.teams[team].cards if team in self.teams and not self.scene.is_blind else []
        backs = [card for card in cards if not card.is_face and card.key not in old]
        if len(backs) > 1 and self.state.phase is Phase.OVER:
            self._start_round()
        elif len(backs) > 1:
            self.old_slots = None

    def _carry_on(self) -> None:
        """Button a, once the row is locked: the players vouch for the table as it lies."""
        if self.state.phase is not Phase.OVER:
            self.old_slots = self.disputed = None
            if any(fault.reason == "moved" for fault in self.alarm.raised):
                for row in self.state.locked:
                    order.accept(self.slots, row.team, len(row.shown))
            elif self.state.numbers_shown or any(slot.in_hand for slot in self.slots.waiting(self.state)[:1]):
                # Before the first card, a press may be only a second "complete", made during a peek.
                self._tell_all_kept()
        elif self.now_s - self.match.steps[-1].at_s > MISTAKE_S:
            self.next_round()

    def _end_unfinished(self) -> None:
        # The last card has no later one. If it was shown and kept, gathering the rest says as much.
        if not self.disputed and self.state.numbers_shown:
            self._tell_all_kept()
        if self.state.phase is Phase.OVER:
            return
        move = GiveUp() if self.match.rules.is_legal(self.state, GiveUp()) else NextRound()
        if move == self.disputed:
            return
        # What is left is a heap, which need not be cleared for the next round to start.
        self.slots.rows = {team: [] for team in self.teams}
        if isinstance(move, GiveUp):
            self.play(move)
        else:
            self._start_round()

    def _await_clearing(self) -> None:
        cards = [card for team in self.teams.values() for card in team.cards]
        slots = self.old_slots or self.slots
        # After a restart there are no slots, and any face in a row is taken for the last round's.
        is_cleared = clearing.is_cleared(slots, cards) if slots.rows else not any(card.is_face for card in cards)
        if is_cleared and self.old_slots:
            self.old_slots = None
        elif is_cleared and not self.disputed:
            self._start_round()

    def _start_round(self) -> None:
        self._began_s, cleared_s = self.slots.called_s or self.table_s, clearing.cleared_s(self.slots)
        self._last_round = self.state.numbers_shown
        self.play(NextRound())
        self.slots, self.declarations = Slots(), Declarations(self.match)
        for team in self.teams.values():
            team.laid, team.cleared_s = 0, cleared_s
