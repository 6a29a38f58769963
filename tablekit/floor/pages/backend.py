"""All that the floor's pages may know and ask. The methods are called on the server's threads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from tablekit.engine.game import Game
from tablekit.engine.option import Settings
from tablekit.kiosk.services import PinCheck
from tablekit.ui.message import Words
from tablekit.web.backend import PlaysSource, TopicsActions


@dataclass(frozen=True)
class Delivery:
    """Whether a table has taken the café's latest settings, or its packs."""

    label: Words
    is_answered: bool
    refusal: str | None


@dataclass(frozen=True)
class TableCard:
    """One table, as the floor page shows it."""

    id: str
    name: str
    is_online: bool
    game: Words | None
    playing_min: int
    event: Words | None  # the latest
    faults: tuple[Words, ...]
    call_id: str | None
    waiting_min: int
    deliveries: tuple[Delivery, ...]

    @property
    def needs_attention(self) -> bool:
        return not self.is_online or bool(self.faults) or any(each.refusal for each in self.deliveries)


class Cafe(TopicsActions, Protocol):
    """The settings and packs that every table is sent."""

    @property
    def settings(self) -> Settings: ...

    def send_again(self) -> None: ...


class FloorBackend(Protocol):
    """The floor, as its pages see it."""

    @property
    def games(self) -> Sequence[Game]: ...

    @property
    def pin(self) -> PinCheck: ...

    @property
    def record(self) -> PlaysSource: ...

    @property
    def cafe(self) -> Cafe: ...

    def faults(self) -> Sequence[Words]:
        """The floor's own."""

    def tables(self) -> Sequence[TableCard]: ...

    def answer_call(self, table_id: str, call_id: str) -> None: ...

    def remove_table(self, table_id: str) -> None: ...
