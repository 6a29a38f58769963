"""The four buttons and the digits, and what pressing one means."""

from dataclasses import dataclass
from enum import StrEnum

HOLD_S = 1.0
BOUNCE_S = 0.06
STUCK_S = 10.0
DIGITS = tuple("1234567890")


class Button(StrEnum):
    """The four buttons."""

    A = "a"
    B = "b"
    HOURGLASS = "hourglass"
    BACK = "back"


# These two buttons can also be held, so a tap on them counts only on release.
HOLDABLE = (Button.HOURGLASS, Button.BACK)


@dataclass(frozen=True)
class Press:
    """A tap or a hold. `player` is set if it came from a player's own button."""

    button: Button
    held: bool = False
    player: int | None = None  # from 1, where each player has a "complete" button of their own
    is_vertical: bool = False  # from the Up or Down key, which steps a grid by a whole row


@dataclass(frozen=True)
class Digit:
    """A digit that was typed on a keyboard, or touched on the keypad."""

    text: str


@dataclass(frozen=True)
class Letters(Digit):
    """Typed on a keyboard, while a menu takes text."""


@dataclass(frozen=True)
class Chosen:
    """What a press did in a menu, as a recording keeps it. It means the same when the menu has changed."""

    menu: str  # its id, or UNDO
    label: str | None  # in English; None for going back. For UNDO, the kind of move


UNDO = "undo"
Input = Press | Digit | Chosen


class Contacts:
    """Turns buttons going down and up into presses, whether they are switches, keys or touches."""

    def __init__(self) -> None:
        self._down_s: dict[Press, float] = {}
        self._up_s: dict[Press, float] = {}
        self._undecided: set[Press] = set()

    @property
    def are_all_up(self) -> bool:
        return not self._down_s

    def down(self, contact: Press, now_s: float) -> list[Press] | None:
        """None if this is only a bounce."""
        is_bounce = contact in self._down_s or now_s - self._up_s.get(contact, -BOUNCE_S) < BOUNCE_S
        self._down_s.setdefault(contact, now_s)
        if is_bounce:
            return None
        if contact.button in HOLDABLE:
            self._undecided.add(contact)
            return []
        return [contact]

    def up(self, contact: Press, now_s: float) -> list[Press]:
        presses = self.due(now_s)
        if self._down_s.pop(contact, None) is not None:
            self._up_s[contact] = now_s
        if contact in self._undecided:
            self._undecided.remove(contact)
            presses.append(contact)
        return presses

    def settle(self) -> None:
        """Something else has been typed, so whatever goes down next is no bounce."""
        self._up_s.clear()

    def due(self, now_s: float) -> list[Press]:
        """The holds that have just become long enough."""
        held = [contact for contact in self._undecided if now_s - self._down_s[contact] >= HOLD_S]
        self._undecided.difference_update(held)
        return [Press(contact.button, held=True) for contact in held]

    def stuck(self, now_s: float) -> list[Button]:
        return [contact.button for contact, since_s in self._down_s.items() if now_s - since_s > STUCK_S]
