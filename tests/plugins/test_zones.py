"""A game of two zones, with a move that the camera may miss."""

import pytest

from tablekit import api
from tablekit.engine.zoned.assembly import as_game
from tablekit.installed import GAMES
from tests.plugins.test_hush import HushTable

say = api.Messages(__name__)


class Lay(api.Move, kind="lay"):
    number: int


class Keep(api.Move, kind="keep"):
    number: int


class TakeBack(api.Move, kind="back"):
    number: int


class Pass(api.Move, kind="pass"):
    pass


def apply(moves, move):
    """A player lays at most one card in the row each turn."""
    if isinstance(move, Lay) and move.number == 3:
        raise api.MistakeError("three", say("No threes."))
    if isinstance(move, Lay) and moves and isinstance(moves[-1], Lay):
        raise api.IllegalMoveError
    return (*moves, move), []


def looks(moves, move):
    match move:
        case Lay(number):
            return [api.Put(f"ito/{number}", "row")]
        case Keep(number):
            return [api.Put(f"ito/{number}", "kept")]
        case TakeBack(number):
            return [api.Lift(f"ito/{number}", "kept")]
    return [api.Pressed(api.Button.A, unseen=1.5)]


@pytest.fixture
def table():
    game = api.TableGame(
        id="two-zones",
        name=say("Two zones"),
        deck="ito",
        zones={"row": api.Row("ito/zero-a"), "kept": api.Area("ito/zero-b")},
        move_types=(Lay, Keep, TakeBack, Pass),
        start=lambda setup: (),
        candidates=lambda moves: [Pass(), *(kind(number) for kind in (Lay, Keep, TakeBack) for number in range(1, 6))],
        apply=apply,
        looks=looks,
    )
    table = HushTable(as_game(game, GAMES["kumo"].deck))
    return table.put("a", "ito/zero-a", -400, -150).put("b", "ito/zero-b", -400, 150).wait()


def test_each_zone_has_its_own_cards_and_one_that_lies_in_neither_is_nothing(table):
    table.put(1, "ito/1", -330, -150).wait(1).put(2, "ito/2", -300, 170).wait(1).put(4, "ito/4", 300, 100).wait(1)
    assert "The row: 1. The table: 2." in table.screen
    assert table.take(2).wait(2).state == (Lay(1), Keep(2), TakeBack(2))


def test_a_move_that_was_not_seen_is_found_from_the_next(table):
    assert table.put(1, "ito/1", -330, -150).wait(1).put(2, "ito/2", -275, -150).wait(1).state == (
        Lay(1),
        Pass(),
        Lay(2),
    )


def test_a_mistake_and_a_missing_tile_are_named(table):
    assert table.put(3, "ito/3", -330, -150).wait(1).take("b").wait(10).warnings == ["three", "no-tile"]
    assert table.state == ()
