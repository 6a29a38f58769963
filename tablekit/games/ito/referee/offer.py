import random
from collections.abc import Sequence

from tablekit.decks.ito import topics
from tablekit.decks.ito.specs import TOPIC_CARD_OF
from tablekit.engine.referee import Context
from tablekit.engine.topic import Topic
from tablekit.table.scene import Scene

_DRAWN = 3


class TopicOffer:
    """The topics on offer for a round: drawn by the kit, or those of the card last shown to the camera."""

    def __init__(self, context: Context, seed: int) -> None:
        self._context = context
        self._seed = seed
        self._packs: Sequence[Topic] | None = None
        self._order: list[Topic] = []
        self._keys_seen: set[int] = set()
        self.card: int | None = None
        self.topics: tuple[Topic, ...] = ()
        self.edition = 0  # counts the offers, so that each is a new question

    @property
    def has_others(self) -> bool:
        return any(topic not in self.topics for topic in self._context.topics)

    def draw(self) -> None:
        """Offers the topics that were offered longest ago. Played ones come last, until all have been played."""
        if self._packs is not self._context.topics:
            self._packs, self._order = self._context.topics, list(self._context.topics)
            random.Random(self._seed + self.edition).shuffle(self._order)
        used = self._context.evening.used_topics
        if used.issuperset(self._order):
            used.difference_update(self._order)
        drawn = sorted(self._order, key=lambda topic: topic in used)[:_DRAWN]
        for topic in drawn:
            self._order.remove(topic)
        self._order += drawn
        self._offer(None, tuple(drawn))

    def see(self, scene: Scene) -> bool:
        """Whether a topic card has just been shown. One that stays on the table counts once."""
        shown = [card for card in scene.cards if card.spec.id in TOPIC_CARD_OF and card.key not in self._keys_seen]
        self._keys_seen.update(card.key for card in shown)
        if not shown or (number := TOPIC_CARD_OF[shown[-1].spec.id]) == self.card:
            return False
        self._offer(number, topics.on_card(number))
        return True

    def _offer(self, card: int | None, offered: tuple[Topic, ...]) -> None:
        self.card, self.topics = card, offered
        self.edition += 1
