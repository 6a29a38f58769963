"""The back and the tiles, which all editions share. Each has its origin at its centre, in millimetres."""

from tablekit.decks.rainbows import specs
from tablekit.table.card import CardSpec
from tablekit.table.code_art import target
from tablekit.ui.drawing import Colour, Drawing, Line, Rect, Text, points
from tablekit.ui.message import msg
from tablekit.ui.motifs import arrow, cloud, rainbow, star
from tablekit.ui.palette import BLACK, GOLD, INK, RAINBOW, WHITE, mix

TILE_NAMES = {specs.DISCARD_TILE.id: msg("Discard"), specs.PLAY_TILE.id: msg("Play here")}


def back() -> Drawing:
    sparks = ((-20, -32, 2), (17, -34, 1.4), (23, -24, 2.2), (-4, -35, 1.1), (-23, 28, 1.4), (22, 29, 1.8))
    return (
        Rect(-29, -41.5, 58, 83, INK, radius=3),
        *(star(x, y, size, GOLD, tips=4, waist=0.35) for x, y, size in sparks),
        *rainbow(0, -2, 23, 2),
        *cloud(-16, -2, 19, WHITE),
        *cloud(16, -2, 19, WHITE),
        Text(msg("Chasing Rainbows"), -24, 8, 48, 19, 8, WHITE),
        Text(msg("An unofficial tablekit card"), -26, 35, 52, 4, 2.3, mix(INK, WHITE, 0.7)),
    )


def tile(spec: CardSpec) -> Drawing:
    is_discard = spec is specs.DISCARD_TILE
    name = TILE_NAMES[spec.id]
    return (
        Rect(-29, -29, 58, 11.5, mix(RAINBOW[4 if is_discard else 3], WHITE, 0.5), radius=3),
        Text(name, -26, -28.8, 52, 11, 8.5, INK),
        Rect(17, -15.5, 12, 44.5, INK, radius=3),
        *_tile_marks(is_discard, GOLD, WHITE),
        target(spec),
    )


def tile_relief(spec: CardSpec) -> Drawing:
    return _tile_marks(spec is specs.DISCARD_TILE, BLACK, BLACK)


def _tile_marks(is_discard: bool, arrow_colour: Colour, card_colour: Colour) -> Drawing:
    """The arrow, and under it a stack of cards for the pile or one open card for play."""
    if is_discard:
        sign: Drawing = tuple(Line(points((19.8, y), (26.2, y)), card_colour, 0.9) for y in (15, 18, 21, 24))
    else:
        sign = (Rect(19.8, 15, 6.4, 9, None, 1, card_colour, 0.9),)
    return arrow(23.2, 0, 9.5, arrow_colour), *sign
