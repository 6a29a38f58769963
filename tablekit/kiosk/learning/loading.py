from collections.abc import Sequence
from dataclasses import dataclass, field

from tablekit.errors import BadInputError
from tablekit.kiosk.learning.box_screen import BOX_NAME
from tablekit.storage.decks import deck_files, name_of, read_deck
from tablekit.storage.files import Home, Stamp, stamp_of
from tablekit.table.card import CardSpec
from tablekit.table.learned_deck import learnable
from tablekit.ui.message import Words, msg
from tablekit.vision.learned.finder import Finder


@dataclass(frozen=True)
class LoadedDecks:
    """The learned decks as they were last read, with the chosen one ready for the camera."""

    card_ids: dict[str, frozenset[str]] = field(default_factory=dict)
    finder: Finder | None = None
    fault: Words | None = None


def deck_stamps(home: Home) -> list[Stamp]:
    return [stamp_of(path) for path in deck_files(home)]


def load_decks(home: Home, chosen: str, specs: Sequence[CardSpec]) -> LoadedDecks:
    """Too slow for the loop's thread. A damaged deck is listed as empty, so that it can be removed."""
    card_ids, finder, fault = {}, None, None
    for path in deck_files(home):
        try:
            deck = read_deck(path)
        except BadInputError as error:
            card_ids[name_of(path)], fault = frozenset[str](), error.words
            continue
        card_ids[deck.name] = frozenset(spec.id for spec in learnable(specs) if spec.id in deck.pictures)
        if deck.name.casefold() == chosen.casefold():
            finder = Finder.of(deck, specs)
            if finder:
                finder.numerals.prepare()
    # The kit asks to be shown a box that it lacks.
    if chosen not in ("", BOX_NAME) and chosen.casefold() not in map(str.casefold, card_ids):
        fault = msg(
            "The settings choose a deck called {name}, which this kit lacks. It reads the printed cards.", name=chosen
        )
    return LoadedDecks(card_ids, finder, fault)
