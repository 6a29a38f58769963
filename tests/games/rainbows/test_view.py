"""What is shown and spoken."""

import pytest

from tablekit.ui.catalogues import language
from tablekit.ui.drawing import Group, Text
from tablekit.ui.text_layout import lay_out
from testbed.rainbows_table import CORE, RAINBOW, RainbowsTable


def boxes(drawing):
    for shape in drawing:
        if isinstance(shape, Group):
            yield from boxes(shape.shapes)
        elif isinstance(shape, Text):
            yield shape


def test_the_whole_table_is_described():
    table = RainbowsTable(players=3).combo(*CORE).play("fog-skip-1").stop().choose("Player 3").lay("red-1")
    assert language().say(table.kiosk.play.describe()) == (
        "It is the turn of Player 1. Player 1 holds 5 cards. Player 1 has laid: Core. Player 2 holds 7 cards. "
        "Player 3 holds 7 cards. They will miss 1 turn. The top discard is Fog Skip. The pile is frozen. "
        "The draw pile has 73 cards. Laid so far: Red. Keep going: a combo counts once it is whole. Turn 1."
    )


def test_every_public_event_is_spoken():
    table = RainbowsTable().lift().combo(*CORE).lay("double-draw-1", "cloud-block-1").clear().discard("red-1")
    spoken = {event.name for _, event in table.log if event.words}
    assert spoken >= {"pile", "turn", "take", "combo", "action", "resolved", "discard"}
    assert "Player 1 plays Double Draw. Draw two more cards from the draw pile." in table.said


def test_an_action_stays_explained_while_players_do_what_it_says():
    table = RainbowsTable().play("wind-trade-1").wait(10)
    assert "Give a player one card" in table.screen
    assert "Give a player one card" not in table.press("a").screen


def test_the_unseen_draw_is_shown_apart_until_it_is_counted():
    table = RainbowsTable()
    assert "7+1" in table.screen
    assert "+1" not in table.lift().screen


def test_a_missing_discard_tile_is_asked_for():
    assert "Lay the Discard tile" in RainbowsTable(None, None).take("discard").wait().start("rainbows").screen


@pytest.mark.parametrize("is_calm", [False, True])
def test_nothing_moves_for_those_who_ask_for_less_motion(is_calm):
    table = RainbowsTable("rainbow-race")
    table.kiosk.change_settings("table", {"reduced_motion": is_calm})
    table.press("hourglass").lay(*RAINBOW)
    first = table.page
    assert (first.moving, first.drawing != table.wait(0.5).page.drawing) == (not is_calm, not is_calm)


@pytest.mark.parametrize("players", [2, 6])
def test_no_words_are_cut_short(players):
    table = RainbowsTable(players=players, first=None)
    pages = [
        table.page,
        table.discard("green-3").page,
        table.lay("storm-shuffle-1").page,
        table.clear().page,
        table.press("a").page,
        table.press(*"a" * players).page,
        table.press("a").lay(*RAINBOW[:4]).clear().page,
        table.lay("sun-1", "wild-1").page,
    ]
    texts = [(box, language().say(box.words)) for page in pages for box in boxes(page.drawing)]
    assert [text for box, text in texts if lay_out(box, text).clipped] == []
