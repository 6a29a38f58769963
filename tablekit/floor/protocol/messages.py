"""What each JSON message holds, and its limits. Fields that a later release adds are ignored."""

import json
import re
from typing import Annotated, ClassVar, Self

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, JsonValue, ValidationError

from tablekit.floor.protocol.topics import OFFLINE, ONLINE
from tablekit.runtime import network_options

MOST_PACKS_BYTES = 5_000_000
MOST_PACKET_BYTES = 2_000_000
MOST_NAME_LETTERS = network_options.MOST_NAME_LETTERS
MOST_FAULTS = 20
MOST_TEXT_LETTERS = 500
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def one_line(text: str) -> str:
    return _CONTROLS.sub(" ", text).strip()


def _finite(fields: dict[str, JsonValue]) -> dict[str, JsonValue]:
    json.dumps(fields, allow_nan=False)
    return fields


Word = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
Text = Annotated[str, Field(max_length=MOST_TEXT_LETTERS), AfterValidator(one_line)]
Name = Annotated[str, Field(max_length=MOST_NAME_LETTERS), AfterValidator(one_line)]
FileName = Annotated[str, Field(max_length=200)]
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
    """A table holds this version of the café's settings or files, or says why it cannot."""

    version: Word
    refusal: Text | None = None


class FileFacts(Message):
    """Enough to tell whether two files are the same."""

    digest: Word
    size: Annotated[int, Field(ge=0, le=10**7)]


class State(Message):
    """A table as it is now. Times are lengths, since a Pi with no network has no true clock."""

    name: Name
    game: Word | None = None
    playing_s: Count = 0
    health: Health = Health()
    call: Call | None = None
    settings: Outcome | None = None
    packs: Outcome | None = None
    kit: Word | None = None
    run: Word | None = None  # new at each start, which tells apart two kits that have one login
    is_behind: bool = False  # it has rounds that the floor has not confirmed
    decks: Annotated[dict[FileName, FileFacts], Field(max_length=50)] = {}


class PlayEvent(Message):
    """As much of an event as the floor shows."""

    event: Word
    number: Count | None = None
    out: bool = False
    success: bool | None = None
    player: Count | None = None
    text: Text = ""


class Round(Message):
    """One result."""

    round: Count
    ended_at: AwareDatetime
    players: Count | None = None
    result: Annotated[dict[str, JsonValue], AfterValidator(_finite)]


class MatchCopy(Message):
    """Every result that a match has now. It takes the place of any earlier copy."""

    key: Annotated[str, Field(pattern=r"^[0-9a-f]{20}$")]
    game: Word
    rounds: tuple[Round, ...]


class Cursor(Message):
    """The last match of a table's history that the floor has."""

    id: Count = 0
    key: Word | None = None
    digest: Word | None = None


class Results(Message):
    """The matches from one cursor to another. With no `after`, it only asks for the cursor."""

    most_bytes = 1_500_000
    after: Cursor | None = None
    until: Cursor = Cursor()
    matches: tuple[MatchCopy, ...] = ()
    unwritten: tuple[MatchCopy, ...] = ()  # that a full disk has kept from the history


class Receipt(Message):
    """How far the floor has come, and the time there."""

    cursor: Cursor
    now: AwareDatetime


class Answer(Message):
    """Staff have seen a call."""

    call: Word


class Shared(Message):
    """All that the café shares with one table."""

    most_bytes = 200_000
    version: Word
    settings: dict[Word, dict[Word, bool | int | float | Text]] = {}
    switches: dict[FileName, bool] = {}  # whether each pack is on
    name: Name | None = None
    pin: tuple[Word, Annotated[str, Field(max_length=200)]] | None = None  # its salt and its hash
    files: dict[FileName, FileFacts] = {}
    withdrawn: tuple[FileName, ...] = ()


class Want(Message):
    """Asks for a part of a file."""

    path: FileName
    offset: Count


class Part(Message):
    """A part of a file, in base64."""

    most_bytes = 300_000
    path: FileName
    offset: Count
    data: Annotated[str, Field(pattern=r"^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?$")]


def is_online(payload: bytes) -> bool:
    """Raises ValueError."""
    if payload not in (ONLINE, OFFLINE):
        raise ValueError("it is neither online nor offline")
    return payload == ONLINE
