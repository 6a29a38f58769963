"""What the kit adds to an evening: the show after a round, the tally, people who come and go, and topic packs."""

import pytest

from tablekit.decks.ito.topics import TOPICS
from tablekit.engine.event import Cue
from tablekit.engine.match import SavedMatch
from tablekit.engine.topic import Topic, TopicPack
from tablekit.games.ito.packs import ALL_TOPICS, PACKS
from tablekit.games.ito.rules.moves import ChooseTopic
from tablekit.ui.catalogues import language
from tablekit.ui.drawing import Group, texts_in
from tablekit.ui.stage import Space
from testbed.ito_table import ItoTable, with_no_camera

COLOURS = ("red", "blue", "green", "yellow", "violet", "orange")


def played(table, *numbers):
    for number, colour in zip(numbers, COLOURS, strict=False):
        table.lay(number, crystal=colour)
    return table.press("a").flip_all()


def numbers_on_screen(table):
    """In reading order."""
    cards = (shape for shape in table.kiosk.play.view().layout(Space(330)) if isinstance(shape, Group))
    found = [
        (round(card.y, -2), card.x, text) for card in cards for text in texts_in(card.shapes) if str(text).isdigit()
    ]
    return [int(text) for *_, text in sorted(found) if text != "0"]


def cues(table):
    return [event.cue for _, event in table.log]


@pytest.mark.parametrize("is_calm", [False, True])
def test_the_cards_slide_into_their_true_order_and_the_kit_says_who_was_furthest_off(is_calm):
    table = ItoTable("kumo", cards=5)
    table.kiosk.change_settings("table", {"reduced_motion": is_calm})
    played(table, 30, 55, 57, 12, 90).wait(2)
    assert numbers_on_screen(table) == [30, 55, 57, 12, 90]
    assert table.wait(2.5).kiosk.play.view().moving is not is_calm
    assert numbers_on_screen(table.wait(2)) == [12, 30, 55, 57, 90]
    calls = "Furthest off: Yellow 12, by 3 places. Closest: Blue 55 and Green 57."
    assert calls in table.said[-1] and calls in table.screen


def test_two_cards_that_changed_places_are_both_named_and_a_row_of_two_has_no_closest_pair():
    assert ItoTable("kumo", cards=2).play_round(42, 17).said[-1] == "Furthest off: 42 and 17, by 1 place."


def test_a_row_that_runs_on_from_the_second_tile_is_sorted_as_one():
    table = ItoTable("kumo", cards=16).lay(*range(2, 17)).lay(1, team="b").press("a").flip_all().flip_all("b").wait(6)
    assert numbers_on_screen(table) == list(range(1, 17))


@pytest.mark.parametrize(
    ("row", "words", "cue"),
    [
        ((10, 56, 55, 70), "Missed by one", Cue.MISSED_BY_ONE),
        ((10, 55, 70), "A perfect row", Cue.PERFECT),
        (range(10, 90, 10), "All 8 in order", Cue.LONG_ROW),
        ((10, 57, 55, 70), None, None),
        ((56, 55, 20), None, None),
    ],
)
def test_a_rare_ending_has_its_own_moment_on_screen_in_speech_and_on_the_buzzer(row, words, cue):
    table = ItoTable("kumo", cards=len(row)).play_round(*row).wait(2)
    assert {Cue.MISSED_BY_ONE, Cue.PERFECT, Cue.LONG_ROW} & set(cues(table)) == {cue} - {None}
    assert words is None or (words in table.screen and words in " ".join(table.said))


def test_the_evening_adds_up_over_modes_and_ends_when_the_table_says_so():
    table = ItoTable("kumo", is_replay=False, players=3)
    for topic, row in ((1, (10, 20, 30)), (2, (5, 60, 61)), (6, (90, 40, 20))):
        table.kiosk.play.referee.play(ChooseTopic(TOPICS[topic]))
        table.wait().play_round(*row).clear()
    table.table_menu("Quit", "Yes").press("a", "b", "a")
    assert "Level-Up" in table.screen and "Players | 3" in table.screen.replace("3 | Players", "Players | 3")
    table.press("a").choose("We have our own").play_round(3, 50, 99).press("back").wait().press("a").wait()
    table.table_menu("Quit", "Yes")
    for fact in ("3 of 4", "2 in a row", "60 and 61", "Pizza toppings"):
        assert fact in table.screen and fact in table.said[-1]
    table.press("b").clear().press("a", "a").choose("We have our own").play_round(1, 9, 5).table_menu("Quit", "Yes")
    assert "0 of 1" in table.screen


def test_players_join_from_the_table_menu_and_leave_by_accepting_the_row():
    table = ItoTable("kumo", is_replay=False, players=3).choose("We have our own").play_round(10, 20, 30)
    table.table_menu("Players", "5").clear().choose("We have our own")
    assert "0 of 5 laid" in table.screen
    table.lay(1, 2, 4, 8).press("a").wait(1).press("a").wait()
    assert "Now there are 4 players." in table.said[-1]
    assert table.flip_all().result["players"] == 4
    assert "0 of 4 laid" in table.clear().choose("We have our own").screen
    table.table_menu("Quit", "Yes").press("a", "b", "b", "a", "a")
    assert (table.kiosk.play.game.id, table.kiosk.play.match.state.players) == ("niji", 4)


def test_a_row_that_is_locked_anyway_changes_no_later_round():
    table = ItoTable("kumo", cards=3).lay(1, 2).table_menu("Lock the row", "2 cards").flip_all().clear()
    assert "0 of 3 laid" in table.screen


def test_teams_that_both_grow_get_longer_rows():
    table = ItoTable("niji", is_replay=False, players=4).choose("We have our own").lay(1, 2, 3).lay(7, 8, 9, team="b")
    table.press("a").wait(1).press("a").wait().press("b").wait(1).press("b").wait().flip_all().flip_all("b").clear()
    assert (table.kiosk.play.match.state.players, table.kiosk.play.match.state.cards_due) == (6, 3)


def test_level_up_calls_players_by_their_colours_and_offers_the_next_level():
    table = played(ItoTable("level-up", is_replay=False, players=3).choose("We have our own"), 10, 20, 30)
    assert "Next level" in table.screen
    assert "Red draws 2 cards, the others 1." in table.clear().choose("We have our own").screen
    table.play_round(1, 2, 3, 4).clear().choose("We have our own")
    assert "2 players draw 2 cards, the others 1." in table.screen


def test_small_teams_are_offered_a_longer_row_for_that_match_alone():
    table = ItoTable(None).press("b", "b", "a").choose("Start with 2 cards each")
    assert (table.kiosk.play.match.state.cards_due, table.kiosk.settings["ito"]["hand"]) == (4, 1)


def offered(table):
    return {choice.label for _ in range(30) for choice in table.choose("Other topics").kiosk.menu.choices()[:-2]}


def test_a_table_chooses_among_the_packs_that_staff_have_left_on():
    table = ItoTable(None)
    cakes = TopicPack("cakes.csv", "cakes", tuple(Topic(f"Cake {n}", "", "") for n in range(4)))
    table.kiosk.owner_packs = (cakes,)
    table.press("back").choose("Staff", "Which topic packs", "Work", "Playful").press("back", "back", "back")
    assert table.kiosk.own_settings["table"]["packs_off"] == "grown-up/playful"
    table.press("a").choose("Topics")
    assert "Work" not in table.screen
    table.choose("Films", "The people", "cakes")
    assert table.said[-2] == "Keep at least one pack."
    assert offered(table.choose("Done", "Start")) == {topic.title for topic in cakes.topics}


def test_the_new_packs_are_whole_and_each_topic_is_stored_by_a_place_that_never_changes():
    assert [len(pack.topics) for pack in PACKS] == [120, 60, 60, 60]
    assert len({topic.title for topic in ALL_TOPICS}) == 300
    titles = [ChooseTopic.from_words([place]).topic.title.id for place in ("120", "121", "181", "300")]
    assert titles == ["Ways to end a party", "Movie villains", "Places for a first date", "Reasons for us to celebrate"]


def test_a_row_that_is_gathered_up_unfinished_has_not_missed_by_one():
    table = ItoTable("kumo", cards=5).lay(56, 55, 3, 2, 1).press("a").flip(56).flip(55).wait(2).clear().wait(15)
    assert table.result["success"] is False
    assert Cue.MISSED_BY_ONE not in cues(table)


def test_two_teams_with_the_same_moment_are_both_named():
    table = ItoTable("niji", cards=2).lay(1, 5).lay(7, 9, team="b").press("b", "a").flip_all("b").flip_all()
    assert "Team A and Team B: A perfect row!" in table.said and "Team A and Team B" in table.wait(2).screen


def test_the_closest_pair_may_be_in_a_row_that_the_hourglass_cut_short():
    table = ItoTable("niji", cards=3, hourglass_s=15).lay(1, 5, 20).lay(40, 41, team="b").press("a").wait(22)
    assert table.flip_all().flip_all("b").said[-1] == "Closest: 40 and 41."


def test_the_show_starts_with_the_last_call_even_if_that_card_was_not_laid():
    table = with_no_camera("niji", players=4, hourglass_s=15).press("a").wait(21).enter(42, 17, 60).wait(6)
    assert "As you laid them" in table.choose("Not laid").screen
    assert "In their true order" in table.wait(5).screen


def test_a_change_of_players_forgets_who_had_pressed_complete():
    table = ItoTable("kumo", players=4, cards=4, all_must_press=True).lay(1, 2).press("a", "a", "a")
    assert table.table_menu("Players", "2").press("a").said[-1] == "1 player to go."
    assert table.press("a").events("locked") == [{"team": "a", "cards": 2}]


def test_a_change_of_players_ends_a_refusal_for_the_old_count():
    table = ItoTable("kumo", players=4, cards=4).lay(1, 2, 3).press("a").wait(1)
    assert "Not yet" in table.screen
    assert "Not yet" not in table.table_menu("Players", "3").screen


def test_a_row_that_was_whole_before_a_player_joined_is_not_completed_by_turning_it():
    table = ItoTable("kumo", players=3, cards=3).lay(1, 2, 3).table_menu("Players", "4").flip(1).wait(3)
    assert (table.events("locked"), table.warnings) == ([], ["face-up"])


def test_an_accepted_row_that_is_completed_again_still_changes_the_players():
    table = ItoTable("kumo", players=3, cards=3).lay(1, 2, 3, 4).press("a").wait(1).press("a").wait()
    table.lay(5).wait(3).press("a").wait(1)
    assert table.flip_all().result["players"] == 5
    assert "0 of 5 laid" in table.clear().screen


def with_only_this_pack(*titles):
    table = ItoTable(None)
    table.kiosk.change_settings("table", {"packs_off": "/".join(pack.id for pack in PACKS)})
    table.kiosk.owner_packs = (TopicPack("cakes.csv", "cakes", tuple(Topic(title, "", "") for title in titles)),)
    return table.start("kumo", is_replay=False, players=2)


def labels(table):
    return [language().say(choice.label) for choice in table.kiosk.menu.choices()]


@pytest.mark.parametrize("titles", [(), ("Tarts",), ("Buns", "Pies", "Tarts")])
def test_other_topics_are_offered_only_if_there_are_any(titles):
    table = with_only_this_pack(*titles)
    assert sorted(labels(table)) == [*titles, "We have our own"]
    assert ("Other topics" in labels(table.put("card", "ito/topic-4", 300, 250).wait())) is bool(titles)


@pytest.mark.parametrize("size", [2, 4, 5])
def test_a_small_pack_is_played_through_before_any_topic_comes_first_again(size):
    table, firsts = with_only_this_pack(*(f"Cake {n}" for n in range(size))), []
    for _ in range(2 * size):
        firsts.append(labels(table)[0])
        table.press("a").table_menu("Deal this round").wait()
    assert len(set(firsts[:size])) == len(set(firsts[size:])) == size


def test_a_resumed_game_keeps_its_players_its_tally_and_its_played_topics():
    before = with_only_this_pack(*(f"Cake {n}" for n in range(4)))
    played_topic = labels(before)[0]
    match = before.press("a").play_round(1, 2).table_menu("Players", "3").kiosk.play.match
    table = with_only_this_pack(*(f"Cake {n}" for n in range(4)))
    table.kiosk.resume(SavedMatch(match.setup, tuple((str(step.move), step.at_s) for step in match.steps), 60), 1)
    assert played_topic not in labels(table.wait())
    assert "won 1 of 1" in table.press("a").screen and "0 of 3 laid" in table.screen


def test_the_tally_follows_undo_and_corrections_and_outlasts_another_game():
    table = with_no_camera("kumo", players=2).press("a").enter(10, 20)
    assert "won 1 of 1" in table.wait(2).screen
    assert "won" not in table.press("back").screen
    assert "won 0 of 1" in table.enter(5).wait(2).screen
    assert "won 1 of 1" in table.table_menu("Correct a card", "5").type(50).screen
    table.table_menu("Quit", "Yes").press("a").start("rainbows", is_replay=False).table_menu("Quit", "Yes")
    assert "won 1 of 1" in table.start("level-up", is_replay=False).press("a").screen


@pytest.mark.parametrize("place", ["game", "recap", "title"])
def test_a_table_that_is_left_alone_starts_a_new_evening(place):
    table = with_no_camera("kumo", players=2).press("a").enter(10, 20)
    if place != "game":
        table.table_menu("Quit", "Yes").press(*["a"] * (place == "title"))
    table.now_s += 15 * 60
    assert "won" not in table.wait(31).start("kumo", is_replay=False).press("a").screen
