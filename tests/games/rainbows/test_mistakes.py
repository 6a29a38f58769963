"""Each mistake gets one warning that says how to put it right, and then the game goes on."""

import pytest

from testbed.rainbows_table import CORE, RAINBOW, RainbowsTable


def test_part_of_a_combo_gets_a_warning_when_it_is_cleared_away():
    table = RainbowsTable().lay(*RAINBOW[:5]).wait(10)
    assert table.warnings == []
    table.clear(RAINBOW[4]).clear()
    assert table.warnings == ["partial-combo"]
    assert "still needs Indigo and Violet" in table.screen
    assert (table.discard("red-2").hands_held, table.turns) == ([7, 7], [1, 2])


def test_part_of_a_combo_gets_a_warning_when_the_turn_ends_and_is_not_the_next_players():
    table = RainbowsTable().lay("sun-1").discard("red-1")
    assert (table.warnings, table.turns) == (["partial-combo"], [1, 2])
    assert table.lay("rain-1").combos == []
    table.clear("sun-1").lay("sun-2")
    assert (table.combos, table.warnings) == ([(2, "core")], ["partial-combo"])
    assert "still needs" not in table.screen


def test_part_of_a_combo_gets_a_warning_when_a_ends_the_turn():
    table = RainbowsTable().combo(*CORE).lay("red-1").press("a").clear()
    assert (table.warnings, table.turns, table.hands_held) == (["partial-combo"], [1, 2], [6, 7])


def test_a_doubled_colour_gets_its_warning_at_once():
    table = RainbowsTable().lay(*RAINBOW[:5], "violet-1", "green-2")
    assert (table.warnings, table.combos) == (["doubled-card"], [])
    assert "This Rainbow has two Greens and no Indigo. Take one Green back." in table.screen
    table.clear("green-2").lay("indigo-1").clear()
    assert (table.warnings, table.combos) == (["doubled-card"], [(1, "rainbow")])


def test_a_faulty_combo_that_is_cleared_away_is_not_warned_of_twice():
    assert RainbowsTable().lay("sun-1", "sun-2").clear("sun-2").clear().warnings == ["doubled-card"]


def test_eight_cards_put_down_together_are_no_rainbow():
    table = RainbowsTable().lay(*RAINBOW, "wild-1", wait_s=0).wait()
    assert (table.warnings, table.combos) == (["long-rainbow"], [])
    assert table.clear("wild-1").combos == [(1, "rainbow")]


def test_a_repeated_combo():
    table = RainbowsTable().by(1).combo(*CORE).lay("sun-2", "rain-2")
    assert "already has a Core" in table.screen
    assert (table.clear().warnings, table.combos, table.hands_held) == (["repeated-combo"], [(1, "core")], [6, 7])


@pytest.mark.parametrize("cards", [("sun-1", "wild-1"), ("wild-1", "sun-1")])
def test_a_wild_in_a_core(cards):
    table = RainbowsTable().lay(*cards)
    assert "A Core is Sun and Rain, so take the Wild back." in table.screen
    table.clear("wild-1").lay("rain-1")
    assert (table.warnings, table.combos) == (["misplaced-wild"], [(1, "core")])


def test_a_wild_in_a_core_that_might_have_begun_a_rainbow_is_warned_of_when_cleared():
    table = RainbowsTable().play("double-draw-1").lay("sun-1", "wild-1")
    assert table.warnings == []
    assert table.clear().warnings == ["misplaced-wild"]


def test_a_second_action():
    table = RainbowsTable().by(1).play("wind-trade-1").lay("fog-skip-1")
    assert "Take Fog Skip back" in table.screen
    table.clear().press("a")
    assert (table.warnings, table.actions, table.turns) == (["second-action"], [(1, "wind-trade")], [1, 2])


def test_a_second_action_left_in_the_row_is_not_the_next_players():
    table = RainbowsTable().by(1).play("wind-trade-1").lay("fog-skip-1").press("a").wait()
    assert (table.warnings, table.actions, table.turns) == (["second-action"], [(1, "wind-trade")], [1, 2])


def test_a_second_action_on_the_pile_can_only_be_a_discard():
    table = RainbowsTable().by(1).play("wind-trade-1").discard("fog-skip-1")
    assert (table.warnings, table.question, table.turns) == ([], None, [1, 2])


@pytest.mark.parametrize("is_alone", [True, False])
def test_a_take_from_a_frozen_pile(is_alone):
    table = RainbowsTable(first="wind-trade-1") if is_alone else RainbowsTable().play("wind-trade-1").press("a")
    player = table.state.player
    table.lift(wait_s=3)
    assert "Put Wind Trade back" in table.screen
    table.discard("wind-trade-1")
    assert "Put Wind Trade back" not in table.screen
    assert (table.discard("red-1").warnings, table.turns[-1], table.hands_held) == (["frozen-pile"], 3 - player, [7, 7])


def test_a_second_take():
    table = RainbowsTable().by(1).discard("red-1").by(2).discard("red-2").by(1).lift().lift(wait_s=4)
    assert (table.warnings, len(table.events("take"))) == (["late-take"], 1)
    assert table.discard("red-1", "blue-1").turns == [1, 2, 1, 2]


def test_a_take_by_the_next_player_ends_the_turn_and_a_late_press_does_not_end_theirs():
    table = RainbowsTable().by(1).combo(*CORE).by(2).lift().press("a").wait(1)
    assert (table.events("take"), table.turns, table.warnings) == ([{"player": 2, "card": "green"}], [1, 2], [])


@pytest.mark.parametrize("legend", ["day-1", "night-1"])
def test_a_discarded_legend(legend):
    table = RainbowsTable().discard(legend).press("a").wait(5)
    assert "Take it back into your hand." in table.screen
    assert (table.warnings, table.turns) == (["discarded-legend"], [1])
    table.lift().discard("red-1")
    assert (table.turns, table.events("take"), table.hands_held) == ([1, 2], [], [7, 7])


def test_a_legend_swapped_for_another_card_in_one_movement():
    table = RainbowsTable().discard("day-1", "red-1")
    assert (table.warnings, table.turns, table.kinds_in_pile) == (["discarded-legend"], [1, 2], ["green", "red"])


def test_day_is_not_discarded_even_to_win():
    table = RainbowsTable().nearly_won(1).discard("day-1")
    assert (table.warnings, table.winners) == (["discarded-legend"], [])


def test_ending_a_turn_over_7():
    table = RainbowsTable().press("a")
    assert (table.warnings, table.turns) == (["over-limit"], [1])
    assert "You hold 8 cards, and 7 is the most to keep. Discard 1 card." in table.screen
    assert table.discard("red-1").turns == [1, 2]
    assert "You hold" not in table.screen


def test_a_player_who_insists_on_ending_the_turn_is_told_how_to_correct_the_count():
    table = RainbowsTable().press("a").wait(1).press("a")
    assert (table.warnings, table.turns) == (["over-limit"] * 2, [1])
    assert "correct the hand size" in table.screen


def test_a_combo_swept_on_to_the_discard_pile():
    table = RainbowsTable().lay(*CORE).discard("sun-1")
    assert (table.warnings, table.turns) == (["laid-card"], [1])
    assert table.lift().press("a").turns == [1, 2]


def test_a_warning_shows_beneath_a_question_until_it_is_put_right():
    table = RainbowsTable(players=3).lay("fog-skip-1", "sun-1", "sun-2").stop()
    assert (table.question, table.warnings) == ("Who misses a turn?", ["doubled-card"])
    assert "A Core has only one Sun." in table.screen
    assert "A Core has only one Sun." not in table.clear("sun-2").screen


def test_a_discard_that_its_player_picks_up_again_is_withdrawn():
    table = RainbowsTable().by(1).play("double-draw-1").discard("red-1").lift(wait_s=4)
    assert (table.warnings, table.events("take"), table.hands_held) == ([], [], [9, 7])
    assert table.events("revised") == [{"since": table.times("discard")[0]}]


def test_night_is_not_discarded_with_another_card_in_hand():
    table = RainbowsTable().nearly_won(2).discard("night-1")
    assert (table.warnings, table.question, table.hands_held) == (["discarded-legend"], None, [2, 7])


def test_night_is_not_discarded_as_the_last_card_without_both_combos():
    table = RainbowsTable().combo(*RAINBOW).discard("night-1")
    assert (table.warnings, table.question, table.hands_held) == (["discarded-legend"], None, [1, 7])


def test_ending_a_turn_that_is_still_over_7_once_a_storm_is_counted():
    table = RainbowsTable().holds(1, 9).play("storm-shuffle-1").holds(1, 8).press("a")
    assert (table.warnings, table.turns) == (["over-limit"], [1])
