"""Small JSON files of what the kit would otherwise forget at a restart. One that cannot be read counts as none."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from tablekit.errors import BadInputError, IllegalMoveError
from tablekit.storage import reserve
from tablekit.storage.files import read_bytes, write_safely

FORMAT = 1
_MOST_BYTES = 5_000_000
_Note = TypeVar("_Note")


def read_note(
    path: Path, build: Callable[[dict[str, Any]], _Note], migrate: Callable[[dict[str, Any]], dict[str, Any]] = dict
) -> _Note | None:
    """`migrate` is for a file from before notes had a format."""
    try:
        stored = json.loads(read_bytes(path, _MOST_BYTES))
        stored = stored if "format" in stored else migrate(stored)
        return build(stored) if stored.pop("format") == FORMAT else None
    except (BadInputError, IllegalMoveError, ValueError, LookupError, TypeError, AttributeError):
        return None


def write_note(path: Path, note: dict[str, Any]) -> None:
    """Play goes on if it cannot be written. The history's own fault tells of that."""
    try:
        write_safely(path, json.dumps({"format": FORMAT, **note}).encode())
    except BadInputError:
        if reserve.release(path.parent):
            write_note(path, note)
