"""The page on which tables are accepted, named and shut out, and the floor's other chores are done."""

from collections.abc import Callable
from datetime import date
from functools import wraps

from flask import Blueprint, Flask, Response, abort, request
from flask.typing import ResponseReturnValue

from tablekit.floor.pages.tables import name_order
from tablekit.floor.protocol.access import HOME_ASSISTANT
from tablekit.floor.protocol.pairing import Request
from tablekit.floor.protocol.topics import FLOOR_PORT
from tablekit.floor.server import backup
from tablekit.floor.server.floor import Floor
from tablekit.ui.message import Words, msg
from tablekit.web import limits, rendering, secure
from tablekit.web.address import own_address
from tablekit.web.staff import common

_WORDS = {
    "add": msg("Add a table"),
    "how": msg("At the table, open the staff menu and choose “Join the café”. Its code then shows here."),
    "address": msg("If it cannot find the floor, type this address:"),
    "by_url": msg("This café has a broker of its own. Give its URL to each table, on that table's staff page."),
    "same_code": msg("Accept it only if the table's screen shows this code."),
    "name": msg("The table's name"),
    "accept": msg("Accept"),
    "refuse": msg("Refuse"),
    "tables": msg("Tables"),
    "rename": msg("Rename"),
    "remove": msg("Remove"),
    "decks": msg("Learned decks"),
    "no_decks": msg("A deck that a table has learned shows here, to be shared with the others."),
    "shared": msg("At every table"),
    "share": msg("Share"),
    "pin": msg("One PIN for the floor and every table"),
    "new_pin": msg("A new PIN"),
    "set_pin": msg("Set it everywhere"),
    "backup": msg("Backup"),
    "holds": msg(
        "It holds every result, and the café's settings, packs and decks. Restoring it loses no newer result."
    ),
    "download": msg("Download the backup"),
    "file": msg("Backup file, up to {most} MB", most=limits.BACKUP_BYTES // 10**6),
    "too_large": limits.too_large(limits.BACKUP_BYTES),
    "restore": msg("Restore a backup"),
    "assistant": msg("Home Assistant signs in to the broker with these, over TLS."),
    "brokers_certificate": msg("Download the broker's certificate"),
}


def add_to(routes: Blueprint, floor: Floor, work_queue: limits.WorkQueue) -> None:
    @routes.get("/set-up")
    def set_up(fault: Words | None = None) -> str:
        tables, shared = sorted(floor.tables(), key=lambda table: name_order(table.name)), floor.cafe.decks()
        offered = {
            facts: (table, name) for table in tables for name, facts in table.decks if facts not in shared.values()
        }
        host, port = secure.site().plain.getsockname()
        address = (own_address() or "") if host == "0.0.0.0" else host
        broker = floor.own_broker
        return common.render(
            "set_up",
            _WORDS,
            fault,
            tables=tables,
            asking=floor.join_requests.shown(),
            address=address + f":{port}" * (port != FLOOR_PORT),
            login=broker and (f"{address}:{broker.port}", HOME_ASSISTANT, broker.passwords[HOME_ASSISTANT]),
            shared_decks=shared,
            offered_decks=offered.values(),
            most_bytes=limits.BACKUP_BYTES,
        )

    @routes.get("/asking")
    def asking() -> str:
        return rendering.render("floor_asking.html", _WORDS, asking=floor.join_requests.shown())

    def action(path: str) -> Callable[[Callable[[], Words]], object]:
        def add(work: Callable[[], Words]) -> object:
            run = wraps(work)(lambda: common.attempt(lambda: common.done("set_up", work()), set_up))
            return routes.post(path)(run)

        return add

    @action("/accept")
    def accept() -> Words:
        if "refuse" in request.form:
            floor.join_requests.refuse(request.form.get("request", ""))
            return msg("The table is refused.")
        floor.accept(request.form.get("request", ""), request.form.get("name", ""))
        return msg("Accepted. Now press A at the table.")

    @action("/rename")
    def rename() -> Words:
        floor.rename(request.form.get("table", ""), request.form.get("name", ""))
        return msg("Saved.")

    @routes.get("/remove-table")
    def ask_to_remove_table() -> str:
        table = next((each for each in floor.tables() if each.id == request.args.get("name")), None) or abort(404)
        detail = msg("Its plays still count. To come back, it must join again.")
        return common.ask("set_up", msg("Remove {name}?", name=table.name), detail, table.id)

    @action("/remove-table")
    def remove_table() -> Words:
        floor.remove_table(request.form.get("table") or request.form.get("name", ""))
        return msg("The table is removed. Its plays still count.")

    @action("/decks/share")
    def share_deck() -> Words:
        floor.share_deck(request.form.get("table", ""), request.form.get("deck", ""))
        return msg("The deck is on its way to every table.")

    @action("/decks/remove")
    def remove_deck() -> Words:
        floor.cafe.remove_deck(request.form.get("deck", ""))
        return msg("The deck is no longer shared.")

    @action("/pin")
    def set_pin() -> Words:
        floor.cafe.set_pin(request.form.get("pin", ""))
        return msg("Saved.")

    @action("/restore")
    def restore() -> Words:
        with work_queue.take():
            backup.restore(common.uploaded()[1], floor.record, floor.cafe)
        floor.ask_for_results()
        return msg("Restored.")

    @routes.get("/backup.zip")
    def take_backup() -> Response:
        with work_queue.take():
            name = f"tablekit-floor-{date.today()}.zip"
            return common.streamed(backup.backup_of(floor.record, floor.cafe), name, "application/zip")

    @routes.get("/broker.crt")
    def brokers_certificate() -> ResponseReturnValue:
        return common.download((floor.own_broker or abort(404)).certificate.encode(), "tablekit-broker.crt")


def add_joining_to(app: Flask, floor: Floor) -> None:
    """What a table asks, before it has a login."""

    @app.get("/join")
    def where_to_join() -> ResponseReturnValue:
        return {"secure_port": secure.site().secure_port}

    @app.post("/join/ask")
    def ask_to_join() -> ResponseReturnValue:
        try:
            asked = Request.read(request.get_data()) if floor.own_broker else abort(409)
        except ValueError:
            abort(400)
        return floor.join_requests.ask(request.remote_addr or "", asked).model_dump()

    @app.post("/join/<ticket>")
    def standing(ticket: str) -> ResponseReturnValue:
        login = floor.join_requests.standing(ticket, request.get_data(as_text=True), secure.site().certificates.in_use)
        return login.model_dump() if login else ({}, 202)
