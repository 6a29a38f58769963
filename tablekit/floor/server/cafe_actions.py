"""What the café shares with every table: the settings that staff have set at the floor, its packs and its decks."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Literal

from pydantic import BaseModel, ConfigDict

from tablekit.engine.game import Game
from tablekit.engine.option import Settings, Value, changed, default_settings
from tablekit.errors import BadInputError, RefusedError
from tablekit.floor.protocol.messages import MOST_PACKS_BYTES, FileFacts, Shared
from tablekit.floor.protocol.pairing import digest_of
from tablekit.floor.protocol.transfer import facts_of
from tablekit.floor.shared_paths import check_file, path_in
from tablekit.kiosk.options import packs_off
from tablekit.runtime.settings_sections import is_shared, sections_for, settings_file, shared_sections
from tablekit.storage import decks
from tablekit.storage.files import Home, keep_copy, read_bytes, write_safely
from tablekit.storage.moving import copy_aside, move_aside
from tablekit.storage.pin import Pin
from tablekit.topics.lists import as_csv
from tablekit.topics.packs import PackFolder, pack_path
from tablekit.ui.message import Words, msg
from tablekit.web.backend import NewPack
from tablekit.web.kit.pack_actions import PackActions

_MOST_BYTES = 1_000_000


class Choices(BaseModel):
    """All that staff have set at the floor, as `shared.json` holds it."""

    model_config = ConfigDict(frozen=True)
    format: Literal[1] = 1
    settings: dict[str, dict[str, Value]] = {}
    switches: dict[str, bool] = {}  # whether each pack is on
    names: dict[str, str] = {}  # of the tables, by their IDs
    shares_pin: bool = False


class CafeActions(PackActions):
    """`on_change` is called whenever the tables have something new to be told."""

    def __init__(
        self, home: Home, games: Sequence[Game], sent_by_0_2: bytes | None, on_change: Callable[[], None]
    ) -> None:
        super().__init__(home.floor, PackFolder(home.floor))
        self.sections, self.pin = shared_sections(games), Pin(home.pin)
        self.fault: Words | None = None
        self._file, self._usual, self._on_change = (
            settings_file(home, games),
            default_settings(sections_for(games)),
            on_change,
        )
        self._path = home.floor.folder / "shared.json"
        self.choices = self._stored()
        self._facts: dict[str, FileFacts] = {}
        self._withdrawn: tuple[str, ...] = ()
        if sent_by_0_2 and not self._path.exists():
            self._migrate(sent_by_0_2)
        self.read_files()

    @property
    def settings(self) -> Settings:
        """The defaults stand for those that are left to each table."""
        off = "/".join(sorted(pack for pack, is_on in self.choices.switches.items() if not is_on))
        return changed(changed(self._usual, self.choices.settings), {"table": {"packs_off": off}})

    def shared_with(self, table_id: str, is_joined: bool) -> Shared:
        """The PIN's hash goes only to a table that has joined, since no other broker is known to keep it secret."""
        choices = self.choices
        pin = self.pin.hashed if choices.shares_pin and is_joined and self.pin.is_set else None
        parts = {"settings": choices.settings, "switches": choices.switches, "name": choices.names.get(table_id)}
        shared = Shared.model_validate(
            parts | {"version": "0", "pin": pin, "files": self._facts, "withdrawn": self._withdrawn}
        )
        return shared.model_copy(update={"version": digest_of(shared.model_dump_json())[:12]})

    def change_settings(self, typed: Mapping[str, Mapping[str, str]]) -> None:
        with self._files:
            edited = {section: values for section, values in typed.items() if values}
            settings = changed(self.choices.settings, self._file.checked(edited))
            self.choose(settings={section: dict(values) for section, values in settings.items()})

    def leave_to_tables(self, section: str, key: str) -> None:
        with self._files:
            held = self.choices.settings.items()
            self.choose(
                settings={name: {k: v for k, v in each.items() if (name, k) != (section, key)} for name, each in held}
            )

    def switch_pack(self, pack_id: str, is_on: bool) -> None:
        with self._files:
            self.choose(switches=self.choices.switches | {pack_id: is_on})

    def name_table(self, table_id: str, name: str) -> None:
        with self._files:
            self.choose(names=self.choices.names | {table_id: name})

    def set_pin(self, typed: str) -> None:
        self.pin.set(typed)
        self.choose(shares_pin=True)

    def choose(self, **changes: object) -> None:
        with self._files:
            choices = self.choices.model_copy(update=changes)
            write_safely(self._path, data := choices.model_dump_json(indent=2).encode())
            keep_copy(self._home.last_good(self._path), data)
            self.choices, self.fault = choices, None
        self._on_change()

    def add_pack(self, pack: NewPack) -> str | None:
        with self._files:
            others = (
                facts.size
                for name, facts in self._facts.items()
                if name.startswith("topics/") and name[7:] != pack.name
            )
            if sum(others) + len(as_csv(pack.topics)) > MOST_PACKS_BYTES:
                most = MOST_PACKS_BYTES // 10**6
                raise RefusedError(msg("The café's packs may hold {most} MB in all. Remove one first.", most=most), 413)
            kept_in = super().add_pack(pack)
            self.read_files()
            return kept_in

    def remove_pack(self, name: str) -> None:
        with self._files:
            super().remove_pack(name)
            self.read_files()

    def decks(self) -> dict[str, FileFacts]:
        return {name: facts for name, facts in self._facts.items() if name.startswith("decks/")}

    def add_file(self, name: str, data: bytes) -> None:
        with self._files:
            check_file(name, data)
            if (path := path_in(self._home, name)).suffix == ".zip":
                decks.check_room_for(self._home, path)
            if path.exists() and path.read_bytes() != data:
                copy_aside(self._home, path, "replaced")
            write_safely(path, data)
            self.read_files()

    def remove_deck(self, name: str) -> None:
        with self._files:
            if name in self.decks():
                move_aside(self._home, [path_in(self._home, name)], "removed")
                self.read_files()

    def file(self, name: str) -> bytes | None:
        with self._files, suppress(BadInputError):
            if name in self.decks():
                return read_bytes(path_in(self._home, name), decks.MOST_BYTES)
            # Each is named as a table would store it, even one that was copied into the folder by hand.
            packs = (
                pack for pack in self._pack_folder.packs() if f"topics/{pack_path(self._home, pack.name).name}" == name
            )
            return next((as_csv(pack.topics) for pack in packs if pack.topics), None)
        return None

    def files(self) -> dict[str, bytes]:
        return {name: data for name in self._facts if (data := self.file(name))}

    def read_files(self) -> None:
        """A table gives up only what staff have removed, so a floor that has lost its files takes none away."""
        home, found = self._home, {}
        for pack in (pack for pack in self._pack_folder.packs() if pack.topics):
            found[f"topics/{pack_path(home, pack.name).name}"] = facts_of(as_csv(pack.topics))
        for path in decks.deck_files(home):
            with suppress(BadInputError):
                found[f"decks/{path.name}"] = facts_of(read_bytes(path, decks.MOST_BYTES))
        removed = {f"{path.parent.name}/{path.name}" for path in home.folder.glob("removed-*/*/*")}
        self._facts, self._withdrawn = found, tuple(sorted(removed - found.keys()))[:500]
        self._on_change()

    def _stored(self) -> Choices:
        for path in (self._path, self._home.last_good(self._path)):
            with suppress(BadInputError, ValueError):
                return Choices.model_validate_json(read_bytes(path, _MOST_BYTES))
        if self._path.exists():
            self.fault = msg("The café's settings cannot be read, so each table keeps its own. Set them again.")
        return Choices()

    def _migrate(self, sent: bytes) -> None:
        """That version sent every setting. Those that are not the default are the ones that staff had chosen."""
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            whole = json.loads(sent)["settings"]
            chosen = {
                name: {
                    key: value
                    for key, value in values.items()
                    if is_shared(name, key) and value != self._usual[name][key]
                }
                for name, values in whole.items()
            }
            self.choose(settings=chosen, switches=dict.fromkeys(packs_off(whole["table"]), False))
