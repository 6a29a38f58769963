"""What a table keeps from one match to the next, until its players go."""

from dataclasses import dataclass, field

from tablekit.engine.match import SavedMatch
from tablekit.engine.topic import Topic
from tablekit.ui.message import Words


@dataclass
class Evening:
    """One group's time at the table, over every game that they play."""

    rounds: list[object] = field(default_factory=list)  # of earlier matches, as each game's referee gave them
    matches: list[SavedMatch] = field(default_factory=list)  # that those rounds are from
    used_topics: set[Topic] = field(default_factory=set)
    packs_left_out: set[str] = field(default_factory=set)
    colours: tuple[str, ...] = ()  # of the crystals in the last finished round


@dataclass(frozen=True)
class RecapLine:
    """One fact about an evening."""

    label: Words
    value: Words
    is_long: bool = False
