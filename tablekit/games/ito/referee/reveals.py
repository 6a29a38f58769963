"""Which face is to be called next, and whether one that was called has turned out to be another slot's."""

from tablekit.games.ito.referee import order
from tablekit.games.ito.referee.slot import Slot
from tablekit.games.ito.referee.slots import Slots
from tablekit.games.ito.rules.moves import Reveal
from tablekit.games.ito.rules.state import State


def due_slot(slots: Slots, state: State) -> Slot | None:
    row = state.revealing
    return slots.get(row.team, len(row.shown)) if row else None


def next_reveal(slots: Slots, state: State) -> Reveal | None:
    row, slot = state.revealing, due_slot(slots, state)
    if not (row and slot and slot.number) or slot.number in state.numbers_shown:
        return None
    # A result is never withdrawn, so faces that could be each other's must first lie at rest.
    is_last = sum(each.cards - len(each.shown) for each in state.locked) == 1
    unsettled = sum(bool(each.lying and each.lying.is_face and not each.card.is_face) for each in slots.all)
    if order.has_changed(slots, row.team, len(row.shown)) or (is_last and unsettled > 1):
        return None
    return Reveal(row.team, slot.number)


def miscalled(slots: Slots, state: State) -> tuple[Reveal, Reveal | None] | None:
    """The first reveal that is wrong, and the right one if that is known. What players typed in stands."""
    shown = [
        (slot, Reveal(row.team, number))
        for row in state.locked
        for slot, number in zip(slots.rows.get(row.team, ()), row.shown, strict=False)
    ]
    called = [(slot, reveal) for slot, reveal in shown if slot and slot.called == reveal.number]
    for place, (slot, reveal) in enumerate(called):
        if any(other.number == reveal.number for other, _ in called[place + 1 :]) and not slot.number:
            return reveal, None
        is_taken = any(each.number == slot.number for _, each in shown[: shown.index((slot, reveal)) + 1])
        if slot.number and not is_taken:
            slot.called = slot.number
            return reveal, Reveal(reveal.team, slot.number)
        if slot.card.is_face:
            slot.called = None
    return None
