"""The braille labels at true size, for someone with a slate and stylus: what to punch, and where to stick it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tablekit.engine.game import Caption, Deck
from tablekit.printing.paper import Paper, sheets_pdf
from tablekit.printing.touch.blocks import Block, flow, paragraph
from tablekit.printing.touch.braille import dots_of
from tablekit.printing.touch.labels import (
    CELL_PITCH_MM,
    DOT_MM,
    DOT_PITCH_MM,
    LABEL_HEIGHT_MM,
    Label,
    kept_clear,
    kept_clear_at,
)
from tablekit.printing.touch.reliefs import FLAT, pieces_of
from tablekit.table.card import CardSpec
from tablekit.ui.catalogues import language
from tablekit.ui.drawing import Circle, Colour, Drawing, Group, Rect, Shape, Text
from tablekit.ui.message import msg
from tablekit.ui.palette import BLACK, INK, WHITE

_SHADE = "#e6e4f3"
_NAME_MM = 4.5


def slate_guide_pdf(deck: Deck, labels: Mapping[str, Sequence[Label]], paper: Paper) -> bytes:
    title = msg("{deck}: braille labels", deck=deck.name)
    where = msg(
        "Use clear sticky film, and stick it on the face as shown. Never emboss the card itself, which would mark its "
        "back. Keep the grey squares bare. The blue pieces come from the sheet of raised pictures; with no swell "
        "paper, a corner dot can be a drop of raised paint."
    )
    what = msg(
        "Each label is shown twice: on white as it is read, and on grey as it is punched, from the back of the film "
        "and from right to left. The braille is contracted Unified English Braille, with no capital signs."
    )
    # One example of each way that a card is laid out.
    examples = {(spec.height_mm, spec.code_at): spec for spec in reversed(deck.specs) if spec.id in labels}
    cards = [_example(spec, deck.captions[spec.id], labels[spec.id]) for spec in reversed(examples.values())]
    blocks = [paragraph(title, paper, 10, 8), paragraph(where, paper, 14, 3.5), *cards, paragraph(what, paper, 10, 3.5)]
    copies = Counter(replace(label, y=0) for on_card in labels.values() for label in on_card)
    blocks += [_to_punch(label, count) for label, count in copies.items()]
    return sheets_pdf(title, paper, flow(blocks, paper), language())


def _example(spec: CardSpec, caption: Caption, labels: Sequence[Label]) -> Block:
    width, height, clear = spec.width_mm, spec.height_mm, kept_clear(spec)
    shapes: list[Shape] = [
        replace(clear, fill=_SHADE),
        *(replace(kept_clear_at(code), fill=_SHADE) for code in spec.corner_codes),
        Rect(-width / 2, -height / 2, width, height, stroke=INK, stroke_width=0.3),
        Text(msg("The code: keep clear"), clear.x + 5, clear.y, clear.width - 10, clear.height, 4, INK),
    ]
    for piece in pieces_of(caption.relief()) if caption.relief else ():
        shapes += (replace(piece.box, stroke=FLAT, stroke_width=0.3), *piece.shapes)
    shapes += (shape for label in labels for shape in _strip(label, WHITE))
    return Block(width, height, (Group(tuple(shapes), width / 2, height / 2),))


def _to_punch(label: Label, count: int) -> Block:
    width = max(label.box.width, 18)
    name = label.text if count == 1 else msg("{label} × {count}", label=label.text, count=count)
    x, y = label.box.width / 2, _NAME_MM + LABEL_HEIGHT_MM / 2
    drawing = (
        Text(name, 0, 0, width, _NAME_MM, 3.2, INK, "left"),
        Group(_strip(label, WHITE), x, y),
        Group(_strip(label, _SHADE), x, y + LABEL_HEIGHT_MM, squeeze=-1),
    )
    return Block(width, _NAME_MM + 2 * LABEL_HEIGHT_MM, drawing)


def _strip(label: Label, background: Colour) -> Drawing:
    return replace(label.box, fill=background, stroke=INK, stroke_width=0.15), *_dots(label)


def _dots(label: Label) -> Iterator[Shape]:
    """A dot that is not raised is a speck, which shows where the cell lies."""
    left = -((len(label.cells) - 1) * CELL_PITCH_MM + DOT_PITCH_MM) / 2
    for place, cell in enumerate(label.cells):
        for column, row in (divmod(dot, 3) for dot in range(6)):
            x, y = left + place * CELL_PITCH_MM + column * DOT_PITCH_MM, label.y + (row - 1) * DOT_PITCH_MM
            is_raised = (column, row) in dots_of(cell)
            yield Circle(x, y, DOT_MM / 2, BLACK) if is_raised else Rect(x - 0.15, y - 0.15, 0.3, 0.3, "#999999")
