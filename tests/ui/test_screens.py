from dataclasses import replace
from functools import cache

import pygame
import pytest

from tablekit.devices.screen.display import Canvas
from tablekit.geometry import ORIGIN, Point
from tablekit.ui import page
from tablekit.ui.catalogues import language
from tablekit.ui.drawing import Group, Text
from tablekit.ui.fonts import font_with
from tablekit.ui.palette import rgb
from tablekit.ui.text_layout import lay_out
from testbed import gallery

WCAG_AA = 4.5


@cache
def screens(is_styled):
    return list(gallery.screens(large_text=is_styled, high_contrast=is_styled, reduced_motion=True))


def placed_texts(drawing, origin=ORIGIN, scale=1, angle_deg=0):
    """Each text, with its middle on the page."""
    for shape in drawing:
        if isinstance(shape, Text):
            middle = Point(shape.x + shape.width / 2, shape.y + shape.height / 2)
            yield shape, middle.times(scale).turned(angle_deg).plus(origin)
        elif isinstance(shape, Group):
            inner = Point(shape.x, shape.y).times(scale).turned(angle_deg).plus(origin)
            yield from placed_texts(shape.shapes, inner, scale * shape.scale, angle_deg + shape.angle_deg)


@pytest.mark.parametrize("is_styled", [False, True], ids=["usual", "large"])
def test_no_text_is_clipped_or_off_the_screen_in_either_language(is_styled):
    faults = set()
    for name, shown in screens(is_styled):
        for box, middle in placed_texts(shown.drawing):
            for text in (language(code).say(box.words) for code in ("en", "ja")):
                layout = lay_out(box, text)
                if (
                    layout.clipped
                    or (not font_with("A").has(text) and not font_with("あ").has(text))
                    or not (0 < middle.x < page.WIDTH and 0 < middle.y < page.HEIGHT)
                ):
                    faults.add((name, text))
    assert faults == set()


def painted_before(drawing, texts_left):
    """What is painted up to a text, less the texts before it. `texts_left` counts those down."""
    under = []
    for shape in drawing:
        if texts_left[0] < 0:
            break
        if isinstance(shape, Text):
            texts_left[0] -= 1
        else:
            under.append(
                replace(shape, shapes=painted_before(shape.shapes, texts_left)) if isinstance(shape, Group) else shape
            )
    return tuple(under)


def contrast(*colours):
    def luminance(colour):
        linear = [level / 3294.6 if level <= 10 else ((level / 255 + 0.055) / 1.055) ** 2.4 for level in colour[:3]]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    dark, light = sorted(map(luminance, colours))
    return (light + 0.05) / (dark + 0.05)


def test_the_measure_of_contrast():
    assert contrast((0, 0, 0), (255, 255, 255)) == pytest.approx(21)
    assert contrast((119, 119, 119), (255, 255, 255)) == pytest.approx(4.48, abs=0.01)


@pytest.mark.parametrize("is_styled", [False, True], ids=["usual", "high contrast"])
def test_all_text_meets_wcag_aa_against_the_pixels_under_it(is_styled):
    canvas, surface, faults, tried = (
        Canvas((page.WIDTH, page.HEIGHT), language()),
        pygame.Surface((400, 240)),
        set(),
        set(),
    )
    for name, shown in screens(is_styled):
        for index, (box, middle) in enumerate(placed_texts(shown.drawing)):
            if (key := (box.colour, box.words, middle)) not in tried:
                tried.add(key)
                canvas.paint(surface, painted_before(shown.drawing, [index]), shown.background)
                if contrast(rgb(box.colour), surface.get_at((int(middle.x / 2), int(middle.y / 2)))) < WCAG_AA:
                    faults.add((name, language().say(box.words)))
    assert faults == set()


@pytest.mark.parametrize("size_px", [(800, 480), (1920, 1080)])
def test_a_page_fills_the_screen_and_shows_its_buttons(size_px):
    _, title = next(gallery.screens())
    surface = pygame.Surface(size_px)
    canvas = Canvas((page.WIDTH, page.HEIGHT), language())
    canvas.paint(surface, title.drawing)
    origin, scale = canvas.placing(size_px)
    assert (origin.y, scale) == (0, size_px[1] / page.HEIGHT)
    lamps = {tuple(surface.get_at((round(origin.x + (27 + 194 * n) * scale), round(450 * scale)))) for n in range(4)}
    assert len(lamps) == 4
