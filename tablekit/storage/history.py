"""Reading the history: finished games, and figures about them."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from tablekit.errors import KitError
from tablekit.storage import export
from tablekit.storage.damage import is_damage, is_emptied
from tablekit.storage.database import connect
from tablekit.storage.files import cause_of
from tablekit.ui.message import msg, sentences

Entry = dict[str, Any]


class StoredMatch(NamedTuple):
    """A match's results, each with its `round`, `ended_at`, `players` and `result`."""

    id: int
    key: str
    game: str
    rounds: tuple[Entry, ...]


def match_key(game: str, seed: int, began_at: str) -> str:
    """The same in every copy of a history, and in no other match."""
    return hashlib.sha256(f"{game} {seed} {began_at}".encode()).hexdigest()[:20]


class _DamagedResultError(ValueError):
    pass


class History:
    """Reads finished games, and figures about them."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def games(self, game_id: str | None = None, most: int | None = None) -> Iterator[Entry]:
        """Newest first."""
        return (json.loads(line) for lines in self.json_lines(game_id, most) for line in lines.split("\n"))

    def json_lines(self, game_id: str | None = None, most: int | None = None) -> Iterator[str]:
        """The same, many lines at a time."""
        return self._batches(export.JSON_LINE, game_id, most)

    def csv(self, game_id: str | None = None, most: int | None = None, day: date | None = None) -> bytes:
        return b"".join(export.csv_chunks(self._batches(export.CSV_LINE, game_id, most, day)))

    def matches_from(self, first_id: int, most: int) -> list[StoredMatch]:
        """Oldest first: that one, and those after it that have a result."""
        query = """SELECT id, game, seed, began_at FROM matches
                   WHERE id >= :id AND (id = :id OR EXISTS (SELECT 1 FROM results WHERE match = id))
                   ORDER BY id LIMIT :most"""
        own = "SELECT round, ended_at, players, result FROM results WHERE match = ? ORDER BY round"
        found = []
        for match_id, game, seed, began_at in self._connection.execute(
            query, {"id": first_id, "most": most}
        ).fetchall():
            rows = self._connection.execute(own, (match_id,))
            rounds = (
                {"round": n, "ended_at": at, "players": count, "result": json.loads(text)}
                for n, at, count, text in rows
            )
            found.append(StoredMatch(match_id, match_key(game, seed, began_at), game, tuple(rounds)))
        return found

    def latest_results(self, count: int) -> list[tuple[float, Entry]]:
        """Oldest first: the seconds into its game, and the fields of its event."""
        query = """SELECT unixepoch(ended_at) - unixepoch(began_at), result, nullif(players, settings ->> 'players')
                   FROM results JOIN matches ON id = match ORDER BY match DESC, round DESC LIMIT ?"""
        rows = self._connection.execute(query, (count,)).fetchall()
        return [
            (max(0, at_s or 0), json.loads(text) | ({"players": players} if players else {}))
            for at_s, text, players in reversed(rows)
        ]

    def as_file(self) -> bytes:
        """With what is still in the write-ahead log. It is made in memory, so it needs no free disk."""
        with closing(sqlite3.connect(":memory:")) as copy:
            self._connection.backup(copy)
            return copy.serialize()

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

    def topics(self, since: date, most: int, game_id: str | None = None) -> list[tuple[str, int]]:
        """The titles that were played most, in English, each with its count of rounds."""
        query = """SELECT CASE WHEN json_valid(result) THEN json_extract(result, '$.topic') END AS topic, count(*)
                   FROM results WHERE ended_at >= :since AND (:game IS NULL OR game = :game) AND typeof(topic) = 'text'
                   GROUP BY topic ORDER BY 2 DESC, topic LIMIT :most"""
        return self._connection.execute(query, {"since": since.isoformat(), "game": game_id, "most": most}).fetchall()

    def _batches(self, line: str, game_id: str | None, most: int | None, day: date | None = None) -> Iterator[str]:
        query = f"""SELECT {export.checked(line)} FROM results WHERE (:game IS NULL OR +game = :game)
                    AND (:day IS NULL OR substr(ended_at, 1, 10) = :day)
                    ORDER BY match DESC, round DESC LIMIT :most"""
        rows = self._connection.execute(
            query, {"game": game_id, "day": day and day.isoformat(), "most": min(most or -1, 2**62)}
        )
        while batch := rows.fetchmany(1000):
            if (None,) in batch:
                raise _DamagedResultError
            yield "\n".join(text for (text,) in batch)


@contextmanager
def open_history(path: Path) -> Iterator[History]:
    advice = msg("At its next start the kit will set it aside, and keep every game that can still be read.")
    if is_emptied(path):
        raise KitError(sentences(msg("The history in {path} has been emptied.", path=str(path)), advice))
    try:
        with closing(_connect(path)) as connection:
            yield History(connection)
    except sqlite3.Error as error:
        cause = msg("The history in {path} cannot be read: {cause}.", path=str(path), cause=str(error))
        raise KitError(sentences(cause, advice if is_damage(error) else None)) from error
    except (json.JSONDecodeError, _DamagedResultError) as error:
        cause = msg("The history in {path} holds a damaged result.", path=str(path))
        raise KitError(sentences(cause, advice)) from error


def _connect(path: Path) -> sqlite3.Connection:
    try:
        return connect(path)
    except sqlite3.OperationalError:
        return connect(path, is_alone=True)  # the disk may be full
    except OSError as error:
        cause = msg("The history in {path} cannot be opened: {cause}.", path=str(path), cause=cause_of(error))
        raise KitError(cause) from error
