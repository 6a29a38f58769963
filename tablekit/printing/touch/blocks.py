"""Small drawings of any size, set on pages as words are set on lines."""

from collections.abc import Iterable
from dataclasses import dataclass

from tablekit.printing.paper import Paper
from tablekit.ui.drawing import Drawing, Group, Text
from tablekit.ui.message import Words
from tablekit.ui.palette import INK

_MARGIN_MM = 4
_GAP_MM = 3


@dataclass(frozen=True)
class Block:
    """A small drawing and its size. Its origin is its top left."""

    width_mm: float
    height_mm: float
    drawing: Drawing


def paragraph(words: Words, paper: Paper, height_mm: float, size: float, colour: str = INK) -> Block:
    width = paper.room.width - 2 * _MARGIN_MM
    return Block(width, height_mm, (Text(words, 0, 0, width, height_mm, size, colour, "left"),))


def flow(blocks: Iterable[Block], paper: Paper) -> list[Drawing]:
    room = paper.room
    left, right, top = room.x + _MARGIN_MM, room.x + room.width - _MARGIN_MM, room.y + _MARGIN_MM
    pages: list[list[Group]] = [[]]
    x, y, below = left, top, top
    for block in blocks:
        if x + block.width_mm > right + 0.01:
            x, y = left, below
        if y + block.height_mm > room.y + room.height:
            pages.append([])
            x, y, below = left, top, top
        pages[-1].append(Group(block.drawing, x, y))
        x, below = x + block.width_mm + _GAP_MM, max(below, y + block.height_mm + _GAP_MM)
    return [tuple(page) for page in pages]
