"""The messages by which Home Assistant finds a table, as one device with four entities."""

import json

import tablekit
from tablekit.floor.protocol.topics import FromTable, discovery_topic, topic

# Home Assistant warns of a type that it was not told of, so any other event becomes {}, which it ignores.
_EVENT_TYPES = ["out", "revealed", "locked", "hourglass", "turn", "combo", "action", "result", "warning", "revised"]
_EVENT_TEMPLATE = (
    "{% set kind = 'out' if value_json.get('out') else value_json.event %}"
    f"{{{{ (dict(value_json, event_type=kind) if kind in {_EVENT_TYPES} else dict()) | tojson }}}}"
)
_ENTITIES: dict[tuple[str, str], dict[str, object]] = {
    ("sensor", "game"): {
        "name": "Game",
        "icon": "mdi:cards",
        "value_template": "{{ value_json.game or 'idle' }}",
    },
    ("binary_sensor", "fault"): {
        "name": "Fault",
        "device_class": "problem",
        "entity_category": "diagnostic",
        "value_template": "{{ 'OFF' if value_json.health.ok else 'ON' }}",
    },
    ("binary_sensor", "call"): {
        "name": "Call for staff",
        "icon": "mdi:room-service",
        "value_template": "{{ 'ON' if value_json.call else 'OFF' }}",
    },
    ("event", "play"): {"name": "Play", "event_types": _EVENT_TYPES, "value_template": _EVENT_TEMPLATE},
}


def discovery_topics(table_id: str) -> list[str]:
    return [discovery_topic(component, table_id, entity) for component, entity in _ENTITIES]


def discovery_messages(table_id: str, name: str) -> dict[str, bytes]:
    """By topic."""
    version = tablekit.__version__
    shared = {
        "availability_topic": topic(table_id, FromTable.AVAILABILITY),
        "device": {"identifiers": [f"tablekit_{table_id}"], "name": name, "model": "tablekit", "sw_version": version},
        "origin": {"name": "tablekit", "sw_version": version},
    }
    messages = {}
    for (component, entity), config in _ENTITIES.items():
        source = FromTable.EVENT if component == "event" else FromTable.STATE
        own = {"unique_id": f"tablekit_{table_id}_{entity}", "state_topic": topic(table_id, source)}
        messages[discovery_topic(component, table_id, entity)] = json.dumps(config | own | shared).encode()
    return messages
