import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablekit.errors import IllegalMoveError
from tablekit.ui.catalogues import language
from testbed.ito_table import ItoTable


def test_after_an_undo_the_kit_waits_for_the_table_to_match():
    table = ItoTable(cards=2).lay(5, 9).press("a").flip(5).press("back").wait(3)
    assert len(table.revealed) == 1
    assert "Turn card 1 face down again" in table.screen
    assert "Turn over" not in table.screen
    assert table.flip(5).flip(5).revealed == [(5, False), (5, False)]


def test_a_card_can_be_corrected():
    table = ItoTable(cards=2).play_round(50, 9).table_menu("Correct a card", "9", "51 to 60", "59")
    assert (table.result["teams"]["a"]["row"], table.result["success"]) == ([50, 59], True)


def test_one_card_can_be_entered_while_the_camera_reads_the_rest():
    table = ItoTable(cards=2).lay(5, 9).press("a").table_menu("Enter the next card", "1 to 10", "5").flip(9)
    assert table.result["success"]


def test_a_whole_game_with_a_dead_camera():
    table = ItoTable(None)
    table.has_camera = False
    table.wait().press("a").choose("Players", "2", "Start").press("a", "a")
    table.choose("4", "7").choose("1", "0", "0")
    assert table.result["teams"]["a"]["row"] == [47, 100]
    assert "Choose a topic" in table.wait(2).press("a").screen


def test_a_camera_that_returns_picks_the_row_up():
    table = ItoTable(cards=3).lay(5, 9, 20).press("a").flip(5)
    table.has_camera = False
    table.wait(5).flip(9)
    table.has_camera = True
    assert (table.wait().flip(20).result["teams"]["a"]["row"], table.warnings) == ([5, 9, 20], [])


@pytest.mark.parametrize(
    "moves",
    [
        "reveal a 5",
        "lock b 2",
        "lock a 2; lock a 2",
        "lock a 2; reveal a 101",
        "lock a 2; reveal a 5; reveal a 5",
    ],
)
def test_illegal_moves_change_nothing(moves):
    match = ItoTable(cards=2).kiosk.play.match
    *legal, illegal = map(match.rules.parse, moves.split("; "))
    match.restore((str(move), 0) for move in legal)
    with pytest.raises(IllegalMoveError):
        match.play(illegal, 0)
    assert [step.move for step in match.steps] == legal


# Numbers that no count, slot or clock on screen can be mistaken for.
SECRETS = (73, 87, 91, 96)
DEEDS = st.tuples(st.sampled_from(["flip", "flip", "show", "a", "b", "back", "menu", "wait"]), st.sampled_from(SECRETS))


@settings(max_examples=60)
@given(st.sampled_from(["kumo", "niji"]), st.lists(DEEDS, max_size=14))
def test_no_view_event_or_move_holds_a_number_before_its_reveal(game, deeds):
    table = ItoTable(game, cards=2 if game == "niji" else 4).lay(*SECRETS[:2])
    table.lay(*SECRETS[2:], team="b" if game == "niji" else "a")
    for deed, number in deeds:
        if deed == "flip":
            table.flip(number)
        elif deed == "show":
            table.put("in a hand", f"ito/{number}", 300, 250).wait(1).take("in a hand")
        elif deed == "menu":
            table.table_menu("Describe the table").press("a")
        elif deed == "wait":
            table.wait(3)
        else:
            table.press(deed)
        play = table.kiosk.play
        told = [table.screen, *table.said, language().say(play.describe())]
        told += [str(event.fields) for _, event in table.log] + [str(step.move) for step in play.match.steps]
        revealed = {number for number, _ in table.revealed}
        assert set(map(int, re.findall(r"\d+", " ".join(told)))) & set(SECRETS) <= revealed
        assert not revealed or len(table.events("locked")) >= len(play.match.state.teams)
