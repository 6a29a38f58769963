"""Raised pictures and corner dots, as black line art for swell paper."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tablekit.engine.game import Caption, Deck
from tablekit.geometry import Point
from tablekit.printing.paper import Paper, sheets_pdf
from tablekit.printing.touch.blocks import Block, flow, paragraph
from tablekit.ui.catalogues import language
from tablekit.ui.drawing import Circle, Drawing, Group, Line, Polygon, Rect, Shape, Text
from tablekit.ui.message import msg

# Only black swells in the fuser, so anything drawn in this colour stays flat.
FLAT = "#1f9fe0"
_MARGIN_MM = 1
_NAME_MM = 3.6
_NARROWEST_MM = 20


@dataclass(frozen=True)
class Relief:
    """One raised part of a card. Each is cut out alone, since swell paper is opaque."""

    shapes: Drawing
    box: Rect  # on the card


def pieces_of(relief: Drawing) -> list[Relief]:
    pieces: list[Relief] = []
    for shape in relief:
        touching = [piece for piece in pieces if overlap(piece.box, _box((shape,)))]
        shapes = (*(part for piece in touching for part in piece.shapes), shape)
        pieces = [*(piece for piece in pieces if piece not in touching), Relief(shapes, _box(shapes))]
    return pieces


def overlap(first: Rect, second: Rect) -> bool:
    return -first.width < first.x - second.x < second.width and -first.height < first.y - second.y < second.height


def reliefs_pdf(deck: Deck, paper: Paper, scale: float = 1) -> bytes:
    """Each booklet starts a page, as swell paper is dear and few tables need every set."""
    advice = msg(
        "Print on swell paper and pass it through the fuser. Cut along the blue lines. Stick each picture over the "
        "printed one, and each dot on the one near its card's top right corner. Stick nothing on a back."
    )
    pages: list[Drawing] = []
    for booklet in deck.booklets:
        captions = (deck.captions[card_id] for card_id in booklet.print_ids if card_id in deck.captions)
        if blocks := [_block(caption, caption.relief(), scale) for caption in captions if caption.relief]:
            heading = paragraph(booklet.title, paper, 6, 5, FLAT), paragraph(advice, paper, 9, 3.2, FLAT)
            pages += flow((*heading, *blocks), paper)
    return sheets_pdf(msg("{deck}: raised pictures", deck=deck.name), paper, pages, language())


def _block(caption: Caption, relief: Drawing, scale: float) -> Block:
    shapes: list[Shape] = []
    x = 0.0
    pieces = pieces_of(relief)
    for piece in pieces:
        box = piece.box
        edge = Rect(box.x, box.y, box.width, box.height, stroke=FLAT, stroke_width=0.15)
        shapes.append(Group((edge, *piece.shapes), x - box.x, _NAME_MM - box.y))
        x += box.width
    width, height = max(x, _NARROWEST_MM), _NAME_MM + max(piece.box.height for piece in pieces)
    shapes.append(Text(caption.name, 0, 0, width, _NAME_MM, 2.6, FLAT, "left"))
    return Block(width * scale, height * scale, (Group(tuple(shapes), scale=scale),))


def _box(drawing: Drawing) -> Rect:
    reaches = list(_reaches(drawing))
    left, top = (min(at[axis] - reach for at, reach in reaches) - _MARGIN_MM for axis in (0, 1))
    right, bottom = (max(at[axis] + reach for at, reach in reaches) + _MARGIN_MM for axis in (0, 1))
    return Rect(left, top, right - left, bottom - top)


def _reaches(drawing: Iterable[Shape]) -> Iterator[tuple[Point, float]]:
    """The points that bound line art, each with how far the ink spreads from it."""
    for shape in drawing:
        match shape:
            case Line():
                yield from ((point, shape.width / 2) for point in shape.points)
            case Polygon():
                yield from ((point, 0) for point in shape.points)
            case Circle():
                yield Point(shape.x, shape.y), shape.radius + shape.stroke_width / 2
            case Rect():
                corners = (Point(shape.x + dx, shape.y + dy) for dx in (0, shape.width) for dy in (0, shape.height))
                yield from ((corner, shape.stroke_width / 2) for corner in corners)
            case Group():
                for (x, y), reach in _reaches(shape.shapes):
                    at = Point(x * shape.squeeze, y).times(shape.scale).turned(shape.angle_deg)
                    yield at.plus(Point(shape.x, shape.y)), reach * shape.scale
            case _:
                raise TypeError(f"A relief is line art, and cannot hold a {type(shape).__name__}.")
