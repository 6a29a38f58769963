import io
import logging
import zipfile

import pytest

from tablekit.cli.doctor.speed import speed_finding
from tablekit.runtime.log_file import logging_to_file
from tablekit.storage.decks import add_pictures
from tablekit.storage.files import locked
from tablekit.storage.pin import Pin
from testbed.designs import learned_deck

TEXTS = {"doctor.txt", "versions.txt", "log.txt", "settings.toml"}


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_report_tells_what_happened_and_holds_no_secret(tablekit, home, tmp_path):
    Pin(home.pin).set("246813")
    home.settings.write_text('# Wi-Fi: SECRET\n[table]\nvolume = 35\n[mqtt]\nurl = "mqtt://cafe:SECRET@127.0.0.1:x"\n')
    with logging_to_file(home):
        for line in ("http://me:SEC@RET@phone/video is gone", "rtsp://phone/v?key=SECRET", "On /recap/SECRET [GET]"):
            logging.getLogger("tablekit").warning(line)
    with locked(home):
        ran = tablekit("report", tmp_path / "r.zip")
    assert ran.returncode == 0
    found = {name: data.decode() for name, data in members((tmp_path / "r.zip").read_bytes()).items()}
    assert set(found) == TEXTS
    assert "frames a second" in found["doctor.txt"]
    assert "left to the kit that is running" in found["doctor.txt"]
    assert "@phone/video is gone" in found["log.txt"]
    assert "volume = 35" in found["settings.toml"]
    assert "numpy" in found["versions.txt"]
    assert not [name for name, text in found.items() if any(each in text for each in ("SEC", "RET", str(home.folder)))]


@pytest.mark.parametrize("answer", ["y", "n"])
def test_a_recording_goes_in_only_if_it_is_agreed(tablekit, home, tmp_path, answer):
    add_pictures(home, "Our box", dict(learned_deck("plain", 3).pictures))
    for end, text in (("mp4", "video"), ("csv", "presses"), ("txt", "tablekit replay kumo-1.mp4 --deck 'Our box'")):
        (tmp_path / f"kumo-1.{end}").write_text(text)
    with locked(home):
        ran = tablekit("report", tmp_path / "r.zip", "--recording", tmp_path / "kumo-1.mp4", input=f"{answer}\n")
    assert "whoever was in view" in ran.stderr
    recorded = {f"recording/{name}" for name in ("kumo-1.mp4", "kumo-1.csv", "kumo-1.txt", "Our box.zip")}
    assert set(members((tmp_path / "r.zip").read_bytes())) == TEXTS | (recorded if answer == "y" else set())


def test_a_video_in_the_place_of_the_report_is_not_written_over(tablekit, tmp_path):
    (video := tmp_path / "kumo-1.mp4").write_text("video")
    tablekit("report", video).fails(2, "--recording")
    assert video.read_text() == "video"


def test_a_slow_machine_is_warned_of():
    assert [speed_finding(rate).status for rate in (9, 10)] == ["warning", "ok"]
