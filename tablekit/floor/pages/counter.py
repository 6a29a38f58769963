"""Keeps a screen at the counter signed in for calls, and for nothing else, over restarts and long days."""

import secrets
import threading
from pathlib import Path

from flask import Blueprint, Response, request, session

from tablekit.floor.protocol.pairing import digest_of
from tablekit.kiosk.services import PinCheck
from tablekit.storage.notes import read_note, write_note

_COOKIE, _LASTS_S, _MOST_SCREENS = "tablekit_counter", 90 * 24 * 3600, 50
_ENDPOINTS = ("staff.state", "staff.news", "staff.answer", "staff.sign_out")


class Counters:
    """Each sign-in gets a pass, which ends when it signs out or the PIN changes. Only their digests are stored."""

    def __init__(self, routes: Blueprint, pin: PinCheck, path: Path) -> None:
        self._pin, self._path, self._lock = pin, path, threading.Lock()
        self._passes: list[str] = read_note(path, lambda note: list(map(str, note["passes"]))) or []
        routes.after_request(self._follow_sign_in)

    def is_spared(self) -> bool:
        return request.endpoint in _ENDPOINTS and self._digest(request.cookies.get(_COOKIE, "")) in self._passes

    def _digest(self, cookie: str) -> str:
        return digest_of(f"{cookie} {self._pin.version}")

    def _follow_sign_in(self, response: Response) -> Response:
        if (
            request.method != "POST"
            or response.status_code != 303
            or request.endpoint not in ("staff.sign_in", "staff.sign_out")
        ):
            return response
        cookie = secrets.token_hex(16) if "id" in session else ""
        with self._lock:
            others = [each for each in self._passes if each != self._digest(request.cookies.get(_COOKIE, ""))]
            self._passes = [*others, *([self._digest(cookie)] if cookie else [])][-_MOST_SCREENS:]
            write_note(self._path, {"passes": self._passes})
        lasts_s = _LASTS_S if cookie else 0
        response.set_cookie(
            _COOKIE, cookie, lasts_s, path="/staff", secure=request.is_secure, httponly=True, samesite="Lax"
        )
        return response
