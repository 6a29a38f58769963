from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from tablekit.geometry import Point
from tablekit.table.card import CardSpec, CornerCode, Role
from tablekit.table.frame import Array
from tablekit.vision.quads import CORNERS, mapped, project

_SIGNS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], np.float32)


@dataclass(frozen=True, eq=False)
class Sighting:
    """A card read in one picture."""

    spec: CardSpec
    quad: Array  # the frame's outer corners in pixels, clockwise from the code's top left
    is_learned: bool = False  # it has no code, and `quad` is where a printed card's would be
    corner: CornerCode | None = None  # it was read by this alone, and `quad` is where its main code should be

    @classmethod
    def by_look(cls, spec: CardSpec, corners: Array) -> "Sighting":
        """From the corners of a learned card."""
        size_mm = np.array((spec.width_mm, spec.height_mm), np.float32)
        to_picture = cv2.getPerspectiveTransform(_SIGNS * size_mm / 2, corners)
        return cls(spec, project(to_picture[None], _SIGNS * spec.target_mm / 2 + spec.code_at)[0], is_learned=True)

    @property
    def is_bought_tile(self) -> bool:
        """Its size is not known, and it has no arrow."""
        return self.is_learned and self.spec.role is Role.TILE

    @cached_property
    def matrix(self) -> Array:
        return cv2.getPerspectiveTransform(CORNERS, np.ascontiguousarray(self.quad, np.float32)).astype(np.float32)[
            None
        ]

    def pixels(self, places_mm: Array) -> Array:
        """Where places on the card, measured from its centre, are in the picture."""
        return np.asarray(project(self.matrix, (places_mm - self.spec.code_at) / self.spec.module_mm)[0])

    def place_mm(self, x_px: float, y_px: float) -> Point:
        """Where a pixel is on the card."""
        return _mapped(self._from_pixels, x_px, y_px).times(self.spec.module_mm).plus(self.spec.code_at)

    @cached_property
    def _from_pixels(self) -> list[list[float]]:
        rows: list[list[float]] = cv2.getPerspectiveTransform(self.quad.astype(np.float32), CORNERS).tolist()
        return rows

    @cached_property
    def centre(self) -> Point:
        return _mapped(self.matrix[0].tolist(), *self.spec.code_at.times(-1 / self.spec.module_mm))

    @cached_property
    def code_centre(self) -> Point:
        (x0, y0), (x1, y1), (x2, y2), (x3, y3) = self.quad.tolist()
        return Point((x0 + x1 + x2 + x3) / 4, (y0 + y1 + y2 + y3) / 4)

    @cached_property
    def side_px(self) -> float:
        (x0, y0), (x1, y1), (x2, y2), (x3, y3) = self.quad.tolist()
        return float((abs((x2 - x0) * (y3 - y1) - (y2 - y0) * (x3 - x1)) / 2) ** 0.5)

    @cached_property
    def px_per_mm(self) -> float:
        return self.side_px / self.spec.target_mm

    @property
    def corners(self) -> Array:
        return self.outline()

    def moved(self, change: Array) -> "Sighting":
        """Under a homography of the picture."""
        return replace(self, quad=mapped(self.quad, change))

    def outline(self, margin_mm: float = 0) -> Array:
        if margin_mm not in self._outlines:
            self._outlines[margin_mm] = self._outline(margin_mm)
        return self._outlines[margin_mm]

    @cached_property
    def _outlines(self) -> dict[float, Array]:
        return {}

    def _outline(self, margin_mm: float) -> Array:
        spec, rows = self.spec, self.matrix[0].tolist()
        (x, y), wide, tall = spec.code_at, spec.width_mm / 2 + margin_mm, spec.height_mm / 2 + margin_mm
        places = ((-wide - x, -tall - y), (wide - x, -tall - y), (wide - x, tall - y), (-wide - x, tall - y))
        return np.array([_mapped(rows, x / spec.module_mm, y / spec.module_mm) for x, y in places], np.float32)


def _mapped(rows: list[list[float]], x: float, y: float) -> Point:
    """One place under a homography, for which plain arithmetic is many times quicker than numpy."""
    (a, b, c), (d, e, f), (g, h, i) = rows
    depth = g * x + h * y + i or 1e-9
    return Point((a * x + b * y + c) / depth, (d * x + e * y + f) / depth)
