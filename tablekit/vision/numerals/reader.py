"""Decides what number a card's numerals give. One that could be another upside down waits until the way up is known."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.numerals.inputs import Box
from tablekit.vision.numerals.layout import Layout, offset_of
from tablekit.vision.numerals.networks import Numeral, numerals_on

_TURNED = str.maketrans("69", "96")
# Log odds. A numeral that can be turned into another needs a plain sign, such as a line under it.
_ONE_WAY, _PLAIN_SIGN, _BEYOND_DOUBT = 3.5, 4.0, 6.0
_LEAST_TALL_PX = 13  # 4.3 mm
_SAME_PRINT, _OUT_OF_PLACE_PX = 0.78, 14  # a correlation; how far a card's outline may be out
_STRETCHES = (0.88, 1, 1.14)  # of a print, by such an outline
_SMALL_PRINT = 0.55  # of the largest numeral's height


class Reading(NamedTuple):
    """What a card shows. With no number, it has a numeral that cannot be told."""

    number: int | None
    is_turned: bool
    box: Box


class NumeralReader:
    """Reads the cards of one deck, and learns its layout as it goes. Any thread may use it."""

    def __init__(self, backs: Sequence[Array] = ()) -> None:
        self._layout, self._lock = Layout(), threading.Lock()
        self._backs = [np.ascontiguousarray(sheet[::way, ::way, 1]) for sheet in backs for way in (1, -1)]
        self._has_leading_zeros = False
        self.cards_noted: set[str] = set()

    def read(self, sheet: Array, expected: int | None = None) -> Reading | None:
        """None if it has no numeral. A card that is `expected` is known to lie upright."""
        numerals = [
            each for each in numerals_on(sheet) if not any(_is_on(back, sheet, each.box) for back in self._backs)
        ]
        if not numerals or (largest := numerals[0]).box.tall < _LEAST_TALL_PX:
            return None
        if expected and expected == _number(_texts_of(largest)[0]) and largest.upright_odds > -_ONE_WAY:
            return Reading(expected, False, largest.box)
        with self._lock:
            by_print = self._layout.by_print(sheet, numerals) if _is_in_doubt(largest) else 0
            ways = [self._way_up(each, by_print * (each is largest)) for each in numerals]
            own, *others = (self._odds_of(*pair) for pair in zip(numerals, ways, strict=True))
            if not any(largest.texts) and len(others) == 2 and others[0].keys() == others[1].keys():
                own = others[0]  # the two in its corners agree
            either_way = {*own, *map(_number, _texts_of(largest))}
            for other, numeral in zip(others, numerals[1:], strict=True):
                # Small print may be any number. If it is this one, either way up, it must agree.
                is_small = numeral.box.tall < _SMALL_PRINT * largest.box.tall
                if other and (either_way & other.keys() or not is_small):
                    own = {number: odds + other[number] for number, odds in own.items() if number in other}
            number = next((number for number, odds in own.items() if len(own) == 1 or odds > _PLAIN_SIGN), None)
            way = ways[0] or (1 if _texts_of(largest)[0] in (str(number), f"0{number}") else -1)
            if not number or self._may_lack_a_digit(largest, way, number):
                return Reading(None, False, largest.box)
            self._note(sheet, [*zip(numerals, ways, strict=True)], number)
        return Reading(number, way < 0, largest.box)

    def _way_up(self, numeral: Numeral, by_print: int) -> int:
        odds = numeral.upright_odds
        by_shape = int(np.sign(odds)) if abs(odds) > _ONE_WAY and not _can_be_turned(numeral) else 0
        if not _is_in_doubt(numeral):
            return by_shape
        if len(verdicts := {by_shape, by_print, self._layout.by_place(numeral.box)} - {0}) != 1:
            return 0
        return way if (way := verdicts.pop()) * odds > -_ONE_WAY else 0

    def _odds_of(self, numeral: Numeral, way: int) -> dict[int, float]:
        """Each number that it may be, with the log odds that its own shape gives. It has none if it cannot be read."""
        texts, is_either = _texts_of(numeral), _can_be_turned(numeral)
        ways = [way] if way else [1, -1] * is_either
        # 06 is 90 upside down, but few decks write it so.
        usual = [w for w in ways if not (is_either and str(texts[w < 0])[0] == "0") or self._has_leading_zeros]
        return {number: way * numeral.upright_odds for way in usual if (number := _number(texts[way < 0]))}

    def _may_lack_a_digit(self, numeral: Numeral, way: int, number: int) -> bool:
        """Glare on one digit of a centred numeral leaves another number, half a digit off the middle."""
        aside_px, digit_px = abs(offset_of(numeral.box)[0]), 0.7 * numeral.box.tall
        is_aside = max(5, 0.3 * digit_px) < aside_px < 0.8 * digit_px
        return number <= 10 and is_aside and not self._layout.is_usual_across(numeral.box, way)

    def _note(self, sheet: Array, numerals: Sequence[tuple[Numeral, int]], number: int) -> None:
        sure = [(each, way) for each, way in numerals if way and not _is_in_doubt(each)]
        if (sure := [(each, way) for each, way in sure if _number(each.texts[way < 0]) == number]) and str(
            number
        ) not in self.cards_noted:
            self.cards_noted.add(str(number))
            for numeral, way in sure:
                self._layout.note_place(numeral.box, way)
                self._has_leading_zeros |= str(numeral.texts[way < 0])[0] == "0"
            if sure[0] == numerals[0]:
                self._layout.note_print(str(number), sheet, [each for each, _ in numerals], sure[0][1])


def _number(text: str | None) -> int | None:
    return int(text) if text and 1 <= int(text) <= 100 else None


def _turned(text: str) -> str | None:
    return text[::-1].translate(_TURNED) if set(text) <= set("01689") else None


def _texts_of(numeral: Numeral) -> tuple[str | None, str | None]:
    """One that can be turned need be read only one way up."""
    first, second = numeral.texts
    if not _can_be_turned(numeral):
        return first, second
    return first or _turned(str(second)), second or _turned(str(first))


def _can_be_turned(numeral: Numeral) -> bool:
    likelier, other = numeral.texts[:: 1 if numeral.upright_odds > 0 else -1]
    text = likelier or (other if abs(numeral.upright_odds) < _ONE_WAY else None)
    return bool(text and text != "100" and _turned(text))


def _is_in_doubt(numeral: Numeral) -> bool:
    return _can_be_turned(numeral) or abs(numeral.upright_odds) < _BEYOND_DOUBT


def _is_on(back: Array, sheet: Array, box: Box) -> bool:
    """Whether the back has this same print in this place. A logo may look like a number."""
    wide, tall, more = round(box.wide), round(box.tall), 2 * _OUT_OF_PLACE_PX
    its = cv2.getRectSubPix(back, (wide + more, tall + more), (box.x, box.y))
    own = cv2.getRectSubPix(np.ascontiguousarray(sheet[:, :, 1]), (wide, tall), (box.x, box.y))
    stretched = (cv2.resize(own, None, fx=stretch, fy=1) for stretch in _STRETCHES)
    return any(cv2.matchTemplate(its, each, cv2.TM_CCOEFF_NORMED).max() > _SAME_PRINT for each in stretched)
