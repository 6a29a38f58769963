import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib.metadata import EntryPoint

import pytest

from tablekit.installed import load
from testbed.stored_table import StoredTable, games
from tests.plugins.conftest import EXAMPLE

SEED = 1
TITLE_AND_HEALTH = """
from tablekit.cli.rig_options import open_session
from tablekit.ui.language import ENGLISH
with open_session() as session:
    session.tick(0)
    session.kiosk.title.mark(-1)
    print(ENGLISH.say(session.kiosk.title.spoken()), *map(ENGLISH.say, session.health.faults.values()))
"""
OWN_DECK = """
from tablekit import api
say = api.Messages(__name__)
class Lay(api.Move, kind="lay"):
    number: int
def game(**changes):
    return api.TableGame(**dict(
        id="snap", name=say("Snap"), deck=api.plain_deck("snap", say("Snap"), "SNAP", {1: "Cat", 2: "Dog"}),
        zones={"pile": api.Pile()}, move_types=(Lay,), start=lambda setup: (),
        candidates=lambda laid: [Lay(n) for n in (1, 2) if n not in laid],
        apply=lambda laid, move: ((*laid, move.number), [api.Event("result")] * len(laid)),
        looks=lambda laid, move: [api.Put(f"snap/{move.number}", "pile")],
    ) | changes)
GAME = game()
TAKEN, NO_DECK, NO_START = game(id="kumo"), game(deck="tarot"), game(start=lambda setup: 1 / 0)
SAME_CODES = game(deck=api.plain_deck("snap", say("Snap"), "ITO", {1: "Cat"}))
"""


def beside_the_kit(folder, name, source):
    (folder / f"{name}.py").write_text(source)
    (info := folder / f"{name}-1.dist-info").mkdir()
    (info / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[tablekit.games]\n{name} = {name}:GAME\n")
    return os.environ | {"PYTHONPATH": str(folder)}


def test_the_example_is_installed_with_pip_is_on_the_title_and_is_refereed_from_a_film(tablekit, tmp_path):
    source = shutil.copytree(EXAMPLE, tmp_path / "source")
    install = ["install", "-q", "--no-index", "--no-build-isolation", "--target", tmp_path / "site", source]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    beside = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    assert subprocess.check_output([sys.executable, "-c", TITLE_AND_HEALTH], env=beside, text=True).startswith("Hush.")

    events = tablekit("demo", "--game", "hush", "--seed", SEED, "--json", env=beside).lines
    dealt = "import hush, tablekit.installed as i; print(*(getattr(a, 'piece', None) and a.piece.id[4:] or '' for a in "
    dealt += f"i.GAMES['hush'].simulation.script({SEED})[1].acts))"
    laid = subprocess.check_output([sys.executable, "-c", dealt], env=beside, text=True).split()
    assert [str(event["number"]) for event in events if event["event"] == "played"] == laid
    assert events[-1]["event"] == "result"


def test_a_game_with_cards_of_its_own_is_printed_and_refereed(tablekit, tmp_path):
    beside = beside_the_kit(tmp_path, "snap", OWN_DECK)
    assert tablekit("print", "--game", "snap", "--out", tmp_path / "out", env=beside).returncode == 0
    assert (tmp_path / "out/snap-cards-a4.pdf").exists()
    assert [event["event"] for event in tablekit("demo", "--game", "snap", "--json", env=beside).lines] == ["result"]


def test_a_plug_in_that_fails_is_named_and_its_settings_and_games_are_kept(tablekit, tmp_path, home):
    StoredTable(home, "kumo", players=2).press("a").play_round(1, 2).session.close()
    with closing(sqlite3.connect(home.history)) as database, database:
        database.executescript("UPDATE matches SET game = 'torn'; UPDATE results SET game = 'torn', result = '{}'")
    home.settings.write_text("[torn]\nlives = 4\n")
    beside = beside_the_kit(tmp_path, "torn", "import no_such_library")
    cause = "The game torn failed to load, and is left out: ModuleNotFoundError"
    assert cause in subprocess.check_output([sys.executable, "-c", TITLE_AND_HEALTH], env=beside, text=True)
    assert cause in tablekit("doctor", "--rig", "none", env=beside).stdout
    assert "lives = 4" in home.settings.read_text()
    assert [game["game"] for game in games(home)] == ["torn"]
    assert "finished" in tablekit("history").stdout
    with closing(sqlite3.connect(home.history)) as database:
        assert database.execute("SELECT is_open FROM matches").fetchall() == [(1,)]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("TAKEN", "the id kumo is taken"),
        ("NO_DECK", "no deck called tarot"),
        ("NO_START", "ZeroDivisionError"),
        ("SAME_CODES", "one of its codes"),
        ("Lay", "must name a TableGame"),
    ],
)
def test_a_plug_in_that_would_harm_the_kit_is_left_out(tmp_path, monkeypatch, name, cause):
    (tmp_path / "snap.py").write_text(OWN_DECK)
    monkeypatch.syspath_prepend(tmp_path)
    loaded, (failure,) = load([EntryPoint("a", f"snap:{name}", ""), EntryPoint("b", "tablekit.games.ito:GAMES", "")])
    assert (cause in dict(failure.args)["cause"], [*loaded]) == (True, ["kumo", "level-up", "niji"])
