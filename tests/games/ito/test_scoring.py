from itertools import permutations

import pytest

from tablekit.games.ito.rules.scoring import score_row


@pytest.mark.parametrize(
    ("row", "outs", "bonus", "score"),
    [
        ((10, 55, 56, 40, 70), 1, 1, 0),
        ((90, 10, 20, 30), 3, 0, 3),
        ((54, 55, 56), 0, 2, 0),
        ((56, 55), 1, 0, 1),
        ((55, 30, 56), 1, 0, 1),
        ((70, 55, 56), 2, 1, 1),
        ((1, 50), 0, 0, 0),
    ],
)
def test_the_rulings(row, outs, bonus, score):
    assert score_row(row).as_fields() == {"row": list(row), "outs": outs, "bonus": bonus, "score": score}


def brute_force(row, outs_may_pair, below_zero):
    """Tries every set of cards to shift aside, for the one in which exactly those below a kept card are shifted."""
    (out,) = (
        out
        for out in ([bool(bits >> place & 1) for place in range(len(row))] for bits in range(0, 2 ** len(row), 2))
        if all(out[i] == any(row[j] > row[i] and not out[j] for j in range(i)) for i in range(len(row)))
    )
    bonus = sum(row[i] - row[i - 1] == 1 and (outs_may_pair or not (out[i] and out[i - 1])) for i in range(1, len(row)))
    return sum(out), bonus, sum(out) - bonus if below_zero or sum(out) > bonus else 0


@pytest.mark.parametrize("deck", [(1, 2, 3, 4, 5, 6, 7), (55, 56, 9, 57, 100, 99, 30)])
def test_every_ordering_of_up_to_seven_cards(deck):
    for count in range(1, 8):
        for row in permutations(deck[:count]):
            for rules in ((True, False), (False, True)):
                found = score_row(row, outs_may_pair=rules[0], below_zero=rules[1])
                assert (found.outs, found.bonus, found.score) == brute_force(row, *rules), row
