"""What happened, for programs that read it and for players who see and hear it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from tablekit.ui.language import ENGLISH
from tablekit.ui.message import Words

# An event of this name is only heard. It is not printed or stored.
REMARK = "remark"
# The last line again. It was asked for, so it is spoken even with speech switched off.
REPEAT = "repeat"
QUESTION = "question"
RESULT = "result"  # it goes into the history


class Cue(StrEnum):
    """A sound's meaning. The devices choose its notes."""

    PRESS = "press"
    LAID = "laid"
    LOCKED = "locked"
    GOOD = "good"
    PAIR = "pair"
    OUT = "out"
    DRUM_ROLL = "drum-roll"
    WARNING = "warning"
    WON = "won"
    LOST = "lost"
    PERFECT = "perfect"
    LONG_ROW = "long-row"
    MISSED_BY_ONE = "missed-by-one"
    TURN = "turn"
    HOURGLASS_STARTS = "sand-starts"
    HOURGLASS_HALF = "sand-half"
    HOURGLASS_TICK = "sand-tick"
    HOURGLASS_ENDS = "sand-ends"


@dataclass(frozen=True)
class Event:
    """Something that happened. Programs read its name and fields, and players get its words and cue."""

    name: str
    fields: Mapping[str, object] = field(default_factory=dict)
    words: Words | None = None
    cue: Cue | None = None
    is_quiet: bool = False  # told again after a revision, so neither spoken nor sounded


def remark(words: Words | None = None, cue: Cue | None = None) -> Event:
    return Event(REMARK, words=words, cue=cue)


def question(menu_id: str, title: Words | None = None) -> Event:
    """As a question opens, and with no id as it closes. Players hear it with its choices, so this is quiet."""
    return Event(QUESTION, {"id": menu_id}, title, is_quiet=True)


def result(
    words: Words | None = None,
    *,
    success: bool | None = None,
    winner: int | None = None,
    level: int | None = None,
    round: int = 1,
) -> Event:
    """The end of a game. Each that is played without leaving for the title needs a `round` of its own."""
    fields = {"success": success, "winner": winner, "level": level, "round": round}
    known = {name: value for name, value in fields.items() if value is not None}
    return Event(RESULT, known, words, Cue.LOST if success is False else Cue.WON)


def warning(reason: str, words: Words) -> Event:
    return Event("warning", {"reason": reason}, words, Cue.WARNING)


def event_json(at_s: float, event: Event) -> dict[str, object]:
    """An event as programs get it, from `--json` or over MQTT."""
    said = {"text": ENGLISH.say(event.words) if event.words else ""} if event.name in ("warning", QUESTION) else {}
    return {"t": round(at_s, 2), "event": event.name, **event.fields, **said}
