"""What staff see and do at the floor."""

import json
from dataclasses import replace

import pytest

from tablekit.floor.pages.app import make_floor_app
from tablekit.floor.protocol.messages import Call, State
from tablekit.floor.server import cafe_actions
from tablekit.floor.server.table_cards import card_of
from tablekit.floor.server.tables import MOST_TABLES, SILENT_S, Tables
from tablekit.topics.lists import parse_list
from tablekit.topics.packs import add_pack
from testbed.cafe import Phone, until
from testbed.floor import FloorPhone, FloorThread


def packs_of(kit):
    return {pack.name: [topic.title for topic in pack.topics] for pack in kit.session.packs.packs()}


def test_every_page_is_behind_the_pin(floor, staff):
    guest = Phone(floor.address)
    for rule in make_floor_app(floor.floor).url_map.iter_rules():
        if rule.rule == "/" or (rule.rule.startswith("/staff") and "sign-in" not in rule.rule):
            send = guest.get if "GET" in rule.methods else guest.post
            assert send(rule.rule.replace("<section>", "table")).path == "/staff/sign-in", rule
    assert staff.post("/staff/answer", {"token": "stale"}).status == 403


def test_a_table_is_shown_with_its_game_its_faults_and_its_end(broker, new_kit, staff, floor, opened, home):
    kit, table_id = new_kit(name="<b>Tea & Co</b>"), broker.table_ids[0]
    staff.sees(table_id, "<b>Tea & Co</b> No game")
    assert "<b>" not in staff.get("/staff").markup
    assert staff.post("/staff/remove-table", {"table": table_id}).status == 409
    kit.start()
    kit.play(lambda table: table.lay(60, 30).press("a").flip(60))
    kit.play(lambda table: setattr(table, "now_s", table.now_s + 125))
    staff.sees(table_id, "Kumo no Ito 2 minutes 60 was turned over")
    kit.play(lambda table: kit.session.health.report("camera", "The camera has stopped."))
    staff.sees(table_id, "The camera has stopped.")
    kit.close()
    staff.sees(table_id, "Not answering")

    floor.close()
    broker.close()
    broker.start()
    staff = FloorPhone(opened(FloorThread(home, broker.url("floor"))).address)
    assert "Tea & Co</b> Not answering" in staff.cards()[table_id]


def test_a_table_that_is_gone_can_be_removed_from_the_floor_and_from_home_assistant(broker, new_kit, staff):
    kit, table_id = new_kit(), broker.table_ids[0]
    kit.start()
    kit.finish(1, 2)
    until(staff.results)
    kit.close()
    staff.sees(table_id, "Not answering")
    with broker.client("homeassistant", "tablekit/#", "homeassistant/+/+/+/config") as maker:
        assert "No table has reported" in staff.post("/staff/remove-table", {"table": table_id}).text
        until(lambda: [payload for topic, payload in maker.heard if table_id in topic].count(b"") == 6)
    assert [line["table"] for line in staff.results()] == ["Table 1"]


def test_a_call_is_answered_once_and_a_stale_page_cannot_answer_the_next(broker, new_kit, staff, floor):
    def call():
        kit.call_staff()
        return f"{broker.table_ids[0]}/{until(lambda: next((each.call_id for each in floor.floor.tables()), None))}"

    kit = new_kit()
    first = call()
    assert "Table 1 Calling for staff" in staff.get("/staff").text
    assert "Calling" not in staff.post("/staff/answer", {"call": first}).text
    until(lambda: kit.session.kiosk.staff_call.since_s is None)
    assert call() != first
    assert "Calling" in staff.post("/staff/answer", {"call": first}).text
    floor.close()
    until(lambda: not kit.session.kiosk.staff_call.is_connected)


def test_settings_reach_every_table_even_a_late_one_and_are_taken_once(broker, new_kit, staff):
    kit = new_kit()
    form = staff.get("/staff/settings").markup
    assert [own for own in ("table-name", "rotation", "sound_card", "mqtt", "pins", "camera") if own in form] == []
    assert "from 15 to 600" in staff.post("/staff/settings", {"is-ito-hourglass_s": "5"}).text
    staff.post("/staff/settings", {"is-ito-hourglass_s": "90", "is-table-volume": "20"})
    for number, each in enumerate((kit, new_kit(1))):
        staff.sees(broker.table_ids[number], "Settings taken")
        settings = each.session.kiosk.own_settings
        assert (settings["ito"]["hourglass_s"], settings["table"]["name"]) == (90, f"Table {number + 1}")

    kit.play(lambda table: kit.session.save_settings({"table": {"volume": 100}}))
    kit.close()
    kit = new_kit()
    staff.post("/staff/topics", {"text": "Soups", "name": "later"})
    staff.sees(broker.table_ids[0], "Settings taken Topic packs taken")
    assert kit.session.kiosk.own_settings["table"]["volume"] == 100


def test_a_tables_own_settings_are_left_alone_whatever_is_sent(broker, new_kit):
    kit = new_kit()
    before = kit.session.kiosk.own_settings
    own = {"Table": {"Name": "X", "rotation": 90, "sound-card": "x", "deck": "x", "quiet": True}, "web": {"port": 1}}
    sent = {"version": "1", "settings": own | {"MQTT": {"url": ""}, "pins": {"a": 4}, "camera": {"index": 3}}}
    with broker.client("floor") as floor:
        floor.send("tablekit/floor/settings", json.dumps(sent).encode(), retain=True)
    until(lambda: kit.session.kiosk.own_settings["table"]["quiet"])
    assert kit.session.kiosk.own_settings == {**before, "table": {**before["table"], "quiet": True}}


def test_a_table_says_why_it_refused_and_takes_them_when_they_are_sent_again(broker, new_kit, staff):
    kit, table_id = new_kit(), broker.table_ids[0]
    staff.sees(table_id, "No game")
    good = kit.home.settings.read_text()
    kit.home.settings.write_text(good + "[ito]\nhand = = 2\n")
    staff.post("/staff/settings", {"is-table-quiet": "True"})
    staff.sees(table_id, "Settings refused settings.toml, line 9")
    kit.home.settings.write_text(good)
    staff.post("/staff/send-again")
    staff.sees(table_id, "Settings taken")
    assert kit.session.kiosk.own_settings["table"]["quiet"]


def test_packs_are_added_and_removed_and_a_tables_own_stay(broker, new_kit, staff, floor, opened, home, monkeypatch):
    kit = new_kit()
    add_pack(kit.home, "ours", parse_list(b"Our view", "ours").topics)
    preview = staff.upload("/staff/topics/preview", "お茶.csv", 'topic,low,high\n"抹茶, 濃い",薄,濃\n'.encode("utf-16"))
    staff.post("/staff/topics", {"key": preview.key})
    staff.post("/staff/topics", {"text": "Soups\nStews", "name": "pots"})
    until(
        lambda: packs_of(kit) == {"ours.csv": ["Our view"], "pots.csv": ["Soups", "Stews"], "お茶.csv": ["抹茶, 濃い"]}
    )
    monkeypatch.setattr(cafe_actions, "MOST_PACKS_BYTES", 300)
    assert staff.post("/staff/topics", {"text": "x" * 200, "name": "long"}).status == 413

    kit.close()
    staff.post("/staff/topics/remove", {"name": "pots.csv"})
    floor.close()
    broker.close()
    broker.start()
    kit, staff = new_kit(), FloorPhone(opened(FloorThread(home, broker.url("floor"))).address)
    staff.sees(broker.table_ids[0], "Topic packs taken")
    assert list(packs_of(kit)) == ["ours.csv", "お茶.csv"]
    assert (kit.home.folder / "removed-1/topics/pots.csv").exists()


def test_a_table_that_falls_silent_is_not_believed_and_times_run_on_between_reports():
    tables = Tables({})
    table = tables.note_state("a", State(name="A", game="kumo", playing_s=50, call=Call(id="c", waiting_s=110)), 1000)
    card = card_of("a", table, {}, {}, 1015)
    assert (card.is_online, card.playing_min, card.waiting_min) == (True, 1, 2)
    assert card_of("a", table, {}, {}, 1000 + SILENT_S) == replace(card, is_online=False, game=None, playing_min=0)


def test_two_kits_on_one_line_are_named_but_a_new_pi_is_not():
    tables = Tables({})
    seen = [tables.note_state("a", State(name="A", kit=kit), 100) for kit in ("old", "new", "new", "old")]
    assert [len(card_of("a", table, {}, {}, 101).faults) for table in seen] == [0, 0, 0, 1]


def test_the_list_of_tables_has_a_limit():
    tables = Tables({str(number): "" for number in range(MOST_TABLES)})
    with pytest.raises(ValueError, match="500 tables at most"):
        tables.note_availability("more", True, 0)
