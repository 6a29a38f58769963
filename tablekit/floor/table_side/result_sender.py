"""Copies the history's results to the floor.

The floor keeps a cursor for each table: the last match that it has, and a digest of that. The table sends what follows.
So the table keeps nothing for the floor, and a floor that has lost its record gets it all again.
"""

import hashlib
import math
from collections.abc import Iterable, Iterator
from contextlib import suppress

from pydantic import ValidationError

from tablekit.errors import KitError
from tablekit.floor.protocol.messages import Cursor, MatchCopy, Results
from tablekit.runtime.session import Session
from tablekit.storage.files import stamp_of
from tablekit.storage.history import StoredMatch, open_history

_AGAIN_S = 5.0
_MOST_MATCHES, _ENOUGH_ROUNDS = 100, 200  # in one message


class ResultSender:
    """`owed` counts the rounds of the batch that the floor has yet to confirm."""

    def __init__(self, session: Session) -> None:
        self.owed = 0
        self._session, self._path = session, session.home.history
        self._cursor: Cursor | None = None  # as the floor last gave it
        self._read: object = None
        self._batch = Results()
        self._sent_s = -math.inf

    def ask_again(self) -> None:
        self._cursor, self._sent_s = None, -math.inf

    def confirm(self, cursor: Cursor) -> None:
        self._cursor = cursor

    def due(self, unwritten: Iterable[StoredMatch], now_s: float) -> Results | None:
        """`unwritten` are the matches that a full disk has kept from the history."""
        stamps = (self._cursor, stamp_of(self._path), self._session.history_commits)
        if self._cursor and stamps != self._read:
            with suppress(KitError):  # the history's own fault tells of it
                batch = self._after(self._cursor)
                self._sent_s = -math.inf if batch != self._batch else self._sent_s
                self._batch, self._read, self.owed = batch, stamps, sum(len(each.rounds) for each in batch.matches)
        waiting = tuple(_copies(unwritten))
        if now_s - self._sent_s < _AGAIN_S or (self._cursor and not self._batch.matches and not waiting):
            return None
        self._sent_s = now_s
        return self._batch.model_copy(update={"unwritten": waiting}) if self._cursor else Results()

    def _after(self, cursor: Cursor) -> Results:
        with self._session.history_lock, open_history(self._path) as history:
            stored = history.matches_from(cursor.id, _MOST_MATCHES)
            if cursor.id and [each.key for each in stored[:1]] != [cursor.key]:
                stored = history.matches_from(0, _MOST_MATCHES)  # a backup has taken the history's place
        batch: list[MatchCopy] = []
        until = cursor
        for match in stored:
            for copy in _copies([match]):
                at = Cursor(id=match.id, key=match.key, digest=hashlib.sha256(copy.payload()).hexdigest()[:16])
                if at != cursor and sum(len(each.rounds) for each in batch) < _ENOUGH_ROUNDS:
                    batch, until = [*batch, copy], at
        return Results(after=cursor, until=until, matches=tuple(batch))


def _copies(matches: Iterable[StoredMatch]) -> Iterator[MatchCopy]:
    """A restored backup may hold anything, and one bad match must not hold up the rest."""
    for match in matches:
        try:
            yield MatchCopy.model_validate({"key": match.key, "game": match.game, "rounds": match.rounds})
        except ValidationError:
            yield MatchCopy(key=match.key, game="unknown", rounds=())
