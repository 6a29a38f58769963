"""Fast hands, slow hands and messy piles."""

from tablekit.geometry import Point
from tablekit.table.table import Arm
from testbed.rainbows_table import CORE, PILE_AT, RainbowsTable


def hold_over_pile(table, card, seconds):
    table.rest_hand(PILE_AT)
    table.take(table.pile[-1]).show(card).wait(seconds).take(card).show(table.pile[-1]).wait(0.3)
    return table.uncover().wait(2)


def test_a_card_paused_over_the_pile_is_no_discard():
    table = hold_over_pile(RainbowsTable(), "day-1", 2)
    assert (table.moves, table.warnings) == (["start green-3"], [])


def test_an_action_paused_over_the_play_row_is_not_played_or_spoken():
    table = RainbowsTable().lay("fog-skip-1", wait_s=0)
    table.rest_hand(table.cards["fog-skip-1"].at)
    table.wait(2)
    assert "Fog" not in table.screen
    assert (table.clear().uncover().wait().actions, table.warnings) == ([], [])


def test_a_hand_resting_on_the_pile_is_no_take():
    table = RainbowsTable().discard("red-1").show("green-3", dx=-50).cover("red-1").wait(20).uncover().wait(2)
    assert (table.events("take"), table.turns) == ([], [1, 2])


def test_a_hand_resting_on_the_row_does_not_carry_out_an_action():
    table = RainbowsTable().lay("double-draw-1").cover("double-draw-1").wait(20).uncover().lay("cloud-block-1")
    assert (table.clear().hands_held, table.warnings) == ([7, 6], [])


def test_a_discard_counts_though_the_hand_stays_beside_it():
    table = RainbowsTable()
    table.rest_hand(PILE_AT)
    assert table.discard("red-1", wait_s=3).turns == [1, 2]


def test_a_press_made_before_the_discard_is_seen_ends_only_that_turn():
    table = RainbowsTable().combo(*CORE).cover("green-3").wait(0.3).press("a").wait(1)
    table.uncover().discard("red-1").wait(4)
    assert (table.turns, table.hands_held) == ([1, 2], [5, 7])


def test_a_press_counts_though_a_hand_stays_on_the_pile():
    assert RainbowsTable().combo(*CORE).cover("green-3").press("a").wait(3.2).turns == [1, 2]


def test_the_next_player_may_play_while_a_press_waits_for_the_pile():
    table = RainbowsTable().play("wind-trade-1").cover("wind-trade-1").press("a").wait(0.6).lay("fog-skip-1")
    assert (table.actions[-1], table.warnings) == ((2, "fog-skip"), [])


def test_the_next_players_action_is_theirs_though_the_discarding_hand_lingers():
    table = RainbowsTable()
    table.rest_hand(PILE_AT)
    assert table.discard("red-1", wait_s=0.6).lay("fog-skip-1").actions == [(2, "fog-skip")]


def test_a_take_and_a_discard_with_the_hand_never_leaving():
    table = RainbowsTable().discard("red-1")
    table.rest_hand(PILE_AT)
    table.lift(wait_s=0.3).discard("blue-1", wait_s=0.2).uncover().wait()
    assert table.kinds_in_pile == ["green", "blue"]


def test_two_discards_with_the_hand_never_leaving():
    table = RainbowsTable().play("double-draw-1")
    table.rest_hand(PILE_AT)
    table.discard("red-1", "red-2", wait_s=0.5).uncover().wait()
    assert (table.turns, table.hands_held) == ([1, 2], [7, 7])


def test_older_cards_that_peep_out_mean_nothing():
    table = RainbowsTable().discard("red-1", "red-2").show("green-3", dx=50).wait(3).show("red-1", dx=-50).wait(3)
    assert (table.take("green-3").wait(3).turns, table.events("take")) == ([1, 2, 1], [])


def test_a_take_is_seen_when_the_card_below_was_readable_all_along():
    table = RainbowsTable().discard("red-1").show("green-3", dx=50).wait().lift()
    assert (table.events("take"), table.state.pile) == ([{"player": 2, "card": "red"}], ("green-3",))


def test_a_whole_pile_picked_up_to_tidy_it_is_nothing():
    table = RainbowsTable().discard("red-1").take("red-1").wait(5).show("red-1", dx=20).wait(2)
    assert (table.moves, table.warnings) == (["start green-3", "discard red-1"], [])


def test_a_take_that_was_never_seen_is_made_good_when_the_pile_shows_it():
    table = RainbowsTable().discard("red-1").lift(wait_s=0).discard("blue-1").lift(wait_s=2)
    assert (table.state.pile, table.warnings) == (("green-3",), [])


def test_an_action_and_its_block_swept_to_the_pile_as_one():
    table = RainbowsTable().lay("fog-skip-1", "cloud-block-1").discard("cloud-block-1", "fog-skip-1", wait_s=0).wait(1)
    table.discard("red-1").show("cloud-block-1", dx=50).wait(2)
    assert (table.state.played, table.state.pile[-1], table.question) == ((), "red-1", None)


def test_a_block_laid_on_top_of_its_action_counts():
    table = RainbowsTable().lay("double-draw-1")
    at = table.cards["double-draw-1"].at
    table.take("double-draw-1").put("block", "rainbows/cloud-block-1", *at).wait(2)
    assert (table.hands_held, table.warnings) == ([7, 6], [])


def test_a_card_that_a_player_puts_down_by_itself_is_no_mistake():
    table = RainbowsTable().put("own", "rainbows/sun-1", 200, 230).wait(3).discard("red-1").take("own").wait(2)
    assert (table.moves, table.warnings) == (["start green-3", "discard red-1"], [])


def test_the_edge_of_a_covered_card_that_looks_like_a_hand_delays_nothing():
    table = RainbowsTable()
    table.arms = (Arm(tuple(PILE_AT.plus(Point(50, y)) for y in (-20, 0, 20))),)
    assert table.discard("red-1", wait_s=0.5).turns == [1, 2]


def test_fingers_at_the_edge_of_the_view_are_a_hand_though_no_wrist_shows():
    table = RainbowsTable().change("play", at=Point(-400, -235)).put("fog", "rainbows/fog-skip-1", -320, -235)
    table.arms = (Arm((Point(-320, -280),), Point(-320, -295)),)
    assert table.wait(1.5).actions == []
    assert table.uncover().wait().actions == [(1, "fog-skip")]


def test_a_take_uncovers_the_card_that_showed_when_an_action_and_its_block_were_swept_to_the_pile():
    table = RainbowsTable().lay("fog-skip-1", "cloud-block-1").discard("fog-skip-1", "cloud-block-1", wait_s=0).wait(1)
    table.discard("red-1").lift().discard("blue-1")
    assert (table.state.pile, table.events("take")) == (tuple(table.pile), [{"player": 2, "card": "red"}])


def test_undo_passes_over_a_played_card_that_was_never_seen_on_the_pile():
    table = RainbowsTable().lay("fog-skip-1", "cloud-block-1").discard("fog-skip-1", "cloud-block-1", wait_s=0).wait(1)
    table.discard("red-1").press("back", "back")
    assert table.events("undone") == [{"move": "discard"}, {"move": "resolve"}]


def test_at_five_frames_a_second_a_card_that_lies_for_three_frames_counts():
    table = RainbowsTable().lay("sun-1")
    # The camera tells of a card in its second frame.
    table.frames(1, 0.2).lay("rain-1", wait_s=0).frames(2, 0.2).clear()
    assert (table.combos, table.warnings) == ([(1, "core")], [])


def test_a_press_waits_for_a_discard_that_hides_the_top_and_is_not_read_yet():
    table = RainbowsTable().combo(*CORE).change("green-3", hidden=True).wait(0.1).press("a").discard("red-1").wait(4)
    assert (table.turns, table.hands_held) == ([1, 2], [5, 7])


def test_a_press_waits_for_the_card_under_a_hand_in_the_play_row():
    table = RainbowsTable().holds(1, 5).lay("sun-1")
    table.rest_hand(table.cards["sun-1"].at).wait(0.2).press("a").wait(0.4).uncover().lay("rain-1").wait()
    assert (table.combos, table.turns, table.warnings) == ([(1, "core")], [1, 2], [])


def test_a_hand_that_stays_in_the_play_row_holds_up_a_press_for_three_seconds_at_most():
    table = RainbowsTable().lay(*CORE)
    assert table.rest_hand(table.cards["sun-1"].at).wait(0.2).press("a").wait(3).turns == [1, 2]


def test_a_block_that_is_let_go_of_before_its_action_gets_no_warning():
    table = RainbowsTable().lay("cloud-block-1", "fog-skip-1", wait_s=0)
    table.rest_hand(table.cards["fog-skip-1"].at).wait(1).uncover().wait()
    assert (table.actions, table.warnings) == ([(1, "fog-skip"), (2, "cloud-block")], [])
