"""Cards that are typed: all of them with no camera, or one that the camera cannot read."""

import pytest

from tablekit.geometry import Point
from tablekit.installed import GAMES
from tablekit.runtime.replay import Replay
from tablekit.storage.presses import HEADER, press_line, read_presses
from tablekit.table.table import Cause, Unread
from tablekit.ui.buttons import Digit
from testbed.ito_table import ItoTable, with_no_camera


def test_each_card_and_out_shows_as_it_is_typed():
    table = with_no_camera("kumo", players=3).press("a").type(57).wait(1)
    assert table.revealed == [(57, False)]
    assert {"57", "In order!"} <= set(table.screen.split(" | "))
    assert "What is card 2?" in table.screen
    shown = table.type(40).wait(1).screen.split(" | ")
    assert {"Out!", "40 is below 57", "40"} <= set(shown)
    assert (table.type(100).result["teams"]["a"]["row"], table.warnings) == ([57, 40, 100], [])


def test_a_number_that_could_go_on_waits_for_enter_and_a_spare_enter_does_nothing():
    table = with_no_camera("kumo", players=4).press("a").type(10)
    assert table.revealed == []
    assert "10_" in table.screen
    table.press("a", "a").type("07").enter(57, 9)
    assert table.result["teams"]["a"]["row"] == [10, 7, 57, 9]
    assert "Not this time" in table.wait(2).screen


def test_the_four_buttons_work_the_keypad():
    table = with_no_camera("kumo", players=2).press("a").choose("5", "OK", "5", "7")
    assert table.result["teams"]["a"]["row"] == [5, 57]


def test_the_keys_can_be_touched():
    table = with_no_camera("kumo", players=2).press("a")
    touched = [table.page.target_at(Point(50 + 67.3 * place, 390)) for place in range(11)]
    assert touched[:10] == [Digit(digit) for digit in "1234567890"]
    table.type(5).kiosk.pick(touched[10], table.now_s)
    assert table.wait().revealed == [(5, False)]


@pytest.mark.parametrize(
    ("typed", "refusal"), [("57", "57 has been turned over already."), ("101", "no card 101"), ("00", "no card 0")]
)
def test_a_number_that_cannot_be_is_refused_aloud(typed, refusal):
    table = with_no_camera("kumo", players=2).press("a").type(57).type(typed)
    assert refusal in table.screen
    assert refusal in table.said[-1]
    assert table.type(60).result["teams"]["a"]["row"] == [57, 60]


def test_back_erases_a_digit_and_then_undoes_a_card():
    table = with_no_camera("kumo", players=2).press("a").type(57).type(3).press("back")
    assert table.events("undone") == []
    assert "What is card 1?" in table.press("back").screen
    assert table.type(75).type(80).result["teams"]["a"]["row"] == [75, 80]
    assert table.press("back").type(70).result["teams"]["a"]["row"] == [75, 70]


def test_a_correction_can_be_typed():
    table = with_no_camera("kumo", players=2).press("a").enter(50, 9).table_menu("Correct a card", "9").type(59)
    assert (table.result["teams"]["a"]["row"], table.result["success"], table.kiosk.menu) == ([50, 59], True, None)


def test_level_up_goes_on_from_round_to_round():
    table = with_no_camera("level-up", players=2).press("a").enter(3, 40).wait(1).press("a", "a")
    assert "Lay 3 cards" in table.screen
    assert table.press("a").enter(3, 40, 90).result["streak"] == 2


def test_niji_with_the_hourglass_stopped_in_time():
    table = with_no_camera("niji", players=4).press("b").wait(20).press("a").enter(55, 56, 30)
    assert "Not laid" not in table.screen
    assert table.enter(2).result["winner"] == "b"
    assert [fields["state"] for fields in table.events("hourglass")] == ["started", "ended"]


def test_players_say_which_cards_were_not_laid_when_the_hourglass_ran_out():
    table = with_no_camera("niji", players=6).press("a").wait(66).enter(10, 20)
    assert "Not laid" not in table.screen
    table.enter(30, 5).choose("Not laid", "Not laid")
    assert (table.result["teams"]["b"], table.result["winner"]) == (
        {"row": [5], "outs": 2, "bonus": 0, "score": 2},
        "a",
    )
    assert table.press("back").enter(50).result["teams"]["b"]["outs"] == 1


def test_nothing_asks_for_a_camera_that_is_not_wanted():
    table = with_no_camera("kumo", players=2)
    screens = [table.screen, table.press("a").screen, table.enter(1, 2).wait(1).screen, table.press("a").screen]
    screens.append(table.table_menu("Quit", "Yes").press("b", "back").choose("Staff").screen)
    assert not [text for text in screens + table.said if "camera" in text.lower() or "Calibration" in text]


def test_digits_do_nothing_where_no_number_is_wanted():
    assert ItoTable(None).type(57).kiosk.menu is None
    table = ItoTable(cards=2).lay(5, 9).type(57)
    assert table.kiosk.menu is None
    assert table.press("a").press("back", held=True).type(57).revealed == []


@pytest.mark.parametrize("game", ["kumo", "level-up", "niji"])
def test_a_card_that_the_camera_cannot_read_is_typed_though_the_next_is_turned_first(game):
    table = ItoTable(game, cards=3).lay(5, 57, 90)
    if game == "niji":
        table.lay(1, 2, 3, team="b").press("a", "b")
    else:
        table.press("a")
    assert table.flip(5).flip_into_glare(57).flip(90).wait(20).revealed == [(5, False)]
    assert table.type(57).kiosk.menu is None
    table.flip_all("b")
    assert (table.result["teams"]["a"]["row"], table.warnings) == ([5, 57, 90], [])


@pytest.mark.parametrize("unseen", [5, 57, 90, 95])
def test_the_camera_reads_on_after_a_typed_card_that_it_does_not_see_at_all(unseen):
    table = ItoTable(cards=4).lay(5, 57, 90, 95).press("a")
    for number in table.rows["a"]:
        table.take(number).wait(1).enter(number) if number == unseen else table.flip(number)
    assert (table.result["teams"]["a"]["row"], table.warnings) == ([5, 57, 90, 95], [])


def test_an_unreadable_last_card_is_not_taken_for_a_row_gathered_up():
    table = ItoTable(cards=2).lay(5, 57).press("a").flip(5).flip_into_glare(57).wait(30)
    assert (table.type(57).result["success"], table.warnings) == (True, [])


def test_a_typed_card_stands_if_the_camera_reads_it_later():
    table = ItoTable(cards=3).lay(5, 57, 90).press("a").enter(6).flip(5).flip(57).flip(90)
    assert (table.result["teams"]["a"]["row"], table.warnings) == ([6, 57, 90], [])


def test_the_hourglass_button_opens_the_keypad_and_the_camera_or_back_closes_it():
    table = ItoTable(cards=3).lay(5, 9, 20).press("a")
    assert "Type a card" in table.screen
    assert "What is card 1?" in table.press("hourglass").screen
    assert (table.press("back").kiosk.menu, table.events("undone")) == (None, [])
    assert table.type(3).flip(5).kiosk.menu is None
    assert table.press("hourglass").choose("9", "OK").flip(20).result["teams"]["a"]["row"] == [5, 9, 20]


def test_typed_digits_are_replayed(tmp_path):
    path = tmp_path / "presses.csv"
    path.write_text(HEADER + "1,a,,\n" + "".join(press_line(2 + n, Digit(digit)) for n, digit in enumerate("5740")))
    replay, table = Replay(GAMES["kumo"], {"cards": 2}), ItoTable(None).lay(57, 40)
    replay.expect(read_presses(path))
    events = [event for step in range(70) for _, event in replay.see(table.wait(0.1).seen, step / 10)]
    assert events[-1].fields["teams"]["a"]["row"] == [57, 40]


def test_a_spare_face_that_becomes_readable_is_not_the_card_that_was_just_lifted():
    table = ItoTable(cards=2)
    table.unread = (Unread(Point(-400, 190), Cause.UNSURE),)
    table.lay(5, 57).press("a").take(5).wait(2).unread = ()
    assert table.put("spare", "ito/99", -400, 190).wait(2).flip(57).wait(2).events("revealed") == []
