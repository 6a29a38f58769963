"""The rulings on actions and Blocks."""

import pytest

from tests.games.rainbows.table import CORE, RainbowsTable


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
    table = RainbowsTable(players=4).discard("red-1").lay("fog-skip-1", "cloud-block-1")
    assert (table.question, table.offered) == ("Who blocked?", ["Player 3", "Player 4", "Player 1"])
    table.press("b", "a").clear()
    assert (table.actions[-1], table.hands_held, table.question) == ((4, "cloud-block"), [7, 7, 7, 6], None)


def test_blocks_cleared_away_before_the_answer_still_count():
    table = RainbowsTable(players=3).lay("double-draw-1", "cloud-block-1", "cloud-block-2")
    table.discard("double-draw-1", "cloud-block-1", "cloud-block-2").choose("Player 3", "Player 2")
    assert (table.hands_held, table.question, table.state.pile) == ([9, 6, 6], None, tuple(table.pile))


def test_a_block_after_the_action_is_carried_out_is_too_late():
    table = RainbowsTable().play("double-draw-1").lay("cloud-block-1").wait()
    assert (table.warnings, table.hands_held) == (["nothing-to-block"], [9, 7])


def test_an_action_put_straight_on_the_pile_may_be_played():
    table = RainbowsTable().discard("double-draw-1")
    assert (table.offered, table.actions) == (["Played", "Discarded"], [])
    table.press("a")
    assert (table.actions, table.hands_held, table.turns) == ([(1, "double-draw")], [9, 7], [1])


@pytest.mark.parametrize(("card", "answer"), [("double-draw-1", "ba"), ("cloud-block-1", "")])
def test_an_action_may_be_discarded_unplayed(card, answer):
    table = RainbowsTable().discard(card).press(*answer).press("a")
    assert (table.actions, table.hands_held, table.turns, table.warnings) == ([], [7, 7], [1, 2], [])
    assert table.state.is_frozen


def test_a_block_put_straight_on_an_action_on_the_pile_counts():
    table = RainbowsTable().discard("double-draw-1").choose("Played").discard("cloud-block-1").choose("Played")
    assert (table.hands_held, table.state.pile, table.state.is_pending) == ([7, 6], tuple(table.pile), False)


def test_a_card_that_could_not_be_played_is_a_discard_if_play_goes_on_unanswered():
    table = RainbowsTable().discard("cloud-block-1", "red-1")
    assert (table.turns, table.question) == ([1, 2, 1], None)


def test_with_one_opponent_a_fog_asks_no_target():
    table = RainbowsTable().play("fog-skip-1")
    assert table.question is None
    assert table.press("a").discard("red-1").turns == [1, 1, 2]


def test_a_fog_asks_its_target_when_it_is_carried_out():
    table = RainbowsTable(players=4).discard("red-1").lay("fog-skip-1")
    assert table.question is None
    table.discard("red-2")
    assert (table.offered, table.turns) == (["Player 3", "Player 4", "Player 1"], [1, 2])
    assert table.press("a").press("a").turns == [1, 2, 4]


def test_fogs_on_one_player_add_up():
    table = RainbowsTable(players=3).play("fog-skip-1").choose("Player 3").press("a")
    table.play("fog-skip-2").choose("Player 3").press("a").discard("red-1", "red-2", "red-3", "blue-1")
    assert table.turns == [1, 2, 1, 2, 1, 2, 3]


def test_a_wind_trade_asks_nothing_and_changes_no_count():
    table = RainbowsTable(players=4).lay("wind-trade-1")
    assert "one of their others" in table.screen
    assert (table.discard("wind-trade-1").question, table.hands_held) == (None, [7, 7, 7, 7])


def test_a_storm_asks_its_card_then_the_hands_then_for_the_pile_and_spares_combos():
    table = RainbowsTable().combo(*CORE).discard("sun-2").play("storm-shuffle-1")
    assert table.offered[7:] == ["Wild", "Rain", "Sun", "Day", "Night"]
    assert table.choose("Sun").question == "Player 2, how many cards now?"
    assert table.press("b", "a").question == "Player 1, how many cards now?"
    assert table.press("a").question == "Pile ready?"
    table.press("a")
    assert (table.hands_held, table.kinds_in_pile, table.turns) == ([5, 6], ["green", "storm-shuffle"], [1, 2])
    assert table.state.seat(1).combos == {"core"}


def test_the_pile_is_not_read_while_it_is_searched_and_what_shows_then_is_the_top():
    table = RainbowsTable().discard("red-1", "blue-1").lay("storm-shuffle-1").lift(4).lift(4).discard("blue-1")
    table.clear().choose("Red").press("a", "a").lift().discard("storm-shuffle-1", "blue-1").press("a").wait(4)
    assert (table.events("take"), table.warnings, table.turns) == ([], [], [1, 2, 1])
    assert table.kinds_in_pile == ["green", "storm-shuffle", "blue"]


def test_a_discard_that_carries_out_a_storm_ends_the_turn_after_its_questions():
    table = RainbowsTable().lay("storm-shuffle-1").discard("red-1").choose("Wild").press("a", "a")
    assert table.turns == [1]
    assert (table.press("a").turns, table.hands_held) == ([1, 2], [6, 7])


def test_a_storm_asks_for_every_hand_starting_with_its_players():
    table = RainbowsTable(players=3).discard("red-1").play("storm-shuffle-1").choose("Wild")
    assert table.choose("6 cards", "5 cards", "4 cards", "Yes").hands_held == [4, 6, 5]


def test_a_blocked_storm_asks_nothing():
    table = RainbowsTable().lay("storm-shuffle-1", "cloud-block-1").clear()
    assert (table.events("resolved"), table.question) == ([{"card": "storm-shuffle", "blocked": True}], None)


def test_a_third_block_stops_the_action_again():
    table = RainbowsTable().lay("double-draw-1", "cloud-block-1", "cloud-block-2", "cloud-block-3").clear()
    assert table.hands_held == [6, 5]


def test_two_players_in_a_row_may_both_miss_their_turns():
    table = RainbowsTable(players=4).play("fog-skip-1").choose("Player 4").press("a")
    assert table.play("fog-skip-2").choose("Player 3").press("a").turns == [1, 2, 1]


def test_b_carries_out_a_waiting_action_before_it_moves_on():
    assert RainbowsTable().lay("fog-skip-1").press("b").turns == [1, 1]
