"""The page of every table, and the calls for staff."""

import re
import unicodedata
from functools import lru_cache

from flask import Blueprint, Response, make_response, redirect, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from tablekit.floor.server.floor import Floor
from tablekit.floor.server.table_cards import TableCard
from tablekit.ui.message import Words, msg, plural
from tablekit.web import rendering
from tablekit.web.staff import common

_CARDS_KEPT = 1000
_WORDS = {
    "none": msg("There is no table yet. Add one under Set-up."),
    "answered": msg("Answered"),
    "calling": msg("Calling for staff"),
    "answer": msg("On my way"),
    "offline": msg("Not answering"),
    "idle": msg("No game"),
    "taken": msg("taken"),
    "waiting": msg("waiting"),
    "refused": msg("refused"),
    "playing": msg("Playing"),
    "free": msg("Free"),
    "attention": msg("To check"),
}


def add_to(routes: Blueprint, floor: Floor) -> None:
    @lru_cache(_CARDS_KEPT)
    def drawn(card: TableCard, language: str) -> Markup:
        """Phones ask four times a second, and few tables have changed each time."""
        return Markup(rendering.render("floor_table.html", _WORDS, table=card, length=_length(card.playing_min)))

    def calls(tables: list[TableCard]) -> dict[str, object]:
        """In the order in which they came, so that a new one moves no button."""
        calling = sorted((table for table in tables if table.call_id), key=lambda table: table.called_s)
        return {"calls": [(table, _length(table.waiting_min)) for table in calling]}

    def values() -> dict[str, object]:
        tables = sorted(floor.tables(), key=lambda table: (not table.needs_attention, name_order(table.name)))
        counts = {
            "playing": sum(bool(table.game) for table in tables),
            "free": sum(table.is_online and not table.game for table in tables),
            "attention": sum(table.needs_attention for table in tables),
        }
        language = str(floor.cafe.settings["table"]["language"])
        return {
            "faults": floor.faults(),
            **calls(tables),
            "counts": counts,
            "cards": [drawn(table, language) for table in tables],
        }

    @routes.get("")
    def state(fault: Words | None = None) -> str:
        return common.render("state", _WORDS, fault, "floor.html", **values())

    @routes.get("/tables")
    def news() -> Response:
        shown = calls(floor.tables()) if "only" in request.args else values()
        response = make_response(rendering.render("floor_news.html", _WORDS, **shown))
        response.add_etag()
        response.make_conditional(request)
        return response

    @routes.post("/answer")
    def answer() -> ResponseReturnValue:
        table_id, _, call_id = request.form.get("call", "").partition("/")
        floor.answer_call(table_id, call_id)
        return redirect(url_for(".state"), 303)


def _length(minutes: int) -> Words:
    if minutes >= 60:
        return msg("{hours} h {minutes} min", hours=minutes // 60, minutes=minutes % 60)
    return plural("{n} minute", "{n} minutes", minutes) if minutes else msg("under a minute")


@lru_cache(_CARDS_KEPT)
def name_order(name: str) -> tuple[str | int, ...]:
    """Table 2 comes before Table 10."""
    parts = re.split(r"([0-9]+)", unicodedata.normalize("NFKC", name).casefold())
    return tuple(int(part) if place % 2 else part for place, part in enumerate(parts))
