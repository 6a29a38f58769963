"""The rulings on actions and Blocks."""

import pytest

from testbed.rainbows_table import CORE, RainbowsTable


def test_an_action_is_announced_as_it_is_laid_and_waits():
    table = RainbowsTable().lay("double-draw-1").wait(10)
    assert (table.actions, table.hands_held) == ([(1, "double-draw")], [7, 7])
    assert "Draw two more cards" in table.screen


@pytest.mark.parametrize(
    ("carry_out", "hand"),
    [
        (lambda table: table.clear(), 9),
        (lambda table: table.discard("double-draw-1"), 9),
        (lambda table: table.lay("sun-1"), 9),
        (lambda table: table.discard("red-1"), 8),
        (lambda table: table.press("a"), 9),
    ],
    ids=["it leaves the row", "it goes straight to the pile", "a combo card", "a discard", "the end of the turn"],
)
def test_an_action_is_carried_out_by(carry_out, hand):
    table = carry_out(RainbowsTable().lay("double-draw-1"))
    assert (table.state.is_pending, table.hands_held, table.turns) == (False, [hand, 7], [1])


def test_a_played_action_and_its_block_go_on_the_pile_without_ending_the_turn():
    table = RainbowsTable().lay("double-draw-1", "cloud-block-1").discard("double-draw-1", "cloud-block-1")
    assert (table.actions, table.hands_held) == ([(1, "double-draw"), (2, "cloud-block")], [7, 6])
    assert (table.turns, table.question, table.state.pile) == ([1], None, tuple(table.pile))


def test_a_blocked_action_is_spent():
    table = RainbowsTable().by(1).lay("fog-skip-1").by(2).lay("cloud-block-1").clear().by(1).lay("double-draw-1")
    assert table.warnings == ["second-action"]
    assert table.clear().press("a").turns == [1, 2]


def test_a_block_may_be_blocked():
    table = RainbowsTable().lay("double-draw-1", "cloud-block-1", "cloud-block-2").clear()
    assert (table.actions[1:], table.hands_held) == ([(2, "cloud-block"), (1, "cloud-block")], [8, 6])


def test_a_house_rule_forbids_blocking_a_block():
    table = RainbowsTable(block_a_block=False).lay("double-draw-1", "cloud-block-1", "cloud-block-2").clear()
    assert (table.warnings, table.hands_held) == (["block-on-block"], [7, 6])


def test_with_several_opponents_the_blocker_is_asked_in_turn_order():
    table = RainbowsTable(players=4).discard("red-1").lay("fog-skip-1", "cloud-block-1").stop()
    assert (table.question, table.offered) == ("Who blocked?", ["Player 3", "Player 4", "Player 1"])
    table.press("b", "a").clear()
    assert (table.actions[-1], table.hands_held, table.question) == ((4, "cloud-block"), [7, 7, 7, 6], None)


def test_blocks_cleared_away_before_the_answer_still_count():
    table = RainbowsTable(players=3).lay("double-draw-1", "cloud-block-1", "cloud-block-2")
    table.discard("double-draw-1", "cloud-block-1", "cloud-block-2").stop().choose("Player 3").stop().choose("Player 2")
    assert (table.hands_held, table.question, table.state.pile) == ([9, 6, 6], None, tuple(table.pile))


def test_a_block_after_the_action_is_carried_out_is_too_late():
    table = RainbowsTable().play("double-draw-1").lay("cloud-block-1").wait()
    assert (table.warnings, table.hands_held) == (["nothing-to-block"], [9, 7])


def test_an_action_put_straight_on_the_pile_was_played_if_its_player_then_draws():
    table = RainbowsTable().by(1).draw().discard("red-1").by(2).draw().discard("double-draw-1").draw().stop()
    assert (table.actions, table.hands_held, table.turns, table.asked) == ([(2, "double-draw")], [7, 9], [1, 2], [])
    assert table.events("revised") == []


@pytest.mark.parametrize("card", ["double-draw-1", "cloud-block-1", "fog-skip-1", "storm-shuffle-1", "wind-trade-1"])
def test_an_action_on_the_pile_with_no_effect_to_be_seen_was_discarded(card):
    table = RainbowsTable().discard(card).stop()
    assert (table.actions, table.ranges, table.turns, table.asked) == ([], [(7, 7), (7, 7)], [1, 2], [])
    assert table.state.is_frozen


def test_a_block_put_straight_on_an_action_on_the_pile_counts():
    table = RainbowsTable().by(1).draw().discard("red-1").by(2).draw().discard("double-draw-1")
    table.by(1).discard("cloud-block-1").stop()
    assert (table.hands_held, table.state.pile, table.state.is_pending) == ([6, 7], tuple(table.pile), False)


def test_a_card_that_could_not_be_played_is_a_discard_if_play_goes_on_unanswered():
    table = RainbowsTable().discard("cloud-block-1", "red-1")
    assert (table.turns, table.question) == ([1, 2, 1], None)


def test_with_one_opponent_a_fog_asks_no_target():
    table = RainbowsTable().play("fog-skip-1")
    assert table.question is None
    assert table.press("a").discard("red-1").turns == [1, 1, 2]


def test_a_fog_asks_its_target_once_it_is_carried_out_and_play_has_stopped():
    table = RainbowsTable(players=4).discard("red-1").lay("fog-skip-1").stop()
    assert table.discard("red-2").asked == []
    assert (table.stop().offered, table.turns) == (["Player 3", "Player 4", "Player 1"], [1, 2])
    assert table.press("a").press("a").turns == [1, 2, 4]


def test_fogs_on_one_player_add_up():
    table = RainbowsTable(players=3).play("fog-skip-1").stop().choose("Player 3").press("a")
    table.play("fog-skip-2").stop().choose("Player 3").press("a").discard("red-1", "red-2", "red-3", "blue-1")
    assert table.turns == [1, 2, 1, 2, 1, 2, 3]


def test_a_wind_trade_asks_nothing_and_changes_no_count():
    table = RainbowsTable(players=4).lay("wind-trade-1")
    assert "one of their others" in table.screen
    assert (table.discard("wind-trade-1").question, table.hands_held) == (None, [7, 7, 7, 7])


def test_a_storm_asks_nothing_and_makes_each_hand_a_range():
    table = RainbowsTable().combo(*CORE).discard("sun-2").play("storm-shuffle-1").stop()
    assert (table.ranges, table.asked, table.state.seat(1).combos) == ([(1, 5), (3, 7)], [], {"core"})
    assert "1\N{EN DASH}5" in table.screen


def test_play_narrows_a_range_from_both_ends():
    table = RainbowsTable().play("storm-shuffle-1").press("a").end_turn()
    assert table.ranges == [(3, 7), (4, 7)]  # a draw, and no need to discard
    table.play("double-draw-1").discard("red-1", "red-2")
    assert (table.ranges, table.turns, table.warnings) == ([(7, 7), (4, 7)], [1, 2, 1, 2], [])


def test_players_may_set_a_range_from_the_menu():
    assert RainbowsTable().play("storm-shuffle-1").holds(2, 5).ranges == [(3, 7), (5, 5)]


def test_the_pile_is_not_read_while_it_is_searched_and_what_shows_once_it_is_back_is_the_top():
    table = RainbowsTable().discard("red-1", "blue-1").play("storm-shuffle-1").take("storm-shuffle-1").wait(4)
    table.pile = ["green-3", "storm-shuffle-1", "blue-1"]
    table.show("blue-1").stop()
    assert (table.events("take"), table.warnings, table.events("pile")[-1]) == ([], [], {"top": "blue"})
    assert table.press("a").lift().events("take") == [{"player": 2, "card": "blue"}]


def test_a_card_that_a_storm_took_from_the_pile_may_be_drawn_and_discarded_again():
    table = RainbowsTable().discard("red-1", "blue-1").play("storm-shuffle-1").discard("yellow-1")
    table.take("yellow-1").show("red-1", dx=15).wait(1)
    assert (table.turns, table.events("take"), table.warnings) == ([1, 2, 1, 2, 1], [], [])


def test_a_discard_that_carries_out_a_storm_ends_the_turn_once_play_goes_on():
    table = RainbowsTable().lay("storm-shuffle-1").discard("red-1")
    assert table.turns == [1]
    assert (table.discard("red-2").turns, table.hands_held) == ([1, 2, 1], [6, 7])


def test_a_blocked_storm_asks_nothing():
    table = RainbowsTable().lay("storm-shuffle-1", "cloud-block-1").clear()
    assert (table.events("resolved"), table.question) == ([{"card": "storm-shuffle", "blocked": True}], None)


def test_a_third_block_stops_the_action_again():
    table = RainbowsTable().lay("double-draw-1", "cloud-block-1", "cloud-block-2", "cloud-block-3").clear()
    assert table.hands_held == [6, 5]


def test_two_players_in_a_row_may_both_miss_their_turns():
    table = RainbowsTable(players=4).play("fog-skip-1").stop().choose("Player 4").press("a")
    assert table.play("fog-skip-2").stop().choose("Player 3").press("a").turns == [1, 2, 1]


def test_b_carries_out_a_waiting_action_before_it_moves_on():
    assert RainbowsTable().lay("fog-skip-1").press("b").turns == [1, 1]
