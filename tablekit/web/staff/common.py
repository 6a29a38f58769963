"""What the staff pages share: their tabs, and how a form's outcome is told."""

import io
from collections.abc import Callable, Iterator, Mapping
from itertools import chain

from flask import Response, current_app, flash, get_flashed_messages, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue

from tablekit.errors import KitError, RefusedError
from tablekit.ui.message import Words, msg
from tablekit.web import rendering

_TABS = {
    "state": msg("Table"),
    "plays": msg("Plays"),
    "settings": msg("Settings"),
    "topics": msg("Topics"),
    "decks": msg("Decks"),
    "reprints": msg("Reprints"),
    "backups": msg("Backup"),
}
_WORDS = {"sections": msg("Staff pages"), "sign_out": msg("Sign out"), "cancel": msg("Cancel")}


def render(
    tab: str, words: Mapping[str, Words], fault: Words | None = None, template: str | None = None, **values: object
) -> str:
    notice = next(reversed(get_flashed_messages()), None)
    tabs = current_app.config.get("STAFF_TABS", _TABS)
    shared = {**_WORDS, "title": tabs[tab], **words}
    return rendering.render(template or f"{tab}.html", shared, tabs=tabs, tab=tab, notice=notice, fault=fault, **values)


def ask(tab: str, question: Words, detail: Words, name: str) -> str:
    """A page that asks before something is removed, and posts its name back to the same address."""
    words = {"question": question, "detail": detail, "yes": msg("Yes, remove it"), "no": msg("No, keep it")}
    return render(tab, words, None, "ask.html", name=name)


def attempt(work: Callable[[], ResponseReturnValue], page: Callable[[Words], str]) -> ResponseReturnValue:
    """If the work is refused, the form comes back with the cause."""
    try:
        return work()
    except (RefusedError, KitError) as error:
        words, status = rendering.cause_of(error)
        return page(words), status


def done(tab: str, notice: Words) -> ResponseReturnValue:
    flash(rendering.say(notice))
    return redirect(url_for(f".{tab}"), 303)


def uploaded() -> tuple[str, bytes]:
    upload = request.files.get("file")
    if upload is None or not upload.filename:
        raise RefusedError(msg("Choose a file first."), 400)
    return upload.filename[-100:], upload.read()


def download(data: bytes, name: str) -> ResponseReturnValue:
    response = send_file(io.BytesIO(data), as_attachment=True, download_name=name)
    response.headers["Cache-Control"] = "no-store"
    return response


def streamed(chunks: Iterator[bytes], name: str, mimetype: str) -> Response:
    """The first chunk is made now, so that a fault still gets a page."""
    response = Response(chain([next(chunks, b"")], chunks), mimetype=mimetype)
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response
