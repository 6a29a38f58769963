"""Puts several files in place as one step, so that a power cut leaves all of the old or all of the new.

The new files wait in a folder. Renaming that folder is the step. Whoever next finds it under that name finishes the
work, which can be done again from any point.
"""

import json
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tablekit.errors import KitError
from tablekit.storage.files import Home, cause_of, sync_folder, write_safely
from tablekit.storage.moving import new_folder
from tablekit.ui.message import msg

_FORWARD, _BACK, _PLAN = ".switching", ".switching-back", ".plan.json"


def switch(home: Home, staged: Path, groups: Sequence[Sequence[str]], reason: str) -> Path:
    """Each group names a staged file, then any others that go out with the old one. Returns where those are kept."""
    kept = new_folder(home, reason)
    write_safely(staged / _PLAN, json.dumps({"kept": kept.name, "groups": groups}).encode())
    try:
        staged.rename(home.folder / _FORWARD)
        sync_folder(home.folder)
        _go_forward(home)
    except OSError as error:
        with suppress(OSError):
            (home.folder / _FORWARD).rename(home.folder / _BACK)
            _go_back(home)
        raise KitError(msg("The backup could not be put in place: {cause}.", cause=cause_of(error))) from error
    return kept


def finish(home: Home) -> None:
    """Before anything in the data folder is read. Raises OSError."""
    for name, go in ((_FORWARD, _go_forward), (_BACK, _go_back)):
        if (home.folder / name / _PLAN).exists():
            go(home)
        shutil.rmtree(home.folder / name, ignore_errors=True)


def is_unfinished(home: Home) -> bool:
    return any((home.folder / name).exists() for name in (_FORWARD, _BACK))


def _go_forward(home: Home) -> None:
    staged = home.folder / _FORWARD
    kept, groups = _plan_in(home, staged)
    for name, *others in (group for group in groups if (staged / group[0]).exists()):
        for each in (*others, name):
            _move(home.folder / each, kept / each)
        _move(staged / name, home.folder / name)
    _close(staged)


def _go_back(home: Home) -> None:
    staged = home.folder / _BACK
    kept, groups = _plan_in(home, staged)
    for name, *others in groups:
        if not (staged / name).exists():
            _move(home.folder / name, staged / name)
        for each in (name, *others):
            _move(kept / each, home.folder / each)
    _close(staged)


def _plan_in(home: Home, staged: Path) -> tuple[Path, list[list[str]]]:
    plan = json.loads((staged / _PLAN).read_bytes())
    return home.folder / plan["kept"], plan["groups"]


def _move(old: Path, new: Path) -> None:
    if old.exists():
        new.parent.mkdir(parents=True, exist_ok=True)
        old.rename(new)
        sync_folder(new.parent)


def _close(staged: Path) -> None:
    (staged / _PLAN).unlink()
    shutil.rmtree(staged, ignore_errors=True)
