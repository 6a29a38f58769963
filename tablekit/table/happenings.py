"""The one account of what happened on the table, for every game.

The camera tells where cards can be read. This tells which of them have come down, which are hidden, covered or gone,
and which arm did it. A card is down once it is flat and still. It makes a happening only once it has been let go of, or
has rested, or a later card has come down: a card that is dipped to the table and taken away again is nothing.
"""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace

from tablekit.table.arms import Arms
from tablekit.table.card import CardSpec, Role
from tablekit.table.scene import Card, Change, EmptyReach, Grip, Happening, Scene, Sight
from tablekit.table.table import FLAT_MM, Placed, Table
from tablekit.table.timings import HELD_UP_S, LET_GO_LOOKS, LET_GO_S, READING_S, RESTED_S, TURNING_S, UNSEEN_S

_FINGERS_MM = 22  # past a card's edge
_HAND_MM, _DRAWN_BACK_MM = 100, 35  # a hand that is this near a card's middle may be holding it
_TURNED_IN_PLACE_MM = 20
_BUNCH_MM = 30  # past a card's edge


@dataclass(eq=False)
class _Entry:
    card: Card
    seen_s: float
    touched_s: float
    arrival: Change | None = None  # not yet told
    cover: "_Entry | None" = None
    hand_mm: float = math.inf  # from the nearest arm, when it came down
    clear_looks: int = 0  # for arms, in a row, that found none touching it
    lost_s: float = 0  # since when neither the camera nor a cover has accounted for it


class TableLog:
    """Turns one deck's tracked cards into scenes. It reads no clock but the frames' own."""

    def __init__(self, specs: Iterable[CardSpec]) -> None:
        self._ids = frozenset(spec.id for spec in specs)
        self._entries: dict[Hashable, _Entry] = {}  # in the order in which they came down
        self._arms = Arms()
        self._table = Table()
        self._cards: tuple[Card, ...] = ()
        self._held: tuple[Card, ...] = ()
        self._happenings: list[Happening] = []
        self._bunched: set[tuple[int, float]] = set()
        self._bunches_s = math.inf  # since when the camera has seen any
        self._skimming: dict[Hashable, Placed] = {}  # faces on the move, and already flat
        self._last_activity_s = -math.inf
        self._is_waiting = False  # some card's fate hangs on time or on an arm

    def see(self, table: Table) -> Scene:
        if not table.outline:
            return Scene(table.at_s)
        has_changed = table.cards != self._table.cards
        # A reading that jitters by a millimetre is nobody's doing, and must not keep the table from being still.
        was_handled = has_changed and _poses(table) != _poses(self._table)
        self._table, self._happenings = table, []
        reaches = self._arms.see(table.arms, table.at_s)
        if has_changed or self._is_waiting:
            self._follow_cards()
        self._bunches_s = min(self._bunches_s, table.at_s) if table.bunches else math.inf
        if table.at_s - self._bunches_s >= READING_S:
            self._find_bunches()
        if (
            was_handled
            or self._happenings
            or self._is_waiting
            or any(card.hidden and self._is_touched(card) for card in table.cards)
        ):
            self._last_activity_s = table.at_s
        # Don't warn about the partly covered codes of covered cards.
        covered = [card for card in self._cards if card.sight is Sight.COVERED] if table.unread else []
        return Scene(
            table.at_s,
            self._cards,
            tuple(self._happenings),
            tuple(EmptyReach(*reach) for reach in reaches),
            self._arms.in_view,
            self._arms.points,
            table.at_s - self._last_activity_s >= READING_S,
            tuple(
                each for each in table.unread if all(each.at.distance(card.at) > _reach_mm(card) for card in covered)
            ),
            table.outline,
            table.obstacle,
            self._held,
            table.is_being_searched,
        )

    def _follow_cards(self) -> None:
        self._is_waiting = False
        ours = (placed for placed in self._table.cards if placed.spec.id in self._ids)
        tracked: dict[Hashable, Placed] = {}
        for placed in sorted(ours, key=lambda placed: placed.hidden):
            name: Hashable = placed.key if placed.spec.role is Role.BACK else placed.spec.id
            if name not in tracked:
                tracked[name] = placed
            elif not placed.hidden:
                tracked[placed.key] = placed  # a second copy, from another deck
        in_air = [placed for placed in tracked.values() if not placed.hidden and self._is_in_air(placed)]
        seen = {name: placed for name, placed in tracked.items() if not placed.hidden and placed not in in_air}
        self._held = tuple(replace(_card_of(each), is_released=False) for each in in_air if each.spec.role is Role.FACE)
        self._skimming = {
            name: each
            for name, each in self._skimming.items()
            if name not in seen and self._table.at_s - each.placed_s < TURNING_S / 2
        }
        self._skimming |= {each.spec.id: each for each in in_air if each.spec.role is Role.FACE and _is_flat(each)}
        for name, placed in seen.items():
            self._see_card(name, placed, seen)
        for name in [name for name in self._entries if name not in seen]:
            self._miss_card(name, tracked.get(name), in_air)
        self._tell_arrivals()
        self._note_releases()
        self._is_waiting |= bool(in_air)
        if (cards := tuple(entry.card for entry in self._entries.values())) != self._cards:
            self._cards = cards

    def _is_in_air(self, placed: Placed) -> bool:
        if placed.spec.role is Role.NOTICE:
            return False
        if placed.is_moving or _is_flat(placed):
            return placed.is_moving
        if any(
            entry.card.key == placed.key and entry.card.placed_s == placed.placed_s for entry in self._entries.values()
        ):
            return False
        still_s = self._table.at_s - placed.placed_s
        is_touched = self._arms.touch(placed.at, _reach_mm(placed) + 2 * placed.height_mm)
        if placed.is_tipped and placed.spec.role is Role.FACE:
            # It cannot stand up by itself, so fingers hold it even if none are seen.
            return still_s < RESTED_S or self._arms.touch(placed.at, _HAND_MM)
        return still_s < LET_GO_S or (is_touched and still_s < HELD_UP_S)

    def _see_card(self, name: Hashable, placed: Placed, seen: dict[Hashable, Placed]) -> None:
        now_s, entry = self._table.at_s, self._entries.get(name)
        old = entry.card if entry else None
        is_stacked = placed.height_mm > FLAT_MM
        card = replace(_card_of(placed), crystal=placed.crystal, came_from=placed.came_from, is_on_a_stack=is_stacked)
        is_unmoved = old and (old.key, old.placed_s) == (placed.key, placed.placed_s)
        if entry and old and (is_unmoved or (old.sight is Sight.COVERED and old.lies_like(card))):
            entry.card, entry.seen_s = (
                replace(card, since_s=old.since_s, grip=old.grip, arm=old.arm, is_released=old.is_released),
                now_s,
            )
            entry.lost_s = 0
            if old.sight is Sight.COVERED:
                self._uncover(entry.card, seen)
            return
        is_slid = bool(entry and old and old.sight is not Sight.COVERED and entry.arrival in (None, Change.SLID))
        card = replace(card, grip=Grip.TOUCHED, arm=self._arms.handler(card.at, now_s), is_released=not card.is_face)
        for other, under in list(self._skimming.items()):
            # A card that is dealt quickly may be covered before it is seen to stop.
            dealt = replace(_card_of(under), sight=Sight.HIDDEN, grip=Grip.TOUCHED, arm=card.arm, is_released=False)
            is_new = other not in self._entries and under.placed_s < card.placed_s
            if is_new and card.hides(dealt, dealt.spec.target_mm / 2):
                self._entries[other] = _Entry(dealt, now_s, now_s, Change.PUT_DOWN)
        self._entries.pop(name, None)
        self._entries[name] = _Entry(
            replace(card, since_s=old.since_s) if old and is_slid else card,
            now_s,
            now_s if self._is_touched(card) else placed.placed_s - LET_GO_S,
            Change.SLID if is_slid else Change.PUT_DOWN,
            hand_mm=self._arms.distance_mm(card.at),
        )

    def _uncover(self, card: Card, seen: dict[Hashable, Placed]) -> None:
        """What lay right over its code has gone, even if an arm still hides that place."""
        for name, entry in list(self._entries.items())[::-1]:
            if entry.card is card:
                break
            if name not in seen and entry.card.hides(card):
                self._lift(name)
        self._tell(Change.UNCOVERED, card, self._table.at_s)

    def _miss_card(self, name: Hashable, tracked: Placed | None, in_air: list[Placed]) -> None:
        if not (entry := self._entries.get(name)):
            return
        card, now_s = entry.card, self._table.at_s
        if card.is_visible:
            entry.seen_s = now_s
        cover = entry.cover = None if tracked in in_air else self._cover_of(entry)
        if cover and card.spec.role is not Role.TILE and (card.is_face and cover.card.is_face):
            entry.lost_s = 0
            if card.sight is not Sight.COVERED:
                entry.card = replace(card, sight=Sight.COVERED)
                if not entry.arrival:
                    self._tell(Change.COVERED, entry.card, now_s)
        elif tracked or any(placed.at.distance(card.at) < _reach_mm(card) for placed in in_air):
            entry.card, entry.lost_s = card if card.sight is Sight.COVERED else replace(card, sight=Sight.HIDDEN), 0
        elif (
            cover and cover.arrival and cover.card.spec.role is not card.spec.role and _is_in_place_of(cover.card, card)
        ):
            cover.arrival = Change.TURNED
            del self._entries[name]
        elif card.is_face:
            # It may yet show again, or turn out to be under a card that has not been read yet.
            entry.card = card if card.sight is Sight.COVERED else replace(card, sight=Sight.HIDDEN)
            entry.lost_s = entry.lost_s or now_s
            entry.touched_s = now_s if self._is_touched(card) else max(entry.touched_s, entry.lost_s)
            self._is_waiting = True
            if now_s - entry.touched_s >= READING_S or now_s - entry.lost_s > RESTED_S:
                self._lift(name)
        else:
            self._lift(name)

    def _cover_of(self, entry: _Entry) -> _Entry | None:
        if entry.cover and self._entries.get(entry.cover.card.spec.id) is entry.cover and not entry.card.is_visible:
            return entry.cover
        for other in reversed(self._entries.values()):
            if other is entry:
                break
            is_playing_card = other.card.spec.role in (Role.FACE, Role.BACK)
            if is_playing_card and other.card.hides(entry.card, entry.card.spec.target_mm / 2):
                return other
        return None

    def _lift(self, name: Hashable) -> None:
        entry, self._is_waiting = self._entries.pop(name), True
        for other in self._entries.values():
            # If the cards under it have not shown by now, they have gone too.
            other.lost_s = entry.lost_s if other.cover is entry else other.lost_s
        if entry.arrival is not Change.PUT_DOWN:
            arm = self._arms.handler(entry.card.at, entry.seen_s)
            self._happenings.append(Happening(Change.LIFTED, entry.card, entry.seen_s, arm))

    def _tell_arrivals(self) -> None:
        now_s, has_moved_on = self._table.at_s, False
        told: list[Happening] = []
        for entry in reversed(self._entries.values()):
            if (card := entry.card).grip is Grip.LET_GO or (card.sight is Sight.COVERED and not entry.arrival):
                continue
            # What lies in plain view for long is at rest, whatever seems to be beside it.
            if card.is_visible and now_s - card.placed_s < UNSEEN_S and self._is_touched(card):
                entry.touched_s, entry.clear_looks = now_s, 0
            else:
                entry.clear_looks = (entry.clear_looks + self._table.are_arms_fresh) * card.is_visible
            if card.is_visible and (now_s - entry.touched_s >= LET_GO_S or entry.clear_looks >= LET_GO_LOOKS):
                entry.card = replace(card, grip=Grip.LET_GO)
            elif card.sight is Sight.COVERED or has_moved_on or (card.is_visible and now_s - card.placed_s >= RESTED_S):
                entry.card = replace(card, grip=Grip.RESTED)
            self._is_waiting |= entry.card.grip is not Grip.LET_GO and card.is_visible
            if entry.arrival and entry.card.grip is not Grip.TOUCHED:
                told.append(Happening(entry.arrival, entry.card, card.placed_s, card.arm))
                entry.arrival, has_moved_on = None, has_moved_on or entry.card.grip is Grip.LET_GO
        self._happenings += told[::-1]

    def _note_releases(self) -> None:
        """Fingertips at a card's edge may be too slight to see, so the hand behind them must have drawn back."""
        for entry in reversed(self._entries.values()):
            if (card := entry.card).is_in_fingers and card.sight is Sight.COVERED and entry.cover:
                entry.card = replace(card, is_released=entry.cover.card.is_released)
            elif card.is_in_fingers and card.is_visible:
                clear_mm = min(entry.hand_mm + _DRAWN_BACK_MM, _HAND_MM) if entry.hand_mm < _HAND_MM else 0
                has_gone = self._arms.distance_mm(card.at) > clear_mm or self._table.at_s - card.placed_s >= UNSEEN_S
                entry.card = replace(card, is_released=has_gone and card.grip is Grip.LET_GO)
                self._is_waiting |= entry.card.is_in_fingers

    def _find_bunches(self) -> None:
        for entry in self._entries.values():
            card = entry.card
            is_beside = any(card.at.distance(at) < card.spec.height_mm / 2 + _BUNCH_MM for at in self._table.bunches)
            if (
                is_beside
                and card.sight is not Sight.HIDDEN
                and not entry.arrival
                and (card.key, card.placed_s) not in self._bunched
            ):
                self._bunched.add((card.key, card.placed_s))
                self._tell(Change.BUNCHED, card, self._table.at_s)

    def _tell(self, change: Change, card: Card, at_s: float) -> None:
        self._happenings.append(Happening(change, card, at_s, self._arms.handler(card.at, at_s)))

    def _is_touched(self, card: Card | Placed) -> bool:
        return self._arms.touch(card.at, _reach_mm(card))


def _poses(table: Table) -> list[tuple[int, float, bool, bool]]:
    return [(card.key, card.placed_s, card.hidden, card.is_moving) for card in table.cards]


def _card_of(placed: Placed) -> Card:
    facts = (placed.at, placed.angle_deg, placed.placed_s, placed.placed_s)
    return Card(placed.key, placed.spec, *facts, has_direction=placed.has_direction)


def _is_flat(placed: Placed) -> bool:
    return placed.height_mm <= FLAT_MM and not placed.is_tipped


def _reach_mm(card: Card | Placed) -> float:
    return card.spec.height_mm / 2 + _FINGERS_MM


def _is_in_place_of(card: Card, other: Card) -> bool:
    return card.at.distance(other.at) < _TURNED_IN_PLACE_MM
