import json
import logging
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from tablekit.errors import BadInputError
from tablekit.floor.protocol import messages
from tablekit.floor.protocol.access import is_table_login
from tablekit.floor.protocol.connection import Connection
from tablekit.floor.protocol.discovery import discovery_messages
from tablekit.floor.protocol.topics import FromFloor, FromTable, ToTable, parts_of, table_topics, topic
from tablekit.floor.table_side.cafe_files import CafeFiles
from tablekit.floor.table_side.kit_id import kit_id
from tablekit.floor.table_side.reports import EventReport, LinkStatus, Report, TableReport
from tablekit.floor.table_side.result_sender import ResultSender
from tablekit.runtime.broker_url import broker_at
from tablekit.runtime.session import Session
from tablekit.runtime.threads.loop_calls import LoopCalls
from tablekit.ui.catalogues import language
from tablekit.ui.message import Words
from tablekit.web.limits import disk_fault


class Reporter:
    """Publishes a table's reports, and acts on the floor's messages. `later` runs a call on the reporter's thread."""

    def __init__(self, session: Session, loop_calls: LoopCalls, later: Callable[[Callable[[], None]], None]) -> None:
        self._later, self._folder = later, session.home.folder
        self._kit_id = self._table_id = kit_id(session.home)
        self._sender = ResultSender(session.home.outbox)
        self._cafe_files = CafeFiles(session, loop_calls, on_change=partial(later, self._publish_state))
        self._connection: Connection | None = None
        self._url = ""
        self._url_fault: Words | None = None
        self._table: TableReport | None = None
        self._discovered_as: str | None = None
        self._is_floor_online: bool | None = None  # None if this broker has no floor
        self._answered_call: str | None = None

    @property
    def is_busy(self) -> bool:
        return self._sender.is_busy

    def take(self, report: Report) -> None:
        if isinstance(report, TableReport):
            self._table = report
            if report.url != self._url:
                self._connect(report.url)
            self._publish_state()
        elif not isinstance(report, EventReport):
            self._sender.keep(report)
        elif report.fields["event"] == "result":
            self._sender.keep_event(json.dumps(report.fields).encode())
        elif self._connection:
            # Other events are not kept for later, or the room's lights would flash for an out of an hour ago.
            self._connection.publish(topic(self._table_id, FromTable.EVENT), json.dumps(report.fields).encode())

    def step(self) -> LinkStatus:
        connection = self._connection
        self._sender.step(connection, self._table_id, bool(self._is_floor_online))
        fault = self._url_fault or (connection.fault if connection else None)
        reaches_staff = bool(connection and connection.is_connected and not fault)
        return LinkStatus(
            fault or self._sender.fault, reaches_staff and self._is_floor_online is not False, self._answered_call
        )

    def close(self) -> None:
        self._connect("")
        self._sender.close()
        self._cafe_files.close()

    def _connect(self, url: str) -> None:
        if self._connection:
            self._connection.close()
        self._url, self._connection, self._url_fault, self._is_floor_online = url, None, None, None
        if not url:
            return
        try:
            broker = broker_at(url)
        except BadInputError as error:
            logging.getLogger(__name__).warning("%s", error)
            self._url_fault = error.words
            return
        self._table_id = table_id = broker.user if is_table_login(broker.user) else self._kit_id
        self._connection = Connection(
            broker,
            f"tablekit-{table_id}-{self._kit_id}",
            topic(table_id, FromTable.AVAILABILITY),
            table_topics(table_id),
            partial(self._later, self._begin),
            self._receive,
        )
        self._connection.start()

    def _begin(self) -> None:
        """A broker that has restarted may have lost what it retained."""
        self._discovered_as = self._is_floor_online = None
        self._publish_state()

    def _receive(self, full_topic: str, payload: bytes) -> None:
        """Called on the connection's thread."""
        match parts_of(full_topic)[1] if payload else None:
            case ToTable.RECEIPT:
                self._later(partial(self._sender.confirm, messages.Receipt.read(payload)))
            case ToTable.ANSWER:
                self._later(partial(self._note_answer, messages.Answer.read(payload)))
            case FromFloor.STATUS:
                self._later(partial(self._note_floor, messages.is_online(payload)))
            case FromFloor.SETTINGS:
                self._cafe_files.offer(messages.SharedSettings.read(payload))
            case FromFloor.PACKS:
                self._cafe_files.offer(messages.SharedPacks.read(payload))

    def _note_answer(self, answer: messages.Answer) -> None:
        self._answered_call = answer.call

    def _note_floor(self, is_online: bool) -> None:
        self._is_floor_online = is_online
        self._sender.send_soon()

    def _publish_state(self) -> None:
        if not (self._table and self._connection and self._connection.is_connected):
            return
        state = self._state_of(self._table)
        if state.name != self._discovered_as:
            self._discovered_as = state.name
            for config_topic, config in discovery_messages(self._table_id, state.name).items():
                self._connection.publish(config_topic, config, retain=True)
        self._connection.publish(topic(self._table_id, FromTable.STATE), state.payload(), retain=True)

    def _state_of(self, table: TableReport) -> messages.State:
        def said(words: Words) -> str:
            # A file's name may hold bytes that are not UTF-8.
            return language(table.language).say(words)[: messages.MOST_TEXT_LETTERS].encode(errors="replace").decode()

        found = dict(table.faults)
        with suppress(OSError):
            found |= {"disk": words} if (words := disk_fault(shutil.disk_usage(self._folder).free)) else {}
        faults = tuple(messages.Fault(part=part, text=said(words)) for part, words in found.items())
        outcomes = {
            name: messages.Outcome(version=version, refusal=said(refusal) if refusal else None)
            for name, (version, refusal) in self._cafe_files.outcomes.items()
        }
        return messages.State(
            name=table.name or f"tablekit {self._table_id[-4:]}",
            game=table.game_id,
            playing_s=max(0, round(table.playing_s)),
            health=messages.Health(ok=not faults, faults=faults[: messages.MOST_FAULTS]),
            call=messages.Call(id=table.call[0], waiting_s=max(0, round(table.call[1]))) if table.call else None,
            settings=outcomes.get(FromFloor.SETTINGS),
            packs=outcomes.get(FromFloor.PACKS),
            kit=self._kit_id,
        )
