"""What was found in a photo of a player's own cards."""

from dataclasses import dataclass
from enum import Enum, auto

from tablekit.table.card import CardSpec


class Flaw(Enum):
    """What is wrong with such a photo."""

    BACKS = auto()
    DARK = auto()
    BLURRED = auto()
    GLARE = auto()
    TOO_FAR = auto()
    CUT_OFF = auto()
    OFF_CENTRE = auto()
    COVERED = auto()
    FOREIGN = auto()
    NO_CORNER_CODES = auto()


@dataclass(frozen=True)
class Hand:
    """The faces in a photo, without those in its background."""

    rows: tuple[tuple[CardSpec, ...], ...] = ()  # from the top, each from the left; a fan is one row, from the thumb
    is_fan: bool = False
    unread: int = 0  # cards that were seen and not read
    left_out: int = 0  # in the background
    flaw: Flaw | None = None  # the likeliest reason, if a card turns out to be missing
    places: tuple[int | None, ...] = ()  # of a fan's cards, from 1, as far as they are sure
    is_ordered: bool = True

    @property
    def ids(self) -> list[str]:
        return [card.id for row in self.rows for card in row]
