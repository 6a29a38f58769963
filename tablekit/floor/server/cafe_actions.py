import logging
import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from tablekit.engine.game import Game
from tablekit.engine.option import Settings, changed, frozen
from tablekit.engine.topic import Topic
from tablekit.errors import BadInputError, RefusedError
from tablekit.floor.protocol.messages import MOST_PACKS_BYTES, SharedPacks, SharedSettings
from tablekit.floor.protocol.topics import FromFloor
from tablekit.floor.server.record import FloorRecord
from tablekit.runtime.settings_sections import settings_file, shared_sections
from tablekit.storage.files import Home
from tablekit.topics.lists import as_csv
from tablekit.topics.packs import PackFolder, pack_path
from tablekit.ui.message import msg
from tablekit.web.backend import NewPack
from tablekit.web.kit.pack_actions import PackActions


class CafeActions(PackActions):
    """The café's settings and packs. Each change is stored as a new version, and published for every table.

    Until staff first save them, the settings are those of the kit whose data folder the floor shares.
    """

    def __init__(
        self, home: Home, games: Sequence[Game], record: FloorRecord, publish: Callable[[FromFloor, bytes], None]
    ) -> None:
        super().__init__(home.floor, PackFolder(home.floor))
        self.sections = shared_sections(games)
        self.versions: Mapping[FromFloor, str] = {}  # the latest that were sent; it is replaced whole
        self._record, self._publish = record, publish
        self._file = settings_file(home, games)
        self._payloads: Mapping[FromFloor, bytes] = {}
        self.settings = self._shared(self._file.load()[0])
        self._remember(record.sent())

    def change_settings(self, typed: Mapping[str, Mapping[str, str]]) -> None:
        with self._files:
            self._send_settings(changed(self.settings, self._file.checked(typed, self.settings)))

    def add_pack(self, pack: NewPack) -> str | None:
        with self._files:
            shared = _shared_packs(self._home, {**self._topics(), pack.name: pack.topics})
            kept_in = super().add_pack(pack)
            self._send(FromFloor.PACKS, shared)
            return kept_in

    def remove_pack(self, name: str) -> None:
        with self._files:
            super().remove_pack(name)
            self._send(FromFloor.PACKS, _shared_packs(self._home, self._topics()))

    def send_again(self) -> None:
        """The versions stay, so only the tables that have not taken them try again."""
        for name, payload in self._payloads.items():
            self._publish(name, payload)

    def _topics(self) -> dict[str, Sequence[Topic]]:
        return {pack.name: pack.topics for pack in self._pack_folder.packs() if pack.topics}

    def _shared(self, settings: Settings) -> Settings:
        sections = self.sections.items()
        return frozen({name: {each.key: settings[name][each.key] for each in options} for name, options in sections})

    def _send_settings(self, settings: Settings) -> None:
        plain = {section: dict(values) for section, values in settings.items()}
        self._send(FromFloor.SETTINGS, SharedSettings(version=secrets.token_hex(6), settings=plain))
        self.settings = settings

    def _send(self, name: FromFloor, shared: SharedSettings | SharedPacks) -> None:
        self._record.keep_sent(name, payload := shared.payload())
        self._note(name, shared.version, payload)
        self._publish(name, payload)

    def _note(self, name: FromFloor, version: str, payload: bytes) -> None:
        self.versions, self._payloads = {**self.versions, name: version}, {**self._payloads, name: payload}

    def _remember(self, sent: Mapping[str, bytes]) -> None:
        if payload := sent.get(FromFloor.PACKS):
            with suppress(ValueError):
                self._note(FromFloor.PACKS, SharedPacks.read(payload).version, payload)
        if payload := sent.get(FromFloor.SETTINGS):
            try:
                shared = SharedSettings.read(payload)
                self.settings = self._shared(changed(self.settings, self._file.checked(shared.settings)))
            except (ValueError, BadInputError) as error:
                logging.getLogger(__name__).error("The café's settings cannot be read, so save them again: %s", error)
            else:
                self._note(FromFloor.SETTINGS, shared.version, payload)


def _shared_packs(home: Home, topics: Mapping[str, Sequence[Topic]]) -> SharedPacks:
    # Each is named as a table would store it, even one that was copied into the folder by hand.
    texts = {pack_path(home, name).name: as_csv(each).decode("utf-8-sig") for name, each in topics.items()}
    shared = SharedPacks(version=secrets.token_hex(6), packs=texts)
    if len(shared.payload()) > MOST_PACKS_BYTES:
        words = msg("The café's packs may hold {most} MB in all. Remove one first.", most=MOST_PACKS_BYTES // 10**6)
        raise RefusedError(words, 413)
    return shared
