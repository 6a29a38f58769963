"""Signs that a photo holds a card whose main code is covered. They cost far less than a search for corner codes."""

import math
from collections.abc import Sequence
from itertools import combinations

import cv2
import numpy as np

from tablekit.geometry import Point
from tablekit.table.card import BORDERED_MODULES
from tablekit.table.frame import Array
from tablekit.vision.codes.reader import CardReader, Reading
from tablekit.vision.sighting import Sighting

_OVERLAP_MM2 = 100  # less could not hold a corner code
_TILE_PX, _SQUARE_PX = 40, 21


def may_hide_a_card(reader: CardReader, grey: Array, reading: Reading, squares: Sequence[tuple[Point, float]]) -> bool:
    """`squares` are the middles and sides of the small dark squares that were passed while reading the main codes."""
    cards = reading.sightings
    if not cards or reading.unread or any(_overlap(*pair) for pair in combinations(cards, 2)):
        return True
    strange = [(at, side_px) for at, side_px in squares if not _is_print(at, side_px, cards)]
    return bool(strange and reader.corners.read([_side_by_side(grey, strange)]))


def _overlap(first: Sighting, second: Sighting) -> bool:
    if math.dist(first.centre, second.centre) > 2 * (first.side_px + second.side_px):
        return False
    return cv2.intersectConvexConvex(first.corners, second.corners)[0] > _OVERLAP_MM2 * first.px_per_mm**2


def _is_print(at: Point, side_px: float, cards: Sequence[Sighting]) -> bool:
    """Whether a square is one of the codes of a card that was read, or the card itself."""
    for card in [card for card in cards if math.dist(at, card.centre) < 2 * card.side_px]:
        place, spec = card.place_mm(*at), card.spec
        if place.distance(spec.code_at) < spec.target_mm / 2 or side_px > 0.7 * card.side_px:
            return True
        if any(place.distance(code.at) < BORDERED_MODULES * code.module_mm / 2 for code in spec.corner_codes):
            return True
    return False


def _side_by_side(grey: Array, squares: Sequence[tuple[Point, float]]) -> Array:
    """One small picture of them all, each at the size at which a corner code is read best."""
    tiles = []
    for (x, y), side_px in squares:
        reach = math.ceil(side_px * _TILE_PX / _SQUARE_PX)
        around = cv2.getRectSubPix(grey, (reach, reach), (x, y))
        how = cv2.INTER_AREA if reach > 1.5 * _TILE_PX else cv2.INTER_LINEAR
        tiles.append(cv2.resize(around, (_TILE_PX, _TILE_PX), interpolation=how))
    return np.hstack(tiles)
