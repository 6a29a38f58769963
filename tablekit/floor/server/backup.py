"""A backup of the floor: its record, the café's settings, its packs and its decks. It holds no login or key."""

import io
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from tablekit.errors import BadInputError, KitError
from tablekit.floor.server.cafe_actions import CafeActions, Choices
from tablekit.floor.server.record import FloorRecord
from tablekit.floor.shared_paths import check_file
from tablekit.storage.files import cause_of
from tablekit.ui.message import msg

_RECORD, _CHOICES = "floor.sqlite", "shared.json"
_MOST_UNPACKED_BYTES, _MOST_FILE_BYTES, _CHUNK_BYTES = 500_000_000, 8_000_000, 200_000


def backup_of(record: FloorRecord, cafe: CafeActions) -> Iterator[bytes]:
    with _scratch() as folder:
        record.copy_to(folder / _RECORD)
        with zipfile.ZipFile(folder / "backup.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.write(folder / _RECORD, _RECORD)
            for name, data in {_CHOICES: cafe.choices.model_dump_json().encode(), **cafe.files()}.items():
                archive.writestr(name, data)
        with (folder / "backup.zip").open("rb") as file:
            yield from iter(partial(file.read, _CHUNK_BYTES), b"")


def restore(data: bytes, record: FloorRecord, cafe: CafeActions) -> None:
    """It only adds, and replaces what has the same name. So it loses no round, and is safe to do again."""
    with _scratch() as folder:
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                sizes = {member.filename: member.file_size for member in archive.infolist() if not member.is_dir()}
                if (
                    sizes.pop(_RECORD) > _MOST_UNPACKED_BYTES
                    or len(sizes) > 100
                    or max(sizes.values()) > _MOST_FILE_BYTES
                ):
                    raise ValueError
                choices = Choices.model_validate_json(archive.read(_CHOICES))
                names = [name for name in sizes if name.startswith(("topics/", "decks/"))]
                for name in names:
                    check_file(name, archive.read(name))
                with archive.open(_RECORD) as source, (folder / _RECORD).open("wb") as target:
                    shutil.copyfileobj(source, target)
                record.merge(folder / _RECORD)
                for name in names:
                    cafe.add_file(name, archive.read(name))
        except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, RuntimeError):
            raise BadInputError(msg("That is not a backup of a floor, or it is damaged.")) from None
    cafe.choose(settings=choices.settings, switches=choices.switches, names=choices.names | cafe.choices.names)


@contextmanager
def _scratch() -> Iterator[Path]:
    try:
        with tempfile.TemporaryDirectory() as name:
            yield Path(name)
    except OSError as error:
        raise KitError(msg("The backup could not be made: {cause}.", cause=cause_of(error))) from error
