"""A box for a deck, with the quick-start in a QR code that any phone reads out."""

import segno

from tablekit.engine.game import Box
from tablekit.geometry import Point
from tablekit.printing.booklets import Style
from tablekit.printing.paper import sheets_pdf
from tablekit.ui.drawing import Drawing, Grid, Group, Line, Rect, Shape, Text, points
from tablekit.ui.language import Language
from tablekit.ui.message import Words, msg, sentences
from tablekit.ui.motifs import rainbow
from tablekit.ui.palette import BLACK, INK, PAPER, WHITE

_PLAY_MM = 3
_GLUE_MM, _TUCK_MM, _DUST_MM = 10, 16, 14
_HEADING_MM = 34
_QUIET_MODULES = 4
_LINE = "#8a86a8"


def tuckbox_pdf(name: Words, box: Box, style: Style, language: Language) -> bytes:
    width, height, depth = box.cover.width_mm + _PLAY_MM, box.cover.height_mm + _PLAY_MM, box.depth_mm
    back_x = width + 2 * depth
    # Saving ink would leave these as solid outlines along the folds, and a solid line means a cut.
    walls, lids = Rect(0, 0, back_x + width, height, INK), Rect(back_x, -depth, width, height + 2 * depth, INK)
    backgrounds = () if style.saves_ink else (walls, lids)
    art: Drawing = (
        *backgrounds,
        *(Group(_side(name, height, depth), x + depth / 2, height / 2, angle_deg=90) for x in (0, width + depth)),
        Group(box.cover.art(), depth + width / 2, height / 2),
        Group(_side(name, width, depth), back_x + width / 2, -depth / 2, angle_deg=180),
        Text(msg("Scan me to hear or read how to play"), back_x + 4, 3, width - 8, 13, 4.8, WHITE),
        Text(msg("An unofficial tablekit game"), back_x + 4, height - 10, width - 8, 6, 3, WHITE),
        Text(msg("glue"), 1 - _GLUE_MM, 0, _GLUE_MM - 2, height, 3, _LINE),
    )
    code = _code(language.say(box.quick_start), back_x + 2, 17, width - 4)
    room = style.paper.room
    length = back_x + width + _GLUE_MM
    flat = Group((*style.inked(art), *code, *_net(width, height, depth)), _GLUE_MM - length / 2, -height / 2)
    # A deep box fits the page only on its side.
    middle = (room.x + room.width / 2, room.y + (room.height + _HEADING_MM) / 2)
    net = Group((flat,), *middle, angle_deg=90 if length > room.width else 0)
    title = msg("{deck}: tuckbox", deck=name)
    making = msg(
        "Print on card. Cut along the solid lines, and score and fold the dotted ones. "
        "Glue the tab inside the far edge. Both ends tuck in."
    )
    advice = sentences(making, box.holds)
    words = Text(title, 20, room.y + 3, room.width - 27, 12, 8, INK), Text(advice, 20, 22, room.width - 27, 14, 4, INK)
    return sheets_pdf(title, style.paper, [(*words, net)], language)


def _side(name: Words, length: float, depth: float) -> Drawing:
    return *rainbow(-length / 2 + 12, 4, 8, 0.8), Text(name, -length / 2 + 22, -depth / 2, length - 26, depth, 7, WHITE)


def _code(text: str, x: float, y: float, side_mm: float) -> Drawing:
    # The mask is named, so that another version of the library draws the same code.
    matrix = segno.make_qr(text, error="m", encoding="utf-8", mask=2, boost_error=False).matrix
    cell = side_mm / (len(matrix) + 2 * _QUIET_MODULES)
    rows = tuple(tuple(map(bool, row)) for row in matrix)
    inset = _QUIET_MODULES * cell
    return Rect(x, y, side_mm, side_mm, PAPER, radius=2), Grid(x + inset, y + inset, cell, rows, BLACK)


def _net(width: float, height: float, depth: float) -> Drawing:
    """Left to right: tab, side, front, side, back. Both lids hinge on the back."""
    edges = (0, depth, depth + width, width + 2 * depth, 2 * (width + depth))
    shapes: list[Shape] = [
        Line(points((0, 0), (-_GLUE_MM, 4), (-_GLUE_MM, height - 4), (0, height)), _LINE, 0.3),
        Line(points((edges[4], 0), (edges[4], height)), _LINE, 0.3),
        *(dot for x in edges[:4] for dot in _dotted(Point(x, 0), Point(x, height))),
    ]
    for y, out in ((0, -1), (height, 1)):
        lid, tip = y + out * depth, y + out * (depth + _TUCK_MM)
        dust = [
            ((x, y), (x + 3, y + out * _DUST_MM), (x + depth - 3, y + out * _DUST_MM), (x + depth, y))
            for x in edges[0:3:2]
        ]
        left, right = edges[3:]
        tuck = ((left, lid), (left + 1, tip - out * 5), (left + 6, tip), (right - 6, tip), (right - 1, tip - out * 5))
        shapes.append(Line(points(*dust[0], *dust[1], *tuck, (right, lid), (right, y)), _LINE, 0.3))
        for start, end, level in ((0, depth, y), (edges[2], right, y), (left, right, lid)):
            shapes += _dotted(Point(start, level), Point(end, level))
    return tuple(shapes)


def _dotted(start: Point, end: Point) -> list[Line]:
    count = round(start.distance(end) / 2.5)
    return [
        Line(tuple(start.towards(end, (n + part) / count) for part in (0.35, 0.65)), _LINE, 0.25) for n in range(count)
    ]
