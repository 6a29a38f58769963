"""What passes between the loop and the reporter's thread. None of it can change, or is secret from the players."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from tablekit.floor.table_side.outbox import MatchResults
from tablekit.ui.message import Words


@dataclass(frozen=True)
class TableReport:
    """The table as it is now."""

    url: str
    name: str
    language: str
    game_id: str | None
    playing_s: float
    faults: tuple[tuple[str, Words], ...]
    call: tuple[str, float] | None  # its id, and how long it has waited


@dataclass(frozen=True)
class EventReport:
    """An event, as `replay --json` prints it."""

    fields: Mapping[str, object]


@dataclass(frozen=True)
class LinkStatus:
    """What the reporter's thread tells the loop."""

    fault: Words | None = None
    reaches_staff: bool = False
    answered_call: str | None = None


Report: TypeAlias = TableReport | EventReport | MatchResults
