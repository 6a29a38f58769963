"""From a fresh data folder, a box and a phone to the first verdict, through the real command."""

import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import cv2
import pygame
import pytest
from playwright.sync_api import expect, sync_playwright

from tablekit.cli import rig_options, run
from tablekit.devices.camera import CameraError
from tablekit.engine.script import Piece
from tablekit.geometry import Point
from tablekit.runtime import rigs
from tablekit.storage.decks import load_deck
from tablekit.ui.catalogues import language
from tablekit.ui.drawing import texts_in
from testbed.boxes import photo_of_box
from testbed.cafe import LOOPBACK_ONLY, until
from tests.web.test_browser import KEEP_TO_ITSELF

TILE = Piece("ito/zero-a", Point(200, 20), 70)
ROW = {23: Point(120, 10), 9: Point(55, 4), 74: Point(-15, 6)}  # from the tile, it runs to the left
BACKS = [Piece(f"ito/{number}", at, 4 * place, face_up=False) for place, (number, at) in enumerate(ROW.items())]
FACES = [Piece(each.id, each.at.plus(Point(3, -4)), 177 + 90 * (place == 2)) for place, each in enumerate(BACKS)]
ROUND = [
    *((BACKS[:count], seconds) for count, seconds in ((1, 2), (2, 1.5), (3, 3))),
    *(([*FACES[:count], *BACKS[count:]], seconds) for count, seconds in ((1, 2), (2, 2), (3, 10))),
]


class Host:
    """Works the window of `tablekit run`, from a thread of its own."""

    def __init__(self, monkeypatch, home):
        self.loop, self.presses, self.events, self._is_over = None, 0, [], threading.Event()
        home.folder.mkdir(exist_ok=True)
        if not home.settings.exists():
            home.settings.write_text(f"[table]\nspeech = false\n{LOOPBACK_ONLY}")
        monkeypatch.setattr("tablekit.devices.screen.display.is_connected", lambda: True)
        monkeypatch.setattr(rig_options.signal, "signal", lambda *_: None)
        monkeypatch.setattr(run, "keep_running", self._keep_running)

    def does(self, story):
        with ThreadPoolExecutor(1) as thread:
            told = thread.submit(story)
            told.add_done_callback(lambda _: self._is_over.set())
            run.run()
            return told.result()

    def sees(self, words):
        try:
            until(lambda: words in self.screen)
        except AssertionError:
            pytest.fail(f"“{words}” is not in: {self.screen}")

    def at(self, words, *keys):
        self.sees(words)
        for key in keys:
            self.presses += 1
            for kind in (pygame.KEYDOWN, pygame.KEYUP):
                pygame.event.post(pygame.event.Event(kind, key=getattr(pygame, f"K_{key}")))
            time.sleep(0.3)  # or the next would be taken for a bounce

    @property
    def screen(self):
        code = self.loop._kiosk.settings["table"]["language"] if self.loop else "en"
        return " | ".join(map(language(code).say, texts_in(self.loop._page.drawing))) if self.loop else ""

    def _keep_running(self, loop, is_wanted):
        def goes_on():
            loop.is_running = not self._is_over.is_set()
            return is_wanted()

        self.loop = loop
        loop._session.listeners.append(self.events.append)
        rig_options.keep_running(loop, goes_on)


def film(path, scenes):
    """Chromium plays an .mjpeg file at 30 frames a second, over and over."""
    with path.open("wb") as file:
        for pieces, seconds in scenes:
            picture = photo_of_box("party", [TILE, *pieces], size=(1280, 720), px_per_mm=2, tilt_deg=5).reduced(1)
            file.write(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes() * round(30 * seconds))


def test_a_box_that_was_never_seen_and_a_phone_give_the_right_verdict_within_ten_presses(
    home, monkeypatch, tmp_path, capsys
):
    def play():
        host.at("What do you have?", "a")
        host.at("Which camera?", "a")
        host.sees("/camera#")
        camera = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
        camera.append(f"--use-file-for-fake-video-capture={tmp_path / 'camera.mjpeg'}")
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=KEEP_TO_ITSELF + camera)
            page = browser.new_page(ignore_https_errors=True, viewport={"width": 360, "height": 640})
            page.goto(capsys.readouterr().out.split()[-1])
            expect(page.get_by_role("status")).to_contain_text("Aim the camera")
            expect(page.locator("video")).not_to_have_class("unseen")
            host.at("Show it your box", "a")
            host.at("Are these right?", "a")
            host.at("Kumo no Ito", "a")
            host.loop._kiosk.table_values(host.loop._kiosk.games[0])["players"] = len(ROW)
            host.at("Start", "a")
            host.at("Choose a topic", "a")
            presses = host.presses
            expect(page.locator("video")).to_have_class("unseen")
            (tmp_path / "round.mjpeg").replace(tmp_path / "camera.mjpeg")
            page.reload()  # the round begins, and the phone must find its way back with no new code
            host.sees("Not this time!")
            until(lambda: len(load_deck(home, "Our box").pictures) == 5)
        return presses

    film(tmp_path / "camera.mjpeg", [(BACKS[:1], 1)])
    film(tmp_path / "round.mjpeg", ROUND)
    host = Host(monkeypatch, home)
    assert host.does(play) == 7
    (result,) = (event.fields for event in host.events if event.name == "result")
    assert (result["teams"]["a"]["row"], result["success"]) == ([*ROW], False)
    assert [event.fields for event in host.events if event.name == "warning"] == []

    host = Host(monkeypatch, home)
    host.does(lambda: host.sees("Phone camera"))


@pytest.mark.parametrize(("steps", "rig"), [(2, "No camera"), (3, "Simulated table")])
def test_each_way_in_is_remembered(steps, rig, home, monkeypatch):
    host = Host(monkeypatch, home)
    host.does(lambda: (host.at("What do you have?", *"b" * steps, "a"), host.sees("Kumo no Ito")))
    host = Host(monkeypatch, home)
    host.does(lambda: (host.sees("Kumo no Ito"), host.sees(rig), host.sees("日本語")))


def test_a_webcam_that_does_not_work_is_named_and_the_kit_asks_again(home, monkeypatch):
    def missing(_):
        raise CameraError("There is no webcam.")

    monkeypatch.setattr(rigs, "Webcam", missing)
    host = Host(monkeypatch, home)
    host.does(
        lambda: (
            host.at("What do you have?", "b", "a", "b", "a"),
            host.at("There is no webcam.", "h", "a"),
            host.sees("なにで"),
        )
    )
