"""Reading the history: finished games, and figures about them."""

import csv
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path
from typing import Any, TextIO

from tablekit.core.errors import KitError
from tablekit.storage.database import connect, is_damage
from tablekit.storage.sheets import as_text_cell

Entry = dict[str, Any]
_CSV_COLUMNS = ("ended_at", "game", "players", "round", "success", "winner", "level", "streak")
_TEAM_COLUMNS = ("row", "outs", "bonus", "score")


class History:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def games(self, game_id: str | None = None, most: int | None = None) -> Iterator[Entry]:
        """Newest first."""
        return (json.loads(line) for lines in self.json_lines(game_id, most) for line in lines.split("\n"))

    def json_lines(self, game_id: str | None = None, most: int | None = None) -> Iterator[str]:
        """The same, many lines at a time. The stored JSON is spliced, not parsed, which makes a whole export fast."""
        query = """SELECT '{"ended_at": "' || ended_at || '", "game": "' || game || '", "players": '
                          || coalesce(players, 'null') || ', ' || substr(result, 2)
                   FROM results WHERE :game IS NULL OR +game = :game ORDER BY match DESC, round DESC LIMIT :most"""
        rows = self._connection.execute(query, {"game": game_id, "most": min(most or -1, 2**62)})
        while batch := rows.fetchmany(1000):
            yield "\n".join(line for (line,) in batch)

    def statistics(self) -> list[Entry]:
        query = "SELECT game, count(*), sum(success), max(streak) FROM results GROUP BY game ORDER BY 2 DESC"
        return [
            dict(zip(("game", "played", "successes", "record"), row, strict=True))
            for row in self._connection.execute(query)
        ]

    def plays_by_day(self, since: date) -> dict[tuple[date, str], int]:
        """Results, by game and by the day that the table's own clock showed."""
        query = """SELECT date(substr(ended_at, 1, 10)) AS day, game, count(*) FROM results
                   WHERE ended_at >= ? AND day NOT NULL GROUP BY day, game"""
        rows = self._connection.execute(query, (since.isoformat(),))
        return {(date.fromisoformat(day), game): count for day, game, count in rows}


@contextmanager
def open_history(path: Path) -> Iterator[History]:
    try:
        with closing(connect(path)) as connection:
            yield History(connection)
    except sqlite3.Error as error:
        advice = " `tablekit run` will set it aside and start a new one." if is_damage(error) else ""
        raise KitError(f"The history in {path} cannot be read: {error}.{advice}") from error
    except (PermissionError, NotADirectoryError, FileExistsError) as error:
        raise KitError(f"The history in {path} cannot be opened: {error.strerror}.") from error


def write_csv(games: Iterable[Entry], file: TextIO) -> None:
    writer = csv.writer(file)
    writer.writerow([*_CSV_COLUMNS, *(f"{team}_{column}" for team in "ab" for column in _TEAM_COLUMNS)])
    for game in games:
        teams = game.get("teams", {})
        cells = [
            *map(game.get, _CSV_COLUMNS),
            *(teams.get(team, {}).get(key) for team in "ab" for key in _TEAM_COLUMNS),
        ]
        cells = [" ".join(map(str, cell)) if isinstance(cell, list) else cell for cell in cells]
        writer.writerow([as_text_cell(cell) if isinstance(cell, str) else cell for cell in cells])
