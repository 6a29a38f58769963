"""A part of a picture, reduced for searching, and seen from straight above if the table's plane is known.

A `plane` is a homography from millimetres on the table to the picture's pixels. Its origin and its turn do not matter.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.codes.reader import Box
from tablekit.vision.learned.patch import CARD_LONG_MM, CARD_SHORT_MM, Picture, corners_of, warped
from tablekit.vision.quads import mapped, scaling

SEARCHED_PX = 56  # a card's long side in a view
_CARD_MM = corners_of(CARD_SHORT_MM, CARD_LONG_MM) - np.array((CARD_SHORT_MM, CARD_LONG_MM), np.float32) / 2
_STARTS, _ENDS = [0, 1, 2, 3, 0, 1], [1, 2, 3, 0, 2, 3]  # of its sides and diagonals
_WIDEST_PX = 1800
_LEAST_PX_PER_MM = 0.5  # towards the horizon, nothing can be read
_LEVEL = 1.15  # a card's scale may differ by this much from one way to another, with no need of a plane


@dataclass(frozen=True, eq=False)
class View:
    """`to_picture` takes its pixels to the picture's."""

    grey: Array
    to_picture: Array

    @classmethod
    def reduced(cls, picture: Picture, box: Box, long_px: float) -> "View":
        scale = long_px / SEARCHED_PX
        level = max(0, int(math.log2(scale)))
        left, top, right, bottom = (max(0, edge) >> level for edge in box)
        grey = picture.halved(level)[top : max(bottom, top + 4), left : max(right, left + 4)]
        rest = 2**level / scale
        return cls(cv2.resize(grey, None, fx=rest, fy=rest), _shift(left << level, top << level) @ scaling(scale))

    @classmethod
    def from_above(cls, picture: Picture, box: Box, plane: Array) -> "View | None":
        """None if the box is too far off to hold a card that could be read."""
        pixels = np.dstack(np.meshgrid(np.linspace(box[0], box[2], 17), np.linspace(box[1], box[3], 17))).reshape(-1, 2)
        to_table = np.linalg.inv(plane) * np.sign(plane[2, 2])
        depths = np.maximum(pixels @ to_table[2, :2] + to_table[2, 2], 0)
        px_per_mm = np.sqrt(depths**3 / abs(np.linalg.det(to_table)))
        if not (is_near := px_per_mm > max(_LEAST_PX_PER_MM, px_per_mm.max() / 6)).any():
            return None
        # Turned to lie as the picture does, which wastes the least.
        places, mm_per_px = mapped(pixels[is_near], to_table), CARD_LONG_MM / SEARCHED_PX
        middle, sides, angle_deg = cv2.minAreaRect(places)
        wide, tall = (min(round(side / mm_per_px) + 4, _WIDEST_PX) for side in sides)
        turn = np.vstack([cv2.getRotationMatrix2D((0, 0), -angle_deg, mm_per_px), (0, 0, 1)])
        to_picture = plane @ _shift(*middle) @ turn @ _shift(-wide / 2, -tall / 2)
        level = max(0, int(math.log2(np.median(px_per_mm[is_near]) * mm_per_px)))
        return cls(warped(picture.halved(level), scaling(0.5**level) @ to_picture, (wide, tall)), to_picture)

    @property
    def is_mirrored(self) -> bool:
        """Against the picture."""
        middle = (self.grey.shape[1] / 2, len(self.grey) / 2, 1)
        return bool(np.linalg.det(self.to_picture) * (self.to_picture[2] @ middle) < 0)

    def in_picture(self, quads: Array) -> Array:
        return mapped(quads, self.to_picture)

    def mask_of(self, box: Box, mask: Array) -> Array:
        """From one that covers the box at any size."""
        wide, tall = (box[2] - box[0]) / mask.shape[1], (box[3] - box[1]) / len(mask)
        from_mask = _shift(box[0] - 0.5, box[1] - 0.5) @ np.diag([wide, tall, 1]) @ _shift(0.5, 0.5)
        to_mask, flags = np.linalg.solve(from_mask, self.to_picture), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(mask, to_mask, self.grey.shape[::-1], flags=flags)

    def outside(self, cards: list[Array]) -> Array:
        mask, from_picture = np.full_like(self.grey, 255), np.linalg.inv(self.to_picture)
        for corners in cards:
            cv2.fillConvexPoly(mask, mapped(corners, from_picture).round().astype(np.int32), (0,))
        return mask


def is_slanted(cards: Array) -> bool:
    """Whether most are foreshortened."""
    axes = np.stack([cards[:, 1] - cards[:, 0], cards[:, 3] - cards[:, 0]], axis=2) / (CARD_SHORT_MM, CARD_LONG_MM)
    return bool(np.median(np.linalg.cond(axes)) > _LEVEL)


def plane_of(cards: Array) -> Array:
    """The one on which these cards' corners make rectangles of a card's size."""
    middle = np.linalg.norm(cards.mean(1) - cards.mean((0, 1)), axis=1).argmin()
    first = cv2.getPerspectiveTransform(_CARD_MM, cards[middle].astype(np.float32))
    places = mapped(cards, np.linalg.inv(first)).astype(np.float64)
    lengths_mm = np.linalg.norm(_CARD_MM[_STARTS] - _CARD_MM[_ENDS], axis=1)

    def mending(change: Array) -> Array:
        wider, skew, taller, across, down = change
        return np.array([(1 + wider, skew, 0), (0, 1 + taller, 0), (across / 1000, down / 1000, 1)])

    def errors(change: Array) -> Array:
        mended = cv2.perspectiveTransform(places, mending(change))
        return np.asarray(np.log(np.linalg.norm(mended[:, _STARTS] - mended[:, _ENDS], axis=2) / lengths_mm).ravel())

    change = np.zeros(5)
    for _ in range(6):
        now = errors(change)
        slopes = np.array([(errors(change + nudge) - now) / 1e-4 for nudge in np.eye(5) * 1e-4]).T
        change -= np.clip(np.linalg.lstsq(slopes, now, rcond=1e-3)[0], -0.3, 0.3)
    return np.asarray(first @ np.linalg.inv(mending(change)))


def _shift(right: float, down: float) -> Array:
    return np.array([(1, 0, right), (0, 1, down), (0, 0, 1)], np.float64)
