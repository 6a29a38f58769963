"""The cards of ito, as the camera knows them. This is a stored format: nothing here may change."""

from tablekit.geometry import Point
from tablekit.table.card import CardSpec, Role

HIGHEST = 100
TOPIC_CARDS = 20


def _tile(letter: str) -> CardSpec:
    return CardSpec(f"ito/zero-{letter}", Role.TILE, f"ITO ZERO {letter.upper()}", 63, 63, Point(-6.5, 0), 1.4)


def _notice(name: str, code_text: str) -> CardSpec:
    return CardSpec(f"ito/{name}", Role.NOTICE, code_text, 63, 88, Point(10, 22.5), 1.2)


NUMBERS = {n: CardSpec(f"ito/{n}", Role.FACE, f"ITO {n}", 44, 63, Point(0, 9.5), 1.25) for n in range(1, HIGHEST + 1)}
# The back's code lies over the face's numeral, where it hides what might show through the paper.
BACK = CardSpec("ito/back", Role.BACK, "ITO BACK", 44, 63, Point(0, -9.5), 1.25, crystal_at=Point(0, 20.5))
ZERO = {"a": _tile("a"), "b": _tile("b")}
TOPICS = {n: _notice(f"topic-{n}", f"TOPIC {n}") for n in range(1, TOPIC_CARDS + 1)}
OATH = _notice("oath", "ITO OATH")

SPECS = (*NUMBERS.values(), BACK, *ZERO.values(), *TOPICS.values(), OATH)
NUMBER_OF = {spec.id: number for number, spec in NUMBERS.items()}
TOPIC_CARD_OF = {spec.id: number for number, spec in TOPICS.items()}
