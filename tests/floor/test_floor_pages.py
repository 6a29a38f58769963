"""What staff see and do at the floor."""

from dataclasses import replace

import pytest

from tablekit.floor.pages.app import make_floor_app
from tablekit.floor.protocol.messages import Call, Shared, State
from tablekit.floor.server.table_cards import card_of
from tablekit.floor.server.tables import MOST_TABLES, SILENT_S, Tables
from testbed.cafe import Phone, until
from testbed.floor import FloorPhone, FloorThread

NOTHING = Shared(version="0")


def test_every_page_is_behind_the_pin(floor, staff):
    guest = Phone(floor.address)
    for rule in make_floor_app(floor.floor).url_map.iter_rules():
        if rule.rule == "/" or (rule.rule.startswith("/staff") and "sign-in" not in rule.rule):
            send = guest.get if "GET" in rule.methods else guest.post
            assert send(rule.rule.replace("<section>", "table")).path == "/staff/sign-in", rule
    assert staff.post("/staff/rename", {"token": "stale"}).status == 403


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
        staff.post("/staff/remove-table", {"table": table_id})
        assert "There is no table yet" in staff.get("/staff").text
        until(lambda: [payload for topic, payload in maker.heard if table_id in topic].count(b"") == 6)
    assert [line["table"] for line in staff.results()] == ["Table 1"]


def test_a_table_that_falls_silent_is_not_believed_and_times_run_on_between_reports():
    tables = Tables({})
    table = tables.note_state("a", State(name="A", game="kumo", playing_s=50, call=Call(id="c", waiting_s=110)), 1000)
    card = card_of("a", table, {}, NOTHING, 1015)
    assert (card.is_online, card.playing_min, card.waiting_min) == (True, 1, 2)
    assert card_of("a", table, {}, NOTHING, 1000 + SILENT_S) == replace(
        card, is_online=False, is_behind=True, game=None, playing_min=0
    )


def test_two_kits_with_one_login_are_named_but_a_restart_is_not():
    tables = Tables({})
    seen = [tables.note_state("a", State(name="A", run=run), 100) for run in ("old", "new", "new", "old")]
    assert [len(card_of("a", table, {}, NOTHING, 101).faults) for table in seen] == [0, 0, 0, 1]


def test_the_list_of_tables_has_a_limit():
    tables = Tables({str(number): "" for number in range(MOST_TABLES)})
    with pytest.raises(ValueError, match="500 tables at most"):
        tables.note_availability("more", True, 0)
