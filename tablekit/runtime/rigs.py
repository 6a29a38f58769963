"""What a table is made of: a Pi with its camera and pins, a laptop with a webcam, or a screen alone."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from tablekit.devices.camera import Camera, FoundCamera
from tablekit.devices.camera_source import PHONE, CameraSource, PhoneSource, StreamAddress
from tablekit.devices.gpio import ButtonBox, Buzzer, pi_pins
from tablekit.devices.phone_camera import PhoneCamera
from tablekit.devices.picamera import PiCamera, pi_cameras
from tablekit.devices.screen.display import Pointer
from tablekit.devices.speaker import Speaker
from tablekit.devices.tunes import Sounder
from tablekit.devices.webcam import Webcam, working_webcams
from tablekit.engine.option import Values
from tablekit.kiosk.flow.kiosk import Kiosk
from tablekit.ui import page
from tablekit.ui.buttons import Press
from tablekit.ui.drawing import Drawing, Rect
from tablekit.ui.message import Words, msg
from tablekit.ui.page import Page

_MODEL = Path("/proc/device-tree/model")
_WINDOW_PX = (1200, 720)


class Window:
    """What the window shows around the kit's own page. Only the simulated table adds anything."""

    units = (page.WIDTH, page.HEIGHT)
    is_moving = False

    def around(self, shown: Page) -> Drawing:
        return shown.drawing

    def in_window(self, area: Rect) -> Rect:
        return area

    def on_page(self, pointer: Pointer, now_s: float) -> Pointer | None:
        return pointer

    def follow(self, kiosk: Kiosk, now_s: float) -> list[Press]:
        return []


@dataclass(frozen=True)
class Rig:
    """The devices of one kind of table, and how to open each."""

    name: Words
    open_camera: Callable[[Values], Camera] | None  # by its index in the settings
    open_sounder: Callable[[], Sounder]
    window_px: tuple[int, int] | None  # None for the whole screen
    open_buttons: Callable[[Callable[[Press, bool], None]], ButtonBox] | None = None
    window: Window = field(default_factory=Window)
    find_cameras: Callable[[int | None], Iterable[FoundCamera]] | None = None  # given the index that is in use
    source: CameraSource | None = None  # the camera to use, in place of the one in the settings
    phone: PhoneCamera = field(default_factory=PhoneCamera)

    @property
    def has_stream(self) -> bool:
        return isinstance(self.source, StreamAddress | PhoneSource)

    @property
    def label(self) -> Words:
        return msg("Phone camera") if self.source == PHONE else msg("Camera stream") if self.has_stream else self.name

    def camera(self, settings: Values) -> Camera:
        assert self.open_camera
        if isinstance(self.source, StreamAddress):
            # Imported here, so that a kit with no stream does not hold FFmpeg in memory.
            from tablekit.devices.stream import Stream

            return Stream(self.source)
        if isinstance(self.source, PhoneSource):
            return self.phone
        if isinstance(self.source, Path):
            return Webcam(settings, self.source)
        return self.open_camera(settings if self.source is None else {**settings, "index": self.source})


def is_raspberry_pi() -> bool:
    with suppress(OSError):
        return b"Raspberry Pi" in _MODEL.read_bytes()
    return False


def pi_rig(wiring: Values, open_pins: Callable[[], Any] = pi_pins) -> Rig:
    pins = cache(open_pins)
    return Rig(
        name=msg("Pi camera"),
        open_camera=PiCamera,
        open_sounder=lambda: Buzzer(wiring, pins()),
        window_px=None,
        open_buttons=lambda on_change: ButtonBox(wiring, pins(), on_change),
        find_cameras=pi_cameras,
    )


def laptop_rig() -> Rig:
    return Rig(msg("Laptop webcam"), Webcam, Speaker, _WINDOW_PX, find_cameras=working_webcams)


def rig_with_no_camera(rig: Rig) -> Rig:
    return replace(rig, name=msg("No camera"), open_camera=None, find_cameras=None)
