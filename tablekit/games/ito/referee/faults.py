"""What can be wrong with a table of ito, in words that never hold a hidden number."""

from collections.abc import Iterator

from tablekit.engine.warnings import Fault
from tablekit.games.ito.referee import order
from tablekit.games.ito.referee.slot import Slot
from tablekit.games.ito.referee.slots import Slots
from tablekit.games.ito.referee.team_row import TeamRow
from tablekit.games.ito.rules.state import LockedRow, Phase, State
from tablekit.table.scene import Scene
from tablekit.table.timings import HELD_UP_S, MISTAKE_S, SLIP_S, UNDER_A_SLEEVE_S
from tablekit.ui.message import msg

_OVERLAP_MM = 5


def while_laying(team: TeamRow, scene: Scene, has_a_face: bool) -> Iterator[Fault]:
    if team.missing_tile and not scene.is_being_searched:
        words = msg("Lay zero tile {letter} where the camera sees it.", letter=team.missing_tile.id[-1].upper())
        yield Fault("no-tile", words, UNDER_A_SLEEVE_S if scene.arm_points else SLIP_S)
    if has_a_face:
        yield Fault("face-up", msg("A card in the row is face up. Turn it face down."), MISTAKE_S, waits_for_arms=True)


def once_locked(row: LockedRow, slots: Slots, state: State, scene: Scene, is_due_kept: bool) -> Iterator[Fault]:
    first = len(row.shown)
    waiting = slots.of(row.team, first)
    if not waiting:
        words = msg("The row does not match. Put the cards back, or enter them from the menu.")
        yield Fault("moved", words, UNDER_A_SLEEVE_S, waits_for_arms=True)
        return
    due, own = waiting[0], [slot.row for slot in waiting]
    absent = [place for place, slot in enumerate(waiting, first + 1) if _is_absent(slot, slots)]
    if slots.doubled and row is state.revealing:
        yield Fault(
            "mixed-decks", msg("Two cards have the same number, so two decks are mixed. Deal again."), MISTAKE_S
        )
    elif order.has_changed(slots, row.team, first):
        words = msg("Cards have changed places since “complete”. Put them back.")
        yield Fault("moved", words, MISTAKE_S, waits_for_arms=True)
    elif any(min(slots.all, key=lambda slot: slot.row.distance_mm(card.at)).row in own for card in slots.strays):
        words = msg("A card has joined the row since “complete”. Take it out.")
        yield Fault("added", words, MISTAKE_S, waits_for_arms=True)
    elif absent:
        words = msg("Card {slot} is not in its place. Put it back.", slot=absent[0])
        if is_due_kept and absent[0] == first + 1:
            words = msg("Lay card {slot} face up, or press A to call it.", slot=absent[0])
        yield Fault("removed", words, HELD_UP_S + MISTAKE_S, absent[0])
    elif row is state.revealing and due.lying and due.lying.is_face and not due.lying.is_in_fingers and not due.number:
        words = msg("It is not clear which is card {slot}. Lay the cards out in their order.", slot=first + 1)
        yield Fault("unclear", words, SLIP_S, first, waits_for_arms=True)

    if state.phase is Phase.LAYING and any(slot.number for slot in waiting):
        yield Fault("face-up", msg("Keep your cards face down until both rows are complete."), MISTAKE_S)
    is_later_up = any(slot.number for slot in slots.waiting(state))
    if row is state.revealing and is_later_up and due.shows_its_back:
        yield Fault(
            "out-of-order", msg("Card {slot} is still face down. Turn it over next.", slot=first + 1), SLIP_S, first
        )


def _is_absent(slot: Slot, slots: Slots) -> bool:
    """In a row that overlaps, a back may be wholly under its neighbours."""
    if slot.lying or slot.number or slot.is_unread:
        return False
    return not any(other.lying and other.lying.hides(slot.card, _OVERLAP_MM) for other in slots.all)
