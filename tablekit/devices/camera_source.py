"""Which camera a person means: a number, a device, a stream's URL, or a phone's browser."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias
from urllib.parse import quote, urlsplit

from tablekit.errors import BadInputError

HIGHEST_INDEX = 63
_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp")
_EXAMPLE = "http://192.168.1.20:8080/video"


@dataclass(frozen=True)
class StreamAddress:
    """A stream's URL, of which only the host is ever shown, since any other part may hold a password."""

    url: str = field(repr=False)
    host: str

    def __str__(self) -> str:
        return self.host

    @property
    def lacks_its_password(self) -> bool:
        return bool((parts := urlsplit(self.url)).username) and parts.password is None

    def with_password(self, password: str) -> "StreamAddress":
        return StreamAddress(
            self.url.replace(f"@{self.host}", f":{quote(password, safe='')}@{self.host}", 1), self.host
        )


@dataclass(frozen=True)
class PhoneSource:
    """Whichever phone scans the code."""


PHONE = PhoneSource()
CameraSource: TypeAlias = int | Path | StreamAddress | PhoneSource


def camera_source(typed: str) -> CameraSource:
    """Raises BadInputError, which never quotes what could be a password."""
    typed = typed.strip()
    if typed.lower() == "phone":
        return PHONE
    if "://" in typed:
        return _stream_address(typed)
    if re.fullmatch(r"[0-9]{1,2}", typed) and int(typed) <= HIGHEST_INDEX:
        return int(typed)
    if re.fullmatch(r"/dev/[\w/.:+-]{1,200}", typed):
        return Path(typed)
    quoted = f'"{typed}"' if re.fullmatch(r"[\w/. -]*", typed) else "that"
    raise BadInputError(
        f"--camera cannot be {quoted}. Give a number from 0 to {HIGHEST_INDEX}, a device such as /dev/video2, "
        f"a URL such as {_EXAMPLE}, `phone`, or `list`."
    )


def _stream_address(url: str) -> StreamAddress:
    try:
        parts = urlsplit(url)
        # An @ beyond the host means that a password was cut short, and its start would be taken for the host.
        is_whole = parts.hostname and parts.port != 0 and "@" not in parts.path + parts.query + parts.fragment
    except ValueError:
        is_whole = False
    if not is_whole or not url.isprintable():
        raise BadInputError(
            f"The camera's URL has no clear host and port. It should be like {_EXAMPLE}. "
            "In a password, write / as %2F, ? as %3F and # as %23."
        )
    if parts.scheme not in _SCHEMES:
        raise BadInputError(f"The camera's URL must start with one of {', '.join(_SCHEMES)}, as in {_EXAMPLE}.")
    return StreamAddress(parts.scheme + url[len(parts.scheme) :], parts.netloc.rpartition("@")[2])
