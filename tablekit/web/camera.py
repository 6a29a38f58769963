"""The page that makes a phone the camera. Pictures only ever come in: no route gives one out."""

import io
import math

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from limits import RateLimitItemPerSecond
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from PIL import Image

from tablekit.errors import RefusedError
from tablekit.ui.message import msg
from tablekit.web import limits, rendering
from tablekit.web.backend import Backend

_NOT_THIS_PHONE = msg("This phone is not the camera. To make it so, scan the code on the kit's screen.")
_WORDS = {
    "title": msg("Camera"),
    "aim": msg("Prop the phone up, looking down at the table from about an arm's length. Plug it in if you can."),
    "picture": msg("What the camera sees"),
    "lens": msg("Lens"),
    "playing": msg("The game is on, so the picture is hidden. Leave the phone as it is."),
    "private": msg("The pictures go only to the kit, which keeps none."),
    "no_camera": msg("The camera cannot be opened. Allow this page to use it, and close any app that does."),
    "again": msg("Try again"),
    "lost": msg("The kit is not answering. Trying again."),
    "not_this_phone": _NOT_THIS_PHONE,
}


def pages(backend: Backend) -> Blueprint:
    routes, rate = Blueprint("camera", __name__, url_prefix="/camera"), FixedWindowRateLimiter(MemoryStorage())

    @routes.get("")
    def page() -> str:
        return rendering.render("camera.html", _WORDS)

    @routes.post("/claim")
    def claim() -> ResponseReturnValue:
        if not (backend.snapshot.uses_a_phone and (given := backend.camera_keys.claim(request.get_data(as_text=True)))):
            raise RefusedError(_NOT_THIS_PHONE, 403)
        return {"pass": given}

    @routes.post("/frame")
    def frame() -> ResponseReturnValue:
        snapshot = backend.snapshot
        if not backend.camera_keys.admits(request.headers.get("X-Pass", "")):
            raise RefusedError(_NOT_THIS_PHONE, 403)
        if not snapshot.uses_a_phone:
            raise RefusedError(msg("The kit is using another camera."), 409)
        if not rate.hit(RateLimitItemPerSecond(limits.FRAMES_A_SECOND)):
            raise RefusedError(msg("That is too many pictures a second."), 429)
        jpeg, taken_ms = request.get_data(cache=False), request.headers.get("X-Taken-Ms", math.nan, float)
        if not (abs(taken_ms) < 1e15 and _is_a_frame(jpeg)):
            words = msg("A picture is a JPEG of up to {most} megapixels, with its time.", most=limits.FRAME_MEGAPIXELS)
            raise RefusedError(words, 400)
        interval_s = max(backend.take_frame(jpeg, taken_ms / 1000), 2 / limits.FRAMES_A_SECOND)
        advice = rendering.say(snapshot.aiming_advice or _WORDS["aim"])
        return {"interval_ms": 1000 * interval_s, "is_aiming": snapshot.is_between_games, "advice": advice}

    return routes


def _is_a_frame(jpeg: bytes) -> bool:
    try:
        with Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as picture:
            return min(picture.size) >= 64 and picture.width * picture.height <= limits.FRAME_MEGAPIXELS * 10**6
    except (OSError, Image.DecompressionBombError):
        return False
