"""How much a request may hold, and how often one may come."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from tablekit.errors import RefusedError
from tablekit.ui.message import Words, msg

PHOTO_BYTES = 16_000_000
PHOTO_MEGAPIXELS = 26
PHOTOS_A_MINUTE = 30
JOINS_A_MINUTE, SEAT_ACTIONS_A_MINUTE = 20, 120  # from one address
FRAME_BYTES, FRAME_MEGAPIXELS, FRAMES_A_SECOND = 2_000_000, 9, 40
PACK_BYTES = 5_000_000
BACKUP_BYTES = 32_000_000
FORM_BYTES = 20_000
ALL_BODIES_BYTES = 48_000_000  # of every connection together, since none is ever put on disk
CONNECTIONS = 300  # on each port
IDLE_S = 20
EXPORTS = ("/staff/history.csv", "/staff/backup.zip", "/staff/report.zip")
THREADS = 6
_LOW_DISK_BYTES = 200_000_000

_UPLOAD_BYTES = {
    "/companion/hand": PHOTO_BYTES,
    "/camera/frame": FRAME_BYTES,
    "/staff/certificate": 50_000,
    **dict.fromkeys(("/staff/topics", "/staff/topics/preview"), PACK_BYTES),
    **dict.fromkeys(("/staff/restore", "/staff/restore/preview"), BACKUP_BYTES),
}


def most_body_bytes(path: str) -> int:
    """The route's limit for a file, plus room for the form around it."""
    return _UPLOAD_BYTES.get(path, 0) + FORM_BYTES


def too_large(most_bytes: int) -> Words:
    return msg("That file is too large: the limit is {most} MB.", most=most_bytes // 10**6)


def disk_fault(free_bytes: int) -> Words | None:
    return msg("The memory card is nearly full.") if free_bytes < _LOW_DISK_BYTES else None


class WorkQueue:
    """Heavy work is done one at a time, with a short queue, so that it never takes all of the server's threads."""

    def __init__(self, waiting: int) -> None:
        self._places = threading.Semaphore(1 + waiting)
        self._working = threading.Lock()

    @contextmanager
    def take(self) -> Iterator[None]:
        if not self._places.acquire(blocking=False):
            raise RefusedError(msg("The kit is busy. Try again in a moment."), 503)
        try:
            with self._working:
                yield
        finally:
            self._places.release()
