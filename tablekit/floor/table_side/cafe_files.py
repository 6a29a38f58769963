import json
import logging
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor

from tablekit.errors import BadInputError, KitError, RefusedError
from tablekit.floor.protocol.messages import Outcome, SharedPacks, SharedSettings
from tablekit.floor.protocol.topics import FromFloor
from tablekit.runtime.session import Session
from tablekit.runtime.settings_sections import is_shared, settings_file
from tablekit.runtime.threads.loop_calls import LoopCalls
from tablekit.storage.files import cause_of, keep_copy, read_bytes
from tablekit.storage.moving import move_aside
from tablekit.topics import packs
from tablekit.topics.lists import as_csv
from tablekit.ui.language import ENGLISH
from tablekit.ui.message import Words, msg

_PACK_NAMES = "pack_names"


class CafeFiles:
    """Takes the settings and packs that the floor sends, on a thread of its own.

    Each version is taken once, so what staff then change at this table outlives a reconnection.
    """

    def __init__(self, session: Session, loop_calls: LoopCalls, on_change: Callable[[], None]) -> None:
        self._session, self._home = session, session.home
        self._file = settings_file(session.home, session.kiosk.games)
        self._loop_calls, self._on_change = loop_calls, on_change
        self._worker = ThreadPoolExecutor(1)
        self._offered: dict[str, SharedSettings | SharedPacks] = {}
        self._taken, self._pack_names = self._remembered()
        # The version, and why it was refused. It is replaced whole, since the reporter's thread reads it.
        self.outcomes: Mapping[str, tuple[str, Words | None]] = {
            name: (version, None) for name, version in self._taken.items()
        }

    def offer(self, shared: SharedSettings | SharedPacks) -> None:
        name = FromFloor.SETTINGS if isinstance(shared, SharedSettings) else FromFloor.PACKS
        self._offered[name] = shared
        self._worker.submit(self._take, name)

    def close(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)

    def _take(self, name: str) -> None:
        shared, refusal = self._offered.pop(name, None), None
        if shared is None or shared.version == self._taken.get(name):
            return
        try:
            self._take_settings(shared) if isinstance(shared, SharedSettings) else self._take_packs(shared)
            self._taken[name] = shared.version
        except (KitError, RefusedError, OSError) as error:
            refusal = cause_of(error) if isinstance(error, OSError) else error.words
            logging.getLogger(__name__).warning("The floor's %s were not taken. %s", name, ENGLISH.say(refusal))
        keep_copy(self._home.from_floor, json.dumps({**self._taken, _PACK_NAMES: sorted(self._pack_names)}).encode())
        self.outcomes = {**self.outcomes, name: (shared.version, refusal)}
        self._on_change()

    def _take_settings(self, shared: SharedSettings) -> None:
        wanted = {
            section: {key: value for key, value in values.items() if is_shared(section, key)}
            for section, values in shared.settings.items()
        }
        changes = self._file.checked({section: values for section, values in wanted.items() if values})
        self._loop_calls.ask(lambda: self._session.save_settings(changes))

    def _take_packs(self, shared: SharedPacks) -> None:
        """All are checked before any is written. A pack that was added at this table stays."""
        home = self._home
        if len(shared.packs) > packs.MOST_PACKS:
            raise packs.TooManyPacksError
        if unsafe := [name for name in shared.packs if packs.pack_path(home, name).name != name]:
            raise BadInputError(msg("{name} cannot be the name of a pack.", name=ascii(unsafe[0])))
        sent = {name: packs.parse_stored(text.encode("utf-8-sig"), name) for name, text in shared.packs.items()}
        here = {path.name: path for path in packs.pack_files(home)}
        withdrawn = (self._pack_names & here.keys()) - sent.keys()
        if len({*here, *sent} - withdrawn) > packs.MOST_PACKS:
            raise packs.TooManyPacksError
        if withdrawn:
            move_aside(home, [here[name] for name in withdrawn], "removed")
        for name, topics in sent.items():
            if name not in here or here[name].read_bytes() != as_csv(topics):
                packs.add_pack(home, name, topics)
            self._pack_names.add(name)
        self._pack_names = set(sent)

    def _remembered(self) -> tuple[dict[str, str], set[str]]:
        try:
            stored = dict(json.loads(read_bytes(self._home.from_floor, 100_000)))
            names = set(stored.pop(_PACK_NAMES))
            return {name: Outcome(version=version).version for name, version in stored.items()}, names
        except (BadInputError, ValueError, LookupError, TypeError):
            return {}, set()
