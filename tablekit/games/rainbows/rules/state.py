"""All that is public in a game. Players are numbered from 1, in the order of play."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from functools import cached_property
from typing import Any

from tablekit.decks.rainbows.specs import ACTIONS, COLOURS, CORES, KIND, KINDS, LEGENDS, PER_SET, WILD
from tablekit.engine.match import Setup
from tablekit.engine.option import switch
from tablekit.ui.message import msg

CLASSIC, RACE = "rainbows", "rainbow-race"
HAND_LIMIT = 7

HOUSE_RULES = (
    switch("block_a_block", msg("A Cloud Block may be blocked"), True),
    switch("quick_game", msg("Quick game: win with cards in hand"), False),
)


class Combo(StrEnum):
    """The three sets of cards that can be laid."""

    RAINBOW = "rainbow"
    CORE = "core"
    LEGEND = "legend"


COMBO_NAMES = {Combo.RAINBOW: msg("Rainbow"), Combo.CORE: msg("Core"), Combo.LEGEND: msg("Legend")}
PARTS = {Combo.RAINBOW: COLOURS, Combo.CORE: CORES, Combo.LEGEND: LEGENDS}
COMBO_OF = {kind: combo for combo, kinds in PARTS.items() for kind in kinds} | {WILD: Combo.RAINBOW}


def absent(combo: Combo, kinds: Sequence[str]) -> list[str]:
    return [kind for kind in PARTS[combo] if kind not in kinds]


@dataclass(frozen=True)
class Variant:
    """What the set-up means for play."""

    players: int
    has_core: bool
    has_legend: bool
    has_actions: bool
    must_empty_hand: bool
    may_block_a_block: bool
    is_race: bool

    @classmethod
    def of(cls, setup: Setup) -> "Variant":
        is_race = setup.game_id == RACE
        return cls(
            players=setup.number("players"),
            has_core=not is_race or setup.is_on("core"),
            has_legend=not is_race,
            has_actions=not is_race or setup.is_on("actions"),
            must_empty_hand=not is_race and not setup.is_on("quick_game"),
            may_block_a_block=setup.is_on("block_a_block"),
            is_race=is_race,
        )

    @property
    def sets(self) -> int:
        return (self.players + 1) // 2

    @cached_property
    def combos(self) -> tuple[Combo, ...]:
        return tuple(combo for combo, is_on in zip(Combo, (True, self.has_core, self.has_legend), strict=True) if is_on)

    @cached_property
    def needed(self) -> frozenset[Combo]:
        return frozenset(self.combos) - {Combo.LEGEND}

    @cached_property
    def kinds(self) -> tuple[str, ...]:
        return tuple(kind for kind in KINDS if (self.has_actions if kind in ACTIONS else COMBO_OF[kind] in self.combos))

    @cached_property
    def combo_kinds(self) -> tuple[str, ...]:
        return tuple(kind for kind in self.kinds if kind in COMBO_OF)

    @cached_property
    def cards(self) -> int:
        return self.sets * sum(PER_SET[kind] for kind in self.kinds)

    def after(self, player: int) -> list[int]:
        """Everyone in turn order, ending with `player`."""
        return [(player + step) % self.players + 1 for step in range(self.players)]


@dataclass(frozen=True)
class Seat:
    """What is public about one player. They hold `hand` cards or, after a Storm, as few as `fewest`."""

    hand: int = HAND_LIMIT
    fewest: int = HAND_LIMIT
    combos: frozenset[Combo] = frozenset()
    skips: int = 0


@dataclass(frozen=True)
class Action:
    """The action of this turn, and who has blocked it."""

    card: str
    player: int
    blockers: tuple[int, ...] = ()

    @property
    def kind(self) -> str:
        return KIND[self.card]

    @property
    def is_blocked(self) -> bool:
        return len(self.blockers) % 2 == 1

    @property
    def last_player(self) -> int:
        """Whose card the next Block would stop."""
        return (self.player, *self.blockers)[-1]


class Wait(Enum):
    """What must be over before the next turn can begin."""

    STORM = auto()  # the discards are being searched
    RESHUFFLE = auto()
    NIGHT = auto()  # the words that go with a winning Night


@dataclass(frozen=True)
class State:
    """All that is public in a game."""

    variant: Variant
    seats: tuple[Seat, ...]
    round: int = 1
    turn: int = 0  # how many have begun
    player: int = 0  # nobody, until the first discard shows
    has_drawn: bool = False  # the draw is unseen, so it is counted with the turn's first public move
    has_taken: bool = False
    has_discarded: bool = False
    is_closing: bool = False  # the turn is over, and it is not yet known whose is next
    action: Action | None = None  # this turn's
    is_pending: bool = False  # the action is laid, and not yet carried out
    named: str | None = None  # by this turn's Storm
    waits: tuple[Wait, ...] = ()
    fogs: tuple[tuple[int, ...], ...] = ()  # for each Fog that is unaimed, the players whom it may be meant for
    stormed: frozenset[str] = frozenset()  # discards that a Storm may have taken
    pile: tuple[str, ...] = ()  # the top is last
    played: tuple[str, ...] = ()  # actions and Blocks on their way to the pile
    laid: frozenset[str] = frozenset()  # in combos
    is_over: bool = False
    winner: int | None = None

    @property
    def pending(self) -> Action | None:
        return self.action if self.is_pending else None

    @property
    def opponents(self) -> list[int]:
        """Of the player on turn, in turn order."""
        return self.variant.after(self.player)[:-1]

    @property
    def is_frozen(self) -> bool:
        return bool(self.pile) and KIND[self.pile[-1]] in ACTIONS

    @property
    def is_pile_in_hand(self) -> bool:
        """Whether the pile is being searched or shuffled. Its top then means nothing."""
        return Wait.STORM in self.waits or Wait.RESHUFFLE in self.waits

    @property
    def stock(self) -> int:
        """The fewest cards that the draw pile may hold. It is negative if a reshuffle is overdue."""
        with_players = sum(seat.hand + sum(len(PARTS[combo]) for combo in seat.combos) for seat in self.seats)
        return self.variant.cards - with_players - len(self.pile) - len(self.played)

    @property
    def is_stock_known(self) -> bool:
        return not self.stormed and all(seat.fewest == seat.hand for seat in self.seats)

    def seat(self, player: int) -> Seat:
        return self.seats[player - 1]

    def holding(self, player: int) -> int:
        """A hand's size with this turn's draw, whether or not that has been counted yet."""
        return self.seat(player).hand + (player == self.player and not self.has_drawn)

    def with_seat(self, player: int, **changes: Any) -> "State":
        seats = (*self.seats[: player - 1], replace(self.seat(player), **changes), *self.seats[player:])
        return replace(self, seats=seats)

    def with_cards(self, player: int, more: int) -> "State":
        seat = self.seat(player)
        return self.with_seat(player, hand=max(0, seat.hand + more), fewest=max(0, seat.fewest + more))

    def with_hand(self, player: int, fewest: int, most: int) -> "State":
        return self.with_seat(player, hand=most, fewest=min(fewest, most))


def fresh(variant: Variant, round_number: int = 1) -> State:
    return State(variant, (Seat(),) * variant.players, round_number)
