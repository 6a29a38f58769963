"""Every result reaches the floor once, whatever stops on the way."""

import json
import signal
import sqlite3
from contextlib import closing

from tablekit.engine.match import Setup
from tablekit.floor.table_side import result_sender
from tablekit.floor.table_side.outbox import MatchResults, Outbox
from tablekit.storage.history import open_history
from testbed.cafe import until
from testbed.floor import FloorCommand, FloorPhone


def rows_at(staff):
    return sorted((line["table"], line["a_row"]) for line in staff.results())


def is_owed_nothing(kit):
    with closing(sqlite3.connect(kit.home.outbox)) as outbox:
        return not outbox.execute("SELECT 1 FROM results WHERE is_owed UNION SELECT 1 FROM events").fetchone()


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
    until(lambda: len(staff.results()) >= 8 and all(map(is_owed_nothing, kits)))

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


def test_a_result_that_a_power_cut_kept_from_the_outbox_is_found_in_the_history(new_kit, staff):
    kit = new_kit()
    kit.start()
    kit.play(lambda table: kit.session.observers.clear())
    kit.finish(1, 2)
    kit.close()
    new_kit().play(lambda table: table.choose("Start something new"))
    until(lambda: rows_at(staff) == [("Table 1", "1 2")])


def test_results_wait_in_memory_while_the_outbox_cannot_be_written(new_kit, staff, tmp_path, monkeypatch):
    monkeypatch.setattr(result_sender, "_AGAIN_S", 0.1)
    (in_the_way := tmp_path / "kit-0/outbox.sqlite").mkdir(parents=True)
    kit = new_kit()
    kit.start()
    kit.finish(3, 4)
    until(lambda: "Results for the floor cannot be saved" in staff.get("/staff").text)
    in_the_way.rmdir()
    until(lambda: rows_at(staff) == [("Table 1", "3 4")] and "cannot be saved" not in staff.get("/staff").text)


def test_a_result_sent_twice_or_late_counts_once_and_its_text_stays_text(broker, staff):
    def results(version, winner):
        sent = {"key": "k-1", "version": version, "game": "niji", "ended_at": "2026-05-01T12:00:00+09:00"}
        return json.dumps({"results": [sent | {"result": {"winner": winner}}]}).encode()

    own = f"tablekit/{broker.table_ids[0]}"
    with broker.client(0, f"{own}/receipt") as table:
        table.send(f"{own}/state", b'{"name": "=SUM(1,2)\\n"}')
        for payload in (results(2, "@b"), results(2, "@b"), results(1, "a")):
            table.send(f"{own}/results", payload)
        until(lambda: len(table.heard) == 3)
    assert [(line["table"], line["winner"]) for line in staff.results()] == [("'=SUM(1,2)", "'@b")]


def test_a_late_receipt_does_not_confirm_a_correction(tmp_path):
    with closing(Outbox(tmp_path / "outbox.sqlite")) as outbox:
        outbox.keep(MatchResults(Setup("kumo"), {1: {"success": True}}, "noon", is_new=True))
        (first,) = outbox.owed(9)
        outbox.keep(MatchResults(Setup("kumo"), {1: {"success": False}}, "noon", is_new=False))
        outbox.confirm({first["key"]: first["version"]})
        assert outbox.owed(9) == [first | {"version": 2, "result": {"success": False}}]


def test_a_damaged_outbox_is_kept_and_named(new_kit, staff, broker, tmp_path):
    (tmp_path / "kit-0").mkdir()
    (tmp_path / "kit-0/outbox.sqlite").write_bytes(b"not a database" * 100)
    kit = new_kit()
    staff.sees(broker.table_ids[0], "kept as outbox-damaged-1.sqlite")
    kit.start()
    kit.finish(7, 8)
    until(lambda: rows_at(staff) == [("Table 1", "7 8")])
