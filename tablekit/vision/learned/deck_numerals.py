"""Reads one deck's faces by their numerals, and knows what the numerals on its learned faces say."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from tablekit.table.card import CardSpec, Role
from tablekit.table.frame import Array
from tablekit.vision.learned import outlines
from tablekit.vision.learned.patch import Picture, corners_of, decoded
from tablekit.vision.numerals.inputs import CARD_IN_SHEET, SHEET_PX, Box
from tablekit.vision.numerals.reader import NumeralReader, Reading
from tablekit.vision.quads import box_corners, mapped

_FEWEST_TO_JUDGE, _ENOUGH_TO_JUDGE = 3, 12
_FITTED = CARD_IN_SHEET / 2 + 6  # a card at half a sheet's size, with room to fit its sides


@dataclass(frozen=True, eq=False)
class NumeralMatch:
    """A face that its numeral names."""

    spec: CardSpec
    number: int
    corners: Array
    numeral_px: Array  # the corners of the numeral, with room for one more digit on each side


class DeckNumerals:
    """`specs` are all that a whole deck holds. A face's id ends in its number."""

    def __init__(self, specs: Sequence[CardSpec], pictures: Mapping[str, bytes]) -> None:
        self._specs, self._pictures = specs, pictures
        self.faces = {number: spec for spec in specs if (number := number_of(spec))}
        self._learned = [number for number, spec in self.faces.items() if spec.id in pictures]
        self._read: dict[int, int | None] = {}

    @cached_property
    def reader(self) -> NumeralReader:
        backs = (spec for spec in self._specs if spec.role is Role.BACK and spec.id in self._pictures)
        return NumeralReader([_stored_sheet(self._pictures[spec.id]) for spec in backs])

    @cached_property
    def are_its_numbers(self) -> bool:
        """False for a deck that was learned under other numbers than it shows, as playing cards may be."""
        read = self._numerals_on(self._learned[:: len(self._learned) // _ENOUGH_TO_JUDGE + 1])
        agreeing, others = (sum(bool(n) and (n == own) == way for own, n in read.items()) for way in (True, False))
        return len(read) < _FEWEST_TO_JUDGE or (agreeing > others and agreeing >= len(read) / 4)

    def prepare(self) -> None:
        """Reads now all that a new face would have to wait for."""
        if len(self._learned) < len(self.faces) and self.are_its_numbers:
            self._numerals_on(self._learned)

    def is_learned(self, number: int) -> bool:
        """Or else is what the numeral of another learned face seems to say, which was corrected."""
        return number in self._learned or self.is_misleading(number, self._learned)

    def is_misleading(self, number: int, among: Iterable[int]) -> bool:
        return number in self._numerals_on([each for each in among if each != number]).values()

    def _numerals_on(self, learned: Sequence[int]) -> dict[int, int | None]:
        """By the number that each was learned as. Those that read only one way teach the layout to the rest."""
        due = [number for number in learned if number not in self._read]
        for _ in range(2):
            for number in (number for number in due if not self._read.get(number)):
                reading = self.reader.read(_stored_sheet(self._pictures[self.faces[number].id]))
                self._read[number] = reading.number if reading else None
        return {number: self._read[number] for number in learned}

    def read(self, picture: Picture, corners: Array, expected: CardSpec | None = None) -> NumeralMatch | Reading | None:
        """A `Reading` is of a numeral that names no card for sure."""
        to_picture = cv2.getPerspectiveTransform(CARD_IN_SHEET, corners.astype(np.float32))
        reading = self.reader.read(
            picture.straightened(to_picture, SHEET_PX), number_of(expected) if expected else None
        )
        if not (reading and reading.number in self.faces):
            return reading
        upright = corners[[2, 3, 0, 1]] if reading.is_turned else corners
        return NumeralMatch(
            self.faces[reading.number], reading.number, upright, mapped(_with_room(reading.box), to_picture)
        )


def number_of(spec: CardSpec) -> int | None:
    name = spec.id.rpartition("/")[2]
    return int(name) if spec.role is Role.FACE and name.isdecimal() else None


def true_corners(picture: Picture, corners: Array, reach_px: int = 3) -> tuple[Array, Array]:
    """Fitted to the card's own edges, in colour. Also gives how much of each side shows."""
    to_picture = cv2.getPerspectiveTransform(_FITTED, corners.astype(np.float32))
    planes = cv2.cvtColor(
        picture.straightened(to_picture, (SHEET_PX[0] // 2 + 12, SHEET_PX[1] // 2 + 12)), cv2.COLOR_BGR2YCrCb
    )
    fitted = outlines.fitted(planes, _FITTED[None], reach_px)[0]
    # The lines of a cloth run on past every corner. Those of a row of cards do so only along the row.
    shown = outlines.edge_is_plain(planes, fitted)[0].mean(1) * (outlines.runs_on(planes, fitted)[0] <= 0.5)
    return mapped(fitted[0], to_picture), shown


def _with_room(box: Box) -> Array:
    wide, tall = box.wide / 2 + 0.5 * box.tall, box.tall / 2
    left, right = np.clip((box.x - wide, box.x + wide), CARD_IN_SHEET[0, 0], CARD_IN_SHEET[1, 0])
    return box_corners((left, box.y - tall, right, box.y + tall))


def _stored_sheet(jpeg: bytes) -> Array:
    colour = decoded(jpeg)
    to_stored = cv2.getPerspectiveTransform(CARD_IN_SHEET, corners_of(*colour.shape[1::-1]))
    return Picture(colour[:, :, 1], colour).straightened(to_stored, SHEET_PX)
