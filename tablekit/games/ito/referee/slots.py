"""Follows the cards of locked rows. The order is fixed at "complete", and the places are not.

A slot is one card of a row, wherever it goes. While cards are away or hidden, those that come down are matched with
the vacant slots afresh at each change. A match is final once no other slot could still turn out to be the card's.
"""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from tablekit.decks.ito.specs import NUMBER_OF
from tablekit.games.ito.referee import overlapping
from tablekit.games.ito.referee.matching import (
    Pairing,
    UnmatchedCard,
    Vacancy,
    could_come_from,
    lies_under,
    match,
)
from tablekit.games.ito.referee.slot import Slot
from tablekit.games.ito.rules.state import State
from tablekit.geometry import Point, along_mm
from tablekit.table.card import Role
from tablekit.table.rows import Row
from tablekit.table.scene import Card, Change, Grip, Scene, Sight
from tablekit.table.timings import SLIP_S

_CLEAR_MARGIN = 2.0
IN_THE_ROW_MM = 55
PAST_MM = 10
_IN_ITS_PLACE_MM = 30


@dataclass
class Slots:
    """The slots of every locked row, by team. One that was revealed before the kit started again is None."""

    rows: dict[str, list[Slot | None]] = field(default_factory=dict)
    strays: list[Card] = field(default_factory=list)  # cards that have joined a row and belong to no slot
    doubled: set[int] = field(default_factory=set)  # numbers that lie on the table twice
    called_s: float = 0  # when the last card was revealed
    was_swept: bool = False  # after a card was turned, every card has been off the table at once
    was_added_to: bool = False  # the players have been warned of a stray, which may itself be turned first
    _fixed_s: float = 0
    _seen_s: float = 0
    _habit_mm: float = 0
    _laid_keys: set[int] = field(default_factory=set)
    _spares: set[int] = field(default_factory=set)
    _unread_spares: list[Point] = field(default_factory=list)  # such a face may become readable at any time
    _seen: tuple[object, object] = (None, False)

    @property
    def all(self) -> list[Slot]:
        return [slot for slots in self.rows.values() for slot in slots if slot]

    def of(self, team: str, first: int = 0) -> list[Slot]:
        return [slot for slot in self.rows.get(team, [])[first:] if slot]

    def waiting(self, state: State) -> list[Slot]:
        """Those whose cards have yet to be revealed."""
        return [slot for row in state.locked for slot in self.of(row.team, len(row.shown))]

    def get(self, team: str, index: int) -> Slot | None:
        return next(iter(self.rows.get(team, [])[index : index + 1]), None)

    def fix(self, team: str, rows: Sequence[Row], scene: Scene, shown: Collection[int] = (), before: int = 0) -> None:
        """`shown` holds the numbers revealed so far, of which `before` were this team's."""
        slots = [
            _slot(card, row, index)
            for row in rows
            for index, card in enumerate(row.cards)
            if NUMBER_OF.get(card.spec.id) not in shown
        ]
        self._laid_keys |= {slot.card.key for slot in slots}
        self.rows[team] = [*[None] * before, *slots]
        self._fixed_s, self._seen_s, self._seen, self.was_added_to = scene.at_s, scene.at_s, (None, False), False
        self._spares |= {NUMBER_OF[card.spec.id] for card in scene.cards if card.is_face and not card.is_in_fingers}
        places = (each.at for each in scene.unread)
        self._unread_spares = [at for at in places if all(row.distance_mm(at) > IN_THE_ROW_MM for row in rows)]

    def note_typed(self, slot: Slot, number: int) -> None:
        """Faces are matched again at the next frame, since one that could have been this slot's may now be clear."""
        slot.typed, self._seen = number, (None, False)

    def see(self, scene: Scene, due: Slot | None, others: Collection[int] = ()) -> None:
        """`others` holds the keys of the cards in rows that are still being laid."""
        before_s, self._seen_s = self._seen_s, scene.at_s
        if scene.cards is self._seen[0] and (scene.is_still, scene.unread) == self._seen[1]:
            return
        self._seen = (scene.cards, (scene.is_still, scene.unread))
        if due:
            due.typed = None  # it has been undone
        cards = [card for card in scene.cards if card.spec.role in (Role.FACE, Role.BACK) and card.key not in others]
        counts = Counter(NUMBER_OF[card.spec.id] for card in cards if card.is_face and card.is_visible)
        self.doubled = {number for number, copies in counts.items() if copies > 1}
        for slot in self.all:
            _look_for(slot, cards, scene, before_s)
        followed, cards = self._follow_overlapping(cards)
        own, backs = {slot.lying.key for slot in self.all if slot.lying}, {slot.card.key for slot in self.all}
        loose = [c for c in cards if c.key not in own and (c.is_face or c.key in backs or c.since_s > self._fixed_s)]
        settled = {slot.card.spec for slot in self.all if slot.card.is_face}
        faces = [card for card in loose if card.is_face]
        turned = [
            card
            for card in loose
            if not card.is_visible and not card.is_face and any(_replaces(face, card) for face in faces)
        ]
        loose = [card for card in loose if card.spec not in settled and card not in turned]
        # When a row slides, a back may stop just where its neighbour lay. So those that were hidden are in doubt too.
        is_sliding = sum(not card.is_face for card in loose) > 1
        vacant = [
            slot
            for slot in followed
            if slot.left_s is not None or (is_sliding and slot.disturbed_s is not None and not slot.card.is_face)
        ]
        loose += (slot.lying for slot in vacant if slot.lying and slot.left_s is None)
        self._match(scene, loose, vacant, due)
        if any(slot.lying and slot.lying.is_face for slot in self.all):
            self.was_swept = False
        elif scene.is_still and not any(slot.lying or slot.is_covered for slot in self.all):
            self.was_swept = any(slot.has_turned for slot in self.all)

    def _follow_overlapping(self, cards: list[Card]) -> tuple[list[Slot], list[Card]]:
        """Returns the slots and the cards of the other rows."""
        others: list[Slot] = []
        for slots in map(self.of, self.rows):
            if not (slots and overlapping.is_so(slots[0].row)):
                others += slots
                continue
            near = [card for card in cards if min(self.all, key=lambda slot: slot.card.at.distance(card.at)) in slots]
            new = [card for card in near if card.since_s > self._fixed_s or card.key in self._laid_keys]
            overlapping.follow(slots, [card for card in new if NUMBER_OF.get(card.spec.id) not in self.doubled])
            cards = [card for card in cards if card not in near]
        return others, cards

    def _match(self, scene: Scene, loose: list[Card], vacant: list[Slot], due: Slot | None) -> None:
        vacancies = [_vacancy(slot, slot is due) for slot in vacant]
        lay_unread = (card for card in loose if any(card.at.distance(at) < PAST_MM for at in self._unread_spares))
        self._spares |= {NUMBER_OF[card.spec.id] for card in lay_unread if card.is_face}
        offers = [UnmatchedCard(card, NUMBER_OF.get(card.spec.id) in self._spares) for card in loose]
        pairings = match(offers, vacancies, self._habit_mm)
        filled = {pairing.vacancy for pairing in pairings.values()}
        unfilled = [vacancy for index, vacancy in enumerate(vacancies) if index not in filled]
        is_gripped = any(loose[index].grip is Grip.TOUCHED for index in pairings)
        for index, pairing in pairings.items():
            card, slot = loose[index], vacant[pairing.vacancy]
            rivals = [
                vacancy
                for vacancy in unfilled
                if could_come_from(card, vacancy) and not (card.is_face and vacancy.in_hand)
            ]
            is_awaited = any(not scene.is_still or (each.is_gone and not lies_under(card, each)) for each in rivals)
            is_alone = sum(could_come_from(card, vacancy) for vacancy in vacancies) == 1
            slot.lying, slot.has_turned = card, card.is_face and not card.is_in_fingers
            if (
                card.is_face
                and not card.is_in_fingers
                and self._is_clear(card, vacancies[pairing.vacancy], pairing, is_awaited)
            ):
                slot.number = NUMBER_OF[card.spec.id]
            if not rivals and not is_gripped and (slot.number if card.is_face else is_alone or scene.is_still):
                self._settle(slot, card)
        self._order_as_they_lie(due)
        unexplained = [card for index, card in enumerate(loose) if index not in pairings and not card.is_in_fingers]
        rows = {id(slot.row): slot.row for slot in self.all}.values()
        self.strays = [
            card
            for card in unexplained
            if card.is_visible
            and card.placed_s > self._fixed_s
            and any(row.distance_mm(card.at) < IN_THE_ROW_MM for row in rows)
        ]
        if scene.is_still:
            self._spares |= {NUMBER_OF[card.spec.id] for card in unexplained if card.is_face}
            for slot in self.all:
                slot.disturbed_s = slot.left_s

    def _order_as_they_lie(self, due: Slot | None) -> None:
        """Of faces that came down together, one may have been matched before the others showed."""
        slots = self.all
        for earlier, later in pairwise(slots[slots.index(due) if due in slots else len(slots) :]):
            first, second = earlier.card, later.card
            along, across = along_mm(second.at, first.at, earlier.way)
            is_swapped = later.is_in_line_with(earlier) and along < -PAST_MM and abs(across) < IN_THE_ROW_MM / 2
            are_told = earlier.number and later.number and first.is_face and second.is_face
            if is_swapped and are_told and abs(first.since_s - second.since_s) < SLIP_S:
                for slot, card in ((earlier, second), (later, first)):
                    slot.card, slot.lying, slot.number, slot.told_at = card, card, NUMBER_OF[card.spec.id], card.at

    def _is_clear(self, face: Card, vacancy: Vacancy, pairing: Pairing, may_change: bool) -> bool:
        """A face that has not landed just on its slot waits while another may still be on its way."""
        has_left = vacancy.is_gone or face.hides(vacancy.card)
        is_single = NUMBER_OF[face.spec.id] not in self.doubled
        return has_left and is_single and pairing.margin >= _CLEAR_MARGIN and (pairing.is_square or not may_change)

    def _settle(self, slot: Slot, card: Card) -> None:
        if card.is_face:
            self._habit_mm, slot.told_at = along_mm(card.at, slot.card.at, slot.way).x, card.at
        else:
            slot.back_at, slot.number = card.at, None
        # A back that is hidden may already be on its way up.
        slot.card, slot.left_s, slot.arm = card, None if card.is_visible or card.is_face else self._seen_s, None


def _slot(card: Card, row: Row, index: int) -> Slot:
    number = None if card.is_in_fingers else NUMBER_OF.get(card.spec.id)
    offsets = [along_mm(other.at, card.at, row.way_at(index)) for other in row.cards if other is not card]
    across = min((abs(y) for x, y in offsets if abs(x) < IN_THE_ROW_MM <= abs(y)), default=math.inf)
    place = row.way_at(index), card.at, card.at, card.crystal, row.line_of(index), row.is_abreast(index)
    return Slot(card, row, *place, across, card, number)


def _look_for(slot: Slot, cards: Sequence[Card], scene: Scene, before_s: float) -> None:
    """Finds the card as it last surely lay. A face is itself wherever it lies."""
    old = slot.card
    if old.is_face:
        card = next((card for card in cards if card.spec is old.spec and card.sight is not Sight.COVERED), None)
        slot.card, was_covered = card or old, slot.is_covered
        slot.is_covered = not card and any(each.spec is old.spec for each in cards)
        slot.left_s = None if was_covered and not slot.is_covered else slot.left_s
        if card and not card.is_in_fingers and not slot.number:
            slot.number = NUMBER_OF[card.spec.id]
    else:
        card = next((card for card in cards if (card.key, card.placed_s) == (old.key, old.placed_s)), None)
        slot.number = None
    slot.lying = card
    slot.is_unread = not card and any(each.at.distance(old.at) < _IN_ITS_PLACE_MM for each in scene.unread)
    if card and (card.is_visible or card.is_face):
        slot.left_s, slot.arm = None, None
        # A crystal is taken off just before its card is turned, so the colour is kept.
        slot.crystal = slot.crystal or card.crystal
    elif slot.left_s is None:
        slot.left_s = before_s + 1e-6
        slot.disturbed_s = slot.disturbed_s or slot.left_s
    for happening in scene.happenings:
        if happening.change is Change.LIFTED and happening.card.key == old.key:
            slot.arm = happening.arm


def _vacancy(slot: Slot, is_due: bool) -> Vacancy:
    left_s = slot.left_s if slot.left_s is not None else slot.disturbed_s or 0
    takes_a_face = slot.left_s is not None and not slot.card.is_face
    is_gone, is_accounted_for = slot.lying is None, slot.is_unread or slot.typed is not None
    facts = is_gone, is_due, takes_a_face, is_accounted_for, slot.typed, slot.in_hand, slot.beside_mm
    return Vacancy(slot.card, slot.row, slot.way, left_s, slot.arm, slot.crystal, *facts)


def _replaces(face: Card, back: Card) -> bool:
    return face.since_s > back.placed_s and face.hides(back)
