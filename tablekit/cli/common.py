"""Options and output that several commands share."""

import json
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from tablekit.errors import BadInputError

if TYPE_CHECKING:
    from tablekit.engine.event import Event
    from tablekit.engine.game import Game
    from tablekit.vision.learned.finder import Finder

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
DeckName = Annotated[str | None, typer.Option("--deck", metavar="NAME", help="Read this learned deck too.")]
GAME_HELP = "kumo, level-up, niji, rainbows, rainbow-race, or a plug-in's id."


def print_json(fields: object) -> None:
    print(json.dumps(fields), flush=True)


def typed_secret(prompt: str, is_asked_twice: bool = False) -> str:
    """From the terminal, unseen, or else a line of standard input."""
    if sys.stdin and sys.stdin.isatty():
        return str(typer.prompt(prompt, hide_input=True, confirmation_prompt=is_asked_twice, err=True))
    return sys.stdin.readline(1000).rstrip("\r\n") if sys.stdin else ""


def place_of(x: float, y: float) -> dict[str, object]:
    # The kit measures from the middle of the first pixel, and image viewers from its corner.
    return {"x": round(x + 0.5, 1), "y": round(y + 0.5, 1)}


def finder_for(deck: str | None) -> "Finder | None":
    if deck is None:
        return None
    from tablekit.engine.game import specs_of
    from tablekit.installed import GAMES
    from tablekit.storage.decks import load_deck
    from tablekit.storage.files import Home
    from tablekit.vision.learned.finder import Finder

    if not (finder := Finder.of(load_deck(Home.find(), deck), specs_of(GAMES.values()))):
        raise BadInputError(f"The deck {deck} has no card yet. Show it a back: `tablekit learn --first ito/back`.")
    return finder


def game_named(name: str) -> "Game":
    from tablekit.installed import FAILURES, GAMES
    from tablekit.ui.message import sentences

    if (game := GAMES.get(name.strip().lower())) is None:
        raise BadInputError(sentences(f'There is no game "{name}". The games are {", ".join(GAMES)}.', *FAILURES))
    return game


def print_events(events: Iterable[tuple[float, "Event"]], as_json: bool) -> None:
    from tablekit.engine.event import event_json
    from tablekit.ui.catalogues import language

    for at_s, event in events:
        if as_json:
            print_json(event_json(at_s, event))
        elif text := language().say(event.words or ""):
            print(f"{at_s:6.1f} s  {event.name:<10}{text}", flush=True)
