from dataclasses import replace

from tablekit.decks.plain import plain_deck
from tablekit.engine.event import REPEAT
from tablekit.engine.game import Booklet
from tablekit.geometry import Point
from tablekit.kiosk.activities.deck_check import DeckCheck
from tablekit.storage.pin import Pin
from tablekit.table.table import Placed, Table
from tablekit.ui.buttons import Button
from tablekit.ui.catalogues import language
from testbed.ito_table import ItoTable
from testbed.story import new_kiosk


def test_from_the_title_to_play_in_three_presses():
    assert "0 of 4 laid" in ItoTable(None).press("a", "a", "a").screen


def test_the_idle_title_stays_where_it_was_left_and_says_nothing():
    table = ItoTable(None).press("b")
    said = table.said
    assert (table.wait(100).kiosk.title.game.id, table.said) == ("level-up", said)


def test_an_idle_table_resets_after_a_warning_that_any_press_answers():
    table = ItoTable(is_replay=False).press("a")
    table.kiosk.change_settings("table", {"idle_minutes": 1})
    assert "Is anyone there?" in table.wait(35).screen
    assert "0 of 4 laid" in table.press("back").screen
    assert table.wait(25).lay(5).wait(55).kiosk.play
    assert table.wait(6).kiosk.play is None


def test_a_jump_of_the_clock_gives_the_whole_warning():
    table = ItoTable(is_replay=False).press("a")
    table.now_s += 86_400
    assert "resets in 29 seconds" in table.wait(1.5).screen


def test_touch_works_choices_and_buttons():
    table = ItoTable(None)
    for at in (Point(680, 230), Point(400, 130)):
        table.kiosk.pick(table.page.target_at(at), table.now_s)
    assert table.kiosk.play.game.id == "level-up"
    assert [table.page.target_at(Point(x, 450)) for x in (100, 300, 500, 700)] == ["back", "hourglass", "b", "a"]


def test_a_held_hourglass_repeats_the_last_line():
    table = ItoTable(cards=2).lay(5).press("hourglass", held=True)
    assert (table.names[-1], table.said[-1]) == (REPEAT, "1 of 2 laid")


def test_the_table_menu_describes_the_table():
    table = ItoTable(cards=3).lay(50, 9, 70).press("a").flip(50, 9).table_menu("Describe")
    assert "2 of 3 turned over, with 1 out. From the zero tile: 50, 9 (out) and face down." in table.said[-1]


def at_the_pin_pad(home):
    pin = Pin(home.pin, lambda: table.now_s)
    pin.set("2468")
    table = ItoTable(None, kiosk=new_kiosk(pin=pin))
    return table.press("back").choose("Staff")


def test_the_staff_menu_needs_the_pin_and_guessing_is_slowed(home):
    table = at_the_pin_pad(home)
    assert "That is not the PIN." in table.choose(*"1111", "OK").screen
    assert "Too many tries" in table.choose("OK", "OK").screen
    assert "Quiet mode" not in table.choose(*"2468", "OK").screen
    assert "Quiet mode" in table.wait(6).choose(*"2468", "OK").screen
    assert "2468" not in home.pin.read_text()
    assert not {"2.", "4.", "6.", "8."} & set(table.said)


def test_an_open_staff_menu_is_not_left_for_the_next_guest(home):
    assert at_the_pin_pad(home).choose(*"2468", "OK").wait(125).kiosk.menu is None


def test_nor_is_one_that_lies_under_calibration(home):
    table = at_the_pin_pad(home).choose(*"2468", "OK", "Calibration").wait(125)
    assert table.kiosk.activity
    assert table.press("back").kiosk.menu is None


def test_a_public_kit_with_no_pin_keeps_the_staff_menu_shut():
    table = ItoTable(None, kiosk=new_kiosk(is_public=True))
    assert "No PIN is set" in table.press("back").choose("Staff").screen


def test_staff_switch_games_off_and_shut_down():
    calls = []
    table = ItoTable(None, kiosk=new_kiosk(shut_down=lambda: calls.append("off")))
    table.press("back").choose("Staff", "Which games", "Kumo no Ito").press("back").choose("Shut down", "Yes")
    assert (calls, "Kumo no Ito" in table.screen) == (["off"], False)


def test_the_deck_check_names_the_missing_and_the_doubled():
    table = ItoTable(None).press("back").choose("Staff", "Deck check", "ito: number")
    for batch in ([*range(1, 51)], [*range(53, 101), 7]):
        table.cards.clear()
        for place, number in enumerate(batch):
            table.put(place, f"ito/{number}", 50 * (place % 10), 70 * (place // 10))
        table.wait().press("a", "a")
    assert "98 of 100 found" in table.screen
    assert "Missing: 51 and 52. Doubled: 7." in table.screen


def test_corrections_close_when_the_game_moves_on_but_settings_stay_open():
    table = ItoTable(cards=3).lay(5, 9, 20).press("a").table_menu("Enter the next card")
    assert table.flip(5).kiosk.menu is None
    assert table.table_menu("Settings").flip(9).kiosk.menu.menu.id == "settings"


def test_a_menu_labels_each_button_with_what_it_does_there():
    table = ItoTable(cards=2).lay(5, 9).press("a").table_menu("Describe the table")
    assert table.page.live_buttons == {"a", "back"}
    table.press("a").has_camera = False
    assert "What is card 1?" in table.wait().screen
    assert "Undo" in table.screen
    assert table.press("back").events("undone") == [{"move": "lock"}]


def test_the_deck_check_names_a_card_whose_id_has_no_deck():
    deck = plain_deck("court", "Court", "CT", {1: "Ace", 2: "King"})
    specs = tuple(replace(spec, id=name) for spec, name in zip(deck.specs, ("ace", "king"), strict=False))
    check = DeckCheck(replace(deck, specs=specs), Booklet("cards", "Cards", ("ace", "king")), lambda missing: None)
    check.table = Table((Placed(1, specs[0], Point(0, 0), 0, 0, False, None),))
    check.press(Button.A)
    assert "Missing: king." in language().say(check.spoken())
