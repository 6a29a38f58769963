"""Codes on sheets of sticky labels, for cards that were bought."""

from collections.abc import Sequence
from dataclasses import dataclass

from tablekit.geometry import Point
from tablekit.printing.paper import Paper, sheets_pdf
from tablekit.table.card import CardSpec
from tablekit.table.code_art import target
from tablekit.ui.drawing import Drawing, Group, Rect, Text
from tablekit.ui.language import Language
from tablekit.ui.message import Words, msg
from tablekit.ui.palette import BLACK

# The code lies low on its label, so that the label ends above the braille at a card's foot.
_BELOW_CODE_MM = 3.5
_ABOVE_CODE_MM = 2.2
_MARGIN_MM = 1.2


@dataclass(frozen=True)
class LabelSheet:
    """A sheet of square labels that shops sell. Its grid lies in the middle of the page."""

    name: str
    paper: Paper
    side_mm: float
    columns: int
    rows: int
    pitch_mm: Point

    @property
    def centres(self) -> list[Point]:
        width, height = self.paper.size_mm
        return [
            Point(
                width / 2 + (column - (self.columns - 1) / 2) * self.pitch_mm.x,
                height / 2 + (row - (self.rows - 1) / 2) * self.pitch_mm.y,
            )
            for row in range(self.rows)
            for column in range(self.columns)
        ]

    def on_card(self, spec: CardSpec) -> Rect:
        """Where a label must lie, from the card's centre, for its code to be where the kit expects."""
        foot = spec.code_at.y + spec.target_mm / 2 + _BELOW_CODE_MM
        return Rect(spec.code_at.x - self.side_mm / 2, foot - self.side_mm, self.side_mm, self.side_mm)


LABEL_SHEETS = {
    Paper.A4: LabelSheet("Avery L7121", Paper.A4, 45, 4, 5, Point(50, 50)),
    Paper.LETTER: LabelSheet("Avery 22806", Paper.LETTER, 50.8, 3, 4, Point(66.675, 65.617)),
}


@dataclass(frozen=True)
class Sticker:
    """A card's code, and the words that tell which card it goes on."""

    spec: CardSpec
    name: Words

    def name_on(self, label: Rect) -> Text:
        top = label.y + _MARGIN_MM
        height = self.spec.code_at.y - self.spec.target_mm / 2 - _ABOVE_CODE_MM - top
        return Text(self.name, label.x + 3, top, label.width - 6, height, min(4.4, height * 0.9), BLACK)


def stickers_pdf(
    title: Words, stickers: Sequence[Sticker], paper: Paper, offset_mm: Point, language: Language
) -> bytes:
    sheet = LABEL_SHEETS[paper]
    centres = [centre.plus(offset_mm) for centre in sheet.centres]
    pages: list[Drawing] = [
        tuple(_placed(sticker, sheet, at) for sticker, at in zip(stickers[first:], centres, strict=False))
        for first in range(0, len(stickers), len(centres))
    ]
    return sheets_pdf(msg("{title}, on {labels}", title=title, labels=sheet.name), paper, pages, language)


def _placed(sticker: Sticker, sheet: LabelSheet, centre: Point) -> Group:
    label = sheet.on_card(sticker.spec)
    origin = centre.minus(Point(label.x + label.width / 2, label.y + label.height / 2))
    return Group((sticker.name_on(label), target(sticker.spec)), *origin)
