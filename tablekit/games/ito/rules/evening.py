"""What an evening's rounds add up to, over all three modes. Each round is the state in which it ended."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from tablekit.engine.evening import PlayedCard, PlayedRound, RecapLine
from tablekit.engine.match import Step
from tablekit.games.ito.rules import words
from tablekit.games.ito.rules.highlights import closest_pair, highlights
from tablekit.games.ito.rules.owners import round_key
from tablekit.games.ito.rules.scoring import misplaced
from tablekit.games.ito.rules.state import Mode, Phase, State
from tablekit.ui.message import Words, msg, plural


@dataclass(frozen=True)
class Tally:
    """The rounds that the table has played together, and those that each team of Niji has won."""

    won: int
    played: int
    best_streak: int
    won_by_a: int
    won_by_b: int


def finished_rounds(steps: Iterable[Step[State]]) -> list[State]:
    """A correction ends its round again, and that ending stands."""
    return list({step.state.round: step.state for step in steps if step.state.phase is Phase.OVER}.values())


def played_round(state: State) -> PlayedRound:
    rows = tuple(
        (row.team, tuple(PlayedCard(number, number in misplaced(row.shown)) for number in row.shown))
        for row in sorted(state.locked, key=lambda row: row.team)
    )
    return PlayedRound(words.outcome(state), "", state.topic.title if state.topic else "", rows, round_key(state))


def tally(evening: Iterable[object]) -> Tally:
    rounds = [each for each in evening if isinstance(each, State)]
    together = [each.is_success for each in rounds if each.mode is not Mode.NIJI]
    winners = [each.winner for each in rounds if each.mode is Mode.NIJI]
    streak = max((len(list(run)) for is_success, run in groupby(together) if is_success), default=0)
    return Tally(sum(together), len(together), streak, winners.count("a"), winners.count("b"))


def recap(evening: Sequence[object]) -> list[RecapLine]:
    rounds, lines = [each for each in evening if isinstance(each, State)], []
    total = tally(rounds)
    if total.played:
        lines.append(RecapLine(msg("Rounds won"), msg("{won} of {played}", won=total.won, played=total.played)))
    if total.won:
        lines.append(RecapLine(msg("Best streak"), plural("{n} round", "{n} in a row", total.best_streak)))
    if total.played < len(rounds):
        lines.append(RecapLine(msg("Niji no Ito"), msg("A {a} : {b} B", a=total.won_by_a, b=total.won_by_b)))
    if pair := closest_pair(row for each in rounds for row in each.locked):
        lines.append(RecapLine(msg("Tightest pair"), msg("{low} and {high}", low=pair[0], high=pair[1])))
    if topic := _most_divisive(rounds):
        lines.append(RecapLine(msg("The topic that split you"), topic, is_long=True))
    return lines


def _most_divisive(rounds: Sequence[State]) -> Words | None:
    """The topic with the most outs. In a tie, it is the one with the card that lay furthest off."""

    def outs(state: State) -> int:
        return sum(each.is_out for row in state.locked for each in state.verdicts_of(row))

    divided = (each for each in rounds if each.topic and outs(each))
    worst = max(divided, key=lambda each: (outs(each), highlights(each).places_off), default=None)
    return worst.topic.title if worst and worst.topic else None
