"""The Flask application: its pages, and the headers and errors that they share."""

import io
import secrets
from collections.abc import Callable
from typing import IO

from flask import Flask, Request, Response, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import generate_csrf
from werkzeug.exceptions import HTTPException

from tablekit.errors import KitError, RefusedError
from tablekit.ui.message import Words, msg
from tablekit.web import camera, companion, limits, recap, rendering, rules, seat, secure, spectator, staff
from tablekit.web.backend import Backend

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
_CAUSES = {
    404: msg("There is no such page."),
    408: msg("That did not all arrive. Check the Wi-Fi, and send it again."),
    413: msg("That is too large to send to the kit."),
    503: msg("The kit is busy. Try again in a moment."),
    500: msg("Something went wrong in the kit. The game is not affected."),
}
_WORDS = {"title": msg("That did not work"), "back": msg("Go back")}


class _Request(Request):
    def _get_file_stream(self, *args: object, **options: object) -> IO[bytes]:
        # Werkzeug would put a large upload in a temporary file.
        return io.BytesIO()


def make_app(backend: Backend) -> Flask:
    def language_code() -> str:
        """Staff keep their own language, whatever the guests have chosen, and so does each player's phone."""
        snapshot = backend.snapshot
        if (
            request.blueprint in ("companion", "camera", "seat", "recap", "rules")
            or request.endpoint == "before_the_warning"
        ):
            return rendering.language_of_phone() or snapshot.language
        return str(snapshot.settings["table"]["language"]) if request.blueprint == "staff" else snapshot.language

    app = new_app(language_code)
    for part in (spectator, seat, companion, rules, recap, camera, staff):
        app.register_blueprint(part.pages(backend))
    return app


def new_app(language_code: Callable[[], str]) -> Flask:
    """With no pages yet."""
    app = Flask(__package__)
    app.request_class = _Request
    app.secret_key = secrets.token_bytes(32)  # so a restart signs everyone out
    app.config.update(
        SESSION_COOKIE_NAME="tablekit_staff",
        SESSION_COOKIE_PATH="/staff",
        SESSION_COOKIE_SAMESITE="Lax",
        WTF_CSRF_TIME_LIMIT=None,
        MAX_FORM_MEMORY_SIZE=limits.PACK_BYTES,  # for a pasted list
    )
    rendering.install(app, language_code)
    secure.install(app)
    app.jinja_env.globals["csrf_token"] = generate_csrf
    app.after_request(_with_headers)
    for failure in (RefusedError, KitError, HTTPException):
        app.register_error_handler(failure, _explain)
    return app


def _with_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _explain(error: Exception) -> ResponseReturnValue:
    words: Words
    if isinstance(error, HTTPException):
        status = error.code or 500
        words = _CAUSES.get(status, msg("The kit did not understand that request."))
    else:
        words, status = rendering.cause_of(error)
    if request.accept_mimetypes.best == "application/json":
        return {"lines": [rendering.say(words)]}, status
    back = "/staff" if request.path.startswith("/staff") else "/"
    return rendering.render("error.html", _WORDS, cause=words, back=back), status
