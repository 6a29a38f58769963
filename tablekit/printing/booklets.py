"""A deck's PDFs: for a printer that does both sides, or to fold and glue."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from tablekit.core.drawing import Drawing, Group, Line, points
from tablekit.core.game import Print
from tablekit.core.geometry import ORIGIN, Point
from tablekit.core.message import Words, msg
from tablekit.printing.low_ink import low_ink
from tablekit.printing.pdf import Document
from tablekit.printing.sheets import BLEED_MM, Paper, Placing, Sheet, furniture, lay_out
from tablekit.words.language import Language


class Layout(StrEnum):
    DUPLEX = "duplex"
    FOLD = "fold"


@dataclass(frozen=True)
class Style:
    paper: Paper = Paper.A4
    layout: Layout = Layout.DUPLEX
    saves_ink: bool = False
    back_offset_mm: Point = ORIGIN

    def art_of(self, item: Print) -> Drawing:
        return low_ink(item.art()) if self.saves_ink else item.art()


def sheets_of(items: Sequence[Print], prints: Mapping[str, Print], style: Style) -> list[Sheet]:
    """In page order: with duplex, each sheet of faces is followed by its backs."""
    if style.layout is Layout.FOLD:
        return lay_out([_unfolded(item, prints[item.back_id]) if item.back_id else item for item in items], style.paper)
    fronts = lay_out(items, style.paper)
    if not any(item.back_id for item in items):
        return fronts
    return [side for front in fronts for side in (front, _reverse(front, prints, style))]


def booklet_pdf(
    title: Words,
    items: Sequence[Print],
    prints: Mapping[str, Print],
    style: Style,
    language: Language,
    on_page: Callable[[], None] = lambda: None,
) -> bytes:
    document = Document(language.say(title), language)
    sheets = sheets_of(items, prints, style)
    if any(item.back_id for item in items):
        fold = style.layout is Layout.FOLD
        how = msg("cut out, fold and glue") if fold else msg("print both sides, flip on the long edge")
        title = msg("{title} · {how}", title=title, how=how)
    for page, sheet in enumerate(sheets, start=1):
        document.start_page(*style.paper.size_mm)
        for placing in sheet.placings:
            art = Group(style.art_of(placing.item), placing.x, placing.y, angle_deg=placing.angle_deg)
            document.draw((art,), within=placing.box(BLEED_MM))
        document.draw((*sheet.marks, *furniture(style.paper, title, page, len(sheets))))
        document.end_page()
        on_page()
    return document.finish()


def _reverse(front: Sheet, prints: Mapping[str, Print], style: Style) -> Sheet:
    """It has no crop marks: cuts follow the front, and a mark cut into a back would tell that card from others."""
    width = style.paper.size_mm[0]
    right, down = style.back_offset_mm
    backs = (
        Placing(prints[face.item.back_id], width - face.x + right, face.y + down, -face.angle_deg)
        for face in front.placings
        if face.item.back_id
    )
    return Sheet(tuple(backs))


def _unfolded(face: Print, back: Print) -> Print:
    half, edge = face.width_mm / 2, face.height_mm / 2

    def art() -> Drawing:
        creases = (
            Line(points((0, end * (edge + 0.3)), (0, end * (edge + BLEED_MM))), "#000000", 0.15) for end in (-1, 1)
        )
        return Group(face.art(), -half), Group(back.art(), half), *creases

    return replace(face, width_mm=2 * face.width_mm, art=art, back_id=None)
