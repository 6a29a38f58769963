"""Nobody gets in where they don't belong."""

import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np

from tablekit.devices.camera import frame_of
from tablekit.storage.pin import Pin
from tablekit.web.app import make_app
from tablekit.web.staff import sign_in
from testbed.cafe import PIN


def staff_routes(cafe):
    rules = [rule for rule in make_app(cafe.backend).url_map.iter_rules() if rule.rule.startswith("/staff")]
    routes = [
        (method, re.sub("<.*>", "check" if "any(" in rule.rule else "table", rule.rule))
        for rule in rules
        for method in rule.methods & {"GET", "POST"}
    ]
    assert len(routes) > 12
    return routes


def test_every_staff_route_asks_a_guest_for_the_pin(cafe):
    guest = cafe.phone()
    for method, path in staff_routes(cafe):
        answer = guest.get(path) if method == "GET" else guest.post(path)
        assert answer.path == "/staff/sign-in", path


def test_every_change_needs_the_forms_own_token(cafe, staff):
    own, other = staff.token, cafe.staff().token
    for path in (path for method, path in staff_routes(cafe) if method == "POST" and path != "/staff/sign-in"):
        for token in ("", "é", other):
            assert staff.post(path, {"token": token, "is-volume": 5, "pin": PIN}).status == 403, path
        assert staff.post(path, {"token": own, "is-volume": 5}, {"Origin": "null"}).status == 403, path
    assert cafe.session.kiosk.settings["table"]["volume"] != 5


def test_a_sign_in_page_that_was_open_over_a_restart_takes_the_pin_but_not_from_another_site(cafe):
    phone = cafe.phone()
    phone.get("/staff/sign-in")
    cafe.close()
    cafe.__init__(cafe.home)
    phone.address = cafe.backend.address
    assert phone.post("/staff/sign-in", {"pin": PIN}, {"Origin": "null"}).status == 403
    assert phone.post("/staff/sign-in", {"pin": PIN}).path == "/staff"


def test_guessing_is_slowed_even_for_the_right_pin(cafe):
    assert [cafe.phone().sign_in(guess).status for guess in ("1111", "", "3333")] == [403, 403, 429]
    barred = cafe.phone().sign_in(PIN)
    assert (barred.status, "Too many wrong PINs" in barred.text) == (429, True)
    assert int(barred.headers["Retry-After"]) > 0


def test_a_cookie_from_before_signing_in_or_after_signing_out_opens_nothing(cafe):
    phone, listener = cafe.phone(), cafe.phone()
    assert re.search("HttpOnly.*SameSite", phone.get("/staff/sign-in").headers["Set-Cookie"])
    listener.cookie = phone.cookie
    assert phone.sign_in(PIN).path == "/staff"
    assert listener.get("/staff").path == "/staff/sign-in"
    listener.cookie = phone.cookie
    phone.post("/staff/sign-out")
    assert listener.get("/staff").path == "/staff/sign-in"


def test_a_new_pin_signs_everyone_out(cafe, staff):
    Pin(cafe.home.pin).set("13579")
    assert staff.get("/staff").path == "/staff/sign-in"
    assert staff.sign_in("１３５７９").path == "/staff"


def test_a_session_ends_by_itself(staff, monkeypatch):
    assert staff.get("/staff").path == "/staff"
    later_s = time.monotonic() + sign_in.LASTS_S
    monkeypatch.setattr(sign_in, "time", SimpleNamespace(monotonic=lambda: later_s))
    assert staff.get("/staff").path == "/staff/sign-in"


def test_no_page_may_be_kept_framed_or_load_from_elsewhere(staff):
    for path in ("/", "/companion", "/screen.svg", "/staff", "/staff/backup.zip"):
        headers = staff.get(path).headers
        assert headers["Cache-Control"] == "no-store"
        assert re.match("default-src 'self';.*frame-ancestors 'none'", headers["Content-Security-Policy"])


def test_the_cameras_picture_is_shown_only_between_games(cafe, staff):
    cafe.frame = frame_of(np.full((90, 160, 3), 120, np.uint8), 0)
    assert staff.get("/staff/camera.jpg").body.startswith(b"\xff\xd8")
    cafe.play(lambda table: table.start("kumo", cards=2))
    answer = staff.get("/staff/camera.jpg")
    assert (answer.status, "only between games" in answer.text) == (409, True)


def test_nor_while_a_game_waits_to_be_resumed(cafe):
    cafe.play(lambda table: table.start("kumo", is_replay=False, players=2).press("a").lay(10, 20).press("a"))
    cafe.close()
    cafe.__init__(cafe.home)
    cafe.frame = frame_of(np.full((90, 160, 3), 120, np.uint8), 0)
    assert "interrupted" in cafe.table.screen
    assert cafe.staff().get("/staff/camera.jpg").status == 409


def test_a_camera_that_sends_nothing_is_named(staff, monkeypatch):
    monkeypatch.setattr("tablekit.web.kit.camera_picture._WAIT_S", 0.01)
    assert "sending no pictures" in staff.get("/staff/camera.jpg").text


def test_other_threads_never_see_a_game_half_begun(cafe, staff, caplog):
    cafe.frame = frame_of(np.full((90, 160, 3), 120, np.uint8), 0)
    interval_s = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(1) as phone:
            asked = [phone.submit(staff.get, path) for path in ("/staff/camera.jpg", "/companion/news") * 20]
            while not asked[-1].done():
                cafe.play(lambda table: table.press("a", "a").table_menu("Quit", "Yes"))
    finally:
        sys.setswitchinterval(interval_s)
    assert {answer.result().status for answer in asked} <= {200, 409, 503}
    assert "Traceback" not in caplog.text
