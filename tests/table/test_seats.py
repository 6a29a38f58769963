import pytest

from tablekit.table.arms import Reach
from tablekit.table.seats import Seats


def cost_of(players, *arms):
    """Of taking each arm, given as a player and a bearing, in turn."""
    seats, cost = Seats.unknown(players), 0
    for key, (player, deg) in enumerate(arms, start=1):
        arm = Reach(key, key, deg)
        cost, seats = cost + seats.cost(player, arm), seats.after(player, arm)
    return cost


def test_play_may_run_either_way_round():
    assert cost_of(6, (1, 0), (3, 120), (2, 60)) == pytest.approx(cost_of(6, (1, 0), (3, -120), (2, -60)))


def test_play_does_not_run_both_ways_at_once():
    assert cost_of(6, (1, 0), (3, 120), (2, -60)) > cost_of(6, (1, 0), (3, 120), (2, 60)) + 4


def test_three_on_each_long_side_are_still_known_apart():
    bearings = (55, 90, 125, -125, -90, -55)
    assert cost_of(6, *enumerate(bearings, start=1)) < cost_of(6, *zip((1, 2, 4, 3, 5, 6), bearings, strict=True))


def test_a_seat_that_was_learned_wrongly_is_not_put_right_for_nothing():
    known = ((1, 0), (3, 120), (5, 240))
    assert cost_of(6, *known, (4, 0), (4, 180)) > cost_of(6, *known, (1, 0), (4, 180)) + 4
