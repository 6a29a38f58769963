"""The page of every table, and the calls for staff."""

import re
import unicodedata
from functools import lru_cache

from flask import Blueprint, Response, make_response, redirect, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from tablekit.floor.pages.backend import FloorBackend, TableCard
from tablekit.ui.message import Words, msg, plural
from tablekit.web import rendering
from tablekit.web.staff import common

_CARDS_KEPT = 1000
_WORDS = {
    "none": msg("No table has reported yet. Give each one its line from the installer."),
    "calls": msg("Calls for staff"),
    "calling": msg("Calling for staff"),
    "answer": msg("On my way"),
    "offline": msg("Not answering"),
    "idle": msg("No game"),
    "taken": msg("taken"),
    "waiting": msg("not taken yet"),
    "refused": msg("refused"),
    "again": msg("Send again"),
    "remove": msg("Remove from the list"),
    "playing": msg("Playing"),
    "free": msg("Free"),
    "attention": msg("To check"),
}


def add_to(routes: Blueprint, floor: FloorBackend) -> None:
    @lru_cache(_CARDS_KEPT)
    def drawn(card: TableCard, language: str) -> Markup:
        """Phones ask three times a second, and few tables have changed each time."""
        return Markup(rendering.render("floor_table.html", _WORDS, table=card, length=_length(card.playing_min)))

    def values() -> dict[str, object]:
        tables = sorted(floor.tables(), key=lambda table: (not table.needs_attention, _name_order(table.name)))
        calling = sorted((table for table in tables if table.call_id), key=lambda table: -table.waiting_min)
        counts = {
            "playing": sum(bool(table.game) for table in tables),
            "free": sum(table.is_online and not table.game for table in tables),
            "attention": sum(table.needs_attention for table in tables),
        }
        language = str(floor.cafe.settings["table"]["language"])
        return {
            "faults": floor.faults(),
            "calls": [(table, _length(table.waiting_min)) for table in calling],
            "counts": counts,
            "cards": [drawn(table, language) for table in tables],
        }

    @routes.get("")
    def state(fault: Words | None = None) -> str:
        return common.render("state", _WORDS, fault, "floor.html", **values())

    @routes.get("/tables")
    def news() -> Response:
        response = make_response(rendering.render("floor_news.html", _WORDS, **values()))
        response.add_etag()
        response.make_conditional(request)
        return response

    @routes.post("/answer")
    def answer() -> ResponseReturnValue:
        table_id, _, call_id = request.form.get("call", "").partition("/")
        floor.answer_call(table_id, call_id)
        return redirect(url_for(".state"), 303)

    @routes.post("/send-again")
    def send_again() -> ResponseReturnValue:
        floor.cafe.send_again()
        return common.done("state", msg("Sent again."))

    @routes.post("/remove-table")
    def remove_table() -> ResponseReturnValue:
        def remove() -> ResponseReturnValue:
            floor.remove_table(request.form.get("table", ""))
            return common.done("state", msg("The table is removed. Its plays still count."))

        return common.attempt(remove, state)


def _length(minutes: int) -> Words:
    if minutes >= 60:
        return msg("{hours} h {minutes} min", hours=minutes // 60, minutes=minutes % 60)
    return plural("{n} minute", "{n} minutes", minutes) if minutes else msg("under a minute")


@lru_cache(_CARDS_KEPT)
def _name_order(name: str) -> tuple[str | int, ...]:
    """Table 2 comes before Table 10."""
    parts = re.split(r"([0-9]+)", unicodedata.normalize("NFKC", name).casefold())
    return tuple(int(part) if place % 2 else part for place, part in enumerate(parts))
