"""The real loop on a laptop: with a phone's stream, with a choice of webcams, and with no camera."""

import time
from contextlib import closing
from dataclasses import replace

import cv2
import pygame
import pytest
from typer import Exit

from tablekit.cli.rig_options import loop_of, source_named
from tablekit.devices import webcam
from tablekit.devices.camera_source import camera_source
from tablekit.installed import GAMES
from tablekit.kiosk.pages.compose import page_of
from tablekit.runtime.rigs import laptop_rig, rig_with_no_camera
from tablekit.runtime.session import Session
from tablekit.runtime.threads import camera_thread
from tablekit.ui.catalogues import language
from tablekit.ui.drawing import texts_in
from tests.devices.phone import PASSWORD, Phone, plain
from tests.vision.paste import bgr, pasted


class Laptop:
    def __init__(self, home, rig):
        self.events, self.rig = [], rig
        self.session = Session(list(GAMES.values()), home, 1)
        self.kiosk = self.session.kiosk
        self.kiosk.change_settings("table", {"speech": False})
        self.session.listeners.append(self.events.append)
        self.loop = loop_of(self.session, rig)

    def until(self, is_so):
        give_up_s = time.monotonic() + 30
        while not is_so():
            assert time.monotonic() < give_up_s, self.screen
            self.loop.step()

    def shows(self, text):
        self.until(lambda: text in self.screen)
        self.loop.step()

    def keys(self, *keys):
        for key in keys:
            for kind in (pygame.KEYDOWN, pygame.KEYUP):
                pygame.event.post(pygame.event.Event(kind, key=key))

    def click(self, x, y):
        scale = pygame.display.get_surface().get_width() / 800
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            pygame.event.post(pygame.event.Event(kind, button=1, pos=(x * scale, y * scale)))

    def choose(self, label):
        labels = [language().say(choice.label) for choice in self.kiosk.menu.choices()]
        self.session.pick(labels.index(label), time.monotonic())

    def start(self, **values):
        self.kiosk.start(GAMES["kumo"], values, time.monotonic())
        self.choose("We have our own")

    @property
    def screen(self):
        return " | ".join(map(language().say, texts_in(page_of(self.kiosk, self.rig.label, 0).drawing)))

    def close(self):
        self.loop.close()
        self.session.close()


def row(*ids):
    cards = [("ito/zero-a", 60, 100, 0), *((name, 140 + 60 * n, 100, 0) for n, name in enumerate(ids))]
    return bgr(pasted(cards, size_mm=(400, 200)))


def test_a_round_through_a_phone_that_drops_out_and_comes_back(home, monkeypatch, caplog):
    monkeypatch.setattr(camera_thread, "_FIRST_RETRY_S", 0.1)
    with (
        closing(Phone(row("ito/back", "ito/back"))) as phone,
        closing(Laptop(home, replace(laptop_rig(), source=camera_source(phone.url())))) as laptop,
    ):
        laptop.start(players=2)
        laptop.shows("2 of 2 laid")
        laptop.keys(pygame.K_RETURN)
        laptop.shows("Turn over the first card")
        phone.is_off.set()
        laptop.shows("Check the phone and its Wi-Fi")
        phone.picture = row("ito/56", "ito/40")
        phone.is_off.clear()
        laptop.shows("Not this time!")
        laptop.shows("Furthest off: 56 and 40")
        assert f"127.0.0.1:{phone.server_port} has stopped" in caplog.text
        assert PASSWORD not in caplog.text + laptop.screen + home.settings.read_text()


def test_with_no_camera_cards_are_typed_and_touched(home):
    with closing(Laptop(home, rig_with_no_camera(laptop_rig()))) as laptop:
        laptop.start(players=4)
        laptop.keys(pygame.K_a, pygame.K_5, pygame.K_RETURN, pygame.K_KP5, pygame.K_7)
        laptop.shows("What is card 3?")
        laptop.shows("57 |  | In order!")
        laptop.click(252, 390)
        laptop.click(656, 390)
        laptop.shows("What is card 4?")
        laptop.shows("40 is below 57")
        for key, letter in ((ord("ç"), "9"), (ord("à"), "0")):
            pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=key, unicode=letter))
        laptop.shows("Not this time")
        (result,) = (event for event in laptop.events if event.name == "result")
        assert (result.fields["teams"]["a"]["row"], laptop.kiosk.troubles) == ([5, 57, 40, 90], {})


@pytest.fixture
def open_webcams(monkeypatch, tmp_path):
    """As Linux has them: each camera has a second number that gives no picture, and can be opened only once."""
    pictures, held = {0: plain(50), 2: row()}, set()

    class Capture:
        def __init__(self, source, backend):
            index = int(str(source).removeprefix("/dev/video"))
            self.index = index if index in pictures.keys() - held else None
            held.update({self.index} - {None})
            self.set = lambda *_: True
            self.isOpened = lambda: self.index is not None
            self.grab = lambda: time.sleep(0.02) or True
            self.retrieve = lambda: (True, pictures[self.index])
            self.release = lambda: held.discard(self.index)

    for index, name in enumerate(("Built-in", "Built-in", "Overhead", "Overhead")):
        (tmp_path / f"video{index}").mkdir()
        (tmp_path / f"video{index}/name").write_text(f"{name}\n")
    monkeypatch.setattr(webcam, "LINUX_CAMERAS", tmp_path)
    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    return held


def test_the_cameras_that_work_are_listed(open_webcams, capsys):
    with pytest.raises(Exit):
        source_named("list", None)
    assert capsys.readouterr().out == "--camera 0  Built-in, 160 x 120\n--camera 2  Overhead, 640 x 320\n"
    assert not open_webcams


@pytest.mark.parametrize("typed", ["2", "/dev/video2"])
def test_a_camera_is_opened_by_its_number_or_its_device(open_webcams, typed):
    with closing(replace(laptop_rig(), source=camera_source(typed)).camera({"index": 0})) as camera:
        assert camera.read().grey.shape == (320, 640)


def test_a_camera_chosen_on_screen_is_used_at_once_and_kept(home, open_webcams):
    with closing(Laptop(home, laptop_rig())) as laptop:
        laptop.keys(pygame.K_ESCAPE)
        laptop.until(lambda: laptop.kiosk.menu)
        laptop.choose("Staff")
        laptop.choose("Camera")
        laptop.shows("In use | Camera 0 | Built-in | Camera 2 | Overhead, 640 x 320 | A phone")
        laptop.choose("Camera 2")
        laptop.until(lambda: laptop.kiosk.activity.findings.cards)
        assert open_webcams == {2}
    assert "index = 2" in home.settings.read_text()


def test_the_commands_take_a_stream_and_give_one_line_for_a_dead_one(tablekit):
    with closing(Phone(row("ito/5", "ito/9"))) as phone:
        url = phone.url()
        assert "640 x 320 pixels" in tablekit("doctor", "--camera", url).stdout
        assert "sets its own focus" in tablekit("calibrate", "--text", "--camera", url).stdout
    ran = tablekit("run", "--camera", url)
    ran.fails(1, f"127.0.0.1:{phone.server_port} cannot be reached (Connection refused)")
    misplaced = tablekit("run", url)
    misplaced.fails(2, "extra argument")
    assert PASSWORD not in ran.stderr + misplaced.stderr


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("run --rig none --camera 1", "no real camera"),
        ("run --rig none --record films", "nothing for --record"),
        ("calibrate --rig none", "no camera to calibrate"),
    ],
)
def test_options_that_need_a_camera_are_refused_with_none(tablekit, command, cause):
    tablekit(*command.split()).fails(2, cause)
