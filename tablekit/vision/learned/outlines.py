"""Finds rectangles that could be cards, from straight edges. They may touch, and be seen at a slant.

`planes` is a grey picture, or one of several channels. An edge counts if it stands out from the grain of any one.
"""

from functools import cache

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.quads import NO_QUADS, cross

_MOST_SEGMENTS = 1200
_CORNER_GAP = 0.2  # of a card's long side: how far short of a corner an edge may stop
_ALONG = np.linspace(0.12, 0.88, 10, dtype=np.float32)
_CLOSELY_ALONG = np.linspace(0.06, 0.94, 32, dtype=np.float32)
_FAINTEST_EDGE = 1.5  # grey levels a pixel
_PER_PX_MOVED = 0.02  # so that a side does not leave its own edge for the next card's
_REMAP_ROWS = 32000  # OpenCV counts a map's rows in 16 bits


def segments_in(grey: Array, shortest_px: float) -> Array:
    """The longest straight edges, as (n, 2 ends, 2)."""
    found = cv2.createLineSegmentDetector(cv2.LSD_REFINE_NONE, 1.0, 0.6, 1.0).detect(cv2.blur(grey, (2, 2)))[0]
    segments = (NO_QUADS[:, :2] if found is None else found.reshape(-1, 2, 2)) - np.float32(0.5)
    lengths = _lengths(segments[:, 1] - segments[:, 0])
    return np.asarray(segments[np.argsort(-lengths)[: min(_MOST_SEGMENTS, int((lengths >= shortest_px).sum()))]])


def of_any_size(segments: Array, shape: float, long_px: tuple[float, float]) -> Array:
    """Each pair of whole sides that meet, and each single side. `shape` is a card's width over its height."""
    corner, first, second = _corners(segments, _CORNER_GAP * long_px[1])
    is_longer = _lengths(first) > _lengths(second)
    long, short = np.where(is_longer[:, None], first, second), np.where(is_longer[:, None], second, first)
    is_card = (_lengths(short) > 0.67 * shape * _lengths(long)) & (_lengths(short) < 1.5 * shape * _lengths(long))
    quads = np.vstack([_parallelograms(corner, short, long)[is_card], _on_one_side(segments, shape, 1.1)])
    heights = _lengths(quads[:, 3] - quads[:, 0])
    return np.asarray(quads[(heights >= long_px[0]) & (heights <= long_px[1])])


def of_one_size(segments: Array, shape: float, long_px: float) -> Array:
    """A corner is enough where the size is known, so that cards may touch and overlap."""
    corner, first, second = _corners(segments, _CORNER_GAP * long_px)
    first, second = (each * (long_px / _lengths(each))[:, None] for each in (first, second))
    return np.vstack(
        [
            _parallelograms(corner, first * shape, second),
            _parallelograms(corner, second * shape, first),
            of_any_size(segments, shape, (0.8 * long_px, 1.25 * long_px)),
        ]
    )


def fitted(planes: Array, quads: Array, reach_px: int) -> tuple[Array, Array]:
    """Moves each side on to the best edge within reach. Also gives how much of each side shows, from 0 to 1."""
    ends, scores = _side_scores(planes, quads, reach_px)
    return _with_sides_at(quads, ends[(scores - _PER_PX_MOVED * np.abs(ends).mean(1)).argmax(2)]), scores.max(2)


def edge_shows(planes: Array, quads: Array) -> Array:
    """Where along each side there is an edge that stands out from the grain on at least one side of it."""
    steps = _steps(planes, quads, _CLOSELY_ALONG, np.arange(-5.5, 6))
    grain = np.median(np.maximum(steps[..., 1:], steps[..., :-1]), axis=-2).min(-1, keepdims=True)
    edge = steps[..., 4:7].max(-1)
    # Where a side only brushes the print, the blank paper between has far less than the rest.
    least = np.maximum(_FAINTEST_EDGE + 2.2 * grain, 0.08 * np.median(edge, axis=-1, keepdims=True))
    return np.asarray((edge > least).any(0))


def edge_is_plain(planes: Array, quads: Array) -> Array:
    """As `edge_shows`, but too strict for a wood's grain: a step far above it, or another colour on each side."""
    steps = _steps(planes, quads, _CLOSELY_ALONG, np.arange(-5.5, 6))
    grain = np.median(np.maximum(steps[..., 1:], steps[..., :-1]), axis=-2).min(-1, keepdims=True)
    bands = _across(planes, quads, _CLOSELY_ALONG, np.array([-3, -2, 2, 3]))
    apart = np.linalg.norm((bands[..., :2, :].mean(-2) - bands[..., 2:, :].mean(-2)) * (1, 2, 2), axis=-1)
    return np.asarray(edge_shows(planes, quads) & ((steps[..., 4:7].max(-1) > 6 + 4 * grain).any(0) | (apart > 30)))


def along_sides(values: Array, quads: Array, outward_px: float) -> Array:
    """The mean of the values along each side, a little outside it or, if that is negative, inside."""
    return np.asarray(_across(values, quads, _CLOSELY_ALONG, np.array([outward_px])).mean((2, 3)))


def runs_on(planes: Array, quads: Array) -> Array:
    """At what share of its eight ends each quad's sides go on, as edges, just past the corner."""
    offsets = np.array((-1.5, 1.5), np.float32)
    steps = _steps(planes, quads, np.array((-0.05, 0.1, 1.05, 0.9), np.float32), offsets).max(0)
    return np.asarray((steps[:, :, ::2] > 0.6 * steps[:, :, 1::2] + 3).mean((1, 2, 3)))


def _side_scores(planes: Array, quads: Array, reach_px: int) -> tuple[Array, Array]:
    steps = _steps(planes, quads, _ALONG, np.arange(-reach_px - 0.5, reach_px + 1))
    # A faint edge counts nearly as much as a strong one, but only as far as it stands out from what is round it.
    steps /= steps + steps.mean(-1, keepdims=True) + _FAINTEST_EDGE
    ends, lines = _lines(reach_px)
    return ends, (steps.reshape(-1, len(lines)) @ lines).reshape(len(steps), len(quads), 4, -1).max(0)


def _steps(planes: Array, quads: Array, along: Array, outward_px: Array) -> Array:
    """The change from each sample to the next one outward, as (channel, quad, side, along, outward)."""
    samples = _across(planes, quads, along, outward_px)
    samples = samples[None] if planes.ndim == 2 else np.ascontiguousarray(np.moveaxis(samples, 4, 0))
    return np.asarray(np.abs(np.diff(samples)))


def _across(values: Array, quads: Array, along: Array, outward_px: Array) -> Array:
    """Samples, as (quad, side, along, outward), and then channel if there are several."""
    sides, normals = _sides(quads)
    starts = quads[:, :, None] + sides[:, :, None] * along[:, None]
    xs, ys = (starts[..., n, None] + normals[:, :, None, n, None] * outward_px.astype(np.float32) for n in (0, 1))
    map_x, map_y = (each.reshape(len(quads), -1) for each in (xs, ys))
    parts = [
        cv2.remap(values, map_x[rows], map_y[rows], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        for rows in (np.s_[first : first + _REMAP_ROWS] for first in range(0, len(quads), _REMAP_ROWS))
    ]
    return np.vstack(parts).astype(np.float32).reshape(xs.shape + values.shape[2:])


def _sides(quads: Array) -> tuple[Array, Array]:
    sides = quads[:, (1, 2, 3, 0)] - quads
    return sides, sides[..., ::-1] * np.array((1, -1), np.float32) / (_lengths(sides)[..., None] + np.float32(1e-6))


def _with_sides_at(quads: Array, offsets: Array) -> Array:
    """`offsets` are outward, at the start and the end of each side."""
    sides, normals = _sides(quads)
    starts = quads + normals * offsets[..., :1]
    ways = quads + sides + normals * offsets[..., 1:] - starts
    before, way_before = starts[:, (3, 0, 1, 2)], ways[:, (3, 0, 1, 2)]
    turn = cross(ways, way_before)
    along = cross(before - starts, way_before) / np.where(np.abs(turn) < 1e-3, 1e-3, turn)
    return np.asarray(starts + ways * along[..., None], np.float32)


def distinct(quads: Array, within_px: float) -> Array:
    """The indices of the first quad of each kind, whichever way up."""
    if not len(quads):
        return np.zeros(0, int)
    marks = [quads.mean(1)]
    for side in (quads[:, 1] - quads[:, 0], quads[:, 3] - quads[:, 0]):
        marks.append(side * np.where(side @ np.array((1, 0.4), np.float32) < 0, -0.5, 0.5)[:, None])
    return np.sort(np.unique(np.round(np.hstack(marks) / within_px), axis=0, return_index=True)[1])


def first_in_each_place(quads: Array, place_px: float, most: int) -> Array:
    """Which quads are among the first few whose middles lie in one square of a grid."""
    places = np.floor(quads.mean(1) / place_px) @ (1, 100_000)
    order = np.argsort(places, kind="stable")
    ranks = np.empty(len(quads), int)
    ranks[order] = np.arange(len(quads)) - np.searchsorted(places[order], places[order])
    return ranks < most


def _corners(segments: Array, gap_px: float) -> tuple[Array, Array, Array]:
    """Where two edges meet at near a right angle, and the way from there to the far end of each."""
    ends, ways = segments.reshape(-1, 2), (segments[:, ::-1] - segments).reshape(-1, 2)
    units = ways / _lengths(ways)[:, None]
    apart = (ends[:, None, 0] - ends[:, 0]) ** 2 + (ends[:, None, 1] - ends[:, 1]) ** 2
    first, second = np.nonzero(apart < gap_px**2)
    is_square = cross(units[first], units[second]) > 0.85
    first, second = first[is_square], second[is_square]
    along = cross(ends[second] - ends[first], units[second]) / cross(units[first], units[second])
    corner = ends[first] + units[first] * along[:, None]
    sides = ends[first] + ways[first] - corner, ends[second] + ways[second] - corner
    # A short edge may cross the other at its far end, which leaves it no direction.
    is_corner = np.minimum(*map(_lengths, sides)) > 0
    return corner[is_corner], sides[0][is_corner], sides[1][is_corner]


def _on_one_side(segments: Array, shape: float, stretch: float) -> Array:
    """Round corners shorten a side, so it is stretched."""
    way = (segments[:, 1] - segments[:, 0]) * stretch
    start, across = segments.mean(1) - way / 2, way[:, ::-1] * np.array((1, -1), np.float32)
    return np.vstack(
        [
            *(_parallelograms(start, way, across * side / shape) for side in (1, -1)),
            *(_parallelograms(start, across * side * shape, way) for side in (1, -1)),
        ]
    )


def _parallelograms(corner: Array, short: Array, long: Array) -> Array:
    quads = np.stack([corner, corner + short, corner + short + long, corner + long], axis=1).astype(np.float32)
    return np.asarray(np.where((cross(short, long) < 0)[:, None, None], quads[:, (1, 0, 3, 2)], quads))


@cache
def _lines(reach_px: int) -> tuple[Array, Array]:
    """The offsets at the two ends of each line that a side may take, and the samples that lie on each."""
    offsets = np.arange(-reach_px, reach_px + 0.1, 0.5 if reach_px < 4 else 1, dtype=np.float32)
    ends = np.dstack(np.meshgrid(offsets, offsets)).reshape(-1, 2)
    at = ends[:, 0] + (ends[:, 1] - ends[:, 0]) * _ALONG[:, None]
    near = np.maximum(0, 1 - np.abs(np.arange(-reach_px, reach_px + 1)[:, None] - at[:, None]))
    return ends, (near / len(_ALONG)).reshape(-1, len(ends)).astype(np.float32)


def _lengths(ways: Array) -> Array:
    return np.asarray(np.hypot(ways[..., 0], ways[..., 1]))
