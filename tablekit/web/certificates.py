"""The certificate of the pages: the café's own if it has given one, and otherwise one that the kit makes."""

import re
import socket
import ssl
import threading
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address, ip_network
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from tablekit.errors import BadInputError
from tablekit.storage.files import read_bytes, write_safely
from tablekit.ui.message import Words, msg
from tablekit.web.address import own_addresses

MOST_BYTES = 100_000
_LASTS, _RENEWED_WITHIN = timedelta(days=820), timedelta(days=30)  # Apple allows 825 days
# A Pi's clock may be anywhere when it first starts.
_AUTHORITY_FROM, _AUTHORITY_UNTIL = datetime(2020, 1, 1, tzinfo=UTC), datetime(2070, 1, 1, tzinfo=UTC)
_LOCAL_NETWORKS = ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "169.254.0.0/16", "100.64.0.0/10", "127.0.0.0/8")
_Pair = tuple[ec.EllipticCurvePrivateKey, x509.Certificate]


class Certificates:
    """Any thread may use it. `context` follows each change, so the server need not restart."""

    def __init__(self, folder: Path) -> None:
        """Raises BadInputError if the folder cannot be written."""
        self.context = self._loaded = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        # One context would keep a certificate of each kind of key, and could go on showing the old one.
        self.context.sni_callback = lambda connection, *_: setattr(connection, "context", self._loaded)
        self.fault: Words | None = None
        self.is_own = False
        self.in_use = b""  # as DER
        self._own, self._made = folder / "own.pem", folder / "kit.pem"
        self._authority = lasting_authority(folder / "authority.pem", "tablekit")
        self._lock = threading.Lock()
        self._issue_if_due()
        self._load()

    @property
    def authority(self) -> bytes:
        """For phones to install. It can vouch only for local addresses, so a stolen key endangers no other site."""
        return self._authority[1].public_bytes(serialization.Encoding.DER)

    def renew_if_due(self) -> None:
        with self._lock, suppress(BadInputError):
            if self._issue_if_due():
                self._load()

    def use_own(self, pem: bytes | None) -> None:
        """A key and its certificates, or None to go back to the kit's. Raises BadInputError."""
        with self._lock:
            if pem is None:
                self._own.unlink(missing_ok=True)
            else:
                write_safely(draft := self._own.with_suffix(".new"), pem, is_secret=True)
                try:
                    _check(draft)
                    draft.replace(self._own)
                finally:
                    draft.unlink(missing_ok=True)
            self._load()

    def _load(self) -> None:
        self.fault, self.is_own = None, False
        try:
            self.is_own = self._own.exists() and _check(self._own)
        except BadInputError as error:
            self.fault = error.words
        path = self._own if self.is_own else self._made
        (loaded := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(path)
        self._loaded = loaded
        self.in_use = x509.load_pem_x509_certificate(path.read_bytes()).public_bytes(serialization.Encoding.DER)

    def _issue_if_due(self) -> bool:
        """A browser asks again about each new certificate, so one is kept while it names this machine."""
        names, now = _own_names(), datetime.now(UTC)
        if (kept := _read(self._made)) and kept[1].issuer == self._authority[1].subject:
            held = list(kept[1].extensions.get_extension_for_class(x509.SubjectAlternativeName).value)
            if set(names) <= set(held) and kept[1].not_valid_after_utc - now > _RENEWED_WITHIN:
                return False
            names = list(dict.fromkeys((*names, *held)))[:20]  # an address may come back
        key, (signer, authority) = ec.generate_private_key(ec.SECP256R1()), self._authority
        start = now - timedelta(days=2)
        builder = (
            _builder(key, "tablekit pages", start, start + _LASTS)
            .issuer_name(authority.subject)
            .add_extension(x509.SubjectAlternativeName(names), critical=False)
            .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
            .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()), critical=False)
        )
        _write(self._made, key, builder.sign(signer, hashes.SHA256()))
        return True


def lasting_authority(path: Path, name: str) -> _Pair:
    """Made at the first call."""
    if kept := _read(path):
        return kept
    key = ec.generate_private_key(ec.SECP256R1())
    # Phones tell authorities apart by their names.
    name = f"{name} {x509.SubjectKeyIdentifier.from_public_key(key.public_key()).digest[:3].hex()}"
    local = [
        x509.DNSName("local"),
        x509.DNSName("localhost"),
        *(x509.IPAddress(ip_network(n)) for n in _LOCAL_NETWORKS),
    ]
    builder = (
        _builder(key, name, _AUTHORITY_FROM, _AUTHORITY_UNTIL)
        .issuer_name(x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)]))
        .add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
        .add_extension(x509.KeyUsage(True, False, False, False, False, True, True, False, False), critical=True)
        .add_extension(x509.NameConstraints(local, None), critical=True)
    )
    _write(path, key, certificate := builder.sign(key, hashes.SHA256()))
    return key, certificate


def _builder(key: ec.EllipticCurvePrivateKey, name: str, start: datetime, end: datetime) -> x509.CertificateBuilder:
    return (
        x509.CertificateBuilder(serial_number=x509.random_serial_number(), public_key=key.public_key())
        .subject_name(x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)]))
        .not_valid_before(start)
        .not_valid_after(end)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
    )


def _own_names() -> Sequence[x509.GeneralName]:
    host = re.sub(r"[^a-z0-9-]", "", socket.gethostname().lower().partition(".")[0]) or "tablekit"
    addresses = (IPv4Address(each) for each in ("127.0.0.1", *own_addresses()))
    local = (each for each in addresses if any(each in ip_network(network) for network in _LOCAL_NETWORKS))
    return [x509.DNSName(f"{host}.local"), x509.DNSName("localhost"), *map(x509.IPAddress, local)]


def _check(path: Path) -> bool:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path, password="")
    except OSError:
        words = msg("The café's certificate needs its own key beside it, both as PEM text and with no password.")
        raise BadInputError(words) from None
    return True


def _read(path: Path) -> _Pair | None:
    with suppress(BadInputError, ValueError, TypeError):
        key = serialization.load_pem_private_key(pem := read_bytes(path, MOST_BYTES), None)
        if isinstance(key, ec.EllipticCurvePrivateKey):
            return key, x509.load_pem_x509_certificate(pem)
    return None


def _write(path: Path, key: ec.EllipticCurvePrivateKey, certificate: x509.Certificate) -> None:
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    write_safely(path, certificate.public_bytes(pem) + secret, is_secret=True)
