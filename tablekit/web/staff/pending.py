import secrets
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from tablekit.errors import RefusedError
from tablekit.ui.message import Words, msg

_KEEP_S = 900
Upload = TypeVar("Upload")


class Pending(Generic[Upload]):
    """The `most` latest uploads that staff were shown, kept in memory until they confirm them."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._uploads: dict[str, Upload] = {}
        self._outcomes: dict[str, Words] = {}
        self._confirming = threading.Lock()

    def keep(self, upload: Upload) -> str:
        """Returns the key for the form that confirms it."""
        key = secrets.token_urlsafe(12)
        self._uploads[key] = upload
        for old in list(self._uploads)[: -self._most]:
            self._uploads.pop(old, None)
        timer = threading.Timer(_KEEP_S, self._forget, [key])
        timer.daemon = True
        timer.start()
        return key

    def get(self, key: str) -> Upload:
        if (upload := self._uploads.get(key)) is None:
            raise RefusedError(msg("That page was out of date, so nothing was changed. Send the file again."))
        return upload

    def confirm(self, key: str, work: Callable[[Upload], Words]) -> Words:
        """The work is done once. A second tap waits for the first, and gets the same answer."""
        with self._confirming:
            if key not in self._outcomes:
                self._outcomes[key] = work(self.get(key))
                self._uploads.pop(key, None)
            return self._outcomes[key]

    def _forget(self, key: str) -> None:
        self._uploads.pop(key, None)
        self._outcomes.pop(key, None)
