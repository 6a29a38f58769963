"""The faces of the first edition, kept as they were so that a lost card can be printed to match its deck."""

from tablekit.decks.rainbows import specs
from tablekit.decks.rainbows.icons import COLOUR_OF, icon, outlines
from tablekit.decks.rainbows.names import LABELS
from tablekit.table.code_art import target
from tablekit.ui.drawing import Circle, Drawing, Group, Line, Rect, Shape, Text, points
from tablekit.ui.motifs import cloud, emblem, star
from tablekit.ui.palette import BLACK, HUES, INK, WHITE, mix

_PICTURE_Y, _PICTURE_SCALE = -22, 0.5
_CORNER_MARK = (25, -37.4)


def face(card_id: str) -> Drawing:
    """An action card has dark bands, so that it stands out from afar."""
    kind = specs.KIND_BY_ID[card_id]
    heading, name = LABELS[kind]
    tint = mix(COLOUR_OF[kind], WHITE, 0.8)
    band, lettering = (INK, WHITE) if kind in specs.ACTIONS else (mix(COLOUR_OF[kind], WHITE, 0.5), INK)
    return (
        Rect(-29, -41.5, 58, 30.5, tint, radius=3),
        Rect(-29, -41.5, 58, 8.2, band, radius=3),
        Text(heading, -19, -41.3, 38, 7.8, 6.8, lettering),
        Circle(*_CORNER_MARK, 1.9, lettering),
        # A fanned hand shows only this corner.
        Circle(-24.6, -37.4, 3.6, WHITE),
        Group(icon(kind), -24.6, -37.4, 0.135),
        *(shape for side in (-1, 1) for shape in cloud(side * 20.5, -20 + side * 3, 12, WHITE)),
        Group(icon(kind), 0, _PICTURE_Y, _PICTURE_SCALE),
        *_margins(kind),
        Rect(-29, 31, 58, 10.5, band, radius=3),
        Text(name, -24, 30.8, 48, 9.6, 9, lettering),
        *(Circle(26.3, 38.8 - 1.7 * dot, 0.5, lettering) for dot in range(specs.SET_BY_ID[card_id])),
        target(specs.FACES[card_id]),
    )


def _margins(kind: str) -> Drawing:
    """Beside the code: the cards of this one's combo, as a reminder of what to collect."""
    shapes: list[Shape] = []
    for x in (-25.2, 25.2):
        if kind in (*specs.COLOURS, specs.WILD):
            for place, hue in enumerate(HUES):
                is_own = kind in (hue.id, specs.WILD)
                colour = hue.colour if is_own else mix(hue.colour, WHITE, 0.5)
                shapes.append(emblem(hue.shape, x, -6.8 + 5.6 * place, 2.5 if is_own else 1.5, colour))
        elif kind in specs.ACTIONS:
            shapes += (star(x, y, 2.6, COLOUR_OF[kind], tips=4, waist=0.4) for y in (-1, 10, 21))
        else:
            pair = specs.CORES if kind in specs.CORES else specs.LEGENDS
            shapes += (Group(icon(each), x, y, 0.17) for each, y in zip(pair, (2, 18), strict=True))
            shapes += (Line(points((x - dx, 10 - dy), (x + dx, 10 + dy)), INK, 0.6) for dx, dy in ((1.4, 0), (0, 1.4)))
    return tuple(shapes)


def face_relief(kind: str) -> Drawing:
    return Group(outlines(kind, BLACK, 1.6), 0, _PICTURE_Y, _PICTURE_SCALE), Circle(*_CORNER_MARK, 1.2, BLACK)
