"""The kit's own packs of topics. A saved game names a topic by its place in `ALL_TOPICS`, so only add at the end."""

from tablekit.decks.ito.topics import TOPICS
from tablekit.engine.topic import TopicPack
from tablekit.games.ito.packs import films, grown_up, people
from tablekit.ui.message import msg

PACKS = (TopicPack("playful", msg("Playful, for all ages"), TOPICS), films.PACK, grown_up.PACK, people.PACK)
ALL_TOPICS = tuple(topic for pack in PACKS for topic in pack.topics)
