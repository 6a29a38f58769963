"""The page that ends the browser's warning: by installing the kit's certificate, or by giving it the café's own."""

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue

from tablekit.errors import RefusedError
from tablekit.ui.message import Words, msg
from tablekit.web import secure
from tablekit.web.staff import common

_WORDS = {
    "title": msg("Certificate"),
    "install": msg("End the warning on this phone"),
    "local": msg("Install the kit's certificate. It can vouch only for addresses on a local network."),
    "download": msg("Download the certificate"),
    "iphone": msg("On an iPhone, install the profile in Settings. Then switch it on under Certificate Trust Settings."),
    "android": msg("On Android, search Settings for “CA certificate”, and choose the file."),
    "compare": msg("First check that its SHA-256 fingerprint matches the one in the staff menu, at the table."),
    "own": msg("Use the café's own certificate"),
    "files": msg("Its certificate and its key, as PEM files"),
    "use": msg("Use"),
    "is_own": msg("The café's own certificate is in use."),
    "go_back": msg("Go back to the kit's"),
}


def add_to(routes: Blueprint) -> None:
    @routes.get("/certificate")
    def certificate(fault: Words | None = None) -> str:
        held = secure.site().certificates
        fingerprint = secure.fingerprint(held.authority)
        return common.render(
            "settings", _WORDS, fault or held.fault, "certificate.html", fingerprint=fingerprint, is_own=held.is_own
        )

    @routes.get("/tablekit.crt")
    def download_certificate() -> Response:
        return Response(secure.site().certificates.authority, mimetype="application/x-x509-ca-cert")

    @routes.post("/certificate")
    def change_certificate() -> ResponseReturnValue:
        def change() -> ResponseReturnValue:
            files = [each.read() for each in request.files.getlist("file")]
            if not any(files) and "remove" not in request.form:
                raise RefusedError(msg("Choose a file first."), 400)
            secure.site().certificates.use_own(b"\n".join(files) if any(files) else None)
            return common.done("certificate", msg("Saved."))

        return common.attempt(change, certificate)
