"""What each JSON message holds, and its limits. Fields that a later release adds are ignored."""

import json
import re
from typing import Annotated, ClassVar, Self

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, JsonValue, ValidationError

from tablekit.floor.protocol.topics import OFFLINE, ONLINE
from tablekit.runtime.network_options import MOST_NAME_LETTERS

MOST_PACKS_BYTES = 5_000_000
MOST_PACKET_BYTES = 6_000_000
MOST_RESULTS = 20  # in one message
MOST_FAULTS = 20
MOST_TEXT_LETTERS = 500
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def _one_line(text: str) -> str:
    return _CONTROLS.sub(" ", text).strip()


def _finite(fields: dict[str, JsonValue]) -> dict[str, JsonValue]:
    json.dumps(fields, allow_nan=False)
    return fields


Word = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
Text = Annotated[str, Field(max_length=MOST_TEXT_LETTERS), AfterValidator(_one_line)]
Count = Annotated[int, Field(ge=0, le=10**9)]


class Message(BaseModel):
    """A payload, or a part of one."""

    model_config = ConfigDict(frozen=True)
    most_bytes: ClassVar[int] = 64_000

    @classmethod
    def read(cls, payload: bytes) -> Self:
        """Raises ValueError, with a cause that does not repeat the payload."""
        if len(payload) > cls.most_bytes:
            raise ValueError(f"it has {len(payload)} bytes, and the limit is {cls.most_bytes}")
        try:
            return cls.model_validate_json(payload)
        except ValidationError as error:
            first = error.errors()[0]
            raise ValueError(f"{first['loc'][0]}: {first['msg']}" if first["loc"] else first["msg"]) from None

    def payload(self) -> bytes:
        return self.model_dump_json().encode()


class Fault(Message):
    """Something that is wrong with a kit, in its staff's language."""

    part: Word
    text: Text


class Health(Message):
    """Whether a kit needs attention."""

    ok: bool = True
    faults: Annotated[tuple[Fault, ...], Field(max_length=MOST_FAULTS)] = ()


class Call(Message):
    """A guest's call for staff."""

    id: Word
    waiting_s: Count = 0


class Outcome(Message):
    """What a table did with one version of the café's settings or packs."""

    version: Word
    refusal: Text | None = None


class State(Message):
    """A table as it is now. Times are lengths, since a Pi with no network has no true clock."""

    name: Annotated[str, Field(max_length=MOST_NAME_LETTERS), AfterValidator(_one_line)]
    game: Word | None = None
    playing_s: Count = 0
    health: Health = Health()
    call: Call | None = None
    settings: Outcome | None = None
    packs: Outcome | None = None
    kit: Word | None = None  # tells apart two kits that were given one login


class PlayEvent(Message):
    """As much of an event as the floor shows."""

    event: Word
    number: Count | None = None
    out: bool = False
    success: bool | None = None
    player: Count | None = None
    text: Text = ""


class Result(Message):
    """One round. A higher version replaces a lower one, and has no `result` if the round was taken back."""

    key: Word
    version: Count
    game: Word
    ended_at: AwareDatetime
    players: Count | None = None
    result: Annotated[dict[str, JsonValue], AfterValidator(_finite)] | None


class Results(Message):
    """Rounds that the floor has yet to confirm."""

    results: Annotated[tuple[Result, ...], Field(max_length=MOST_RESULTS)]


class Receipt(Message):
    """The version of each round that the floor has stored."""

    stored: dict[Word, Count]


class Answer(Message):
    """Staff have seen a call."""

    call: Word


class SharedSettings(Message):
    """The café's settings, by section."""

    version: Word
    settings: dict[Word, dict[Word, bool | int | float | Text]]


class SharedPacks(Message):
    """The café's topic packs, as CSV by name."""

    most_bytes = MOST_PACKS_BYTES
    version: Word
    packs: dict[Annotated[str, Field(max_length=200)], str]


def is_online(payload: bytes) -> bool:
    """Raises ValueError."""
    if payload not in (ONLINE, OFFLINE):
        raise ValueError("it is neither online nor offline")
    return payload == ONLINE
