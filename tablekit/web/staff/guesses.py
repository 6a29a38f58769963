"""Slowing down guesses at the PIN, without letting one guest keep the staff out."""

import threading
import time
from collections import deque
from pathlib import Path

from tablekit.kiosk.services import PinCheck
from tablekit.storage.notes import read_note, write_note
from tablekit.storage.pin import Backoff
from tablekit.web.secure import is_own_machine

MOST_AN_HOUR = 30  # wrong guesses, over the whole network
_HOUR_S, _MOST_KNOWN, _MOST_ADDRESSES = 3600, 50, 2000


class Guesses:
    """Each address waits for its own wrong guesses. One that has never signed in waits for the network's too."""

    def __init__(self, pin: PinCheck, known_in: Path) -> None:
        self._pin, self._known_in = pin, known_in
        self._known: list[str] = read_note(known_in, lambda note: list(map(str, note["addresses"]))) or []
        self._backoffs: dict[str, Backoff] = {}
        self._wrong_s: deque[float] = deque(maxlen=MOST_AN_HOUR)
        self._lock = threading.RLock()

    def wait_s(self, address: str) -> float:
        with self._lock:
            own_s = self._backoffs[address].wait_s() if address in self._backoffs else 0
            is_capped = len(self._wrong_s) == MOST_AN_HOUR and not (address in self._known or is_own_machine(address))
            return max(own_s, self._wrong_s[0] + _HOUR_S - time.monotonic() if is_capped else 0)

    def check(self, address: str, typed: str) -> bool:
        """False while it must wait, even for the right PIN."""
        with self._lock:
            if self.wait_s(address):
                return False
            if not self._pin.matches(typed):
                self._backoffs.setdefault(address, Backoff()).note_wrong()
                self._backoffs = dict(list(self._backoffs.items())[-_MOST_ADDRESSES:])
                self._wrong_s.append(time.monotonic())
                return False
            self._backoffs.pop(address, None)
            if address not in self._known and not is_own_machine(address):
                self._known = [*self._known, address][-_MOST_KNOWN:]
                write_note(self._known_in, {"addresses": self._known})
            return True
