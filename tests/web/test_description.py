"""“Describe the table” is held to the screen, on every screen of a game that the gallery has."""

import re
from types import SimpleNamespace

from tablekit.ui.catalogues import language
from tablekit.ui.drawing import texts_in
from tablekit.web.kit.description import description
from testbed import gallery
from testbed.ito_table import ItoTable
from testbed.rainbows_table import RainbowsTable
from testbed.story import Story

say = language().say
# The same on every screen, or a picture's label that the description gives in other words.
FURNITURE = {"Test rig", "!", "A", "B", "hold for menu", "No camera", "0", "0A", "0B", "Draw or take", "Draw", "Play"}
FURNITURE |= {"Discard", "Thank you for playing, everyone!"}


def described(table):
    return " ".join(map(say, description(table.kiosk)))


def words_of(text):
    return set(re.findall("[a-z0-9]+", text.lower()))


def test_every_word_and_number_on_the_screen_is_in_the_description(monkeypatch):
    page_of = Story.page.fget
    monkeypatch.setattr(Story, "page", property(lambda table: SimpleNamespace(table=table, shown=page_of(table))))
    untold, checked = {}, 0
    for name, screen in gallery.screens():
        kiosk = screen.table.kiosk
        if kiosk.play and not kiosk.activity and kiosk.idle_timer.resets_in_s is None:
            texts = {say(words) for words in texts_in(screen.shown.drawing)} - FURNITURE
            checked += 1
            if missing := words_of(" ".join(texts)) - words_of(described(screen.table)):
                untold[name] = missing
    assert untold == {} and checked > 40


def test_it_tells_the_row_by_colour_the_hourglass_and_the_score():
    table = ItoTable("niji", is_replay=False, players=6).press("a")
    table.lay(55, crystal="blue").lay(56).lay(10, crystal="red").press("a").lay(3, team="b", crystal="green").wait(20)
    said = described(table)
    assert "From the zero tile: Blue, no crystal and Red." in said
    assert "Team B: 1 of 3 laid. From the zero tile: Green." in said
    assert "The hourglass has 40 seconds left." in said
    said = described(table.lay(4, 9, team="b").press("b").flip_all())
    assert "1 out, bonus 1, score 0. From the zero tile: Blue 55, 56 (a pair, bonus 1) and Red 10 (out)." in said
    assert "Team A has won 0, and team B 0." in said


def test_it_tells_a_waiting_question_and_a_warning_but_no_hidden_number():
    table = RainbowsTable(players=3).play("fog-skip-1").stop()
    assert table.question
    assert f"The table asks: {table.question} " in described(table)
    assert all(choice in described(table) for choice in table.offered)
    table = ItoTable(cards=2).lay(37, 83).flip(83, wait_s=3)
    assert table.warnings and table.said[-1] in described(table)
    assert not {"37", "83"} & words_of(described(table))
