"""Telling a mistake from a moment of ordinary play, by waiting."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

from tablekit.engine.event import Event, warning
from tablekit.ui.message import Words


@dataclass(frozen=True)
class Fault:
    """Something wrong with the table, which is told once it has lasted for `patience_s`."""

    reason: str
    words: Words
    patience_s: float = 0
    about: Hashable = None  # tells two faults of one reason apart
    waits_for_arms: bool = False  # its patience starts only once the table is still


class Alarm:
    """Raises each fault once, after it has lasted, and keeps it up until it ends."""

    def __init__(self) -> None:
        self._since_s: dict[tuple[str, Hashable], float] = {}
        self._raised: dict[tuple[str, Hashable], Fault] = {}

    @property
    def raised(self) -> list[Fault]:
        return list(self._raised.values())

    def update(self, faults: Iterable[Fault], now_s: float, is_still: bool = True) -> list[Event]:
        present = {(fault.reason, fault.about): fault for fault in faults}
        lasting = {key: self._since_s[key] for key in present if key in self._since_s}
        self._since_s = {
            key: now_s if each.waits_for_arms and not is_still else lasting.get(key, now_s)
            for key, each in present.items()
        }
        due = {key: fault for key, fault in present.items() if now_s - self._since_s[key] >= fault.patience_s}
        due |= {key: present[key] for key in self._raised if key in present}
        events = [warning(fault.reason, fault.words) for key, fault in due.items() if key not in self._raised]
        self._raised = due
        return events
