"""The companion: the game and a player's own cards, for a phone's screen reader."""

import re
import secrets
import time

from flask import Blueprint, Response, make_response, request
from flask.typing import ResponseReturnValue
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from tablekit.engine.holding import Holder
from tablekit.engine.party import Party
from tablekit.errors import RefusedError
from tablekit.ui.catalogues import languages
from tablekit.ui.message import msg, player_name, sentences, with_names
from tablekit.ui.palette import HUE_BY_ID
from tablekit.web import limits, rendering
from tablekit.web.backend import Backend, GameInPlay, Snapshot
from tablekit.web.hand import told
from tablekit.web.prose import lines_of

_STALE_S = 8
_YEAR_S = 365 * 24 * 3600
_WORDS = {
    "title": msg("Companion"),
    "intro": msg("Keep this page open, and your screen reader tells you all that happens at the table."),
    "needs_script": msg("This page needs JavaScript to follow the game and to read your cards."),
    "table": msg("The table"),
    "describe": msg("Describe the table"),
    "latest": msg("What has happened"),
    "hand": msg("Your cards"),
    "photo": msg("Photograph your cards"),
    "how": msg(
        "Fan them with the top corners showing, or lay them side by side, where nobody else can see. Hold the phone a "
        "forearm's length away. Wear earphones."
    ),
    "private": msg("Only this phone hears your cards. The kit keeps nothing, and the referee is not told."),
    "reading": msg("Reading your cards."),
    "again": msg("Say them again"),
    "show": msg("Show them"),
    "hide": msg("Hide them"),
    "unseen": msg("Your screen reader has your cards. They are not shown."),
    "forgotten": msg("The game has moved on, so your cards are forgotten. Photograph them again."),
    "seat": msg("Your seat"),
    "colour": msg("Your colour"),
    "not_chosen": msg("Not chosen"),
    "language": msg("Language"),
    "too_large": limits.too_large(limits.PHOTO_BYTES),
    "not_picture": msg("That is not a photo. Take one with the camera."),
    "not_sent": msg("The photo did not reach the table. Check the Wi-Fi, and try again."),
    "how_to_play": msg("How to play"),
}


def pages(backend: Backend) -> Blueprint:
    routes = Blueprint("companion", __name__, url_prefix="/companion")
    # Lines are numbered afresh when the kit starts again, and a phone must know.
    run = secrets.token_hex(4)
    rate_limiter, work_queue = MovingWindowRateLimiter(MemoryStorage()), limits.WorkQueue(waiting=2)

    @routes.get("")
    def follow() -> Response:
        backend.expect_hands()
        snapshot = backend.snapshot
        page = rendering.render(
            "companion.html",
            _WORDS,
            now=lines_of(snapshot.description),
            languages=languages().items(),
            lines=[words for _, words in snapshot.lines[-3:]],
            place=f"{run}-{_last(snapshot)}",
            most_bytes=limits.PHOTO_BYTES,
        )
        response = make_response(page)
        if (chosen := request.args.get("language")) in languages():
            response.set_cookie(rendering.LANGUAGE_COOKIE, str(chosen), _YEAR_S, samesite="Lax")
        return response

    @routes.get("/news")
    def news() -> ResponseReturnValue:
        snapshot = backend.snapshot
        if time.monotonic() - snapshot.made_s > _STALE_S:
            raise RefusedError(msg("The table is not answering. Trying again."), 503)
        their_run, _, heard = request.args.get("after", "")[:30].partition("-")
        after = int(heard) if their_run == run and heard.isdecimal() else _last(snapshot) - 1
        table = lines_of(snapshot.description)
        return {
            "place": f"{run}-{_last(snapshot)}",
            "lines": [rendering.say(words) for number, words in snapshot.lines if number > after],
            "now": rendering.say(sentences(*table)),
            "table": table,
            "language": rendering.language_code(),
            "match": snapshot.playing and snapshot.playing.key,
            "round": _round(snapshot.playing),
            "deal": _deal(snapshot.playing),
            "choices": _choices(snapshot.playing, snapshot.party),
        }

    @routes.post("/hand")
    def hand() -> ResponseReturnValue:
        if not rate_limiter.hit(RateLimitItemPerMinute(most := limits.PHOTOS_A_MINUTE), request.remote_addr or ""):
            raise RefusedError(msg("That is {most} in a minute. Wait a moment.", most=most), 429)
        holder = _holder()
        if not (photo := _photo()):
            raise RefusedError(msg("No photo came. Take it again."), 400)
        with work_queue.take():
            found = backend.read_hand(photo)
        playing = backend.snapshot.playing
        answer = told(found, backend.games, playing, holder)
        lines = list(map(rendering.say, answer.lines))
        return {"lines": lines, "secret": answer.is_secret, "round": _round(playing), "deal": _deal(playing)}

    return routes


def _photo() -> bytes:
    """The body itself, or a form's file."""
    if request.mimetype == "multipart/form-data":
        return next((upload.read() for upload in request.files.values()), b"")
    return request.get_data(cache=False)


def _holder() -> Holder:
    seat, colour = request.args.get("seat") or None, request.args.get("colour") or None
    if seat and not re.fullmatch("[1-9][0-9]?", seat):
        raise RefusedError(msg("A seat is a player's number, such as 2."), 400)
    if colour and colour not in HUE_BY_ID:
        raise RefusedError(msg("A colour is one of: {colours}.", colours=", ".join(HUE_BY_ID)), 400)
    return Holder(int(seat) if seat else None, colour)


def _choices(playing: GameInPlay | None, party: Party) -> dict[str, list[tuple[str, str]]]:
    """The seats and colours that a player may claim, each with its name."""
    seats = range(1, playing.players + 1) if playing else ()
    hues = playing.game.companion.colours if playing else ()
    return {
        "seat": [(str(seat), rendering.say(with_names(player_name(seat), party.names))) for seat in seats],
        "colour": [(hue.id, rendering.say(hue.name)) for hue in hues],
    }


def _round(playing: GameInPlay | None) -> str | None:
    """It changes when a round ends, which tells a phone to forget its cards."""
    number = playing.game.companion.round_of(playing.facts) if playing else None
    return f"{playing.key}-{number}" if playing and number is not None else None


def _deal(playing: GameInPlay | None) -> str:
    """As `_round`, but the time between two rounds has a name too. A card seen then may be of either."""
    return _round(playing) or (f"{playing.key}-after-{playing.results}" if playing else "")


def _last(snapshot: Snapshot) -> int:
    return snapshot.lines[-1][0] if snapshot.lines else 0
