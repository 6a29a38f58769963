"""Opening the history's SQLite file, and its format."""

import sqlite3
from pathlib import Path

from tablekit.errors import KitError
from tablekit.ui.message import msg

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


def connect(path: Path, is_alone: bool = False) -> sqlite3.Connection:
    """A connection that `is_alone` shuts all others out, and so needs no shared file. That lets it read a full disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(path, timeout=0.5)
    try:
        connection.execute(f"PRAGMA locking_mode = {'EXCLUSIVE' if is_alone else 'NORMAL'}")
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise KitError(
                msg(
                    "{path} was written by a newer tablekit (format {version}). Upgrade to use it.",
                    path=str(path),
                    version=version,
                )
            )
        # Cafés switch off at the wall.
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")
        # Or else a move that was undone might be found again after damage.
        connection.execute("PRAGMA secure_delete = ON")
        # A short log leaves most of the reserve for the games themselves.
        connection.execute("PRAGMA wal_autocheckpoint = 100")
        if version < FORMAT:
            connection.executescript(_SCHEMA)
    except BaseException:
        connection.close()
        raise
    return connection
