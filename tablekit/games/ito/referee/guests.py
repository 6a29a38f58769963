"""Follows what guests have said from their phones, as the cards move."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tablekit.engine.party import Party, Place, RoundKey
from tablekit.engine.topic import Topic
from tablekit.games.ito.rules.owners import Owner
from tablekit.games.ito.rules.scoring import longest_rises
from tablekit.ui.message import Words, msg


def voted_topic(party: Party, offered: Sequence[Topic], players: int) -> Topic | None:
    """The one that more than half of the players want, whether or not all have phones."""
    votes = Counter(topic for _, topic in party.votes if topic in offered)
    return next((topic for topic, count in votes.items() if count > max(players, len(party.guests)) / 2), None)


def after_choosing(party: Party, topic: Topic | None) -> Party:
    return replace(party, votes=(), topics=tuple(pair for pair in party.topics if pair[1] != topic))


def with_owners_fixed(party: Party, owners: Mapping[Place, Owner]) -> Party:
    """Crystals leave with the cards, and the recap must still know whose they were."""
    for place, owner in owners.items():
        party = party.with_clue(replace(owner.clue, place=place)) if owner.clue else party
    return party


def with_places_moved(party: Party, round: RoundKey, team: str, before: Sequence[int], now: Sequence[int]) -> Party:
    """A place that a guest has called theirs goes with its card. Cards are given by the camera's keys."""
    gone, new = [key for key in before if key not in now], [key for key in now if key not in before]
    same = {gone[0]: new[0]} if len(gone) == len(new) == 1 else {}
    for clue in party.clues:
        if clue.round == round and clue.place and clue.place[0] == team and clue.place[1] < len(before):
            key = same.get(before[clue.place[1]], before[clue.place[1]])
            party = party.with_clue(replace(clue, place=(team, now.index(key)) if key in now else None))
    return party


def moves_in_row(before: Sequence[Words | None], now: Sequence[Words | None]) -> Iterator[Words]:
    """Whose card went where. A card that was only pushed along by another is no news."""
    waiting = list(enumerate(before))
    came_from = []
    for name in now:
        was = next((pair for pair in waiting if name and pair[1] == name), None)
        came_from.append(waiting.pop(waiting.index(was))[0] if was else None)
    stayed = longest_rises([place for place in came_from if place is not None])[1]
    for index, (name, place) in enumerate(zip(now, came_from, strict=True)):
        if name and place not in stayed:
            yield msg("{name}'s card is now in place {place} of {cards}.", name=name, place=index + 1, cards=len(now))
