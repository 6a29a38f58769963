"""Opening the SQLite files beside the history: a kit's outbox, and the floor's record."""

import logging
import sqlite3
from pathlib import Path

from tablekit.storage.damage import is_damage, set_aside

FORMAT = 1


def open_database(path: Path, schema: str) -> tuple[sqlite3.Connection, Path | None]:
    """A damaged file is renamed, and its new path is returned too. Raises sqlite3.Error or OSError."""
    try:
        return _connect(path, schema), None
    except sqlite3.DatabaseError as error:
        if not (is_damage(error) or isinstance(error, _UnsoundError)):
            raise
    aside = set_aside(path)
    logging.getLogger(__name__).error("%s was damaged, and is kept as %s.", path, aside.name)
    return _connect(path, schema), aside


class _UnsoundError(sqlite3.DatabaseError):
    pass


def _connect(path: Path, schema: str) -> sqlite3.Connection:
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
            database.executescript(f"BEGIN; {schema} PRAGMA user_version = {FORMAT}; COMMIT;")
    except BaseException:
        database.close()
        raise
    return database
