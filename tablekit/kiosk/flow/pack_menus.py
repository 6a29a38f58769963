"""Topic packs: which ones this table wants tonight, and which ones staff offer at all."""

from collections.abc import Callable
from functools import partial

from tablekit.engine.game import Game
from tablekit.engine.topic import TopicPack
from tablekit.kiosk.flow.state import KioskState
from tablekit.kiosk.options import packs_off, with_pack_switched
from tablekit.ui.menu import Choice, Menu
from tablekit.ui.message import msg, plural


def packs_choice(kiosk: KioskState, game: Game) -> list[Choice]:
    def switch(pack: TopicPack) -> None:
        chosen = kiosk.chosen_packs(game)
        if chosen == [pack]:
            kiosk.say(msg("Keep at least one pack."))
        else:
            left_out = {each.id for each in kiosk.packs_on_offer(game) if each not in chosen}
            kiosk.context.evening.packs_left_out = left_out ^ {pack.id}

    def choices() -> list[Choice]:
        chosen = kiosk.chosen_packs(game)
        switches = [_switch(pack, pack in chosen, switch) for pack in kiosk.packs_on_offer(game)]
        return [*switches, Choice(msg("Done"), lambda: None, closes=True)]

    count, total = len(kiosk.chosen_packs(game)), len(kiosk.packs_on_offer(game))
    value = msg("All") if count == total else msg("{count} of {total}", count=count, total=total)
    return [Choice(msg("Topics"), lambda: Menu("packs", msg("Which topics?"), choices), value)] if total > 1 else []


def staff_packs_menu(kiosk: KioskState) -> Menu:
    def is_on(pack: TopicPack) -> bool:
        return pack.id not in packs_off(kiosk.own_settings["table"])

    def switch(pack: TopicPack) -> None:
        kiosk.change_settings("table", with_pack_switched(kiosk.own_settings["table"], pack.id, not is_on(pack)))

    def choices() -> list[Choice]:
        own = {pack.id: pack for game in kiosk.games for pack in game.topic_packs}
        return [_switch(pack, is_on(pack), switch) for pack in (*own.values(), *kiosk.owner_packs)]

    return Menu("staff-packs", msg("Which topic packs are on"), choices)


def _switch(pack: TopicPack, is_on: bool, switch: Callable[[TopicPack], None]) -> Choice:
    size = plural("{n} topic", "{n} topics", len(pack.topics))
    return Choice(pack.name, partial(switch, pack), msg("Yes") if is_on else msg("No"), size, stays=True)
