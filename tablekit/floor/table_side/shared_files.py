"""Keeps the café's packs and decks at this table as the floor has them."""

import itertools
from contextlib import suppress
from pathlib import Path
from typing import Any

from tablekit.errors import BadInputError, KitError
from tablekit.floor.protocol.messages import FileFacts, Part, Shared, Want
from tablekit.floor.protocol.transfer import Download, facts_of
from tablekit.floor.shared_paths import check_file, path_in
from tablekit.runtime.session import Session
from tablekit.storage import decks
from tablekit.storage.files import Stamp, cause_of, stamp_of, write_safely
from tablekit.storage.moving import copy_aside, move_aside
from tablekit.storage.notes import FORMAT, read_note, write_note
from tablekit.topics import packs
from tablekit.ui.message import Words, msg


class SharedFiles:
    """Compares them by their contents, so one that is removed or restored here comes again."""

    def __init__(self, session: Session) -> None:
        self.refusal: Words | None = None
        self._session, self._home = session, session.home
        self._download: Download | None = None
        self._facts: dict[Stamp, FileFacts] = {}
        self._compared: object = None
        self._refused: dict[tuple[str, FileFacts], Words] = {}
        # The digest of each file that came from the floor, and the new name of any of this table's own that made way.
        self._taken, self._displaced = read_note(self._home.from_floor, _from_note, _from_version_0_2) or ({}, {})

    @property
    def is_waiting(self) -> bool:
        return self._download is not None

    def follow(self, shared: Shared, now_s: float) -> Want | None:
        self._session.decks.shared = frozenset(shared.files)
        if (facts := (shared.version, self._stamps())) != self._compared:
            self._refused = {} if self._download is None else self._refused
            self._compare(shared)
            self._compared = (facts[0], self._stamps())
        return self._download.want(now_s) if self._download else None

    def receive(self, part: Part, shared: Shared) -> None:
        if (download := self._download) and (data := download.add(part)) is not None:
            try:
                self._take(download.path, data)
            except (KitError, OSError) as error:
                self._refused[download.path, download.facts] = _cause(error)
            self._compare(shared)
            self._compared = (shared.version, self._stamps())

    def decks(self) -> dict[str, FileFacts]:
        return {f"decks/{path.name}": facts for path in decks.deck_files(self._home) if (facts := self._facts_of(path))}

    def _compare(self, shared: Shared) -> None:
        self._session.packs.packs()  # which migrates any old ones first
        faults: list[Words] = []
        missing = []
        for name in {*shared.files, *(self._taken.keys() & set(shared.withdrawn))}:
            try:
                if name not in shared.files:
                    self._withdraw(name)
                elif refusal := self._refused.get((name, shared.files[name])):
                    faults.append(refusal)
                elif self._facts_of(path_in(self._home, name)) != shared.files[name]:
                    missing.append(name)
            except (KitError, OSError) as error:
                faults.append(_cause(error))
        self.refusal, name = next(iter(faults), None), min(missing, default="")
        if not (self._download and (self._download.path, self._download.facts) == (name, shared.files.get(name))):
            self._download = Download(name, shared.files[name]) if name else None

    def _take(self, name: str, data: bytes) -> None:
        home, path = self._home, path_in(self._home, name)
        is_pack, held = path.parent == home.packs, self._facts_of(path)
        check_file(name, data)
        is_own = held is not None and name not in self._taken
        if is_own and not is_pack:
            raise BadInputError(msg("This table has a deck of its own called {name}.", name=decks.name_of(path)))
        if (is_own or not held) and is_pack and len(packs.pack_files(home)) >= packs.MOST_PACKS:
            raise packs.TooManyPacksError
        if not is_pack:
            decks.check_room_for(home, path)
        if is_own:
            names = (packs.pack_path(home, f"own-{count}-{path.name}") for count in itertools.count(1))
            self._displaced[name] = path.rename(next(each for each in names if not each.exists())).name
        elif held and held.digest != self._taken[name]:
            copy_aside(home, path, "replaced")
        self._taken[name] = facts_of(data).digest
        self._remember()
        write_safely(path, data)

    def _withdraw(self, name: str) -> None:
        if (path := path_in(self._home, name)).exists():
            move_aside(self._home, [path], "removed")
        if own := self._displaced.pop(name, None):
            with suppress(FileNotFoundError):
                packs.pack_path(self._home, own).rename(path)
        del self._taken[name]
        self._remember()

    def _remember(self) -> None:
        write_note(self._home.from_floor, {"taken": self._taken, "displaced": self._displaced})

    def _stamps(self) -> list[Stamp]:
        return list(map(stamp_of, (*packs.pack_files(self._home), *decks.deck_files(self._home))))

    def _facts_of(self, path: Path) -> FileFacts | None:
        if (stamp := stamp_of(path)) not in self._facts:
            with suppress(OSError):
                others = {each: facts for each, facts in self._facts.items() if each[0] != path}
                self._facts = others | {stamp: facts_of(path.read_bytes())}
        return self._facts.get(stamp)


def _cause(error: KitError | OSError) -> Words:
    return cause_of(error) if isinstance(error, OSError) else error.words


def _from_note(note: dict[str, Any]) -> tuple[dict[str, str], dict[str, str]]:
    return dict(note["taken"]), dict(note["displaced"])


def _from_version_0_2(note: dict[str, Any]) -> dict[str, Any]:
    return {"format": FORMAT, "taken": {f"topics/{name}": "" for name in note["pack_names"]}, "displaced": {}}
