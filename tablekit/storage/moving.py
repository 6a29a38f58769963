"""Moving files about in the data folder, so that none is ever lost."""

import itertools
from collections.abc import Sequence
from pathlib import Path

from tablekit.errors import KitError
from tablekit.storage.files import Home, cannot_write, write_safely


def move_aside(home: Home, paths: Sequence[Path], reason: str) -> Path:
    """Into a new folder, so that nothing is ever written over."""
    folder = new_folder(home, reason)
    try:
        folder.mkdir()
        _move_all(paths, home.folder, folder)
    except OSError as error:
        raise KitError(cannot_write(folder, error)) from error
    return folder


def copy_aside(home: Home, path: Path, reason: str) -> Path:
    folder = new_folder(home, reason)
    write_safely(folder / path.relative_to(home.folder), path.read_bytes())
    return folder


def new_folder(home: Home, reason: str) -> Path:
    folders = (home.folder / f"{reason}-{count}" for count in itertools.count(1))
    return next(folder for folder in folders if not folder.exists())


def _move_all(paths: Sequence[Path], source: Path, target: Path) -> None:
    """Moves every file that exists. If one fails, the others are moved back."""
    moved: list[tuple[Path, Path]] = []
    try:
        for path in filter(Path.exists, paths):
            new = target / path.relative_to(source)
            new.parent.mkdir(exist_ok=True)
            moved.append((path, path.rename(new)))
    except OSError:
        for path, new in moved:
            new.rename(path)
        raise
