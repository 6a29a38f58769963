"""A small plan of the table as the camera sees it. It shows where cards lie and which count, never their faces."""

from tablekit.engine.referee import Plan
from tablekit.geometry import Point, clamp
from tablekit.table.card import Role
from tablekit.table.scene import Scene, Sight
from tablekit.ui.drawing import Circle, Drawing, Line, Polygon, Rect, Shape, Text
from tablekit.ui.message import msg
from tablekit.ui.motifs import cross
from tablekit.ui.palette import BAD, CREAM, GOLD, PANEL, RULE, mix

AREA = Rect(634, 11, 150, 86, PANEL, 8)
_PATH_MM = 56
_PATH = mix(PANEL, RULE, 0.5)


def diagram(scene: Scene, plan: Plan) -> Drawing:
    if scene.is_blind:
        return AREA, Text(msg("No camera"), AREA.x + 6, AREA.y, AREA.width - 12, AREA.height, 20, BAD)
    xs, ys = [corner.x for corner in scene.outline], [corner.y for corner in scene.outline]
    left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
    middle = Point((left + right) / 2, (top + bottom) / 2)
    scale = min((AREA.width - 8) / max(1, right - left), (AREA.height - 8) / max(1, bottom - top))
    centre = Point(AREA.x + AREA.width / 2, AREA.y + AREA.height / 2)

    def on_plan(place: Point) -> Point:
        # Rounded, so that a still table gives the same drawing and is not painted again.
        x, y = place.minus(middle).times(scale).plus(centre)
        return Point(round(x * 2) / 2, round(y * 2) / 2)

    def in_view(place: Point) -> Point:
        return Point(clamp(place.x, left + 30, right - 30), clamp(place.y, top + 30, bottom - 30))

    shapes: list[Shape] = [AREA]
    shapes += (Line(tuple(on_plan(in_view(at)) for at in path), _PATH, round(_PATH_MM * scale)) for path in plan.paths)
    for card in (card for card in scene.cards if card.sight is not Sight.COVERED or card.key in plan.counted):
        half = Point(card.spec.width_mm / 2, card.spec.height_mm / 2)
        corners = (
            Point(x * half.x, y * half.y).turned(card.angle_deg) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))
        )
        colour = GOLD if card.spec.role is Role.TILE else CREAM if card.key in plan.counted else RULE
        shapes.append(Polygon(tuple(on_plan(corner.plus(card.at)) for corner in corners), colour))
    for thing in scene.unread:
        shapes += [Circle(*on_plan(thing.at), 7, BAD), *cross(*on_plan(thing.at), 9, PANEL)]
    return tuple(shapes)
