"""For a printer with one side: each face is joined to its back, to be folded and glued."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from tablekit.engine.game import Print
from tablekit.geometry import Point
from tablekit.printing.paper import Paper
from tablekit.printing.sheets import BLEED_MM, Placing, Sheet, capacity, lay_out, marks_round
from tablekit.ui.drawing import Rect, Shape

_CREASE = "#d0202a"


def folded_sheets(items: Sequence[Print], prints: Mapping[str, Print], paper: Paper) -> list[Sheet]:
    faces = {item.id: item for item in items}
    sheets = []
    for sheet in lay_out([_opened_out(item, paper) for item in items], paper):
        grids = []
        marks: list[Shape] = [*sheet.marks]
        for grid in sheet.grids:
            halves = [_halves(placing, faces[placing.item.id], prints) for placing in grid]
            grids.append(tuple(half for pair in halves for half in pair))
            marks += [pair[0].outline() for pair in halves]
            creases = [(pair[0].at.towards(pair[1].at, 0.5), _is_side_by_side(*pair)) for pair in halves if pair[1:]]
            xs = {round(middle.x, 2) for middle, is_upright in creases if is_upright}
            ys = {round(middle.y, 2) for middle, is_upright in creases if not is_upright}
            marks += marks_round(grid, xs, ys, _CREASE)
        sheets.append(Sheet(tuple(grids), tuple(marks)))
    return sheets


def _opened_out(face: Print, paper: Paper) -> Print:
    """The room for both sides. They hinge at the side or at the foot, whichever takes fewer sheets."""
    if not face.back_id:
        return face
    hinges = (replace(face, width_mm=2 * face.width_mm), replace(face, height_mm=2 * face.height_mm))
    return max(hinges, key=lambda both: capacity(both.width_mm, both.height_mm, paper))


def _halves(both: Placing, face: Print, prints: Mapping[str, Print]) -> tuple[Placing, ...]:
    if not face.back_id:
        return (both,)
    to_back = Point(both.item.width_mm - face.width_mm, both.item.height_mm - face.height_mm).times(0.5)
    # A back that folds up from the foot is printed upside down, so that the card's two sides share a top.
    back_angle_deg = both.angle_deg + (180 if to_back.y else 0)
    to_back = to_back.turned(both.angle_deg)
    halves = (
        Placing(face, both.at.minus(to_back), both.angle_deg),
        Placing(prints[face.back_id], both.at.plus(to_back), back_angle_deg),
    )
    return tuple(replace(half, clip=_up_to_crease(half, both.at)) for half in halves)


def _is_side_by_side(face: Placing, back: Placing) -> bool:
    return abs(face.at.x - back.at.x) > abs(face.at.y - back.at.y)


def _up_to_crease(half: Placing, crease: Point) -> Rect:
    """Bleed on three sides. On the fourth, a face's colour would run on to its back."""
    box = half.box(BLEED_MM)
    dx, dy = (round(part / half.at.distance(crease)) * BLEED_MM for part in crease.minus(half.at))
    return Rect(box.x + max(0, -dx), box.y + max(0, -dy), box.width - abs(dx), box.height - abs(dy))
