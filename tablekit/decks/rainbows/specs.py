"""The cards of Chasing Rainbows, as the camera knows them. This is a stored format: nothing here may change.

In moves the card `rainbows/red-4` is `red-4`, and its kind is `red`. A card entered with the buttons has only a kind.
"""

from tablekit.decks.rainbows.corner_words import CORNER_WORDS
from tablekit.geometry import Point
from tablekit.table.card import CardSpec, CornerCode, Role

SETS = 3
WIDTH_MM, HEIGHT_MM = 63, 88

COLOURS = ("red", "orange", "yellow", "green", "blue", "indigo", "violet")
WILD, RAIN, SUN, DAY, NIGHT = "wild", "rain", "sun", "day", "night"
BLOCK, DOUBLE, FOG, STORM, WIND = "cloud-block", "double-draw", "fog-skip", "storm-shuffle", "wind-trade"
CORES, LEGENDS = (SUN, RAIN), (DAY, NIGHT)
ACTIONS = (BLOCK, DOUBLE, FOG, STORM, WIND)
KINDS = (*COLOURS, WILD, RAIN, SUN, *LEGENDS, *ACTIONS)
PER_SET = dict.fromkeys(KINDS, 3) | {WILD: 4, DAY: 1, NIGHT: 1}

_CODE_WORDS = {BLOCK: "BLOCK", DOUBLE: "DRAW TWO", FOG: "SKIP", STORM: "SHUFFLE", WIND: "TRADE"}


def card_id(kind: str, copy: int) -> str:
    return f"rainbows/{kind}-{copy}"


def in_set(number: int) -> tuple[str, ...]:
    """The ids of the 48 cards of set 1, 2 or 3."""
    return tuple(
        card_id(kind, (number - 1) * count + copy) for kind, count in PER_SET.items() for copy in range(1, count + 1)
    )


def _face(kind: str, copy: int, words: tuple[int, int]) -> CardSpec:
    text = f"{_CODE_WORDS.get(kind, kind.upper())} {copy}"
    corners = tuple(CornerCode(word, Point(x, -37), 1) for word, x in zip(words, (-24.5, 24.5), strict=True))
    # The code lies near the middle, where the next card on a pile is sure to cover it.
    return CardSpec(card_id(kind, copy), Role.FACE, text, WIDTH_MM, HEIGHT_MM, Point(0, 10), 1.2, corner_codes=corners)


def _tile(name: str) -> CardSpec:
    return CardSpec(f"rainbows/{name}", Role.TILE, name.upper(), 63, 63, Point(-6, 5.5), 1.3)


_COPIES = [(kind, copy) for kind, count in PER_SET.items() for copy in range(1, SETS * count + 1)]
FACES = {card_id(*copy): _face(*copy, words) for copy, words in zip(_COPIES, CORNER_WORDS, strict=True)}
KIND_BY_ID = {card_id(kind, copy): kind for kind, copy in _COPIES}
SET_BY_ID = {face_id: number for number in range(1, SETS + 1) for face_id in in_set(number)}
DISCARD_TILE, PLAY_TILE = _tile("discard"), _tile("play")
BACK_ID = "rainbows/back"

SPECS = (*FACES.values(), DISCARD_TILE, PLAY_TILE)

# By the names that moves use.
KIND = {f"{kind}-{copy}": kind for kind, copy in _COPIES} | {kind: kind for kind in KINDS}


def is_copy(card: str) -> bool:
    """Whether the camera read it, so that it is known by more than its kind."""
    return card != KIND[card]


def name_of(face_id: str) -> str:
    return face_id.removeprefix("rainbows/")


def id_of(card: str) -> str:
    return f"rainbows/{card}"
