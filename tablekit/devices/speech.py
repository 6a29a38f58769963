"""Speaks lines in turn, on a thread of its own. Play never waits for it, and a line that has gone stale is dropped."""

import re
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from tablekit.devices.voices import Voice
from tablekit.errors import KitError

STALE_S = 8.0
_MOST_WAITING = 12
# Speak a sentence at a time: it starts sooner, and is more likely to be cached.
_PIECE_END = re.compile(r"(?<=[.!?:])\s+|(?<=[。！？])")


class Player(Protocol):
    """Plays one WAV file at a time."""

    def play(self, wav: bytes, volume: float) -> float: ...

    def stop(self) -> None: ...


@dataclass(frozen=True)
class Utterance:
    """One line to be spoken. A later one with the same `subject` replaces it while it waits."""

    text: str
    voices: Sequence[Voice]  # the first that works speaks it
    at_s: float
    subject: str | None = None
    speed: float = 1
    volume: float = 1


class Speech:
    """The queue of lines to be spoken, and the thread that speaks them."""

    def __init__(self, player: Player, on_failure: Callable[[Exception], None]) -> None:
        self._player = player
        self._on_failure = on_failure
        self._waiting: deque[Utterance] = deque(maxlen=_MOST_WAITING)
        self._changed = threading.Condition()
        self._cut = threading.Event()
        self._failures: set[str] = set()
        self._is_closed = False
        self._thread = threading.Thread(target=self._run, name="speech", daemon=True)
        self._thread.start()

    def say(self, line: Utterance) -> None:
        with self._changed:
            for older in [older for older in self._waiting if line.subject and older.subject == line.subject]:
                self._waiting.remove(older)
            self._waiting.append(line)
            self._changed.notify()

    def hush(self) -> None:
        """Stops speaking, and drops the waiting lines. A press calls this."""
        with self._changed:
            self._waiting.clear()
            self._cut.set()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._cut.set()
            self._changed.notify()
        self._thread.join(2)

    def _run(self) -> None:
        while line := self._next():
            try:
                self._speak(line)
            except KitError as error:
                self._fail(error)

    def _next(self) -> Utterance | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._is_closed)
            # The newest line is always spoken, even if it is late, since it tells how things stand.
            while len(self._waiting) > 1 and time.monotonic() - self._waiting[0].at_s > STALE_S:
                self._waiting.popleft()
            self._cut.clear()
            return None if self._is_closed else self._waiting.popleft()

    def _speak(self, line: Utterance) -> None:
        ends_s = 0.0
        for piece in (piece for piece in _PIECE_END.split(line.text) if re.search(r"\w", piece)):
            wav = self._voiced(piece, line)
            if self._cut.wait(max(0, ends_s - time.monotonic())):
                break
            ends_s = self._player.play(wav, line.volume) + time.monotonic()
        if self._cut.wait(max(0, ends_s - time.monotonic())):
            self._player.stop()

    def _voiced(self, piece: str, line: Utterance) -> bytes:
        *better, last = line.voices
        for voice in better:
            try:
                return voice.wav(piece, line.speed)
            except KitError as error:
                self._fail(error)
        return last.wav(piece, line.speed)

    def _fail(self, error: KitError) -> None:
        # Report the failure only once, since the report is spoken too and would fail again.
        if str(error) not in self._failures:
            self._failures.add(str(error))
            self._on_failure(error)
