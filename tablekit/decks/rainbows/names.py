"""What each kind of card is called, and what it is for."""

from collections.abc import Iterable

from tablekit.decks.rainbows import specs
from tablekit.decks.rainbows.specs import COLOURS, KIND
from tablekit.ui.message import Message, Words, listed, msg, player_name, plural
from tablekit.ui.palette import HUES

NAMES: dict[str, Message] = {
    **{hue.id: hue.name for hue in HUES},
    specs.WILD: msg("Wild"),
    specs.SUN: msg("Sun"),
    specs.RAIN: msg("Rain"),
    specs.DAY: msg("Day"),
    specs.NIGHT: msg("Night"),
    specs.BLOCK: msg("Cloud Block"),
    specs.DOUBLE: msg("Double Draw"),
    specs.FOG: msg("Fog Skip"),
    specs.STORM: msg("Storm Shuffle"),
    specs.WIND: msg("Wind Trade"),
}

# The braille along the top and the foot: the class and the name, or an action's name, which takes both lines.
LABELS: dict[str, tuple[Message, Message]] = {
    **{kind: (msg("Colour"), NAMES[kind]) for kind in (*COLOURS, specs.WILD)},
    **{kind: (msg("Core"), NAMES[kind]) for kind in (specs.SUN, specs.RAIN)},
    **{kind: (msg("Legend"), NAMES[kind]) for kind in (specs.DAY, specs.NIGHT)},
    specs.BLOCK: (msg("Cloud"), msg("Block")),
    specs.DOUBLE: (msg("Double"), msg("Draw")),
    specs.FOG: (msg("Fog"), msg("Skip")),
    specs.STORM: (msg("Storm"), msg("Shuffle")),
    specs.WIND: (msg("Wind"), msg("Trade")),
}

MEANINGS: dict[str, Message] = {
    **dict.fromkeys(COLOURS, msg("One of the seven colours of a Rainbow.")),
    specs.WILD: msg("Stands in for any colour of a Rainbow."),
    specs.SUN: msg("Lay it with Rain to make your Core."),
    specs.RAIN: msg("Lay it with Sun to make your Core."),
    specs.DAY: msg("Lay it with Night to make a Legend. It is never discarded."),
    specs.NIGHT: msg("Lay it with Day to make a Legend. Discard it only to win."),
    specs.BLOCK: msg("Stops an action, on anyone's turn."),
    specs.DOUBLE: msg("Draw two more cards from the draw pile."),
    specs.FOG: msg("Another player misses a turn."),
    specs.STORM: msg("Name a combo card. Every copy in a hand or on the discard pile goes into the draw pile."),
    specs.WIND: msg("Give a player one card, and take one of their others without looking."),
}

SEVERAL: dict[str, Message] = dict(
    zip(
        COLOURS,
        (msg("Reds"), msg("Oranges"), msg("Yellows"), msg("Greens"), msg("Blues"), msg("Indigos"), msg("Violets")),
        strict=True,
    )
)


def card_name(card: str) -> Message:
    return NAMES[KIND[card]]


def card_names(cards: Iterable[str]) -> Words:
    return listed(*map(card_name, cards))


def hand_size(player: int, cards: int) -> Words:
    return plural("{player} holds {n} card.", "{player} holds {n} cards.", cards, player=player_name(player))
