"""What every page shares: its language, and the kit's colours and typefaces."""

from collections.abc import Callable, Mapping

from flask import Flask, Response, abort, current_app, render_template, request, send_file
from jinja2 import StrictUndefined, pass_context

from tablekit.errors import BadInputError, KitError, RefusedError
from tablekit.ui import palette
from tablekit.ui.catalogues import language, languages
from tablekit.ui.fonts import font_with
from tablekit.ui.message import Joined, Message, Translated, Words, msg

# Each typeface is found by a letter that it has.
FONT_LETTERS = {"latin": "A", "japanese": "あ"}
LANGUAGE_COOKIE = "tablekit_language"
_COLOURS = ("INK", "CREAM", "NIGHT", "PANEL", "RULE", "MUTED", "GOLD", "GOOD", "BAD")
_KEEP_FONTS_S = 7 * 24 * 3600
_WORDS = {
    "pages": msg("Pages"),
    "watch": msg("Watch"),
    "seat": msg("Join"),
    "rules": msg("Rules"),
    "companion": msg("Companion"),
    "staff": msg("Staff"),
    "lost": msg("The table is not answering. Trying again."),
}


def install(app: Flask, code_of_page: Callable[[], str]) -> None:
    app.jinja_options = {
        "finalize": _in_words,
        "undefined": StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    app.extensions["language"] = lambda: language(code_of_page())

    @app.get("/palette.css")
    def colours() -> Response:
        named = {name.lower(): getattr(palette, name) for name in _COLOURS}
        named |= {hue.id: hue.colour for hue in palette.HUES}
        return Response(f":root{{{';'.join(f'--{name}:{each}' for name, each in named.items())}}}", mimetype="text/css")

    @app.get("/fonts/<name>.ttf")
    def font(name: str) -> Response:
        if name not in FONT_LETTERS:
            abort(404)
        return send_file(font_with(FONT_LETTERS[name]).path, "font/ttf", max_age=_KEEP_FONTS_S)


def language_of_phone() -> str | None:
    """The one that the player chose, or else the one that their phone is set to."""
    codes = languages()
    accepted = (tag.replace("_", "-").partition("-")[0].lower() for tag in request.accept_languages.values())
    asked = (request.args.get("language"), request.cookies.get(LANGUAGE_COOKIE), *accepted)
    return next((code for code in asked if code in codes), None)


def say(words: Words) -> str:
    return str(current_app.extensions["language"]().say(words))


def language_code() -> str:
    return str(current_app.extensions["language"]().code)


def render(template: str, words: Mapping[str, Words], **values: object) -> str:
    """A template has no words of its own: they are in Python, where they are found for translation."""
    all_words = {**_WORDS, **words, **current_app.config.get("OWN_WORDS", {})}  # the floor has its own for some
    return render_template(template, words=all_words, language=language_code(), **values)


def cause_of(error: Exception) -> tuple[Words, int]:
    """A failure's words and its HTTP status."""
    if isinstance(error, RefusedError):
        return error.words, error.status
    return error.words if isinstance(error, KitError) else str(error), 400 if isinstance(error, BadInputError) else 500


@pass_context
def _in_words(context: object, value: object) -> object:
    # Jinja escapes what this returns.
    return say(value) if isinstance(value, Message | Joined | Translated) else value
