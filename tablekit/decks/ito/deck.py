"""Everything in the ito box."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from tablekit.decks.ito import art, first_edition, numbers, specs
from tablekit.decks.ito.captions import CAPTIONS
from tablekit.decks.ito.topics import PER_CARD
from tablekit.engine.game import Booklet, Box, Deck, Print
from tablekit.engine.topic import Topic
from tablekit.table.card import CardSpec
from tablekit.ui.message import msg
from tablekit.ui.palette import HUES

CRYSTALS_PER_HUE = 4
_TOPIC_BACK = "ito/topic-back"

_QUICK_START = msg(
    "ito. Everyone draws a secret number from 1 to 100. Choose a topic, such as big animals, and describe your number "
    "with it: an ant is low, a whale is high. Never say the number. Lay your card face down in the row, low near the "
    "zero tile, and put your crystal on it. Talk, and move the cards until you agree. Then turn them over from the "
    "tile. A card below an earlier one is an out. With no outs, you all win."
)


def _size(spec: CardSpec) -> tuple[str, float, float]:
    return spec.id, spec.width_mm, spec.height_mm


_NUMBERS = [
    Print(*_size(spec), partial(first_edition.number_face, n), specs.BACK.id) for n, spec in specs.NUMBERS.items()
]
_TILES = [Print(*_size(spec), partial(art.zero_tile, team)) for team, spec in specs.ZERO.items()]
_TOPICS = [Print(*_size(spec), partial(art.topic_card, n), _TOPIC_BACK) for n, spec in specs.TOPICS.items()]
_OATH = Print(*_size(specs.OATH), art.oath_card, _TOPIC_BACK)
_CRYSTALS = [Print(f"ito/crystal-{hue.id}", 12, 12, partial(art.crystal_token, hue)) for hue in HUES]
_FRAME = Print("ito/frame", 112, 122, art.topic_frame)
_BACKS = [Print(*_size(specs.BACK), first_edition.number_back), Print(_TOPIC_BACK, 63, 88, art.topic_back)]


def _ids(prints: list[Print], copies: int = 1) -> tuple[str, ...]:
    return tuple(item.id for item in prints) * copies


_FIRST_EDITION = Deck(
    id="ito",
    name=msg("ito"),
    specs=specs.SPECS,
    prints={item.id: item for item in (*_NUMBERS, *_TILES, *_TOPICS, _OATH, *_CRYSTALS, _FRAME, *_BACKS)},
    booklets=(
        Booklet("numbers", msg("ito: number cards"), _ids(_NUMBERS)),
        Booklet("topics", msg("ito: topic cards and the oath"), _ids([*_TOPICS, _OATH])),
        Booklet(
            "tiles",
            msg("ito: zero tiles, crystals and frame"),
            (*_ids(_TILES), _FRAME.id, *_ids(_CRYSTALS, CRYSTALS_PER_HUE)),
        ),
    ),
    captions=CAPTIONS,
)
DECK = replace(
    _FIRST_EDITION,
    prints={
        **_FIRST_EDITION.prints,
        **{
            spec.id: Print(*_size(spec), partial(numbers.face, n), specs.BACK.id, partial(numbers.plain_face, n))
            for n, spec in specs.NUMBERS.items()
        },
        specs.BACK.id: Print(*_size(specs.BACK), numbers.back, plain_art=numbers.plain_back),
    },
    # Two stacks of numbers lie side by side on a topic card, with room on top for a layer of crystals.
    box=Box(
        Print("ito/cover", 63, 88, numbers.cover),
        36,
        _QUICK_START,
        msg("It holds the numbers in two stacks, the topic cards, the zero tiles and the crystals."),
    ),
    earlier=_FIRST_EDITION,
)


def pack_cards(pack: Sequence[Topic]) -> list[Print]:
    """A café's topics, on cards that shuffle in with the kit's own."""
    size = specs.OATH.width_mm, specs.OATH.height_mm
    hands = (pack[start : start + PER_CARD] for start in range(0, len(pack), PER_CARD))
    return [
        Print(f"ito/pack-{n}", *size, partial(art.plain_topic_card, hand), _TOPIC_BACK)
        for n, hand in enumerate(hands, 1)
    ]
