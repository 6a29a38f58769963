"""Outs, pairs and the score of one row."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Verdict:
    """How one revealed card stands against those before it."""

    number: int
    below: int | None  # for an out, the highest card before it that is not an out
    pairs: bool  # it is one more than the card just before it

    @property
    def is_out(self) -> bool:
        return self.below is not None


@dataclass(frozen=True)
class Score:
    """The outs, the bonus and the score of one row."""

    row: tuple[int, ...]
    outs: int
    bonus: int
    score: int

    def as_fields(self) -> dict[str, object]:
        return {"row": list(self.row), "outs": self.outs, "bonus": self.bonus, "score": self.score}


def verdicts(row: Sequence[int], outs_may_pair: bool = True) -> list[Verdict]:
    judged: list[Verdict] = []
    highest = 0
    for number in row:
        is_out = number < highest
        follows = bool(judged) and number == judged[-1].number + 1
        judged.append(Verdict(number, highest if is_out else None, follows and (outs_may_pair or not is_out)))
        highest = max(highest, number)
    return judged


def score_row(
    row: Sequence[int], missing: int = 0, bonus: bool = True, outs_may_pair: bool = True, below_zero: bool = False
) -> Score:
    judged = verdicts(row, outs_may_pair)
    outs = sum(verdict.is_out for verdict in judged) + missing
    pairs = sum(verdict.pairs for verdict in judged) if bonus else 0
    return Score(tuple(row), outs, pairs, outs - pairs if below_zero else max(0, outs - pairs))


def longest_rises(row: Sequence[int]) -> tuple[set[int], set[int]]:
    """Of the longest rising runs that may skip cards: the numbers that are in all of them, and those of one."""
    runs: list[tuple[set[int], set[int]]] = []  # of those that end at each number
    for place, number in enumerate([*row, max(row, default=0) + 1]):
        before = [run for run, last in zip(runs, row[:place], strict=True) if last < number] or [(set(), set())]
        best = [run for run in before if len(run[1]) == max(len(each[1]) for each in before)]
        runs.append((set.intersection(*(run[0] for run in best)) | {number}, best[0][1] | {number}))
    return runs[-1][0] & {*row}, runs[-1][1] & {*row}


def misplaced(row: Sequence[int]) -> set[int]:
    """The fewest cards that would have to move. Where there is a choice, as for two that are swapped, all are."""
    return {*row} - longest_rises(row)[0]
