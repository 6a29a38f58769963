"""The moves of ito. Their text is a stored format."""

import json
from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated, Self

from tablekit.engine.move import Move, one_of
from tablekit.engine.topic import Topic
from tablekit.games.ito.packs import ALL_TOPICS

Team = Annotated[str, one_of("ab", "team")]


class ChooseTopic(Move, kind="topic"):
    """Written as the place of one of the kit's topics, as an owner's ["title", "low", "high"], or as nothing.

    An owner's that is in several languages ends with them: {"ja": ["title", "low", "high"]}.
    """

    topic: Topic | None = None

    def to_words(self) -> list[str]:
        if self.topic is None:
            return []
        if self.topic in ALL_TOPICS:
            return [str(ALL_TOPICS.index(self.topic) + 1)]
        others = [self.topic.translations] if self.topic.translations else []
        return [json.dumps([self.topic.title, self.topic.low, self.topic.high, *others], ensure_ascii=False)]

    @classmethod
    def from_words(cls, words: Sequence[str]) -> Self:
        match json.loads(" ".join(words)) if words else None:
            case None if not words:
                return cls()
            case int(place) if 1 <= place <= len(ALL_TOPICS):
                return cls(ALL_TOPICS[place - 1])
            case [str(title), str(low), str(high)]:
                return cls(Topic(title, low, high))
            case [str(title), str(low), str(high), dict(others)]:
                return cls(Topic.in_languages((title, low, high), others))
        raise ValueError("there is no such topic")


class HourglassChange(StrEnum):
    """What is done to the hourglass, or what it does by itself."""

    START = "start"
    STOP = "stop"
    RUN_OUT = "out"


class Hourglass(Move, kind="sand"):
    """The hourglass starts, is stopped, or runs out."""

    change: HourglassChange


class Lock(Move, kind="lock"):
    """A team's row is complete. `missing` is given only when the hourglass locked it."""

    team: Team
    cards: int
    missing: int | None = None


class Accept(Lock, kind="accept"):
    """A row is complete as it lies, though it is not the size that was due. Players have come or gone."""


class SetPlayers(Move, kind="players"):
    """Players have come or gone before any row is complete."""

    players: int


class Reveal(Move, kind="reveal"):
    """The next card of the row whose turn it is."""

    team: Team
    number: int


class NotLaid(Move, kind="not-laid"):
    """One card of a row was still in a hand when the hourglass ran out, as players say and no camera saw."""

    team: Team


class Correct(Move, kind="correct"):
    """A card that was entered wrongly gets its true number."""

    team: Team
    slot: int
    number: int


class GiveUp(Move, kind="give-up"):
    """A co-operative row that has an out is gathered up unfinished, which fails the round."""


class NextRound(Move, kind="next"):
    """A new round, whether or not this one has a result."""


ItoMove = ChooseTopic | Hourglass | Lock | Accept | SetPlayers | Reveal | NotLaid | Correct | GiveUp | NextRound
