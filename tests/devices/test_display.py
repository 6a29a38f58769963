"""Touch, rotation and the choice of graphics card, with the events and files that SDL and the kernel give."""

import os
from contextlib import closing

import pygame
import pytest

from tablekit.devices.screen import kms
from tablekit.devices.screen.display import Canvas, Display, Pointer, SoundLost
from tablekit.ui.catalogues import language
from tablekit.ui.drawing import Rect

CANVAS = Canvas((800, 480), language())
CORNER = (Rect(0, 0, 100, 100, "#ff0000"),)


@pytest.fixture
def display():
    with closing(Display(CANVAS, (800, 480))) as opened:
        pygame.event.clear()
        yield opened


def post(kind, **fields):
    pygame.event.post(pygame.event.Event(kind, fields))


def touch(x, y, finger_id=0):
    for kind in (pygame.FINGERDOWN, pygame.FINGERUP):
        post(kind, x=x, y=y, finger_id=finger_id)


def pointers(display):
    return [(round(each.at.x), round(each.at.y), each.is_down) for each in display.gestures() if type(each) is Pointer]


def test_a_touch_with_no_desktop_is_only_finger_events(display):
    touch(0.5, 0.25)
    assert pointers(display) == [(400, 120, True), (400, 120, False)]


def test_a_desktop_repeats_a_touch_as_a_click_and_it_counts_once(display):
    post(pygame.MOUSEBUTTONDOWN, pos=(400, 120), button=1, touch=True)
    touch(0.5, 0.25)
    post(pygame.MOUSEBUTTONUP, pos=(400, 120), button=1, touch=True)
    post(pygame.MOUSEBUTTONDOWN, pos=(8, 9), button=1, touch=False)
    assert pointers(display) == [(400, 120, True), (400, 120, False), (8, 9, True)]


def test_a_second_finger_is_ignored(display):
    post(pygame.FINGERDOWN, x=0.5, y=0.5, finger_id=1)
    touch(0.1, 0.1, finger_id=2)
    post(pygame.FINGERUP, x=0.5, y=0.5, finger_id=1)
    assert pointers(display) == [(400, 240, True), (400, 240, False)]


@pytest.mark.parametrize(
    ("size_px", "rotation_deg", "corner_px"),
    [((480, 800), 90, (430, 50)), ((480, 800), 270, (50, 750)), ((800, 480), 180, (750, 430))],
)
def test_the_picture_and_touch_turn_together(display, size_px, rotation_deg, corner_px):
    screen = pygame.display.set_mode(size_px)
    display.show(CANVAS, CORNER, "#000000", None, rotation_deg)
    touch(corner_px[0] / size_px[0], corner_px[1] / size_px[1])
    assert (screen.get_at(corner_px)[:3], pointers(display)[0]) == ((255, 0, 0), (50, 50, True))


def test_a_lost_sound_device_is_passed_on(display):
    post(pygame.AUDIODEVICEREMOVED, which=2, iscapture=0)
    assert SoundLost() in display.gestures()


def test_the_whole_screen_waits_for_vsync(monkeypatch):
    monkeypatch.setattr(os, "environ", {"SDL_VIDEODRIVER": "dummy"})
    Display(CANVAS, None).close()
    assert os.environ["SDL_RENDER_VSYNC"] == "1"


@pytest.mark.parametrize(
    ("connected", "index"), [(["card1-DSI-1"], "1"), (["card2-HDMI-A-2"], "2"), (["card2-Writeback-1"], None)]
)
def test_sdl_is_told_which_card_has_the_screen(tmp_path, monkeypatch, connected, index):
    monkeypatch.setattr(kms, "CONNECTORS", tmp_path)
    monkeypatch.setenv("SDL_KMSDRM_DEVICE_INDEX", "9")
    for name in ("card1-DSI-1", "card2-HDMI-A-1", "card2-HDMI-A-2", "card2-Writeback-1"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "status").write_text("connected\n" if name in connected else "disconnected\n")
    kms.choose_card()
    assert os.environ.get("SDL_KMSDRM_DEVICE_INDEX") == index
