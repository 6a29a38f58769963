"""Keeping secrets off plain HTTP, and leading a phone to HTTPS."""

import hashlib
import re
import socket
from dataclasses import dataclass
from ipaddress import ip_address

from flask import Flask, Response, abort, current_app, redirect, request, url_for
from flask.sessions import SecureCookieSessionInterface
from flask.typing import ResponseReturnValue

from tablekit.errors import RefusedError
from tablekit.ui.message import msg
from tablekit.web import rendering
from tablekit.web.certificates import Certificates

REFUSAL = "tablekit.refusal"  # the key in a request's scope for the status with which the server has refused it
_SECRET = re.compile(r"/+((staff|camera)(/.*)?|companion(/+hand)?/*|join/.+)", re.DOTALL)
_WORDS = {
    "title": msg("A warning comes next"),
    "why": msg(
        "The next page is encrypted, so that nobody else on this Wi-Fi can read it. Your browser does not know this "
        "kit yet, so it will say that the connection is not private. That is expected."
    ),
    "what": msg("What to press on the warning"),
    "chrome": msg("In Chrome or Edge, press “Advanced”, and then the link that begins “Proceed” or “Continue”."),
    "safari": msg("In Safari, press “Show Details”, then “visit this website”, and then “Visit Website”."),
    "firefox": msg("In Firefox, press “Advanced”, and then “Accept the Risk and Continue”."),
    "go_on": msg("Go on to the warning"),
    "check": msg("To be sure that it is this kit"),
    "compare": msg("The certificate's SHA-256 fingerprint should match the one in the staff menu, at the table."),
}


@dataclass(frozen=True)
class Site:
    """Where the pages are served."""

    plain: socket.socket
    secure: socket.socket
    certificates: Certificates

    @property
    def secure_port(self) -> int:
        return int(self.secure.getsockname()[1])


class _Sessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        # Or the browser would send it to the plain port too.
        return request.is_secure


def site() -> Site:
    found: Site = current_app.extensions["site"]
    return found


def fingerprint(certificate: bytes) -> str:
    return hashlib.sha256(certificate).digest().hex(" ").upper()


def is_own_machine(address: str) -> bool:
    try:
        return ip_address(address).is_loopback
    except ValueError:
        return False


def is_exposed(path: str, is_secure: bool, address: str) -> bool:
    return bool(_SECRET.fullmatch(path)) and not is_secure and not is_own_machine(address)


def install(app: Flask) -> None:
    app.session_interface = _Sessions()

    @app.before_request
    def keep_secrets() -> ResponseReturnValue | None:
        refusal = request.environ.get("asgi.scope", {}).get(REFUSAL)
        if is_exposed(request.path, request.is_secure, request.remote_addr or ""):
            if request.method not in ("GET", "HEAD"):
                raise RefusedError(msg("That may be sent only over HTTPS, to {address}", address=_origin()), 403)
            # A person is first told of their browser's warning. The café's own certificate brings none.
            if "text/html" in request.headers.get("Accept", "") and not site().certificates.is_own:
                return redirect(url_for("before_the_warning", to=request.full_path.rstrip("?")), 303)
            return redirect(_origin() + request.full_path.rstrip("?"), 307)
        return abort(refusal) if refusal else None

    @app.get("/secure")
    def before_the_warning() -> Response:
        path = to if (to := request.args.get("to", "")).startswith("/") and to.isprintable() else "/staff"
        values = {"to": _origin() + path, "fingerprint": fingerprint(site().certificates.in_use)}
        policy = f"default-src 'self'; connect-src {_origin()}; base-uri 'none'; frame-ancestors 'none'"
        return Response(rendering.render("secure.html", _WORDS, **values), headers={"Content-Security-Policy": policy})


def _origin() -> str:
    host = re.fullmatch(r"([\w.-]+)(:\d+)?", request.host, re.ASCII) or abort(400)
    return f"https://{host[1]}:{site().secure_port}"
