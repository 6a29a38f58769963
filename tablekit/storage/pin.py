import hashlib
import hmac
import json
import re
import secrets
import time
import unicodedata
from collections.abc import Callable
from pathlib import Path

from tablekit.errors import BadInputError
from tablekit.storage.files import write_safely
from tablekit.ui.message import msg

FEWEST_DIGITS, MOST_DIGITS = 4, 12
_COST = 2**13
_FREE_GUESSES = 3
_FIRST_WAIT_S, _LONGEST_WAIT_S = 5.0, 900.0


class Backoff:
    """A wait that doubles with each wrong guess, which the `limits` library cannot do."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._wrong, self._until_s = clock, 0, 0.0

    def wait_s(self) -> float:
        return max(0.0, self._until_s - self._clock())

    def note_wrong(self) -> None:
        self._wrong += 1
        if self._wrong >= _FREE_GUESSES:
            wait_s = _FIRST_WAIT_S * 2 ** min(20, self._wrong - _FREE_GUESSES)
            self._until_s = self._clock() + min(_LONGEST_WAIT_S, wait_s)


class Pin:
    """The staff PIN, which is kept only as a salted hash. `check` counts the wrong guesses at the table's own menu."""

    def __init__(self, path: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self._path, self._clock = path, clock
        self._backoff = Backoff(clock)

    @property
    def is_set(self) -> bool:
        return self._path.exists()

    @property
    def version(self) -> str:
        """Changes whenever the PIN does, which ends the sessions that the old one began."""
        return str(self._stored().get("salt", ""))

    def wait_s(self) -> float:
        """How long until another guess may be made."""
        return self._backoff.wait_s()

    def set(self, typed: str) -> None:
        digits = _plain(typed)
        if not re.fullmatch(rf"[0-9]{{{FEWEST_DIGITS},{MOST_DIGITS}}}", digits):
            raise BadInputError(msg("A PIN is {fewest} to {most} digits.", fewest=FEWEST_DIGITS, most=MOST_DIGITS))
        salt = secrets.token_hex(16)
        self.set_hashed(salt, _hashed(digits, salt))

    def clear(self) -> None:
        self._path.unlink(missing_ok=True)

    def check(self, typed: str) -> bool:
        """False while guesses are barred, even for the right PIN."""
        if self.wait_s():
            return False
        if is_right := self.matches(typed):
            self._backoff = Backoff(self._clock)
        else:
            self._backoff.note_wrong()
        return is_right

    def matches(self, typed: str) -> bool:
        salt, hashed = self.hashed
        return hmac.compare_digest(_hashed(_plain(typed[:100]), salt).encode(), hashed.encode())

    @property
    def hashed(self) -> tuple[str, str]:
        """Its salt, and its hash."""
        stored = self._stored()
        return str(stored.get("salt", "")), str(stored.get("scrypt", ""))

    def set_hashed(self, salt: str, hashed: str) -> None:
        write_safely(self._path, json.dumps({"format": 1, "salt": salt, "scrypt": hashed}).encode(), is_secret=True)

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
