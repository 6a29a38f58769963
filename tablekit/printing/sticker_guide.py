"""A page to lay a bought card on, which shows where its sticker goes."""

from collections.abc import Iterator
from dataclasses import replace

from tablekit.printing.paper import Paper, sheets_pdf
from tablekit.printing.stickers import LABEL_SHEETS, LabelSheet, Sticker
from tablekit.table.card import CardSpec
from tablekit.ui.drawing import Circle, Drawing, Group, Line, Rect, Shape, Text, points
from tablekit.ui.language import Language
from tablekit.ui.message import Words, msg
from tablekit.ui.palette import INK, RAINBOW, WHITE

_MARGIN_MM = 14
_STEP_MM = 13
_SHADE, _FAINT, _RED = "#e6e4f3", "#a9a6c4", RAINBOW[0]
_BRAILLE_MM = 9
_OUTLINES, _OUTLINE_GAP_MM = 5, 4


def sticker_guide_pdf(deck_name: Words, example: Sticker, paper: Paper, language: Language) -> bytes:
    sheet, (width, _) = LABEL_SHEETS[paper], paper.size_mm
    title = msg("{deck}: where the stickers go", deck=deck_name)
    shapes: list[Shape] = [Text(title, _MARGIN_MM, 11, width - 2 * _MARGIN_MM, 12, 8, INK, "left")]
    steps = _steps(sheet, example.spec)
    for index, step in enumerate(steps):
        top = 26 + index * _STEP_MM
        shapes += [
            Circle(_MARGIN_MM + 3.5, top + 6, 3.5, INK),
            Text(str(index + 1), _MARGIN_MM, top + 2.5, 7, 7, 4.4, WHITE),
            Text(step, _MARGIN_MM + 10, top, width - 2 * _MARGIN_MM - 10, _STEP_MM - 1, 3.9, INK, "left"),
        ]
    middle = (26 + len(steps) * _STEP_MM + paper.room.y + paper.room.height) / 2
    shapes.append(Group(_template(example, sheet), width / 2, middle))
    return sheets_pdf(title, paper, [tuple(shapes)], language)


def _steps(sheet: LabelSheet, spec: CardSpec) -> list[Words]:
    side, below = f"{sheet.side_mm:g}", f"{spec.code_at.y:g}"
    return [
        msg(
            "Print the stickers at 100% on matt white labels: {labels}, {side} mm square, {count} to a sheet. Try "
            "plain paper first, and hold it to the light over a sheet of labels.",
            labels=sheet.name,
            side=side,
            count=len(sheet.centres),
        ),
        msg(
            "Lay a card face up on the picture below, with its raised corner dot at the top right. Use the grey "
            "outlines to centre it, whatever its size."
        ),
        msg(
            "Take a sticker with that card's name. Stick it between the four red lines, with the name at the top. "
            "The middle of the code is then {below} mm below the middle of the card.",
            below=below,
        ),
        msg(
            "Never cover the braille: move the sticker up a little if it would. It does cover part of the raised "
            "picture, so press it flat. Put nothing on the back."
        ),
        msg("Give each box its own set of stickers. Print the discard and play tiles too, on plain card."),
    ]


def _template(example: Sticker, sheet: LabelSheet) -> Drawing:
    """At true size, about the card's centre. It has no real code, so that the page cannot pass for a card."""
    spec, label = example.spec, sheet.on_card(example.spec)
    right, foot = spec.width_mm / 2, spec.height_mm / 2
    side = spec.target_mm
    code = Rect(spec.code_at.x - side / 2, spec.code_at.y - side / 2, side, side, _SHADE)
    shapes: list[Shape] = [
        Rect(-right - gap, -foot - gap, 2 * (right + gap), 2 * (foot + gap), None, 3, _FAINT if gap else INK, 0.25)
        for gap in range(0, (_OUTLINES + 1) * _OUTLINE_GAP_MM, _OUTLINE_GAP_MM)
    ]
    for top in (-foot + 2, foot - 2 - _BRAILLE_MM):
        band = Rect(-right + 10, top, spec.width_mm - 20, _BRAILLE_MM, _SHADE, 1.5)
        shapes += [band, Text(msg("Braille: keep clear"), band.x + 1, top, band.width - 2, band.height, 3.6, INK)]
    return (
        *shapes,
        Circle(right - 5, -foot + 6.5, 1.5, INK),
        *_edges(label, right + _OUTLINES * _OUTLINE_GAP_MM + 10, foot + _OUTLINES * _OUTLINE_GAP_MM + 10),
        replace(label, stroke=_RED, stroke_width=0.6),
        example.name_on(label),
        code,
        Text(msg("The code"), code.x, code.y, side, side, 4.4, INK),
    )


def _edges(label: Rect, across_mm: float, down_mm: float) -> Iterator[Line]:
    """They run on beyond the largest card, which hides the rest of the picture."""
    yield from (Line(points((x, -down_mm), (x, down_mm)), _RED, 0.3) for x in (label.x, label.x + label.width))
    yield from (Line(points((-across_mm, y), (across_mm, y)), _RED, 0.3) for y in (label.y, label.y + label.height))
