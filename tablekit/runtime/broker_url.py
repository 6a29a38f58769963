"""A broker's URL. No message made here repeats any of it that could be a password."""

import re
import unicodedata
from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urlsplit

from tablekit.errors import BadInputError
from tablekit.ui.message import Words, msg

HIDDEN = "••••"
_PORTS = {"mqtt": 1883, "mqtts": 8883}
_MOST_LETTERS = 500
# Staff may paste the installer's whole line, and not only the URL in it.
_WHOLE_LINE = re.compile(r"""url\s*=\s*["“'](.*)["”']\s*(?:#.*)?""")


@dataclass(frozen=True)
class Broker:
    """Where a broker is, and how to sign in to it."""

    host: str
    port: int
    uses_tls: bool = False
    user: str = ""
    password: str = field(default="", repr=False)
    certificate: str = field(default="", repr=False)  # as PEM, if it is the only one to trust

    @property
    def address(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def url(self, hides_password: bool = False) -> str:
        password = HIDDEN if hides_password else quote(self.password, safe="")
        login = quote(self.user, safe="") + (f":{password}" if self.password else "")
        return f"{'mqtts' if self.uses_tls else 'mqtt'}://{login}{'@' if login else ''}{self.address}"


def broker_at(url: str) -> Broker:
    """Raises BadInputError."""
    if len(url) > _MOST_LETTERS:
        raise _wrong(msg("it has more than {most} letters", most=_MOST_LETTERS))
    line = _WHOLE_LINE.fullmatch(url.strip())
    scheme, _, rest = (line[1] if line else url).strip().partition("://")
    if (scheme := scheme.lower()) not in _PORTS:
        raise _wrong(msg("it must start with mqtt:// or mqtts://"))
    # The login is cut off first, so that a password may hold @, # or / as it was typed.
    login, _, place = rest.rpartition("@")
    user, _, password = (unquote(part) for part in login.partition(":"))
    if password == HIDDEN:
        raise _wrong(msg("type the password again in place of the dots"))
    if password and not user:
        raise _wrong(msg("it has a password but no user"))
    place = unicodedata.normalize("NFKC", place).removesuffix("/")
    if not re.fullmatch(r"(?:[\w-]{1,63}(?:\.[\w-]{1,63})*\.?|\[[0-9a-fA-F:.]+\])(?::[^/]*)?", place, re.ASCII):
        raise _wrong(msg("it must end with a host, such as 192.168.1.20:1883"))
    try:
        parts = urlsplit(f"//{place}")
        if parts.port == 0 or parts.netloc != place:
            raise ValueError
    except ValueError:
        raise _wrong(msg("its port must be a number from 1 to 65535")) from None
    return Broker(parts.hostname or "", parts.port or _PORTS[scheme], scheme == "mqtts", user, password)


def without_password(url: str) -> str:
    """All of a URL that cannot be read is hidden, since any part of it may be the password."""
    try:
        return url and broker_at(url).url(hides_password=True)
    except BadInputError:
        return url if re.fullmatch(rf"[^:]*://[^:]*:{HIDDEN}@[^@]*", url) else HIDDEN


def _wrong(cause: Words) -> BadInputError:
    return BadInputError(msg("The broker's URL is wrong: {cause}.", cause=cause))
