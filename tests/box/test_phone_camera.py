"""A phone's browser as the camera."""

import time
from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from tablekit.devices import phone_camera
from tablekit.devices.camera import NoPictureYetError
from tablekit.devices.phone_camera import PhoneCamera
from tablekit.web import limits
from testbed.cafe import Cafe, until
from tests.devices.phone import plain


def jpeg(level=50):
    return cv2.imencode(".jpg", plain(level))[1].tobytes()


def with_a_phone(home):
    cafe = Cafe(home, pin=None)
    cafe.session.phone = PhoneCamera()
    until(lambda: cafe.backend.snapshot.uses_a_phone)
    return cafe


def claim(cafe, key):
    return cafe.phone().send("POST", "/camera/claim", key, {"Accept": "application/json"})


def send(cafe, given, body=None, at_ms=None):
    headers = {"X-Pass": given, "X-Taken-Ms": str(at_ms or time.time() * 1000), "Accept": "application/json"}
    return cafe.phone().send("POST", "/camera/frame", body or jpeg(), headers)


def test_a_key_works_once_one_phone_sends_and_its_pass_outlives_a_restart(home):
    with closing(with_a_phone(home)) as cafe:
        key = until(lambda: getattr(cafe.session.kiosk.activity, "address", None)).partition("#")[2]
        public = "".join(cafe.phone().get(path).markup for path in ("/", "/screen.svg", "/companion/news", "/camera"))
        assert (key in cafe.table.screen, key in public, "Scan this" in public) == (True, False, False)
        assert (claim(cafe, "guess").status, send(cafe, "").status) == (403, 403)
        first = claim(cafe, key).json["pass"]
        assert (claim(cafe, key).status, send(cafe, first).json["is_aiming"]) == (403, True)
        second = claim(cafe, cafe.backend.camera_keys.key).json["pass"]
        assert (send(cafe, first).status, second in home.camera_pass.read_text()) == (403, False)
    with closing(with_a_phone(home)) as cafe:
        cafe.play(lambda table: table.start("kumo", cards=2))
        assert send(cafe, second, jpeg(200)).json["is_aiming"] is False
        assert cafe.session.phone.read().grey.mean() == pytest.approx(200, abs=2)
    assert [path for path in home.folder.rglob("*") if path.is_file() and b"JFIF" in path.read_bytes()] == []


def test_what_is_no_frame_or_too_many_is_refused(home, monkeypatch):
    with closing(with_a_phone(home)) as cafe:
        given = claim(cafe, cafe.backend.camera_keys.key).json["pass"]
        huge = cv2.imencode(".jpg", np.zeros((3100, 3100), np.uint8))[1].tobytes()
        assert [send(cafe, given, body).status for body in (b"words", huge)] == [400, 400]
        assert send(cafe, given, at_ms="nan").status == 400
        monkeypatch.setattr(limits, "FRAMES_A_SECOND", 1)
        assert 429 in [send(cafe, given).status for _ in range(20)]


def test_frames_keep_the_phones_own_time_and_a_late_one_is_dropped(monkeypatch):
    def arrive(taken_s, now_s):
        clock.now_s = now_s
        camera.offer(jpeg(), taken_s)
        try:
            return camera.read().at_s
        except NoPictureYetError:
            return None

    clock = SimpleNamespace(monotonic=lambda: clock.now_s)
    monkeypatch.setattr(phone_camera, "time", clock)
    monkeypatch.setattr(phone_camera, "_WAITS_S", 0)
    camera = PhoneCamera()
    assert [arrive(*times) for times in ((500, 7), (500.1, 7.3), (500.4, 7.45))] == pytest.approx(
        [7, 7.1, 7.4], abs=0.01
    )
    assert arrive(500.5, 9) is None
    assert arrive(502.1, 9.1) == pytest.approx(9.1, abs=0.01)
    # Its clock stood still while it was locked.
    assert [arrive(502.2 + n, 60 + n) for n in range(4)] == pytest.approx([None, None, 62, 63], abs=0.01)
