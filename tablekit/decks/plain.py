"""A deck of plain cards, for a game that brings its own."""

from collections.abc import Mapping
from functools import partial

from tablekit.engine.game import Booklet, Caption, Deck, Print
from tablekit.geometry import Point
from tablekit.table.card import CardSpec, Role
from tablekit.table.code_art import target
from tablekit.ui.drawing import Drawing, Rect, Text
from tablekit.ui.message import Message, Words
from tablekit.ui.palette import CREAM, INK, NIGHT

_WIDTH_MM, _HEIGHT_MM = 63, 88


def plain_deck(id: str, name: Message, code: str, cards: Mapping[int, Words]) -> Deck:
    """Card 7 gets the id `ID/7` and the printed code `CODE 7`. A code is at most ten capitals, digits and spaces."""
    specs = {
        n: CardSpec(f"{id}/{n}", Role.FACE, f"{code} {n}", _WIDTH_MM, _HEIGHT_MM, Point(0, 16), 1.4) for n in cards
    }
    back = Print(f"{id}/back", _WIDTH_MM, _HEIGHT_MM, partial(_back, name))
    faces = [
        Print(spec.id, _WIDTH_MM, _HEIGHT_MM, partial(_face, spec, cards[n]), back.id) for n, spec in specs.items()
    ]
    return Deck(
        id,
        name,
        tuple(specs.values()),
        {each.id: each for each in (*faces, back)},
        (Booklet("cards", name, tuple(each.id for each in faces)),),
        {spec.id: Caption(cards[n], name) for n, spec in specs.items()},
    )


def _face(spec: CardSpec, label: Words) -> Drawing:
    return Text(label, -27, -39, 54, 30, 20, INK), target(spec)


def _back(name: Words) -> Drawing:
    return Rect(-27, -39.5, 54, 79, NIGHT, 3), Text(name, -24, -20, 48, 40, 10, CREAM)
