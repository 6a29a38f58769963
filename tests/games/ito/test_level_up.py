import pytest

from tablekit.installed import GAMES
from testbed.ito_table import ItoTable


def test_each_success_adds_a_card_and_a_failure_ends_the_streak():
    table = ItoTable("level-up", cards=2).play_round(1, 2).clear().play_round(3, 4, 5).clear()
    assert "Level 3" in table.screen
    table.play_round(9, 8, 20, 30).clear()
    results = [(fields["level"], fields["success"], fields["streak"]) for fields in table.events("result")]
    assert results == [(1, True, 1), (2, True, 2), (3, False, 2)]
    assert "0 of 2 laid" in table.screen
    assert "Level 1 · record 2" in table.screen


def test_the_kit_says_who_draws_how_many():
    table = ItoTable("level-up", is_replay=False, players=3).press("a")
    assert "Everyone draws 1 card." in table.screen
    table.play_round(1, 2, 3).clear().press("a")
    assert "One player draws 2 cards, the others 1." in table.screen


def test_the_house_rule_that_gives_every_player_a_card():
    table = ItoTable("level-up", players=2, cards=2, level_up_each=True).play_round(1, 2).clear()
    assert "0 of 4 laid" in table.screen


def test_a_row_of_30_goes_on_from_zero_b_and_wins():
    table = ItoTable("level-up", cards=30).take("zero-b").wait(3)
    assert "Lay zero tile B" in table.screen
    table.put("zero-b", "ito/zero-b", -400, 80).lay(*range(1, 16)).lay(*range(16, 31), team="b")
    table.press("a").flip_all("a").flip_all("b")
    assert table.result["teams"]["a"]["row"] == list(range(1, 31))
    assert "You have won Level-Up" in table.wait(2).screen


def test_a_short_row_ignores_zero_b():
    assert "1 of 2 laid" in ItoTable(cards=2).lay(1).lay(2, team="b").screen


def test_set_up_refuses_more_than_the_table_takes():
    table = ItoTable(None).press("a").choose("Players", "11", "Cards each", "Cards each")
    assert "That makes 33 cards, and a table takes 30." in table.screen
    assert table.choose("Cannot start").kiosk.play is None


def test_niji_needs_two_a_team_and_a_row_takes_15():
    table = ItoTable(None).press("b", "b", "a").choose("Players")
    assert [choice.label for choice in table.kiosk.menu.choices()] == [str(n) for n in range(4, 15)]
    assert "a row takes 15" in table.choose("11", "Cards each", "Cards each").screen


@pytest.mark.parametrize(
    ("game", "cards", "fits"), [("kumo", 30, True), ("kumo", 31, False), ("niji", 15, True), ("niji", 16, False)]
)
def test_a_row_takes_15_cards_and_a_table_30(game, cards, fits):
    assert (GAMES[game].objection({"cards": cards}) is None) == fits


@pytest.mark.parametrize(("cards", "warnings"), [(15, []), (16, ["no-tile"])])
def test_zero_b_is_asked_for_from_the_sixteenth_card(cards, warnings):
    assert ItoTable(cards=cards).take("zero-b").wait(3).warnings == warnings


def test_the_last_level_is_the_last_that_fits_and_then_the_streak_starts_again():
    table = ItoTable("level-up", players=14, cards=17, level_up_each=True)
    table.lay(*range(1, 16)).lay(16, 17, team="b").press("a").flip_all("a").flip_all("b")
    assert "You have won Level-Up" in table.wait(2).screen
    assert "0 of 17 laid" in table.clear().screen


def test_the_next_level_starts_though_the_row_was_never_seen_empty():
    table = ItoTable("level-up", cards=2).play_round(1, 2).take(1, 2)
    for place in range(3):
        table.put(place, "ito/back", -330 + 60 * place, -80)
    assert table.wait(1).press("a").events("locked")[-1] == {"team": "a", "cards": 3}
