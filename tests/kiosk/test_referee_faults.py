import pytest

from tablekit.engine.event import event_json
from tablekit.games.ito.referee.referee import ItoReferee
from testbed.ito_table import ItoTable
from testbed.story import new_kiosk


def broken(*_):
    raise ZeroDivisionError


@pytest.mark.parametrize("method", ["watch", "keep_time", "pressed", "question", "facts"])
def test_a_referee_that_has_a_fault_is_built_again_and_the_round_goes_on(method):
    logged = []
    table = ItoTable(kiosk=new_kiosk(log_fault=logged.append), cards=3).lay(4, 9, 20).press("a").flip(4)
    setattr(table.kiosk.play.referee, method, broken)
    assert "4" in table.press("b").screen
    table.wait(1).flip(9).flip(20)
    assert [type(fault) for fault in logged] == [ZeroDivisionError]
    assert (table.warnings, table.result["teams"]["a"]["row"]) == (["referee-fault"], [4, 9, 20])


def test_a_fault_in_every_frame_leaves_the_buttons_to_finish_the_round(monkeypatch):
    table = ItoTable(kiosk=new_kiosk(log_fault=lambda fault: None), cards=2).lay(4, 9).press("a")
    monkeypatch.setattr(ItoReferee, "watch", broken)
    table.wait(1).enter(14, 29)
    assert (table.warnings, table.result["teams"]["a"]["row"]) == (["referee-fault"], [14, 29])


def test_a_question_is_an_event_as_it_opens_and_as_it_closes():
    table = ItoTable(is_replay=False, players=2).press("a")
    assert [event_json(0, event) for _, event in table.log if event.name == "question"] == [
        {"t": 0, "event": "question", "id": "topic-1", "text": "Choose a topic"},
        {"t": 0, "event": "question", "id": "", "text": ""},
    ]


@pytest.mark.parametrize("button", ["a", "b", "hourglass"])
def test_a_press_that_changes_nothing_is_told_how_things_stand(button):
    table = ItoTable("niji", cards=1, players=4).lay(4).press("a").lay(9, team="b").press("b").wait(1)
    table.kiosk.play.referee.keypad, heard = lambda: None, len(table.said)
    assert len(table.press(button).said) == heard + 1
