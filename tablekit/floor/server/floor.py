import json
import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tablekit.engine.game import Game
from tablekit.errors import KitError, RefusedError
from tablekit.floor.pages.backend import TableCard
from tablekit.floor.protocol import messages
from tablekit.floor.protocol.connection import Connection
from tablekit.floor.protocol.discovery import discovery_topics
from tablekit.floor.protocol.topics import FLOOR, FromFloor, FromTable, ToTable, parts_of, topic
from tablekit.floor.server.cafe_actions import CafeActions
from tablekit.floor.server.record import FloorRecord, Round
from tablekit.floor.server.table_cards import card_of, words_of
from tablekit.floor.server.tables import Tables
from tablekit.floor.table_side.kit_id import kit_id
from tablekit.runtime.broker_url import Broker
from tablekit.storage.files import Home
from tablekit.storage.pin import Pin
from tablekit.ui.message import Words, msg


class Floor:
    """Hears every table through the broker, stores their results, and does what the floor's pages ask."""

    def __init__(self, games: Sequence[Game], home: Home, broker: Broker) -> None:
        self.games = games
        self.pin = Pin(home.pin)
        self.record = FloorRecord(home.floor.folder / "floor.sqlite")
        self.cafe = CafeActions(home, games, self.record, self._publish_shared)
        self._names = self.record.tables()  # as they are stored
        self._tables = Tables(self._names)
        self._disk_fault: Words | None = None
        # The same id at every start makes the broker end a dead floor's connection, and send its will, first.
        self._connection = Connection(
            broker,
            f"tablekit-floor-{kit_id(home.floor)}",
            topic(FLOOR, FromFloor.STATUS),
            [topic("+", name) for name in FromTable],
            self.cafe.send_again,
            self._receive,
        )
        self._connection.start()

    def faults(self) -> list[Words]:
        faults = [self._connection.fault, self._disk_fault]
        if aside := self.record.set_aside:
            faults.append(msg("The floor's plays were damaged. The old file is kept as {name}.", name=aside.name))
        return [fault for fault in faults if fault]

    def tables(self) -> list[TableCard]:
        games, now_s = {game.id: game.name for game in self.games}, time.monotonic()
        return [card_of(*each, games, self.cafe.versions, now_s) for each in self._tables.all().items()]

    def answer_call(self, table_id: str, call_id: str) -> None:
        """A page that is out of date cannot answer a newer call."""
        if (table := self._tables.get(table_id)) and table.call and table.call.id == call_id:
            self._tables.note_answer(table_id, call_id)
            self._publish_answer(table_id, call_id)

    def remove_table(self, table_id: str) -> None:
        if not (table := self._tables.get(table_id)):
            return
        if table.is_online(time.monotonic()):
            raise RefusedError(msg("That table is answering again, so it stays."))
        if not self._connection.is_connected:
            raise RefusedError(msg("A table can be removed only while the broker answers."), 503)
        self.record.remove_table(table_id)
        retained = (topic(table_id, name) for name in (FromTable.AVAILABILITY, FromTable.STATE))
        for each in (*retained, *discovery_topics(table_id)):
            self._connection.publish(each, b"", retain=True)
        self._tables.remove(table_id)
        self._names.pop(table_id, None)

    def close(self) -> None:
        self._connection.close()
        self.record.close()

    def _receive(self, full_topic: str, payload: bytes) -> None:
        """Called on the connection's thread. Raises ValueError for a message that cannot be used."""
        (table_id, name), now_s = parts_of(full_topic), time.monotonic()
        match name if payload else None:
            case FromTable.AVAILABILITY:
                self._tables.note_availability(table_id, messages.is_online(payload), now_s)
            case FromTable.STATE:
                self._take_state(table_id, messages.State.read(payload), now_s)
            case FromTable.EVENT if words_of(event := messages.PlayEvent.read(payload)):
                self._tables.note_event(table_id, event, now_s)
            case FromTable.RESULTS:
                self._take_results(table_id, messages.Results.read(payload).results)

    def _take_state(self, table_id: str, state: messages.State, now_s: float) -> None:
        table = self._tables.note_state(table_id, state, now_s)
        if state.call and not table.call:
            self._publish_answer(table_id, state.call.id)  # the first answer was lost
        if state.name != self._names.get(table_id):
            with self._writing():
                self.record.name_table(table_id, state.name)
                self._names[table_id] = state.name

    def _take_results(self, table_id: str, results: Sequence[messages.Result]) -> None:
        with self._writing():
            self.record.add([_round_of(table_id, each) for each in results])
            # Only now may the table let go of them.
            receipt = messages.Receipt(stored={each.key: each.version for each in results})
            self._connection.publish(topic(table_id, ToTable.RECEIPT), receipt.payload())

    def _publish_answer(self, table_id: str, call_id: str) -> None:
        self._connection.publish(topic(table_id, ToTable.ANSWER), messages.Answer(call=call_id).payload())

    def _publish_shared(self, name: FromFloor, payload: bytes) -> None:
        self._connection.publish(topic(FLOOR, name), payload, retain=True)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """What could not be written comes again from its table, so it is enough to tell staff."""
        try:
            yield
            self._disk_fault = None
        except KitError as error:
            if error.words != self._disk_fault:
                logging.getLogger(__name__).error("%s", error)
            self._disk_fault = error.words


def _round_of(table_id: str, sent: messages.Result) -> Round:
    result = None if sent.result is None else json.dumps(sent.result)
    return Round(sent.key, sent.version, table_id, sent.game, sent.ended_at.isoformat(), sent.players, result)
