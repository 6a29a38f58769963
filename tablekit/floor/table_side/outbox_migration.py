"""Empties the outbox of version 0.2, which held a second copy of each result until the floor had it."""

import json
import sqlite3
import zlib
from contextlib import closing, suppress

from tablekit.errors import KitError
from tablekit.storage.database import connect
from tablekit.storage.files import Home
from tablekit.storage.moving import move_aside

_IS_HELD = "SELECT 1 FROM results WHERE game = ? AND round = ? AND abs(unixepoch(ended_at) - unixepoch(?)) <= 5"


def migrate_outbox(home: Home) -> list[bytes]:
    """Any result that the history lacks goes into it. Returns the events that the broker was still owed."""
    if not home.outbox.exists():
        return []
    events: list[bytes] = []
    with suppress(sqlite3.Error, OSError, KitError, ValueError):
        with closing(sqlite3.connect(home.outbox)) as outbox, closing(connect(home.history)) as history, history:
            query = """SELECT match || round, game, round, ended_at, players, result FROM results
                       WHERE is_owed AND result LIKE '{%'"""
            for key, game, number, ended_at, players, text in outbox.execute(query):
                if not history.execute(_IS_HELD, (game, number, ended_at)).fetchone():
                    insert = "INSERT INTO matches (game, began_at, settings, seed, is_open) VALUES (?, ?, '{}', ?, 0)"
                    seed, result = zlib.crc32(key.encode()), json.loads(text)  # it tells the matches apart
                    match = history.execute(insert, (game, ended_at, seed)).lastrowid
                    result.pop("players", None)
                    row = (match, number, game, ended_at, players, result.get("success"), result.get("streak"))
                    history.execute("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (*row, json.dumps(result)))
            events = [bytes(payload) for (payload,) in outbox.execute("SELECT payload FROM events ORDER BY id")]
        move_aside(home, [home.outbox], "before-migration")
    return events
