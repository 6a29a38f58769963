"""Faces that were seen only in someone's fingers. They are remembered, and never told for that alone."""

from tablekit.decks.ito.specs import NUMBER_OF
from tablekit.games.ito.referee.slot import Slot
from tablekit.games.ito.referee.slots import Slots
from tablekit.games.ito.rules.state import State
from tablekit.table.scene import Card, Scene
from tablekit.table.timings import READING_S, RESTED_S, TURNING_S

_CLEARLY_NEARER = 0.5
_UNDER_AN_ARM_MM = 80


class Glimpses:
    """Gives each such face to the slot that it was lifted from. A peek is forgotten once the back lies there again."""

    def __init__(self) -> None:
        self._numbers: dict[Slot, int] = {}
        self._seen_s: dict[int, float] = {}  # the faces that are in view, or were a moment ago

    def see(self, scene: Scene, slots: Slots) -> None:
        held = {NUMBER_OF[card.spec.id]: card for card in (*scene.held, *scene.cards) if card.is_in_fingers}
        lying = {NUMBER_OF[card.spec.id] for card in scene.cards if card.is_face and not card.is_in_fingers}
        away = [slot for slot in slots.all if slot.left_s is not None and not (slot.number or slot.typed)]
        self._numbers = {slot: number for slot, number in self._numbers.items() if slot in away and number not in lying}
        told = {number for slot in slots.all for number in (slot.number, slot.typed)}
        for number in held.keys() - told - set(self._numbers.values()):
            if slot := _source_of(held[number], [slot for slot in away if slot not in self._numbers]):
                self._numbers[slot] = number
        self._seen_s = {number: at_s for number, at_s in self._seen_s.items() if scene.at_s - at_s < READING_S}
        self._seen_s |= dict.fromkeys(held, scene.at_s)
        for slot in slots.all:
            slot.in_hand = None if self._numbers.get(slot) in self._seen_s else self._numbers.get(slot)

    def kept(self, slot: Slot, scene: Scene) -> int | None:
        """Its number, if its owner still has the card, and cannot be in the middle of putting it back."""
        number = self._numbers.get(slot)
        if number in self._seen_s:
            return number if scene.at_s - (slot.left_s or 0) >= RESTED_S else None
        is_hidden = any(at.distance(slot.card.at) < _UNDER_AN_ARM_MM for at in scene.arm_points)
        return None if is_hidden or slot.lying else number

    def has_play_gone_on(self, waiting: list[Slot], state: State, scene: Scene) -> bool:
        """Whether a card after the due one has been turned. Once the reveal has begun, it may be kept too."""
        due, *later = waiting
        if any(slot.number for slot in later):
            return True
        following = next((slot for slot in later[:1] if slot.in_hand and self.kept(slot, scene)), None)
        return bool(state.numbers_shown and following and (following.left_s or 0) - (due.left_s or 0) > TURNING_S)


def _source_of(face: Card, away: list[Slot]) -> Slot | None:
    """The slot that it is plainly nearest to, or else the only one that has just been emptied."""
    ranked = sorted(away, key=lambda slot: slot.card.at.distance(face.at))
    near_mm = [slot.card.at.distance(face.at) for slot in ranked[:2]]
    if len(ranked) == 1 or (ranked and near_mm[0] < _CLEARLY_NEARER * near_mm[1]):
        return ranked[0]
    lately = [slot for slot in ranked if face.placed_s - (slot.left_s or 0) < RESTED_S]
    emptied = [slot for slot in lately if slot.lying is None or slot.lying.is_face]
    return next((slots[0] for slots in (lately, emptied) if len(slots) == 1 and slots[0] is ranked[0]), None)
