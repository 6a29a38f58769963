"""The real loop and the real gpiozero classes. Only the pins and the camera are fakes."""

import select
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing
from dataclasses import replace

import pygame
import pytest
from gpiozero.pins.mock import MockFactory, MockPWMPin

from tablekit.cli.doctor.buttons import check_buttons
from tablekit.cli.rig_options import loop_of
from tablekit.devices.camera import CameraError, frame_of
from tablekit.devices.gpio import ButtonBox, Buzzer
from tablekit.devices.pins import PIN_OPTIONS
from tablekit.engine.event import REMARK
from tablekit.installed import GAMES
from tablekit.kiosk.pages.compose import page_of
from tablekit.runtime import loop
from tablekit.runtime.rigs import pi_rig
from tablekit.runtime.session import Session
from tablekit.ui.buttons import Button, Contacts, Press
from tests.vision.paste import bgr, pasted

PINS = {option.key: option.default for option in PIN_OPTIONS}
TILE = ("ito/zero-a", 60, 100, 0)


class HeardPin(MockPWMPin):
    """Notes each pitch that it is driven at. As with lgpio, PWM that is stopped in mid-cycle leaves it high."""

    def _set_frequency(self, value):
        was_sounding = bool(self._state)
        super()._set_frequency(value)
        if value is None and was_sounding:
            self._change_state(1.0)
        self.pitch = value

    def _set_state(self, value):
        super()._set_state(value)
        if value:
            self.tones = [*getattr(self, "tones", []), self.pitch]


class Camera:
    def __init__(self):
        self.is_plugged_in = True
        self.show()

    def show(self, *ids):
        self.picture = bgr(
            pasted([TILE, *((name, 140 + 60 * n, 100, 0) for n, name in enumerate(ids))], size_mm=(400, 200))
        )

    def read(self):
        time.sleep(0.03)
        if not self.is_plugged_in:
            raise CameraError("unplugged")
        return frame_of(self.picture, time.monotonic())

    def close(self):
        pass


class Kit:
    def __init__(self, home, is_unattended=False):
        self.pins, self.camera, self.events = MockFactory(pin_class=HeardPin), Camera(), []
        self.session = Session(list(GAMES.values()), home, 1)
        self.kiosk = self.session.kiosk
        self.kiosk.change_settings("table", {"speech": False})
        self.session.listeners.append(self.events.append)
        rig = replace(pi_rig(self.kiosk.settings["pins"], lambda: self.pins), open_camera=lambda settings: self.camera)
        self.loop = loop_of(self.session, rig, is_unattended)

    def until(self, is_so):
        give_up_s = time.monotonic() + 30
        while not is_so():
            assert time.monotonic() < give_up_s, self.events
            self.loop.step()
        self.loop.announcer.tunes.wait()

    def expect(self, name):
        seen = len(self.events)
        self.until(lambda: any(event.name == name for event in self.events[seen:]))

    def press(self, button, then=REMARK):
        pin = self.pins.pin(PINS[button])
        time.sleep(0.1)
        pin.drive_low()
        pin.drive_high()
        self.expect(then)

    def close(self):
        self.loop.close()
        self.session.close()


def test_a_loop_at_rest_draws_seldom_and_wakes_for_a_card(home, monkeypatch):
    pages = []
    monkeypatch.setattr(loop, "page_of", lambda *given: pages.append(given[-1]) or page_of(*given))
    with closing(Kit(home)) as kit:
        kit.kiosk.start(GAMES["kumo"], {"players": 2}, time.monotonic(), is_replay=True)
        kit.until(lambda: len(pages) > 3 and min(pages[-1] - pages[-2], pages[-2] - pages[-3]) >= 1)
        kit.camera.show("ito/back")
        kit.expect("laid")
        assert pages[-1] >= kit.kiosk.play.referee.scene.at_s


def test_a_game_on_the_pins_with_the_buzzers_tones(home):
    with closing(Kit(home)) as kit:
        kit.kiosk.start(GAMES["kumo"], {"players": 2}, time.monotonic())
        kit.expect(REMARK)
        kit.press("a")
        for backs in (["ito/back"], ["ito/back"] * 2):
            kit.camera.show(*backs)
            kit.expect("laid")
        kit.press("a", then="locked")
        kit.camera.show("ito/56", "ito/back")
        kit.expect("revealed")
        kit.camera.show("ito/56", "ito/40")
        kit.expect("result")
        click, laid, locked, good = [784], [523], [392, 523, 659], [659, 880]
        out = [880, 740, 679, 622, 571, 523, 480, 440, 403, 370, 339, 311, 285, 262, 240, 220]
        drum_roll, lost = [262] * 10, [392, 349, 330, 262]
        assert (
            kit.pins.pin(PINS["buzzer"]).tones == click + laid + laid + click + locked + good + out + drum_roll + lost
        )


def test_an_unattended_kit_feeds_the_watchdog_cannot_be_quit_and_outlives_its_devices(home, tmp_path, monkeypatch):
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "notify"))
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd, closing(Kit(home, is_unattended=True)) as kit:
        systemd.bind(str(tmp_path / "notify"))
        systemd.settimeout(5)
        kit.until(pygame.display.get_init)
        assert systemd.recv(99) == b"READY=1\nWATCHDOG=1"
        pygame.event.post(pygame.event.Event(pygame.QUIT))
        kit.press("a")
        assert kit.loop.is_running

        pygame.display.quit()
        kit.camera.is_plugged_in = False
        kit.until(lambda: "camera" in kit.kiosk.troubles)
        kit.press("a")
        kit.camera.is_plugged_in = True
        kit.until(lambda: "camera" not in kit.kiosk.troubles and pygame.display.get_init())
        assert kit.kiosk.play.game.id == "kumo"
        assert systemd.recv(99) == b"WATCHDOG=1"


def test_a_bug_in_the_vision_code_is_not_blamed_on_the_cable(home, monkeypatch, caplog):
    monkeypatch.setattr("tablekit.runtime.threads.camera_thread._FIRST_RETRY_S", 0.01)
    with closing(Kit(home)) as kit:
        with monkeypatch.context() as broken:
            broken.setattr("tablekit.vision.watcher.Watcher.watch", lambda watcher, frame: 1 / 0)
            kit.until(lambda: "camera" in kit.kiosk.troubles)
            assert "software failed" in kit.kiosk.troubles["camera"].id
        kit.until(lambda: "camera" not in kit.kiosk.troubles)
    assert "ZeroDivisionError" in caplog.text


def test_the_buzzers_pin_is_low_whenever_it_is_silent():
    pins = MockFactory(pin_class=HeardPin)
    with closing(Buzzer(PINS, pins)) as buzzer:
        buzzer.sound(440, 1, 1)
        buzzer.hush()
        assert pins.pin(PINS["buzzer"]).state == 0


def test_a_camera_that_hangs_as_it_closes_has_systemd_restart_the_kit(home, tmp_path, monkeypatch):
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "notify"))
    monkeypatch.setattr("tablekit.runtime.threads.camera_thread._LONGEST_CLOSE_S", 0.1)
    released = threading.Event()
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd, closing(Kit(home, is_unattended=True)) as kit:
        systemd.bind(str(tmp_path / "notify"))
        kit.camera.close, kit.camera.is_plugged_in = released.wait, False
        kit.until(lambda: select.select([systemd], [], [], 0)[0] and systemd.recv(99) == b"WATCHDOG=trigger")
        released.set()
        assert "camera" in kit.kiosk.troubles


def test_the_doctor_ends_though_the_camera_hangs():
    script = """
import atexit, sys, threading
from tablekit.cli.doctor import checks
from tablekit.cli import main
from tablekit.devices.webcam import Webcam
def hang(*_):
    atexit.register(threading.Event().wait)  # as picamera2 does, through close()
    threading.Event().wait()
Webcam.__init__, checks.CAMERA_LIMIT_S, sys.argv[1:] = hang, 0.5, ["doctor", "--rig", "laptop"]
main()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert (done.returncode, "has not answered" in done.stdout, "storage" in done.stdout) == (1, True, True)


def test_lights_player_buttons_and_an_active_buzzer():
    pins, changes = MockFactory(), []
    wiring = PINS | {"lights": "5 6 13 19", "players": "16, 20", "active_buzzer": True}
    with (
        closing(ButtonBox(wiring, pins, lambda *change: changes.append(change))) as box,
        closing(Buzzer(wiring, pins)) as buzzer,
    ):
        pins.pin(20).drive_low()
        box.light(frozenset({Button.B}))
        buzzer.sound(440, 1, 1)
        assert changes == [(Press(Button.A, player=2), True)]
        assert [pins.pin(number).state for number in (5, 6, 13, 19, 18)] == [False, True, False, False, True]


def test_the_doctor_walks_through_the_buttons():
    pins = MockFactory(pin_class=HeardPin)
    wired = iter([PINS["a"], PINS["hourglass"], None, PINS["back"]])
    rig = pi_rig(PINS, lambda: pins)
    found = check_buttons(rig, lambda request: (pin := next(wired)) and pins.pin(pin).drive_low(), patience_s=0.2)
    assert [each.detail for each in found] == ["pressed", "It came as hourglass.", "No press came.", "pressed"]


@pytest.mark.parametrize(
    ("button", "edges", "presses"),
    [
        (Button.A, [0, 0.004, 0.009, 0.3, 0.305, 0.31], [Press(Button.A)]),
        (Button.A, [0, 0.1, 0.3, 0.4], [Press(Button.A)] * 2),
        (Button.BACK, [0, 0.4], [Press(Button.BACK)]),
        (Button.BACK, [0, 1.2], [Press(Button.BACK, held=True)]),
    ],
)
def test_bounces_taps_and_holds(button, edges, presses):
    contacts = Contacts()
    made = [(contacts.up if n % 2 else contacts.down)(Press(button), at_s) or [] for n, at_s in enumerate(edges)]
    assert [press for some in made for press in some] == presses


def test_a_stuck_button_is_one_press_and_is_named():
    contacts = Contacts()
    contacts.down(Press(Button.BACK), 0)
    assert [contacts.due(at_s) for at_s in (1, 2, 60)] == [[Press(Button.BACK, held=True)], [], []]
    assert (contacts.stuck(60), contacts.down(Press(Button.A), 60)) == ([Button.BACK], [Press(Button.A)])
