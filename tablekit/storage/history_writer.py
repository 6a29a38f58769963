import json
import sqlite3
import time
from collections import deque
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from tablekit.engine.event import RESULT
from tablekit.engine.match import Match, SavedMatch, Setup, Step
from tablekit.errors import KitError
from tablekit.storage import damage, reserve
from tablekit.storage.database import connect
from tablekit.storage.history import StoredMatch, match_key

# A power cut turns the hourglass back by this much at most.
_CLOCK_EVERY_S = 1.0
_RETRY_S = 5.0
_FAILURES = (sqlite3.Error, OSError, KitError)


@dataclass
class _Entry:
    """A match, and how much of it the database has."""

    match: Match[Any]
    began_s: float
    began_at: str
    id: int | None = None
    stored: list[Step[Any]] = field(default_factory=list)
    clock_s: float = 0
    seen_at: datetime = field(default_factory=lambda: datetime.now().astimezone())

    @property
    def is_behind(self) -> bool:
        steps = self.match.steps
        return len(steps) != len(self.stored) or (bool(steps) and steps[-1] is not self.stored[-1])


class HistoryWriter:
    """Keeps the history in step with the match in play. What cannot be written waits, even past the match's end."""

    def __init__(self, path: Path) -> None:
        self.trouble: str | None = None
        self.set_aside: Path | None = None
        self.commits = 0  # a reader cannot go by the file's time, which changes before a commit shows
        self._path = path
        self._connection: sqlite3.Connection | None = None
        self._in_play: _Entry | None = None
        self._ended: list[_Entry] = []  # and not yet written whole
        self._interrupted: tuple[int, SavedMatch] | None = None
        self._must_close_others = False
        self._written_s = 0.0
        self._interrupted_began_at = ""
        self._clock: tuple[datetime, float] | None = None  # the true time, and the monotonic one then
        self._stamped: deque[tuple[int, datetime, float]] = deque(maxlen=2000)  # each write's match, and its two times

    def interrupted(self) -> SavedMatch | None:
        """The match that was in play when the kit last stopped. This also checks the whole file for damage."""
        for _ in range(2):
            try:
                self._check()
                break
            except _FAILURES as error:
                if not self._fail(error):
                    break
        try:
            with closing(connect(self._path, is_alone=self._connection is None)) as database:
                self._interrupted = _open_match(database)
                for (began_at,) in database.execute("SELECT began_at FROM matches WHERE is_open ORDER BY id"):
                    self._interrupted_began_at = began_at
        except (*_FAILURES, ValueError) as error:
            self._fail(error)
        return self._interrupted[1] if self._interrupted else None

    def decline_interrupted(self) -> None:
        if self._interrupted:
            self._interrupted, self._must_close_others = None, True

    def record_of(self, game_id: str) -> int:
        try:
            query = "SELECT max(streak) FROM results WHERE game = ?"
            return int(self._database().execute(query, (game_id,)).fetchone()[0] or 0)
        except _FAILURES as error:
            self._fail(error)
            return 0

    def keep(self, match: Match[Any] | None, began_s: float, now_s: float, is_timed: bool = False) -> None:
        if match is not (self._in_play.match if self._in_play else None):
            self._switch_to(match, began_s)
        waited_s = now_s - self._written_s
        is_due = self._must_close_others or (is_timed and waited_s >= _CLOCK_EVERY_S)
        if entry := self._in_play:
            entry.clock_s, entry.seen_at = now_s - began_s, self.now()
            is_due = is_due or entry.is_behind
        if waited_s >= _RETRY_S if self.trouble else is_due:
            self._written_s = now_s
            self._catch_up()

    def now(self) -> datetime:
        if not self._clock:
            return datetime.now().astimezone()
        return self._clock[0] + timedelta(seconds=time.monotonic() - self._clock[1])

    def set_clock(self, now: datetime) -> None:
        """A Pi has no clock of its own. The results that it has stored since it started are put right too."""
        self._clock = (now, time.monotonic())
        with suppress(*_FAILURES), self._database() as database:
            for match_id, stamped, at_s in self._stamped:
                true = now - timedelta(seconds=time.monotonic() - at_s)
                times = (each.isoformat(timespec="seconds") for each in (true, stamped))
                database.execute("UPDATE results SET ended_at = ? WHERE ended_at = ? AND match = ?", (*times, match_id))
        self._stamped.clear()
        self.commits += 1

    def unwritten(self) -> tuple[StoredMatch, ...]:
        """The matches that are waiting for room on the disk."""
        entries = (each for each in (*self._ended, self._in_play) if each and each.is_behind) if self.trouble else ()
        return tuple(_as_stored(entry) for entry in entries if not entry.match.setup.is_simulated)

    def forget(self) -> None:
        """The file is about to be replaced, so the match in play will be written afresh."""
        self.close()
        self._in_play, self._ended, self._interrupted = None, [], None

    def close(self) -> None:
        if self.trouble:
            self._catch_up()
        self._disconnect()

    def _check(self) -> None:
        self.trouble = None
        if damage.is_emptied(self._path) or not damage.is_sound(self._database()):
            self._start_again()
        elif not damage.has_matches(self._database()):
            if damage.unseen_damage(self._path):
                damage.refill(self._path)
            elif damage.daily_copy_of(self._path).exists():
                self._start_again()

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _database(self) -> sqlite3.Connection:
        self._connection = self._connection or connect(self._path)
        return self._connection

    def _switch_to(self, match: Match[Any] | None, began_s: float) -> None:
        if self._in_play and self._in_play.is_behind:
            self._ended.append(self._in_play)
        self._in_play = entry = _Entry(match, began_s, self.now().isoformat(timespec="seconds")) if match else None
        if entry and self._interrupted and entry.match.setup is self._interrupted[1].setup:
            entry.id, entry.stored = self._interrupted[0], list(entry.match.steps[: len(self._interrupted[1].moves)])
            entry.began_at = self._interrupted_began_at
        self._interrupted, self._must_close_others = None, True

    def _catch_up(self, may_retry: bool = True) -> None:
        entry = self._in_play
        try:
            database = self._database()
            while self._ended:
                self._write(database, self._ended[0])
                del self._ended[0]
            if self._must_close_others:
                with database:
                    database.execute(
                        "UPDATE matches SET is_open = 0 WHERE is_open AND id IS NOT ?", (entry and entry.id,)
                    )
                self._must_close_others = False
            if entry and (entry.match.steps or entry.id):
                self._write(database, entry)
            self.trouble = None
        except _FAILURES as error:
            if self._fail(error) and may_retry:
                self._catch_up(may_retry=False)

    def _write(self, database: sqlite3.Connection, entry: _Entry) -> None:
        if _write(database, entry) and entry.id:
            self._stamped.append(
                (entry.id, entry.seen_at, time.monotonic() - (self.now() - entry.seen_at).total_seconds())
            )
        self.commits += 1

    def _fail(self, error: Exception) -> bool:
        """Returns whether the cause has been removed."""
        self.trouble = str(error)
        if isinstance(error, sqlite3.Error) and damage.is_damage(error):
            self._start_again()
            return self.trouble is None
        return reserve.release(self._path.parent)

    def _start_again(self) -> None:
        self._disconnect()
        try:
            self.set_aside, self.trouble = damage.set_aside(self._path), None
            damage.refill(self._path)
        except _FAILURES as error:
            self.trouble = str(error)
            return
        for entry in filter(None, (*self._ended, self._in_play)):
            entry.stored = []


def _open_match(database: sqlite3.Connection) -> tuple[int, SavedMatch] | None:
    query = "SELECT id, game, settings, seed, clock_s FROM matches WHERE is_open ORDER BY id DESC LIMIT 1"
    if (found := database.execute(query).fetchone()) is None:
        return None
    match_id, game, values, seed, clock_s = found
    rows = database.execute("SELECT move, at_s FROM moves WHERE match = ? ORDER BY place", (match_id,))
    moves = tuple((str(move), at_s) for move, at_s in rows)
    return (match_id, SavedMatch(Setup(game, json.loads(values), seed), moves, clock_s)) if moves else None


def _write(database: sqlite3.Connection, entry: _Entry) -> bool:
    """Returns whether a result has changed."""
    now = entry.seen_at.isoformat(timespec="seconds")
    setup, steps, stored = entry.match.setup, entry.match.steps, entry.stored
    differing = (place for place, pair in enumerate(zip(steps, stored, strict=False)) if pair[0] is not pair[1])
    kept = next(differing, min(len(steps), len(stored)))
    with database:
        row = (entry.id, setup.game_id, entry.began_at, json.dumps(dict(setup.values)), setup.seed)
        insert = "INSERT OR IGNORE INTO matches (id, game, began_at, settings, seed) VALUES (?, ?, ?, ?, ?)"
        new_id = database.execute(insert, row).lastrowid
        match_id = entry.id or new_id
        database.execute("UPDATE matches SET clock_s = ? WHERE id = ?", (entry.clock_s, match_id))
        database.execute("DELETE FROM moves WHERE match = ? AND place >= ?", (match_id, kept))
        new = [(match_id, at, steps[at].at_s - entry.began_s, str(steps[at].move)) for at in range(kept, len(steps))]
        database.executemany("INSERT INTO moves VALUES (?, ?, ?, ?)", new)

        before, after = ({}, {}) if setup.is_simulated else (results_by_round(stored), results_by_round(steps))
        for round_ in before.keys() - after.keys():
            database.execute("DELETE FROM results WHERE match = ? AND round = ?", (match_id, round_))
        for round_, result in after.items():
            if before.get(round_) != result:
                rest = json.dumps({key: value for key, value in result.items() if key != "players"}, default=str)
                players = result.get("players", setup.values.get("players"))
                facts = (players, result.get("success"), result.get("streak"), rest)
                database.execute(
                    "INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    (match_id, round_, setup.game_id, now, *facts),
                )
    entry.id, entry.stored = match_id, list(steps)
    return before != after


def _as_stored(entry: _Entry) -> StoredMatch:
    setup = entry.match.setup
    rounds = (
        {
            "round": number,
            "ended_at": entry.seen_at.isoformat(timespec="seconds"),
            "players": result.get("players", setup.values.get("players")),
            "result": {key: value for key, value in result.items() if key != "players"},
        }
        for number, result in results_by_round(entry.match.steps).items()
    )
    return StoredMatch(0, match_key(setup.game_id, setup.seed, entry.began_at), setup.game_id, tuple(rounds))


def results_by_round(steps: Iterable[Step[Any]]) -> dict[int, dict[str, object]]:
    """A correction gives its round a second result, which stands."""
    events = (event for step in steps for event in step.events if event.name == RESULT)
    return {int(str(event.fields.get("round", 1))): dict(event.fields) for event in events}
