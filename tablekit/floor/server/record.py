"""The floor's copy of its tables' results. Whatever it loses, the tables send again."""

import json
import logging
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import date, datetime, timedelta
from pathlib import Path

from tablekit.errors import KitError
from tablekit.floor.protocol.messages import Cursor, MatchCopy, Results, Round
from tablekit.storage import damage, export
from tablekit.storage.history import History
from tablekit.ui.message import msg

FORMAT = 2
# `results` has the columns that the history's own queries need. `version` is 0, but in a round from format 1.
_FORMAT_1 = """
CREATE TABLE tables (id TEXT PRIMARY KEY, name TEXT NOT NULL, is_listed INTEGER NOT NULL);
CREATE TABLE rounds (
    key TEXT PRIMARY KEY, version INTEGER NOT NULL, table_id TEXT NOT NULL, game TEXT NOT NULL, ended_at TEXT NOT NULL,
    players INTEGER, result TEXT
) WITHOUT ROWID;
CREATE INDEX rounds_by_time ON rounds (ended_at);
CREATE VIEW results AS SELECT * FROM rounds WHERE result NOT NULL;
CREATE TABLE sent (name TEXT PRIMARY KEY, payload BLOB NOT NULL);
"""
_MIGRATIONS = (_FORMAT_1, "CREATE TABLE cursors (table_id TEXT PRIMARY KEY, cursor TEXT NOT NULL);")
_SAME_ROUND = timedelta(seconds=5)


class FloorRecord:
    """Any thread may use it, and every method may raise KitError."""

    def __init__(self, path: Path) -> None:
        self.set_aside: Path | None = None
        self._path, self._lock = path, threading.RLock()
        with self._explained(may_mend=False):
            try:
                self._database = _connect(path)
            except sqlite3.DatabaseError as error:
                if not (damage.is_damage(error) or isinstance(error, _UnsoundError)):
                    raise
                self._start_again()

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

    def take(self, table_id: str, sent: Results) -> Cursor:
        """Returns the table's cursor. Results that do not follow on from it came twice or late, and change nothing."""
        with self._transaction() as database:
            stored = database.execute("SELECT cursor FROM cursors WHERE table_id = ?", (table_id,)).fetchone()
            cursor = Cursor.model_validate_json(stored[0]) if stored else Cursor()
            if sent.after != cursor:
                return cursor
            for match in (*sent.matches, *sent.unwritten):
                _replace_match(database, table_id, match)
            database.execute("INSERT OR REPLACE INTO cursors VALUES (?, ?)", (table_id, sent.until.model_dump_json()))
            return sent.until

    def sent_by_0_2(self) -> bytes | None:
        with self._transaction() as database:
            return next(
                (bytes(row[0]) for row in database.execute("SELECT payload FROM sent WHERE name = 'settings'")), None
            )

    def plays(self, since: date) -> dict[tuple[date, str], int]:
        with self._reader() as database:
            return History(database).plays_by_day(since)

    def topics(self, since: date, most: int) -> list[tuple[str, int]]:
        with self._reader() as database:
            return History(database).topics(since, most)

    def history_csv(self, day: date | None, behind: Sequence[str]) -> Iterator[bytes]:
        """A kit's own export, with the table's name, its ID, and whether it is one of those that are behind."""
        query = f"""SELECT {export.CSV_LINE} || char(31) || coalesce(name, table_id) || char(31) || table_id || char(31)
                    || iif(table_id IN (SELECT value FROM json_each(?)), 'True', 'False')
                    FROM results LEFT JOIN tables ON id = table_id
                    WHERE ended_at BETWEEN ? AND ? ORDER BY ended_at DESC"""
        with self._reader() as database:
            rows = database.execute(query, (json.dumps([*behind]), f"{day or ''}", f"{day or ''}~"))
            batches = ("\n".join(line for (line,) in batch) for batch in iter(lambda: rows.fetchmany(1000), []))
            yield from export.csv_chunks(batches, ("table", "table_id", "table_is_behind"))

    def copy_to(self, path: Path) -> None:
        with self._reader() as database:
            database.execute("VACUUM INTO ?", (str(path),))

    def merge(self, path: Path) -> None:
        """Adds every table and round that can be read in another record. Each table then sends all of its own again."""
        with self._transaction() as database:
            database.execute("DELETE FROM cursors")
            for table, width in (("tables", 3), ("rounds", 7), ("sent", 2)):
                rows = (row for row in damage.readable_rows(path, table) if len(row) == width)
                database.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * width)})", rows)
            database.execute(f"DELETE FROM rounds WHERE NOT ({export.IS_SOUND})")

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def _start_again(self) -> None:
        self.set_aside = damage.set_aside(self._path)
        logging.getLogger(__name__).error("%s was damaged, and is kept as %s.", self._path, self.set_aside.name)
        self._database = _connect(self._path)
        self.merge(self.set_aside)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._explained(), self._lock, self._database as database:
            yield database

    @contextmanager
    def _reader(self) -> Iterator[sqlite3.Connection]:
        """A connection of its own, so that a long export holds up no table's message."""
        with self._explained(), closing(sqlite3.connect(self._path, check_same_thread=False)) as database:
            yield database

    @contextmanager
    def _explained(self, may_mend: bool = True) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            if may_mend and isinstance(error, sqlite3.Error) and damage.is_damage(error):
                with self._lock, suppress(sqlite3.Error, OSError):
                    self._database.close()
                    self._start_again()
            raise KitError(msg("Cannot use {path}: {cause}.", path=str(self._path), cause=str(error))) from error


class _UnsoundError(sqlite3.DatabaseError):
    pass


def _connect(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(path, check_same_thread=False)
    try:
        if (version := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
            raise sqlite3.NotSupportedError(f"a newer tablekit wrote {path.name}")
        if database.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise _UnsoundError
        # Cafés switch off at the wall.
        database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")
        if version < FORMAT:
            database.executescript(f"BEGIN; {''.join(_MIGRATIONS[version:])} PRAGMA user_version = {FORMAT}; COMMIT;")
    except BaseException:
        database.close()
        raise
    return database


def _replace_match(database: sqlite3.Connection, table_id: str, match: MatchCopy) -> None:
    """A match that comes from a copied card or another table's backup stays with the table that played it."""
    keys = (f"{match.key}-", f"{match.key}.")
    former = database.execute("DELETE FROM rounds WHERE key > ? AND key < ? RETURNING table_id", keys).fetchall()
    table_id = former[0][0] if former else table_id
    for each in match.rounds:
        if twin := _under_another_key(database, table_id, match.game, each):
            table_id = database.execute("DELETE FROM rounds WHERE key = ? RETURNING table_id", (twin,)).fetchall()[0][0]
        row = (f"{match.key}-{each.round}", table_id, match.game, _local(each.ended_at), each.players)
        database.execute("INSERT OR REPLACE INTO rounds VALUES (?, 0, ?, ?, ?, ?, ?)", (*row, json.dumps(each.result)))


def _under_another_key(database: sqlite3.Connection, table_id: str, game: str, sent: Round) -> str | None:
    """Format 1 had other keys and the table's time zone. A match also gets a new key if damage takes its first row."""
    query = """SELECT key, result FROM results WHERE game = :game AND version AND ended_at BETWEEN :start AND :end
               UNION SELECT key, result FROM results WHERE game = :game AND table_id = :table AND ended_at = :at"""
    start, end = ((sent.ended_at + side * _SAME_ROUND).isoformat() for side in (-1, 1))
    near = {"game": game, "start": start, "end": end, "table": table_id, "at": _local(sent.ended_at)}
    found = ((key, json.loads(result)) for key, result in database.execute(query, near).fetchall())
    return next((str(key) for key, result in found if {**result, "players": 0} == {**sent.result, "players": 0}), None)


def _local(moment: datetime) -> str:
    """A Pi is in UTC until someone says otherwise, so days are the floor's."""
    return moment.astimezone().isoformat(timespec="seconds")
