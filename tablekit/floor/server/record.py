"""What the floor remembers: its tables, their results, and what it last sent them."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path
from typing import NamedTuple

from tablekit.errors import KitError
from tablekit.floor.side_database import open_database
from tablekit.storage import export
from tablekit.storage.history import History
from tablekit.ui.message import msg

# `results` has the columns that the history's own queries need.
_SCHEMA = """
CREATE TABLE tables (id TEXT PRIMARY KEY, name TEXT NOT NULL, is_listed INTEGER NOT NULL);
CREATE TABLE rounds (
    key TEXT PRIMARY KEY, version INTEGER NOT NULL, table_id TEXT NOT NULL, game TEXT NOT NULL, ended_at TEXT NOT NULL,
    players INTEGER, result TEXT
) WITHOUT ROWID;
CREATE INDEX rounds_by_time ON rounds (ended_at);
CREATE VIEW results AS SELECT * FROM rounds WHERE result NOT NULL;
CREATE TABLE sent (name TEXT PRIMARY KEY, payload BLOB NOT NULL);
"""


class Round(NamedTuple):
    """One version of a round's result, which is JSON, or None if the round was taken back."""

    key: str
    version: int
    table_id: str
    game: str
    ended_at: str
    players: int | None
    result: str | None


class FloorRecord:
    """Any thread may use it, and every method may raise KitError."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        with self._explained():
            self._database, self.set_aside = open_database(path, _SCHEMA)

    def tables(self) -> dict[str, str]:
        """Their names, by ID."""
        with self._transaction() as database:
            return dict(database.execute("SELECT id, name FROM tables WHERE is_listed"))

    def name_table(self, table_id: str, name: str) -> None:
        with self._transaction() as database:
            database.execute("INSERT OR REPLACE INTO tables VALUES (?, ?, 1)", (table_id, name))

    def remove_table(self, table_id: str) -> None:
        """Its results stay, with its name."""
        with self._transaction() as database:
            database.execute("UPDATE tables SET is_listed = 0 WHERE id = ?", (table_id,))

    def add(self, rounds: Sequence[Round]) -> None:
        """A round that comes twice, or late, changes nothing."""
        query = """INSERT INTO rounds VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (key) DO UPDATE
                   SET version = excluded.version, ended_at = excluded.ended_at, result = excluded.result
                   WHERE excluded.version > version"""
        with self._transaction() as database:
            database.executemany(query, rounds)

    def sent(self) -> dict[str, bytes]:
        with self._transaction() as database:
            return dict(database.execute("SELECT name, payload FROM sent"))

    def keep_sent(self, name: str, payload: bytes) -> None:
        with self._transaction() as database:
            database.execute("INSERT OR REPLACE INTO sent VALUES (?, ?)", (name, payload))

    def plays(self, since: date) -> dict[tuple[date, str], int]:
        with self._reader() as database:
            return History(database).plays_by_day(since)

    def topics(self, since: date, most: int) -> list[tuple[str, int]]:
        with self._reader() as database:
            return History(database).topics(since, most)

    def history_csv(self) -> bytes:
        """A kit's own export, with the table's name as one more column."""
        query = f"""SELECT {export.CSV_LINE} || char(31) || coalesce(name, table_id)
                    FROM results LEFT JOIN tables ON id = table_id ORDER BY ended_at DESC"""
        with self._reader() as database:
            rows = database.execute(query)
            batches = iter(lambda: rows.fetchmany(1000), [])
            sheet = export.csv_of("\n".join(line for (line,) in batch) for batch in batches)
        return sheet.replace(b"\r\n", b",table\r\n", 1)

    def close(self) -> None:
        with self._lock:
            self._database.close()

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._explained(), self._lock, self._database as database:
            yield database

    @contextmanager
    def _reader(self) -> Iterator[sqlite3.Connection]:
        """A connection of its own, so that a long export holds up no table's message."""
        with self._explained(), closing(sqlite3.connect(self._path)) as database:
            yield database

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise KitError(msg("Cannot use {path}: {cause}.", path=str(self._path), cause=str(error))) from error
