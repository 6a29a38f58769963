"""Room on the disk that is held back, and given up when the disk fills, so that games are still saved."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

RESERVE_BYTES = 8_000_000  # some thousands of rounds
_FULL_BYTES = 1_000_000


def hold(folder: Path) -> None:
    """On a disk that has little room, it takes a quarter of that. It grows as room is made."""
    with suppress(OSError):
        path = folder / "reserve"
        held, free = path.stat().st_size if path.exists() else 0, shutil.disk_usage(folder).free
        if (wanted := min(RESERVE_BYTES, (held + free) // 4)) > 2 * held and free > _FULL_BYTES:
            with path.open("ab") as file:
                if hasattr(os, "posix_fallocate"):
                    os.posix_fallocate(file.fileno(), 0, wanted)
                else:
                    file.write(bytes(wanted - held))


def release(folder: Path) -> bool:
    """After a write has failed. Returns whether the disk was full and now has room for another try."""
    with suppress(OSError):
        if shutil.disk_usage(folder).free < _FULL_BYTES:
            (folder / "reserve").unlink()
            return True
    return False
