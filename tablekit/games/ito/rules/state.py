"""The state of a match of ito, and the limits of a table."""

import math
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from tablekit.engine.match import Setup
from tablekit.engine.option import Option, switch
from tablekit.engine.topic import Topic
from tablekit.games.ito.rules.scoring import Score, Verdict, score_row, verdicts
from tablekit.ui.message import msg

ROW_CARDS = 15
TABLE_CARDS = 30
GRACE_S = 5.0
MOST_PLAYERS = 14

CARDS_EACH = Option("hand", msg("Cards each"), 1, (1, 2, 3))
HOUSE_RULES = (
    CARDS_EACH,
    Option("hourglass_s", msg("Seconds in the hourglass"), 60, (30, 60, 90, 120, 180, 300), limits=(15, 600)),
    switch("score_below_zero", msg("A score may go below 0"), False),
    switch("outs_may_pair", msg("Two outs may be a pair"), True),
    switch("level_up_each", msg("Level-Up gives every player a card"), False),
    switch("turning_completes", msg("Turning the first card is “complete”"), True),
    switch("all_must_press", msg("Every player presses “complete”"), False),
)


class Mode(StrEnum):
    """The three games of ito."""

    KUMO = "kumo"
    LEVEL_UP = "level-up"
    NIJI = "niji"

    @property
    def player_counts(self) -> range:
        return range(4 if self is Mode.NIJI else 2, MOST_PLAYERS + 1)

    @property
    def most_cards(self) -> int:
        """In one team's row. A co-operative row may go on from the second zero tile."""
        return ROW_CARDS if self is Mode.NIJI else TABLE_CARDS


class Phase(Enum):
    """How far a round has come."""

    LAYING = auto()  # until every row is locked
    REVEALING = auto()
    OVER = auto()


@dataclass(frozen=True)
class LockedRow:
    """A team's row after "complete", and the numbers revealed so far."""

    team: str
    cards: int
    missing: int = 0  # not laid when the hourglass ran out
    shown: tuple[int, ...] = ()
    shown_s: float = 0  # when the last one was
    accepted: int | None = None  # its cards, if it was accepted with more or fewer than were due
    is_given_up: bool = False  # it was gathered up unfinished, and `cards` counts only those that were shown

    @property
    def is_done(self) -> bool:
        return len(self.shown) == self.cards


@dataclass(frozen=True)
class State:
    """The round in play, and what earlier rounds have left."""

    setup: Setup
    first_cards: int | None  # in each row at the first level; None until a recording's first "complete" tells
    players: int
    round: int = 1
    streak: int = 0  # rounds won in a row before this one
    best_streak: int = 0
    topic: Topic | None = None
    has_chosen: bool = False  # a topic, or to do without
    hourglass_started_s: float | None = None
    hourglass_ran_out_s: float | None = None
    locked: tuple[LockedRow, ...] = ()  # in the order of finishing
    called_s: float = -math.inf  # when a card was last revealed, or said not to have been laid

    @property
    def mode(self) -> Mode:
        return Mode(self.setup.game_id)

    @property
    def teams(self) -> tuple[str, ...]:
        return ("a", "b") if self.mode is Mode.NIJI else ("a",)

    @property
    def phase(self) -> Phase:
        if len(self.locked) < len(self.teams):
            return Phase.LAYING
        return Phase.REVEALING if self.revealing else Phase.OVER

    @property
    def revealing(self) -> LockedRow | None:
        """The row whose next card is due."""
        if len(self.locked) < len(self.teams):
            return None
        return next((row for row in self.locked if not row.is_done), None)

    @property
    def cards_due(self) -> int | None:
        return self.cards_at(self.streak)

    def cards_at(self, streak: int) -> int | None:
        if self.first_cards is None or self.mode is not Mode.LEVEL_UP:
            return self.first_cards
        return self.first_cards + streak * (self.players if self.setup.is_on("level_up_each") else 1)

    @property
    def is_last_level(self) -> bool:
        return self.mode is Mode.LEVEL_UP and (self.cards_at(self.streak + 1) or 0) > TABLE_CARDS

    @property
    def hourglass_ends_s(self) -> float | None:
        return None if self.hourglass_started_s is None else self.hourglass_started_s + self.setup.number("hourglass_s")

    @property
    def numbers_shown(self) -> set[int]:
        return {number for row in self.locked for number in row.shown}

    def row_of(self, team: str) -> LockedRow | None:
        return next((row for row in self.locked if row.team == team), None)

    def players_in(self, team: str) -> range:
        """Players are numbered from 1. With an odd number, team A has the extra one."""
        in_a = (self.players + 1) // 2 if self.mode is Mode.NIJI else self.players
        return range(1, in_a + 1) if team == "a" else range(in_a + 1, self.players + 1)

    @property
    def players_seen(self) -> int:
        """As many as the accepted rows show. A count that no number of players explains changes nothing."""
        players = self.players + sum(map(self._players_gained, self.locked))
        return players if players in self.mode.player_counts else self.players

    def _players_gained(self, row: LockedRow) -> int:
        """Negative if players have left."""
        hands_grow = self.mode is Mode.LEVEL_UP and self.setup.is_on("level_up_each")
        cards_each = self.setup.number("hand") + (self.streak if hands_grow else 0)
        due = len(self.players_in(row.team)) * cards_each if self.mode is Mode.NIJI else self.cards_due
        if not (row.accepted and due):
            return 0
        gained, left_over = divmod(row.accepted - due, cards_each)
        return 0 if left_over else gained

    def verdicts_of(self, row: LockedRow) -> list[Verdict]:
        judged = verdicts(row.shown, self.setup.is_on("outs_may_pair"))
        return judged if self.mode is Mode.NIJI else [Verdict(each.number, each.below, False) for each in judged]

    def score_of(self, row: LockedRow) -> Score:
        is_on = self.setup.is_on
        return score_row(
            row.shown, row.missing, self.mode is Mode.NIJI, is_on("outs_may_pair"), is_on("score_below_zero")
        )

    @property
    def is_success(self) -> bool:
        return self.phase is Phase.OVER and not any(self.score_of(row).outs for row in self.locked)

    @property
    def is_lost(self) -> bool:
        """A co-operative round is lost at its first out, though the reveal goes on."""
        return self.mode is not Mode.NIJI and any(self.score_of(row).outs for row in self.locked)

    @property
    def winner(self) -> str | None:
        """Of a finished round of Niji; None for a draw."""
        (low, team), (high, _) = sorted((self.score_of(row).score, row.team) for row in self.locked)
        return team if low < high else None
