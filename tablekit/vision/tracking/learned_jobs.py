"""The slow parts of reading a learned deck in one frame. They change nothing, so the worker can do them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from tablekit.table.card import CardSpec, Role
from tablekit.table.frame import Array
from tablekit.vision.codes.crystal import hue_of
from tablekit.vision.codes.reader import Box
from tablekit.vision.learned import covers
from tablekit.vision.learned.compare import compare
from tablekit.vision.learned.deck_numerals import NumeralMatch, true_corners
from tablekit.vision.learned.finder import Finder
from tablekit.vision.learned.matcher import Match
from tablekit.vision.learned.patch import CARD_LONG_MM, Patch, Picture
from tablekit.vision.learned.ranking import Candidate
from tablekit.vision.learned.search import Search, long_side_px
from tablekit.vision.learned.tiles import TileMatch
from tablekit.vision.quads import box_corners
from tablekit.vision.sighting import Sighting
from tablekit.vision.tracking.from_above import FromAbove
from tablekit.vision.tracking.motion import window_round
from tablekit.vision.tracking.thumbnail import Thumbnail
from tablekit.vision.tracking.unsearched import LEAST_NEW_MM2, read_part

_RIM_MM, _MARGIN_MM, _UNMEASURED_MARGIN_MM = 2, 12, 50
_STILL_THERE = 0.3
_CLEAR_SIDE, _NUDGED = 0.8, 0.025  # shares of a side


class Read(NamedTuple):
    """A card. One that only its numeral has named must be read again in another frame."""

    sighting: Sighting
    is_sure: bool


class Searched(NamedTuple):
    """What was new in a box. The corners are of cards that could not be told, and of those that are clear of arms."""

    cards: list[Read]
    unsure: list[Array]
    in_the_clear: list[Array]


@dataclass(frozen=True)
class LearnedJobs:
    """Takes and gives steady pixels."""

    finder: Finder
    thumbnail: Thumbnail
    to_table: Array
    px_per_mm: float
    is_measured: bool

    def read_at(self, expected: Sighting) -> Read | None:
        above = self._above(expected.outline(_MARGIN_MM))
        match = self._match_at(above.picture, above.pixels(expected.corners), expected.spec)
        return _read_of(above, match) if match else None

    def crystal_on(self, back: Sighting, white: float) -> str | None:
        """A bought back has no spot for it, so it is whatever round thing differs from the back's look."""
        above, deck = self._above(back.outline(_MARGIN_MM)), self.finder.deck
        patch = Patch(above.picture, above.pixels(back.corners))
        colour = patch.colour(patch.warp)
        comparison = compare(colour, deck.looks[deck.specs.index(back.spec)])
        middle = cv2.erode(covers.crystal(comparison, colour).astype(np.uint8), np.ones((11, 11), np.uint8)) > 0
        return hue_of(np.median(colour[middle], axis=0) / comparison.white / white) if middle.any() else None

    def search(self, places: Sequence[tuple[Box, Array]], known: Sequence[Sighting], arms: Array) -> list[Searched]:
        done: list[Searched] = []
        for box, new in places:
            taken = [*known, *(read.sighting for searched in done for read in searched.cards)]
            done.append(self._search_box(box, new, taken, arms))
        return done

    def _match_at(self, picture: Picture, corners: Array, spec: CardSpec) -> Match | NumeralMatch | TileMatch | None:
        finder, deck = self.finder, self.finder.deck
        if spec.role is Role.TILE:
            return next((look.fitted(picture, corners) for look in finder.tiles if look.spec is spec), None)
        if spec in deck.specs:
            if deck.roughly(picture, corners[None])[0, (index := deck.specs.index(spec))].max() < _STILL_THERE:
                return None
            if match := finder.matcher.match(Patch(picture, corners), Candidate(index, False)):
                return match
        if spec.role is Role.BACK or not finder.numerals.are_its_numbers:
            return None
        read = finder.numerals.read(picture, corners, spec)
        if not (isinstance(read, NumeralMatch) and read.spec is spec):
            return None
        # The corners that it was found by are kept unless it has been nudged.
        moved, shown = true_corners(picture, read.corners)
        is_nudged = shown.min() > _CLEAR_SIDE and np.abs(moved - read.corners).max() > _NUDGED * long_side_px(moved)
        return replace(read, corners=moved) if is_nudged else read

    def _search_box(self, box: Box, new_cells: Array, taken: Sequence[Sighting], arms: Array) -> Searched:
        def is_under_an_arm(corners: Array) -> bool:
            return bool(arms[window_round(above.steady_px(corners), self.thumbnail.cell_px)].any())

        outline = box_corners(box)
        if not self.is_measured:  # so a card may be far larger than the box allows for
            grown = outline + np.sign(outline - outline.mean(0)) * _UNMEASURED_MARGIN_MM * self.px_per_mm
            outline = np.clip(grown, 0, self.thumbnail.size_px)
        above = self._above(outline)
        search = Search(self.finder, above.picture, [above.pixels(read_part(seen)) for seen in taken])
        is_explained = self.is_measured and self._search_at_scale(search, above, box, new_cells)
        tiles = [] if is_explained else self.finder.tiles_in(above.picture, above.px_per_mm * self.is_measured, taken)
        tiles = [tile for tile in tiles if not search.has_a_card_at(tile.corners.mean(0), only_read=True)]
        if not (search.matches or search.unsure or any(not seen.is_bought_tile for seen in taken)):
            known = [*(above.pixels(seen.corners) for seen in taken), *(tile.corners for tile in tiles)]
            search = self.finder.first_cards(above.picture, known)
        # A finger may hide one digit of a numeral.
        covered = [
            each for each in search.matches if isinstance(each, NumeralMatch) and is_under_an_arm(each.numeral_px)
        ]
        cards = [_read_of(above, match) for match in (*search.matches, *tiles) if match not in covered]
        strangers = search.strangers if self.is_measured and not self.finder.deck.is_whole else []
        unread = [quad for quad in (*search.unsure, *strangers) if not any(_holds(tile, quad) for tile in tiles)]
        return Searched(
            [card for card in cards if self.thumbnail.steady.holds(card.sighting.outline(-_RIM_MM))],
            [*map(above.steady_px, (*unread, *(each.corners for each in covered)))],
            [above.steady_px(quad) for quad in unread if not is_under_an_arm(quad)],
        )

    def _search_at_scale(self, search: Search, above: FromAbove, box: Box, new_cells: Array) -> bool:
        """Returns whether the cards that it finds explain all that is new."""
        new, shrink = above.mask(new_cells, box, self.thumbnail.cell_px)
        whole, long_px = (0, 0, *above.size), CARD_LONG_MM * above.px_per_mm
        ways: list[Callable[[Box, float, Array], None]] = [search.by_shape, search.by_edges]
        # Features are slow to find over a whole patterned table, where edges show in any case.
        ways += [search.by_print] * (cv2.countNonZero(new_cells) < self.thumbnail.pattern.size / 4)
        for way in (*ways, search.by_coloured_edges):
            way(whole, long_px, new)
            for match in search.matches:
                around = match.corners + (match.corners - match.corners.mean(0)) * 0.4
                cv2.fillConvexPoly(new, (around / shrink).astype(np.int32), (0,))
            if cv2.countNonZero(new) * (shrink / above.px_per_mm) ** 2 < LEAST_NEW_MM2:
                return True
        return False

    def _above(self, outline_px: Array) -> FromAbove:
        return FromAbove(self.thumbnail.steady, outline_px, self.to_table)


def _read_of(above: FromAbove, match: Match | NumeralMatch | TileMatch) -> Read:
    return Read(Sighting.by_look(match.spec, above.steady_px(match.corners)), not isinstance(match, NumeralMatch))


def _holds(tile: TileMatch, quad: Array) -> bool:
    return cv2.pointPolygonTest(tile.corners, quad.mean(0).tolist(), measureDist=False) > 0
