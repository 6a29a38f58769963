import json
import logging
import secrets
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from paho.mqtt.client import MQTTMessageInfo

from tablekit.errors import BadInputError, RefusedError
from tablekit.floor.identity import kit_id
from tablekit.floor.protocol import messages
from tablekit.floor.protocol.access import is_table_login
from tablekit.floor.protocol.connection import Connection
from tablekit.floor.protocol.discovery import discovery_messages
from tablekit.floor.protocol.topics import FromFloor, FromTable, ToTable, parts_of, table_topics, topic
from tablekit.floor.protocol.transfer import part_of
from tablekit.floor.shared_paths import path_in
from tablekit.floor.table_side import membership
from tablekit.floor.table_side.reports import LinkStatus, Report, TableReport
from tablekit.floor.table_side.result_events import ResultEvents
from tablekit.floor.table_side.result_sender import ResultSender
from tablekit.floor.table_side.shared_files import SharedFiles
from tablekit.floor.table_side.shared_settings import SharedSettings
from tablekit.runtime.broker_url import broker_at
from tablekit.runtime.session import Session
from tablekit.runtime.threads.loop_calls import LoopCalls
from tablekit.ui.catalogues import language
from tablekit.ui.message import Words
from tablekit.web.limits import disk_fault


class Reporter:
    """Publishes a table's reports, and acts on the floor's messages. `later` runs a call on the reporter's thread."""

    def __init__(self, session: Session, loop_calls: LoopCalls, later: Callable[[Callable[[], None]], None]) -> None:
        self._session, self._home, self._loop_calls, self._later = session, session.home, loop_calls, later
        self._kit_id = self._table_id = kit_id(session.home)
        self._run = secrets.token_hex(4)
        self._result_events, self._sender = ResultEvents(session), ResultSender(session)
        self._settings, self._files = SharedSettings(session, loop_calls), SharedFiles(session)
        self._connection: Connection | None = None
        self._url_fault: Words | None = None
        self._table: TableReport | None = None
        self._shared: messages.Shared | None = None
        self._published: object = None
        self._discovered_as: str | None = None
        self._is_floor_online: bool | None = None  # None if this broker has no floor
        self._answered_call: str | None = None

    @property
    def is_busy(self) -> bool:
        return self._result_events.is_sending

    def take(self, report: Report) -> None:
        if isinstance(report, TableReport):
            before, self._table, self._published = self._table, report, None
            if not before or before.source != report.source:
                self._connect(report)
        elif report.fields["event"] == "result":
            self._result_events.add(report.fields)
        else:
            # Other events are not kept for later, or the room's lights would flash for an out of an hour ago.
            self._publish(FromTable.EVENT, json.dumps(report.fields).encode())

    def step(self) -> LinkStatus:
        connection = self._connection
        if is_connected := bool(connection and connection.is_connected and self._table):
            self._send_what_is_due(time.monotonic())
        else:
            self._result_events.store_count()
        fault = self._url_fault or (connection.fault if connection else None)
        return LinkStatus(fault, is_connected and not fault and self._is_floor_online is not False, self._answered_call)

    def close(self) -> None:
        self._result_events.store_count()
        if self._connection:
            self._connection.close()

    def _connect(self, table: TableReport) -> None:
        self.close()
        self._connection = self._url_fault = self._is_floor_online = self._shared = None
        try:
            broker = broker_at(table.source.url) if table.source.url else membership.joined_broker(self._home)
        except BadInputError as error:
            logging.getLogger(__name__).warning("%s", error)
            broker, self._url_fault = None, error.words
        if broker:
            self._table_id = table_id = broker.user if is_table_login(broker.user) else self._kit_id
            self._connection = Connection(
                broker,
                f"tablekit-{table_id}-{self._kit_id}",
                topic(table_id, FromTable.AVAILABILITY),
                table_topics(table_id),
                partial(self._later, self._begin),
                self._receive,
                partial(membership.elsewhere, own_host=str(table.settings["web"]["address"]))
                if broker.certificate
                else None,
            )
            self._connection.start()

    def _begin(self) -> None:
        """A broker that has restarted may have lost what it retained, or gone back to what it had long ago."""
        self._discovered_as = self._published = self._is_floor_online = None
        self._result_events.start_again()
        self._sender.ask_again()
        if self._connection and self._connection.broker.certificate:
            membership.note_address(self._home, self._connection.broker)

    def _send_what_is_due(self, now_s: float) -> None:
        assert self._table
        self._result_events.send(partial(self._publish, FromTable.EVENT))
        if self._is_floor_online and (results := self._sender.due(self._table.unwritten, now_s)):
            self._publish(FromTable.RESULTS, results.payload())
        if self._shared:
            self._settings.follow(self._shared, self._table.settings)
            if want := self._files.follow(self._shared, now_s):
                self._publish(FromTable.WANT, want.payload())
        held = (
            self._shared,
            self._settings.refusal,
            self._files.refusal,
            self._files.is_waiting,
            self._sender.owed > 0,
        )
        if held != self._published:
            self._published = held
            self._publish_state(self._state_of(self._table))

    def _receive(self, full_topic: str, payload: bytes, is_retained: bool) -> None:
        """Called on the connection's thread. What a broker has retained may be long out of date."""
        name = parts_of(full_topic)[1] if payload else None
        if name == FromFloor.STATUS:
            self._later(partial(self._note_floor, messages.is_online(payload) and not is_retained))
        elif name in _READERS and not is_retained:
            self._later(partial(self._act_on, _READERS[name].read(payload)))

    def _note_floor(self, is_online: bool) -> None:
        self._is_floor_online, self._published, self._shared = is_online, None, None
        self._sender.ask_again()

    def _act_on(self, message: messages.Message) -> None:
        self._is_floor_online = True
        match message:
            case messages.Receipt():
                with suppress(RefusedError):
                    if self._session.is_clock_far_from(message.now):
                        self._loop_calls.ask(partial(self._session.set_clock, message.now))
                    self._sender.confirm(message.cursor)
            case messages.Answer():
                self._answered_call = message.call
            case messages.Shared():
                self._shared = message
            case messages.Part() if self._shared:
                self._files.receive(message, self._shared)
            case messages.Want() if message.path in self._files.decks():
                self._publish(
                    FromTable.UPLOAD, part_of(path_in(self._home, message.path).read_bytes(), message).payload()
                )

    def _publish(self, name: FromTable, payload: bytes, retain: bool = False) -> MQTTMessageInfo | None:
        return self._connection.publish(topic(self._table_id, name), payload, retain) if self._connection else None

    def _publish_state(self, state: messages.State) -> None:
        if self._connection and state.name != self._discovered_as:
            self._discovered_as = state.name
            for config_topic, config in discovery_messages(self._table_id, state.name).items():
                self._connection.publish(config_topic, config, retain=True)
        self._publish(FromTable.STATE, state.payload(), retain=True)

    def _state_of(self, table: TableReport) -> messages.State:
        def said(words: Words) -> str:
            # A file's name may hold bytes that are not UTF-8.
            text = language(str(table.settings["table"]["language"])).say(words)
            return text[: messages.MOST_TEXT_LETTERS].encode(errors="replace").decode()

        def outcome(refusal: Words | None) -> messages.Outcome | None:
            if not self._shared:
                return None
            return messages.Outcome(version=self._shared.version, refusal=said(refusal) if refusal else None)

        found = dict(table.faults)
        with suppress(OSError):
            found |= {"disk": words} if (words := disk_fault(shutil.disk_usage(self._home.folder).free)) else {}
        faults = tuple(messages.Fault(part=part, text=said(words)) for part, words in found.items())
        age_s = time.monotonic() - table.made_s
        return messages.State(
            name=str(table.settings["table"]["name"]) or f"tablekit {self._table_id[-4:]}",
            game=table.game_id,
            playing_s=max(0, round(table.playing_s + age_s)) if table.game_id else 0,
            health=messages.Health(ok=not faults, faults=faults[: messages.MOST_FAULTS]),
            call=messages.Call(id=table.call[0], waiting_s=max(0, round(table.call[1] + age_s)))
            if table.call
            else None,
            settings=outcome(self._settings.refusal),
            packs=None if self._files.is_waiting else outcome(self._files.refusal),
            kit=self._kit_id,
            run=self._run,
            is_behind=self._sender.owed > 0,
            decks=self._files.decks(),
        )


_READERS: dict[str | None, type[messages.Message]] = {
    ToTable.RECEIPT: messages.Receipt,
    ToTable.ANSWER: messages.Answer,
    ToTable.SHARED: messages.Shared,
    ToTable.PART: messages.Part,
    ToTable.FETCH: messages.Want,
}
