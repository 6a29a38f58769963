"""A backup: one ZIP of the settings, the history, the packs, the learned decks and the languages, with no secret."""

import io
import json
import os
import re
import shutil
import sqlite3
import zipfile
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from tablekit.engine.option import Settings
from tablekit.errors import BadInputError, KitError
from tablekit.storage import decks, settings
from tablekit.storage.damage import daily_copy_of
from tablekit.storage.database import connect
from tablekit.storage.files import Home, cannot_write, cause_of, read_bytes, too_large
from tablekit.storage.history import History, open_history
from tablekit.storage.switch import switch
from tablekit.topics import packs
from tablekit.topics.lists import as_csv
from tablekit.ui import catalogues
from tablekit.ui.message import msg

FORMAT = 1
MOST_FILES = 500
MOST_UNPACKED_BYTES = 500_000_000
_LABEL, _SETTINGS, _HISTORY = "tablekit-backup.json", "settings.toml", "history.sqlite"
# Matched at the end of a name: a backup that was unpacked and zipped again may have gained a folder.
_FILE = r"[^/\\.~\0][^/\\\0]*"
_IN_FOLDERS = rf"topics/{_FILE}\.(?i:csv)|decks/{_FILE}\.zip|languages/{catalogues.FILE_NAME}"
_MEMBER = re.compile(rf"(?:[^/]+/)?({_LABEL}|{_SETTINGS}|{_HISTORY}|{_IN_FOLDERS})")


def make_backup(home: Home, settings_file: settings.SettingsFile) -> bytes:
    """Holds what the kit is using: for a broken file, its last good copy."""
    buffer = io.BytesIO()
    try:
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive, open_history(home.history) as history:
            archive.writestr(_LABEL, json.dumps({"format": FORMAT}))
            if data := _usable_settings(home, settings_file):
                archive.writestr(_SETTINGS, settings_file.without_secrets(data))
            for pack in (pack for pack in packs.PackFolder(home).packs() if pack.topics):
                archive.writestr(f"topics/{pack.name}", as_csv(pack.topics))
            for path in decks.deck_files(home):
                with suppress(BadInputError):
                    decks.read_deck(path)
                    archive.write(path, f"decks/{path.name}")
            for path in catalogues.files_in(home.languages):
                archive.write(path, f"languages/{path.name}")
            archive.writestr(_HISTORY, history.as_file())
    except OSError as error:
        raise KitError(msg("The backup could not be made: {cause}.", cause=cause_of(error))) from error
    return buffer.getvalue()


class Restoration:
    """A backup that has been unpacked and found good."""

    def __init__(self, home: Home, room: Home) -> None:
        self.kept_in = ""  # the folder that holds what was replaced
        self.room = room
        self._home = home

    def put_in_place(self) -> None:
        """The history must be closed."""
        home, room = self._home, self.room
        history = [
            home.history,
            *(Path(f"{home.history}{end}") for end in ("-wal", "-shm")),
            daily_copy_of(home.history),
        ]
        # A deck that the backup lacks stays, since its box is still on the table.
        groups = [history, [home.settings], [home.packs], [home.last_good(home.settings).parent]]
        groups += [
            [home.decks / path.name, decks.deck_path(home, decks.name_of(path))] for path in decks.deck_files(room)
        ]
        groups += [[home.languages / path.name] for path in catalogues.files_in(room.languages)]
        names = [[path.relative_to(home.folder).as_posix() for path in group] for group in groups]
        self.kept_in = switch(home, room.folder, names, "before-restore").name


@contextmanager
def unpacked(data: bytes, home: Home, settings_file: settings.SettingsFile, kept: Settings) -> Iterator[Restoration]:
    """Raises BadInputError, with nothing changed, unless every part can be used. `kept` overrides its settings."""
    with _workroom(home) as room:
        _unpack(data, room)
        _check_label(room.folder / _LABEL)
        if room.settings.exists():
            settings_file.parse(_part(room.settings, settings.MOST_BYTES))
        if fault := next((pack.fault for pack in packs.PackFolder(room).packs() if pack.fault), None):
            raise BadInputError(fault)
        for path in decks.deck_files(room):
            decks.deck_path(room, decks.read_deck(path).name)
        _check_history(room.history)
        settings_file.in_folder(room).save(kept)
        yield Restoration(home, room)


@contextmanager
def _workroom(home: Home) -> Iterator[Home]:
    """A temporary folder beside the data, so that files can be renamed into place. An old one is cleared."""
    folder = home.folder / ".backup-work"
    shutil.rmtree(folder, ignore_errors=True)
    try:
        folder.mkdir(parents=True)
    except OSError as error:
        raise KitError(cannot_write(folder, error)) from error
    try:
        yield Home(folder)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _usable_settings(home: Home, settings_file: settings.SettingsFile) -> bytes | None:
    for path in (home.settings, home.last_good(home.settings)):
        with suppress(BadInputError):
            settings_file.parse(data := read_bytes(path, settings.MOST_BYTES))
            return data
    return None


def _unpack(data: bytes, room: Home) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            if len(members) > MOST_FILES or sum(member.file_size for member in members) > MOST_UNPACKED_BYTES:
                raise BadInputError(
                    msg(
                        "The backup is too large: the limit is {files} files and {size} MB when unpacked.",
                        files=MOST_FILES,
                        size=MOST_UNPACKED_BYTES // 10**6,
                    )
                )
            for member in members:
                if known := _MEMBER.fullmatch(member.filename):
                    path = room.folder / known[1]
                    path.parent.mkdir(exist_ok=True)
                    with archive.open(member) as packed, path.open("wb") as file:
                        shutil.copyfileobj(packed, file)
                        file.flush()
                        os.fsync(file.fileno())
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError):
        raise BadInputError(msg("That file is not a backup, or is cut off or damaged.")) from None
    except OSError as error:
        raise BadInputError(msg("The backup cannot be unpacked: {cause}.", cause=cause_of(error))) from None


def _part(path: Path, most_bytes: int) -> bytes:
    if path.stat().st_size > most_bytes:
        raise too_large(path.name, most_bytes)
    return path.read_bytes()


def _check_label(path: Path) -> None:
    try:
        written = json.loads(_part(path, 1000))["format"]
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        raise BadInputError(msg("That ZIP file is not a tablekit backup.")) from None
    if written != FORMAT:
        raise BadInputError(msg("A newer tablekit made that backup. Upgrade to restore it."))


def _check_history(path: Path) -> None:
    if not (path.exists() and path.stat().st_size):
        raise BadInputError(msg("The backup holds no history."))
    try:
        with closing(connect(path)) as database:
            if database.execute("SELECT 1 FROM sqlite_master WHERE type IN ('trigger', 'view')").fetchone():
                raise sqlite3.DatabaseError("tablekit did not write it")
            if (verdict := database.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(verdict)
            database.execute("SELECT match, place, at_s, move FROM moves LIMIT 1").fetchall()
            deque(History(database).games(), maxlen=0)
            with database:
                # A game that was in play at the backup is long gone from the table.
                database.execute("UPDATE matches SET is_open = 0 WHERE is_open")
    except (sqlite3.Error, ValueError, TypeError) as error:
        raise BadInputError(msg("The backup's history is damaged: {cause}.", cause=str(error))) from None
    except KitError:
        raise BadInputError(msg("A newer tablekit made that backup. Upgrade to restore it.")) from None
