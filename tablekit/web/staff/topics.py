"""Topic packs: listing, switching, viewing and removing."""

from collections.abc import Callable, Sequence
from typing import Any

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from tablekit.engine.game import Game
from tablekit.engine.option import Settings
from tablekit.errors import RefusedError
from tablekit.kiosk.options import packs_off
from tablekit.ui.message import Words, msg
from tablekit.web import limits
from tablekit.web.backend import TopicsActions
from tablekit.web.staff import common, new_pack

_EXAMPLE = "topic,low,high\nCakes,dry,heavenly"
_WORDS = {
    "packs": msg("Your topic packs"),
    "built_in": msg("The kit's own packs"),
    "none": msg("There are none yet."),
    "is_off": msg("Switched off"),
    "switch_on": msg("Switch on"),
    "switch_off": msg("Switch off"),
    "remove": msg("Remove"),
    "add": msg("Add a pack"),
    "format": msg("A pack is a list of titles, one on each line. A spreadsheet may also say what 1 and 100 mean:"),
    "file": msg("Workbook, CSV, JSON or text file, up to {most} MB", most=limits.PACK_BYTES // 10**6),
    "paste": msg("Or paste the topics here"),
    "name": msg("A name for the pasted topics"),
    "preview": msg("Show the topics"),
    "removed": msg("Packs that were removed"),
    "bring_back": msg("Bring it back"),
    "download": msg("Download this pack"),
    "back": msg("Go back"),
    "too_large": limits.too_large(limits.PACK_BYTES),
}


def add_to(
    routes: Blueprint,
    games: Sequence[Game],
    actions: TopicsActions,
    current: Callable[[], Settings],
    work_queue: limits.WorkQueue,
) -> None:
    built_in = {pack.id: pack for game in games for pack in game.topic_packs}

    def switch(pack_id: str, is_on: bool) -> None:
        if is_on == (pack_id in packs_off(current()["table"])):
            actions.switch_pack(pack_id, is_on)

    @routes.get("/topics")
    def topics(fault: Words | None = None) -> str:
        lists: dict[str, Any] = {
            "built_in": [(pack, new_pack.size_of(len(pack.topics))) for pack in built_in.values()],
            "packs": [(pack, new_pack.size_of(pack.topics)) for pack in actions.packs()],
            "removed": actions.removed_packs(),
            "off": packs_off(current()["table"]),
        }
        return common.render("topics", _WORDS, fault, example=_EXAMPLE, most_bytes=limits.PACK_BYTES, **lists)

    @routes.post("/topics/switch")
    def switch_pack() -> ResponseReturnValue:
        def work() -> ResponseReturnValue:
            is_on = "on" in request.form
            pack_id = request.form.get("on" if is_on else "off", "")
            names: dict[str, Words] = {pack.name: pack.name for pack in actions.packs()}
            names |= {pack.id: pack.name for pack in built_in.values()}
            if (name := names.get(pack_id)) is None:
                raise RefusedError(msg("There is no such pack."), 404)
            switch(pack_id, is_on)
            said = msg("Switched on: {name}.", name=name) if is_on else msg("Switched off: {name}.", name=name)
            return common.done("topics", said)

        return common.attempt(work, topics)

    @routes.get("/topics/view")
    def view_pack() -> str:
        own = built_in.get(name := request.args.get("name", ""))
        shown = own.topics if own else actions.topics_of(name)
        return new_pack.topics_page(own.name if own else name, shown, _WORDS, warnings=(), key=None, is_stored=not own)

    @routes.get("/topics/download")
    def download_pack() -> ResponseReturnValue:
        return common.download(actions.pack_csv(name := request.args.get("name", "")), name)

    @routes.get("/topics/remove")
    def ask_to_remove_pack() -> str:
        name = request.args.get("name", "")[:200]
        return common.ask("topics", msg("Remove {name}?", name=name), msg("You can bring it back later."), name)

    @routes.post("/topics/remove")
    def remove_pack() -> ResponseReturnValue:
        def remove() -> ResponseReturnValue:
            actions.remove_pack(name := request.form.get("name", ""))
            switch(name, is_on=True)  # or the next pack of that name would be off
            return common.done("topics", msg("Removed {name}.", name=name))

        return common.attempt(remove, topics)

    @routes.post("/topics/bring-back")
    def bring_back_pack() -> ResponseReturnValue:
        def bring_back() -> ResponseReturnValue:
            actions.bring_back_pack(name := request.form.get("name", ""))
            switch(name, is_on=True)
            return common.done("topics", msg("Brought back {name}.", name=name))

        return common.attempt(bring_back, topics)

    new_pack.add_to(routes, actions, work_queue, topics, lambda name: switch(name, is_on=True))
