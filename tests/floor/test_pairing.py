"""Tables that join the floor's own broker, by its typed address. test_network.py has mDNS."""

import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from tablekit.cli.doctor import checks
from tablekit.floor import identity
from tablekit.floor.protocol.pairing import Request, code_of, digest_of
from tablekit.floor.table_side.membership import joined_broker
from tablekit.storage.files import Home
from tablekit.storage.pin import Pin
from tablekit.ui.language import ENGLISH
from testbed.cafe import LOOPBACK_ONLY, PIN, Phone, until
from testbed.floor import FloorPhone, FloorThread, Kit, open_staff_menu
from testbed.mosquitto import Client, Mosquitto
from tests.test_manual import ROOT

LEARNED = next((ROOT / "tests/releases/42dc32a/home/decks").glob("*.zip"))


@pytest.fixture
def floor(opened, home):
    return opened(FloorThread(home))


@pytest.fixture
def new_kit(opened, tmp_path):
    def start(name, pin=PIN):
        home = Home(tmp_path / name)
        return opened(Kit(home, pin, home.settings.read_text() if home.settings.exists() else LOOPBACK_ONLY))

    return start


@pytest.fixture
def join(floor, staff):
    def pair(kit, name):
        staff.accept(kit.ask_to_join(floor.address), name)
        staff.sees(kit.confirm_joining(), f"{name} No game")
        return kit

    return pair


def test_a_table_joins_is_renamed_and_is_shut_out(new_kit, join, staff, floor, opened, home):
    kit = join(new_kit("a"), "Window")
    kit.start()
    kit.finish(1, 2)
    staff.post("/staff/rename", {"table": kit.table_id, "name": "窓ぎわ"})
    until(lambda: kit.session.kiosk.own_settings["table"]["name"] == "窓ぎわ")
    assert kit.home.membership.stat().st_mode & 0o077 == 0
    assert checks.broker("", kit.home).status == "ok"

    floor.close()
    floor = opened(FloorThread(home, broker_port=floor.broker.port))
    staff = FloorPhone(floor.address)
    staff.sees(kit.table_id, "窓ぎわ Kumo no Ito")
    staff.post("/staff/remove-table", {"name": kit.table_id})
    at_the_table = kit.staff()
    until(lambda: "no longer knows this table" in at_the_table.get("/staff").text)
    assert (staff.cards(), [line["table"] for line in staff.results()]) == ({}, ["窓ぎわ"])


def test_nothing_is_joined_until_both_sides_agree(new_kit, floor, staff):
    kit = new_kit("a")
    staff.post("/staff/accept", {"request": staff.asking(kit.ask_to_join(floor.address)), "refuse": "yes"})
    until(lambda: "did not accept" in kit.play(lambda table: table.screen))
    staff.accept(kit.ask_to_join(floor.address), "Window")
    until(lambda: "same code?" in kit.play(lambda table: table.screen))
    kit.play(lambda table: table.press("back"))
    assert not kit.home.membership.exists()
    assert kit.ask_to_join("127.0.0.1:") is None
    assert "No floor answers" in kit.table.screen


def test_a_table_can_leave(new_kit, join, staff):
    kit = join(new_kit("a"), "Window")
    table_id = kit.table_id
    kit.play(lambda table: open_staff_menu(table).choose("Leave the café", "Yes"))
    staff.sees(table_id, "Not answering")
    assert not kit.home.membership.exists()


def test_the_code_covers_the_certificate_and_only_the_asker_gets_the_login(floor, staff):
    guest, kind = Phone(floor.address), {"Content-Type": "application/json"}
    ticket = guest.send("POST", "/join/ask", Request(promise=digest_of("7"), name="<b>").payload(), kind).json
    path, shown = f"/join/{ticket['ticket']}", floor.site.certificates.in_use
    assert [guest.send("POST", path, number, kind).status for number in "87"] == [404, 202]
    assert code_of(shown, "7", ticket["number"]) != code_of(b"another", "7", ticket["number"])
    assert "<b>" not in staff.get("/staff/asking").markup
    staff.accept(code_of(shown, "7", ticket["number"]), "Window")
    assert [guest.send("POST", path, number, kind).status for number in "87"] == [404, 200]
    asks = [guest.send("POST", "/join/ask", Request(promise="0", name="").payload(), kind).status for _ in range(6)]
    assert asks == [200] * 5 + [429]


def test_the_broker_speaks_only_tls_and_a_table_trusts_no_other(new_kit, join, floor, opened, tmp_path):
    login = joined_broker(join(new_kit("a"), "Window").home)
    other = opened(FloorThread(Home(tmp_path / "other"))).broker
    for wrong, cause in (
        (replace(login, uses_tls=False), "does not answer as a broker"),
        (replace(login, port=other.port), "certificate is not trusted"),
        (replace(login, user="", password=""), "no longer knows"),
    ):
        assert cause in ENGLISH.say(opened(Client(wrong)).fault)


def test_the_floors_broker_is_started_again_and_brings_nothing_back(new_kit, join, floor, staff, opened):
    kit = join(new_kit("a"), "Window")
    gone = join(new_kit("b"), "Door")
    gone.close()
    floor.broker._process.kill()
    kit.start()
    staff.sees(kit.table_id, "Kumo no Ito")
    assert opened(Client(floor.broker.for_the_floor(), [f"tablekit/{gone.table_id}/#"])).heard == []


def test_the_floor_sets_every_pin_and_shares_a_learned_deck(new_kit, join, staff):
    first, second = (join(new_kit(name), name) for name in "ab")
    first.home.decks.mkdir()
    shutil.copy(LEARNED, first.home.decks)
    until(lambda: first.wait(10) or LEARNED.stem in staff.get("/staff/set-up").text)
    staff.post("/staff/decks/share", {"table": first.table_id, "deck": f"decks/{LEARNED.name}"})
    until(lambda: LEARNED.stem in second.session.kiosk.learned_decks)
    for kit in (first, second):
        staff.sees(kit.table_id, "Packs and decks taken")
    staff.post("/staff/decks/remove", {"deck": f"decks/{LEARNED.name}"})
    until(lambda: not (second.home.decks / LEARNED.name).exists())
    assert (first.home.decks / LEARNED.name).exists()

    assert "4 to 12 digits" in staff.post("/staff/pin", {"pin": "12"}).text
    staff.post("/staff/pin", {"pin": "97531"})
    until(lambda: all(Pin(kit.home.pin).matches("97531") for kit in (first, second)))


def test_a_copied_memory_card_is_noticed_and_joins_as_a_new_table(new_kit, join, staff, monkeypatch, tmp_path):
    monkeypatch.setattr(identity, "machine_marks", lambda: {"first Pi"})
    kit = join(new_kit("a"), "Window")
    kit.start()
    kit.finish(1, 2)
    kit.play(lambda table: table.table_menu("Quit", "Yes"))
    until(staff.results)
    subprocess.run(["cp", "-r", tmp_path / "a", tmp_path / "copy"], check=True)
    monkeypatch.setattr(identity, "machine_marks", lambda: {"second Pi"})
    copy = new_kit("copy")
    assert "from another kit" in copy.staff().get("/staff").text
    join(copy, "Door").start()
    copy.finish(3, 4)
    until(lambda: len(staff.results()) >= 2)
    assert sorted((line["table"], line["a_row"]) for line in staff.results()) == [("Door", "3 4"), ("Window", "1 2")]
    assert len(staff.cards()) == 2


def test_the_manuals_bridge_brings_a_table_to_home_assistants_own_broker(new_kit, join, floor, staff, opened, tmp_path):
    kit = join(new_kit("a"), "Window")
    (tmp_path / "tablekit-broker.crt").write_bytes(staff.get("/staff/broker.crt").body)
    address, password = re.search(r"(\S+) homeassistant (\w+)", staff.get("/staff/set-up").text).groups()
    bridge = re.search(r"(?s)connection tablekit.*?(?=```)", (ROOT / "docs/guides/many-tables.md").read_text())[0]
    for written, meant in {"FLOOR:8883": address, "PASSWORD": password, "/share/mosquitto": str(tmp_path)}.items():
        bridge = bridge.replace(written, meant)
    theirs = opened(Mosquitto(tmp_path / "theirs", own_settings=f"allow_anonymous true\n{bridge}"))
    maker = opened(Client(f"mqtt://127.0.0.1:{theirs.port}", ["#"]))
    until(lambda: maker.payloads(f"{kit.table_id}/play/config"))
    kit.start()
    until(lambda: maker.payloads("/event"))
    assert {topic.split("/")[-1] for topic, _ in maker.heard} == {"config", "availability", "state", "event"}
