"""A phone's browser as the camera. Its page posts JPEGs, and only the newest is ever held."""

import math
import threading
import time

import cv2
import numpy as np

from tablekit.devices.camera import NoPictureYetError, frame_of
from tablekit.devices.frame_timer import FrameTimer
from tablekit.table.frame import Frame

_WAITS_S, _SILENT_S = 0.3, 3.0
_STALE_S, _STALE_IN_A_ROW = 0.7, 3
_DRIFT = 0.002  # how fast two clocks may part


class PhoneCamera:
    """`offer` is called on the web server's threads, and `read` on the camera's."""

    def __init__(self) -> None:
        self.timer = FrameTimer()
        self._changed = threading.Condition()
        self._newest: tuple[bytes, float] | None = None
        self._heard_s = self._last_s = -math.inf
        self._behind_s = math.inf  # the phone's clock, plus the quickest that a frame has come
        self._stale = 0

    @property
    def is_sending(self) -> bool:
        return time.monotonic() - self._heard_s < _SILENT_S

    def offer(self, jpeg: bytes, taken_s: float) -> None:
        """`taken_s` is on the phone's clock. A frame that was held up on the way is dropped."""
        with self._changed:
            now_s = time.monotonic()
            self._behind_s = min(self._behind_s + _DRIFT * min(60, now_s - self._heard_s), now_s - taken_s)
            self._heard_s, self._stale = now_s, (self._stale + 1) * (now_s - taken_s - self._behind_s > _STALE_S)
            if self._stale >= _STALE_IN_A_ROW:  # its clock has been set, or stood still while it was locked
                self._behind_s, self._stale = now_s - taken_s, 0
            if not self._stale and (at_s := taken_s + self._behind_s) > self._last_s:
                self._newest, self._last_s = (jpeg, at_s), at_s
                self._changed.notify()

    def read(self) -> Frame:
        with self._changed:
            self._changed.wait_for(lambda: self._newest, _WAITS_S)
            newest, self._newest = self._newest, None
        flags = cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION
        if not newest or (picture := cv2.imdecode(np.frombuffer(newest[0], np.uint8), flags)) is None:
            raise NoPictureYetError("No phone is sending pictures.")
        return frame_of(picture, newest[1])

    def close(self) -> None:
        self._newest = None
