"""What any camera provides."""

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import cv2

from tablekit.engine.option import Values
from tablekit.errors import KitError
from tablekit.table.frame import Array, Frame

LONGEST_LOOK_S = 90.0  # opening and calibration both focus, which has taken 25 s


class CameraError(KitError):
    """The camera cannot be opened, or has stopped."""


class NoPictureYetError(CameraError):
    """A camera that comes and goes by itself has sent nothing. There is nothing to open again."""


@dataclass(frozen=True)
class FoundCamera:
    """A camera that works, with as much as is known of it."""

    index: int
    name: str = ""
    size_px: tuple[int, int] | None = None

    @property
    def description(self) -> str:
        return ", ".join(filter(None, (self.name, "{} x {}".format(*self.size_px) if self.size_px else "")))


class Camera(Protocol):
    """Any source of frames."""

    def read(self) -> Frame:
        """Waits for the next frame, timed by the monotonic clock. Raises CameraError if none comes."""

    def close(self) -> None: ...


@runtime_checkable
class Adjustable(Camera, Protocol):
    """A camera whose focus, exposure and flicker the kit can set."""

    def adjust(self, settings: Values) -> None: ...

    def find_focus(self) -> float | None:
        """In dioptres, or 0 for a lens that is fixed. None if it failed, and the lens is back where it was."""


def frame_of(bgr: Array, at_s: float) -> Frame:
    return Frame(at_s, cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY), bgr)


@dataclass(frozen=True)
class CameraBusy:
    """The camera is being adjusted, and may send no picture for this long."""

    for_s: float


@dataclass(frozen=True)
class CameraLost:
    """No table can be seen. If `is_bug`, the fault is in the kit's own code and not in the camera."""

    cause: str
    is_bug: bool = False
