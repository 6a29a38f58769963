import sys
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import cv2

from tablekit.devices.camera import CameraError, FoundCamera, frame_of
from tablekit.devices.camera_source import HIGHEST_INDEX
from tablekit.devices.frame_timer import FrameTimer
from tablekit.engine.option import Values
from tablekit.table.frame import FASTEST_FRAMES_PER_S, Frame

_WANTED_SIZE = (1920, 1080)
# Windows' usual backend can take many seconds to open a camera, and as long again for each setting.
_BACKEND = {"win32": cv2.CAP_DSHOW, "linux": cv2.CAP_V4L2}.get(sys.platform, cv2.CAP_ANY)
LINUX_CAMERAS = Path("/sys/class/video4linux")
_DRIVER_BUFFERS = 4
_AT_ONCE_S = 0.004  # a frame that comes this soon was waiting in the driver
_MOST_TRIED = 8  # where the system does not say which numbers are in use


class Webcam:
    """A USB or built-in camera, through OpenCV."""

    def __init__(self, settings: Values, device: Path | None = None) -> None:
        index = int(settings["index"])
        self._capture = cv2.VideoCapture(str(device), _BACKEND) if device else cv2.VideoCapture(index, _BACKEND)
        if not self._capture.isOpened():
            raise CameraError(
                f"There is no camera ({device or f'number {index}'}), or it is in use. "
                "`tablekit run --camera list` names those that work, and `--rig none` plays with none."
            )
        # Uncompressed, most webcams give this size at only a few frames a second.
        self._capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, _WANTED_SIZE[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, _WANTED_SIZE[1])
        self.timer = FrameTimer()

    def read(self) -> Frame:
        is_working = self._grab_the_newest()
        # Frames between those wanted are taken but not decoded, so that none waits in the driver and goes stale.
        while is_working and self.timer.wait_s(time.monotonic()):
            is_working = self._capture.grab()
        self.timer.taken_s = time.monotonic()
        is_read, picture = self._capture.retrieve() if is_working else (False, None)
        if not is_read or picture is None:
            raise CameraError("The camera has stopped sending pictures. Check its cable.")
        return frame_of(picture, self.timer.taken_s)

    def close(self) -> None:
        self._capture.release()

    def _grab_the_newest(self) -> bool:
        """The driver keeps the frames that came while a slow machine was busy. They are dropped."""
        has_missed_some = time.monotonic() - self.timer.taken_s > 2 / FASTEST_FRAMES_PER_S
        for _ in range(1 + _DRIVER_BUFFERS * has_missed_some):
            began_s = time.monotonic()
            if not self._capture.grab():
                return False
            if time.monotonic() - began_s > _AT_ONCE_S:
                break
        return True


def working_webcams(in_use: int | None = None) -> Iterator[FoundCamera]:
    """Those that give a picture. The one `in_use` cannot be opened twice, and is taken to work."""
    for index, name in _candidates():
        if index == in_use:
            yield FoundCamera(index, name)
            continue
        with suppress(CameraError), closing(Webcam({"index": index})) as camera:
            height, width = camera.read().grey.shape
            yield FoundCamera(index, name, (width, height))


def _candidates() -> Iterator[tuple[int, str]]:
    if not LINUX_CAMERAS.is_dir():
        yield from ((index, "") for index in range(_MOST_TRIED))
        return
    for index in range(HIGHEST_INDEX + 1):
        with suppress(OSError):
            yield index, (LINUX_CAMERAS / f"video{index}/name").read_text(errors="replace").strip()
