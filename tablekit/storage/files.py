"""Where the kit keeps things, and reading and writing that loses nothing."""

import errno
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from tablekit.errors import BadInputError, KitError
from tablekit.ui.message import Words, msg

# A file's path, with the time of its last change and its size, which tell whether it has changed.
Stamp = tuple[Path, int, int]
# The system's own words, for the faults that staff may meet, so that they can be translated.
_CAUSES = {
    errno.ENOSPC: msg("No space left on device"),
    errno.EROFS: msg("Read-only file system"),
    errno.EACCES: msg("Permission denied"),
    errno.EIO: msg("Input/output error"),
}


@dataclass(frozen=True)
class Home:
    """The data folder, and where each file lies in it."""

    folder: Path

    @classmethod
    def find(cls) -> "Home":
        return cls(Path(os.environ.get("TABLEKIT_HOME") or platformdirs.user_data_dir("tablekit", appauthor=False)))

    @property
    def settings(self) -> Path:
        return self.folder / "settings.toml"

    @property
    def history(self) -> Path:
        return self.folder / "history.sqlite"

    @property
    def log(self) -> Path:
        return self.folder / "log.txt"

    @property
    def evening(self) -> Path:
        return self.folder / "evening.json"

    @property
    def recaps(self) -> Path:
        return self.folder / "recaps"

    @property
    def deck_checks(self) -> Path:
        return self.folder / "deck-checks.json"

    @property
    def reprint_style(self) -> Path:
        return self.folder / "reprint-style.json"

    @property
    def simulated_table(self) -> Path:
        return self.folder / "simulated-table.json"

    @property
    def pin(self) -> Path:
        return self.folder / "pin.json"

    @property
    def certificates(self) -> Path:
        return self.folder / "certificates"

    @property
    def staff_addresses(self) -> Path:
        return self.folder / "staff-addresses.json"

    @property
    def camera_pass(self) -> Path:
        return self.folder / "phone-camera.json"

    @property
    def membership(self) -> Path:
        return self.folder / "cafe.json"

    @property
    def machine(self) -> Path:
        return self.folder / "machine"

    @property
    def voice(self) -> Path:
        return self.folder / "voice"

    @property
    def packs(self) -> Path:
        return self.folder / "topics"

    @property
    def languages(self) -> Path:
        return self.folder / "languages"

    @property
    def decks(self) -> Path:
        return self.folder / "decks"

    @property
    def kit_id(self) -> Path:
        return self.folder / "kit-id"

    @property
    def outbox(self) -> Path:
        return self.folder / "outbox.sqlite"

    @property
    def owed_events(self) -> Path:
        return self.folder / "owed-events.json"

    @property
    def from_floor(self) -> Path:
        return self.folder / "from-floor.json"

    @property
    def floor(self) -> "Home":
        """What `tablekit floor` keeps. It has a lock of its own, so it can run beside a kit."""
        return Home(self.folder / "floor")

    def last_good(self, path: Path) -> Path:
        """Where a copy is kept of a file as it last could be used."""
        return self.folder / "last-good" / path.relative_to(self.folder)


@contextmanager
def locked(home: Home) -> Iterator[None]:
    """Keeps a second kit out. The lock is on the folder itself, so it needs no free space and ends with the process."""
    with ExitStack() as stack:
        try:
            home.folder.mkdir(parents=True, exist_ok=True)
            _lock(home.folder, stack)
        except BlockingIOError:
            advice = "Stop it, or set TABLEKIT_HOME to another folder."
            raise KitError(f"Another tablekit is running on {home.folder}. {advice}") from None
        except OSError:
            pass  # A kit whose folder cannot be used still plays, and says that nothing is saved.
        yield


def _lock(folder: Path, stack: ExitStack) -> None:
    """Raises BlockingIOError if another process holds the lock."""
    if sys.platform == "win32":
        import msvcrt

        # Windows cannot lock a folder, so an empty file stands for it.
        stack.callback(os.close, file := os.open(folder / ".lock", os.O_RDWR | os.O_CREAT))
        try:
            msvcrt.locking(file, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            raise BlockingIOError from None
    else:
        import fcntl

        stack.callback(os.close, file := os.open(folder, os.O_RDONLY))
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def read_bytes(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise BadInputError(msg("Cannot open {path}: {cause}.", path=str(path), cause=cause_of(error))) from None
    if len(data) > most_bytes:
        raise too_large(str(path), most_bytes)
    return data


def too_large(name: str, most_bytes: int) -> BadInputError:
    return BadInputError(msg("{name} is too large: the limit is {most} kB.", name=name, most=most_bytes // 1000))


def stamp_of(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return path, 0, 0
    return path, status.st_mtime_ns, status.st_size


def write_safely(path: Path, data: bytes, is_secret: bool = False) -> None:
    """Writes the whole file or nothing, even in a power cut. A link, a pipe or a device is not replaced."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data, is_secret)
    except OSError as error:
        raise BadInputError(cannot_write(path, error)) from None


def cannot_write(path: Path, error: OSError) -> Words:
    return msg("Cannot write {path}: {cause}.", path=str(path), cause=cause_of(error))


def cause_of(error: OSError) -> Words:
    # "File exists" would sound like a refusal to write over the file itself.
    if isinstance(error, FileExistsError):
        return msg("{path} is not a folder", path=str(error.filename))
    return _CAUSES.get(error.errno or 0) or error.strerror or str(error)


def _replace(path: Path, data: bytes, is_secret: bool) -> None:
    draft = path.with_name(f".{path.name}.{threading.get_native_id()}.part")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("wb") as file:
            if is_secret:
                draft.chmod(0o600)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
        sync_folder(path.parent)
    finally:
        with suppress(OSError):
            draft.unlink()


def sync_folder(folder: Path) -> None:
    """Makes its renames outlast a power cut. Windows has no such call, and does not need one."""
    with suppress(OSError), ExitStack() as stack:
        stack.callback(os.close, file := os.open(folder, os.O_RDONLY))
        os.fsync(file)


def keep_copy(path: Path, data: bytes, is_secret: bool = False) -> None:
    """Writes a spare copy, and ignores any failure."""
    with suppress(BadInputError, OSError):
        if not path.exists() or path.read_bytes() != data:
            write_safely(path, data, is_secret)
