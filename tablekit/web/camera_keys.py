"""Which phone may be the camera."""

import hashlib
import hmac
import secrets
import threading
from pathlib import Path

from tablekit.storage.notes import read_note, write_note


class CameraKeys:
    """The key on the kit's screen works once. It buys a pass, which outlives a restart, until another phone has one."""

    def __init__(self, path: Path) -> None:
        self.key, self.claims = secrets.token_hex(8), 0
        self._path, self._lock = path, threading.Lock()
        self._digest = read_note(path, lambda note: str(note["pass"])) or ""

    def claim(self, key: str) -> str | None:
        with self._lock:
            if not hmac.compare_digest(digest_of(key), digest_of(self.key)):
                return None
            self.key, given = secrets.token_hex(8), secrets.token_hex(16)
            self._digest, self.claims = digest_of(given), self.claims + 1
            write_note(self._path, {"pass": self._digest})
            return given

    def admits(self, given: str) -> bool:
        return hmac.compare_digest(digest_of(given).encode(), self._digest.encode(errors="replace"))


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
