import gc
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tablekit.cli.common import GAME_HELP, AsJson, DeckName, finder_for, game_named, print_events
from tablekit.engine.option import Value, defaults
from tablekit.errors import BadInputError

if TYPE_CHECKING:
    from tablekit.engine.game import Game

_RECORDED_PLAYERS = 2


def replay(
    video: Annotated[Path, typer.Argument(help="A recording of the table, from the start of a game.")],
    game: Annotated[str, typer.Option(metavar="G", help=GAME_HELP)],
    cards: Annotated[int | None, typer.Option(metavar="N", help="How many cards each ito row should hold.")] = None,
    players: Annotated[int | None, typer.Option(metavar="N", help="For Chasing Rainbows. [default: 2]")] = None,
    presses: Annotated[Path | None, typer.Option(metavar="CSV", help="The button presses: seconds,button.")] = None,
    rules: Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a house rule.")] = None,
    fps: Annotated[
        float | None, typer.Option(metavar="N", min=1, max=1000, help="Frames a second, for a raw .h264 or .mjpeg.")
    ] = None,
    deck: DeckName = None,
    as_json: AsJson = False,
) -> None:
    """Referee a recording, and print its events."""
    from tablekit.devices.video import frames_of
    from tablekit.runtime.replay import Replay
    from tablekit.storage.presses import read_presses
    from tablekit.table.learned_deck import learnable
    from tablekit.vision.watcher import Watcher

    chosen = game_named(game)
    referee = Replay(chosen, _values(chosen, cards, players, rules or []))
    finder = finder_for(deck)
    if finder and not learnable(chosen.deck.specs):
        raise BadInputError(f"{chosen.id} is not played with a learned deck.")
    watcher = Watcher(chosen.deck.specs, finder)
    frames = frames_of(video, fps, lambda: watcher.interval_s)
    referee.expect(read_presses(presses) if presses else ())
    gc.freeze()  # or each full collection would stall a frame, to walk all that has been loaded
    for frame in frames:
        print_events(referee.see(watcher.watch(frame), frame.at_s), as_json)
    print_events(referee.finish(), as_json)


def _values(game: "Game", cards: int | None, players: int | None, rules: list[str]) -> dict[str, Value]:
    from tablekit.storage.settings import allowed, coerce
    from tablekit.ui.catalogues import language

    options = {option.key: option for option in (*game.table_options, *game.house_rules.options)}
    values: dict[str, Value] = {} if cards is None else {"cards": cards}
    if options["players"].allows(_RECORDED_PLAYERS):
        values["players"] = _RECORDED_PLAYERS
    # `--players 2` is the default, so it is accepted even for a game that needs four.
    for rule in (*rules, *([] if players in (None, _RECORDED_PLAYERS) else [f"players={players}"])):
        key, _, typed = (part.strip() for part in rule.partition("="))
        if key not in options:
            raise BadInputError(f'{game.id} has no setting "{key}". It has {", ".join(options)}.')
        values[key] = coerce(options[key], typed)
        if not options[key].allows(values[key]):
            raise BadInputError(f"For {game.id}, {key} must be {language().say(allowed(options[key]))}, not {typed}.")
    if objection := game.objection(defaults(tuple(options.values())) | values):
        raise BadInputError(language().say(objection))
    return values
