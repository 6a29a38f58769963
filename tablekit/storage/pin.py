import hashlib
import hmac
import json
import re
import secrets
import threading
import time
import unicodedata
from collections.abc import Callable
from pathlib import Path

from tablekit.errors import BadInputError
from tablekit.storage.files import write_safely

FEWEST_DIGITS, MOST_DIGITS = 4, 12
_COST = 2**13
_FREE_GUESSES = 3
_FIRST_WAIT_S, _LONGEST_WAIT_S = 5.0, 900.0


class Pin:
    """The staff PIN, which is kept only as a salted hash.

    Each object counts its own wrong guesses, so the network cannot lock the table's menu.
    The wait doubles with each wrong guess and ends with a right one, which the `limits` library cannot do.
    """

    def __init__(self, path: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self._path = path
        self._clock = clock
        self._lock = threading.Lock()
        self._wrong = 0
        self._barred_until_s = 0.0

    @property
    def is_set(self) -> bool:
        return self._path.exists()

    @property
    def version(self) -> str:
        """Changes whenever the PIN does, which ends the sessions that the old one began."""
        return str(self._stored().get("salt", ""))

    def wait_s(self) -> float:
        """How long until another guess may be made."""
        return max(0.0, self._barred_until_s - self._clock())

    def set(self, typed: str) -> None:
        digits = _plain(typed)
        if not re.fullmatch(rf"[0-9]{{{FEWEST_DIGITS},{MOST_DIGITS}}}", digits):
            raise BadInputError(f"A PIN is {FEWEST_DIGITS} to {MOST_DIGITS} digits.")
        salt = secrets.token_hex(16)
        stored = {"format": 1, "salt": salt, "scrypt": _hashed(digits, salt)}
        write_safely(self._path, json.dumps(stored).encode(), is_secret=True)

    def clear(self) -> None:
        self._path.unlink(missing_ok=True)

    def check(self, typed: str) -> bool:
        """False while guesses are barred, even for the right PIN."""
        with self._lock:
            if self.wait_s():
                return False
            stored = self._stored()
            guess = _hashed(_plain(typed[:100]), str(stored.get("salt", "")))
            if hmac.compare_digest(guess.encode(), str(stored.get("scrypt", "")).encode()):
                self._wrong = 0
                return True
            self._wrong += 1
            if self._wrong >= _FREE_GUESSES:
                wait_s = _FIRST_WAIT_S * 2 ** min(20, self._wrong - _FREE_GUESSES)
                self._barred_until_s = self._clock() + min(_LONGEST_WAIT_S, wait_s)
            return False

    def _stored(self) -> dict[str, object]:
        """A file that cannot be read matches no PIN."""
        try:
            return dict(json.loads(self._path.read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}


def _plain(typed: str) -> str:
    return "".join(unicodedata.normalize("NFKC", typed).split())


def _hashed(digits: str, salt: str) -> str:
    return hashlib.scrypt(digits.encode(errors="replace"), salt=salt.encode(), n=_COST, r=8, p=1).hex()
