"""Signing in and out, and the checks made before any staff route runs."""

import math
import secrets
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

from flask import Blueprint, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import validate_csrf
from wtforms import ValidationError

from tablekit.errors import RefusedError
from tablekit.kiosk.services import PinCheck
from tablekit.ui.message import Words, msg, plural
from tablekit.web import rendering
from tablekit.web.staff.guesses import Guesses

LASTS_S = 8 * 3600
_NO_PIN = msg("No PIN is set yet. Set one with the command `tablekit pin`.")
_WORDS = {
    "title": msg("Staff only"),
    "pin": msg("PIN"),
    "enter": msg("Sign in"),
    "forgotten": msg("Forgotten it? On the kit, this command sets a new one:"),
}


def add_to(routes: Blueprint, pin: PinCheck, known_in: Path, is_spared: Callable[[], bool] = bool) -> None:
    """`known_in` keeps the addresses that have signed in. A request that `is_spared` needs no sign-in or token."""
    guesses = Guesses(pin, known_in)
    # Flask keeps a session in its cookie, so a copy of that would outlive the sign-out.
    signed_out: set[str] = set()

    @routes.before_request
    def admit() -> ResponseReturnValue | None:
        if is_spared() and _is_from_our_page():
            return None
        is_current = session.get("pin") == pin.version and time.monotonic() < session["ends_s"]
        if (not is_current or session["id"] in signed_out) and request.endpoint != "staff.sign_in":
            return redirect(url_for(".sign_in"), 303)
        if request.method == "POST" and not _is_our_own_form():
            raise RefusedError(msg("That form is out of date, so nothing was changed. Open the page again."), 403)
        return None

    @routes.route("/sign-in", methods=["GET", "POST"])
    def sign_in() -> ResponseReturnValue:
        if request.method != "POST":
            return rendering.render("sign_in.html", _WORDS, fault=None if pin.is_set else _NO_PIN)
        version, address = pin.version, request.remote_addr or ""
        if guesses.check(address, request.form.get("pin", "")):
            # A Pi's wall clock jumps when the network arrives, so the session ends by the monotonic one.
            session.clear()
            session.update(id=secrets.token_hex(16), pin=version, ends_s=time.monotonic() + LASTS_S)
            return redirect(url_for(".state"), 303)
        wait_s = math.ceil(guesses.wait_s(address))
        page = rendering.render("sign_in.html", _WORDS, fault=_refusal(wait_s))
        return (page, 429, {"Retry-After": str(wait_s)}) if wait_s else (page, 403)

    @routes.post("/sign-out")
    def sign_out() -> ResponseReturnValue:
        signed_out.add(session.get("id", ""))
        session.clear()
        return redirect(url_for(".sign_in"), 303)


def _is_our_own_form() -> bool:
    try:
        # The PIN vouches for a sign-in, whose page may be older than the kit's last start.
        if request.endpoint != "staff.sign_in":
            validate_csrf(request.form.get("token"))
    except ValidationError:
        return False
    return _is_from_our_page()


def _is_from_our_page() -> bool:
    # Flask-WTF checks where a form came from only over HTTPS.
    return not request.origin or urlsplit(request.origin).netloc == request.host


def _refusal(wait_s: int) -> Words:
    if not wait_s:
        return msg("That is not the PIN.")
    return plural("Too many wrong PINs. Wait {n} second.", "Too many wrong PINs. Wait {n} seconds.", wait_s)
