"""The rulings on combos and on winning."""

import pytest

from testbed.rainbows_table import CORE, RAINBOW, RainbowsTable

WILDS = tuple(f"wild-{copy}" for copy in range(1, 8))


def test_a_combo_counts_as_soon_as_it_is_whole_in_any_order():
    table = RainbowsTable().lay(*RAINBOW[:0:-1]).wait(5)
    assert table.combos == []
    table.lay(RAINBOW[0])
    assert (table.combos, table.hands_held, table.clear().warnings) == ([(1, "rainbow")], [1, 7], [])


@pytest.mark.parametrize("wilds", [1, 4, 7])
def test_a_rainbow_may_have_any_number_of_wilds(wilds):
    table = RainbowsTable(players=3).combo(*WILDS[:wilds], *RAINBOW[wilds:])
    assert (table.combos, table.warnings) == ([(1, "rainbow")], [])


def test_the_row_may_hold_several_combos_mixed_up_and_an_action():
    table = RainbowsTable().lay("sun-1", "day-1", "rain-1", "night-1", "wind-trade-1")
    assert (table.combos, table.actions) == ([(1, "core"), (1, "legend")], [(1, "wind-trade")])
    assert (table.hands_held, table.warnings) == ([3, 7], [])


def test_a_sun_beside_a_wild_is_fine_for_a_player_who_can_lay_both_combos():
    table = RainbowsTable().play("double-draw-1").lay("sun-1", "wild-1", *RAINBOW[1:], "rain-1")
    assert (table.combos, table.warnings, table.winners) == ([(1, "rainbow"), (1, "core")], [], [1])


def test_a_combo_left_in_the_row_does_not_count_for_the_next_player():
    table = RainbowsTable().lay(*CORE).press("a").lay("sun-2", "rain-2")
    assert (table.combos, table.warnings) == ([(1, "core"), (2, "core")], [])


def test_rainbow_and_core_win_only_as_the_hand_empties():
    table = RainbowsTable().nearly_won(1)
    assert table.winners == []
    assert (table.discard("red-2").winners, table.turns) == ([1], [1])


def test_a_legend_may_empty_the_hand():
    assert RainbowsTable().nearly_won(2).lay("night-1", "day-1").winners == [1]


def test_no_win_is_given_while_an_action_is_pending():
    table = RainbowsTable().nearly_won(1).lay("fog-skip-1").wait(5)
    assert table.winners == []
    assert table.discard("fog-skip-1").winners == [1]


def test_a_double_draw_as_the_last_card_refills_the_hand():
    table = RainbowsTable().nearly_won(1).play("double-draw-1")
    assert (table.winners, table.hands_held) == ([], [2, 7])


def test_a_block_wins_on_another_players_turn():
    table = RainbowsTable().nearly_won(1).press("a").lay("fog-skip-1", "cloud-block-1")
    assert table.winners == []
    assert table.clear().winners == [1]


def test_a_hand_that_a_storm_may_have_emptied_is_asked_about_once_play_has_stopped():
    table = RainbowsTable().nearly_won(1).press("a").play("storm-shuffle-1")
    assert table.asked == []
    assert (table.stop().asked, table.winners) == (["win-1"], [])
    assert table.press("a").winners == [1]


def test_a_winner_who_lost_a_card_to_a_storm_is_asked_about_and_no_turn_begins():
    table = RainbowsTable().nearly_won(2).press("a").play("storm-shuffle-1").discard("red-2")
    table.play("wind-trade-1").discard("blue-2")
    assert (table.stop().asked, table.turns) == (["win-1"], [1, 2, 1])


@pytest.mark.parametrize("deny", [lambda table: table.choose("No"), lambda table: table.discard("red-2")])
def test_a_win_that_is_denied_or_played_past_leaves_a_card_in_that_hand(deny):
    table = deny(RainbowsTable().nearly_won(2).press("a").play("storm-shuffle-1").stop()).stop()
    assert (table.asked, table.question, table.ranges[0], table.winners) == (["win-1"], None, (1, 2), [])


def test_a_range_that_reaches_nothing_wins_with_no_question():
    table = RainbowsTable().nearly_won(2).press("a").play("storm-shuffle-1").discard("red-2")
    assert (table.combo("day-1", "night-1").discard("blue-2").winners, table.asked) == ([1], [])


def test_an_empty_hand_without_both_combos_plays_on():
    table = RainbowsTable().combo(*RAINBOW).discard("red-2")
    assert (table.hands_held, table.winners) == ([0, 7], [])
    assert table.discard("red-3").end_turn().hands_held == [1, 7]


def test_night_wins_with_no_press_and_the_kit_says_the_words():
    table = RainbowsTable().nearly_won(1).discard("night-1")
    assert (table.winners, table.asked, table.said[-2:]) == ([1], [], ["Night, Night!", "Player 1 wins!"])
    assert table.press("back").hands_held == [1, 7]


def test_a_quick_game_is_won_with_cards_in_hand():
    assert RainbowsTable(quick_game=True).nearly_won(2).winners == [1]


def test_players_may_agree_a_draw():
    assert RainbowsTable().table_menu("Agree a draw", "Yes").winners == [None]


def test_the_first_rainbow_wins_a_race():
    table = RainbowsTable("rainbow-race").discard("red-2").lay(*RAINBOW)
    assert (table.winners, table.hands_held, table.warnings) == ([2], [7, 1], [])


def test_a_race_with_core_needs_both_combos():
    table = RainbowsTable("rainbow-race", core=True).combo(*RAINBOW).press("a").discard("red-2")
    assert table.winners == []
    assert table.lay(*CORE).winners == [1]


@pytest.mark.parametrize(
    ("switches", "stock", "refused"),
    [
        ({}, 10, ["sun-1", "fog-skip-1", "day-1"]),
        ({"core": True}, 16, ["fog-skip-1", "day-1"]),
        ({"actions": True}, 25, ["sun-1", "day-1"]),
        ({"core": True, "actions": True}, 31, ["day-1"]),
    ],
)
def test_core_and_actions_are_switched_on_separately(switches, stock, refused):
    assert RainbowsTable("rainbow-race", **switches).state.stock == stock
    for card in ("sun-1", "fog-skip-1", "day-1"):
        assert RainbowsTable("rainbow-race", **switches).lay(card).warnings == ["not-in-game"] * (card in refused)


def test_an_empty_hand_with_core_and_legend_does_not_win():
    table = RainbowsTable().holds(1, 4).combo(*CORE).combo("day-1", "night-1")
    assert (table.hands_held, table.winners) == ([0, 7], [])


def test_if_an_action_and_its_block_both_empty_a_hand_the_player_on_turn_wins():
    table = RainbowsTable().nearly_won(1).give(2, "Rainbow", "Core").holds(2, 1)
    assert table.lay("fog-skip-1", "cloud-block-1").clear().winners == [1]


def test_if_two_blocks_empty_two_hands_the_first_to_block_wins():
    table = RainbowsTable(players=3).give(2, "Rainbow", "Core").holds(2, 1).give(3, "Rainbow", "Core").holds(3, 1)
    table.lay("wind-trade-1", "cloud-block-1").stop().choose("Player 3").lay("cloud-block-2").stop().choose("Player 2")
    assert table.clear().winners == [3]


def test_a_race_does_not_start_on_a_card_that_it_leaves_out():
    table = RainbowsTable("rainbow-race", first="sun-1")
    assert (table.warnings, table.turns) == (["not-in-game"], [])
    assert table.lift(wait_s=1.5).discard("red-1").state.pile == ("red-1",)


@pytest.mark.parametrize("card", ["sun-1", "fog-skip-1"])
def test_a_card_that_a_race_leaves_out_is_no_discard(card):
    table = RainbowsTable("rainbow-race").discard(card)
    assert (table.warnings, table.question, table.turns) == (["not-in-game"], None, [1])
