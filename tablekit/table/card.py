"""What the camera and the printer both need to know about a card.

A code's text, its modules and its place on the card are a stored format: printed cards outlive releases.
"""

import zlib
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

import segno

from tablekit.geometry import Point

CODE_MODULES = 21
QUIET_MODULES = 2
FRAME_MODULES = 2
# The code, its quiet zone and the bold frame that the camera looks for.
TARGET_MODULES = CODE_MODULES + 2 * (QUIET_MODULES + FRAME_MODULES)
# A corner code is a square of modules in a dark border of one module.
CORNER_MODULES = 7
BORDERED_MODULES = CORNER_MODULES + 2


class Role(Enum):
    """What a printed side is for."""

    FACE = auto()  # a secret, until the rules reveal it
    BACK = auto()  # the one card of which many copies lie on a table
    TILE = auto()  # anchors a row
    NOTICE = auto()  # held out to the camera, and read anywhere


@dataclass(frozen=True)
class CornerCode:
    """A small code that names its card in a fanned hand, where the main code is covered."""

    word: int
    at: Point
    module_mm: float

    @property
    def side_mm(self) -> float:
        return BORDERED_MODULES * self.module_mm

    @property
    def rows(self) -> tuple[tuple[bool, ...], ...]:
        """With the border; True is dark."""
        bits = [bit == "1" for bit in f"{self.word:0{CORNER_MODULES**2}b}"]
        inner = ((True, *bits[start : start + CORNER_MODULES], True) for start in range(0, len(bits), CORNER_MODULES))
        edge = (True,) * BORDERED_MODULES
        return edge, *inner, edge


@dataclass(frozen=True)
class CardSpec:
    """One printed side: its size, and its code. Places are in millimetres from the centre of the upright card."""

    id: str
    role: Role
    code_text: str
    width_mm: float
    height_mm: float
    code_at: Point
    module_mm: float
    crystal_at: Point | None = None
    corner_codes: tuple[CornerCode, ...] = ()  # a first edition or a sticker lacks them

    @property
    def target_mm(self) -> float:
        return TARGET_MODULES * self.module_mm


@cache
def code_modules(text: str) -> tuple[tuple[bool, ...], ...]:
    """The rows of a version 1, level H QR code; True is dark."""
    # Left to itself the library picks the mask, and a later version could pick another than the one printed.
    mask = zlib.crc32(text.encode("ascii")) % 8
    code = segno.make_qr(text, version=1, error="h", mode="alphanumeric", mask=mask, boost_error=False)
    return tuple(tuple(bool(module) for module in row) for row in code.matrix)
