import pygame
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tablekit.devices.screen.painter import Painter
from tablekit.geometry import ORIGIN
from tablekit.ui import fonts
from tablekit.ui.drawing import Text
from tablekit.ui.language import ENGLISH
from tablekit.ui.text_layout import lay_out


def box(text):
    return Text(text, 0, 0, 300, 60, 28, "#ffffff")


def test_a_line_may_mix_fonts():
    latin, japanese = lay_out(box(""), "Šál の人気").runs
    assert (latin.text, japanese.text, latin.font is japanese.font) == ("Šál ", "の人気", False)
    assert japanese.x == pytest.approx(latin.x + latin.width)


def test_letters_with_no_font_are_boxes_and_their_package_is_named(monkeypatch):
    monkeypatch.setattr(fonts, "_OTHER_FILES", ())
    monkeypatch.setattr(fonts, "_font_of", fonts._font_of.__wrapped__)
    assert fonts.drawable("A\u200e국") == "A□"
    korean, emoji, arabic = map(ENGLISH.say, fonts.font_advice("Soup 국 🙂\ufe0f أ"))
    assert ("국. Run `sudo apt install fonts-wqy-microhei`" in korean, "fonts-symbola" in emoji) == (True, True)
    assert "no font for أ" in arabic


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text(max_size=40))
@example("\u200e")
@example("\u0301")
@example("a\0\ud800")
def test_no_text_can_close_the_display(text):
    surface = pygame.Surface((320, 80))
    Painter(ENGLISH).paint(surface, (box(text),), ORIGIN, 1)
    assert all(run.width <= 300.01 for run in lay_out(box(text), text).runs)
