"""A card's picture, cut out of a frame and straightened.

A card's corners run clockwise from its top left, and it is taller than it is wide.
"""

import math
from copy import copy

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.quads import mapped, scaling


def corners_of(wide: float, tall: float) -> Array:
    """Of a whole picture."""
    return np.array([(0, 0), (wide, 0), (wide, tall), (0, tall)], np.float32) - 0.5


CARD_SHORT_MM, CARD_LONG_MM = 44, 63  # of a bought ito card

# The pixels that are compared. They leave out the card's rim, which has round corners and may show the table.
WIDE, TALL = 64, 96
_RIM_PX = 3.5
CARD_CORNERS = corners_of(WIDE + 2 * _RIM_PX, TALL + 2 * _RIM_PX) - _RIM_PX
_MARGIN_PX = 16  # room for the card to lie a little away from where it was expected
_SMOOTHING_PX = 1.0
_MOST_SAMPLES = 6  # each way, for one pixel of a straightened picture
_LARGEST_SEARCH_PX = 3_500_000


class Picture:
    """A frame or a photo, in colour, with halvings made as they are needed."""

    def __init__(self, grey: Array, colour: Array) -> None:
        self.grey, self._colour = grey, colour
        self._halvings = [grey]

    def halved(self, times: int) -> Array:
        while len(self._halvings) <= times:
            last = self._halvings[-1]
            even = last[: max(2, len(last) // 2 * 2), : max(2, last.shape[1] // 2 * 2)]
            self._halvings.append(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        return self._halvings[times]

    def search_levels(self, shortest_px: int) -> list[int]:
        """The numbers of halvings that leave it small enough to search, with no side shorter than that."""
        height, width = self.grey.shape
        return [
            n
            for n in range(12)
            if min(height, width) >> n >= shortest_px and height * width >> 2 * n <= _LARGEST_SEARCH_PX
        ]

    def holds(self, corners: Array) -> bool:
        """Whether all of a card but its rim is in view."""
        inner = corners + (corners.mean(0) - corners) * 0.08
        return bool((inner >= 0).all() and (inner < self.grey.shape[::-1]).all())

    def reduced(self, scale: float) -> Array:
        """All of it in BGR, with that many of its pixels to one."""
        height, width = self.grey.shape
        size = int(width / scale), int(height / scale)
        if scale <= _MOST_SAMPLES:
            return self.straightened(scaling(scale), size)
        return halved(self.reduced(scale / 2)[: 2 * size[1], : 2 * size[0]])

    def straightened(self, to_picture: Array, size: tuple[int, int]) -> Array:
        """BGR, of the given size, where `to_picture` takes each of its pixels to the picture's."""
        middle = np.array([(0, 0), (1, 0), (0, 1)], np.float32) + np.array(size, np.float32) / 2
        origin, *steps = mapped(middle, to_picture)
        # Each pixel is the mean of all that it covers, or fine print would alias.
        fine = max(1, min(_MOST_SAMPLES, math.ceil(max(math.dist(origin, step) for step in steps) - 0.5)))
        from_fine = to_picture @ scaling(1 / fine)
        fine_size = (size[0] * fine, size[1] * fine)
        colour = warped(self._colour, scaling(self._colour.shape[1] / self.grey.shape[1]) @ from_fine, fine_size)
        if self._colour.shape[:2] != self.grey.shape:
            # The Pi's camera gives colour at half size, so the detail is taken from the grey picture.
            _, red, blue = cv2.split(cv2.cvtColor(colour, cv2.COLOR_BGR2YCrCb))
            colour = cv2.cvtColor(cv2.merge([warped(self.grey, from_fine, fine_size), red, blue]), cv2.COLOR_YCrCb2BGR)
        return cv2.resize(colour, size, interpolation=cv2.INTER_AREA) if fine > 1 else colour


class Patch:
    """What lies at a card's rough corners, with a margin. A `warp` takes a look's pixels to the patch's."""

    def __init__(self, picture: Picture, corners: Array) -> None:
        self.warp = np.array([(1, 0, _MARGIN_PX), (0, 1, _MARGIN_PX), (0, 0, 1)], np.float64)
        self._picture = picture
        self._to_picture = cv2.getPerspectiveTransform(CARD_CORNERS + _MARGIN_PX, corners.astype(np.float32))
        straight = picture.straightened(self._to_picture, (WIDE + 2 * _MARGIN_PX, TALL + 2 * _MARGIN_PX))
        self._colour = cv2.GaussianBlur(straight.astype(np.float32), (7, 7), _SMOOTHING_PX)
        self._brightness = brightness_of(self._colour)

    def colour(self, warp: Array) -> Array:
        return warped(self._colour, warp, (WIDE, TALL))

    def brightness(self, warp: Array) -> Array:
        return warped(self._brightness, warp, (WIDE, TALL))

    def close_up(self, warp: Array) -> Array:
        """The brightness at twice a look's size."""
        colour = self._picture.straightened(self._to_picture @ warp @ scaling(0.5), (2 * WIDE, 2 * TALL))
        return cv2.GaussianBlur(brightness_of(colour.astype(np.float32)), (7, 7), _SMOOTHING_PX)

    def relit(self, warp: Array, gain: Array, offset: Array) -> "Patch":
        """With its brightness changed, by a gain and an offset that are in line with a look."""
        relit, back = copy(self), np.linalg.inv(warp)
        size = self._brightness.shape[1], len(self._brightness)
        relit._brightness = self._brightness * warped(gain, back, size) + warped(offset, back, size)
        return relit

    def corners(self, warp: Array) -> Array:
        return mapped(CARD_CORNERS, self._to_picture @ warp)


TO_HUES = np.array([(0.5, 0, -0.5), (-0.29, 0.58, -0.29)], np.float32)  # from BGR
FROM_HUES = np.linalg.pinv(TO_HUES)
HALF_TURN = np.array([(-1, 0, WIDE - 1), (0, -1, TALL - 1), (0, 0, 1)], np.float64)


def decoded(jpeg: bytes) -> Array:
    return np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR))


def brightness_of(colour: Array) -> Array:
    """All three colours count alike, so that yellow on white is not lost."""
    return cv2.transform(colour, np.full((1, 3), 1 / 3))


def hue_planes(colour: Array) -> list[Array]:
    """Two pictures of bytes, which show an edge between equally bright colours, and not the edge of a shadow."""
    colour = colour.astype(np.float32)
    hues = cv2.transform(colour, TO_HUES) / (cv2.blur(brightness_of(colour), (3, 3))[..., None] + 20)
    return [cv2.convertScaleAbs(plane, None, 200, 128) for plane in cv2.split(np.clip(hues, -0.6, 0.6))]


def levelled(brightness: Array, scale: float = 1, noise_power: float = 0.3) -> Array:
    """Detail of about the same strength everywhere, whatever the light. `scale` is that of a reduced copy."""

    def spread(values: Array, width_px: float) -> Array:
        size = (2 * round(width_px * scale / 2) + 1,) * 2
        return cv2.blur(cv2.blur(values, size), size)

    detail = brightness - spread(brightness, 9)
    power = detail * detail
    # The floor keeps bare paper from being raised to the strength of print.
    return np.asarray(detail / cv2.sqrt(spread(power, 13) + (0.12 * cv2.mean(power)[0] + noise_power)))


def halved(values: Array) -> Array:
    return cv2.resize(values, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def warped(values: Array, to_source: Array, size: tuple[int, int]) -> Array:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(values, to_source, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
