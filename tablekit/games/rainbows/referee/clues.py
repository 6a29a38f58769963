"""Sorts the table's happenings into the clues that the moves of Chasing Rainbows must explain."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tablekit.decks.rainbows.specs import ACTIONS, BLOCK, DISCARD_TILE, KIND, PLAY_TILE, WILD, id_of, name_of
from tablekit.games.rainbows.referee.draw_pile import DrawPile
from tablekit.games.rainbows.rules.state import State
from tablekit.geometry import Point
from tablekit.table.arms import SAME_SEAT_DEG, Reach, apart_deg
from tablekit.table.piles import NewTop, Pile
from tablekit.table.scene import ARRIVALS, Card, Change, EmptyReach, Grip, Happening, Scene
from tablekit.table.timings import MISTAKE_S, RESTED_S

_BY_THE_TILE_MM, _NEXT_TO_MM = 200, 160
_AT_THE_PILE_MM, _PLACES_KEPT = 75, 12
_SMALLEST_HAND, _IN_A_HAND_MM = 3, 100
_AT_A_CARD_MM = 50


@dataclass(frozen=True)
class PileChanged:
    """The discard pile has another top."""

    top: NewTop
    elsewhere: frozenset[str]  # the cards that lie on the table outside the pile
    is_late: bool  # the old top was last seen before another card came down, whose arm may have hidden the gap


@dataclass(frozen=True)
class Laid:
    """One action, or combo cards that came down at one moment, away from the pile."""

    cards: tuple[Card, ...]
    at_s: float
    arm: Reach | None
    is_by_tile: bool
    pile_mm: float


@dataclass(frozen=True)
class Removed:
    """A card has left the table from outside the pile."""

    card: str
    at_s: float
    arm: Reach | None


@dataclass(frozen=True)
class Bunched:
    """A card lies on others that cannot be read."""

    card: str


@dataclass(frozen=True)
class Drew:
    """An arm went to the draw pile."""

    arm: Reach


@dataclass(frozen=True)
class Reached:
    """An arm went elsewhere, and changed no card."""

    arm: Reach
    has_met: bool
    may_be_a_draw: bool  # if the draw pile has moved
    is_at_the_discards: bool


@dataclass(frozen=True)
class MaybeTaken:
    """The latest discard may hide a take: its player's other arm was at the pile, or a lower card had just shown."""


@dataclass(frozen=True)
class EndPressed:
    """Button a, in play."""

    at_s: float


Clue = PileChanged | Laid | Removed | Bunched | Drew | Reached | MaybeTaken | EndPressed


class ClueReader:
    """Turns scenes into clues. It knows where the piles are, and nothing of the rules."""

    def __init__(self) -> None:
        self.pile = Pile(DISCARD_TILE, PLAY_TILE)
        self.latest_s = 0.0
        self._by_tile: set[str] = set()
        self._draw_pile = DrawPile()
        self._cleared: deque[Point] = deque(maxlen=_PLACES_KEPT)  # where cards have lately been picked up
        self._hands: dict[tuple[int, int], Point] = {}  # places where players keep their hands face up
        self._at_pile: list[Reach] = []  # arms that have lately been there for nothing
        self._has_lower_shown = False  # since the top was last seen
        self._has_begun = False

    @property
    def top(self) -> str | None:
        return name_of(self.pile.top.spec.id) if self.pile.top else None

    def read(self, scene: Scene, state: State) -> list[Clue]:
        believed = state.pile
        clues: list[Clue] = [clue for reach in scene.empty_reaches for clue in self._read_reach(reach, scene)]
        self._at_pile += (reach.arm for reach in scene.empty_reaches if self._is_at_the_discards(reach))
        self._has_lower_shown = self._has_lower_shown and not self.pile.is_top_visible(scene)
        if not scene.happenings:
            return clues + self._other_arm(scene)
        top_id = id_of(believed[-1]) if believed else None
        self._find_pile(scene, believed)
        self.pile.follow_tiles(scene)
        happenings = [happening for happening in scene.happenings if happening.card.is_face]
        happenings = self._without_open_hands(happenings, scene, is_dealing=not state.player)
        if not self._has_begun:
            # Cards that lie there already came in no known order, so the top that the rules know goes last.
            self._has_begun = True
            happenings.sort(key=lambda happening: happening.card.spec.id == top_id)
            if happenings and happenings[-1].card.spec.id == top_id:
                self.pile.move_to(happenings[-1].card.at)
            clues = [clue for happening in happenings for clue in self._read(happening, scene)]
            tops = [clue for clue in clues if isinstance(clue, PileChanged)]
            return _merged([clue for clue in clues if clue not in tops[:-1]])
        return _merged(clues + [clue for happening in happenings for clue in self._read(happening, scene)])

    def _read(self, happening: Happening, scene: Scene) -> list[Clue]:
        card, name = happening.card, name_of(happening.card.spec.id)
        clues: list[Clue] = []
        was_on_pile = self.pile.holds(card)
        if top := self.pile.see(happening, scene):
            off_pile = (name_of(each.spec.id) for each in scene.cards if each.is_face and not self.pile.holds(each))
            clues.append(PileChanged(top, frozenset(off_pile), not top.is_put_down and top.at_s < self.latest_s))
            clues += [MaybeTaken()] * (top.is_put_down and self._has_lower_shown)
            self._has_lower_shown = False
        elif was_on_pile and happening.change is Change.UNCOVERED:
            self._has_lower_shown = not self.pile.is_top_visible(scene)
        if self.pile.holds(card):
            self._by_tile.discard(name)
        elif happening.change in ARRIVALS:
            is_by_tile = self._is_by_tile(card, scene)
            (self._by_tile.add if is_by_tile else self._by_tile.discard)(name)
            clues.append(Laid((card,), happening.at_s, happening.arm, is_by_tile, self.pile.distance_mm(card.at)))
        elif happening.change is Change.LIFTED and not was_on_pile:
            self._cleared.append(card.at)
            # If its arm has dealt further cards since, it has gone under one that was not read.
            dealt = (each.arm.key for each in scene.cards if each.arm and each.since_s > card.since_s)
            is_under = card.grip is Grip.RESTED and happening.arm is not None and happening.arm.key in dealt
            clues.append(Bunched(name) if is_under else Removed(name, happening.at_s, happening.arm))
        elif happening.change is Change.BUNCHED:
            clues.append(Bunched(name))
        if clues and happening.change in ARRIVALS:
            self.latest_s = happening.at_s
        return clues

    def _without_open_hands(self, happenings: list[Happening], scene: Scene, is_dealing: bool) -> list[Happening]:
        """Some players keep their hands face up on the table. A card that is put among those is not played."""
        aside = [each for each in happenings if each.change in ARRIVALS and not self._is_in_play(each.card, scene)]
        kinds = [KIND[name_of(each.card.spec.id)] for each in aside]
        is_no_combo = any(kind in ACTIONS or (kind != WILD and kinds.count(kind) > 1) for kind in kinds)
        is_a_hand = len(aside) >= _SMALLEST_HAND and (is_no_combo or not self._has_begun)
        if is_dealing:
            is_a_hand = (
                sum(card.is_face and not self._is_in_play(card, scene) for card in scene.cards) >= _SMALLEST_HAND
            )
        kept = [
            each
            for each in aside
            if is_a_hand or any(each.card.at.distance(at) < _IN_A_HAND_MM for at in self._hands.values())
        ]
        self._hands |= {(round(each.card.at.x / 30), round(each.card.at.y / 30)): each.card.at for each in kept}
        # A card that goes from the pile or the play into a hand has left them.
        return [replace(each, change=Change.LIFTED) if each in kept else each for each in happenings]

    def _is_in_play(self, card: Card, scene: Scene) -> bool:
        return self.pile.distance_mm(card.at) < _IN_A_HAND_MM or self._is_by_tile(card, scene)

    def _find_pile(self, scene: Scene, believed: Sequence[str]) -> None:
        """Follows a pile that was picked up and put down elsewhere, or whose top landed wide of it."""
        changed = {happening.card.spec.id for happening in scene.happenings if happening.change in ARRIVALS}
        is_alone = all(name_of(card.spec.id) in believed for card in scene.cards if card.spec.id in changed)
        for card in (card for card in scene.cards if name_of(card.spec.id) in believed and not self.pile.holds(card)):
            if card.spec.id not in changed and name_of(card.spec.id) == believed[-1] and card.grip is not Grip.TOUCHED:
                self.pile.adopt(card)
            elif self.pile.top and KIND[name_of(card.spec.id)] in ACTIONS and name_of(card.spec.id) in believed[:-1]:
                self.pile.bury(card)
            elif card.spec.id in changed and self.pile.top is None and len(believed) > 1 and is_alone:
                self.pile.move_to(card.at)
        # The pile may have been put back in two parts, and players go on with the one that they lay new cards on.
        for card in (card for card in scene.cards if card.spec.id in changed and name_of(card.spec.id) not in believed):
            beneath = (
                each for each in scene.cards if each.is_face and each.spec.id not in changed and card.hides(each)
            )
            under = next(
                (each for each in beneath if name_of(each.spec.id) in believed or self.pile.is_by_its_tile(each)), None
            )
            if under and self.pile.distance_mm(under.at) > _IN_A_HAND_MM:
                self.pile.adopt(under)

    def _is_by_tile(self, card: Card, scene: Scene) -> bool:
        if (tile := scene.find(PLAY_TILE)) and tile.at.distance(card.at) < _BY_THE_TILE_MM:
            return True
        others = (each for each in scene.cards if each.spec is not card.spec and name_of(each.spec.id) in self._by_tile)
        return any(each.at.distance(card.at) < _NEXT_TO_MM for each in others)

    def _other_arm(self, scene: Scene) -> list[Clue]:
        self._at_pile = [arm for arm in self._at_pile if scene.at_s - arm.since_s < 2 * RESTED_S]
        if own := self.pile.top and self.pile.top.arm:
            for arm in self._at_pile:
                if (
                    abs(arm.since_s - own.since_s) < MISTAKE_S
                    and apart_deg(arm.seat_deg, own.seat_deg) < 2 * SAME_SEAT_DEG
                ):
                    self._at_pile.clear()
                    return [MaybeTaken()]
        return []

    def _read_reach(self, reach: EmptyReach, scene: Scene) -> list[Clue]:
        places = [*(card.at for card in scene.cards if card.is_face), *self._cleared]
        nearest_mm = min([self.pile.distance_mm(reach.at), *map(reach.at.distance, places)])
        known = self._draw_pile.at
        is_at_a_card = nearest_mm < _AT_A_CARD_MM and not (known and known.distance(reach.at) < nearest_mm)
        may_be_a_draw = not (reach.has_met or is_at_a_card)
        is_a_draw = may_be_a_draw and self._draw_pile.is_visited_by(reach)
        # A reach is known only once it is over. If play has gone on meanwhile, it would be out of order.
        if reach.arm.since_s <= self.latest_s - 1:
            return []
        is_at_the_discards = self._is_at_the_discards(reach)
        return [Drew(reach.arm) if is_a_draw else Reached(reach.arm, reach.has_met, may_be_a_draw, is_at_the_discards)]

    def _is_at_the_discards(self, reach: EmptyReach) -> bool:
        return not reach.has_met and self.pile.distance_mm(reach.at) < _AT_THE_PILE_MM


def _merged(clues: list[Clue]) -> list[Clue]:
    """Combo cards that come down together are one clue. An action comes before a Block that is seen with it."""
    merged: list[Clue] = []
    for clue in clues:
        last = merged[-1] if merged else None
        if not (isinstance(clue, Laid) and isinstance(last, Laid) and clue.at_s == last.at_s):
            merged.append(clue)
        elif _kind(last) == BLOCK:
            merged.insert(-1, clue)
        elif _kind(last) in ACTIONS or _kind(clue) in ACTIONS:
            merged.append(clue)
        else:
            merged[-1] = replace(last, cards=last.cards + clue.cards, is_by_tile=last.is_by_tile or clue.is_by_tile)
    return merged


def _kind(laid: Laid) -> str:
    return KIND[name_of(laid.cards[0].spec.id)]
