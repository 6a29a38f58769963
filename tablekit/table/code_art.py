"""Drawing a card's code."""

from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from tablekit.geometry import Point, clamp
from tablekit.table.card import CODE_MODULES, FRAME_MODULES, QUIET_MODULES, TARGET_MODULES, CardSpec, code_modules
from tablekit.ui.drawing import Colour, Drawing, Grid, Group, Polygon, Rect
from tablekit.ui.palette import BLACK, WHITE, mix, rgb

_PALEST_GREY = 232  # of any colour inside a code's frame, so that it still counts as paper


def target(spec: CardSpec) -> Grid:
    """A card's code in its frame, for a drawing whose origin is the card's centre."""
    code = code_modules(spec.code_text)
    inset, last = FRAME_MODULES + QUIET_MODULES, TARGET_MODULES - 1

    def is_dark(row: int, column: int) -> bool:
        depth = min(row, column, last - row, last - column)
        return depth < FRAME_MODULES or (depth >= inset and code[row - inset][column - inset])

    rows = tuple(tuple(is_dark(row, column) for column in range(TARGET_MODULES)) for row in range(TARGET_MODULES))
    return Grid(spec.code_at.x - spec.target_mm / 2, spec.code_at.y - spec.target_mm / 2, spec.module_mm, rows, BLACK)


def pale(colour: Colour) -> Colour:
    """The deepest tint of a colour that may lie behind a code. All are equally light to a camera."""
    red, green, blue = rgb(colour)
    grey = 0.299 * red + 0.587 * green + 0.114 * blue
    return mix(colour, WHITE, max(0, (_PALEST_GREY - grey) / (255 - grey)))


def coloured_target(spec: CardSpec, picture: Drawing) -> Drawing:
    """A card's code as a framed picture. `picture` is in pale colours, about the middle of the code."""
    half = (CODE_MODULES / 2 + 0.5) * spec.module_mm
    inside = trimmed(picture, Rect(-half, -half, 2 * half, 2 * half, radius=1))
    return Group(inside, *spec.code_at), target(spec)


@lru_cache(maxsize=64)
def trimmed(drawing: Drawing, box: Rect) -> Drawing:
    """Its polygons are pressed into the box, whose corners may be round. Other shapes must fit already."""
    radius = box.radius

    def inside(point: Point) -> Point:
        core = Point(
            clamp(point.x, box.x + radius, box.x + box.width - radius),
            clamp(point.y, box.y + radius, box.y + box.height - radius),
        )
        beyond = core.distance(point)
        return point if beyond <= radius else core.towards(point, radius / beyond)

    return tuple(
        replace(shape, points=tuple(point for point, _ in groupby(map(inside, shape.points))))
        if isinstance(shape, Polygon)
        else shape
        for shape in drawing
    )
