"""What is worth keeping of an evening, over all its games."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from tablekit.engine.evening import Evening, PlayedCard, PlayedRound, RecapLine
from tablekit.engine.game import Game
from tablekit.engine.party import Party
from tablekit.ui.message import Words, msg, with_names

KEPT_HOURS = 12  # after the evening has ended
_MOST_PICKED = 3
_CLOSE = 5


@dataclass(frozen=True)
class Pick:
    """One card, or two neighbours, from a round."""

    topic: Words
    cards: tuple[PlayedCard, ...]


@dataclass(frozen=True)
class Recap:
    """The best clues are those that found their place with the least room to spare."""

    lines: tuple[RecapLine, ...] = ()
    rounds: tuple[PlayedRound, ...] = ()
    best_clues: tuple[Pick, ...] = ()
    closest_calls: tuple[Pick, ...] = ()


def recap_of(evening: Evening, games: Sequence[Game]) -> Recap:
    rounds = tuple(_with_owners(each, evening.party) for each in evening.played)
    lines = [line for recap in dict.fromkeys(game.recap for game in games) for line in recap(evening.rounds)]
    if others := [each for each in rounds if not each.rows]:
        last = RecapLine(others[-1].game, others[-1].outcome, is_long=True)
        lines = [*lines, last] if lines else [RecapLine(msg("Games played"), str(len(others))), last]
    rows = [(each.topic, cards) for each in rounds for _, cards in each.rows]
    clues = sorted((found for row in rows for found in _clues(*row)), key=lambda found: found[0])
    pairs = sorted((Pick(topic, pair) for topic, cards in rows for pair in pairwise(cards)), key=_gap)
    close = [pair for pair in pairs if _gap(pair) <= _CLOSE] or pairs[:1]
    return Recap(tuple(lines), rounds, tuple(pick for _, pick in clues[:_MOST_PICKED]), tuple(close[:_MOST_PICKED]))


def _with_owners(played: PlayedRound, party: Party) -> PlayedRound:
    clues = {clue.place: clue for clue in party.clues if clue.round == played.key}

    def owned(team: str, index: int, card: PlayedCard) -> PlayedCard:
        guest = party.guest(clue.guest) if (clue := clues.get((team, index))) else None
        return replace(card, name=guest.name, clue=clue.text) if guest and clue else card

    rows = tuple((team, tuple(owned(team, *each) for each in enumerate(cards))) for team, cards in played.rows)
    return replace(played, outcome=with_names(played.outcome, party.names), rows=rows)


def _clues(topic: Words, cards: Sequence[PlayedCard]) -> Iterator[tuple[int, Pick]]:
    for card in cards:
        if card.clue and not card.is_misplaced:
            below = max((other.number for other in cards if other.number < card.number), default=0)
            above = min((other.number for other in cards if other.number > card.number), default=101)
            yield above - below, Pick(topic, (card,))


def _gap(pair: Pick) -> int:
    return abs(pair.cards[0].number - pair.cards[1].number)
