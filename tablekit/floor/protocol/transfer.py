"""Sending a pack or a deck in parts, each of which is asked for. No broker's limit on packets is that small."""

import hashlib
import math
from base64 import b64decode, b64encode

from tablekit.floor.protocol.messages import FileFacts, Part, Want

PART_BYTES = 150_000
_AGAIN_S = 5.0


def facts_of(data: bytes) -> FileFacts:
    return FileFacts(digest=hashlib.sha256(data).hexdigest()[:32], size=len(data))


def part_of(data: bytes, want: Want) -> Part:
    return Part(
        path=want.path, offset=want.offset, data=b64encode(data[want.offset : want.offset + PART_BYTES]).decode()
    )


class Download:
    """One file on its way."""

    def __init__(self, path: str, facts: FileFacts) -> None:
        self.path, self.facts = path, facts
        self._data = b""
        self._asked_s = -math.inf

    def want(self, now_s: float) -> Want | None:
        """What to ask for now, if anything."""
        if now_s - self._asked_s < _AGAIN_S:
            return None
        self._asked_s = now_s
        return Want(path=self.path, offset=len(self._data))

    def add(self, part: Part) -> bytes | None:
        """The whole file, once it has come. If it changed on the way, it begins again."""
        if (part.path, part.offset) != (self.path, len(self._data)):
            return None
        self._data += (more := b64decode(part.data))
        if len(self._data) < self.facts.size and more:
            self._asked_s = -math.inf
            return None
        whole, self._data = self._data, b""
        return whole if facts_of(whole) == self.facts else None
