"""The games that are installed, found by their entry points. The kit's own are found in the same way."""

import re
from collections.abc import Iterable
from importlib.metadata import EntryPoint, entry_points

from tablekit.decks.ito.deck import DECK as ITO
from tablekit.decks.rainbows.deck import DECK as RAINBOWS
from tablekit.engine.game import Deck, Game, decks_of
from tablekit.engine.match import Setup
from tablekit.engine.option import defaults
from tablekit.engine.referee import Context
from tablekit.engine.zoned.assembly import as_game
from tablekit.engine.zoned.definition import TableGame
from tablekit.ui.message import Words, msg

_OWN_DECKS = {deck.id: deck for deck in (ITO, RAINBOWS)}
_KITS_SECTIONS = ("format", "table", "games", "mqtt", "web", "camera", "pins")


def load(entries: Iterable[EntryPoint]) -> tuple[dict[str, Game], list[Words]]:
    """The games by their ids, the kit's own first, and why each plug-in that is left out has failed."""
    games: dict[str, Game] = {}
    failures: list[Words] = []
    for entry in sorted(entries, key=lambda entry: (not entry.value.startswith("tablekit."), entry.name)):
        try:
            loaded = entry.load()
            new = [_game(each) for each in (loaded if isinstance(loaded, tuple | list) else [loaded])]
            for game in new:
                _check(game, [*games.values()])
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}"[:200]
            failures.append(
                msg("The game {name} failed to load, and is left out: {cause}", name=entry.name, cause=cause)
            )
        else:
            games |= {game.id: game for game in new}
    return games, failures


def _game(loaded: object) -> Game:
    if isinstance(loaded, Game):
        return loaded
    if not isinstance(loaded, TableGame):
        raise TypeError("its entry point must name a TableGame, or a list of them")
    deck = loaded.deck if isinstance(loaded.deck, Deck) else _OWN_DECKS.get(loaded.deck)
    if deck is None:
        raise LookupError(f"there is no deck called {loaded.deck}")
    if tile := next((zone.tile for zone in loaded.zones.values() if zone.tile and zone.tile not in deck.prints), None):
        raise LookupError(f"its deck has no tile called {tile}")
    game = as_game(loaded, deck)
    # A game that cannot even begin is better named now than at the table.
    match = game.start(Setup(game.id, defaults((*game.table_options, *game.house_rules.options))))
    game.view(game.referee(match, Context()).facts())
    return game


def _check(game: Game, others: list[Game]) -> None:
    if not all(re.fullmatch(r"[a-z][a-z0-9-]{0,29}", each) for each in (game.id, game.deck.id)):
        raise ValueError("an id is up to 30 small letters, digits and hyphens")
    taken = {*_KITS_SECTIONS, *(name for other in others for name in (other.id, other.house_rules.section))}
    if taken & {game.id, game.house_rules.section}:
        raise ValueError(f"the id {game.id} is taken")
    decks = [deck for deck in (*_OWN_DECKS.values(), *decks_of(others)) if deck is not game.deck]
    codes = {spec.code_text for deck in decks for spec in deck.specs}
    if game.deck.id in [deck.id for deck in decks] or any(spec.code_text in codes for spec in game.deck.specs):
        raise ValueError("another deck has its deck's id, or one of its codes")
    if not all(re.fullmatch(r"[A-Z0-9 ]{1,10}", spec.code_text) for spec in game.deck.specs):
        raise ValueError("a card's code is at most ten capitals, digits and spaces")


GAMES, FAILURES = load(entry_points(group="tablekit.games"))
DECKS = tuple(decks_of(GAMES.values()))
