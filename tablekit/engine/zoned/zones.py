"""The places on a table that mean something to a game, and what is seen to happen in them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from tablekit.engine.looks import Emptied, Lift, Look, Put
from tablekit.table import piles
from tablekit.table.card import CardSpec
from tablekit.table.rows import find_row
from tablekit.table.scene import ARRIVALS, Card, Change, Happening, Scene
from tablekit.table.timings import READING_S, REDEAL_S
from tablekit.ui.message import Words, msg


@dataclass(frozen=True)
class Pile:
    """Cards that cover each other. It starts at a tile's arrow or, with no tile, wherever its first card is laid."""

    tile: str | None = None
    name: Words = msg("The pile")  # noqa: RUF009


@dataclass(frozen=True)
class Row:
    """Cards side by side, from a tile's arrow."""

    tile: str
    name: Words = msg("The row")  # noqa: RUF009


@dataclass(frozen=True)
class Area:
    """Cards anywhere within `reach_mm` of a tile or, with no tile, anywhere that no earlier zone has."""

    tile: str | None = None
    name: Words = msg("The table")  # noqa: RUF009
    reach_mm: float = 200


Zone: TypeAlias = Pile | Row | Area


class ZoneReader:
    """Turns scenes into sightings. A card that could be in two zones is in the first."""

    def __init__(self, zones: Mapping[str, Zone], specs: Mapping[str, CardSpec]) -> None:
        self._zones, self._specs = zones, specs
        self._piles = {
            name: piles.Pile(specs[zone.tile] if zone.tile else None)
            for name, zone in zones.items()
            if isinstance(zone, Pile)
        }
        self._zone_of: dict[str, str] = {}  # each card that has been put in a zone
        self._cleared_s: dict[str, float] = {}  # when each card of a zone that was emptied was last seen
        self._waiting: list[Happening] = []
        self._began_s: float | None = None

    def read(self, scene: Scene) -> list[Look]:
        self._began_s = scene.at_s if self._began_s is None else self._began_s
        for pile in self._piles.values():
            pile.follow_tiles(scene)
        self._cleared_s |= {card.spec.id: scene.at_s for card in scene.cards if self._is_used(card, scene)}
        seen: list[Look] = []
        for happening in self._let_go(scene):
            found = [] if self._is_used(happening.card, scene) else list(self._sightings(happening, scene))
            # What lay there before the kit looked has been played already, or is no part of this game.
            is_old = happening.change in ARRIVALS and happening.at_s < self._began_s + READING_S
            seen += () if is_old else found
        return seen

    def _is_used(self, card: Card, scene: Scene) -> bool:
        """Cards that were gathered up may lie heaped in view, until they are shuffled."""
        return scene.at_s - self._cleared_s.get(card.spec.id, -REDEAL_S) < REDEAL_S

    def _let_go(self, scene: Scene) -> list[Happening]:
        """In order. A face that is still in the fingers may be a peek, so it waits, and is nothing if it goes."""
        self._waiting += (each for each in scene.happenings if each.card.is_face)
        lying = {card.spec.id: card for card in scene.cards}
        due: list[Happening] = []
        held: list[Happening] = []
        for each in self._waiting:
            now = lying.get(each.card.spec.id)
            is_peek = each.change in ARRIVALS and each.card.is_in_fingers
            if not is_peek or (now and not now.is_in_fingers):
                due.append(each)
            elif now:
                held.append(each)
        self._waiting = held
        return due

    def _sightings(self, happening: Happening, scene: Scene) -> Iterator[Look]:
        card, has_arrived = happening.card, happening.change in ARRIVALS
        is_placed = False
        for name, zone in self._zones.items():
            if pile := self._piles.get(name):
                if not is_placed or pile.holds(card):
                    yield from self._on_pile(name, pile.see(happening, scene), scene)
                is_placed |= pile.holds(card)
                continue
            is_in = has_arrived and not is_placed and self._lies_in(zone, card, scene)
            was_in, is_placed = self._zone_of.get(card.spec.id) == name, is_placed or is_in
            if is_in and not was_in:
                self._zone_of[card.spec.id] = name
                yield Put(card.spec.id, name)
            elif was_in and not is_in and (has_arrived or happening.change is Change.LIFTED):
                del self._zone_of[card.spec.id]
                yield Lift(card.spec.id, name)
                yield from () if name in self._zone_of.values() else [Emptied(name)]

    def _on_pile(self, name: str, top: piles.NewTop | None, scene: Scene) -> Iterator[Look]:
        if top and top.card and top.is_put_down:
            self._zone_of[top.card.spec.id] = name
            yield Put(top.card.spec.id, name)
        elif top:
            yield from [Lift(top.before.spec.id, name)] if top.before else ()
            if not top.card:
                cards = [card for card, zone in self._zone_of.items() if zone == name]
                self._cleared_s |= dict.fromkeys(cards if len(cards) > 1 else (), scene.at_s)
                self._zone_of = {card: zone for card, zone in self._zone_of.items() if zone != name}
                self._piles[name].forget()
                yield Emptied(name)

    def _lies_in(self, zone: Zone, card: Card, scene: Scene) -> bool:
        if zone.tile is None or not (tile := scene.find(self._specs[zone.tile])):
            return zone.tile is None
        if isinstance(zone, Area):
            return tile.at.distance(card.at) < zone.reach_mm
        faces = [each for each in scene.cards if each.is_face and each.is_visible]
        return any(each.spec is card.spec for each in find_row(tile, faces).cards)
