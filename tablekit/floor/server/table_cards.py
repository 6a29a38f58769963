"""Putting the news of a table into words for the page."""

from collections.abc import Mapping

from tablekit.floor.pages.backend import Delivery, TableCard
from tablekit.floor.protocol.messages import PlayEvent
from tablekit.floor.protocol.topics import FromFloor
from tablekit.floor.server.tables import KnownTable
from tablekit.ui.message import Words, msg

_SHARED_LOGIN = msg("Two kits are using this table's line. Give each its own.")
_LABELS = {FromFloor.SETTINGS: msg("Settings"), FromFloor.PACKS: msg("Topic packs")}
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


def card_of(
    table_id: str, table: KnownTable, games: Mapping[str, Words], sent: Mapping[FromFloor, str], now_s: float
) -> TableCard:
    """`sent` has the latest version of the café's settings, and of its packs."""
    state, call, age_s = table.state, table.call, now_s - table.state_s
    outcomes = {FromFloor.SETTINGS: state.settings, FromFloor.PACKS: state.packs}
    deliveries = []
    for name, label in _LABELS.items():
        if name in sent:
            outcome = outcome if (outcome := outcomes[name]) and outcome.version == sent[name] else None
            deliveries.append(Delivery(label, outcome is not None, outcome.refusal if outcome else None))
    faults: list[Words] = [fault.text for fault in state.health.faults]
    is_online = table.is_online(now_s)
    return TableCard(
        id=table_id,
        name=state.name or table_id,
        is_online=is_online,
        game=games.get(state.game, state.game) if state.game and is_online else None,
        playing_min=int(state.playing_s + age_s) // 60 if state.game and is_online else 0,
        event=words_of(table.event) if table.event and is_online else None,
        faults=(*faults, *([_SHARED_LOGIN] if now_s < table.shares_login_until_s else [])) if is_online else (),
        call_id=call.id if call else None,
        waiting_min=int(call.waiting_s + age_s) // 60 if call else 0,
        deliveries=tuple(deliveries),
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
