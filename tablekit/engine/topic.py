from dataclasses import dataclass

from tablekit.ui.message import Words


@dataclass(frozen=True)
class Topic:
    """What a table talks about, with the two ends of its scale. Both are empty if the table chooses them."""

    title: Words
    low: Words  # what 1 means
    high: Words  # what 100 means

    @property
    def has_ends(self) -> bool:
        return bool(self.low)


@dataclass(frozen=True)
class TopicPack:
    """Topics that a table takes or leaves together. An owner's pack has its file's name as its id."""

    id: str
    name: Words
    topics: tuple[Topic, ...]
