"""The kit's topic packs: a folder of CSV files with the columns topic, low and high."""

import re
import threading
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tablekit.engine.topic import Topic
from tablekit.errors import BadInputError
from tablekit.storage.files import Home, Stamp, keep_copy, read_bytes, stamp_of, too_large, write_safely
from tablekit.storage.moving import copy_aside
from tablekit.topics.columns import UnclearColumnsError
from tablekit.topics.list_files import UnclearEncodingError
from tablekit.topics.lists import MOST_BYTES, Reading, TopicList, as_csv, parse_list
from tablekit.topics.pack_migration import is_migrated, migrate, parse_format_1
from tablekit.ui.message import Words, msg

MOST_PACKS = 50
_MOST_NAME_BYTES = 180


@dataclass(frozen=True)
class Pack:
    """A stored pack. If its file is broken, it has its last good topics."""

    name: str
    topics: tuple[Topic, ...]
    fault: Words | None = None


class PackFolder:
    """Reads each pack once, and again only when its file changes. Any thread may ask."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._read: dict[Stamp, Pack] = {}
        self._lock = threading.Lock()

    def packs(self) -> list[Pack]:
        with self._lock:
            with suppress(BadInputError):  # on a disk that cannot be written, they are read as they lie
                _migrate(self._home)
            stamps = {stamp_of(path): path for path in pack_files(self._home)}
            self._read = {stamp: self._read.get(stamp) or self._load(path) for stamp, path in stamps.items()}
            return list(self._read.values())

    def _load(self, path: Path) -> Pack:
        last_good, parse = self._home.last_good(path), parse_stored if is_migrated(self._home) else parse_format_1
        try:
            topics = parse(data := read_bytes(path, MOST_BYTES), path.name)
        except BadInputError as error:
            with suppress(BadInputError):
                return Pack(path.name, parse(read_bytes(last_good, MOST_BYTES), path.name), error.words)
            return Pack(path.name, (), error.words)
        keep_copy(last_good, data)
        return Pack(path.name, topics)


class TooManyPacksError(BadInputError):
    """There is no room for another."""

    def __init__(self) -> None:
        super().__init__(msg("The kit holds {most} packs at most. Remove one first.", most=MOST_PACKS))


def parse_stored(data: bytes, name: str) -> tuple[Topic, ...]:
    """For a file that nobody can be asked about."""
    try:
        return parse_list(data, name).topics
    except (UnclearColumnsError, UnclearEncodingError):
        words = msg(
            "{name} can be read in more than one way. Add it on the staff page, or with `tablekit topics --add`.",
            name=name,
        )
        raise BadInputError(words) from None


def read_list(path: Path, reading: Reading | None = None) -> TopicList:
    return parse_list(read_bytes(path, MOST_BYTES), str(path), reading)


def add_pack(home: Home, name: str, topics: Sequence[Topic]) -> tuple[Path, Path | None]:
    """Returns the file, and the folder that keeps any other pack of that name which it replaced."""
    path, data = pack_path(home, name), as_csv(topics)
    if len(data) > MOST_BYTES:  # as UTF-8 it may have grown
        raise too_large(name, MOST_BYTES)
    if sum(each != path for each in pack_files(home)) >= MOST_PACKS:
        raise TooManyPacksError
    _migrate(home)
    kept_in = copy_aside(home, path, "replaced") if path.exists() and path.read_bytes() != data else None
    write_safely(path, data)
    return path, kept_in


def _migrate(home: Home) -> None:
    if not is_migrated(home):
        migrate(home, pack_files(home))


def pack_path(home: Home, name: str) -> Path:
    return home.packs / f"{stem_of(name, keeps_symbols=True)}.csv"


def stem_of(name: str, keeps_symbols: bool = False) -> str:
    """A list's name with no folder, no ending, and nothing that a file system would refuse."""
    # A Mac keeps an accent, or a kana's voicing mark, apart from its letter.
    stem = re.split(r"[/\\]", unicodedata.normalize("NFC", name))[-1].rsplit(".", 1)[0]
    symbols = "".join(letter for letter in stem if keeps_symbols and unicodedata.category(letter) == "So")
    stem = re.sub(rf"[^\w{symbols}-]+", "-", stem).strip("-")[:60]
    # A stored name must come through here unchanged, so a cut may not leave a hyphen at its end.
    return stem.encode()[:_MOST_NAME_BYTES].decode(errors="ignore").rstrip("-") or "pack"


def pack_files(home: Home) -> list[Path]:
    found = home.packs.glob("*") if home.packs.is_dir() else ()
    # Excel's lock files and macOS's shadow files share a pack's ending.
    return sorted(path for path in found if path.suffix.lower() == ".csv" and not path.name.startswith((".", "~$")))
