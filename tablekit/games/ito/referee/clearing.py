"""When a row has been gathered up unfinished, and when a round's cards have been cleared away."""

import math
from collections.abc import Sequence

from tablekit.games.ito.referee.slot import Slot
from tablekit.games.ito.referee.slots import Slots
from tablekit.games.ito.rules.state import State
from tablekit.table.scene import Card, Scene
from tablekit.table.timings import HELD_UP_S, READING_S, REDEAL_S, SLIP_S

_MOVED_MM = 45


def is_gathered(slots: Slots, state: State, scene: Scene) -> bool:
    """Whether the row was collected unfinished. Lifting cards to show them does not count."""
    waiting = slots.waiting(state)
    faces = [slot for slot in slots.all if slot.card.is_face]
    if slots.was_swept and any(slot.lying for slot in waiting):
        return True  # a back has come down, and so has been dealt afresh
    if _is_abandoned(waiting, faces, scene) or (state.numbers_shown and _is_dealt_again(slots, waiting)):
        return True
    if not waiting or any(slot.is_unread for slot in waiting) or sum(slot.lying is not None for slot in faces) > 1:
        return False
    # One card may be left, as the top of a heap.
    if (
        scene.is_still
        and all(map(_has_gone, waiting))
        and sum(slot.lying is not None for slot in {*waiting, *faces}) <= 1
    ):
        if sum(slot.has_turned for slot in waiting) > 1:
            return True  # they were turned, and waited in vain for an earlier card
        times_s = [_left_s(slot) for slot in faces if _has_gone(slot) and _left_s(slot) > slots.called_s + READING_S]
        if sum(abs(at_s - max(map(_left_s, waiting))) < SLIP_S for at_s in times_s) > 1:
            return True
    left = [slot.lying for slot in waiting if slot.lying]
    if any(slot.left_s is None for slot in waiting) or any(card.is_face for card in left):
        return False
    emptied_s = max(slot.left_s or 0 for slot in waiting)
    if left:
        # A long peek at the last card is no new deal, while the card before it lies untouched.
        is_untouched = any(slot.lying and slot.lying.placed_s < emptied_s for slot in faces)
        return not is_untouched and min(card.placed_s for card in left) - emptied_s > REDEAL_S
    return scene.at_s - emptied_s > HELD_UP_S


def _is_abandoned(waiting: list[Slot], faces: list[Slot], scene: Scene) -> bool:
    """Play went past a card that was never seen turned, and every face has long gone. No later face is its own."""
    is_passed = any(slot.card.is_face for slot in waiting)
    return is_passed and all(slot.lying is None and scene.at_s - _left_s(slot) > HELD_UP_S for slot in faces)


def _is_dealt_again(slots: Slots, waiting: list[Slot]) -> bool:
    """A row has gained a back, and no card lies as it did at the last call. This holds whatever was missed between."""
    has_old_back = any(slot.lying and slot.lying.placed_s < slots.called_s + REDEAL_S for slot in waiting)
    has_old_face = any(_shows_where_told(slot) for slot in slots.all)
    return bool(waiting) and any(not card.is_face for card in slots.strays) and not (has_old_back or has_old_face)


def _shows_where_told(slot: Slot) -> bool:
    card = slot.lying
    return bool(card and card.is_face and card.at.distance(slot.told_at or slot.home) < _MOVED_MM)


def _has_gone(slot: Slot) -> bool:
    return slot.lying is None or slot.lying.at.distance(slot.home) > _MOVED_MM


def _left_s(slot: Slot) -> float:
    return slot.lying.placed_s if slot.lying else slot.left_s or 0


def is_cleared(slots: Slots, in_rows: Sequence[Card]) -> bool:
    """Whether the old cards have left their places. They may lie heaped in view once the next row is begun.

    One may be where it was, as the top of that heap.
    """
    left = [slot.lying for slot in slots.all if slot.lying]
    unmoved, own = sum(map(_shows_where_told, slots.all)), {card.key for card in left}
    is_begun = any(not card.is_face and card.key not in own for card in in_rows)
    return not left or (is_begun and unmoved <= (len(left) == 1 and len(slots.all) > 2))


def cleared_s(slots: Slots) -> float:
    """When the last old card left its place. A back that came down about then is their heap, turned over."""
    return max((_left_s(slot) for slot in slots.all if _has_gone(slot)), default=-math.inf)
