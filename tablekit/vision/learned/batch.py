"""Finds the cards of a batch that is to be learned. Nothing is known of them but that they are upright and apart."""

import math

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.learned import outlines
from tablekit.vision.learned.patch import Picture, halved
from tablekit.vision.quads import HALF, NO_QUADS, homographies, lattice, mapped, sample, scaling, sides_px

_SHAPES = (0.45, 0.86)  # width over height
_SEARCHED_PX = (48, 110)
_FITTED_PX = 130
_CLEAR_SIDE, _FAINT_SIDE = 0.9, 0.6  # the share of a side that must show
_SAME_SIZE = 1.25
_FOR_THE_USUAL_SHAPE = 0.05
_LIKE_THE_TABLE, _SURELY_TABLE = 0.62, 0.72
_INSIDE_SAMPLES = 36
_INSIDE = lattice(np.linspace(-0.92, 0.92, _INSIDE_SAMPLES) * HALF)
_MOST_ASKEW = 0.5  # as a slope


def cards_in(picture: Picture, long_px: float | None = None) -> Array:
    """The corners of each card, taller than wide, in no order. `long_px` is their size, if that is known."""
    levels = picture.search_levels(40)
    if long_px:
        levels = [
            n for n in levels if _SEARCHED_PX[0] < long_px / 2**n * 1.1 and long_px / 2**n < _SEARCHED_PX[1] * 1.1
        ]
    found = [_rectangles(_planes(picture.reduced(2**level)), level) for level in levels]
    clear = np.vstack([NO_QUADS, *(quads for quads, _ in found)])
    breaks = np.concatenate([[], *(counts for _, counts in found)])
    # The outermost whole outline is a card's edge. Those inside it are frames in its print.
    clear = clear[np.lexsort((-sides_px(clear), np.maximum(breaks, 1)))]
    if long_px:
        clear = clear[np.abs(np.log(_long_sides(clear) / long_px)) < math.log(_SAME_SIZE)]
    clear = clear[~_is_block(clear)]
    if not len(quads := _of_the_commonest_size(clear)):
        return quads
    scale = max(1.0, float(np.median(_long_sides(quads))) / _FITTED_PX)
    colour = picture.reduced(scale)
    planes = _planes(colour)
    clear, quads = (mapped(each, scaling(1 / scale)) for each in (clear, quads))
    table = table_likeness(colour, quads)
    clear = clear[np.abs(np.log(sides_px(clear) / np.median(sides_px(quads)))) < 1.5 * math.log(_SAME_SIZE)]
    inside = sample(table, homographies(clear), _INSIDE).reshape(-1, _INSIDE_SAMPLES, _INSIDE_SAMPLES)
    bands = np.hstack([inside.mean(1), inside.mean(2), outlines.along_sides(table, clear, -2)])
    takes_in_table = bands.max(1) > _SURELY_TABLE
    quads = _with_faint_ones(planes, _one_in_each_place(clear[np.argsort(takes_in_table, kind="stable")]))
    if not len(quads := quads[[mean_inside(table, quad) < _LIKE_THE_TABLE for quad in quads]]):
        return quads
    quads = outlines.fitted(planes, quads, 3)[0]
    if len(quads) > 2:
        quads = np.array([_of_shape(planes, table, *pair) for pair in zip(quads, _usual_shapes(quads), strict=True)])
    return mapped(quads, scaling(scale))


def table_likeness(colour: Array, quads: Array) -> Array:
    """For each pixel, from 0 to 1: whether its colour is found round the cards rather than on them."""
    on, near = np.zeros(colour.shape[:2], np.uint8), np.zeros(colour.shape[:2], np.uint8)
    for mask, share in ((near, 2.2), (on, 1.0)):
        for quad in quads:
            cv2.fillConvexPoly(mask, (quad.mean(0) + (quad - quad.mean(0)) * share).astype(np.int32), (1,))
    bins = (colour // 22).astype(np.int16) @ np.array((144, 12, 1), np.int16)
    around = (near > 0) & (cv2.dilate(on, np.ones((5, 5), np.uint8)) == 0)
    table, card = (np.bincount(bins[mask], minlength=12**3) / (mask.sum() + 1) for mask in (around, on > 0))
    return np.asarray(((table + 1e-5) / (table + card + 2e-5))[bins], np.float32)


def mean_inside(values: Array, quad: Array) -> float:
    return float(sample(values, homographies(quad[None]), _INSIDE).mean())


def _planes(colour: Array) -> Array:
    """Brightness and two of colour, since a card may be just as bright as the table."""
    return cv2.cvtColor(colour, cv2.COLOR_BGR2YCrCb)


def _upright(segments: Array) -> Array:
    ways = np.abs(segments[:, 1] - segments[:, 0])
    return np.asarray(segments[ways.min(1) < _MOST_ASKEW * ways.max(1)])


def _rectangles(planes: Array, level: int) -> tuple[Array, Array]:
    """Each with a count of the places where its outline is broken."""
    edges = (_upright(outlines.segments_in(plane, 12)) for plane in cv2.split(planes))
    quads = _clear(planes, np.vstack([outlines.of_any_size(each, 0.68, _SEARCHED_PX) for each in edges]), _CLEAR_SIDE)
    breaks = (~outlines.edge_shows(planes, quads)).sum((1, 2)) if len(quads) else np.zeros(0)
    return (quads + 0.5) * 2**level - 0.5, breaks


def _clear(planes: Array, quads: Array, least_side: float) -> Array:
    """Those that fit four whole edges in the picture, which end at the corners as the lines of a cloth do not."""
    if not len(quads := quads[outlines.distinct(quads, 3)]):
        return quads
    # A long reach may jump from a faint edge to a bold frame in the print, so a short one is tried as well.
    quads = outlines.fitted(planes, np.vstack([quads, outlines.fitted(planes, quads, 6)[0]]), 2)[0]
    shows = outlines.edge_shows(planes, quads)
    # A side that lies across a gap, on the next card, leaves the ends of both its neighbours without an edge.
    is_bridged = ~(np.roll(shows[:, :, -1], 1, axis=1) | np.roll(shows[:, :, 0], -1, axis=1))
    shown = shows.mean(2) * ~is_bridged
    shapes = np.linalg.norm(_axes(quads)[0], axis=1) / _long_sides(quads)
    opposite = np.linalg.norm(quads[:, 0] + quads[:, 2] - quads[:, 1] - quads[:, 3], axis=1) / _long_sides(quads)
    is_inside = (quads > -1).all((1, 2)) & (quads < planes.shape[1::-1]).all((1, 2))
    is_card = (shown.min(1) > least_side) & (shapes > _SHAPES[0]) & (shapes < _SHAPES[1]) & (opposite < 0.16)
    quads = quads[is_card & is_inside]
    quads = quads[outlines.distinct(quads, 1.5)]
    return np.asarray(quads[outlines.runs_on(planes, quads) < 0.5]) if len(quads) else quads


def _is_block(quads: Array) -> Array:
    """Cards that are laid tidily make larger rectangles, which share their corners."""
    sizes = sides_px(quads)
    blocks = []
    for quad, size in zip(quads, sizes, strict=True):
        smaller = quads[(sizes < 0.75 * size) & (sizes > 0.1 * size)]
        inside = smaller[np.abs(smaller.mean(1) - quad.mean(0)).max(1) < size]
        inside = inside[[cv2.pointPolygonTest(quad, each.mean(0).tolist(), False) > 0 for each in inside]]
        apart = np.linalg.norm(inside.reshape(-1, 1, 2) - quad, axis=2)
        blocks.append(len(inside) > 0 and (apart.min(0) < 0.035 * size).sum() >= 3)
    return np.array(blocks, bool)


def _of_the_commonest_size(quads: Array) -> Array:
    """The size that covers most, with many counting for more than one, such as a mat."""
    sizes = sides_px(quads)
    classes = []
    for size in np.exp(np.unique(np.round(np.log(sizes) * 12)) / 12):
        own = quads[(sizes > size / _SAME_SIZE) & (sizes < size * _SAME_SIZE)]
        classes.append(_one_in_each_place(own))
    return max(classes, key=lambda own: float((sides_px(own) ** 2).sum() * len(own) ** 0.5), default=quads)


def _one_in_each_place(quads: Array) -> Array:
    kept: list[Array] = []
    for quad in quads:
        area = cv2.contourArea(quad)
        near = (other for other in kept if math.dist(other[0], quad[0]) < 4 * area**0.5)
        if not any(_overlaps(quad, other, area) for other in near):
            kept.append(quad)
    return np.array(kept, np.float32).reshape(-1, 4, 2)


def _overlaps(quad: Array, other: Array, area: float) -> bool:
    # OpenCV 4.6 can find no intersection between two quads that are almost the same.
    holds_middle = cv2.pointPolygonTest(other, quad.mean(0).tolist(), False) > 0
    return holds_middle or cv2.intersectConvexConvex(quad, other)[0] >= 0.05 * area


def _with_faint_ones(planes: Array, quads: Array) -> Array:
    """Looks again now that the size is known, when one corner is enough to start from."""
    small, long_px = halved(planes), float(np.median(_long_sides(quads))) / 2
    shape = float(np.median((sides_px(quads) / _long_sides(quads)) ** 2))
    edges = (outlines.segments_in(plane, 0.15 * long_px) for plane in cv2.split(small))
    more = np.vstack([outlines.of_one_size(each, shape, long_px) for each in edges])
    more = (_clear(small, more, _FAINT_SIDE) + 0.5) * 2 - 0.5
    if len(more):
        nearest = quads[np.linalg.norm(more.mean(1)[:, None] - quads.mean(1), axis=2).argmin(1)]
        unlike = np.abs(np.abs(more[:, 2] - more[:, 0]) / (np.abs(nearest[:, 2] - nearest[:, 0]) + 1) - 1).max(1)
        more = more[np.argsort(unlike)][np.sort(unlike) < 0.25]
    return _one_in_each_place(np.vstack([quads, more]).astype(np.float32))


def _usual_shapes(quads: Array) -> Array:
    """For each quad's place, the short side and the long as complex numbers, if the short one ran along x.

    All the cards are one rectangle, so these change only slowly across a picture, with its perspective.
    """
    short, long = (way[:, 0] + 1j * way[:, 1] for way in _axes(quads))
    is_across = np.abs(short.real) > np.abs(short.imag)
    shapes = np.stack([np.abs(short), np.abs(long), np.angle(long / short) * np.abs(long)], axis=1)
    usual = shapes.copy()
    for own in (own for own in (is_across, ~is_across) if own.sum() > 2):
        terms = np.hstack([(quads[own].mean(1) - quads[own].mean((0, 1))) / _FITTED_PX, np.ones((own.sum(), 1))])
        for column in range(3):
            values = shapes[own, column]
            fit = np.full(len(values), np.median(values))
            for spread_px in (30, 10, 4, 2):
                weighted = terms.T / (1 + ((values - fit) / spread_px) ** 2) ** 2
                fit = terms @ np.linalg.solve(weighted @ terms + np.diag([0.2, 0.2, 1e-6]), weighted @ values)
            usual[own, column] = fit
    return np.stack([usual[:, 0], usual[:, 1] * np.exp(1j * usual[:, 2] / usual[:, 1])], axis=1)


def _of_shape(planes: Array, table: Array, quad: Array, shape: Array) -> Array:
    """A side that has caught on the print or the cloth is put right, by laying the usual shape in each corner."""
    corners = quad[:, 0] + 1j * quad[:, 1]
    usual = np.array([0, shape[0], shape[0] + shape[1], shape[1]])
    turns = (np.roll(corners, -1) - corners) / (np.roll(usual, -1) - usual)
    laid = np.array([corners[n] + turn / abs(turn) * (usual - usual[n]) for turn in turns for n in range(4)])
    if np.abs(laid - corners).max(1).min() < 0.025 * abs(shape[1]):
        return quad
    quads = np.vstack([outlines.fitted(planes, np.dstack([laid.real, laid.imag]).astype(np.float32), 2)[0], quad[None]])
    rise = outlines.along_sides(table, quads, 3) - outlines.along_sides(table, quads, -3)
    scores = (outlines.edge_shows(planes, quads).mean(2) + rise).mean(1)
    scores[-1] -= _FOR_THE_USUAL_SHAPE
    return np.asarray(quads[scores.argmax()])


def _axes(quads: Array) -> tuple[Array, Array]:
    first, second = quads[:, 2] - quads[:, 0], quads[:, 1] - quads[:, 3]
    return (first + second) / 2, (first - second) / 2


def _long_sides(quads: Array) -> Array:
    return np.asarray(np.linalg.norm(_axes(quads)[1], axis=1) + 1e-6)
