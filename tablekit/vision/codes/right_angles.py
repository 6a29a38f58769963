"""Where straight edges meet at right angles, as a code's do at any turn. Gravel has none, and text runs one way."""

from collections.abc import Callable

import cv2
import numpy as np

from tablekit.table.frame import Array

SMALLEST_FRAME_CELLS = 3.6  # a smaller code is drowned by whatever is around it
_AROUND_CELLS = (5, 5)
# The middle of a code is about 0.6 square, and 0.4 in glare or at a slant. A random pattern is under 0.25.
_LEAST_SQUARENESS, _PLAIN_SQUARENESS = 0.3, 0.36
# It is seldom over 0.25 parallel. Lines of text are 0.5 or more, once their letters have run together.
_MOST_PARALLEL = 0.36
_REACH = np.ones((7, 7), np.uint8)
_BAND_CELLS = 16  # rows at a time, which stay in the processor's cache

Terms = tuple[Array, Array, Array]  # an edge's energy, and that energy as a vector at some multiple of its angle


def near_right_angles(picture: Array, cell_px: int, counted: Array) -> Array:
    """A mask of cells, judged by the `counted` ones.

    Edges a quarter turn apart agree once their angles are multiplied by four. Parallel ones agree at two already.
    """
    # A few cells agree by chance.
    trust = np.sqrt(cv2.blur(counted.view(np.uint8) * np.uint8(255), _AROUND_CELLS) / np.float32(255))
    seeds = counted & (_agreement(picture, cell_px, counted, _at_four_times) * trust > _LEAST_SQUARENESS)
    if seeds.any():
        half = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        # Every cell counts here, or a frame between two other cards would show only its parallel sides.
        seeds &= _agreement(half, cell_px // 2, np.ones_like(counted), _at_twice) < _MOST_PARALLEL
    return cv2.dilate(seeds.view(np.uint8), _REACH) > 0


def plainly_square(picture: Array, cell_px: int) -> Array:
    """A mask of cells, as 0 and 255. It is quicker, and misses some codes."""
    counted = np.ones([side // cell_px for side in picture.shape], bool)
    seeds = _agreement(picture, cell_px, counted, _at_four_times) > _PLAIN_SQUARENESS
    return cv2.dilate(seeds.view(np.uint8) * np.uint8(255), _REACH)


def _agreement(picture: Array, cell_px: int, counted: Array, terms_of: Callable[[Array, Array], Terms]) -> Array:
    """For each cell, from 0 to 1: how well the vectors of the edges around it agree."""
    tall, across, bands = _BAND_CELLS * cell_px, np.ones(cell_px // 2, np.float32), []
    for top in range(0, len(picture), tall):
        terms = terms_of(*_slopes(picture[top : top + tall], cell_px // 2))
        bands.append([(each[::2] + each[1::2]).reshape(-1, len(across)) @ across for each in terms])
    sums = (np.concatenate(parts).reshape(counted.shape) * counted for parts in zip(*bands, strict=True))
    energy, cos, sin = (cv2.blur(each, _AROUND_CELLS) for each in sums)
    return np.asarray(cv2.magnitude(cos, sin) / (energy + 1))


def _slopes(picture: Array, every: int) -> tuple[Array, Array]:
    """Along the two diagonals, in every other column of every so many rows."""
    (top_left, top_right), (bottom_left, bottom_right) = (
        cv2.split(picture[row::every].reshape(len(picture) // every, -1, 2)) for row in (0, 1)
    )
    return cv2.subtract(top_left, bottom_right, dtype=cv2.CV_32F), cv2.subtract(
        top_right, bottom_left, dtype=cv2.CV_32F
    )


def _at_twice(x: Array, y: Array) -> Terms:
    xx, yy = x * x, y * y
    return xx + yy, xx - yy, (x + x) * y


def _at_four_times(x: Array, y: Array) -> Terms:
    energy, cos, sin = _at_twice(x, y)
    share = (sin + sin) / (energy + 1)
    return energy, energy - sin * share, cos * share
