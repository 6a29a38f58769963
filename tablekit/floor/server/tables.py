import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from tablekit.floor.protocol.messages import Call, PlayEvent, State

MOST_TABLES = 500
# A kit reports every 10 s.
SILENT_S = 45.0
_SHARED_LOGIN_S = 60.0
ANSWER_STAYS_S = 4.0  # so that a second tap does not land on the next table's call


@dataclass(frozen=True)
class KnownTable:
    """The latest news of one table. Times are on the floor's monotonic clock."""

    state: State
    state_s: float = 0.0
    heard_s: float = -SILENT_S
    is_available: bool = True
    event: PlayEvent | None = None
    answered_call: str | None = None
    answered_s: float = 0.0
    called_s: float = 0.0
    former_run: str | None = None
    shares_login_until_s: float = 0.0

    @property
    def call(self) -> Call | None:
        call = self.state.call
        return call if call and call.id != self.answered_call else None

    def shown_call(self, now_s: float) -> str | None:
        return self.call.id if self.call else self.answered_call if now_s - self.answered_s < ANSWER_STAYS_S else None

    def is_online(self, now_s: float) -> bool:
        return self.is_available and now_s - self.heard_s < SILENT_S


class Tables:
    """Every table that the floor has heard of. Any thread may use it. One too many raises ValueError."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._tables = {table_id: KnownTable(State(name=name)) for table_id, name in names.items()}
        self._lock = threading.RLock()

    def all(self) -> dict[str, KnownTable]:
        with self._lock:
            return dict(self._tables)

    def get(self, table_id: str) -> KnownTable | None:
        return self._tables.get(table_id)

    def note_availability(self, table_id: str, is_available: bool, now_s: float) -> None:
        self._change(table_id, is_available=is_available, heard_s=now_s)

    def note_event(self, table_id: str, event: PlayEvent, now_s: float) -> None:
        self._change(table_id, event=event, heard_s=now_s)

    def note_answer(self, table_id: str, call_id: str, now_s: float) -> None:
        self._change(table_id, answered_call=call_id, answered_s=now_s)

    def note_name(self, table_id: str, name: str) -> None:
        with self._lock:
            self._change(table_id, state=self._change(table_id).state.model_copy(update={"name": name}))

    def note_state(self, table_id: str, state: State, now_s: float) -> KnownTable:
        with self._lock:
            before = self._change(table_id)
            if state.game != before.state.game:
                self._change(table_id, event=None)
            if state.call and state.call.id != (before.state.call and before.state.call.id):
                self._change(table_id, called_s=now_s - state.call.waiting_s)
            if state.run != before.state.run:
                # A restart changes it once. Two kits with one login take turns.
                if state.run and state.run == before.former_run:
                    self._change(table_id, shares_login_until_s=now_s + _SHARED_LOGIN_S)
                self._change(table_id, former_run=before.state.run)
            return self._change(table_id, state=state, state_s=now_s, heard_s=now_s, is_available=True)

    def remove(self, table_id: str) -> None:
        with self._lock:
            self._tables.pop(table_id, None)

    def _change(self, table_id: str, **facts: Any) -> KnownTable:
        with self._lock:
            if table_id not in self._tables and len(self._tables) >= MOST_TABLES:
                raise ValueError(f"the floor holds {MOST_TABLES} tables at most")
            table = self._tables.get(table_id) or KnownTable(State(name=""))
            self._tables[table_id] = table = replace(table, **facts)
            return table
