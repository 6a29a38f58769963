"""The `result` events that the broker is owed. Only their number is stored, since the history holds the results."""

import json
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress

from paho.mqtt.client import MQTTMessageInfo

from tablekit.engine.event import RESULT, Event, event_json
from tablekit.errors import KitError
from tablekit.floor.table_side.outbox_migration import migrate_outbox
from tablekit.runtime.session import Session
from tablekit.storage.history import open_history
from tablekit.storage.notes import read_note, write_note

_MOST_KEPT = 200


class ResultEvents:
    """Sends them in order, each once the broker has acknowledged the last."""

    def __init__(self, session: Session) -> None:
        self._path = session.home.owed_events
        self._stored_count = read_note(self._path, lambda note: max(0, min(_MOST_KEPT, int(note["results"])))) or 0
        self._sent: MQTTMessageInfo | None = None
        with session.history_lock:
            self._payloads = deque(migrate_outbox(session.home), _MOST_KEPT)
            if self._stored_count:
                with suppress(KitError), open_history(session.home.history) as history:  # its own fault tells of that
                    for at_s, fields in history.latest_results(self._stored_count):
                        self.add(event_json(at_s, Event(RESULT, fields)))

    @property
    def is_sending(self) -> bool:
        return self._sent is not None

    def add(self, fields: Mapping[str, object]) -> None:
        self._payloads.append(json.dumps(fields).encode())

    def start_again(self) -> None:
        self._sent = None

    def send(self, publish: Callable[[bytes], MQTTMessageInfo | None]) -> None:
        self._drop_acknowledged()
        if self._payloads and self._sent is None:
            self._sent = publish(self._payloads[0])
        # While the broker keeps up, nothing is written.
        if self._stored_count:
            self.store_count()

    def store_count(self) -> None:
        self._drop_acknowledged()
        if len(self._payloads) != self._stored_count:
            self._stored_count = len(self._payloads)
            write_note(self._path, {"results": self._stored_count})

    def _drop_acknowledged(self) -> None:
        if self._sent is not None and self._sent.is_published():
            self._sent = None
            self._payloads.popleft()
