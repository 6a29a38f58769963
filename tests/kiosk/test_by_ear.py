"""A player who cannot see the screen: buttons, cards and spoken lines alone."""

import pytest

from tablekit.installed import GAMES
from tablekit.ui.catalogues import language
from testbed.scripted import acted
from testbed.story import Story


def press_until_heard(table, button, words):
    for _ in range(16):
        if table.said and table.said[-1].startswith(words):
            return table
        table.press(button)
    raise AssertionError(f"never heard {words!r}: {table.said}")


def set_up_by_ear(table, game, values):
    press_until_heard(table, "b", f"{language().say(game.name)}.").press("a")
    assert table.said[-1].endswith("Start.")
    for option in (option for option in game.table_options if option.key in values):
        label, value = language().say(option.label), language().say(option.name_of(values[option.key]))
        press_until_heard(table, "b", f"{label}: ")
        if len(option.choices) > 4:
            table.press("a")
            press_until_heard(table.press("b"), "b", f"{value}.").press("a")
        else:
            press_until_heard(table, "a", f"{label}: {value}.")
    press_until_heard(table, "hourglass", "Start.").press("a")
    if "Choose a topic." in table.said[-1]:
        assert "1 means" in table.press("a").said[-2]


@pytest.mark.parametrize("game", GAMES.values(), ids=list(GAMES))
def test_each_game_from_the_title_to_the_result(game):
    values, script = game.simulation.script(1)
    table = Story().wait()
    set_up_by_ear(table, game, values)
    for _ in acted(table, script):
        if table.events("result"):
            break
    played = [
        event
        for _, event in table.log
        if event.name in ("laid", "locked", "revealed", "turn", "combo", "action", "result")
    ]
    assert (played[-1].name, table.warnings) == ("result", [])
    for event in played:
        assert str(event.fields.get("number", event.fields.get("player", ""))) in language().say(event.words)
