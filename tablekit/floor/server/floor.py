import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime

from tablekit.engine.game import Game
from tablekit.errors import KitError, RefusedError
from tablekit.floor.identity import kit_id
from tablekit.floor.protocol import access, messages
from tablekit.floor.protocol.connection import Connection
from tablekit.floor.protocol.discovery import discovery_topics
from tablekit.floor.protocol.topics import FLOOR, FromFloor, FromTable, ToTable, parts_of, topic
from tablekit.floor.protocol.transfer import Download, part_of
from tablekit.floor.server.cafe_actions import CafeActions
from tablekit.floor.server.join_requests import JoinRequests
from tablekit.floor.server.own_broker import OwnBroker
from tablekit.floor.server.record import FloorRecord
from tablekit.floor.server.table_cards import TableCard, card_of, words_of
from tablekit.floor.server.tables import MOST_TABLES, Tables
from tablekit.runtime.broker_url import Broker
from tablekit.storage.files import Home
from tablekit.ui.message import Words, msg


class Floor:
    """Hears every table through the broker, stores their results, and does what the floor's pages ask."""

    def __init__(self, games: Sequence[Game], home: Home, broker: Broker | OwnBroker) -> None:
        self.games, self.home = games, home
        self.own_broker = broker if isinstance(broker, OwnBroker) else None
        self.join_requests = JoinRequests()
        self.record = FloorRecord(home.floor.folder / "floor.sqlite")
        self._names = self.record.tables()  # as they are stored
        self._tables = Tables(self._names)
        self._shared: dict[str, messages.Shared] = {}  # with each table
        self._downloads: dict[str, Download] = {}  # of a deck, by the table that has it
        self._fault: Words | None = None
        self._mended = self.record.set_aside
        self._accepting = threading.Lock()
        # The same id at every start makes the broker end a dead floor's connection, and send its will, first.
        self._connection = Connection(
            broker.for_the_floor() if isinstance(broker, OwnBroker) else broker,
            f"tablekit-floor-{kit_id(home.floor)}",
            topic(FLOOR, FromFloor.STATUS),
            [topic("+", name) for name in FromTable],
            on_message=self._receive,
        )
        self.cafe = CafeActions(home, games, self.record.sent_by_0_2(), self._forget_shared)
        self._connection.start()

    def faults(self) -> list[Words]:
        broken = self._connection.fault
        faults = [(broken and self.own_broker and self.own_broker.fault) or broken, self._fault, self.cafe.fault]
        if aside := self.record.set_aside:
            words = msg(
                "The floor's plays were damaged, and the tables send them again. The old file is {name}.",
                name=aside.name,
            )
            faults.append(words)
        return [fault for fault in faults if fault]

    def tables(self) -> list[TableCard]:
        games, now_s = {game.id: game.name for game in self.games}, time.monotonic()
        return [card_of(key, each, games, self._shared_with(key), now_s) for key, each in self._tables.all().items()]

    def plays(self, since: date) -> dict[tuple[date, str], int]:
        return self.record.plays(since)

    def topics(self, since: date, most: int) -> list[tuple[str, int]]:
        return self.record.topics(since, most)

    def history_csv(self, day: date | None = None) -> Iterator[bytes]:
        return self.record.history_csv(day, [table.id for table in self.tables() if table.is_behind])

    def behind(self) -> list[str]:
        return [table.name for table in self.tables() if table.is_behind]

    def answer_call(self, table_id: str, call_id: str) -> None:
        """A page that is out of date cannot answer a newer call."""
        if (table := self._tables.get(table_id)) and table.call and table.call.id == call_id:
            self._tables.note_answer(table_id, call_id, time.monotonic())
            self._send(table_id, ToTable.ANSWER, messages.Answer(call=call_id))

    def accept(self, request_id: str, name: str) -> None:
        with self._accepting:
            if not (self.own_broker and (waiting := self.join_requests.find(request_id))):
                raise RefusedError(msg("That table has stopped asking. Choose “Join the café” there again."))
            if waiting.login:
                return
            if len(self._names) >= MOST_TABLES:
                raise RefusedError(msg("The floor holds {most} tables at most.", most=MOST_TABLES))
            # A table keeps its ID, and so its place in Home Assistant, unless another is using that.
            former = waiting.request.former_id or ""
            is_free = access.is_table_login(former) and former not in self.own_broker.passwords
            table_id = former if is_free else access.new_table_login()
            self.rename(table_id, name, is_new=True)
            waiting.login = self.own_broker.add(table_id)

    def rename(self, table_id: str, name: str, is_new: bool = False) -> None:
        if not (name := messages.one_line(name)[: messages.MOST_NAME_LETTERS]):
            raise RefusedError(msg("Give the table a name."), 400)
        if is_new or self._tables.get(table_id):
            self._name(table_id, name)
            self._tables.note_name(table_id, name)
            self.cafe.name_table(table_id, name)

    def remove_table(self, table_id: str) -> None:
        """One that has joined is shut out too. Another broker's logins are not the floor's to change."""
        if not (table := self._tables.get(table_id)):
            return
        if self.own_broker:
            self.own_broker.remove(table_id)
        elif table.is_online(time.monotonic()):
            raise RefusedError(msg("That table is answering again, so it stays."))
        self.record.remove_table(table_id)
        self._tables.remove(table_id)
        self._names.pop(table_id, None)
        self._clear_retained(table_id)

    def share_deck(self, table_id: str, name: str) -> None:
        if not (
            (table := self._tables.get(table_id)) and name in table.state.decks and table.is_online(time.monotonic())
        ):
            raise RefusedError(msg("There is no such deck."), 404)
        self._downloads[table_id] = Download(name, table.state.decks[name])
        self._fetch(table_id)

    def ask_for_results(self) -> None:
        self._connection.publish(topic(FLOOR, FromFloor.STATUS), b"online", retain=True)

    def close(self) -> None:
        self._connection.close()
        self.record.close()

    def _receive(self, full_topic: str, payload: bytes, is_retained: bool) -> None:
        """Called on the connection's thread. Raises ValueError for a message that cannot be used."""
        (table_id, name), now_s = parts_of(full_topic), time.monotonic()
        # After a power cut a broker may bring back old calls and retired tables. A table that is there says so itself.
        if is_retained or (self.own_broker and table_id not in self.own_broker.passwords):
            return
        match name if payload else None:
            case FromTable.AVAILABILITY:
                self._tables.note_availability(table_id, messages.is_online(payload), now_s)
            case FromTable.STATE:
                self._take_state(table_id, messages.State.read(payload), now_s)
            case FromTable.EVENT if words_of(event := messages.PlayEvent.read(payload)):
                self._tables.note_event(table_id, event, now_s)
            case FromTable.RESULTS:
                self._take_results(table_id, messages.Results.read(payload))
            case FromTable.WANT if (data := self.cafe.file((want := messages.Want.read(payload)).path)) is not None:
                self._send(table_id, ToTable.PART, part_of(data, want))
            case FromTable.UPLOAD if download := self._downloads.get(table_id):
                if (whole := download.add(messages.Part.read(payload))) is not None:
                    del self._downloads[table_id]
                    with self._writing():
                        self.cafe.add_file(download.path, whole)
                self._fetch(table_id)

    def _take_state(self, table_id: str, state: messages.State, now_s: float) -> None:
        table = self._tables.note_state(table_id, state, now_s)
        if state.call and not table.call:
            self._send(table_id, ToTable.ANSWER, messages.Answer(call=state.call.id))  # the first answer was lost
        if (shared := self._shared_with(table_id)).version != (state.settings and state.settings.version):
            self._send(table_id, ToTable.SHARED, shared)
        if (name := shared.name or state.name) != self._names.get(table_id):
            with self._writing():
                self._name(table_id, name)
        if self.record.set_aside != self._mended:
            self._mended = self.record.set_aside
            self.ask_for_results()
        self._fetch(table_id)

    def _take_results(self, table_id: str, results: messages.Results) -> None:
        with self._writing():
            cursor = self.record.take(table_id, results)
            self._send(table_id, ToTable.RECEIPT, messages.Receipt(cursor=cursor, now=datetime.now().astimezone()))

    def _name(self, table_id: str, name: str) -> None:
        self.record.name_table(table_id, name)
        self._names[table_id] = name

    def _shared_with(self, table_id: str) -> messages.Shared:
        known = self._shared
        if table_id not in known:
            known[table_id] = self.cafe.shared_with(table_id, is_joined=self.own_broker is not None)
        return known[table_id]

    def _forget_shared(self) -> None:
        told, self._shared = self._shared, {}
        for table_id, before in list(told.items()):
            if (shared := self._shared_with(table_id)) != before:
                self._send(table_id, ToTable.SHARED, shared)

    def _fetch(self, table_id: str) -> None:
        if (download := self._downloads.get(table_id)) and (want := download.want(time.monotonic())):
            self._send(table_id, ToTable.FETCH, want)

    def _clear_retained(self, table_id: str) -> None:
        retained = (topic(table_id, name) for name in (FromTable.AVAILABILITY, FromTable.STATE))
        for each in (*retained, *discovery_topics(table_id)):
            self._connection.publish(each, b"", retain=True)

    def _send(self, table_id: str, name: ToTable, message: messages.Message) -> None:
        self._connection.publish(topic(table_id, name), message.payload())

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """What could not be written comes again from its table, so it is enough to tell staff."""
        try:
            yield
            self._fault = None
        except KitError as error:
            if error.words != self._fault:
                logging.getLogger(__name__).error("%s", error)
            self._fault = error.words
