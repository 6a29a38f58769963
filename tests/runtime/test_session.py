import csv
import shlex
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tablekit.devices.camera import CameraBusy
from tablekit.engine.topic import Topic
from tablekit.installed import GAMES
from tablekit.runtime.session import Session
from tablekit.storage.pin import Pin
from tablekit.topics.packs import add_pack
from testbed.stored_table import StoredTable, games


def test_a_game_goes_on_after_a_power_cut_in_mid_reveal(home):
    table = StoredTable(home, "kumo", players=3).press("a").lay(50, 9, 70).press("a").flip(50).after_a_power_cut()
    assert "Kumo no Ito was interrupted" in table.screen
    assert table.choose("Go on").flip(9).flip(70).result["teams"]["a"]["row"] == [50, 9, 70]
    assert (table.warnings, len(games(home))) == ([], 1)


def test_the_hourglass_goes_on_from_where_it_was(home):
    table = (
        StoredTable(home, "niji").press("a").lay(1, 5).press("a").wait(40).after_a_power_cut().wait(50).choose("Go on")
    )
    resumed_s = table.now_s
    assert table.wait(25).times("hourglass")[0] - resumed_s == pytest.approx(20.4, abs=0.6)


def test_a_game_that_was_quit_is_not_offered_again(home):
    table = StoredTable(home, "kumo").press("a").table_menu("Quit", "Yes").after_a_power_cut()
    assert "interrupted" not in table.screen


def test_undo_and_corrections_reach_the_history(home):
    table = StoredTable(home, "kumo", players=2).press("a").play_round(50, 9)
    assert [game["success"] for game in games(home)] == [False]
    table.table_menu("Correct", "9", "51 to 60", "59")
    assert [game["success"] for game in games(home)] == [True]
    table.press("back", "back")
    assert games(home) == []


def test_the_level_up_record_outlives_the_sitting(home):
    StoredTable(home, "level-up", players=2).press("a").play_round(1, 2).table_menu("Quit", "Yes")
    assert "record 1" in StoredTable(home, "level-up").press("a").screen


def test_a_damaged_database_is_set_aside_and_never_written_over(home):
    home.folder.mkdir()
    for count in (1, 2):
        home.history.write_bytes(b"not a database %d" % count * 500)
        table = StoredTable(home, "kumo", players=2)
        assert f"history-damaged-{count}.sqlite" in table.screen
        table.press("a").play_round(1, 2).session.close()
    assert (home.folder / "history-damaged-1.sqlite").read_bytes() == b"not a database 1" * 500
    assert len(games(home)) == 1


def test_a_newer_database_is_left_alone(home):
    home.folder.mkdir()
    sqlite3.connect(home.history).execute("PRAGMA user_version = 99").connection.close()
    before = home.history.read_bytes()
    assert StoredTable(home, "kumo", players=2).press("a").play_round(1, 2).result["success"]
    assert home.history.read_bytes() == before


@pytest.mark.parametrize("quits", [False, True])
def test_a_full_disk_does_not_stop_the_game_and_nothing_is_lost(home, quits):
    table = StoredTable(home, "kumo", players=2).press("a")
    database = table.session._history._database()
    database.execute("CREATE TABLE filler (bytes)")
    database.execute(
        "CREATE TRIGGER fills AFTER INSERT ON moves BEGIN INSERT INTO filler VALUES (zeroblob(99999)); END"
    )
    database.execute("PRAGMA max_page_count = 1")
    assert table.play_round(1, 2).result["success"]
    assert any("not being saved" in line for line in table.said)
    if quits:
        table.table_menu("Quit", "Yes").wait(6)
    assert games(home) == []
    database.execute("PRAGMA max_page_count = 99999")
    assert "not being saved" not in table.wait(6).screen
    assert len(games(home)) == 1
    assert ("interrupted" in table.after_a_power_cut().screen) != quits


def test_a_start_on_a_full_disk_offers_the_saved_game(home):
    StoredTable(home, "kumo", players=2).press("a").lay(1, 2).press("a").session.close()
    start = f"""if True:
        import pathlib, resource, signal
        from tablekit.storage.history_writer import HistoryWriter
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
        writer = HistoryWriter(pathlib.Path({str(home.history)!r}))
        print(writer.interrupted().setup.game_id, bool(writer.trouble))"""
    assert subprocess.check_output([sys.executable, "-B", "-c", start], text=True) == "kumo True\n"


@pytest.mark.parametrize(
    "decline", [lambda table: table.choose("Start something new"), lambda table: table.press("back")]
)
def test_a_declined_game_is_not_offered_again(home, decline):
    table = StoredTable(home, "kumo").press("a").after_a_power_cut().after_a_power_cut()
    assert "interrupted" in table.screen
    assert "interrupted" not in decline(table).after_a_power_cut().screen


@pytest.mark.parametrize("scribble", [b"\0" * 9, b"\xff" * 9, b'x"' * 4 + b"x"])
def test_a_damaged_result_is_noticed_and_the_others_are_kept(home, tablekit, scribble):
    table = StoredTable(home, "kumo", players=2).press("a").play_round(11, 22).clear().press("a").play_round(33, 44)
    table.session.close()
    home.history.write_bytes(home.history.read_bytes().replace(b"[11, 22],", scribble))
    for options in ([], ["--json"], ["--csv", "-"]):
        tablekit("history", *options).fails(1, "will set it aside")
    table = StoredTable(home).wait()
    assert "history was damaged" in table.screen
    assert [game["teams"]["a"]["row"] for game in games(home)] == [[33, 44]]
    assert "damage" in table.wait(20).after_a_power_cut().session.health.faults
    table.session.dismiss("damage")
    assert table.session.health.faults == table.after_a_power_cut().session.health.faults == {}


def test_with_a_pin_what_guests_change_lasts_for_their_sitting(home):
    Pin(home.pin).set("2468")
    table = StoredTable(home).wait().press("a").choose("House rules", "Seconds", "90").press("back", "back")
    table.press("back").choose("Language").press("back")
    table.start("niji")
    assert table.kiosk.play.match.setup.values["hourglass_s"] == 90
    table.kiosk.leave_game()
    assert table.wait(60).kiosk.settings["table"]["language"] == "ja"
    assert table.wait(70).kiosk.settings == table.after_a_power_cut().kiosk.settings
    assert (table.kiosk.settings["table"]["language"], table.kiosk.settings["ito"]["hourglass_s"]) == ("en", 60)


def test_with_every_game_off_none_is_offered(home):
    table = StoredTable(home).wait()
    table.kiosk.change_settings("games", dict.fromkeys(table.kiosk.settings["games"], False))
    assert "Every game is switched off" in table.press("a", "b", "hourglass", "a").wait(30).screen
    assert "Staff" in table.press("back", "hourglass").screen


def test_a_removed_pack_leaves_play_at_the_next_round(home):
    path, _ = add_pack(home, "ours", [Topic(f"Cakes {count}", "", "") for count in range(9000)])
    table = StoredTable(home).wait().start("kumo", False, players=2)
    assert "Cakes" in table.screen
    path.unlink()
    table.choose("Cakes").play_round(1, 2).wait(3)
    assert "Choose a topic" in table.clear().screen
    assert "Cakes" not in table.screen


def test_packs_are_read_off_the_games_thread(home):
    add_pack(home, "ours", topics := (Topic("Cakes", "", ""),))
    with ThreadPoolExecutor(1) as background:
        background.submit((gate := threading.Event()).wait)
        session = Session(list(GAMES.values()), home, 1, background=background)
        session.tick(0)
        assert not session.kiosk.owner_packs
        gate.set()
    session.tick(0.1)
    assert [pack.topics for pack in session.kiosk.owner_packs] == [topics]


@pytest.mark.parametrize("has_camera", [False, None], ids=["unplugged", "hung"])
def test_a_lost_camera_is_named_and_picked_up_again(home, has_camera):
    table = StoredTable(home, "kumo", players=2).press("a").lay(5, 9).press("a").flip(5)
    table.has_camera = has_camera
    assert "The camera is missing or has stopped" in table.wait(4).screen
    table.has_camera = True
    assert table.wait().flip(9).result["success"]
    assert "camera" not in table.screen


def test_a_camera_that_is_being_set_is_not_missing_unless_it_never_comes_back(home):
    table = StoredTable(home)
    table.session.receive(CameraBusy(30), table.now_s)
    table.has_camera = None
    assert "camera" not in table.wait(25).kiosk.troubles
    assert "camera" in table.wait(10).kiosk.troubles


def test_settings_cannot_be_changed_in_place(home):
    with pytest.raises(TypeError):
        StoredTable(home).kiosk.settings["table"]["volume"] = 0


def test_changes_on_screen_and_in_the_file_at_one_moment_are_both_kept(home):
    table = StoredTable(home).wait(3)
    home.settings.write_text("[ito]\nhourglass_s = 90\n")
    table.kiosk.change_settings("table", {"volume": 20})
    table.session.tick(table.now_s + 5)
    table.session.tick(table.now_s + 10)
    assert (table.kiosk.settings["ito"]["hourglass_s"], table.kiosk.settings["table"]["volume"]) == (90, 20)


def test_a_recording_that_cannot_be_written_does_not_stop_the_game(home, tmp_path):
    table = StoredTable(home, "kumo", tmp_path, players=2).press("a")
    (tmp_path / "kumo-1.csv").unlink()
    (tmp_path / "kumo-1.csv").symlink_to("/dev/full")
    assert table.play_round(1, 2).result["success"]
    assert any("No space left" in line for line in table.said)


def test_nothing_is_written_while_the_table_is_idle_unless_the_hourglass_runs(home):
    def files():
        return {path: path.stat().st_mtime_ns for path in home.folder.rglob("*")}

    table = StoredTable(home, "kumo", players=2).press("a").lay(1, 2).wait(3)
    before = files()
    assert table.wait(30) and files() == before
    before = table.press("hourglass").session._history._database().total_changes
    assert table.wait(5).session._history._database().total_changes > before


def test_a_refused_shut_down_logs_its_reason(home, tmp_path, monkeypatch, caplog):
    (tmp_path / "systemctl").write_text("#!/bin/sh\necho 'Access denied' >&2; exit 1")
    (tmp_path / "systemctl").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    session = Session(list(GAMES.values()), home, 1, may_shut_down=True)
    session.kiosk.services.shut_down()
    assert ("Access denied" in caplog.text, "power" in session.kiosk.troubles) == (True, True)


def test_a_house_rule_changed_on_screen_is_saved(home):
    StoredTable(home).press("a").choose("House rules", "Seconds in the hourglass", "120")
    assert "hourglass_s = 120" in home.settings.read_text()


def test_cards_each_is_asked_at_set_up_and_kept_as_a_house_rule(home):
    home.folder.mkdir()
    home.settings.write_text("[ito]\nhand = 2\n")
    table = StoredTable(home).press("a")
    assert "2 | Cards each" in table.screen
    assert "0 of 12 laid" in table.choose("Cards each", "Start").press("a").screen
    assert "hand = 3" in home.settings.read_text()


def test_files_are_read_again_when_they_change_and_a_broken_one_is_named(home):
    table = StoredTable(home)
    home.settings.write_text("[ito]\nhourglass_s = 90\n")
    table.wait(3)
    home.settings.write_text("[ito]\nhourglass_s = 9000\n")
    assert "settings.toml, line 2" in table.wait(3).screen
    assert table.kiosk.settings["ito"]["hourglass_s"] == 90


def test_a_recording_keeps_the_choice_that_was_made_and_names_the_house_rules(home, tmp_path):
    table = StoredTable(home, "kumo", tmp_path, players=2, outs_may_pair=False).press("b", "a").lay(1, 2).press("a")
    rows = csv.DictReader((tmp_path / "kumo-1.csv").read_text().splitlines())
    assert [(row["button"], row["choice"].partition(":")[0]) for row in rows] == [("a", "topic-1"), ("a", "")]
    options = shlex.split((tmp_path / "kumo-1.txt").read_text())[5:]
    assert options == ["--game", "kumo", "--cards", "2", "--players", "2", "--set", "outs_may_pair=false"]
    assert len(table.events("locked")) == 1


def test_the_history_command(home, tablekit, tmp_path):
    StoredTable(home, "kumo", players=2).press("a").play_round(1, 2).clear().press("a").play_round(9, 3)
    assert [game["teams"]["a"]["row"] for game in tablekit("history", "--json").lines] == [[9, 3], [1, 2]]
    assert tablekit("history", "--stats", "--json").lines == [
        {"game": "kumo", "played": 2, "successes": 1, "record": None}
    ]
    assert "failure: 9 3" in tablekit("history").stdout
    tablekit("history", "--csv", tmp_path / "out.csv")
    assert [row["a_outs"] for row in csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())] == [
        "1",
        "0",
    ]
