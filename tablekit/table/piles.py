"""Follows a face-up pile: a cluster of cards that starts by a tile, and moves as it creeps or is pushed."""

from dataclasses import dataclass

from tablekit.geometry import Point
from tablekit.table.arms import Reach
from tablekit.table.card import CardSpec
from tablekit.table.scene import ARRIVALS, Card, Change, Happening, Scene, Sight
from tablekit.table.timings import READING_S

_BY_THE_TILE_MM = 220
_ON_THE_PILE_MM = 92
_USUAL_PLACE = Point(90, 0)  # from the tile, along its arrow


@dataclass(frozen=True)
class NewTop:
    """Another card is the top of the pile, or none is. It was put there, or it has been uncovered."""

    card: Card | None
    before: Card | None
    at_s: float
    arm: Reach | None
    is_put_down: bool = False
    was_disturbed: bool = False  # the pile has been moved since this card was last its top


class Pile:
    """Follows the top of a face-up pile, which starts by its tile, or with none anywhere, and may creep."""

    def __init__(self, tile: CardSpec | None, other_tile: CardSpec | None = None) -> None:
        self.top: Card | None = None
        self._tiles = (tile, other_tile)
        self._tile_places: dict[CardSpec | None, Point] = {}
        self._at: Point | None = None
        self._members: dict[str, float] = {}  # each with the time when it came
        self._disturbed_s = -1e9
        self._top_lift: Happening | None = None

    @property
    def is_found(self) -> bool:
        return self._at is not None or self._tiles[0] in self._tile_places

    def holds(self, card: Card) -> bool:
        return card.spec.id in self._members

    def is_top_visible(self, scene: Scene) -> bool:
        top = self._lying(self.top, scene)
        return top is not None and top.is_visible

    def distance_mm(self, place: Point) -> float:
        return place.distance(self._at or self._tile_places.get(self._tiles[0]) or Point(1e9, 0))

    def is_by_its_tile(self, card: Card) -> bool:
        own = self._tile_places.get(self._tiles[0])
        return own is not None and card.at.distance(own) < _ON_THE_PILE_MM / 2

    def move_to(self, place: Point) -> None:
        """The rules know one of its cards to lie here."""
        self._at = place

    def adopt(self, card: Card) -> None:
        """The rules have taken a card for the top, though it landed wide."""
        self._members[card.spec.id], self.top, self._at = card.placed_s, card, card.at

    def bury(self, card: Card) -> None:
        """The rules know that it lies in the pile, though it has never been seen there."""
        self._members.setdefault(card.spec.id, -1e9)

    def forget(self) -> None:
        """The next pile starts by the tile again."""
        self._at = None

    def follow_tiles(self, scene: Scene) -> None:
        for card in scene.cards:
            if card.spec in self._tiles:
                self._tile_places[card.spec] = _USUAL_PLACE.turned(card.angle_deg).plus(card.at)

    def see(self, happening: Happening, scene: Scene) -> NewTop | None:
        card, top = happening.card, self.top
        is_top = top is not None and card.spec is top.spec
        if happening.change not in ARRIVALS:
            was_member = self.holds(card)
            if happening.change is Change.LIFTED:
                self._members.pop(card.spec.id, None)
                self.top, self._top_lift = (card, happening) if is_top else (top, self._top_lift)
            is_top_gone = top is not None and (not self.holds(top) or not self._lying(top, scene))
            return self._uncover(happening, scene) if was_member and is_top_gone else None
        if is_top and (self._is_on(card, scene) or self._has_moved_with(card, scene)):
            self.top, self._at, self._disturbed_s = card, card.at, happening.at_s
            self._members[card.spec.id] = happening.at_s
            return None
        if not self._is_on(card, scene):
            self._members.pop(card.spec.id, None)
            return self._uncover(happening, scene) if is_top else None
        shown = self._lying(top, scene)
        if (
            self.holds(card)
            and shown
            and shown.sight is not Sight.COVERED
            and (happening.change is Change.SLID or not card.hides(shown))
        ):
            return None  # an older card peeps out
        was_disturbed = self._members.get(card.spec.id, -2e9) < self._disturbed_s
        self._members[card.spec.id], self.top, self._at = happening.at_s, card, card.at
        return NewTop(card, top, max(happening.at_s, scene.at_s - READING_S), happening.arm, True, was_disturbed)

    def _uncover(self, happening: Happening, scene: Scene) -> NewTop | None:
        top = self.top
        if top:
            self._members.pop(top.spec.id, None)
        beneath = [card for card in scene.cards if self.holds(card)]
        highest = max(beneath, key=lambda card: self._members[card.spec.id], default=None)
        # The next card down is about to show, or to be found gone too. Any that peep out lie below it.
        if highest and highest.sight is Sight.COVERED:
            return None
        self.top = highest
        self._at = self.top.at if self.top else self._at
        if not self.top:
            self._disturbed_s = happening.at_s
        # A lower card that is found gone may have left long before, in another's hand.
        lift = self._top_lift if self._top_lift and self._top_lift.card is top else happening
        return NewTop(self.top, top, lift.at_s, lift.arm) if self.top or top else None

    def _is_on(self, card: Card, scene: Scene) -> bool:
        if self._tiles[0] is None and self.top is None:
            return True
        place = card.at
        own, other = (self._tile_places.get(tile) for tile in self._tiles)
        distance_mm = self.distance_mm(place)
        if self.top is None and own and place.distance(own) < _BY_THE_TILE_MM - _USUAL_PLACE.x:
            distance_mm = min(distance_mm, place.distance(own), _ON_THE_PILE_MM - 1)
        for each in scene.cards:
            # A card that left unseen, and has come down elsewhere, says nothing of where the pile is.
            has_stayed = each.since_s <= self._members.get(each.spec.id, -1e9)
            if has_stayed and each.at != place and (each.is_visible or card.hides(each, each.spec.target_mm / 2)):
                distance_mm = min(distance_mm, place.distance(each.at))
        # A row of cards that one arm deals may run close by the pile.
        dealt = (each.at for each in scene.cards if each.arm and card.arm and each.arm.key == card.arm.key)
        rivals = [other, *(at for at in dealt if at != place and self.distance_mm(at) > _ON_THE_PILE_MM)]
        return distance_mm < min([_ON_THE_PILE_MM, *(place.distance(rival) for rival in rivals if rival)])

    def _has_moved_with(self, top: Card, scene: Scene) -> bool:
        """The top lies elsewhere, and nothing shows where it was: the whole pile went with it."""
        if (other := self._tile_places.get(self._tiles[1])) and top.at.distance(other) < _ON_THE_PILE_MM:
            return False  # it has been played there
        others = [card for card in scene.cards if self.holds(card) and card.spec is not top.spec]
        if len(self._members) > 1:
            return not any(card.is_visible and card.at.distance(top.at) > _ON_THE_PILE_MM for card in others)
        own = self._tile_places.get(self._tiles[0])
        return own is not None and top.at.distance(own) < _BY_THE_TILE_MM - _USUAL_PLACE.x

    @staticmethod
    def _lying(card: Card | None, scene: Scene) -> Card | None:
        return next((each for each in scene.cards if card and each.spec is card.spec), None)
