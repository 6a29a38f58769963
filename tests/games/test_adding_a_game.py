from contextlib import closing

import pytest

from tablekit.engine.game import specs_of
from tablekit.engine.option import default_settings
from tablekit.engine.script import Lay, Piece, Script, Wait
from tablekit.games import GAMES
from tablekit.geometry import Point
from tablekit.kiosk.flow.kiosk import Kiosk
from tablekit.kiosk.pages.compose import page_of
from tablekit.kiosk.services import Services
from tablekit.runtime.session import Session
from tablekit.runtime.settings_sections import sections_for
from tablekit.sim.film import film, some_room
from tablekit.storage.history import open_history
from tablekit.ui.buttons import Button, Press
from tablekit.ui.catalogues import language
from tablekit.ui.drawing import texts_in
from tablekit.vision.watcher import Watcher
from testbed.story import SPECS, Story
from tests.games.toy_game import GAME

SCRIPT = Script((), (*(Lay(Piece(f"higher/{n}", Point(-290 + 60 * n, 0))) for n in (1, 3, 4)), Wait(1)))


def test_a_new_game_is_printed_seen_refereed_shown_and_stored_with_no_other_change(home):
    games = [GAME, *GAMES.values()]
    watcher = Watcher(specs_of(games))
    with closing(Session(games, home, seed=1)) as session:
        for _ in ("choose it", "start"):
            session.receive(Press(Button.A), 0)
        for frame, _ in film(GAME.deck, SCRIPT, some_room(0, 1.25)):
            session.receive(watcher.watch(frame), frame.at_s)
        assert "1, 3 and 4" in map(language().say, texts_in(page_of(session.kiosk, "", 9).drawing))
    with open_history(home.history) as history:
        assert [(game["game"], game["success"]) for game in history.games()] == [("higher", True)]


@pytest.fixture
def table(monkeypatch):
    for spec in GAME.deck.specs:
        monkeypatch.setitem(SPECS, spec.id, spec)
    story = Story(Kiosk([GAME], default_settings(sections_for([GAME])), Services()))
    return story.wait().press("a", "a")


def test_an_undone_move_is_not_made_again_while_its_card_lies_there(table):
    table.put(1, "higher/1", 0, 0).wait().put(3, "higher/3", 60, 0).wait().press("back").wait(3)
    assert (table.kiosk.play.match.state, table.events("undone")) == ((1,), [{"move": "lay"}])


def test_a_card_counts_only_once_it_has_been_put_down(table):
    table.put(2, "higher/2", 0, 0, is_moving=True).wait(0.1).take(2).wait()
    table.reach((0, 30)).put(4, "higher/4", 0, 0, height_mm=80).wait(5).take(4).uncover().wait()
    assert table.kiosk.play.match.state == ()


def test_with_no_camera_the_legal_moves_are_offered(table):
    table.has_camera = False
    table.wait().choose("2")
    assert [choice.label for choice in table.kiosk.menu.choices()] == ["1", "3", "4", "5"]
    assert table.choose("4", "3").events("result") == [{"success": False}]
