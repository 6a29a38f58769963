"""Follows a row whose cards overlap.

Its backs come and go as their neighbours are turned, and where a face lands says little. But such a row can only be
turned in order, so a new face is the next card's unless it plainly lies elsewhere.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from tablekit.decks.ito.specs import NUMBER_OF
from tablekit.games.ito.referee.slot import Slot
from tablekit.geometry import along_mm
from tablekit.table.rows import Row
from tablekit.table.scene import Card

_PITCH_MM = 35  # or less, from one card to the next
_NEXT_PLACE_MM = 18
_SAME_PLACE_MM, _FURTHER_ON_MM, _IN_THE_ROW_MM, _BESIDE_THE_ROW_MM = 11, 40, 45, 180


def is_so(row: Row) -> bool:
    return len(row.cards) > 1 and median(one.at.distance(two.at) for one, two in pairwise(row.cards)) < _PITCH_MM


def follow(slots: Sequence[Slot], cards: Sequence[Card]) -> None:
    """Gives slots to those of `cards` that are theirs."""
    told = {number for slot in slots for number in (slot.number, slot.typed)}
    faces = [card for card in cards if card.is_face and NUMBER_OF[card.spec.id] not in told]
    free = [slot for slot in slots if not (slot.card.is_face or slot.typed)]
    _place_backs(free, [card for card in cards if not card.is_face])
    for face in sorted(faces, key=lambda card: card.since_s):
        if not (slot := _source_of(face, free, slots)):
            continue
        # A face that has not been let go of is not told, but no later one may take its slot.
        free.remove(slot)
        if not face.is_in_fingers:
            slot.card = slot.lying = face
            slot.number, slot.told_at, slot.has_turned, slot.left_s = NUMBER_OF[face.spec.id], face.at, True, None


def _place_backs(slots: Sequence[Slot], backs: Sequence[Card]) -> None:
    """If there is one for each slot, the row may have been slid."""
    if not slots:
        return
    places = {back: along_mm(back.at, slots[0].card.at, slots[0].way) for back in backs if back.is_visible}
    in_row = sorted(
        (back for back, at in places.items() if abs(at.y) < _IN_THE_ROW_MM), key=lambda back: places[back].x
    )
    is_whole = len(in_row) == len(slots) and all(a.at.distance(b.at) < 2 * _PITCH_MM for a, b in pairwise(in_row))
    # A single back elsewhere is as likely to be the draw pile.
    is_whole = is_whole and (len(slots) > 1 or abs(places[in_row[0]].x) < 2 * _PITCH_MM)
    for place, slot in enumerate(slots):
        own = (
            [in_row[place]]
            if is_whole
            else [each for each in in_row if each.at.distance(slot.card.at) < _SAME_PLACE_MM]
        )
        if own:
            slot.card, slot.lying, slot.left_s = own[0], own[0], None


def _source_of(face: Card, free: Sequence[Slot], row: Sequence[Slot]) -> Slot | None:
    emptied = [slot for slot in free if not slot.shows_its_back and slot.in_hand in (None, NUMBER_OF[face.spec.id])]
    if not emptied or min(slot.card.at.distance(face.at) for slot in emptied) > _BESIDE_THE_ROW_MM:
        return None
    along, across = along_mm(face.at, emptied[0].card.at, emptied[0].way)
    # Where faces have been landing on their own places, a smaller miss is telling.
    missed_mm = [slot.told_at.distance(slot.home) for slot in row if slot.told_at]
    is_exact = max(missed_mm, default=math.inf) < _SAME_PLACE_MM
    is_further_on = along > (_NEXT_PLACE_MM if is_exact else _FURTHER_ON_MM) and abs(across) < _IN_THE_ROW_MM
    return min(emptied, key=lambda slot: slot.card.at.distance(face.at)) if is_further_on else emptied[0]
