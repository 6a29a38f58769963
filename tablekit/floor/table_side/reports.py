"""What passes between the loop and the reporter's thread. None of it can change, or is secret from the players."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from tablekit.engine.option import Settings
from tablekit.storage.history import StoredMatch
from tablekit.ui.message import Words


class Source(NamedTuple):
    """Which broker to use: the one at `url`, or else that of the floor which the table has joined."""

    url: str
    joins: int  # how often it has joined or left since it started


@dataclass(frozen=True)
class TableReport:
    """The table as it is now."""

    source: Source
    settings: Settings
    game_id: str | None
    playing_s: float
    faults: tuple[tuple[str, Words], ...]
    call: tuple[str, float] | None  # its id, and how long it has waited
    unwritten: tuple[StoredMatch, ...]
    made_s: float = field(default_factory=time.monotonic)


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


Report: TypeAlias = TableReport | EventReport
