import sys
from datetime import date
from pathlib import Path
from typing import Annotated, Any

import typer

from tablekit.cli.common import GAME_HELP, AsJson, game_named, print_json
from tablekit.errors import BadInputError

_LISTED, _TOPICS_LISTED = 20, 10


def history(
    game: Annotated[str | None, typer.Option(metavar="G", help=f"Only this game: {GAME_HELP}")] = None,
    last: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="[default: 20 in a list, all in an export]")
    ] = None,
    stats: Annotated[bool, typer.Option("--stats", help="Only the statistics.")] = False,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Export the games; - is standard output.")] = None,
    as_json: AsJson = False,
) -> None:
    """List finished games, newest first, with statistics."""
    from tablekit.storage.files import Home
    from tablekit.storage.history import open_history

    game_id, path = game_named(game).id if game else None, Home.find().history
    with open_history(path) as stored:
        if csv:
            if csv.exists() and csv.samefile(path):
                raise BadInputError(f"{csv} is the history itself. Give --csv the name of a new file.")
            _export(stored.csv(game_id, last), csv)
        elif as_json and not stats:
            for lines in stored.json_lines(game_id, last):
                print(lines)
        else:
            figures = [row for row in stored.statistics() if game_id in (None, row["game"])]
            if as_json:
                for row in figures:
                    print_json(row)
            else:
                _print_tables([] if stats else list(stored.games(game_id, last or _LISTED)), figures)
                _print_topics(stored.topics(date.min, _TOPICS_LISTED, game_id))


def _export(sheet: bytes, file: Path) -> None:
    from tablekit.storage.files import write_safely

    if str(file) == "-":
        sys.stdout.buffer.write(sheet)
    else:
        write_safely(file, sheet)
        typer.echo(f"Wrote {file}", err=True)


def _print_tables(games: list[dict[str, Any]], figures: list[dict[str, Any]]) -> None:
    if not figures:
        print("No game has been finished yet.")
        return
    if games:
        print(f"{'Ended':<18}{'Game':<14}{'Players':<9}Result")
        for game in games:
            ended = game["ended_at"][:16].replace("T", " ")
            print(f"{ended:<18}{game['game']:<14}{game['players'] or '':<9}{_outcome(game)}")
        print()
    print(f"{'Game':<14}{'Played':>8}{'Successes':>11}{'Record':>8}")
    for row in figures:
        successes = "" if row["successes"] is None else f"{row['successes'] / row['played']:.0%}"
        print(f"{row['game']:<14}{row['played']:>8}{successes:>11}{row['record'] or '':>8}")


def _print_topics(topics: list[tuple[str, int]]) -> None:
    if topics:
        print(f"\n{'Played':>6}  Topic")
    for title, count in topics:
        print(f"{count:>6}  {''.join(filter(str.isprintable, title))}")


def _outcome(game: dict[str, Any]) -> str:
    rows = " / ".join(" ".join(map(str, team.get("row", ()))) for team in game.get("teams", {}).values())
    if "success" in game:
        return f"{'success' if game['success'] else 'failure'}: {rows}".removesuffix(": ")
    match game.get("winner"):
        case None:
            won = "draw" if "winner" in game else "finished"
        case int(player):
            won = f"player {player} won"
        case team:
            won = f"team {team.upper()} won"
    return f"{won}: {rows}" if rows else won
