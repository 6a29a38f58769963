"""Finds backs that lie half under a neighbour, where too little of their code or their picture shows to be read.

All backs look alike, so the strip that shows is compared with a back that has been seen whole.
"""

from collections.abc import Callable, Sequence

import cv2
import numpy as np

from tablekit.geometry import Point
from tablekit.table.card import Role
from tablekit.table.frame import Array
from tablekit.vision.learned.patch import warped
from tablekit.vision.quads import CORNERS, box_corners
from tablekit.vision.sighting import Sighting
from tablekit.vision.tracking.steady_frame import SteadyFrame

_STRIP_MM, _RIM_MM = 16, 1
_PITCH_MM, _ASIDE_MM = (18, 33), 12  # from the card that lies on it
_TURNS_DEG = (0, -4, 4, -8, 8, -12, 12)
_WORTH_TURNING, _SAME = 0.42, 0.74  # correlations
_MOST_CONTRAST = 1.6
_TAKEN_MM = 12
_BORDER_MM = (-1, 8)  # from the outer edge of a strip: on its border, and well past it


class HalfBacks:
    """Takes and gives steady pixels."""

    def __init__(self) -> None:
        self._back: Sighting | None = None
        self._strips: list[Array] = []  # its left side, as it lies and turned round

    @property
    def has_learned(self) -> bool:
        return self._back is not None

    def learn(self, steady: SteadyFrame, back: Sighting) -> None:
        """From a back that nothing lies on."""
        wide, tall = back.spec.width_mm / 2 - _RIM_MM, back.spec.height_mm / 2 - _RIM_MM
        whole = _detail(steady, back, np.arange(-wide, wide + 0.5), np.arange(-tall, tall + 0.5), 0)
        self._back, self._strips = back, [whole[:, :_STRIP_MM], np.ascontiguousarray(whole[::-1, ::-1][:, :_STRIP_MM])]

    def beside(
        self, steady: SteadyFrame, card: Sighting, known: Sequence[Sighting], is_table: Callable[[Array], bool]
    ) -> list[Sighting]:
        """Those that lead away from a card, on either side. A plain strip is like any edge, so it must not be table."""
        found: list[Sighting] = []
        tops = [card]
        while self._back and tops and card.spec.role in (Role.FACE, Role.BACK):
            top = tops.pop()
            for side_deg in (0, 180):
                under = self._under(steady, top, side_deg, [*known, *found])
                if under and not is_table(_strip_of(under, top)):
                    found.append(under)
                    tops.append(under)
        return found

    def _under(self, steady: SteadyFrame, top: Sighting, side_deg: float, known: Sequence[Sighting]) -> Sighting | None:
        """On the left of the card, once that is turned by `side_deg`."""
        assert self._back
        spec = self._back.spec
        places = [top.place_mm(*each.centre).turned(-side_deg) for each in known]
        if any(-_PITCH_MM[1] - 2 < x < -_TAKEN_MM and abs(y) < 2 * _ASIDE_MM for x, y in places):
            return None
        wide, tall = spec.width_mm / 2 - _RIM_MM, spec.height_mm / 2 - _RIM_MM
        xs = np.arange(-wide - _PITCH_MM[1], -wide - _PITCH_MM[0] + _STRIP_MM)
        ys = np.arange(-tall - _ASIDE_MM, tall + _ASIDE_MM + 0.5)
        best = (0.0, 0, 0.0, (0, 0))
        for turn_deg in _TURNS_DEG:
            detail = _detail(steady, top, xs, ys, side_deg + turn_deg)
            for way, strip in enumerate(self._strips):
                _, score, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(detail, strip, cv2.TM_CCOEFF_NORMED))
                # A correlation ignores contrast, but light does not change that of a logarithm.
                if detail[y : y + len(strip), x : x + _STRIP_MM].std() < _MOST_CONTRAST * strip.std():
                    best = max(best, (score, way, side_deg + turn_deg, (x, y)))
            if turn_deg == _TURNS_DEG[4] and best[0] < _WORTH_TURNING:
                break
        score, way, angle_deg, (x, y) = best
        if score < _SAME:
            return None
        middle = Point(float(xs[x]) + wide, float(ys[y]) + tall)
        if any(middle.turned(angle_deg - side_deg).distance(place) < _TAKEN_MM for place in places):
            return None
        # The border of the next card, with the table beside it, is very like the border of a strip.
        rim, inner = (top.pixels(np.array([middle.minus(Point(wide - mm, 0)).turned(angle_deg)])) for mm in _BORDER_MM)
        if any(_lies_on(each, rim) for each in known) and not any(_lies_on(each, inner) for each in known):
            return None
        corners = (Point(*corner).times(spec.module_mm).plus(spec.code_at) for corner in CORNERS.tolist())
        quad = [corner.turned(180 * way).plus(middle).turned(angle_deg) for corner in corners]
        return Sighting(spec, top.pixels(np.array(quad, np.float32)), self._back.is_learned)


def _lies_on(card: Sighting, point_px: Array) -> bool:
    x, y = card.place_mm(*point_px[0])
    return abs(x) < card.spec.width_mm / 2 + _RIM_MM and abs(y) < card.spec.height_mm / 2


def _strip_of(under: Sighting, top: Sighting) -> Array:
    """The corners of the part that shows, well clear of its edges."""
    side = -1 if under.place_mm(*top.centre).x > 0 else 1
    wide, tall = under.spec.width_mm / 2, under.spec.height_mm / 4
    return under.pixels(np.array([(side * (wide - x), y) for x in (6, 12) for y in (-tall, tall)], np.float32))


def _detail(steady: SteadyFrame, card: Sighting, xs: Array, ys: Array, turn_deg: float) -> Array:
    """A pixel for each millimetre, in the card's own plane, with the light taken out."""
    cos, sin = Point(1, 0).turned(turn_deg)
    turned = np.array([(cos, -sin), (sin, cos)])
    corners_mm = np.array([(xs[0], ys[0]), (xs[-1], ys[0]), (xs[-1], ys[-1]), (xs[0], ys[-1])]) @ turned.T
    corners = box_corners((0, 0, len(xs) - 1, len(ys) - 1)).astype(np.float32)
    to_picture = cv2.getPerspectiveTransform(corners, steady.pixels(card.pixels(corners_mm)).astype(np.float32))
    grey = warped(steady.frame.luma, to_picture, (len(xs), len(ys)))
    log = cv2.GaussianBlur(cv2.log(grey.astype(np.float32) + 10), (0, 0), 0.7)
    return np.asarray(log - 0.7 * cv2.blur(log, (15, 15)))
