"""Which way up a card lies, by where the deck's other cards keep their numerals and their print."""

from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.numerals.inputs import SHEET_PX, Box
from tablekit.vision.numerals.networks import Numeral

_KEPT = 16
_MIDDLE = (np.array(SHEET_PX) - 1) / 2
_SAME_SIZE = 1.3
_CORNER_ERROR_PX = 4.5
_LOPSIDED, _ALIKE = 0.3, 0.7  # the share of a card's print that a half turn moves; a correlation of that
_STEP_PX, _RIM_PX = 8, 16


class Layout:
    """Learns from cards whose numerals read only one way. A verdict is 1 for upright, -1 for turned, and 0 for none."""

    def __init__(self) -> None:
        self._places: deque[tuple[float, ...]] = deque(maxlen=3 * _KEPT)  # from the middle, and the height
        self._prints: dict[str, tuple[Array, Array]] = {}

    def note_place(self, box: Box, way: int) -> None:
        self._places.append((*(offset_of(box) * way), box.tall))

    def note_print(self, text: str, sheet: Array, numerals: Sequence[Numeral], way: int) -> None:
        if len(self._prints) < _KEPT:
            detail, bare = _print_of(sheet, numerals)
            self._prints[text] = detail[::way, ::way], bare

    def by_place(self, box: Box) -> int:
        if not len(places := self._places_like(box)):
            return 0
        usual, offset = np.median(places, axis=0), offset_of(box)
        # A numeral's width moves its middle sideways, and the tails of some digits move it a little up or down.
        allowed = np.array((_CORNER_ERROR_PX + 0.6 * box.tall, _CORNER_ERROR_PX + 0.08 * box.tall))
        if (np.abs(places - usual) < allowed).all(1).mean() < 0.8 or (np.abs(usual) < 1.2 * allowed).all():
            return 0
        return next((way for way in (1, -1) if (np.abs(offset * way - usual) < allowed).all()), 0)

    def by_print(self, sheet: Array, numerals: Sequence[Numeral]) -> int:
        detail, bare = _print_of(sheet, numerals)
        alike = [_likeness(detail, other, bare & its_bare) for other, its_bare in self._prints.values()]
        return next((way for way in (1, -1) if alike and np.percentile(np.multiply(alike, way), 25) > _ALIKE), 0)

    def is_usual_across(self, box: Box, way: int) -> bool:
        """Whether other cards have their numerals this far to one side too."""
        across = np.abs(self._places_like(box)[:, 0] - offset_of(box)[0] * way) < _CORNER_ERROR_PX
        return bool(across.sum() > len(across) / 2)

    def _places_like(self, box: Box) -> Array:
        known = np.array(list(self._places)).reshape(-1, 3)
        return np.asarray(known[np.abs(np.log(known[:, 2] / box.tall)) < np.log(_SAME_SIZE), :2])


def offset_of(box: Box) -> Array:
    return np.asarray((box.x, box.y) - _MIDDLE)


def _print_of(sheet: Array, numerals: Sequence[Numeral]) -> tuple[Array, Array]:
    """How much detail each part has, and which parts are neither rim nor numeral, either way up."""
    edges = cv2.morphologyEx(cv2.blur(sheet, (3, 3)), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).max(2)
    edges = np.maximum(0, edges / (cv2.blur(sheet, (15, 15)).max(2) + np.float32(30)) - 0.08)
    is_print = np.zeros_like(edges)
    is_print[_RIM_PX:-_RIM_PX, _RIM_PX:-_RIM_PX] = 1
    for x, y, wide, tall in (numeral.box for numeral in numerals):
        is_print[
            max(0, int(y - tall / 2 - 4)) : int(y + tall / 2 + 5), max(0, int(x - wide / 2 - 4)) : int(x + wide / 2 + 5)
        ] = 0
    is_print *= is_print[::-1, ::-1]
    detail, share = (
        cv2.resize(each, None, fx=1 / _STEP_PX, fy=1 / _STEP_PX, interpolation=cv2.INTER_AREA)
        for each in (edges * is_print, is_print)
    )
    return cv2.GaussianBlur(detail, (5, 5), 1), share > 0.5


def _likeness(first: Array, second: Array, where: Array) -> float:
    """Of what a half turn changes in each. It is 0 if either is much the same both ways up."""
    changes = [(each - each[::-1, ::-1])[where] for each in (first, second)]
    sizes = [float(np.linalg.norm(change)) for change in changes]
    wholes = (float(np.linalg.norm(each[where])) * 2**0.5 + 0.15 for each in (first, second))
    is_lopsided = all(size > _LOPSIDED * whole for size, whole in zip(sizes, wholes, strict=True))
    return float(changes[0] @ changes[1]) / (sizes[0] * sizes[1]) if is_lopsided else 0
