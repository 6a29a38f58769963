"""The window or the whole screen: shows a drawing, and reports keys and touches."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import pygame

from tablekit.core.buttons import Button
from tablekit.core.drawing import Drawing
from tablekit.core.errors import KitError
from tablekit.core.geometry import Point
from tablekit.core.palette import NIGHT, rgb
from tablekit.screen.painter import Painter
from tablekit.words.language import Language

_KEYS = {
    Button.A: (pygame.K_a, pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_SPACE),
    Button.B: (pygame.K_b, pygame.K_DOWN, pygame.K_RIGHT),
    Button.HOURGLASS: (pygame.K_h, pygame.K_UP, pygame.K_LEFT),
    Button.BACK: (pygame.K_BACKSPACE, pygame.K_ESCAPE),
}
_BUTTON_OF_KEY = {key: button for button, keys in _KEYS.items() for key in keys}
# With no usable screen SDL falls back to one of these, and says nothing.
_UNSEEN_DRIVERS = ("offscreen", "dummy", "evdev")


@dataclass(frozen=True)
class Key:
    button: Button
    is_down: bool


@dataclass(frozen=True)
class Pointer:
    """The mouse or a finger, in the drawing's units."""

    at: Point
    is_down: bool | None  # None while it only moves
    is_secondary: bool = False


@dataclass(frozen=True)
class Quit:
    pass


Gesture: TypeAlias = Key | Pointer | Quit


class NoDisplayError(KitError):
    pass


def connect() -> None:
    """Raises NoDisplayError unless a person could see what is drawn, or an unseen driver was asked for by name."""
    os.environ.setdefault("XDG_RUNTIME_DIR", "")
    try:
        pygame.display.init()
        if pygame.display.get_driver() not in _UNSEEN_DRIVERS or os.environ.get("SDL_VIDEODRIVER"):
            return
    except pygame.error:
        pass
    pygame.display.quit()
    raise NoDisplayError("There is no display. Connect a screen, or try `tablekit demo`, which needs none.")


class Canvas:
    """A drawing of `units`, as large as fits a surface, in the middle of it."""

    def __init__(self, units: tuple[int, int], language: Language) -> None:
        self.units = units
        self.painter = Painter(language)

    def placing(self, size_px: tuple[int, int]) -> tuple[Point, float]:
        scale = max(0.05, min(size_px[0] / self.units[0], size_px[1] / self.units[1]))
        return Point(*size_px).minus(Point(*self.units).times(scale)).times(0.5), scale

    def paint(self, surface: pygame.Surface, drawing: Drawing) -> None:
        surface.fill(rgb(NIGHT))
        self.painter.paint(surface, drawing, *self.placing(surface.get_size()))

    def save(self, drawing: Drawing, size_px: tuple[int, int], path: Path) -> None:
        surface = pygame.Surface(size_px)
        self.paint(surface, drawing)
        pygame.image.save(surface, str(path))


class Display:
    def __init__(self, canvas: Canvas, window_px: tuple[int, int] | None) -> None:
        """With no `window_px`, it takes the whole screen."""
        connect()
        self.canvas = canvas
        self._shown: Drawing | None = None
        try:
            if window_px is None:
                pygame.display.set_mode((0, 0), pygame.FULLSCREEN)
                pygame.mouse.set_visible(False)
            else:
                desk = pygame.display.get_desktop_sizes()[0]
                fit = min(1, desk[0] / window_px[0], desk[1] / window_px[1])
                pygame.display.set_mode((round(window_px[0] * fit), round(window_px[1] * fit)), pygame.RESIZABLE)
        except pygame.error as error:
            raise NoDisplayError(f"The display cannot be opened: {error}.") from error
        pygame.display.set_caption("tablekit")

    def show(self, drawing: Drawing) -> None:
        if drawing != self._shown:
            self.canvas.paint(pygame.display.get_surface(), drawing)
            pygame.display.flip()
            self._shown = drawing

    def gestures(self) -> list[Gesture]:
        found: list[Gesture] = []
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                found.append(Quit())
            elif event.type in (pygame.KEYDOWN, pygame.KEYUP) and event.key in _BUTTON_OF_KEY:
                found.append(Key(_BUTTON_OF_KEY[event.key], event.type == pygame.KEYDOWN))
            elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP) and event.button in (1, 3):
                found.append(Pointer(self._units(event.pos), event.type == pygame.MOUSEBUTTONDOWN, event.button == 3))
            elif event.type == pygame.MOUSEMOTION:
                pygame.mouse.set_visible(not getattr(event, "touch", False))
                found.append(Pointer(self._units(event.pos), None))
            elif event.type in (pygame.VIDEORESIZE, pygame.VIDEOEXPOSE):
                self._shown = None
        return found

    def close(self) -> None:
        pygame.display.quit()

    def _units(self, position_px: tuple[int, int]) -> Point:
        origin, scale = self.canvas.placing(pygame.display.get_surface().get_size())
        return Point(*position_px).minus(origin).times(1 / scale)
