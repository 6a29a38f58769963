"""What a table and the floor say to each other over HTTPS, when the table joins.

Neither knows the other yet, so staff compare a code that both work out. It covers the certificate that the table was
shown. Each side is bound to its number before it learns the other's, so nobody between them can make two codes match.
"""

import hashlib
from typing import Annotated

from pydantic import Field

from tablekit.floor.protocol.messages import Message, Name, Word

Port = Annotated[int, Field(ge=1, le=65535)]


class Request(Message):
    """A table asks to join."""

    promise: Word  # the digest of its number
    name: Name
    former_id: Word | None = None


class Ticket(Message):
    """The floor's answer, by which the table then asks how it stands."""

    ticket: Word
    number: Word


class Login(Message):
    """What a table is given once staff have accepted it."""

    user: Word
    password: Word
    port: Port
    certificate: Annotated[str, Field(max_length=4000)]  # the broker's, as PEM


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def code_of(certificate: bytes, tables_number: str, floors_number: str) -> str:
    number = int(digest_of(f"{certificate.hex()} {tables_number} {floors_number}"), 16) % 10**6
    return f"{number // 1000:03} {number % 1000:03}"
