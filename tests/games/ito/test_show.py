"""The screens of a round, as they are read from across the table."""

from itertools import combinations, permutations

import numpy as np
import pytest

from tablekit.engine.event import Cue
from tablekit.engine.topic import Topic
from tablekit.games.ito.packs import ALL_TOPICS
from tablekit.games.ito.rules.moves import ChooseTopic
from tablekit.games.ito.rules.scoring import misplaced
from tablekit.topics.lists import as_csv, parse_list
from tablekit.ui.catalogues import language
from tablekit.ui.drawing import Group, Rect, Text
from tablekit.ui.palette import BAD
from tablekit.ui.text_layout import lay_out
from testbed.ito_table import ItoTable, with_no_camera

# The 7-inch panel is 87 mm high, and a capital is 0.7 of its size.
MM = 87 / 480 * 0.7


def shapes_in(drawing):
    for shape in drawing:
        yield shape
        yield from shapes_in(shape.shapes) if isinstance(shape, Group) else ()


def laid_out(table, words, code="en"):
    boxes = (shape for shape in shapes_in(table.page.drawing) if isinstance(shape, Text) and shape.words == words)
    return max((lay_out(box, language(code).say(words)) for box in boxes), key=lambda layout: layout.size)


def with_topic(topic, game="kumo", **settings):
    table = ItoTable(game, players=4, cards=4)
    table.kiosk.change_settings("table", settings)
    table.kiosk.play.referee.play(ChooseTopic(topic))
    return table


def title_sizes_mm(table, code):
    for topic in ALL_TOPICS:
        table.kiosk.play.referee.play(ChooseTopic(topic))
        yield laid_out(table, topic.title, code).size * MM


@pytest.mark.parametrize("code", ["en", "ja"])
def test_a_topics_capitals_are_seven_millimetres_high_and_large_text_never_shrinks_them(code):
    usual, large, argued = (with_topic(ALL_TOPICS[0], large_text=is_large) for is_large in (False, True, False))
    argued.with_guests("Mika").lay(5, crystal="red").with_clues("a pony")
    usual, large, argued = (np.array([*title_sizes_mm(table, code)]) for table in (usual, large, argued))
    assert usual.min() >= 7 and np.percentile(argued, 10) >= 7
    assert (large >= usual - 1e-6).all() and np.median(large / usual) > 1.1


@pytest.mark.parametrize("number", [7, 100])
def test_a_called_number_is_35_millimetres_high_with_or_without_a_camera(number):
    usual, large = (
        with_topic(None, large_text=each).lay(number, 2, 3, 4).press("a").flip(number) for each in (False, True)
    )
    typed = with_no_camera("kumo").press("a").enter(number)
    usual, large, typed = (laid_out(table, str(number)).size * MM for table in (usual, large, typed))
    assert min(usual, typed) >= 35 and large > usual


@pytest.mark.parametrize("text", ["W" * 200, "word " * 40, "語" * 200])
def test_no_topic_is_cut_off(text):
    table = with_topic(Topic(text, "l" + text[:99], "h" + text[:99]), "niji", both_sides=True)
    table.lay(1, 2, 3, 4).press("a")
    assert not any(laid_out(table, words).clipped for words in (text, "l" + text[:99], "h" + text[:99]))


def test_the_cards_out_of_place_are_the_fewest_that_would_have_to_move():
    for row in permutations(range(1, 6)):
        rises = [set(kept) for size in range(6) for kept in combinations(row, size) if [*kept] == sorted(kept)]
        assert misplaced(row) == {*row} - set.intersection(*(kept for kept in rises if len(kept) == len(rises[-1])))


def test_the_verdict_waits_for_the_last_card_and_then_marks_the_one_that_was_out_of_place():
    table = ItoTable(cards=4).lay(90, 12, 20, 30).press("a").flip(90)
    assert "10 numbers left" in table.screen
    calm = table.page.background
    assert table.flip(12).page.background != calm
    assert "Not this time" not in table.flip(20).flip(30).screen and "won" not in table.screen
    assert "Not this time" in table.wait(1.5).screen
    cards = (shape.shapes for shape in shapes_in(table.page.drawing) if isinstance(shape, Group) and shape.shapes)
    assert [card[1].words for card in cards if isinstance(card[0], Rect) and card[0].fill == BAD] == ["90"]
    cues = [event.cue for _, event in table.log if event.cue]
    assert cues[-3:] == [Cue.OUT, Cue.DRUM_ROLL, Cue.LOST]


def test_a_lost_round_stops_saying_in_order_and_the_show_delays_no_card():
    table = ItoTable(cards=4).lay(50, 12, 60, 70).press("a").flip(50).flip(12).flip(60, wait_s=0.3)
    assert table.said[-1] == "60." and "In order" not in table.screen and "| 60 |" in table.screen


def test_with_less_motion_nothing_moves():
    table = with_topic(None, reduced_motion=True).lay(1, 2, 3, 4).press("a")
    for number in (1, 2, 3, 4):
        assert not table.flip(number, wait_s=0.3).page.moving
    assert not any(table.wait(0.3).page.moving for _ in range(15))


def test_a_flat_screen_faces_both_sides_and_a_mixed_table_has_both_languages():
    screen = with_topic(ALL_TOPICS[6], both_sides=True, second_language="ja").screen
    assert [screen.count(language(code).say(ALL_TOPICS[6].title)) for code in ("en", "ja")] == [2, 2]


@pytest.mark.parametrize(
    "headings", ["topic_ja,low_ja,high_ja", "Topic (JA),Low (JA),High (JA)", "お題,1の意味,100の意味"]
)
def test_a_cafes_pack_may_hold_two_languages(headings):
    found = parse_list(
        f"topic,low,high,{headings}\nSoups,thin,thick,スープ,うすい,こい\nTea,weak,strong,,,".encode(), "x.csv"
    )
    soups, tea = parse_list(as_csv(found.topics), "stored.csv").topics
    resumed = ChooseTopic.from_words(ChooseTopic(soups).to_words()).topic
    assert (found.notes, language("ja").say(resumed.high)) == ((), "こい")
    assert "Soups | スープ" in with_topic(soups, second_language="ja").screen
    assert with_topic(tea, second_language="ja").screen.count("Tea") == 1
