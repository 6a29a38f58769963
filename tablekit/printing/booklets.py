"""Cards as a PDF: for a printer that does both sides, or to fold and glue."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import pypdfium2

from tablekit.engine.game import Print
from tablekit.geometry import ORIGIN, Point
from tablekit.printing.folding import folded_sheets
from tablekit.printing.low_ink import low_ink
from tablekit.printing.paper import Paper, footer
from tablekit.printing.pdf import Document
from tablekit.printing.sheets import BLEED_MM, Placing, Sheet, lay_out
from tablekit.ui.drawing import Drawing, Group
from tablekit.ui.language import Language
from tablekit.ui.message import Words, msg


class Layout(StrEnum):
    """How a card gets its back: printed on both sides, or folded."""

    DUPLEX = "duplex"
    FOLD = "fold"


@dataclass(frozen=True)
class Style:
    """The choices that change how a PDF is laid out."""

    paper: Paper = Paper.A4
    layout: Layout = Layout.DUPLEX
    saves_ink: bool = False
    back_offset_mm: Point = ORIGIN  # right and down, as one looks at the backs
    scale: float = 1

    def inked(self, drawing: Drawing) -> Drawing:
        return low_ink(drawing) if self.saves_ink else drawing

    def styled(self, item: Print) -> Print:
        art = item.plain_art if self.saves_ink and item.plain_art else item.art
        return replace(
            item,
            width_mm=item.width_mm * self.scale,
            height_mm=item.height_mm * self.scale,
            art=lambda: (Group(self.inked(art()), scale=self.scale),),
        )


def booklet_pdf(
    title: Words, items: Sequence[Print], prints: Mapping[str, Print], style: Style, language: Language
) -> bytes:
    """`prints` is where the items' backs are found."""
    document = Document(language.say(title), language)
    backs = {item.back_id: style.styled(prints[item.back_id]) for item in items if item.back_id}
    sheets = _sheets([style.styled(item) for item in items], backs, style)
    if backs and style.layout is Layout.FOLD:
        title = msg("{title} · fold at the single red marks, and glue", title=title)
    elif backs:
        title = msg("{title} · print both sides, flip on the long edge", title=title)
    for page, sheet in enumerate(sheets, start=1):
        document.start_page(*style.paper.size_mm)
        for placing in sheet.placings:
            within = placing.clip or placing.box(BLEED_MM)
            document.stamp(placing.item.id, placing.item.art, placing.at, placing.angle_deg, within)
        document.draw((*sheet.marks, *footer(style.paper, title, page, len(sheets))))
        document.end_page()
    return document.finish()


def _sheets(items: Sequence[Print], backs: Mapping[str, Print], style: Style) -> list[Sheet]:
    """In page order: with duplex, each sheet of faces is followed by its backs."""
    if style.layout is Layout.FOLD:
        return folded_sheets(items, backs, style.paper)
    fronts = [
        replace(sheet, marks=(*(placing.outline() for placing in sheet.placings), *sheet.marks))
        for sheet in lay_out(items, style.paper)
    ]
    return [side for front in fronts for side in (front, _reverse(front, backs, style))] if backs else fronts


def _reverse(front: Sheet, backs: Mapping[str, Print], style: Style) -> Sheet:
    """The page of backs. It has no crop marks, since one left on a back would give that card away."""
    width = style.paper.size_mm[0]
    placings = (
        Placing(
            backs[face.item.back_id], Point(width - face.at.x, face.at.y).plus(style.back_offset_mm), -face.angle_deg
        )
        for face in front.placings
        if face.item.back_id
    )
    return Sheet((tuple(placings),))


def joined(pdfs: Sequence[bytes], is_duplex: bool) -> bytes:
    """Several PDFs as one. For a printer that does both sides, each starts on a new sheet."""
    if len(pdfs) == 1:
        return pdfs[0]
    whole, file = pypdfium2.PdfDocument.new(), io.BytesIO()
    for pdf in pdfs:
        if is_duplex and len(whole) % 2:
            whole.new_page(*whole.get_page_size(0))
        whole.import_pages(pypdfium2.PdfDocument(pdf))
    whole.save(file)
    return file.getvalue()
