"""PiCamera, on a stand-in for picamera2. scripts/check-boot holds the stand-in to the real signatures."""

import sys
from enum import IntEnum
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from tablekit.devices.camera import Adjustable, CameraError
from tablekit.devices.camera_options import CAMERA_OPTIONS
from tablekit.devices.picamera import PiCamera, pi_cameras
from tablekit.engine.option import defaults
from tablekit.installed import DECKS
from tablekit.kiosk.calibration.calibrator import tune
from tablekit.kiosk.calibration.screen import Tuning
from tablekit.vision.codes.reader import CardReader
from tablekit.vision.tracking.steady_frame import SteadyFrame
from tablekit.vision.tracking.thumbnail import Thumbnail
from tests.devices.fake_picamera2 import (
    GREY_WEBCAM,
    HQ,
    MODULE_2,
    MODULE_3,
    PLAIN_WEBCAM,
    WEBCAM,
    WEBCAM_4K,
    FakePicamera2,
)

AfMode = IntEnum("AfMode", "Manual Auto Continuous", start=0)
Flicker = IntEnum("Flicker", "Off Manual Auto", start=0)


@pytest.fixture
def plug_in(monkeypatch):
    def plug(sensor=MODULE_3, **faults):
        fake = FakePicamera2(sensor, **faults)
        controls = SimpleNamespace(AfModeEnum=AfMode, AeFlickerModeEnum=Flicker)
        libcamera = SimpleNamespace(ColorSpace=SimpleNamespace(Sycc=lambda: "sYCC"), controls=controls)
        monkeypatch.setitem(sys.modules, "libcamera", libcamera)
        monkeypatch.setitem(sys.modules, "picamera2", SimpleNamespace(Picamera2=fake))
        return fake

    return plug


def camera_with(**settings):
    return PiCamera(defaults(CAMERA_OPTIONS) | settings)


@pytest.mark.parametrize(("sensor", "size"), [(MODULE_3, (2304, 1296)), (MODULE_2, (1640, 1232)), (HQ, (2028, 1520))])
def test_it_names_the_smallest_sensor_mode_that_sees_the_whole_table(plug_in, sensor, size):
    fake = plug_in(sensor)
    assert camera_with().read().grey.shape == size[::-1]
    deepest = max(mode["bit_depth"] for mode in sensor.modes if mode["size"] == size)
    assert fake.layout["sensor"] == {"output_size": size, "bit_depth": deepest}


@pytest.mark.parametrize(
    ("sensor", "given", "size"),
    [(WEBCAM, "MJPEG", (1280, 720)), (PLAIN_WEBCAM, "YUYV", (1280, 720)), (WEBCAM_4K, "MJPEG", (1920, 1080))],
)
def test_a_usb_camera_gives_true_colours_in_its_own_format(plug_in, sensor, given, size):
    fake = plug_in(sensor)
    frame = camera_with().read()
    assert (fake.layout["main"]["format"], frame.grey.shape) == (given, size[::-1])
    assert cv2.absdiff(frame.colour, fake.scene).mean() < 2


@pytest.mark.parametrize("sensor", [MODULE_3, MODULE_2, HQ])
def test_the_small_stream_gives_the_thumbnail_that_the_large_one_would(plug_in, sensor):
    plug_in(sensor)
    frame = camera_with().read()
    assert frame.small.luma.size < frame.luma.size / 8
    by_small = Thumbnail(SteadyFrame(frame), frame.luma.shape[::-1])
    frame.small = None
    by_large = Thumbnail(SteadyFrame(frame), frame.luma.shape[::-1])
    assert cv2.absdiff(by_small.grey, by_large.grey).mean() < 1
    assert cv2.absdiff(by_small.colour, by_large.colour).mean() < 1


def test_a_format_that_cannot_be_used_is_named(plug_in):
    plug_in(GREY_WEBCAM)
    with pytest.raises(CameraError, match="only R8 pictures"):
        camera_with()


@pytest.mark.parametrize("sensor", [MODULE_3, MODULE_2, HQ])
def test_padded_rows_give_the_true_grey_and_colour(plug_in, sensor):
    fake = plug_in(sensor)
    frame = camera_with().read()
    half = cv2.resize(fake.scene, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    assert np.max(cv2.absdiff(frame.grey, cv2.cvtColor(fake.scene, cv2.COLOR_BGR2GRAY))) <= 1
    assert np.max(cv2.absdiff(frame.colour, half)) <= 2
    assert fake.layout["colour_space"] == "sYCC"


@pytest.mark.parametrize(
    ("focusing", "asked", "held"),
    [("finds", 0, 1.4), ("fails", 0, 1.25), ("never ends", 0, 1.25), ("never ends", 2, 2)],
)
def test_it_focuses_at_most_once_and_then_holds_the_lens(plug_in, focusing, asked, held):
    fake = plug_in(focusing=focusing)
    camera_with(focus_dioptres=asked).read()
    assert (fake.controls["AfMode"], fake.controls["LensPosition"]) == (AfMode.Manual, held)


def test_calibration_can_focus_again_and_change_the_settings(plug_in):
    fake = plug_in()
    camera = camera_with(focus_dioptres=2)
    camera.adjust({"focus_dioptres": camera.find_focus(), "mains_hz": 60, "exposure_stops": -1})
    assert isinstance(camera, Adjustable)
    assert [fake.controls[name] for name in ("LensPosition", "AeFlickerPeriod", "ExposureValue")] == [1.4, 8333, -1]


@pytest.mark.parametrize("focusing", ["fails", "never ends"])
def test_a_failed_focus_keeps_the_old_value_and_says_so(plug_in, focusing):
    fake = plug_in(MODULE_3, focusing=focusing)
    before = defaults(CAMERA_OPTIONS) | {"focus_dioptres": 1.8}
    tuned = tune(PiCamera(before), CardReader(DECKS[0].specs[:1]), before)
    assert (tuned.outcome, tuned.settings["focus_dioptres"]) == (Tuning.NO_FOCUS, 1.8)
    assert (fake.controls["AfMode"], fake.controls["LensPosition"]) == (AfMode.Manual, 1.8)


def test_flicker_mode_can_be_turned_off_again(plug_in):
    fake = plug_in()
    camera_with(mains_hz=50).adjust(defaults(CAMERA_OPTIONS) | {"mains_hz": 0})
    assert fake.controls["AeFlickerMode"] == Flicker.Off


def test_a_fixed_lens_is_not_asked_to_focus(plug_in):
    fake = plug_in(MODULE_2)
    camera_with(focus_dioptres=2)
    assert not {"AfMode", "LensPosition"} & set(fake.controls)


@pytest.mark.parametrize(("mains_hz", "period_us"), [(50, 10_000), (60, 8333), (0, None)])
def test_exposure_keeps_step_with_the_lights(plug_in, mains_hz, period_us):
    fake = plug_in()
    camera_with(mains_hz=mains_hz)
    assert fake.controls.get("AeFlickerPeriod") == period_us
    assert fake.controls.get("AeFlickerMode") == (Flicker.Manual if mains_hz else Flicker.Off)


def test_a_dropped_cable_is_named_and_the_camera_still_closes(plug_in):
    fake = plug_in()
    camera = camera_with()
    fake.is_connected = False
    with pytest.raises(CameraError, match="stopped sending pictures"):
        camera.read()
    camera.close()
    assert not fake.is_open


def test_a_missing_camera_is_named_without_trying_to_open_it(plug_in):
    plug_in().is_connected = False
    with pytest.raises(CameraError, match="no camera"):
        camera_with()


def test_a_camera_in_use_is_named(plug_in):
    plug_in(on_opening=RuntimeError("Camera __init__ sequence did not complete."))
    with pytest.raises(CameraError, match="in use"):
        camera_with()


@pytest.mark.parametrize("error", [RuntimeError("Failed to start camera"), AttributeError("no attribute 'at'")])
def test_a_camera_that_will_not_start_is_let_go(plug_in, error):
    fake = plug_in(on_starting=error)
    with pytest.raises(CameraError, match="would not start"):
        camera_with()
    assert not fake.is_open


def test_a_missing_library_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "picamera2", None)
    with pytest.raises(CameraError, match="apt install python3-picamera2"):
        camera_with()


def test_the_cameras_that_are_plugged_in_are_listed(plug_in):
    fake = plug_in()
    assert [camera.index for camera in pi_cameras()] == [0]
    fake.is_connected = False
    assert pi_cameras() == []
