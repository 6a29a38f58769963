"""Samples of what benchmarks/rainbows.py checks at length."""

import pytest

from tablekit.games.rainbows.sim import tidy
from tablekit.sim.tabletop import TableTop
from testbed.dealt_games import SETUPS, check_game, dealer_for, film_game, play_game, setup_for, told
from testbed.story import Story
from tests.games.rainbows.plain_camera import perform


def test_the_rules_agree_with_a_dealer_that_sees_every_hand():
    moves = {step.move.kind for seed in range(4 * len(SETUPS)) for step in check_game(seed).steps}
    assert moves >= {"take", "combo", "block", "target", "storm", "hand", "ready", "night", "end"}


@pytest.mark.parametrize("seed", [0, 1, 6, 9, 19, 39, 126])
def test_a_game_played_with_hands_is_read_move_for_move(seed):
    setup = setup_for(seed)
    script = tidy.staged(dealer_for(setup), seed)
    story = Story().start(setup.game_id, **setup.values)
    perform(story, TableTop(script.pieces, seed), script.acts)
    assert told(event for _, event in story.log) == told(play_game(setup).take_news())


def test_a_rendered_game_is_refereed_through_the_camera_path():
    filmed = film_game(setup_for(44))
    assert filmed.seen == filmed.expected
    assert {name for name, _ in filmed.seen} >= {"turn", "take", "discard", "combo", "result"}


@pytest.mark.parametrize("seed", range(8))
def test_a_simulated_wind_trade_never_takes_back_the_card_just_given(seed):
    dealer = dealer_for(setup_for(seed))
    dealer.hands = {1: ["red-1"], 2: ["blue-1"]}
    dealer.trade(2)
    assert dealer.hands == {1: ["blue-1"], 2: ["red-1"]}
