import queue
import threading
from collections.abc import Callable

import cv2

from tablekit.errors import RefusedError
from tablekit.table.frame import Frame
from tablekit.ui.message import msg

_WAIT_S = 1.5
_WIDEST_PX = 1280


class CameraPicture:
    """Gives staff the camera's picture. A frame is held only while a request waits for it."""

    def __init__(self, is_allowed: Callable[[], bool]) -> None:
        self._is_allowed = is_allowed
        self._one_at_a_time = threading.Lock()
        self._wanted_in: queue.SimpleQueue[Frame] | None = None

    def offer(self, frame: Frame) -> None:
        if (tray := self._wanted_in) and self._is_allowed():
            tray.put(frame)

    def picture(self) -> bytes:
        if not self._is_allowed():
            raise RefusedError(msg("The camera's picture is shown only between games, since it could show a hand."))
        with self._one_at_a_time:
            tray = self._wanted_in = queue.SimpleQueue()
            try:
                colour = tray.get(timeout=_WAIT_S).colour
            except queue.Empty:
                raise RefusedError(msg("The camera is sending no pictures."), 503) from None
            finally:
                self._wanted_in = None
        share = min(1, _WIDEST_PX / colour.shape[1])
        small = cv2.resize(colour, None, fx=share, fy=share, interpolation=cv2.INTER_AREA)
        return cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, 85))[1].tobytes()
