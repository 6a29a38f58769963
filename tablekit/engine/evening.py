"""What a table keeps from one match to the next, until its players go."""

from dataclasses import dataclass, field

from tablekit.engine.match import SavedMatch
from tablekit.engine.party import Party, RoundKey
from tablekit.engine.topic import Topic
from tablekit.ui.message import Words


@dataclass(frozen=True)
class PlayedCard:
    """A number that was revealed."""

    number: int
    is_misplaced: bool = False
    name: str = ""  # of its owner
    clue: str = ""


@dataclass(frozen=True)
class PlayedRound:
    """A finished round of any game, as the recap tells it."""

    outcome: Words
    game: Words = ""
    topic: Words = ""
    rows: tuple[tuple[str, tuple[PlayedCard, ...]], ...] = ()  # by team
    key: RoundKey | None = None


@dataclass
class Evening:
    """One group's time at the table, over every game that they play."""

    rounds: list[object] = field(default_factory=list)  # of earlier matches, as each game's referee gave them
    played: list[PlayedRound] = field(default_factory=list)
    matches: list[SavedMatch] = field(default_factory=list)  # that those rounds are from
    used_topics: set[Topic] = field(default_factory=set)
    packs_left_out: set[str] = field(default_factory=set)
    colours: tuple[str, ...] = ()  # of the crystals in the last finished round
    party: Party = field(default_factory=Party)
    # Whoever serves the pages makes these, once they are needed.
    code: str = field(default="", compare=False)  # lets a phone join
    recap_key: str = field(default="", compare=False)


@dataclass(frozen=True)
class RecapLine:
    """One fact about an evening."""

    label: Words
    value: Words
    is_long: bool = False
