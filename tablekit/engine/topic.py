from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tablekit.ui.message import Words, translated, translations


@dataclass(frozen=True)
class Topic:
    """What a table talks about, with the two ends of its scale. Both are empty if the table chooses them."""

    title: Words
    low: Words  # what 1 means
    high: Words  # what 100 means

    @property
    def has_ends(self) -> bool:
        return bool(self.low)

    @property
    def translations(self) -> dict[str, list[str]]:
        """Of an owner's topic: the title and both ends, by language."""
        parts = [translations(part) for part in (self.title, self.low, self.high)]
        return {code: [part.get(code, "") for part in parts] for each in parts for code in each}

    @classmethod
    def in_languages(cls, own: Sequence[str], others: Mapping[str, Sequence[str]]) -> "Topic":
        return cls(*(translated(own[n], {code: str(other[n]) for code, other in others.items()}) for n in range(3)))


@dataclass(frozen=True)
class TopicPack:
    """Topics that a table takes or leaves together. An owner's pack has its file's name as its id."""

    id: str
    name: Words
    topics: tuple[Topic, ...]
