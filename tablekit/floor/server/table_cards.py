"""Putting the news of a table into words for the page."""

from collections.abc import Mapping
from dataclasses import dataclass

from tablekit.floor.protocol.messages import FileFacts, Outcome, PlayEvent, Shared
from tablekit.floor.server.tables import KnownTable
from tablekit.ui.message import Words, msg

_SHARED_LOGIN = msg("Two kits are using this table's login. Have one of them join the café again.")
_EVENTS = {
    "laid": msg("Cards are being laid"),
    "locked": msg("A row is complete"),
    "corrected": msg("A move was corrected"),
    "revised": msg("A move was corrected"),
    "undone": msg("A move was undone"),
    "result": msg("A round has ended"),
    "combo": msg("A combo was laid"),
    "action": msg("An action was played"),
}


@dataclass(frozen=True)
class Delivery:
    """Whether a table holds the café's settings, or its packs and decks."""

    label: Words
    is_answered: bool
    refusal: str | None


@dataclass(frozen=True)
class TableCard:
    """One table, as the floor page shows it."""

    id: str
    name: str
    is_online: bool
    is_behind: bool  # the floor may lack some of its rounds
    game: Words | None
    playing_min: int
    event: Words | None  # the latest
    faults: tuple[Words, ...]
    call_id: str | None
    is_answered: bool
    called_s: float
    waiting_min: int
    deliveries: tuple[Delivery, ...]
    decks: tuple[tuple[str, FileFacts], ...]

    @property
    def needs_attention(self) -> bool:
        return not self.is_online or bool(self.faults) or any(each.refusal for each in self.deliveries)


def card_of(table_id: str, table: KnownTable, games: Mapping[str, Words], shared: Shared, now_s: float) -> TableCard:
    def delivery(label: Words, outcome: Outcome | None) -> Delivery:
        is_answered = outcome is not None and outcome.version == shared.version
        return Delivery(label, is_answered, outcome.refusal if outcome and is_answered else None)

    state, is_online, shown = table.state, table.is_online(now_s), table.shown_call(now_s)
    deliveries = (
        *[delivery(msg("Settings"), state.settings)]
        * bool(any(shared.settings.values()) or shared.switches or shared.pin),
        *[delivery(msg("Packs and decks"), state.packs)] * bool(shared.files),
    )
    faults: list[Words] = [fault.text for fault in state.health.faults]
    return TableCard(
        id=table_id,
        name=shared.name or state.name or table_id,
        is_online=is_online,
        is_behind=state.is_behind or not is_online,
        game=games.get(state.game, state.game) if state.game and is_online else None,
        playing_min=int(state.playing_s + now_s - table.state_s) // 60 if state.game and is_online else 0,
        event=words_of(table.event) if table.event and is_online else None,
        faults=(*faults, *([_SHARED_LOGIN] if now_s < table.shares_login_until_s else [])) if is_online else (),
        call_id=shown,
        is_answered=shown is not None and shown == table.answered_call,
        called_s=table.called_s,
        waiting_min=int(now_s - table.called_s) // 60 if shown else 0,
        deliveries=deliveries,
        decks=tuple(state.decks.items()) if is_online else (),
    )


def words_of(event: PlayEvent) -> Words | None:
    """None for an event that would tell staff nothing."""
    match event.event:
        case "revealed" if event.number is not None and event.out:
            return msg("{number} was turned over, and is out", number=event.number)
        case "revealed" if event.number is not None:
            return msg("{number} was turned over", number=event.number)
        case "result" if event.success is not None:
            return msg("The round was won") if event.success else msg("The round was lost")
        case "turn" | "take" | "discard" if event.player is not None:
            return msg("It is Player {player}'s turn", player=event.player)
        case "warning":
            return msg("The players were warned: {text}", text=event.text)
    return _EVENTS.get(event.event)
