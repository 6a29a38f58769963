"""The pictures that the networks take. Training uses the same functions."""

from typing import NamedTuple

import cv2
import numpy as np

from tablekit.table.frame import Array

SHEET_PX = (144, 208)  # a straightened card at 3 px/mm, with a little of the table round it
CARD_IN_SHEET = np.array([(6, 9.5), (138, 9.5), (138, 198.5), (6, 198.5)], np.float32) - 0.5
CELL_PX = 8  # of the sheet, for each place that the locating network judges
CROP_PX = (64, 32)
_NUMERAL_PX = (54, 19)  # the most that a numeral takes up of a crop
# What a reading network says: which of these a crop shows, and then an upright numeral's two places.
UPRIGHT, UPSIDE_DOWN, NO_NUMERAL = range(3)
NO_TENS = 11  # after 0 to 10
HEADS = (3, 12, 10)


class Box(NamedTuple):
    """A numeral's middle and size, in a sheet's pixels."""

    x: float
    y: float
    wide: float
    tall: float


def overview(sheet: Array) -> Array:
    return cv2.resize(sheet, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def crop_of(sheet: Array, box: Box, size_px: tuple[int, int] = CROP_PX) -> Array:
    step = max(box.wide / _NUMERAL_PX[0], box.tall / _NUMERAL_PX[1])
    times = max(1, round(step))  # a large numeral is sampled finely, and then averaged
    wide, tall, step = size_px[0] * times, size_px[1] * times, step / times
    to_sheet = np.array([(step, 0, box.x - step * (wide - 1) / 2), (0, step, box.y - step * (tall - 1) / 2)])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    fine = cv2.warpAffine(sheet, to_sheet, (wide, tall), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(fine, size_px, interpolation=cv2.INTER_AREA)


def batch_of(pictures: Array) -> Array:
    """As (picture, channel, row, column), without each one's own brightness and contrast."""
    batch = np.ascontiguousarray(pictures.transpose(0, 3, 1, 2), np.float32)
    batch -= batch.mean((2, 3), keepdims=True)
    batch /= np.sqrt((batch * batch).mean((1, 2, 3), keepdims=True)) + 6
    return batch
