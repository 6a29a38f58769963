"""The rulings on turns and the discard pile."""

import pytest

from tablekit.decks.rainbows.specs import COLOURS
from testbed.rainbows_table import CORE, RAINBOW, RainbowsTable


def test_the_first_discard_is_set_up_and_starts_player_1():
    table = RainbowsTable(first=None).wait(2)
    assert table.turns == []
    table.discard("red-2")
    assert (table.turns, table.hands_held, table.events("discard")) == ([1], [7, 7], [])


def test_an_action_turned_up_first_freezes_the_pile_and_does_nothing_else():
    table = RainbowsTable(first="fog-skip-1")
    assert (table.state.is_frozen, table.question, table.actions) == (True, None, [])
    assert table.discard("red-2").turns == [1, 2]


def test_a_legend_turned_up_first_stays_and_may_be_taken():
    table = RainbowsTable(first="day-1").lift().wait(3)
    assert (table.events("take"), table.warnings, table.state.pile) == ([{"player": 1, "card": "day"}], [], ())


def test_an_ordinary_turn_takes_no_press_and_its_draw_is_assumed():
    table = RainbowsTable().discard("red-1", "red-2", "red-3")
    assert (table.turns, table.hands_held, table.state.stock) == ([1, 2, 1, 2], [7, 7], 30)


def test_a_take_stands_for_the_draw():
    table = RainbowsTable().discard("red-1").lift().discard("blue-1")
    assert (table.hands_held, table.state.stock, table.kinds_in_pile) == ([7, 7], 32, ["green", "blue"])


def test_a_turn_without_a_discard_takes_one_press():
    table = RainbowsTable().combo(*CORE).press("a")
    assert (table.turns, table.hands_held, table.warnings) == ([1, 2], [6, 7], [])


def test_discards_go_on_until_the_hand_is_down_to_7():
    table = RainbowsTable().play("double-draw-1").discard("red-1")
    assert (table.turns, table.hands_held) == ([1], [8, 7])
    table.discard("red-2")
    assert (table.turns, table.hands_held, table.warnings) == ([1, 2], [7, 7], [])


@pytest.mark.parametrize(("after_s", "turns"), [(0.1, [1, 2, 1]), (2.9, [1, 2, 1]), (3.3, [1, 2, 1, 2])])
def test_a_soon_after_a_discard_is_habit(after_s, turns):
    table = RainbowsTable().combo(*CORE).press("a").discard("red-1", wait_s=after_s).press("a").wait()
    assert (table.turns, table.warnings) == (turns, [])


def test_a_press_asks_at_once_who_misses_a_turn_if_the_next_is_in_doubt():
    table = RainbowsTable(players=3).play("fog-skip-1").discard("red-1").press("a")
    assert table.question == "Who misses a turn?"
    assert table.press("a").turns == [1, 3]


def test_answering_a_question_never_ends_a_turn():
    table = RainbowsTable(players=3).play("fog-skip-1").stop().press("a").wait(4)
    assert (table.question, table.turns) == (None, [1])


def test_an_older_card_showing_is_a_take_and_never_a_discard():
    table = RainbowsTable().discard("red-1").lift()
    assert (table.events("take"), len(table.events("discard"))) == ([{"player": 2, "card": "red"}], 1)


@pytest.mark.parametrize("top", ["red-1", None])
def test_a_card_lifted_and_put_back_is_nothing(top):
    table = RainbowsTable().discard(*filter(None, [top]))
    before, card = table.state, table.pile[-1]
    table.lift(wait_s=5).discard(card)
    assert (table.state, table.warnings) == (before, [])


def test_an_action_lifted_for_a_moment_gets_no_warning():
    table = RainbowsTable().play("wind-trade-1").press("a").lift(wait_s=1).discard("wind-trade-1").wait(3)
    assert (table.warnings, table.question, table.turns) == ([], None, [1, 2])


def test_a_card_taken_earlier_may_be_discarded_later():
    table = RainbowsTable().discard("red-1").lift().combo(*CORE).discard("red-1")
    assert (table.turns, table.hands_held) == ([1, 2, 1], [7, 5])


def test_the_pile_is_frozen_only_while_an_action_is_on_top():
    table = RainbowsTable().play("wind-trade-1").discard("red-1").lift().wait(3)
    assert (table.warnings, table.state.is_frozen, len(table.events("take"))) == ([], True, 1)


def test_an_empty_draw_pile_is_made_anew_from_all_but_the_top_discard():
    table = RainbowsTable("rainbow-race")
    table.discard(*RAINBOW, "red-2", "blue-2")
    assert "The draw pile is empty" not in table.screen
    table.discard("wild-1")
    assert table.state.stock == 0 and "The draw pile is empty" in table.screen
    table.lift().lift().discard("wild-2").wait(2)
    assert (len(table.turns), table.events("take"), table.warnings) == (11, [], [])
    table.pile = ["wild-2"]
    table.discard("red-3")
    assert (table.state.pile, table.state.stock, len(table.turns), table.asked) == (("wild-2", "red-3"), 9, 12, [])


def test_a_double_draw_that_runs_out_of_cards_calls_for_the_reshuffle():
    table = RainbowsTable("rainbow-race", actions=True)
    table.discard(*(f"{colour}-{copy}" for colour in COLOURS for copy in (1, 2)), "red-3", "blue-3", "indigo-3")
    table.discard("orange-3", "yellow-3", "violet-3", "wild-1", "wild-2", "wild-3").play("double-draw-1")
    assert table.state.stock == -1 and "The draw pile is empty" in table.screen
    table.end_turn()
    assert (table.state.pile, table.hands_held, table.state.stock) == (("double-draw-1",), [7, 9], 23)


@pytest.mark.parametrize(("players", "stock"), [(2, 33), (3, 74), (4, 67), (5, 108), (6, 101)])
def test_more_players_use_more_sets(players, stock):
    assert RainbowsTable(players=players).state.stock == stock


def test_play_goes_round_every_player():
    assert RainbowsTable(players=6).discard(*RAINBOW).turns == [1, 2, 3, 4, 5, 6, 1, 2]


def test_b_corrects_whose_turn_it_is_and_changes_no_count():
    table = RainbowsTable(players=3).press("b", "b")
    assert (table.turns, table.hands_held, table.warnings) == ([1, 2, 3], [7, 7, 7], [])


def test_a_player_who_takes_a_card_and_lays_it_straight_back_is_told_that_the_turn_goes_on():
    table = RainbowsTable().discard("red-1").lift().discard("red-1")
    assert (table.said[-1], table.turns) == ("Red is put back. It is the turn of Player 2.", [1, 2])


def test_a_is_habit_after_the_discard_of_an_action():
    table = RainbowsTable().discard("fog-skip-1").press("a").wait(4)
    assert (table.turns, table.warnings) == ([1, 2], [])


def test_a_is_habit_after_a_discard_that_waited_for_an_answer():
    table = RainbowsTable(players=3).lay("fog-skip-1").discard("red-1").wait(2).choose("Player 3").press("a").wait(4)
    assert (table.turns, table.warnings) == ([1, 2], [])


def test_b_counts_a_hand_over_7_as_7():
    table = RainbowsTable().lift(wait_s=2)
    assert table.hands_held == [8, 7]
    assert (table.press("b").hands_held, table.turns, table.warnings) == ([7, 7], [1, 2], [])
