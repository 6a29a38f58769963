"""Keeps this table's settings as the floor has them, for those that the café shares."""

from tablekit.engine.option import Settings, Value
from tablekit.errors import BadInputError, KitError, RefusedError
from tablekit.floor.protocol.messages import Shared
from tablekit.kiosk.options import packs_off, with_pack_switched
from tablekit.runtime.session import Session
from tablekit.runtime.settings_sections import is_shared, sections_for, settings_file
from tablekit.runtime.threads.loop_calls import LoopCalls
from tablekit.storage.files import stamp_of
from tablekit.storage.pin import Pin
from tablekit.ui.message import Words, listed, msg


class SharedSettings:
    """`refusal` says why the table does not hold them all, if it does not."""

    def __init__(self, session: Session, loop_calls: LoopCalls) -> None:
        self.refusal: Words | None = None
        self._session, self._home, self._loop_calls = session, session.home, loop_calls
        self._sections = sections_for(session.kiosk.games)
        self._compared: object = None
        self._held_version: str | None = None

    def follow(self, shared: Shared, own: Settings) -> None:
        """`own` may be stale, and only shows that something has changed. The loop's thread compares them."""
        facts = (shared.version, own, stamp_of(self._home.settings), stamp_of(self._home.pin))
        if facts == self._compared:
            return
        wanted, self.refusal = self._checked(shared)
        try:
            if shared.pin and Pin(self._home.pin).hashed != shared.pin:
                Pin(self._home.pin).set_hashed(*shared.pin)
            self._loop_calls.ask(lambda: self._save(wanted, shared))
        except KitError as error:
            self.refusal = error.words
        except RefusedError as error:
            self.refusal = error.words
            return
        self._compared, self._held_version = facts, None if self.refusal else shared.version

    def _checked(self, shared: Shared) -> tuple[dict[str, dict[str, Value]], Words | None]:
        """One by one, so that a language which this table lacks costs no other setting. Nor does a game."""
        wanted: dict[str, dict[str, Value]] = {section: {} for section in self._sections}
        file, refusal = settings_file(self._home, self._session.kiosk.games), None
        sent = {(name, key): value for name, values in shared.settings.items() for key, value in values.items()}
        sent = {place: value for place, value in sent.items() if is_shared(*place)}
        for (section, key), value in (sent | ({("table", "name"): shared.name} if shared.name else {})).items():
            try:
                if any(option.key == key for option in self._sections.get(section, ())):
                    wanted[section] |= file.checked({section: {key: value}})[section]
            except BadInputError as error:
                refusal = refusal or error.words
        return wanted, refusal

    def _save(self, wanted: dict[str, dict[str, Value]], shared: Shared) -> None:
        kiosk = self._session.kiosk
        own = kiosk.own_settings
        for pack, is_on in shared.switches.items():
            if is_on == (pack in packs_off(table := {**own["table"], **wanted["table"]})):
                wanted["table"] |= with_pack_switched(table, pack, is_on)
        if changes := {name: dict(new) for name in wanted if (new := wanted[name].items() - own[name].items())}:
            self._session.save_settings(changes)
            if shared.version == self._held_version:
                labels = (each.label for name in changes for each in self._sections[name] if each.key in changes[name])
                words = msg("The floor sets this for every table: {settings}.", settings=listed(*labels))
                self._session.health.notify("shared", words, kiosk.now_s)
