"""Opening the history's SQLite file: its format, and what is done when it is damaged."""

import itertools
import sqlite3
from pathlib import Path

from tablekit.core.errors import KitError

FORMAT = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS matches (
    id INTEGER PRIMARY KEY, game TEXT NOT NULL, began_at TEXT NOT NULL, settings TEXT NOT NULL, seed INTEGER NOT NULL,
    clock_s REAL NOT NULL DEFAULT 0, is_open INTEGER NOT NULL DEFAULT 1
);
CREATE TABLE IF NOT EXISTS moves (
    match INTEGER NOT NULL REFERENCES matches, place INTEGER NOT NULL, at_s REAL NOT NULL, move TEXT NOT NULL,
    PRIMARY KEY (match, place)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS results (
    match INTEGER NOT NULL REFERENCES matches, round INTEGER NOT NULL, game TEXT NOT NULL, ended_at TEXT NOT NULL,
    players INTEGER, success INTEGER, streak INTEGER, result TEXT NOT NULL,
    PRIMARY KEY (match, round)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS open_matches ON matches (id) WHERE is_open;
CREATE INDEX IF NOT EXISTS results_by_game ON results (game, streak, success);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


def is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def connect(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(path, timeout=0.5)
    try:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise KitError(f"{path} was written by a newer tablekit (format {version}). Upgrade to use it.")
        # Cafés switch off at the wall.
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")
        if version < FORMAT:
            connection.executescript(_SCHEMA)
    except BaseException:
        connection.close()
        raise
    return connection


def set_aside(path: Path) -> Path:
    """Renames a damaged database and its journal, and never over an earlier one."""
    names = (path.with_name(f"{path.stem}-damaged-{count}{path.suffix}") for count in itertools.count(1))
    aside = next(name for name in names if not name.exists())
    for ending in ("-wal", "-shm", ""):
        if (part := Path(f"{path}{ending}")).exists():
            part.rename(f"{aside}{ending}")
    return aside
