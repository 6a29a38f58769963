"""The spectator page: the kit's screen, with no PIN and no buttons."""

import hashlib
import threading
import time
from dataclasses import dataclass

from flask import Blueprint, Response, request
from markupsafe import Markup

from tablekit.ui import page
from tablekit.ui.catalogues import language
from tablekit.ui.drawing import Drawing, Rect
from tablekit.ui.message import msg
from tablekit.web import rendering
from tablekit.web.backend import Backend
from tablekit.web.svg import svg_of

# While something moves, the screen changes thirty times a second.
_SOONEST_REDRAW_S = 0.25
# The screen without its buttons is this shape, 16 to 9.
_TELEVISION = Rect(0, 0, page.WIDTH, page.WIDTH * 9 / 16)
_WORDS = {
    "title": msg("At the table now"),
    "turn": msg("Turn your phone sideways for a larger picture."),
    "join": msg("Playing? The companion reads you the game and your own cards."),
}


@dataclass(frozen=True)
class Picture:
    """The screen as SVG, and its ETag."""

    svg: str
    tag: str


class ScreenCache:
    """Draws the screen once for each change, however many watch."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._lock = threading.Lock()
        self._drawn: tuple[Drawing, str] | None = None
        self._drawn_s = float("-inf")
        self._picture = Picture("", "")

    def picture(self) -> Picture:
        with self._lock:
            snapshot, now_s = self._backend.snapshot, time.monotonic()
            wanted = (snapshot.drawing, snapshot.language)
            if now_s - self._drawn_s >= _SOONEST_REDRAW_S:
                if wanted != self._drawn:
                    svg = svg_of(snapshot.drawing, _TELEVISION, language(snapshot.language))
                    self._picture = Picture(svg, hashlib.blake2s(svg.encode(), digest_size=8).hexdigest())
                self._drawn, self._drawn_s = wanted, now_s
            return self._picture


def pages(backend: Backend) -> Blueprint:
    routes = Blueprint("spectator", __name__)
    cache = ScreenCache(backend)

    @routes.get("/")
    def watch() -> str:
        picture = cache.picture()
        return rendering.render("spectator.html", _WORDS, screen=Markup(picture.svg), tag=picture.tag)

    @routes.get("/screen.svg")
    def screen() -> Response:
        picture = cache.picture()
        is_known = picture.tag in request.if_none_match
        response = Response(status=304) if is_known else Response(picture.svg, mimetype="image/svg+xml")
        response.set_etag(picture.tag)
        return response

    return routes
