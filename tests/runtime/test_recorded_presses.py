"""A replay asks for no topic and may have other menus, and must still make the moves that the live game made."""

import pytest

from tablekit.runtime.recorded_presses import as_recorded, replay
from tablekit.storage.presses import HEADER, press_line, read_presses
from tablekit.ui.buttons import Button, Chosen, Press
from tablekit.ui.menu import Choice, Menu
from testbed.ito_table import ItoTable


def moves_of(table):
    return [str(step.move) for step in table.kiosk.play.match.steps if step.move.kind != "topic"]


def recorded(live, buttons, path):
    lines = []
    for name in buttons.split():
        press = Press(Button.BACK, held=True) if name == "MENU" else Press(Button(name))
        lines += [press_line(1, kept) for kept in [as_recorded(press, live.kiosk)] if kept]
        live.press(press.button, held=press.held)
    path.write_text(HEADER + "".join(lines))
    return [press for _, press in read_presses(path)]


def replayed(table, presses):
    for press in presses:
        if isinstance(press, Chosen):
            replay(press, table.kiosk, table.now_s)
        else:
            table.press(press.button, held=press.held)
    return table


@pytest.mark.parametrize(
    ("buttons", "last_move"),
    [
        ("MENU b b a b a a", "players 3"),
        ("b a back a", "next"),
        ("a back back", "reveal a 9"),
        ("MENU hourglass hourglass a back back", "next"),
    ],
)
def test_presses_around_the_topic_question(buttons, last_move, tmp_path):
    live = ItoTable(is_replay=False, players=2).press("a").play_round(4, 9).clear()
    again = replayed(ItoTable(players=2, cards=2).play_round(4, 9).clear(), recorded(live, buttons, tmp_path / "p.csv"))
    assert moves_of(again) == moves_of(live) and moves_of(live)[-1] == last_move


def test_a_choice_means_the_same_when_its_menu_has_changed(tmp_path, monkeypatch):
    presses = recorded(ItoTable(players=2), "MENU b b a b a", tmp_path / "p.csv")
    assert presses[1:] == [Chosen("table", "Players"), Chosen("players", "3")]
    again = ItoTable(players=2)
    usual = again.kiosk.play.referee.corrections
    monkeypatch.setattr(again.kiosk.play.referee, "corrections", lambda: [Choice("New", lambda: None), *usual()])
    assert moves_of(replayed(again, presses)) == ["players 3"]


@pytest.mark.parametrize("buttons", ["hourglass a a", "hourglass hourglass a", "hourglass b b a", "hourglass a b a"])
def test_a_recording_replays_rightly_though_its_table_menu_has_no_call(buttons, tmp_path):
    live = ItoTable()
    live.kiosk.staff_call.is_offered = True
    again = replayed(ItoTable(), recorded(live, f"MENU {buttons}", tmp_path / "p.csv"))
    assert moves_of(again) == moves_of(live)


def test_a_secret_is_not_recorded():
    table = ItoTable(players=2)
    table.kiosk._open(Menu("pin", "PIN", lambda: [Choice("7", lambda: None)], is_secret=True))
    assert [as_recorded(Press(button), table.kiosk) for button in (Button.A, Button.B)] == [None, None]
