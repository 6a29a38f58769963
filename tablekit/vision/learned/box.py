"""Picks out what a bought box is shown by: one card's back, and tiles of any shape. Nothing is known of them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from tablekit.errors import BadInputError
from tablekit.geometry import Point
from tablekit.table.frame import Array
from tablekit.table.learned_deck import TILE_PX
from tablekit.ui.message import msg
from tablekit.vision.learned.batch import cards_in
from tablekit.vision.learned.deck_numerals import true_corners
from tablekit.vision.learned.patch import CARD_LONG_MM, CARD_SHORT_MM, Picture, corners_of
from tablekit.vision.quads import is_mirrored, mapped, scaling, sides_px

_SEARCHED_PX = 800
_RIM = 0.12  # the share of the picture, at each edge, that shows the table's colours
_SMALLEST = 0.025  # of the picture's width
_TILE_MM, _FURTHEST_MM = (20, 170), 260
_LIKE_A_CARD = 0.2


class Shown(NamedTuple):
    """The corners of the back, and the outline of each tile."""

    back: Array
    tiles: list[Array]


def lone_tile_in(picture: Picture) -> Array:
    if not (things := things_in(picture)):
        raise BadInputError(msg("No tile can be found. Lay it alone, on a plain table of another colour."))
    if len(things) > 1 and cv2.contourArea(things[1]) > 0.4 * cv2.contourArea(things[0]):
        raise BadInputError(msg("More than one thing is in view. Show the tile alone."))
    return things[0]


def ways_to_see(picture: Picture, printed: Sequence[Point] = ()) -> list[Shown]:
    """A tile may have a card's shape too, so there is one for each thing that could be the back, likeliest first."""
    things, middle = things_in(picture), np.array(picture.grey.shape[::-1]) / 2
    things = [each for each in things if not any(cv2.pointPolygonTest(each, at, False) > 0 for at in printed)]
    ways = []
    for thing in (thing for thing in things if _unlike_a_card(thing) < _LIKE_A_CARD):
        back = _card_at(picture, thing)
        px_per_mm = math.dist(back[0], back[3]) / CARD_LONG_MM
        tiles = [
            other
            for other in sorted(things, key=lambda other: math.dist(other.mean(0), back.mean(0)))
            if other is not thing
            and _TILE_MM[0] < max(cv2.minAreaRect(other)[1]) / px_per_mm < _TILE_MM[1]
            and math.dist(other.mean(0), back.mean(0)) < _FURTHEST_MM * px_per_mm
        ]
        cost = _unlike_a_card(thing) + 0.1 * math.dist(back.mean(0), middle) / middle.max() + 0.2 * (not tiles)
        ways.append((cost, Shown(back, tiles[:2])))
    return [shown for _, shown in sorted(ways, key=lambda way: way[0])]


def tile_picture(picture: Picture, outline: Array) -> bytes:
    """A PNG, which is clear outside the tile."""
    corners = _upright(outline)
    long_px, short_px = math.dist(corners[0], corners[3]), math.dist(corners[0], corners[1])
    if long_px < 40 or short_px < long_px / 6:
        raise BadInputError(msg("The tile is too small in the picture. Bring the camera nearer."))
    size = (round(TILE_PX * short_px / long_px), TILE_PX)
    to_picture = cv2.getPerspectiveTransform(corners_of(*size), corners)
    shape = np.zeros(size[::-1], np.uint8)
    cv2.fillPoly(shape, [mapped(outline, np.linalg.inv(to_picture)).round().astype(np.int32)], (255,))
    return cv2.imencode(".png", np.dstack([picture.straightened(to_picture, size), shape]))[1].tobytes()


def things_in(picture: Picture) -> list[Array]:
    """The outline of each thing that lies wholly in view, largest first. The table is what the rim shows most of."""
    scale = max(1.0, max(picture.grey.shape) / _SEARCHED_PX)
    colour = cv2.GaussianBlur(picture.reduced(scale), (3, 3), 0)
    height, width = colour.shape[:2]
    if min(height, width) < 40:
        return []
    rim = np.ones((height, width), bool)
    rim[round(_RIM * height) : -round(_RIM * height), round(_RIM * width) : -round(_RIM * width)] = False
    levels = _evenly_lit(np.log(colour + np.float32(20)))
    edges = cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).max(2)
    is_strange = _is_rare(levels, rim) | (edges > 2.5 * np.percentile(edges[rim], 90) + 0.02)
    closed = cv2.morphologyEx(is_strange.astype(np.uint8), cv2.MORPH_CLOSE, _disc(5))
    cv2.drawContours(closed, cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], -1, (1,), -1)
    solid = cv2.erode(cv2.morphologyEx(closed, cv2.MORPH_OPEN, _disc(7)), _disc(3))
    outlines = (each[:, 0] for each in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0])
    whole = (each for each in outlines if each.min() > 1 and (each.max(0) < (width - 2, height - 2)).all())
    large = [each for each in whole if cv2.contourArea(each) > (_SMALLEST * max(width, height)) ** 2]
    return [mapped(each, scaling(scale)) for each in sorted(large, key=lambda each: -cv2.contourArea(each))]


def _evenly_lit(levels: Array) -> Array:
    """Less the smooth surface that fits most of the picture's brightness."""
    ys, xs = np.meshgrid(*(np.linspace(-1, 1, count, dtype=np.float32) for count in levels.shape[:2]), indexing="ij")
    terms = np.dstack([xs, ys, xs * xs, ys * ys, xs * ys, np.ones_like(xs)])
    some, seen = terms[::7, ::7].reshape(-1, 6), levels[::7, ::7].mean(2).ravel()
    left = seen - np.median(seen)
    for _ in range(5):
        weighted = some.T / (1 + (left / (2 * np.median(np.abs(left)) + 0.005)) ** 2) ** 2
        fit = np.linalg.solve(weighted @ some + np.diag([1, 1, 1, 1, 1, 0]), weighted @ seen)
        left = seen - some @ fit
    return np.asarray(levels - (terms @ fit)[..., None], np.float32)


def _is_rare(levels: Array, rim: Array) -> Array:
    blue, green, red = np.moveaxis(levels, 2, 0)
    planes = np.dstack([(blue + green + red) * 4, (red - green) * 22, (blue - green) * 22])
    bins = np.clip(planes - np.median(planes[rim], axis=0) + 32.5, 0, 63).astype(int)
    counts = np.bincount(bins[rim] @ (4096, 64, 1), minlength=64**3).reshape(64, 64, 64) / rim.sum()
    for axis in range(3):
        counts = counts + 0.3 * (np.roll(counts, 1, axis) + np.roll(counts, -1, axis))
    share = counts[bins[..., 0], bins[..., 1], bins[..., 2]]
    return np.asarray(share < 0.3 * np.percentile(share[rim], 4))


def _disc(side_px: int) -> Array:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side_px, side_px))


def _unlike_a_card(outline: Array) -> float:
    short, long = sorted(cv2.minAreaRect(outline)[1])
    return float(
        abs(math.log(short / long * CARD_LONG_MM / CARD_SHORT_MM)) / 2 + 1 - cv2.contourArea(outline) / (short * long)
    )


def _upright(outline: Array) -> Array:
    """The corners of the least rectangle round it, clockwise, with a short side first."""
    corners = cv2.boxPoints(cv2.minAreaRect(outline))
    corners = corners[::-1] if is_mirrored(corners[None])[0] else corners
    return np.roll(corners, int(math.dist(corners[0], corners[1]) > math.dist(corners[0], corners[3])), axis=0)


def _card_at(picture: Picture, outline: Array) -> Array:
    """Its white border may have been taken for the table, or its shadow for the card, so its edges are sought."""
    rough, size = _upright(outline), (264, 300)
    to_picture = cv2.getPerspectiveTransform(corners_of(88, 126) + np.array((88, 87), np.float32), rough)
    colour = picture.straightened(to_picture, size)
    found = mapped(cards_in(Picture(cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY), colour), 132), to_picture)
    size_px = float(sides_px(rough[None])[0])
    near = (quad for quad in found if math.dist(quad.mean(0), rough.mean(0)) < 0.15 * size_px)
    return next(near, true_corners(picture, rough, 5)[0])
