"""Reads the camera and runs the vision code, so that the screen never waits for a frame."""

import logging
import math
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tablekit.devices.camera import LONGEST_LOOK_S, Camera, CameraLost, NoPictureYetError
from tablekit.devices.frame_timer import FrameTimer, Timed
from tablekit.engine.option import Values
from tablekit.errors import KitError
from tablekit.table.card import CardSpec
from tablekit.table.frame import FRAMES_PER_S, Frame
from tablekit.table.table import Table
from tablekit.vision.learned.finder import Finder
from tablekit.vision.watcher import Watcher

# picamera2 can leak a file descriptor at each failed open, so retries are slow.
_FIRST_RETRY_S, _LONGEST_RETRY_S = 2.0, 20.0
_LONGEST_CLOSE_S = 10.0
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CameraOrders:
    """All that the thread knows of the kit. The loop replaces it whole."""

    settings: Values
    listeners: tuple[Callable[[Frame], None], ...] = ()
    calibrate: Callable[[Camera, Frame], None] | None = None
    finder: Finder | None = None  # of the learned deck that is in use


class CameraThread:
    """Posts a table for each frame. After a failure it opens the camera again, ever more slowly."""

    def __init__(
        self,
        open_camera: Callable[[Values], Camera],
        specs: Sequence[CardSpec],
        orders: CameraOrders,
        post: Callable[[Table | CameraLost], None],
    ) -> None:
        self.orders = orders
        self.due_s = math.inf  # if the thread has not moved on by then, it has hung
        self._open_camera, self._specs, self._post = open_camera, specs, post
        self._watcher = Watcher(specs, is_live=True)
        self._camera: Camera | None = None
        self._timer: FrameTimer | None = None
        self._retry_s = _FIRST_RETRY_S
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)

    def open(self) -> Camera:
        if not self._camera:
            self._camera = self._open_camera(self.orders.settings)
            self._timer = self._camera.timer if isinstance(self._camera, Timed) else None
        return self._camera

    def start(self) -> None:
        self._thread.start()

    def look(self) -> float:
        """Takes one frame, or reports why not. Returns the seconds to wait before the next."""
        self.due_s = time.monotonic() + LONGEST_LOOK_S
        try:
            frame = (camera := self.open()).read()
            orders = self.orders
            self._watcher.finder = orders.finder
            self._post(self._watcher.watch(frame))
            if self._timer:
                # Calibration counts on the usual rate, to let the exposure settle.
                self._timer.interval_s = 1 / FRAMES_PER_S if orders.calibrate else self._watcher.interval_s
            for listener in orders.listeners:
                listener(frame)
            if orders.calibrate:
                orders.calibrate(camera, frame)
        except NoPictureYetError:
            return 0
        except Exception as error:
            if is_bug := not isinstance(error, KitError):
                _log.exception("The kit failed while it was reading the table")
                self._watcher = Watcher(self._specs, is_live=True)  # the old one may be half-way through a frame
            self._post(CameraLost(str(error), is_bug))
            self._close_camera()
            wait_s, self._retry_s = self._retry_s, min(_LONGEST_RETRY_S, self._retry_s * 1.5)
            return wait_s
        self._retry_s = _FIRST_RETRY_S
        return 0

    def close(self) -> None:
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join(3)
        else:
            self._close_camera()

    def _run(self) -> None:
        while not self._stopping.wait(self.look()):
            pass
        self._close_camera()

    def _close_camera(self) -> None:
        camera, self._camera = self._camera, None
        self.due_s = time.monotonic() + _LONGEST_CLOSE_S
        if camera:
            camera.close()
        self.due_s = math.inf
