"""The options of `tablekit print`, from text into values."""

import difflib
import re
from collections.abc import Iterable, Sequence

from tablekit.engine.game import Deck, Print
from tablekit.errors import BadInputError
from tablekit.geometry import Point
from tablekit.installed import DECKS, GAMES
from tablekit.printing.offset_sheet import MOST_OFFSET_MM
from tablekit.ui.catalogues import language, languages
from tablekit.ui.language import Language

_LEAST_DPI, _MOST_DPI = 20, 1200


def one_of(option: str, typed: str, choices: Iterable[str]) -> str:
    if (choice := typed.strip().lower()) not in list(choices):
        raise BadInputError(f'{option} cannot be "{typed}". Choose from: {", ".join(choices)}.')
    return choice


def decks_named(typed: str | None) -> Sequence[Deck]:
    """A game's own id names its deck too."""
    if typed is None:
        return DECKS
    if game := GAMES.get(typed.strip().lower()):
        return [game.deck]
    decks = {deck.id: deck for deck in DECKS}
    return [decks[one_of("--game", typed, decks)]]


def language_named(typed: str) -> Language:
    return language(one_of("--language", typed, languages()))


def card_named(typed: str, decks: Sequence[Deck]) -> tuple[Deck, Print]:
    card_id = typed.strip().lower()
    for deck in decks:
        if card_id in deck.prints:
            return deck, deck.prints[card_id]
    near = difflib.get_close_matches(card_id, [known for deck in decks for known in deck.prints], 1, cutoff=0.3)
    names = " or ".join(deck.id for deck in decks)
    hint = f"The nearest id is {near[0]}" if near else f"An id is like {decks[0].specs[0].id}"
    raise BadInputError(f'There is no card "{typed}" in {names}. {hint}.')


def offset_mm(typed: str) -> Point:
    number = r"\s*([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+))\s*"
    found = re.fullmatch(f"{number},{number}", typed)
    if not found or any(abs(float(part)) > MOST_OFFSET_MM for part in found.groups()):
        raise BadInputError(
            f'--offset cannot be "{typed}". Give millimetres right and down, up to {MOST_OFFSET_MM} each way: 1.5,-1'
        )
    return Point(*map(float, found.groups()))


def dots_per_inch(typed: str) -> int:
    if not re.fullmatch(r"[0-9]{1,4}", typed.strip()) or not _LEAST_DPI <= int(typed) <= _MOST_DPI:
        raise BadInputError(f'--dpi cannot be "{typed}". Give a whole number from {_LEAST_DPI} to {_MOST_DPI}.')
    return int(typed)
