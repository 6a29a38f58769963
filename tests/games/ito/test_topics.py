import re
from collections import Counter

from tablekit.decks.ito.deck import DECK
from tablekit.decks.ito.topics import TOPICS, on_card
from tablekit.engine.topic import Topic, TopicPack
from tablekit.ui.catalogues import language
from testbed.ito_table import ItoTable

say = language().say


def offered(table):
    return [say(choice.label) for choice in table.kiosk.menu.choices() if choice.detail]


def test_120_different_topics_six_to_a_card():
    assert len({topic.title for topic in TOPICS}) == 120
    assert [topic for number in range(1, 21) for topic in on_card(number)] == list(TOPICS)


def test_a_topic_card_shown_anywhere_lists_its_topics_and_the_choice_stays_on_screen():
    table = ItoTable(is_replay=False, players=2).put("card", "ito/topic-4", 300, 250).wait()
    assert offered(table) == [say(topic.title) for topic in on_card(4)]
    table.choose("Hiding places").lay(1, 2)
    assert "Hiding places | 1 | found at once | never found | 100" in table.screen
    assert "Hiding places" in table.press("a").flip(1).screen


def test_the_kit_draws_no_topic_twice_in_a_sitting():
    table, played = ItoTable(is_replay=False, players=2), []
    for _ in range(100):
        played.append(offered(table)[0])
        table.press("a").table_menu("Deal this round").wait()
    assert len(set(played)) == 100


def test_an_owners_topic_is_offered_and_stays_text():
    table = ItoTable(None)
    table.kiosk.owner_packs = (TopicPack("cakes.csv", "cakes", (Topic('{n} "cakes"  %s', "dry", "moist"),)),)
    table.start("kumo", is_replay=False)
    for _ in range(101):
        if '{n} "cakes"  %s' in offered(table):
            break
        table.choose("Other topics")
    assert '{n} "cakes"  %s | 1 | dry' in table.choose("{n}").screen


def test_players_who_just_start_laying_are_not_held_up_by_the_topic():
    table = ItoTable(is_replay=False, players=2).wait(2).play_round(1, 2)
    assert table.result["success"]


def test_a_recording_asks_for_no_topic():
    assert ItoTable(cards=2).put("card", "ito/topic-4", 300, 250).wait().play_round(1, 2).result["success"]


def test_the_oath_card_brings_up_the_promise_for_a_while():
    table = ItoTable(is_replay=False).put("oath", "ito/oath", 300, 250).wait()
    assert "We will not show our cards." in table.screen
    assert "Choose a topic" in table.wait(11).screen


def test_button_a_gives_the_promise_and_is_no_complete():
    table = ItoTable(is_replay=False).put("oath", "ito/oath", 300, 250).wait()
    assert "We promise" in table.screen
    assert "Choose a topic" in table.press("a").wait(1).screen
    assert table.warnings == []


def test_an_oath_card_left_in_view_does_not_swallow_complete():
    assert ItoTable(cards=2).put("oath", "ito/oath", 300, 250).play_round(1, 2).result["success"]


def test_the_box_holds_what_the_published_one_does():
    printed = Counter(re.sub(r"\d+|(?<=-)[a-z]+$", "", key) for booklet in DECK.booklets for key in booklet.print_ids)
    assert printed == {"ito/": 100, "ito/zero-": 2, "ito/topic-": 20, "ito/frame": 1, "ito/crystal-": 28, "ito/oath": 1}
