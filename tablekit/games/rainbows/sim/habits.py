"""How simulated people differ. Each number is the share of its chances that a habit takes, unless it has a unit."""

import random
from dataclasses import dataclass
from enum import Enum, auto


class Buttons(Enum):
    """What a table does with the kit's buttons."""

    NEVER = auto()
    RIGHTLY = auto()
    ANYHOW = auto()  # it gives every answer, wrong ones too


@dataclass(frozen=True)
class TableHabits:
    """What a whole table has in common."""

    scatter_mm: float
    creep_mm: float
    thinks_s: float  # the longest pause before a turn's first card
    trades_in_view: float
    moves_the_draw_pile: float
    whim: float  # discards that no strategy would choose

    @classmethod
    def picked(cls, rng: random.Random) -> "TableHabits":
        choices = ((5, 12, 25), (0, 0, 5, 12), (0, 0, 0, 1.5, 5), (1, 1, 1, 0.6), (0, 0, 0.5), (0, 0, 0.15))
        return cls(*map(rng.choice, choices))


@dataclass(frozen=True)
class Habits:
    """How one person plays."""

    tosses: float
    ends_turns_aloud: float
    presses_by_habit: float
    plays_on_the_pile: float
    ignores_questions: float
    takes_with_other_hand: float
    discards_two_as_one: float
    lays_in_front: float
    overlaps: float
    fans: float
    fidgets: float
    hurries: float

    @classmethod
    def picked(cls, rng: random.Random) -> "Habits":
        shares = (0.3, 0.5, 0.3, 0.3, 0.3, 0.15, 0.3, 0.4, 0.4, 0.1, 0.6, 0.5)
        usual = (0.6, 0.9, 0.7, 0.8, 0.7, 0.3, 0.7, 0.8, 0.8, 0.5, 0.15, 0.7)
        return cls(*(often * (rng.random() < share) for share, often in zip(shares, usual, strict=True)))
