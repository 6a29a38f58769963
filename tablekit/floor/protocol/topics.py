"""The names of the topics. docs/mqtt.md says what each one holds."""

import re
from enum import StrEnum

ONLINE, OFFLINE = b"online", b"offline"
FLOOR = "floor"  # stands where a table's ID would
FLOOR_PORT = 8081  # of its page, beside a kit's own
_TABLE_TOPIC = re.compile(r"tablekit/([\w-]{1,64})/(\w+)", re.ASCII)


class FromTable(StrEnum):
    """What a table publishes under its ID."""

    AVAILABILITY = "availability"
    STATE = "state"
    EVENT = "event"
    RESULTS = "results"
    WANT = "want"
    UPLOAD = "upload"


class ToTable(StrEnum):
    """What the floor publishes under one table's ID."""

    RECEIPT = "receipt"
    ANSWER = "answer"
    SHARED = "shared"
    PART = "part"
    FETCH = "fetch"


class FromFloor(StrEnum):
    """What the floor publishes for every table."""

    STATUS = "status"


def topic(owner: str, name: FromTable | ToTable | FromFloor) -> str:
    return f"tablekit/{owner}/{name}"


def discovery_topic(component: str, table_id: str, entity: str) -> str:
    return f"homeassistant/{component}/{table_id}/{entity}/config"


def parts_of(topic: str) -> tuple[str, str]:
    """The owner and the name. Raises ValueError."""
    if not (parts := _TABLE_TOPIC.fullmatch(topic)):
        raise ValueError("an ID is up to 64 letters, digits, hyphens and underscores")
    return parts[1], parts[2]


def table_topics(table_id: str) -> list[str]:
    """All that a table listens to."""
    return [*(topic(table_id, name) for name in ToTable), *(topic(FLOOR, name) for name in FromFloor)]
