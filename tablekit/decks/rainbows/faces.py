"""The faces of Chasing Rainbows. Each has its origin at the centre of its card, in millimetres."""

from functools import cache

from tablekit.decks.rainbows import specs
from tablekit.decks.rainbows.icons import COLOUR_OF, icon, outlines
from tablekit.decks.rainbows.names import MEANINGS, NAMES
from tablekit.geometry import Point
from tablekit.table.card import CardSpec
from tablekit.table.code_art import coloured_target, pale, target, trimmed
from tablekit.ui.drawing import Circle, Colour, Drawing, Grid, Group, Polygon, Rect, Shape, Text, points
from tablekit.ui.message import Message, msg
from tablekit.ui.motifs import arc, emblem, rainbow
from tablekit.ui.palette import BLACK, GOLD, HUES, INK, PAPER, RAINBOW, WHITE, mix

_BODY = Rect(-29, -41.5, 58, 83, radius=3)
_PICTURE_Y, _PICTURE_SCALE = -21.4, 0.43
_DOT = (25.2, -16.6)  # below the right corner's code and picture
_CLOUD_HALF_MM = 21  # leaves the white that the camera needs round the code's frame
_RAYS = 24
# Actions and Night are dark, so that they stand out from afar.
_DARK_SKIES = {
    specs.BLOCK: "#27356e",
    specs.DOUBLE: "#12484f",
    specs.FOG: "#43345f",
    specs.STORM: "#262447",
    specs.WIND: "#17406b",
    specs.NIGHT: "#2d2370",
}
_COMBOS: dict[str, Message] = {
    **dict.fromkeys(specs.CORES, msg("Sun + Rain = Core")),
    **dict.fromkeys(specs.LEGENDS, msg("Day + Night = Legend")),
}


def sky_of(kind: str) -> Colour:
    return _DARK_SKIES.get(kind, COLOUR_OF[kind])


def face(card_id: str, is_plain: bool = False) -> Drawing:
    """The picture rises like a sun from the cloud that holds the code. A plain face has no sky, to save ink."""
    kind, spec = specs.KIND_BY_ID[card_id], specs.FACES[card_id]
    is_dark = kind in _DARK_SKIES or kind in ("red", "indigo", "violet")
    lettering = WHITE if is_dark and not is_plain else INK
    return (
        *(() if is_plain else (*_sky(kind), *_cloud(spec))),
        *_corners(spec, kind),
        Text(NAMES[kind], -16.8, -40.9, 33.6, 7.2, 5 if kind in specs.ACTIONS else 6.2, lettering),
        Group(icon(kind), 0, _PICTURE_Y, _PICTURE_SCALE),
        Circle(*_DOT, 1.5, lettering),
        *_foot(kind, lettering),
        *(Circle(26.8, 29 - 1.5 * dot, 0.45, lettering) for dot in range(specs.SET_BY_ID[card_id])),
        *((target(spec),) if is_plain else coloured_target(spec, _behind_code(kind))),
    )


def face_relief(kind: str) -> Drawing:
    return Group(outlines(kind, BLACK, 1.6), 0, _PICTURE_Y, _PICTURE_SCALE), Circle(*_DOT, 1.2, BLACK)


@cache
def _sky(kind: str) -> Drawing:
    sky = sky_of(kind)
    light = mix(sky, WHITE, 0.13 if kind in _DARK_SKIES else 0.24)
    colours = [mix(colour, WHITE, 0.25) for colour in RAINBOW] if kind == specs.WILD else [light, sky]
    count = 3 * len(RAINBOW) if kind == specs.WILD else _RAYS
    rays = tuple(
        _ray(index, count, colour) for index in range(count) if (colour := colours[index % len(colours)]) != sky
    )
    return (
        Rect(_BODY.x, _BODY.y, _BODY.width, _BODY.height, sky, _BODY.radius),
        Group(rays),
        Circle(0, _PICTURE_Y + 0.7, 11.9, mix(COLOUR_OF[kind], WHITE, 0.84)),
    )


def _ray(index: int, count: int, colour: Colour) -> Polygon:
    """From behind the picture to the edge of the sky."""
    middle = Point(0, _PICTURE_Y + 0.7)
    ways = (Point(1, 0).turned(90 + (index - 0.5 + step / 8) * 360 / count) for step in range(9))
    ends = []
    for way in ways:
        down_mm = _BODY.height / 2 - (middle.y if way.y > 0 else -middle.y)
        reach = min(_BODY.width / 2 / max(abs(way.x), 1e-6), down_mm / max(abs(way.y), 1e-6))
        ends.append(middle.plus(way.times(reach)))
    (ray,) = trimmed((Polygon((middle, *ends), colour),), _BODY)
    assert isinstance(ray, Polygon)
    return ray


def _cloud(spec: CardSpec) -> Drawing:
    half, y = _CLOUD_HALF_MM, spec.code_at.y
    puffs = ((17, -19.6, 4.9), (10, -20, 3.6), (20, -12.5, 4.6), (19.6, -4, 5.6), (20, 4.6, 4.6), (19.8, 11.4, 5.4))
    return (
        Rect(-half, y - half, 2 * half, 2 * half, PAPER),
        *(Circle(side * x, y + dy, radius, PAPER) for side in (-1, 1) for x, dy, radius in puffs),
        *(Circle(side * 20.5, y + 17.5, 3.5, PAPER) for side in (-1, 1)),
    )


def _corners(spec: CardSpec, kind: str) -> Drawing:
    """All that a fanned hand shows: a code for a phone, and a picture for the eye."""
    shapes: list[Shape] = []
    for code in spec.corner_codes:
        side, half = (1 if code.at.x > 0 else -1), code.side_mm / 2
        edge = ((30, -42.5), *arc(15, -38.5, 3, 270, 360), *arc(22, -24.4, 4, 180, 90))
        tab = points(*edge, *arc(26, -17.4, 3, 270, 360), (30, -17.4))
        shapes += [
            Polygon(tuple(Point(side * x, y) for x, y in (tab[0], Point(15, -42.5), *tab[1:])), PAPER),
            Grid(code.at.x - half, code.at.y - half, code.module_mm, code.rows, BLACK),
            Group(icon(kind), side * 24.5, -26.2, 0.215),
        ]
    return tuple(shapes)


def _foot(kind: str, lettering: Colour) -> Drawing:
    """What an action does, or the combo that any other card belongs to."""
    if kind in specs.ACTIONS:
        return (Text(MEANINGS[kind], -26.5, 31.8, 53, 8.9, 3.3, lettering),)
    if kind in _COMBOS:
        return (Text(_COMBOS[kind], -25, 32.2, 50, 8, 4.6, lettering),)
    shapes: list[Shape] = []
    for place, hue in enumerate(HUES):
        x, is_own = 7.2 * (place - 3), kind == hue.id
        radius = 4 if is_own else 3 if kind == specs.WILD else 2.6
        shapes += Circle(x, 36.2, radius, PAPER), emblem(hue.shape, x, 36.2, radius * 0.7, hue.colour)
    return tuple(shapes)


def _behind_code(kind: str) -> Drawing:
    colours = (
        [pale(colour) for colour in RAINBOW]
        if kind in (*specs.COLOURS, specs.WILD)
        else [pale(GOLD if kind in (*specs.ACTIONS, specs.NIGHT) else COLOUR_OF[kind]), WHITE] * 3
    )
    return rainbow(0, 17, 33, 3.6, colours)
