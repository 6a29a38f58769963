"""The settings and packs that the café shares are the floor's, and every other is the table's."""

import json
import random
import string

import pytest

from tablekit.floor.server import cafe_actions
from tablekit.kiosk.options import packs_off
from tablekit.topics.lists import parse_list
from tablekit.topics.packs import add_pack
from testbed.cafe import PIN, until
from testbed.floor import FloorPhone, FloorThread
from testbed.mosquitto import Mosquitto


def packs_of(kit):
    return {pack.name: [topic.title for topic in pack.topics] for pack in kit.session.packs.packs()}


def own(kit, section="table"):
    return kit.session.kiosk.own_settings[section]


def set_at_the_table(kit, **values):
    kit.play(lambda table: kit.session.save_settings({"table": values}))


def test_a_setting_reaches_every_table_and_holds_until_it_is_left_to_them(broker, new_kit, staff):
    kit = new_kit()
    form = staff.get("/staff/settings").markup
    assert [own for own in ("table-name", "rotation", "sound_card", "mqtt", "pins", "camera") if own in form] == []
    assert "from 15 to 600" in staff.post("/staff/settings", {"is-ito-hourglass_s": "5"}).text
    staff.post("/staff/settings", {"is-ito-hourglass_s": "90", "is-table-volume": "20"})
    for number, each in enumerate((kit, new_kit(1))):
        staff.sees(broker.table_ids[number], "Settings taken")
        assert (own(each, "ito")["hourglass_s"], own(each)["name"]) == (90, f"Table {number + 1}")

    set_at_the_table(kit, volume=100)
    until(lambda: own(kit)["volume"] == 20)
    until(lambda: "The floor sets this for every table: Volume." in kit.table.said)
    staff.post("/staff/leave-setting", {"setting": "table.volume"})
    staff.sees(broker.table_ids[0], "Settings taken")
    set_at_the_table(kit, volume=100)
    staff.post("/staff/settings", {"is-ito-hourglass_s": "80"})
    until(lambda: own(kit, "ito")["hourglass_s"] == 80)
    assert own(kit)["volume"] == 100


def test_switching_packs_off_at_the_floor_changes_nothing_else_at_a_table(new_kit, floor, staff):
    kit, names = new_kit(), [f"{number}, a list with a rather long name" for number in range(19)]
    set_at_the_table(kit, language="ja", volume=35, packs_off="films")
    before = kit.session.kiosk.own_settings
    for name in names:
        staff.post("/staff/topics", {"text": "Soups", "name": name})
    for pack in floor.floor.cafe.packs():
        assert staff.post("/staff/topics/switch", {"off": pack.name}).status == 200
    until(lambda: len(packs_off(own(kit))) == 20)
    assert "films" in packs_off(own(kit))
    assert kit.session.kiosk.own_settings == {
        **before,
        "table": {**before["table"], "packs_off": own(kit)["packs_off"]},
    }


def test_a_tables_own_settings_are_left_alone_whatever_is_sent(broker, new_kit):
    kit = new_kit()
    before = kit.session.kiosk.own_settings
    its = {"table": {"name": "X", "rotation": 90, "sound_card": "x", "quiet": True}, "web": {"port": 1}}
    sent = {"version": "1", "settings": its | {"mqtt": {"url": ""}, "MQTT": {"url": ""}, "pins": {"a": 4}}}
    until(lambda: kit.session.kiosk.staff_call.is_connected)
    with broker.client("floor") as floor:
        floor.send(f"tablekit/{broker.table_ids[0]}/shared", json.dumps(sent).encode())
    until(lambda: own(kit)["quiet"])
    assert kit.session.kiosk.own_settings == {**before, "table": {**before["table"], "quiet": True}}


def test_a_table_says_why_it_refused_and_takes_them_once_that_is_mended(broker, new_kit, staff):
    kit, table_id = new_kit(), broker.table_ids[0]
    staff.sees(table_id, "No game")
    good = kit.home.settings.read_text()
    kit.home.settings.write_text(good + "[ito]\nhand = = 2\n")
    staff.post("/staff/settings", {"is-table-quiet": "True"})
    staff.sees(table_id, "Settings refused settings.toml, line 10")
    kit.home.settings.write_text(good)
    staff.sees(table_id, "Settings taken")
    assert own(kit)["quiet"]


def test_packs_are_added_and_removed_and_a_tables_own_stay(broker, new_kit, staff, floor, opened, home, monkeypatch):
    kit = new_kit()
    for name in ("ours", "pots"):
        add_pack(kit.home, name, parse_list(b"Our view", name).topics)
    preview = staff.upload("/staff/topics/preview", "お茶.csv", 'topic,low,high\n"抹茶, 濃い",薄,濃\n'.encode("utf-16"))
    staff.post("/staff/topics", {"key": preview.key})
    staff.post("/staff/topics", {"text": "Soups\nStews", "name": "pots"})
    ours, tea = {"ours.csv": ["Our view"]}, {"お茶.csv": ["抹茶, 濃い"]}
    until(lambda: packs_of(kit) == ours | tea | {"pots.csv": ["Soups", "Stews"], "own-1-pots.csv": ["Our view"]})
    monkeypatch.setattr(cafe_actions, "MOST_PACKS_BYTES", 200)
    assert staff.post("/staff/topics", {"text": "x" * 200, "name": "long"}).status == 413

    kit.close()
    staff.post("/staff/topics/remove", {"name": "pots.csv"})
    floor.close()
    kit, staff = new_kit(), FloorPhone(opened(FloorThread(home, broker.url("floor"))).address)
    staff.sees(broker.table_ids[0], "Packs and decks taken")
    assert packs_of(kit) == ours | tea | {"pots.csv": ["Our view"]}


@pytest.mark.parametrize("loss", ["a restore", "removal"])
def test_what_a_table_has_lost_is_sent_again(loss, broker, new_kit, staff):
    kit = new_kit(pin=PIN)
    at_the_table = kit.staff()
    backup = at_the_table.get("/staff/backup.zip").body
    staff.post("/staff/topics", {"text": "Soups", "name": "pots"})
    staff.post("/staff/settings", {"is-table-volume": "20"})
    staff.sees(broker.table_ids[0], "Settings taken Packs and decks taken")
    if loss == "removal":
        at_the_table.post("/staff/topics/remove", {"name": "pots.csv"})
    else:
        assert "Restored" in at_the_table.upload("/staff/restore", "backup.zip", backup).text
    assert list(kit.home.folder.glob("*/topics/pots.csv"))
    until(lambda: (packs_of(kit), own(kit)["volume"]) == ({"pots.csv": ["Soups"]}, 20))


def test_packs_larger_than_a_brokers_limit_arrive_and_a_limit_too_low_is_named(tmp_path, opened, home, new_kit):
    def floor_and_kit(number, limit):
        settings = f"allow_anonymous true\nmax_packet_size {limit}\n"
        url = f"mqtt://127.0.0.1:{opened(Mosquitto(tmp_path / str(limit), own_settings=settings)).port}"
        return opened(FloorThread(home, url)), new_kit(number, url=url)

    letters = random.Random(0)
    for name in "abc":
        text = "\n".join("".join(letters.choices(string.ascii_lowercase, k=160)) for _ in range(4900))
        add_pack(home.floor, name, parse_list(text.encode(), name).topics)
    assert sum(path.stat().st_size for path in home.floor.packs.glob("*.csv")) > 2_300_000
    floor, kit = floor_and_kit(0, 2_000_000)
    until(lambda: len(list(kit.home.packs.glob("*.csv"))) == 3)
    floor.close()
    staff = FloorPhone(floor_and_kit(1, 50_000)[0].address)
    until(lambda: "takes no message over 50000 bytes" in staff.get("/staff").text)


def test_a_power_cut_at_the_broker_brings_back_nothing_old(broker, new_kit, floor, staff):
    kit, retired = new_kit(0), new_kit(1)
    staff.post("/staff/settings", {"is-table-volume": "20"})
    kit.call_staff()
    call = until(lambda: next((table.call_id for table in floor.floor.tables() if table.call_id), None))
    for table_id in broker.table_ids[:2]:
        staff.sees(table_id, "Settings taken")
    broker.save()

    staff.post("/staff/answer", {"call": f"{broker.table_ids[0]}/{call}"})
    staff.post("/staff/settings", {"is-table-volume": "60"})
    retired.close()
    staff.sees(broker.table_ids[1], "Not answering")
    staff.post("/staff/remove-table", {"table": broker.table_ids[1]})
    until(lambda: own(kit)["volume"] == 60 and kit.session.kiosk.staff_call.since_s is None)
    broker.close()
    until(lambda: not kit.session.kiosk.staff_call.is_connected)
    broker.start()
    with broker.client("homeassistant", "tablekit/+/state") as listener:
        assert listener.payloads(f"{broker.table_ids[1]}/state"), "the broker has gone back to its old store"
    staff.post("/staff/settings", {"is-table-quiet": "True"})
    until(lambda: own(kit)["quiet"])
    assert (own(kit)["volume"], list(staff.cards())) == (60, broker.table_ids[:1])
    assert [table for table in floor.floor.tables() if table.call_id and not table.is_answered] == []
