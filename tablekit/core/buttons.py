"""The four buttons, and what pressing one means."""

from dataclasses import dataclass
from enum import StrEnum

HOLD_S = 1.0


class Button(StrEnum):
    A = "a"
    B = "b"
    HOURGLASS = "hourglass"
    BACK = "back"


# These two mean something else when held, so a tap on them counts on release. The others count at once.
HOLDABLE = (Button.HOURGLASS, Button.BACK)


@dataclass(frozen=True)
class Press:
    button: Button
    held: bool = False
    player: int | None = None  # from 1, where each player has a "complete" button of their own
