"""What a game knows of one player's hand, without seeing it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tablekit.ui.message import Words


@dataclass(frozen=True)
class Holder:
    """Who a player says that they are. They may have said neither."""

    player: int | None = None
    colour: str | None = None  # of their crystals


@dataclass(frozen=True)
class Holding:
    """How many cards a player should hold, and how to advise them once all are read."""

    fewest: int = 0
    most: int | None = None
    advise: Callable[[Sequence[str]], Words | None] = lambda card_ids: None
