"""Who may do what at the floor's own broker, in Mosquitto's terms."""

import re
import secrets
from collections.abc import Iterable

from tablekit.floor.protocol.topics import FLOOR, FromTable, discovery_topic, table_topics, topic

HOME_ASSISTANT = "homeassistant"


def new_table_login() -> str:
    return f"kit-{secrets.token_hex(6)}"


def is_table_login(user: str) -> bool:
    """Such a login is also its table's ID, which lets the broker hold the table to its own topics."""
    return bool(re.fullmatch(r"kit-[0-9a-f]{12}", user))


def access_rules(users: Iterable[str]) -> str:
    return "\n".join(f"user {user}\n" + "".join(f"topic {rule}\n" for rule in _rules_of(user)) for user in users)


def _rules_of(user: str) -> list[str]:
    if user == FLOOR:
        # It clears the retained messages of a table that staff remove.
        return ["readwrite tablekit/#", f"write {discovery_topic('+', '+', '+')}"]
    if user == HOME_ASSISTANT:
        public = (FromTable.AVAILABILITY, FromTable.STATE, FromTable.EVENT)
        return [*(f"read {topic('+', name)}" for name in public), "readwrite homeassistant/#"]
    written = [*(topic(user, name) for name in FromTable), discovery_topic("+", user, "+")]
    return [*(f"write {each}" for each in written), *(f"read {each}" for each in table_topics(user))]
