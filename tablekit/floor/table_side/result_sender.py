import sqlite3
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

from paho.mqtt.client import MQTTMessageInfo

from tablekit.floor.protocol.connection import Connection
from tablekit.floor.protocol.messages import MOST_RESULTS, Receipt, Results
from tablekit.floor.protocol.topics import FromTable, topic
from tablekit.floor.table_side.outbox import MatchResults, Outbox
from tablekit.ui.message import Words, msg

_AGAIN_S = 5.0


class ResultSender:
    """Sends results until the floor confirms them, and `result` events until the broker does.

    The broker's word is not enough for the floor's count: the floor may be down, or the broker may restart.
    """

    def __init__(self, path: Path) -> None:
        self.fault: Words | None = None
        self._path = path
        self._outbox: Outbox | None = None
        self._unwritten: deque[Callable[[Outbox], None]] = deque()  # they wait here while the disk is full
        self._event_sent: MQTTMessageInfo | None = None
        self._route: tuple[Connection, int] | None = None
        self._send_s = self._retry_s = 0.0

    @property
    def is_busy(self) -> bool:
        return self._event_sent is not None

    def keep(self, match: MatchResults) -> None:
        self._unwritten.append(lambda outbox: outbox.keep(match))
        self.send_soon()

    def keep_event(self, payload: bytes) -> None:
        self._unwritten.append(lambda outbox: outbox.add_event(payload))

    def confirm(self, receipt: Receipt) -> None:
        self._unwritten.append(lambda outbox: outbox.confirm(receipt.stored))
        self.send_soon()

    def send_soon(self) -> None:
        self._send_s = 0

    def step(self, connection: Connection | None, table_id: str, is_floor_online: bool) -> None:
        connection = connection if connection and connection.is_connected else None
        self._follow_event((connection, connection.times_connected) if connection else None)
        if (now_s := time.monotonic()) < self._retry_s:
            return
        try:
            outbox = self._outbox = self._outbox or Outbox(self._path)
            while self._unwritten:
                self._unwritten[0](outbox)
                self._unwritten.popleft()
            if connection and not self.is_busy and (event := outbox.first_event()):
                self._event_sent = connection.publish(topic(table_id, FromTable.EVENT), event)
            if connection and is_floor_online and now_s >= self._send_s:
                self._send_s = now_s + _AGAIN_S
                if owed := outbox.owed(MOST_RESULTS):
                    payload = Results.model_validate({"results": owed}).payload()
                    connection.publish(topic(table_id, FromTable.RESULTS), payload)
        except (sqlite3.Error, OSError) as error:
            self._retry_s = now_s + _AGAIN_S
            self.fault = msg("Results for the floor cannot be saved: {cause}.", cause=str(error))
        else:
            self.fault = _damage_words(outbox.set_aside)

    def close(self) -> None:
        self._retry_s = 0
        self.step(None, "", False)
        if self._outbox:
            self._outbox.close()

    def _follow_event(self, route: tuple[Connection, int] | None) -> None:
        """An event that a lost connection did not deliver is sent again."""
        if self._event_sent is not None and self._event_sent.is_published():
            self._event_sent = None
            self._unwritten.append(Outbox.drop_first_event)
        if route != self._route:
            self._route, self._event_sent = route, None


def _damage_words(aside: Path | None) -> Words | None:
    if aside is None:
        return None
    return msg("The floor may lack some results, since a file was damaged. It is kept as {name}.", name=aside.name)
