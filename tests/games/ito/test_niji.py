import pytest

from tablekit.engine.event import Cue
from testbed.ito_table import ItoTable


def niji(a, b, cards=None, **values):
    return ItoTable("niji", cards=cards or len(a), **values).lay(*a).lay(*b, team="b")


def test_the_first_complete_flips_the_hourglass_and_the_second_stops_it():
    table = niji((10, 55, 56, 40), (90, 11, 20, 30)).press("hourglass", "b").wait(5).press("a")
    assert table.names[8:] == ["locked", "hourglass", "locked", "hourglass"]
    table.flip_all("b").flip_all("a")
    assert table.result["winner"] == "a"
    assert table.result["teams"] == {
        "a": {"row": [10, 55, 56, 40], "outs": 1, "bonus": 1, "score": 0},
        "b": {"row": [90, 11, 20, 30], "outs": 3, "bonus": 0, "score": 3},
    }
    assert "55 then 56: a pair!" in table.said
    assert table.warnings == []


def test_an_out_comes_with_a_prompt_to_shift_it():
    table = niji((50, 9, 70), (1, 3, 5)).press("a", "b").flip(50).flip(9)
    assert "Out! | 9 is below 50" in table.screen
    assert "Shift that card aside." in table.screen
    assert table.said[-1] == "Out! 9 is below 50. Shift that card aside."


def test_the_team_that_finished_first_reveals_first():
    table = niji((1, 5), (2, 6)).press("b", "a").flip_all("a")
    assert table.revealed == []
    assert [fields["team"] for fields in table.flip_all("b").events("revealed")] == ["b", "b", "a", "a"]
    assert table.result["winner"] is None


def test_nothing_is_revealed_while_the_other_team_is_laying():
    table = niji((57, 80), (2,)).press("a").flip(57).wait(2)
    assert (table.revealed, table.warnings) == ([], ["face-up"])


def test_facing_teams_run_opposite_ways():
    table = ItoTable("niji", cards=2).put("zero-b", "ito/zero-b", 400, 80, 180).lay(1, 5)
    table.put(30, "ito/back", 330, 80).put(20, "ito/back", 0, 80).wait().press("a", "b").flip(1, 5, 30, 20)
    assert table.result["teams"]["b"]["row"] == [30, 20]


def test_the_buzzer_marks_the_start_half_a_minute_the_last_ten_seconds_and_the_end():
    table = niji((1, 5), (2, 6)).press("a").wait(61)
    started_s = table.times("hourglass")[0]
    marks = [(round(at_s - started_s, 1), event.cue) for at_s, event in table.log if "sand" in (event.cue or "")]
    ticks = [(second, Cue.HOURGLASS_TICK) for second in range(50, 60)]
    assert marks == [(0, Cue.HOURGLASS_STARTS), (30, Cue.HOURGLASS_HALF), *ticks, (60, Cue.HOURGLASS_ENDS)]


def test_when_the_hourglass_runs_out_a_whole_row_locks_as_it_lies():
    table = niji((1, 5), (2, 6)).press("a").wait(61)
    assert table.times("locked")[1] - table.times("locked")[0] == pytest.approx(60, abs=0.1)


def test_five_seconds_of_grace_and_then_each_missing_card_is_an_out():
    table = niji((1, 5, 9), (2,)).press("a").wait(62).lay(30, team="b").wait(4)
    assert table.times("locked")[1] - table.times("locked")[0] == pytest.approx(65, abs=0.1)
    table.flip_all("a").flip_all("b")
    assert table.result["teams"]["b"] == {"row": [2, 30], "outs": 1, "bonus": 0, "score": 1}
    assert (table.result["winner"], table.warnings) == ("a", [])


def test_a_team_that_lays_nothing():
    table = niji((1, 5), ()).press("a").wait(66).flip_all("a")
    assert table.result["teams"]["b"] == {"row": [], "outs": 2, "bonus": 0, "score": 2}


def test_taking_the_first_complete_back_stops_the_hourglass():
    table = niji((1, 5), (2, 6)).press("a", "back").wait(70)
    assert [fields["state"] for fields in table.events("hourglass")] == ["started", "ended"]
    assert len(table.events("locked")) == 1


@pytest.mark.parametrize(
    ("rule", "row", "score"),
    [
        ({"score_below_zero": True}, (54, 55, 56), -2),
        ({"outs_may_pair": False}, (70, 55, 56), 2),
        ({}, (70, 55, 56), 1),
    ],
)
def test_house_rules(rule, row, score):
    table = niji(row, (1, 3, 5), **rule).press("a", "b").flip_all("a").flip_all("b")
    assert table.result["teams"]["a"]["score"] == score


def test_the_tally_runs_over_rounds():
    table = niji((1, 5), (6, 2)).press("a", "b").flip_all("a").flip_all("b").clear()
    assert "Round 2 · A 1 : 0 B" in table.screen


def test_with_uneven_teams_the_smaller_holds_extra_cards():
    table = ItoTable("niji", is_replay=False, players=5).press("a")
    assert "Team A | 0 of 3 laid" in table.screen
    assert "Team B | 0 of 3 laid" in table.screen
    assert "Team B: One player draws 2 cards, the others 1." in table.screen


def test_the_bonus_can_decide_the_winner():
    table = niji((55, 56, 40), (10, 30, 20)).press("a", "b").flip_all("a").flip_all("b")
    assert [score["outs"] for score in table.result["teams"].values()] == [1, 1]
    assert table.result["winner"] == "a"


def test_a_row_made_whole_in_the_grace_locks_when_the_grace_ends():
    table = niji((1, 5), (2,)).press("a").wait(61).lay(30, team="b").wait(5)
    assert table.times("locked")[1] - table.times("locked")[0] == pytest.approx(65, abs=0.1)
    assert table.flip_all("a").flip_all("b").result["teams"]["b"]["outs"] == 0


def test_a_card_still_under_its_hand_as_the_grace_ends_is_counted():
    table = niji((1, 5), (2,)).press("a").wait(64.5).cover(2).wait(1).lay(30, team="b").uncover().wait()
    assert table.events("locked")[1] == {"team": "b", "cards": 2}


def test_a_dead_camera_costs_the_late_team_no_outs():
    table = niji((1, 5), (2, 6)).press("a")
    table.has_camera = False
    assert table.wait(66).events("locked")[1] == {"team": "b", "cards": 2}


def test_a_players_own_button_counts_for_their_team():
    table = niji((1, 5), (2, 6), players=4, all_must_press=True).press("a", player=3).press("a", player=4)
    assert table.events("locked") == [{"team": "b", "cards": 2}]


def test_the_same_number_in_both_rows_gives_no_result():
    table = niji((1, 5), (2, 6)).press("a", "b").flip_all("a").flip(2).put(6, "ito/5", -282, 80).wait(4)
    assert (table.warnings, table.events("result")) == (["mixed-decks"], [])


def test_a_row_with_a_wide_gap_is_not_given_to_a_team_that_has_laid_nothing():
    table = ItoTable("niji", cards=3)
    for name, x, y in (("first", -185, 66), ("second", 126, 70), ("third", 277, 80)):
        table.put(name, "ito/back", x, y).wait()
    assert [event.fields for _, event in table.press("b").wait().log if event.name == "locked"] == [
        {"team": "b", "cards": 3}
    ]
