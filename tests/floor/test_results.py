"""Every result reaches the floor once, whatever stops on the way."""

import json
import shutil
import signal
import sqlite3
import zipfile
from contextlib import closing
from datetime import date, datetime, timedelta
from io import BytesIO

import pytest

from tablekit.storage import history_writer
from tablekit.storage.history import open_history
from testbed.cafe import PIN, until
from testbed.floor import FloorCommand, FloorPhone, FloorThread


def rows_at(staff):
    return sorted((line["table"], line["a_row"]) for line in staff.results())


def play(kit, *rows):
    for row in rows:
        kit.start()
        kit.finish(*row)


def test_three_kits_lose_and_double_nothing_as_the_broker_a_kit_and_the_floor_restart(broker, new_kit, opened, home):
    floor = opened(FloorCommand(home, broker.url("floor")))
    kits, staff = [new_kit(number) for number in range(3)], FloorPhone(floor.address)
    for number, kit in enumerate(kits):
        kit.start()
        kit.finish(10 + number, 90)
        kit.play(lambda table, number=number: table.press("a", "a").lay(20 + number, 80).press("a").flip(20 + number))
        staff.sees(broker.table_ids[number], "Kumo no Ito")
    until(lambda: len(staff.results()) == 3)

    broker.close()
    until(lambda: "broker at 127.0.0.1" in staff.get("/staff").text)
    for kit in kits:
        kit.play(lambda table: table.flip(80).clear())
    kits[0].close()
    kits[0] = new_kit(0)
    kits[0].play(lambda table: table.choose("Go on").press("a", "a"))
    kits[0].finish(70, 30)
    floor.close()

    broker.start()
    until(lambda: all(kit.session.kiosk.staff_call.is_connected for kit in kits))
    kits[1].start()
    kits[1].finish(41, 42)
    staff = FloorPhone(opened(FloorCommand(home, broker.url("floor"))).address)
    until(lambda: len(staff.results()) >= 8)

    played = []
    for number, kit in enumerate(kits):
        with open_history(kit.home.history) as history:
            played += [(f"Table {number + 1}", "{} {}".format(*game["teams"]["a"]["row"])) for game in history.games()]
    assert rows_at(staff) == sorted(played)
    assert len(played) == 8
    assert "Kumo no Ito 8" in staff.get("/staff/plays").text


def test_a_game_goes_on_while_the_broker_hangs(broker, new_kit, staff):
    kit = new_kit()
    staff.sees(broker.table_ids[0], "No game")
    broker.process.send_signal(signal.SIGSTOP)
    kit.start()
    kit.finish(5, 6)
    assert (kit.table.result["success"], staff.results()) == (True, [])
    broker.process.send_signal(signal.SIGCONT)
    until(lambda: rows_at(staff) == [("Table 1", "5 6")])


def test_a_round_that_is_undone_and_played_again_counts_as_it_ended(new_kit, staff):
    kit = new_kit()
    kit.start()
    kit.play(lambda table: table.play_round(30, 60))
    until(lambda: rows_at(staff) == [("Table 1", "30 60")])
    kit.play(lambda table: table.take(60).wait().press("back"))
    until(lambda: rows_at(staff) == [])
    kit.play(lambda table: table.enter(20))
    until(lambda: rows_at(staff) == [("Table 1", "30 20")])


def test_rounds_arrive_while_the_tables_disk_is_full_and_count_once_when_it_is_not(new_kit, staff, monkeypatch):
    def full(*_):
        raise sqlite3.OperationalError("database or disk is full")

    kit = new_kit()
    with monkeypatch.context() as patch:
        patch.setattr(history_writer, "_write", full)
        play(kit, (3, 4), (5, 6))
        until(lambda: rows_at(staff) == [("Table 1", "3 4"), ("Table 1", "5 6")])
    kit.wait(20)
    play(kit, (7, 8))
    until(lambda: ("Table 1", "7 8") in rows_at(staff))
    assert len(rows_at(staff)) == 3


def test_a_table_whose_clock_is_three_days_out_files_its_rounds_under_today(new_kit, broker, opened, home, monkeypatch):
    class Slow(datetime):
        @classmethod
        def now(cls):
            return datetime.now() - timedelta(days=3)

    monkeypatch.setattr(history_writer, "datetime", Slow)
    play(kit := new_kit(), (1, 2))
    staff = FloorPhone(opened(FloorThread(home, broker.url("floor"))).address)
    until(staff.results)
    play(kit, (3, 4))
    until(lambda: len(staff.results()) == 2)
    ends = [datetime.fromisoformat(line["ended_at"]) for line in staff.results()]
    assert all(abs(end - datetime.now().astimezone()) < timedelta(minutes=2) for end in ends)


def test_a_result_sent_twice_or_late_counts_once_and_its_text_stays_text(broker, staff):
    def results(after, until, winner):
        played = {"round": 1, "ended_at": "2026-05-01T12:00:00+09:00", "result": {"winner": winner}}
        match = {"key": "a" * 20, "game": "niji", "rounds": [played]}
        return json.dumps({"after": {"id": after}, "until": {"id": until}, "matches": [match]}).encode()

    own = f"tablekit/{broker.table_ids[0]}"
    with broker.client(0, f"{own}/receipt") as table:
        table.send(f"{own}/state", b'{"name": "=SUM(1,2)\\n"}')
        for payload in (results(0, 1, "a"), results(1, 2, "@b"), results(1, 2, "@b"), results(0, 1, "a")):
            table.send(f"{own}/results", payload)
        until(lambda: len(table.heard) == 4)
    assert [(line["table"], line["winner"]) for line in staff.results()] == [("'=SUM(1,2)", "'@b")]


@pytest.mark.parametrize("way", ["page", "unzipping", "at another table"])
def test_a_restore_at_a_table_doubles_no_round_and_loses_none(way, new_kit, staff):
    play(kit := new_kit(pin=PIN), (1, 2))
    backup = kit.staff().get("/staff/backup.zip").body
    play(kit, (3, 4))
    kit.play(lambda table: table.table_menu("Quit", "Yes"))
    until(lambda: len(staff.results()) == 2)
    if way == "unzipping":
        kit.close()
        for path in kit.home.folder.glob("history.sqlite*"):
            path.unlink()
        zipfile.ZipFile(BytesIO(backup)).extract("history.sqlite", kit.home.folder)
        kit = new_kit()
    else:
        kit = kit if way == "page" else new_kit(1, pin=PIN)
        assert "Restored" in kit.staff().upload("/staff/restore", "backup.zip", backup).text
    play(kit, (5, 6))
    until(lambda: "5 6" in dict(map(reversed, rows_at(staff))))
    assert rows_at(staff)[:2] == [("Table 1", "1 2"), ("Table 1", "3 4")]
    assert len(rows_at(staff)) == 3


@pytest.mark.parametrize("harm", ["an index page", "the whole file", "the folder"])
def test_a_floor_whose_record_is_harmed_gets_every_round_again(harm, broker, new_kit, floor, staff, opened, home):
    kits = [new_kit(number) for number in range(2)]
    play(kits[0], (1, 2))
    play(kits[1], (3, 4))
    staff.post("/staff/settings", {"is-table-volume": "20"})
    until(lambda: len(staff.results()) == 2)
    floor.close()
    record = home.floor.folder / "floor.sqlite"
    if harm == "an index page":
        kits[1].close()  # so its round can come only from the damaged file
        with closing(sqlite3.connect(record)) as database:
            (page,) = database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'rounds_by_time'").fetchone()
        with record.open("r+b") as file:
            file.seek((page - 1) * 4096)
            file.write(bytes(4096))
    elif harm == "the whole file":
        record.write_bytes(b"not a database" * 1000)
    else:
        shutil.rmtree(home.floor.folder)
    staff = FloorPhone((floor := opened(FloorThread(home, broker.url("floor")))).address)
    until(lambda: rows_at(staff) == [("Table 1", "1 2"), ("Table 2", "3 4")])
    assert ("plays were damaged" in staff.get("/staff").text) == (harm != "the folder")
    assert (floor.floor.cafe.settings["table"]["volume"] == 20) == (harm != "the folder")
    assert kits[0].session.kiosk.own_settings["table"]["volume"] == 20


def test_the_floors_backup_holds_a_retired_tables_rounds_and_no_secret(broker, new_kit, floor, staff, opened, home):
    play(retired := new_kit(0), (1, 2))
    staff.post("/staff/settings", {"is-table-volume": "20"})
    staff.post("/staff/topics", {"text": "Soups", "name": "pots"})
    until(staff.results)
    backup = staff.get("/staff/backup.zip").body
    assert zipfile.ZipFile(BytesIO(backup)).namelist() == ["floor.sqlite", "shared.json", "topics/pots.csv"]
    for each in (retired, floor):
        each.close()
    shutil.rmtree(home.floor.folder)

    staff = FloorPhone(opened(FloorThread(home, broker.url("floor"))).address)
    play(kit := new_kit(1), (3, 4))
    until(staff.results)
    for wrong in (b"notes", backup[:-50], kit.home.settings.read_bytes()):
        assert "not a backup of a floor" in staff.upload("/staff/restore", "backup.zip", wrong).text
    for _ in range(2):
        assert "Restored" in staff.upload("/staff/restore", "backup.zip", backup).text
    assert rows_at(staff) == [("Table 1", "1 2"), ("Table 2", "3 4")]
    staff.sees(broker.table_ids[1], "Settings taken Packs and decks taken")


def test_an_export_is_for_one_day_if_asked_and_says_which_table_may_be_behind(broker, new_kit, staff):
    kits = [new_kit(number) for number in range(2)]
    play(kits[0], (1, 2))
    play(kits[1], (3, 4))
    until(lambda: len(staff.results()) == 2)
    kits[1].close()
    expected = {broker.table_ids[0]: "False", broker.table_ids[1]: "True"}
    until(lambda: {line["table_id"]: line["table_is_behind"] for line in staff.results()} == expected)
    assert "not counted yet: Table 2." in staff.get("/staff/plays").text
    day = date.fromisoformat(staff.results()[0]["ended_at"][:10])
    lines = [len(staff.get(f"/staff/history.csv?day={day - timedelta(back)}").body.splitlines()) for back in (0, 2)]
    assert (lines[0] > 1, lines[1]) == (True, 1)
    assert staff.get("/staff/history.csv?day=noon").status == 400
