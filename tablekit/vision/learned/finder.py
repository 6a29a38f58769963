"""Finds a bought deck's cards and tiles in a picture whose scale is not known."""

import math
from collections.abc import Callable, Sequence
from itertools import product

import numpy as np

from tablekit.table.card import CardSpec, Role
from tablekit.table.frame import Array
from tablekit.table.learned_deck import LearnedDeck, learnable, tiles_of
from tablekit.vision.learned.deck_numerals import NumeralMatch
from tablekit.vision.learned.matcher import Match
from tablekit.vision.learned.patch import CARD_LONG_MM, Picture
from tablekit.vision.learned.search import KnownDeck, Search, long_side_px
from tablekit.vision.learned.tiles import TileLook, TileMatch, find_tiles
from tablekit.vision.learned.view import is_slanted, plane_of
from tablekit.vision.quads import is_mirrored
from tablekit.vision.sighting import Sighting

_TILE_MM = (24, 170)
_SAME_SIZE = 1.27  # a topic card is 1.4 times as long
# A card may be just as bright as the table, and differ only in colour.
BY_EDGES = (Search.edges_at_any_size, Search.coloured_edges_at_any_size)
_BY_ALL_MEANS = (Search.edges_at_any_size, Search.print_at_any_size, Search.coloured_edges_at_any_size)


class Finder(KnownDeck):
    """One learned deck, ready to be read."""

    def __init__(self, deck: LearnedDeck, specs: Sequence[CardSpec]) -> None:
        super().__init__(deck, specs)
        self.name = deck.name
        self.tiles = [TileLook(spec, deck.pictures[spec.id]) for spec in tiles_of(specs) if spec.id in deck.pictures]

    @classmethod
    def of(cls, deck: LearnedDeck, specs: Sequence[CardSpec]) -> "Finder | None":
        """None for a deck that has no card."""
        return cls(deck, specs) if any(spec.id in deck.pictures for spec in learnable(specs)) else None

    def in_photo(self, picture: Picture, printed: Sequence[Sighting] = ()) -> Search:
        """A printed card or a learned face tells whether the photo is mirrored. One numeral cannot: 18 gives 81."""
        way = bool(printed and is_mirrored(printed[0].quad[None])[0])
        search = Search(self, picture, [seen.corners for seen in printed], way)
        at_every_size(search, picture, _BY_ALL_MEANS)
        if printed or any(match.spec.role is Role.FACE for match in _by_look(search)):
            return search
        at_every_size(mirrored := Search(self, picture, is_mirrored=True), picture, [Search.edges_at_any_size])
        has_more_numerals = len(mirrored.matches) > 2 * len(search.matches) + 1
        return mirrored if len(_by_look(mirrored)) > len(_by_look(search)) or has_more_numerals else search

    def first_cards(self, picture: Picture, taken: Sequence[Array]) -> Search:
        """In a camera's picture, before any card has told its scale, or whether it is mirrored."""
        at_every_size(search := Search(self, picture, taken), picture, BY_EDGES)
        if _by_look(search) or not (search.matches or search.unsure or search.strangers):
            return search
        at_every_size(mirrored := Search(self, picture, taken, is_mirrored=True), picture, BY_EDGES)
        return mirrored if _by_look(mirrored) else search

    def tiles_in(self, picture: Picture, px_per_mm: float | None, known: Sequence[Sighting] = ()) -> list[TileMatch]:
        wanted = [look for look in self.tiles if not any(seen.spec is look.spec for seen in known)]
        least, most = (px_per_mm * mm for mm in _TILE_MM) if px_per_mm else (40, max(picture.grey.shape))
        return find_tiles(self.tiles, wanted, picture, (max(least, max(picture.grey.shape) / 60), most))

    def sightings_in(self, picture: Picture, search: Search) -> list[Sighting]:
        """The cards of a finished search, with any tiles."""
        sizes = [long_side_px(match.corners) for match in search.matches]
        tiles = self.tiles_in(picture, float(np.median(sizes)) / CARD_LONG_MM if sizes else None)
        apart = [tile for tile in tiles if not search.has_a_card_at(tile.corners.mean(0), only_read=True)]
        return [Sighting.by_look(match.spec, match.corners) for match in (*search.matches, *apart)]


def at_every_size(search: Search, picture: Picture, ways: Sequence[Callable[[Search, int], None]]) -> None:
    """Goes from coarse to fine until some card tells the scale."""
    for way, level in product(ways, reversed(picture.search_levels(32))):
        # One numeral may be on something else, of another size.
        if all(isinstance(match, NumeralMatch) for match in search.matches) and len(search.matches) < 3:
            way(search, level)
    box = (0, 0, picture.grey.shape[1], len(picture.grey))
    # Each card that is found tells more of the slant.
    known = 0
    while len(search.matches) > 2 * known and is_slanted(cards := np.array([each.corners for each in search.matches])):
        search.plane, known = plane_of(cards), len(cards)
        search.every_way(box, 0)
    search.plane = None
    searched: list[float] = []
    # At a slight slant, each card that is found may tell of a new size.
    while sizes := _new_sizes([*(match.corners for match in search.matches), *search.unsure[: not searched]], searched):
        searched.append(size := sorted(sizes)[len(sizes) // 2])
        search.every_way(box, size)
    search.read_unsure_again()
    search.matches = [
        match for match in search.matches if not isinstance(match, NumeralMatch) or _has_their_size(match, search)
    ]


def _by_look(search: Search) -> list[Match | NumeralMatch]:
    return [match for match in search.matches if not isinstance(match, NumeralMatch)]


def _new_sizes(cards: Sequence[Array], searched: Sequence[float]) -> list[float]:
    return [size for size in map(long_side_px, cards) if all(abs(math.log(size / other)) > 0.14 for other in searched)]


def _has_their_size(match: NumeralMatch, search: Search) -> bool:
    """As the cards nearest to it have. Those that are known by their looks are the surest."""
    known = _by_look(search) or search.matches
    nearest = sorted(known, key=lambda each: math.dist(each.corners.mean(0), match.corners.mean(0)))[:5]
    usual_px = float(np.median([long_side_px(each.corners) for each in nearest]))
    return 1 / _SAME_SIZE**2 < long_side_px(match.corners) / usual_px < _SAME_SIZE
