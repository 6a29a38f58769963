"""The window or the whole screen: shows a drawing, and reports keys and touches."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import pygame

from tablekit.devices.screen.kms import choose_card
from tablekit.devices.screen.painter import Painter
from tablekit.errors import KitError
from tablekit.geometry import Point
from tablekit.library_output import silenced
from tablekit.table.frame import Array
from tablekit.ui.buttons import DIGITS, Button, Digit, Letters
from tablekit.ui.drawing import Colour, Drawing, Rect
from tablekit.ui.language import Language
from tablekit.ui.palette import NIGHT, rgb

_KEYS = {
    Button.A: (pygame.K_a, pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_SPACE),
    Button.B: (pygame.K_b, pygame.K_DOWN, pygame.K_RIGHT),
    Button.HOURGLASS: (pygame.K_h, pygame.K_UP, pygame.K_LEFT),
    Button.BACK: (pygame.K_BACKSPACE, pygame.K_ESCAPE),
}
_BUTTON_OF_KEY = {key: button for button, keys in _KEYS.items() for key in keys}
_DIGIT_OF_KEY = {getattr(pygame, f"K_{part}{digit}"): digit for digit in DIGITS for part in ("", "KP")}
_VERTICAL = (pygame.K_UP, pygame.K_DOWN)
# With no usable screen SDL falls back to one of these, and says nothing.
_UNSEEN_DRIVERS = ("offscreen", "dummy", "evdev")


@dataclass(frozen=True)
class Key:
    """A key that stands for a button has gone down or up."""

    button: Button
    is_down: bool
    is_vertical: bool = False


@dataclass(frozen=True)
class Pointer:
    """The mouse or a finger, in the drawing's units."""

    at: Point
    is_down: bool | None  # None while it only moves
    is_secondary: bool = False


@dataclass(frozen=True)
class Quit:
    """The window was closed."""


@dataclass(frozen=True)
class SoundLost:
    """SDL tells of a lost sound device among the window's events."""


Gesture: TypeAlias = Key | Digit | Pointer | Quit | SoundLost


class NoDisplayError(KitError):
    """There is no screen, or it has failed."""


def connect() -> str:
    """Returns the driver's name. It must be one that a person could see, unless another was asked for by name."""
    choose_card()
    with silenced(), suppress(pygame.error):
        pygame.display.init()
        if pygame.display.get_driver() not in _UNSEEN_DRIVERS or os.environ.get("SDL_VIDEODRIVER"):
            return pygame.display.get_driver()
    pygame.display.quit()
    raise NoDisplayError("There is no display. Connect a screen, or try `tablekit demo`, which needs none.")


def is_connected() -> bool:
    with suppress(NoDisplayError):
        return bool(connect())
    return False


@contextmanager
def _in_use() -> Iterator[None]:
    try:
        yield
    except pygame.error as error:
        raise NoDisplayError(f"The display has failed: {error}.") from error


class Canvas:
    """A drawing of `units`, as large as fits a surface, in the middle of it."""

    def __init__(self, units: tuple[int, int], language: Language) -> None:
        self.units = units
        self.painter = Painter(language)

    def placing(self, size_px: tuple[int, int]) -> tuple[Point, float]:
        scale = max(0.05, min(size_px[0] / self.units[0], size_px[1] / self.units[1]))
        return Point(*size_px).minus(Point(*self.units).times(scale)).times(0.5), scale

    def paint(
        self,
        surface: pygame.Surface,
        drawing: Drawing,
        background: Colour = NIGHT,
        picture: tuple[Array, Rect] | None = None,
    ) -> None:
        """`picture` is BGR pixels, and where they go under the drawing."""
        surface.fill(rgb(background))
        origin, scale = self.placing(surface.get_size())
        if picture:
            bgr, area = picture
            pixels = pygame.image.frombuffer(bgr[:, :, ::-1].tobytes(), (bgr.shape[1], bgr.shape[0]), "RGB")
            fitted = pygame.transform.smoothscale(pixels, (round(area.width * scale), round(area.height * scale)))
            surface.blit(fitted, Point(area.x, area.y).times(scale).plus(origin))
        self.painter.paint(surface, drawing, origin, scale)

    def save(self, drawing: Drawing, size_px: tuple[int, int], path: Path, background: Colour = NIGHT) -> None:
        surface = pygame.Surface(size_px)
        self.paint(surface, drawing, background)
        pygame.image.save(surface, str(path))


class Display:
    """The window, or the whole screen."""

    def __init__(self, canvas: Canvas, window_px: tuple[int, int] | None) -> None:
        """With no `window_px`, it takes the whole screen."""
        if connect() == "x11":
            # X can show a plain surface. Through OpenGL it would cost a hundred megabytes for nothing.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        self._canvas, self._rotation_deg = canvas, 0
        self._shown: tuple[Canvas, Drawing, Colour, int] | None = None
        self._finger: int | None = None  # only the first to come down is followed
        with _in_use():
            if window_px is None:
                os.environ.setdefault("SDL_RENDER_VSYNC", "1")  # flips without it have garbled Pi screens
                pygame.display.set_mode((0, 0), pygame.FULLSCREEN)
                pygame.mouse.set_visible(False)
            else:
                desktop = pygame.display.get_desktop_sizes()[0]
                fit = min(1, desktop[0] / window_px[0], desktop[1] / window_px[1])
                pygame.display.set_mode((round(window_px[0] * fit), round(window_px[1] * fit)), pygame.RESIZABLE)
            pygame.display.set_caption("tablekit")

    def show(
        self,
        canvas: Canvas,
        drawing: Drawing,
        background: Colour,
        picture: tuple[Array, Rect] | None,
        rotation_deg: int,
    ) -> None:
        """KMSDRM cannot rotate, so the picture is turned here, clockwise."""
        if not picture and (canvas, drawing, background, rotation_deg) == self._shown:
            return
        self._canvas, self._rotation_deg = canvas, rotation_deg
        with _in_use():
            upright = pygame.Surface(self._upright_px(), 0, _surface()) if rotation_deg else _surface()
            canvas.paint(upright, drawing, background, picture)
            if rotation_deg:
                _surface().blit(pygame.transform.rotate(upright, -rotation_deg), (0, 0))
            pygame.display.flip()
        self._shown = (canvas, drawing, background, rotation_deg)

    def gestures(self, takes_text: bool = False) -> list[Gesture]:
        """While it `takes_text`, a letter is a letter and not a button."""
        with _in_use():
            return list(filter(None, map(self._text_of if takes_text else self._gesture_of, pygame.event.get())))

    def close(self) -> None:
        pygame.display.quit()

    def _text_of(self, event: pygame.event.Event) -> Gesture | None:
        if event.type == pygame.TEXTINPUT:
            return Letters(event.text)
        gesture = self._gesture_of(event)
        is_letter = event.type == pygame.KEYDOWN and event.key in (pygame.K_a, pygame.K_b, pygame.K_h, pygame.K_SPACE)
        return None if is_letter or isinstance(gesture, Digit) else gesture

    def _gesture_of(self, event: pygame.event.Event) -> Gesture | None:
        match event.type:
            case pygame.QUIT:
                return Quit()
            case pygame.AUDIODEVICEREMOVED:
                return SoundLost()
            case pygame.KEYDOWN | pygame.KEYUP if event.key in _BUTTON_OF_KEY:
                return Key(_BUTTON_OF_KEY[event.key], event.type == pygame.KEYDOWN, event.key in _VERTICAL)
            case pygame.KEYDOWN if event.key in _DIGIT_OF_KEY:
                return Digit(_DIGIT_OF_KEY[event.key])
            # On a French keyboard, a digit is another key with Shift.
            case pygame.KEYDOWN if getattr(event, "unicode", "") in DIGITS:
                return Digit(event.unicode)
            # A Mac's trackpad reports fingers too, which are not on the screen.
            case pygame.FINGERDOWN | pygame.FINGERUP | pygame.FINGERMOTION if pygame.display.get_driver() != "cocoa":
                return self._touch(event)
            # A desktop repeats each touch as a mouse event, and KMSDRM does not.
            case _ if getattr(event, "touch", False):
                return None
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP if event.button in (1, 3):
                return Pointer(self._units(Point(*event.pos)), event.type == pygame.MOUSEBUTTONDOWN, event.button == 3)
            case pygame.MOUSEMOTION:
                pygame.mouse.set_visible(True)
                return Pointer(self._units(Point(*event.pos)), None)
            case pygame.VIDEORESIZE | pygame.VIDEOEXPOSE:
                self._shown = None
        return None

    def _touch(self, event: pygame.event.Event) -> Pointer | None:
        is_down = {pygame.FINGERDOWN: True, pygame.FINGERUP: False}.get(event.type)
        if self._finger not in (None, event.finger_id) or (self._finger is None and not is_down):
            return None
        self._finger = None if is_down is False else event.finger_id
        pygame.mouse.set_visible(False)
        width_px, height_px = _surface().get_size()
        return Pointer(self._units(Point(event.x * width_px, event.y * height_px)), is_down)

    def _upright_px(self) -> tuple[int, int]:
        width_px, height_px = _surface().get_size()
        return (height_px, width_px) if self._rotation_deg % 180 else (width_px, height_px)

    def _units(self, at_px: Point) -> Point:
        from_middle = at_px.minus(Point(*_surface().get_size()).times(0.5)).turned(-self._rotation_deg)
        _, scale = self._canvas.placing(self._upright_px())
        return from_middle.times(1 / scale).plus(Point(*self._canvas.units).times(0.5))


def _surface() -> pygame.Surface:
    surface: pygame.Surface | None = pygame.display.get_surface()
    if surface is None:
        raise NoDisplayError("The display has gone.")
    return surface
