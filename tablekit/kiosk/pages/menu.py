"""Draws a menu: a list or a grid, which scrolls to keep the marked choice in sight."""

import math
from dataclasses import replace

from tablekit.kiosk.flow.open_menu import OpenMenu
from tablekit.kiosk.pages.common import MARGIN, STAGE_TOP
from tablekit.ui import page
from tablekit.ui.drawing import ANY_SIZE, Drawing, Group, Rect, Shape, Text
from tablekit.ui.menu import Choice
from tablekit.ui.page import Spot
from tablekit.ui.palette import CREAM, GOLD, INK, MUTED, PANEL, RULE

_GAP = 6
_LOWEST, _LOWEST_WITH_DETAIL, _TALLEST = 44, 54, 76


def menu_body(opened: OpenMenu, bottom: float, is_large: bool) -> tuple[Drawing, tuple[Spot, ...]]:
    choices, columns = opened.choices(), opened.menu.columns
    rows = math.ceil(len(choices) / columns)
    start = bottom - 56 * rows if opened.menu.text else STAGE_TOP
    room = bottom - start + _GAP
    zoom = 1.35 if is_large else 1
    lowest = _LOWEST_WITH_DETAIL if any(choice.detail or choice.translation for choice in choices) else _LOWEST
    shown = min(rows, max(1, int(room // (lowest * zoom + _GAP))))
    pitch = min(_TALLEST * zoom + _GAP, room // shown)
    first = max(0, min(rows - shown, opened.marked // columns - shown // 2))
    width = (page.WIDTH - 2 * MARGIN + _GAP - (14 if shown < rows else 0)) // columns

    shapes: list[Shape] = []
    if opened.menu.text:
        box = (MARGIN, STAGE_TOP, page.WIDTH - 2 * MARGIN, start - STAGE_TOP - _GAP)
        shapes.append(Text(opened.menu.text, *box, 32, CREAM, "left", ANY_SIZE))
    spots = []
    for index in range(first * columns, min(len(choices), (first + shown) * columns)):
        row, column = divmod(index, columns)
        is_marked = index == opened.marked
        top = start + (row - first) * pitch
        area = Rect(MARGIN + column * width, top, width - _GAP, pitch - _GAP, GOLD if is_marked else PANEL, 14)
        shapes += [
            area,
            *_choice(choices[index], area, is_marked, columns > 1, zoom if columns == 1 else 1.1 if is_large else 1),
        ]
        spots.append(Spot(area, index))
    if shown < rows:
        track = shown * pitch - _GAP
        x = page.WIDTH - MARGIN - 8
        shapes.append(Rect(x, STAGE_TOP, 8, track, PANEL, 4))
        shapes.append(Rect(x, STAGE_TOP + track * first / rows, 8, track * shown / rows, RULE, 4))
    return tuple(shapes), tuple(spots)


def _choice(choice: Choice, area: Rect, is_marked: bool, is_in_grid: bool, zoom: float) -> Drawing:
    strong, soft, accent = (INK, INK, INK) if is_marked else (CREAM, MUTED, GOLD)
    inset = 8 if is_in_grid else 18
    left, width = area.x + inset, area.width - 2 * inset
    shapes: list[Shape] = []
    if choice.picture:
        size = min(area.height - 8, 56)
        shapes.append(Group(choice.picture, left + size / 2, area.y + area.height / 2, round(size / 40, 2)))
        left, width = left + size + 8, width - size - 8
    top, height = area.y + 2, area.height - 4
    if choice.value:
        width -= 200
        shapes.append(Text(choice.value, left + width, top, 200, height, 30 * zoom, accent, "right"))
    if detail := choice.translation or choice.detail:
        split = area.height * 0.58
        shapes.append(Text(choice.label, left, top, width, split, 28 * zoom, strong, "left", ANY_SIZE))
        shapes.append(Text(detail, left, area.y + split, width, area.height * 0.36, 19 * zoom, soft, "left", ANY_SIZE))
    else:
        label = Text(choice.label, left, top, width, height, 30 * zoom, strong, "left", ANY_SIZE)
        shapes.append(replace(label, align="centre") if is_in_grid and not choice.picture else label)
    return tuple(shapes)
