"""What is worth telling about a finished round: the true order, the worst and the closest calls, and a rare moment."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from tablekit.engine.event import Cue, Event, remark
from tablekit.games.ito.rules import words
from tablekit.games.ito.rules.state import LockedRow, Mode, State
from tablekit.ui.message import Words, listed, msg, plural, sentences

LONG_ROW_CARDS = 8
_MOST_NAMED = 2


class Moment(Enum):
    """A way for a row to end that deserves a fuss, rarest first."""

    LONG_ROW = auto()
    MISSED_BY_ONE = auto()
    PERFECT = auto()


_CUES = {Moment.LONG_ROW: Cue.LONG_ROW, Moment.MISSED_BY_ONE: Cue.MISSED_BY_ONE, Moment.PERFECT: Cue.PERFECT}


class _Miss(NamedTuple):
    """How far a card lay from its true place. A worse miss compares as greater."""

    places: int
    distance: int  # of its number from the numbers that it passed, added up


@dataclass(frozen=True)
class Highlights:
    """Of all the rows of one round together."""

    moment: Moment | None
    moment_words: Words | None
    furthest: tuple[int, ...]  # the numbers that lay furthest from their true places; more than one if they tie
    places_off: int
    closest: tuple[int, int] | None  # neighbours in the true order

    def calls(self, owners: Mapping[int, Words]) -> Words | None:
        """`owners` names those who are known, by their numbers."""
        calls = []
        if self.furthest:
            card, off = listed(*(words.card(number, owners.get(number)) for number in self.furthest)), self.places_off
            calls.append(
                plural("Furthest off: {card}, by {n} place.", "Furthest off: {card}, by {n} places.", off, card=card)
            )
        if self.closest is not None:
            low, high = (words.card(number, owners.get(number)) for number in self.closest)
            calls.append(msg("Closest: {low} and {high}.", low=low, high=high))
        return sentences(*calls) if calls else None

    def remarks(self, owners: Mapping[int, Words]) -> list[Event]:
        told = [remark(self.moment_words, _CUES[self.moment])] if self.moment else []
        return [*told, remark(calls)] if (calls := self.calls(owners)) else told


def highlights(state: State) -> Highlights:
    moment, said = _rarest_moment(state)
    misses = {number: miss for row in state.locked for number, miss in _misses(row.shown).items()}
    worst = max(misses.values(), default=_Miss(0, 0))
    furthest = tuple(number for number, miss in misses.items() if miss == worst)[:_MOST_NAMED]
    # If no row has more than one pair, the closest is no news.
    closest = closest_pair(state.locked) if any(len(row.shown) > 2 for row in state.locked) else None
    return Highlights(moment, said, furthest, worst.places, closest)


def closest_pair(rows: Iterable[LockedRow]) -> tuple[int, int] | None:
    pairs = (pair for row in rows for pair in pairwise(sorted(row.shown)))
    return min(pairs, key=lambda pair: pair[1] - pair[0], default=None)


def _rarest_moment(state: State) -> tuple[Moment | None, Words | None]:
    """In Niji its words name every team that had it."""
    moments = {row.team: found for row in state.locked if (found := _moment(state, row))}
    if not moments:
        return None, None
    moment, said = min(moments.values(), key=lambda found: found[0].value)
    if state.mode is Mode.NIJI:
        teams = (words.team_name(team) for team in state.teams if moments.get(team) == (moment, said))
        said = msg("{team}: {words}", team=listed(*teams), words=said)
    return moment, said


def _moment(state: State, row: LockedRow) -> tuple[Moment, Words] | None:
    outs, cards = [verdict for verdict in state.verdicts_of(row) if verdict.is_out], len(row.shown)
    if row.missing or row.is_given_up or cards < 2:
        return None
    if not outs and cards >= LONG_ROW_CARDS:
        return Moment.LONG_ROW, msg("What a row! All {cards} in order!", cards=cards)
    if not outs:
        return Moment.PERFECT, msg("A perfect row!")
    if len(outs) == 1 and outs[0].below == outs[0].number + 1:
        return Moment.MISSED_BY_ONE, msg("So close! Missed by one!")
    return None


def _misses(shown: tuple[int, ...]) -> dict[int, _Miss]:
    """By number, for each card that is out of place."""
    ordered = sorted(shown)
    misses = {}
    for place, number in enumerate(shown):
        if off := abs(ordered.index(number) - place):
            passed = [other for at, other in enumerate(shown) if (at < place) != (other < number)]
            misses[number] = _Miss(off, sum(abs(other - number) for other in passed))
    return misses
