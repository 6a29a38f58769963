"""Turns one picture of a batch into a picture of each card, or says why it cannot."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from tablekit.errors import BadInputError
from tablekit.table.card import CardSpec, Role
from tablekit.table.frame import Array
from tablekit.table.learned_deck import PICTURE_PX, LearnedDeck, learnable
from tablekit.ui.message import msg
from tablekit.vision.learned import quality
from tablekit.vision.learned.batch import cards_in, mean_inside, table_likeness
from tablekit.vision.learned.deck_looks import DeckLooks
from tablekit.vision.learned.deck_numerals import DeckNumerals, NumeralMatch
from tablekit.vision.learned.matcher import Matcher
from tablekit.vision.learned.patch import CARD_LONG_MM, Picture, corners_of
from tablekit.vision.quads import mapped, scaling
from tablekit.vision.sighting import Sighting

_FEWEST_PX = 75  # along a card
_THUMBNAIL_PX = 60
_CARD_LIKE = 0.4
_TILE_MARGIN_MM = 6
_HIGHEST_PIPS = 10


class RenumberingError(BadInputError):
    """A card seems to be another than it is being learned as."""


def batch_in(picture: Picture, tile: Sighting | None = None) -> Array:
    """Each card's corners from its top left, in reading order. A `tile` points along the rows, and gives the scale."""
    quads = cards_in(picture, tile.px_per_mm * CARD_LONG_MM if tile else None)
    to_reader = np.eye(2)
    if tile:
        edge = tile.outline(_TILE_MARGIN_MM)
        quads = quads[[cv2.pointPolygonTest(edge, quad.mean(0).tolist(), False) < 0 for quad in quads]]
        to_reader = np.linalg.inv(np.array([edge[1] - edge[0], edge[3] - edge[0]]).T)
    if not len(quads):
        raise BadInputError(msg("No card can be found. Lay them upright and apart, on a plain table."))
    if np.linalg.det(to_reader) < 0:
        quads = quads[:, (1, 0, 3, 2)]
    ups = (quads[:, 0] - quads[:, 3]) @ to_reader.T
    # A card that is wider than it is tall is kept on its side.
    quads = np.where((ups @ (0.5, 1) > 0)[:, None, None], quads[:, (2, 3, 0, 1)], quads)
    rows = _rows(quads @ to_reader.T)
    if _misses_a_card(picture, [quads[row] for row in rows], tile):
        words = msg("The edge of some card does not show. Lay them apart, on a plain table of another colour.")
        raise BadInputError(words)
    return np.asarray(quads[np.concatenate(rows)])


def pictures_of(
    picture: Picture, quads: Array, due: Sequence[CardSpec], deck: LearnedDeck, specs: Sequence[CardSpec]
) -> dict[str, bytes]:
    """The cards at `quads`, as those that are `due`, if they are fit to join the deck."""
    if len(quads) != len(due):
        raise BadInputError(msg("The count of cards is {found}, and should be {due}.", found=len(quads), due=len(due)))
    if min(math.dist(quad[0], quad[3]) for quad in quads) < _FEWEST_PX:
        raise BadInputError(msg("The cards are too small in the picture. Bring the camera nearer."))
    cards = [card_picture(picture, quad) for quad in quads]
    if glaring := [spec.id for spec, is_so in zip(due, quality.in_glare(cards), strict=True) if is_so]:
        raise BadInputError(msg("Glare hides {card}. Move the light or the cards.", card=glaring[0]))
    if blank := [spec.id for spec, card in zip(due, cards, strict=True) if quality.is_blank(card)]:
        raise BadInputError(msg("Nothing shows on {card}. It is blank, or in glare.", card=blank[0]))
    if quality.is_blurred(cards):
        raise BadInputError(msg("The picture is blurred. Hold the camera still, and let it focus."))
    pictures = {spec.id: jpeg_of(card) for spec, card in zip(due, cards, strict=True)}
    grown = DeckLooks(learnable(specs), deck.with_pictures(pictures).pictures)
    for spec in due:
        if other := grown.too_like(grown.specs.index(spec)):
            words = msg("{card} looks too like {other} to be told from it.", card=spec.id, other=other.id)
            raise BadInputError(words)
    return pictures


def card_picture(picture: Picture, corners: Array) -> Array:
    return picture.straightened(
        cv2.getPerspectiveTransform(corners_of(*PICTURE_PX), corners.astype(np.float32)), PICTURE_PX
    )


def jpeg_of(card: Array) -> bytes:
    return cv2.imencode(".jpg", card, [cv2.IMWRITE_JPEG_QUALITY, 94])[1].tobytes()


def check_numbering(
    picture: Picture, quads: Array, due: Sequence[CardSpec], deck: LearnedDeck, specs: Sequence[CardSpec]
) -> None:
    """A batch that is upside down or out of order would otherwise replace a good one, and misname its cards."""
    if len(quads) == len(due) and any(spec.id in deck.pictures for spec in due):
        before = DeckLooks(learnable(specs), deck.pictures)
        for spec, quad, rough in zip(due, quads, before.roughly(picture, quads), strict=True):
            if (match := Matcher(before).identify(picture, quad, rough)) and match.spec.id != spec.id:
                words = msg(
                    "The card in the place of {card} was learned before as {other}. "
                    "They may be upside down, or out of order.",
                    card=spec.id,
                    other=match.spec.id,
                )
                raise RenumberingError(words)
    if len(quads) == len(due):
        _check_numerals(picture, quads, due, specs)


def _check_numerals(picture: Picture, quads: Array, due: Sequence[CardSpec], specs: Sequence[CardSpec]) -> None:
    """Playing cards have numerals too, but those repeat, and stop at 10."""
    numerals = DeckNumerals(learnable(specs), {})
    readings = [numerals.read(picture, quad) for quad in quads if due[0].role is Role.FACE]
    read = [(own, each) for own, each in zip(due, readings, strict=False) if isinstance(each, NumeralMatch)]
    numbers = {each.number for _, each in read}
    is_numbered = len(numbers) == len(read) > len(due) / 2
    if is_numbered and (max(numbers) > _HIGHEST_PIPS or {each.spec for _, each in read} <= set(due)):
        for spec, other in ((spec, each.spec) for spec, each in read if each.spec is not spec):
            words = msg(
                "The card in the place of {card} has the numeral of {other}. They may be upside down, or out of order.",
                card=spec.id,
                other=other.id,
            )
            raise RenumberingError(words)


def _rows(quads: Array) -> list[list[int]]:
    """Rows may slope, so each grows from its left by the nearest card that lies level with its last."""
    middles = quads.mean(1)
    sides = (quads[:, (1, 3)] - quads[:, :1]).reshape(-1, 2)
    across = sides[np.abs(sides[:, 0]) > np.abs(sides[:, 1])]
    slope = float(np.median(across[:, 1] / across[:, 0])) if len(across) else 0
    levels, heights = middles[:, 1] - slope * middles[:, 0], np.ptp(quads[:, :, 1], axis=1)
    rows: list[list[int]] = []
    for card in np.argsort(middles[:, 0]).tolist():
        row = min(rows, key=lambda row: abs(levels[row[-1]] - levels[card]), default=None)
        if row and abs(levels[row[-1]] - levels[card]) < heights[card] / 2:
            row.append(card)
        else:
            rows.append([card])
    return sorted(rows, key=lambda row: float(levels[row].mean()))


def _misses_a_card(picture: Picture, rows: list[Array], tile: Sighting | None) -> bool:
    """Whether a place next to a card looks like another. To miss one would give all after it the wrong numbers."""
    quads = np.vstack(rows)
    steps = [np.diff(row.mean(1), axis=0) for row in rows if len(row) > 1]
    if not steps:
        return False
    step = np.vstack(steps)[np.argsort(np.linalg.norm(np.vstack(steps), axis=1))[sum(map(len, steps)) // 3]]
    scale = max(1.0, math.dist(quads[0, 0], quads[0, 3]) / _THUMBNAIL_PX)
    height, width = picture.grey.shape
    small = picture.reduced(scale)
    table = table_likeness(small, mapped(quads, scaling(1 / scale)))
    taken = [*quads, *([tile.corners] if tile else [])]
    usual = float(np.median([mean_inside(table, quad / scale) for quad in quads]))
    for place in (quad + way * step for quad in quads for way in (1, -1)):
        is_in_view = (place > 0).all() and (place < (width, height)).all()
        overlap = max(cv2.intersectConvexConvex(place, other)[0] for other in taken) / cv2.contourArea(place)
        if is_in_view and overlap < 0.25 and mean_inside(table, place / scale) < min(_CARD_LIKE + usual / 4, 0.47):
            return True
    return False
