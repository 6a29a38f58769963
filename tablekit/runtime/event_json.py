from tablekit.engine.event import QUESTION, Event
from tablekit.ui.language import ENGLISH


def event_json(at_s: float, event: Event) -> dict[str, object]:
    """An event as programs get it, from `--json` or over MQTT."""
    said = {"text": ENGLISH.say(event.words) if event.words else ""} if event.name in ("warning", QUESTION) else {}
    return {"t": round(at_s, 2), "event": event.name, **event.fields, **said}
