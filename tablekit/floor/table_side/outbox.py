"""What a kit still owes to the floor and the broker. It outlives a power cut."""

import json
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from tablekit.engine.match import Setup
from tablekit.floor.side_database import open_database

_SCHEMA = """
CREATE TABLE last_match (key TEXT NOT NULL, game TEXT NOT NULL, seed INTEGER NOT NULL);
CREATE TABLE results (
    match TEXT NOT NULL, round INTEGER NOT NULL, version INTEGER NOT NULL, game TEXT NOT NULL, ended_at TEXT NOT NULL,
    players INTEGER, result TEXT NOT NULL, is_owed INTEGER NOT NULL DEFAULT 1, PRIMARY KEY (match, round)
);
CREATE TABLE events (id INTEGER PRIMARY KEY, payload BLOB NOT NULL);
"""


@dataclass(frozen=True)
class MatchResults:
    """Every result that a match has now, by round."""

    setup: Setup
    results: Mapping[int, Mapping[str, object]]
    at: str
    is_new: bool  # it has just begun, and was not resumed


class Outbox:
    """Holds each result until the floor confirms it. Every method may raise sqlite3.Error or OSError.

    The last match's results stay even then, so that a correction or an undo is sent as a new version of the same round.
    """

    def __init__(self, path: Path) -> None:
        self._database, self.set_aside = open_database(path, _SCHEMA)

    def keep(self, match: MatchResults) -> None:
        with self._database as database:
            key = self._key_of(match)
            query = "SELECT round, version, result FROM results WHERE match = ?"
            kept = {round_: (version, result) for round_, version, result in database.execute(query, (key,))}
            for round_ in sorted({*kept, *match.results}):
                version, before = kept.get(round_, (0, "null"))
                if (result := json.dumps(match.results.get(round_))) != before:
                    players = match.results.get(round_, {}).get("players", match.setup.values.get("players"))
                    facts = (match.setup.game_id, match.at, players, result)
                    database.execute(
                        "INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?, ?, 1)",
                        (key, round_, version + 1, *facts),
                    )

    def owed(self, most: int) -> list[dict[str, object]]:
        """Oldest first."""
        names = ("key", "version", "game", "ended_at", "players")
        query = """SELECT match || '-' || round, version, game, ended_at, players, result FROM results
                   WHERE is_owed ORDER BY rowid LIMIT ?"""
        rows = self._database.execute(query, (most,))
        return [dict(zip(names, row, strict=True), result=json.loads(result)) for *row, result in rows]

    def confirm(self, stored: Mapping[str, int]) -> None:
        rounds = [(*key.rpartition("-")[::2], version) for key, version in stored.items()]
        with self._database as database:
            database.executemany("UPDATE results SET is_owed = 0 WHERE match = ? AND round = ? AND version = ?", rounds)
            database.execute("DELETE FROM results WHERE NOT is_owed AND match NOT IN (SELECT key FROM last_match)")

    def add_event(self, payload: bytes) -> None:
        with self._database as database:
            database.execute("INSERT INTO events (payload) VALUES (?)", (payload,))

    def first_event(self) -> bytes | None:
        found = self._database.execute("SELECT payload FROM events ORDER BY id LIMIT 1").fetchone()
        return bytes(found[0]) if found else None

    def drop_first_event(self) -> None:
        with self._database as database:
            database.execute("DELETE FROM events WHERE id = (SELECT min(id) FROM events)")

    def close(self) -> None:
        self._database.close()

    def _key_of(self, match: MatchResults) -> str:
        """A resumed match is known by its seed, and keeps its key."""
        known_by = (match.setup.game_id, match.setup.seed)
        found = self._database.execute("SELECT key FROM last_match WHERE game = ? AND seed = ?", known_by).fetchone()
        if found and not match.is_new:
            return str(found[0])
        self._database.execute("DELETE FROM last_match")
        self._database.execute("INSERT INTO last_match VALUES (?, ?, ?)", (key := secrets.token_hex(12), *known_by))
        return key
