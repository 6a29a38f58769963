"""Damage, a full disk and restarts, at a kit that keeps its files."""

import os
import sqlite3
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace

import pytest

from tablekit.geometry import Point
from tablekit.installed import DECKS, GAMES
from tablekit.runtime.backup import make_backup
from tablekit.runtime.settings_sections import settings_file
from tablekit.sim.mouse_table import MouseTable
from tablekit.storage import daily_copy, files
from testbed.stored_table import StoredTable, games
from tests.web.test_backup import members

GAMES_KEPT, PAGE = 2000, 4096


@pytest.fixture
def history(home):
    """Of 2,000 games, with no daily copy."""
    StoredTable(home, "kumo", players=2).press("a").play_round(11, 22).table_menu("Quit", "Yes").session.close()
    with closing(sqlite3.connect(home.history)) as database, database:
        for table in ("matches", "moves", "results"):
            rows = database.execute(f"SELECT * FROM {table}").fetchall()
            copies = [(match, *row[1:]) for match in range(2, GAMES_KEPT + 1) for row in rows]
            database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", copies)
    return home.history


def zero_two_pages(data):
    """The root of the results, and one of their leaves."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(data[:18] + b"\1\1" + data[20:])
        (root,) = database.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'results'").fetchone()
    for page in (root - 1, data.index(b"[11, 22]", len(data) * 3 // 4) // PAGE):
        data = data[: page * PAGE] + bytes(PAGE) + data[(page + 1) * PAGE :]
    return data


@pytest.mark.parametrize(
    "harm",
    [zero_two_pages, lambda data: data[:-PAGE], lambda data: bytes(PAGE) + data[PAGE:]],
    ids=["zeroed", "cut off", "no first page"],
)
def test_every_readable_row_of_a_damaged_history_is_kept(home, history, harm):
    history.write_bytes(damaged := harm(history.read_bytes()))
    assert "history was damaged" in StoredTable(home).wait().screen
    assert len(games(home)) == damaged.count(b"[11, 22]") > GAMES_KEPT - 100


@pytest.mark.parametrize("harm", [zero_two_pages, lambda data: data[:-PAGE], lambda data: b""], ids=range(3))
def test_the_daily_copy_fills_the_gaps(home, history, harm):
    daily_copy.make_if_due(history)
    history.write_bytes(harm(history.read_bytes()))
    assert "history was damaged" in StoredTable(home).wait().screen
    assert len(games(home)) == GAMES_KEPT


def test_a_history_that_was_emptied_is_named_though_there_is_no_copy(home, history):
    history.write_bytes(b"")
    assert "history was damaged" in StoredTable(home).wait().screen


def test_rounds_played_on_a_full_disk_outlive_a_power_cut(home, monkeypatch):
    def write():
        if (home.folder / "reserve").exists():
            raise OSError

    table = StoredTable(home, "kumo", players=2).press("a")
    database = table.session._history._database()
    database.create_function("write", 0, write)
    database.execute("CREATE TEMP TRIGGER fills AFTER INSERT ON moves BEGIN SELECT write(); END")
    monkeypatch.setattr("shutil.disk_usage", lambda folder: SimpleNamespace(free=0))
    assert (home.folder / "reserve").stat().st_size > 1_000_000
    table.play_round(1, 2).after_a_power_cut()
    assert len(games(home)) == 1
    assert not any("not being saved" in line for line in table.said)


def test_a_backup_writes_nothing_to_the_disk(home, history):
    table = StoredTable(home).wait()
    before = {path: files.stamp_of(path) for path in (home.folder, *home.folder.rglob("*"))}
    assert members(make_backup(home, settings_file(home, GAMES.values())))["history.sqlite"].count(b"[11, 22]") >= 2000
    assert {path: files.stamp_of(path) for path in before if "-shm" not in path.name}.items() <= before.items()
    table.wait()  # it is kept until now, since closing its history would change the files


def test_the_tally_outlives_a_restart_but_not_the_night(home):
    table = StoredTable(home, "kumo", players=2).press("a").play_round(1, 2).clear().table_menu("Quit", "Yes")
    table.start("kumo", False, players=2).press("a").play_round(9, 3).clear()
    again = table.after_a_power_cut().choose("Start something new").wait()
    assert len(again.kiosk.context.evening.rounds) == 2
    assert len(again.after_a_power_cut().kiosk.context.evening.rounds) == 2
    for path in home.folder.iterdir():
        os.utime(path, (0, path.stat().st_mtime - 10 * 3600))
    assert not StoredTable(home).kiosk.context.evening.rounds


def test_a_round_on_the_simulated_table_is_not_among_the_plays(home):
    table = StoredTable(home)
    table.kiosk.context.is_simulated = True
    assert table.start("kumo", False, players=2).press("a").play_round(1, 2).result["success"]
    assert games(home) == []
    assert "interrupted" not in table.after_a_power_cut().screen


def test_the_simulated_table_is_set_out_again_as_it_lay(home):
    table, mouse = StoredTable(home, is_simulated=True), MouseTable(DECKS, 1, home.simulated_table)
    mouse.follow(table.start("kumo", False, players=3).press("a").kiosk, 0)
    mouse.table.put(replace(mouse.table.pieces[-1], at=Point(12, 34), face_up=True))
    mouse.follow(table.kiosk, 1)
    again = MouseTable(DECKS, 2, home.simulated_table)
    again.follow(StoredTable(home, is_simulated=True).wait().choose("Go on").kiosk, 0)
    assert again.table.pieces == mouse.table.pieces
