"""Each card's braille labels, and where they go: along its top and bottom, clear of the code."""

from dataclasses import dataclass

from tablekit.engine.game import Deck
from tablekit.errors import KitError
from tablekit.printing.touch.braille import translate
from tablekit.table.card import CardSpec, CornerCode
from tablekit.ui.catalogues import language
from tablekit.ui.drawing import Rect

# The usual sizes of paper braille.
CELL_PITCH_MM, DOT_PITCH_MM, DOT_MM = 6.2, 2.5, 1.5
LABEL_HEIGHT_MM = 8
_SIDE_MARGIN_MM = 1
_FROM_EDGE_MM = 5.8
_CLEAR_MM = 3  # the white round a code's frame, which the camera needs


@dataclass(frozen=True)
class Label:
    """One line of braille, and where it goes on its card."""

    text: str
    cells: str
    y: float  # of its middle, from the card's centre

    @property
    def box(self) -> Rect:
        width = (len(self.cells) - 1) * CELL_PITCH_MM + DOT_PITCH_MM + DOT_MM + 2 * _SIDE_MARGIN_MM
        return Rect(-width / 2, self.y - LABEL_HEIGHT_MM / 2, width, LABEL_HEIGHT_MM)


def kept_clear(spec: CardSpec) -> Rect:
    side = spec.target_mm + 2 * _CLEAR_MM
    return Rect(spec.code_at.x - side / 2, spec.code_at.y - side / 2, side, side)


def kept_clear_at(code: CornerCode) -> Rect:
    """A corner's code with the white round it, and the picture below it."""
    half = code.side_mm / 2 + 1.5
    return Rect(code.at.x - half, code.at.y - half, 2 * half, 2 * half + 10)


def labels_of(deck: Deck) -> dict[str, tuple[Label, ...]]:
    """By card id, top first. A back has no caption, and so no label."""
    texts = {
        card_id: [language().say(words) for words in caption.braille or (caption.name,)]
        for card_id, caption in deck.captions.items()
    }
    cells = translate(text for lines in texts.values() for text in lines)
    return {
        spec.id: tuple(
            _placed(spec, text, cells[text], end) for text, end in zip(texts[spec.id], (-1, 1), strict=False)
        )
        for spec in deck.specs
        if spec.id in texts
    }


def _placed(spec: CardSpec, text: str, cells: str, end: int) -> Label:
    free_mm = spec.height_mm / 2 - end * spec.code_at.y - kept_clear(spec).height / 2
    label = Label(text, cells, end * (spec.height_mm / 2 - min(_FROM_EDGE_MM, free_mm / 2)))
    if free_mm < LABEL_HEIGHT_MM or label.box.width > spec.width_mm:
        raise KitError(f'The braille for "{text}" does not fit on {spec.id}, clear of its code.')
    return label
