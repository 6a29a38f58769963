"""A call for staff is not missed, or answered by mistake."""

import re
import time
from types import SimpleNamespace

from tablekit.floor.server import tables
from tablekit.storage.pin import Pin
from tablekit.web.staff import sign_in
from testbed.cafe import Phone, until
from testbed.floor import FloorThread


def buttons(staff):
    """Each call, and whether it can still be answered."""
    found = re.findall(r'name="call" value="([^"]+)"[^>]*?( disabled)?>', staff.get("/staff/tables?only=calls").markup)
    return [(call, not is_disabled) for call, is_disabled in found]


def test_an_answered_call_keeps_its_row_for_a_moment_and_a_stale_page_answers_no_other(
    new_kit, staff, floor, monkeypatch
):
    monkeypatch.setattr(tables, "ANSWER_STAYS_S", 600)
    kits = [new_kit(number) for number in range(2)]
    for count, kit in enumerate(kits, 1):
        kit.call_staff()
        until(lambda count=count: len(buttons(staff)) == count)
    (first, _), (second, _) = buttons(staff)
    staff.post("/staff/answer", {"call": first})
    until(lambda: kits[0].session.kiosk.staff_call.since_s is None)
    assert buttons(staff) == [(first, False), (second, True)]
    monkeypatch.setattr(tables, "ANSWER_STAYS_S", 0)
    assert buttons(staff) == [(second, True)]

    kits[0].call_staff()
    until(lambda: len(buttons(staff)) == 2)
    staff.post("/staff/answer", {"call": first})
    assert [is_waiting for _, is_waiting in buttons(staff)] == [True, True]
    floor.close()
    until(lambda: not kits[0].session.kiosk.staff_call.is_connected)


def test_a_counter_keeps_its_calls_over_a_restart_and_a_long_day_and_nothing_more(
    broker, new_kit, floor, staff, opened, home, monkeypatch
):
    kit, leaver = new_kit(), type(staff)(floor.address)
    floor.close()
    staff.address = leaver.address = opened(FloorThread(home, broker.url("floor"))).address
    monkeypatch.setattr(sign_in, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + 2 * sign_in.LASTS_S))
    kit.call_staff()
    ((call, _),) = until(lambda: buttons(staff))
    assert staff.post("/staff/answer", {"call": call}, {"Origin": "null"}).path == "/staff/sign-in"
    assert staff.post("/staff/answer", {"call": call}).path == "/staff"
    until(lambda: kit.session.kiosk.staff_call.since_s is None)
    assert {staff.get(path).path for path in ("/staff/settings", "/staff/set-up", "/staff/history.csv")} == {
        "/staff/sign-in"
    }

    copy = Phone(leaver.address)
    copy.cookie = leaver.cookie
    assert copy.get("/staff").path == "/staff"
    leaver.post("/staff/sign-out")
    assert copy.get("/staff").path == "/staff/sign-in"
    Pin(home.pin).set("13579")
    assert staff.get("/staff").path == "/staff/sign-in"
