import io
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from tablekit.cli.rig_options import source_named
from tablekit.devices import stream
from tablekit.devices.camera import CameraError
from tablekit.devices.camera_source import camera_source
from tablekit.devices.stream import Stream
from tablekit.errors import BadInputError
from tablekit.web.certificates import Certificates
from tests.devices.phone import LOOSE_FRAMINGS, PASSWORD, Phone, RtspPhone, plain


@pytest.fixture
def phone():
    with closing(Phone(plain(50))) as phone:
        yield phone


def until(is_so):
    give_up_s = time.monotonic() + 30
    while not is_so():
        assert time.monotonic() < give_up_s
        time.sleep(0.01)


def opened(url):
    return closing(Stream(camera_source(url)))


@pytest.mark.parametrize("path", ["/video", "/h264"])
def test_a_slow_reader_gets_the_newest_picture_and_closing_hangs_up(phone, path):
    with opened(phone.url(path)) as camera:
        assert camera.read().grey.mean() == approx(50, abs=3)
        for level in (100, 200):
            phone.picture, sent = plain(level), phone.sent
            until(lambda sent=sent: phone.sent > sent + 20)
        assert camera.read().grey.mean() == approx(200, abs=3)
    until(lambda: not phone.viewers)


@pytest.mark.parametrize("framing", LOOSE_FRAMINGS)
def test_loosely_framed_pictures_are_read(phone, framing, monkeypatch):
    monkeypatch.setattr(stream, "OPEN_S", 6)
    phone.picture = np.random.default_rng(0).integers(0, 100, (240, 320, 3), np.uint8)
    with opened(phone.url(f"/loose?{framing}")) as camera:
        assert [camera.read().grey.mean() for _ in range(3)] == approx([50] * 3, abs=3)


def test_a_phones_own_certificate_is_taken(tmp_path):
    with closing(Phone(plain(50), Certificates(tmp_path).context)) as phone, opened(phone.url()) as camera:
        assert camera.read().grey.mean() == approx(50, abs=3)


def test_rtsp_is_read_over_udp_if_the_phone_has_nothing_else():
    with closing(RtspPhone(plain(50))) as phone, opened(phone.url) as camera:
        assert camera.read().grey.mean() == approx(50, abs=3)


def test_a_password_that_the_address_lacks_is_asked_for(phone, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{PASSWORD}\n"))
    with closing(Stream(source_named(phone.url().replace(f":{PASSWORD}", ""), None))) as camera:
        assert camera.read().grey.mean() == approx(50, abs=3)


def test_a_torn_picture_is_skipped(phone):
    with opened(phone.url()) as camera:
        phone.picture, sent = b"\xff\xd8 torn", phone.sent
        until(lambda: phone.sent > sent + 5)
        phone.picture = plain(200)
        assert camera.read().grey.mean() == approx(200, abs=3)


@pytest.mark.parametrize("dies", [Phone.close, lambda phone: setattr(phone, "picture", None)], ids=["off", "silent"])
def test_a_stream_that_dies_is_an_error_and_no_hang(phone, monkeypatch, dies):
    with opened(phone.url()) as camera, pytest.raises(CameraError, match=r"127\.0\.0\.1:\d+ has stopped"):
        monkeypatch.setattr(stream, "SILENCE_S", 0.3)
        dies(phone)
        for _ in range(10):
            camera.read()


def test_a_stream_that_never_starts_is_given_up(phone, monkeypatch):
    monkeypatch.setattr(stream, "OPEN_S", 0.3)
    phone.picture = None
    with pytest.raises(CameraError, match="does not answer"):
        opened(phone.url())


@pytest.mark.parametrize(
    ("path", "password", "cause"),
    [
        ("/video", f"not-{PASSWORD}", "refuses the user name or the password"),
        (f"/vido?pwd={PASSWORD}", PASSWORD, "nothing at that address"),
        ("/", PASSWORD, "not a video"),
        ("/?with-no-length", PASSWORD, "video itself"),
        ("/shot.jpg", PASSWORD, "only one picture"),
    ],
)
def test_a_wrong_address_is_explained_without_its_password(phone, capfd, caplog, path, password, cause):
    with pytest.raises(CameraError, match=cause) as raised:
        opened(phone.url(path, password))
    assert PASSWORD not in str(raised.value) + "".join(capfd.readouterr()) + caplog.text


def test_what_a_camera_may_be_called():
    assert (camera_source(" 2"), camera_source("/dev/video2")) == (2, Path("/dev/video2"))
    address = camera_source(f"RTSP://ann:{PASSWORD}@[::1]:554/live?key={PASSWORD}")
    assert (str(address), address.url[:11]) == ("[::1]:554", "rtsp://ann:")
    assert PASSWORD not in repr(address)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("64", '"64"'),
        ("game.mp4", '"game.mp4"'),
        ("", "a number"),
        (f"ann:{PASSWORD}@127.0.0.1/video", "http://"),
        (f"file://ann:{PASSWORD}@127.0.0.1/video", "must start with"),
        (f"http://ann:{PASSWORD}/1@127.0.0.1/video", "%2F"),
        (f"http://{PASSWORD}:12#34@127.0.0.1/video", "%23"),
        ("http://", "no clear host"),
    ],
)
def test_what_it_may_not(typed, cause):
    with pytest.raises(BadInputError) as raised:
        camera_source(typed)
    assert cause in str(raised.value)
    assert PASSWORD not in str(raised.value)
