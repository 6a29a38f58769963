from dataclasses import replace

import pytest

from tablekit.devices.camera import frame_of
from tablekit.devices.camera_options import CAMERA_OPTIONS
from tablekit.engine.option import defaults
from tablekit.engine.script import Piece
from tablekit.geometry import Point
from tablekit.installed import DECKS
from tablekit.kiosk.calibration.calibrator import Calibrator, tune
from tablekit.kiosk.calibration.screen import advice_on
from tablekit.sim.optics import Optics
from tablekit.sim.renderer import Renderer
from tablekit.vision.codes.reader import CardReader
from tablekit.vision.photo.camera_check import findings_in

READER = CardReader(DECKS[0].specs)
CARDS = [Piece(f"ito/{n + 1}", Point(-280 + 80 * (n % 8), -120 + 120 * (n // 8)), 5 * n) for n in range(24)]
ROOM = Optics(size=(1280, 720), px_per_mm=1.7, surface="felt")


def findings(cards=CARDS, **optics):
    renderer = Renderer(DECKS, replace(ROOM, **optics), seed=3)
    return findings_in(READER, *(frame_of(renderer.shoot(cards), 0).grey for _ in range(2)))


def test_a_good_view_and_its_usable_area():
    found = findings()
    assert (advice_on(found), found.cards) == (None, 24)
    assert found.usable_mm == pytest.approx((1280 / 1.7 - 64, 720 / 1.7 - 64), abs=8)


@pytest.mark.parametrize(
    ("optics", "advice"),
    [
        ({"px_per_mm": 1.0}, "Lower the camera"),
        ({"px_per_mm": 3}, "Raise the camera"),
        ({"blur_px": 1.6}, "out of focus"),
        ({"glare": 0.85}, "Glare here"),
        ({"brightness": 0.2}, "too dark"),
        ({"flicker": 0.4}, "flickers"),
        ({"cards": []}, "Spread some cards"),
    ],
)
def test_advice_in_plain_words(optics, advice):
    assert advice in advice_on(findings(**optics)).id


class DimRoomAt60Hz:
    def adjust(self, settings):
        light = {
            "flicker": 0 if settings["mains_hz"] == 60 else 0.4,
            "brightness": 0.5 * 2 ** (settings["exposure_stops"] / 2.2),
        }
        self.renderer = Renderer(DECKS, replace(ROOM, size=(480, 320), **light))

    def find_focus(self):
        return 1.3333

    def close(self):
        pass

    def read(self):
        return frame_of(self.renderer.shoot(CARDS), 0)


def test_focus_flicker_and_exposure_are_found():
    found = tune(DimRoomAt60Hz(), READER, defaults(CAMERA_OPTIONS)).settings
    assert (found["focus_dioptres"], found["mains_hz"]) == (1.33, 60)
    assert found["exposure_stops"] == pytest.approx(2, abs=0.4)


def test_the_kit_is_told_to_expect_no_pictures_while_the_camera_is_set():
    posted, camera = [], DimRoomAt60Hz()
    camera.adjust(defaults(CAMERA_OPTIONS))
    calibrator = Calibrator(READER, posted.append)
    calibrator.requests.put(defaults(CAMERA_OPTIONS))
    calibrator.look(camera, camera.read())
    assert [type(news).__name__ for news in posted] == ["CameraBusy", "CameraTuned", "Preview"]
