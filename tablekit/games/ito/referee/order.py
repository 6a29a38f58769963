"""The order of a row's slots: whether its cards have changed places, and what settles an order that is unclear.

`first` is how many of the team's cards have been revealed.
"""

from itertools import dropwhile, pairwise

from tablekit.games.ito.referee.matching import along_mm
from tablekit.games.ito.referee.slot import Slot
from tablekit.games.ito.referee.slots import IN_THE_ROW_MM, PAST_MM, Slots
from tablekit.geometry import ORIGIN
from tablekit.table.timings import TURNING_S


def has_changed(slots: Slots, team: str, first: int) -> bool:
    """Whether the backs still to be turned lie in another order. One drawn well aside has left the order."""
    return any(_is_past(earlier, later) for earlier, later in pairwise(slots.of(team, first)))


def accept(slots: Slots, team: str, first: int) -> None:
    """The players say that the cards are right as they lie."""
    if waiting := slots.of(team, first):
        rows, ways = [slot.row for slot in waiting], {slot.line: slot.way for slot in reversed(waiting)}
        waiting.sort(
            key=lambda slot: (rows.index(slot.row), slot.line, along_mm(slot.back_at, ORIGIN, ways[slot.line]).x)
        )
        slots.rows[team][-len(waiting) :] = waiting


def follow_the_turning(slots: Slots, team: str, first: int) -> bool:
    """Either of two cards abreast may be next, or either end of a new line. Returns whether the order changed."""
    waiting = slots.of(team, first)
    if not _was_overtaken(*waiting[:2]):
        waiting = list(dropwhile(lambda slot: slot.is_taken_up, waiting))
        if len(waiting) < 2 or not waiting[0].shows_its_back:
            return False
    due, start = waiting[0], len(slots.rows[team]) - len(waiting)
    line = [slot for slot in slots.of(team) if slot.row is due.row and slot.line == due.line]
    if waiting[1].is_abreast and waiting[1].is_taken_up:
        waiting[1].is_abreast, due.is_abreast = False, True
        slots.rows[team][start : start + 2] = waiting[1], due
    elif due.line and due is line[0] and line[-1].is_taken_up:
        way = due.home.minus(line[-1].home).times(1 / max(1, due.home.distance(line[-1].home)))
        for slot in line:
            slot.way, slot.is_abreast = way, False
        slots.rows[team][start : start + len(line)] = line[::-1]
    else:
        return False
    return True


def _was_overtaken(due: Slot | None = None, other: Slot | None = None) -> bool:
    """In brisk play the due card is lifted before the face beside it has been let go of."""
    if not (due and other and other.is_abreast and other.number and other.lying) or due.number:
        return False
    return due.in_hand is None and (due.left_s or 0) > other.lying.since_s - TURNING_S


def _is_past(earlier: Slot, later: Slot) -> bool:
    along, across = along_mm(later.back_at, earlier.back_at, earlier.way)
    ragged_mm = abs(along_mm(later.home, earlier.home, earlier.way).y)
    is_moved = (earlier.back_at, later.back_at) != (earlier.home, later.home)
    return is_moved and later.is_in_line_with(earlier) and along < -PAST_MM and abs(across) < IN_THE_ROW_MM + ragged_mm
