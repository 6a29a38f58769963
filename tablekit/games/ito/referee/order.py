"""The order of a row's slots: whether its cards have changed places, and what settles an order that is unclear.

`first` is how many of the team's cards have been revealed.
"""

import math
from itertools import pairwise

from tablekit.games.ito.referee.slot import Slot
from tablekit.games.ito.referee.slots import IN_THE_ROW_MM, PAST_MM, Slots
from tablekit.geometry import ORIGIN, along_mm
from tablekit.table.timings import READING_S, TURNING_S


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
    for due, following in pairwise(slots.of(team, first)):
        row = slots.rows[team]
        start, line = row.index(due), [slot for slot in slots.of(team) if slot.row is due.row and slot.line == due.line]
        if following.is_abreast and _was_turned_before(following, due):
            following.is_abreast, due.is_abreast = False, True
            row[start : start + 2] = following, due
            return True
        if due.line and due is line[0] and _was_turned_before(line[-1], due):
            way = due.home.minus(line[-1].home).times(1 / max(1, due.home.distance(line[-1].home)))
            for slot in line:
                slot.way, slot.is_abreast = way, False
            row[start : start + len(line)] = line[::-1]
            return True
        if not due.is_taken_up:
            break
    return False


def _was_turned_before(slot: Slot, other: Slot) -> bool:
    """In brisk play the other is lifted, or even turned, before this one is seen to be let go of."""
    if other.shows_its_back:
        return slot.is_taken_up
    if not (slot.number and slot.lying):
        return False
    if other.lying and other.lying.is_face:
        return (
            other.lying.since_s > slot.lying.since_s + READING_S
            and (other.left_s or math.inf) > slot.lying.since_s - TURNING_S
        )
    return not other.number and other.in_hand is None and (other.left_s or 0) > slot.lying.since_s - TURNING_S


def _is_past(earlier: Slot, later: Slot) -> bool:
    along, across = along_mm(later.back_at, earlier.back_at, earlier.way)
    ragged_mm = abs(along_mm(later.home, earlier.home, earlier.way).y)
    is_moved = (earlier.back_at, later.back_at) != (earlier.home, later.home)
    return is_moved and later.is_in_line_with(earlier) and along < -PAST_MM and abs(across) < IN_THE_ROW_MM + ragged_mm
