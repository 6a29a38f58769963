import pytest

from tablekit.geometry import Point
from testbed.ito_table import ItoTable


def laid(*numbers, **values):
    return ItoTable(cards=len(numbers), **values).lay(*numbers)


def test_a_row_in_order_succeeds():
    table = laid(10, 55, 56).press("a").flip_all()
    assert table.names == ["laid"] * 3 + ["locked"] + ["revealed"] * 3 + ["result"]
    assert table.result["success"] is True
    assert table.result["teams"] == {"a": {"row": [10, 55, 56], "outs": 0, "bonus": 0, "score": 0}}


def test_one_out_fails_with_no_bonus_and_the_reveal_goes_on():
    table = laid(10, 55, 56, 40, 70).press("a").flip_all()
    assert table.revealed == [(10, False), (55, False), (56, False), (40, True), (70, False)]
    assert table.result["success"] is False
    assert table.result["teams"]["a"] == {"row": [10, 55, 56, 40, 70], "outs": 1, "bonus": 0, "score": 1}
    assert "Not this time" in table.wait(2).screen


def test_the_count_follows_cards_taken_back_and_reordered():
    table = laid(30, 10).take(30).wait()
    assert "1 of 2 laid" in table.screen
    table.put(30, "ito/back", 200, -80).wait().press("a").flip(10).flip(30)
    assert [fields["cards"] for fields in table.events("laid")] == [1, 2, 1, 2]
    assert table.result["success"]


def test_complete_too_early_is_refused_with_the_count():
    table = ItoTable(cards=6).lay(1, 2, 3, 4, 5).press("a").wait(1)
    assert (table.warnings, table.events("locked")) == (["missing-cards"], [])
    assert "Not yet: 5 of 6 laid." in table.screen
    assert table.lay(6).events("locked") == []
    assert table.press("a").events("locked") == [{"team": "a", "cards": 6}]


def test_too_many_cards_are_refused():
    assert ItoTable(cards=2).lay(1, 2, 3).press("a").wait(1).warnings == ["extra-cards"]


def test_players_may_overrule_a_refusal():
    table = ItoTable(cards=3).lay(5, 9).press("a").wait(1).table_menu("Lock the row", "2 cards").flip_all()
    assert table.result["teams"]["a"] == {"row": [5, 9], "outs": 0, "bonus": 0, "score": 0}


def test_pressing_again_does_nothing():
    table = laid(5, 9).press("a", "a", "b").flip(5).press("a").flip(9).press("a")
    assert table.names == ["laid", "laid", "locked", "revealed", "revealed", "result"]
    assert "You did it" in table.wait(2).screen


def test_a_press_under_a_hand_takes_effect_when_the_row_is_clear():
    table = laid(5, 9).cover(9).wait(0.2).press("a").wait(3)
    assert table.events("locked") == []
    assert len(table.uncover().wait(0.1).events("locked")) == 1
    assert table.warnings == []


def test_with_no_count_given_the_first_complete_row_sets_it():
    table = ItoTable().play_round(1, 2, 3).clear().lay(4, 5).press("a").wait(1)
    assert "2 of 3 laid" in table.screen


def test_back_takes_complete_back_until_the_first_flip():
    table = laid(5, 9).press("a", "back")
    assert "2 of 2 laid" in table.screen
    table.press("a").flip(9).press("back")
    assert len(table.events("undone")) == 1


@pytest.mark.parametrize(
    ("dx", "dy", "angle_deg"), [(4, -3, 180), (40, 0, 0), (0, 80, 90), (-25, 60, 0), (0, -100, 0), (200, 250, 30)]
)
def test_a_face_belongs_to_the_slot_that_was_vacated_wherever_it_lands(dx, dy, angle_deg):
    table = laid(5, 9, 20).press("a").flip(5).flip(9, dx=dx, dy=dy, angle_deg=angle_deg).wait(3).flip(20)
    assert (table.result["teams"]["a"]["row"], table.warnings) == ([5, 9, 20], [])


def test_a_revealed_card_keeps_its_slot_wherever_it_goes():
    table = laid(50, 9, 70).press("a").flip(50).flip(9).put(9, "ito/9", -240, -20).take(50).wait(4)
    table.take(70).wait(1).put(70, "ito/70", -228, -80).wait()
    assert (table.result["teams"]["a"]["row"], table.warnings) == ([50, 9, 70], [])


def test_piles_and_spare_cards_are_no_part_of_the_row():
    table = (
        ItoTable(cards=2).put("pile", "ito/back", -300, -200).put("spare", "ito/77", -336, -150).lay(5, 9).press("a")
    )
    table.take(5).wait(1).put(5, "ito/5", -336, -80).wait().flip(9)
    assert (table.result["teams"]["a"]["row"], table.warnings) == ([5, 9], [])


def test_verdicts_go_by_place_and_wait_for_the_cards_before():
    table = laid(50, 9, 70).press("a").flip(70).flip(9)
    assert (table.revealed, table.warnings) == ([], [])
    assert table.flip(50).revealed == [(50, False), (9, True), (70, False)]
    assert table.warnings == []


def test_an_earlier_card_left_face_down_in_plain_view_gets_a_warning():
    table = laid(5, 9).press("a").cover(5).flip(9).wait(4)
    assert table.warnings == []
    assert table.uncover().wait(1.9).warnings == []
    assert table.wait(0.3).warnings == ["out-of-order"]


def test_a_face_before_complete_is_warned_of_without_its_number():
    table = laid(9, 57).flip(57).wait(1)
    assert table.warnings == ["face-up"]
    assert "57" not in table.screen + " ".join(table.said)
    assert "face up" not in table.flip(57).screen


def test_a_card_added_after_the_lock():
    table = laid(5, 9).press("a").put("late", "ito/back", -200, -80).wait(2)
    assert table.warnings == ["added"]
    assert table.take("late").flip_all().result["success"]


def test_a_card_removed_after_the_lock():
    table = laid(5, 9).press("a").take(9).wait(11)
    assert table.warnings == []
    assert table.wait(3).warnings == ["removed"]
    assert table.put(9, "ito/back", -280, -80).wait().flip_all().result["success"]


def test_a_card_moved_past_another_after_the_lock():
    table = laid(9, 5).press("a").take(9).wait().put(9, "ito/back", -200, -80).wait(2)
    assert table.warnings == ["moved"]


def swap(table, first, second):
    """Both are carried at once, and the camera follows them."""
    one, other = table.cards[first], table.cards[second]
    table.take(first, second).wait().put(first, "ito/back", *other.at, came_from=one.key)
    table.put(second, "ito/back", *one.at, came_from=other.key).wait(2)


def test_cards_seen_to_change_places_hold_the_reveal_until_put_right():
    table = laid(9, 5).press("a")
    swap(table, 9, 5)
    assert table.warnings == ["moved"]
    assert table.flip(5).revealed == []
    swap(table.flip(5), 9, 5)
    assert table.flip_all().result["teams"]["a"]["row"] == [9, 5]


def test_players_may_vouch_for_cards_that_seemed_to_change_places():
    table = laid(9, 5).press("a")
    swap(table, 9, 5)
    assert table.press("a").flip(5).flip(9).result["success"]


def test_nudging_is_ordinary_play():
    table = laid(5, 9).press("a").change(5, at=Point(-345, -70)).wait(1).take(9).wait().put(9, "ito/back", -250, -90)
    assert (table.wait(3).flip_all().result["success"], table.warnings) == (True, [])


@pytest.mark.parametrize("between_s", [0, 0.5])
def test_the_same_number_twice_gives_no_result(between_s):
    table = laid(5, 9).press("a").flip(5, wait_s=between_s).put(9, "ito/5", -282, -80).wait(4)
    assert (table.warnings, table.events("result")) == (["mixed-decks"], [])


def test_a_new_round_waits_until_the_cards_are_cleared():
    table = laid(5, 9).press("a").flip_all().take(5).put("next", "ito/back", 100, -80).wait(3)
    assert table.names[-1] == "result"
    assert table.take(9).wait(1).names[-1] == "laid"
    assert "Round 2" in table.screen
    assert table.warnings == []


def test_no_zero_tile():
    table = ItoTable(cards=2).take("zero-a").wait(10)
    assert table.warnings == ["no-tile"]
    assert "Lay zero tile A" in table.screen


def test_a_tile_that_may_be_under_a_sleeve_is_given_longer():
    table = ItoTable(cards=2).cover("zero-a").take("zero-a").wait(7)
    assert table.warnings == []
    assert table.wait(2).warnings == ["no-tile"]


def test_the_hourglass_is_a_timer_that_locks_nothing():
    table = laid(5, 9, hourglass_s=30).press("hourglass").wait(31)
    started_s, ended_s = table.times("hourglass")
    assert ended_s - started_s == pytest.approx(30, abs=0.1)
    assert table.events("locked") == []
    states = [fields["state"] for fields in table.press("hourglass", "hourglass", "hourglass", "a").events("hourglass")]
    assert states == ["started", "ended"] * 3


def test_where_every_player_must_press():
    table = laid(1, 2, 3, players=3, all_must_press=True).press("a", "a", player=1).press("a", player=3)
    assert "2 of 3 have pressed" in table.screen
    assert len(table.press("a", player=2).events("locked")) == 1


def test_crystals_name_the_cards_and_a_forgotten_one_gets_a_hint():
    table = (
        ItoTable(is_replay=False, players=3).press("a").lay(5, crystal="red").lay(9).lay(20, crystal="unknown").wait(4)
    )
    assert "Red" in table.screen
    assert "?" in table.screen.split(" | ")
    assert "Whose is card 2?" in table.screen
    assert (table.press("a").flip_all().result["success"], table.warnings) == (True, [])
    assert table.said.count("Whose is card 2? It has no crystal.") == table.said.count("Red's card.") == 1


def test_no_hint_when_crystals_run_short():
    table = ItoTable(is_replay=False, players=2, cards=7).press("a").lay(5, crystal="red").lay(9).wait(4)
    assert "Whose" not in table.screen


def test_a_pair_is_not_celebrated_where_there_is_no_bonus():
    table = laid(55, 56).press("a").flip_all()
    assert [fields["pair"] for fields in table.events("revealed")] == [False, False]


def test_two_to_fourteen_players_hold_one_to_three_cards_each():
    table = ItoTable(None).press("a")
    assert [table.choose("Cards each").kiosk.settings["ito"]["hand"] for _ in range(3)] == [2, 3, 1]
    assert [choice.label for choice in table.choose("Players").kiosk.menu.choices()] == [str(n) for n in range(2, 15)]


@pytest.mark.parametrize(("game", "advice"), [("kumo", "near the edge of the view"), ("niji", "15 cm apart or more")])
def test_the_screen_says_where_to_lay_the_tiles(game, advice):
    assert advice in ItoTable(game, cards=2).take("zero-a").wait().screen


def test_back_takes_back_a_press_that_waits_under_a_hand():
    table = laid(5, 9).cover(9).wait(0.2).press("a", "back").uncover().wait(1)
    assert table.events("locked") == []


def test_with_no_buttons_of_their_own_players_press_in_turn_and_back_starts_them_again():
    table = laid(1, 2, 3, players=3, all_must_press=True).press("a", "a", "back", "a", "a")
    assert table.events("locked") == []
    assert len(table.press("a").events("locked")) == 1


def test_a_card_slid_past_another_in_plain_view_after_the_lock():
    assert laid(9, 5).press("a").change(9, at=Point(-220, -80)).wait(2).warnings == ["moved"]


def test_one_face_left_in_the_row_holds_up_the_next_round():
    table = laid(5, 9).press("a").flip_all().take(5).wait(3)
    assert "You did it" in table.wait(2).screen
    assert "Round 2" in table.take(9).wait(1).screen


def test_play_again_waits_for_the_cards_to_be_cleared_too():
    table = laid(5, 9).press("a").flip_all().wait(2).press("a").wait(3)
    assert ("Clear the cards away" in table.screen, table.warnings) == (True, [])
    assert "0 of 2 laid" in table.clear().screen


def test_no_hint_at_a_table_that_uses_no_crystals():
    assert "Whose" not in laid(5, 9).wait(4).screen


def test_no_hint_with_more_cards_than_the_box_has_crystals():
    assert "Whose" not in ItoTable(players=10, cards=30).lay(5, crystal="red").lay(9).wait(4).screen


def carry(table, number, x, y):
    table.take(number).wait().put(number, "ito/back", x, y).wait()


def slide(table, number, x, y):
    table.change(number, at=Point(x, y)).wait()


@pytest.mark.parametrize("swapped_by", [carry, slide])
@pytest.mark.parametrize("put_right_by", [carry, slide])
def test_a_swap_is_put_right_whether_or_not_the_camera_follows_each_card(swapped_by, put_right_by):
    table = laid(9, 5, 20).press("a")
    for left, right, move in ((9, 5, swapped_by), (5, 9, put_right_by)):
        assert "changed places" in table.screen or left == 9
        carry(table, left, -336, 0)
        move(table, right, -336, -80)
        carry(table, left, -282, -80)
        table.wait(1.5)
    assert (table.flip_all().result["teams"]["a"]["row"], table.warnings) == ([9, 5, 20], ["moved"])


def test_turning_over_cards_that_have_changed_places_does_not_put_them_right():
    table = laid(9, 5).press("a")
    slide(table, 9, -220, -80)
    assert table.wait(2).flip(5).flip(9).revealed == []


def test_a_stray_back_does_not_take_the_slot_of_a_card_being_turned():
    table = laid(5, 9).press("a").flip(5).put("stray", "ito/back", -220, -80).wait(2).take(9).wait()
    assert table.put(9, "ito/9", -282, -80).wait().result["success"]


def test_cards_turned_face_down_again_are_not_the_next_round():
    assert "You did it" in laid(5, 9).press("a").flip_all().flip(5, 9).wait(3).screen


def test_a_knocked_tile_does_not_start_a_round_with_the_old_cards_in_its_lane():
    table = laid(5, 9).press("a").change("zero-a", at=Point(-400, -45)).flip_all().wait(3)
    assert (table.names[-1], table.warnings) == ("result", [])


def test_a_card_swept_past_its_neighbour_as_it_is_turned_has_not_changed_places():
    table = laid(5, 9).press("a").change(5, at=Point(-270, -40)).wait(0.1).take(5).wait(0.3)
    table.put(5, "ito/5", -336, -80).wait(2).flip(9)
    assert (table.result["teams"]["a"]["row"], table.warnings) == ([5, 9], [])


def test_a_stray_back_does_not_take_the_slot_of_a_face_that_waits_to_be_called():
    table = laid(5, 9).press("a").put("stray", "ito/back", -220, -80).wait().flip(9).flip(5)
    assert table.result["success"]
