"""A camera at the end of a network, such as a phone with a camera app."""

import errno
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial

import av
import cv2
import numpy as np

from tablekit.devices.camera import CameraError, frame_of
from tablekit.devices.camera_source import StreamAddress
from tablekit.devices.frame_timer import FrameTimer
from tablekit.devices.video import ANY_METADATA, frame_from
from tablekit.table.frame import Frame

OPEN_S, SILENCE_S = 10.0, 5.0
# By itself FFmpeg studies several seconds of a stream first, and tries RTSP over UDP first, which tears pictures on
# Wi-Fi. No authority signs a phone's certificate.
_OPTIONS = {"analyzeduration": "500000", "fpsprobesize": "0", "rtsp_flags": "prefer_tcp", "tls_verify": "0"}
_CHECK = "Check that the camera's app is running, and that both are on the same network."
_ADDRESS = "Use the address of the video itself, which often ends in /video."
_TROUBLES = (
    (
        av.error.HTTPUnauthorizedError | av.error.HTTPForbiddenError,
        "refuses the user name or the password. To be asked for that, put USER@ before the host.",
    ),
    (av.error.HTTPNotFoundError, f"has nothing at that address. {_ADDRESS}"),
    (av.error.InvalidDataError | IndexError, f"sends something that is not a video. {_ADDRESS}"),
    (av.error.ExitError | TimeoutError, f"does not answer. {_CHECK}"),
)
Unpack = Callable[[float], Frame | None]  # given the time at which the picture came


class Stream:
    """Gives the newest picture of a stream. A thread takes each as it comes, so that none waits and goes stale."""

    def __init__(self, address: StreamAddress) -> None:
        self._address = address
        self._changed = threading.Condition()
        self._newest: tuple[Unpack, float] | None = None
        self._received = 0
        self._trouble: str | None = None
        self._is_closed = False
        self.timer = FrameTimer()
        av.logging.set_level(av.logging.PANIC)  # its messages quote the URL
        # The thread opens the stream too, since looking a name up can outlast any of FFmpeg's time limits.
        threading.Thread(target=self._receive, name="stream", daemon=True).start()
        with self._changed:
            self._changed.wait_for(lambda: self._received > 1 or self._trouble, OPEN_S)
        if self._received < 2:
            self.close()
            is_still = self._received and self._trouble
            raise self._error(f"sends only one picture. {_ADDRESS}" if is_still else None, "does not answer.")

    def read(self) -> Frame:
        time.sleep(self.timer.wait_s(time.monotonic()))
        give_up_s = time.monotonic() + SILENCE_S
        while (left_s := give_up_s - time.monotonic()) > 0:
            with self._changed:
                self._changed.wait_for(lambda: self._newest or self._trouble, left_s)
                newest, self._newest = self._newest, None
            if newest is None:
                break
            unpack, at_s = newest
            self.timer.taken_s = time.monotonic()
            if frame := unpack(at_s):
                return frame
        raise self._error(None, "has stopped sending pictures.")

    def close(self) -> None:
        """The thread ends by itself, with the next picture or after its time limit."""
        self._is_closed = True

    def _error(self, known: str | None, otherwise: str) -> CameraError:
        return CameraError(f"The camera at {self._address} {known or self._trouble or f'{otherwise} {_CHECK}'}")

    def _receive(self) -> None:
        is_http = self._address.url.startswith("http")
        trouble = self._take_pictures(None, OPEN_S / 2 if is_http else OPEN_S)
        if self._received < 2 and is_http and not self._is_closed:
            # Some apps frame their JPEGs loosely. This finds them by their own marks, whatever lies between.
            before, self._received = self._received, 0
            again = self._take_pictures("mjpeg", OPEN_S / 2)
            trouble, self._received = (again, self._received) if self._received > 1 else (trouble, before)
        with self._changed:
            self._trouble = trouble
            self._changed.notify()

    def _take_pictures(self, form: str | None, open_s: float) -> str:
        """Returns why they ended."""
        limits_s = (open_s, SILENCE_S)
        try:
            with av.open(self._address.url, "r", form, _OPTIONS, timeout=limits_s, **ANY_METADATA) as container:
                for unpack in _pictures(container):
                    with self._changed:
                        self._newest, self._received = (unpack, time.monotonic()), self._received + 1
                        self._changed.notify()
                    if self._is_closed:
                        break
        except Exception as error:  # any that got out would be printed, and the library's errors quote the URL
            if not self._received:
                return _why_no_picture(error)
        return f"has stopped sending pictures. {_CHECK}"


def _why_no_picture(error: Exception) -> str:
    if known := next((words for kinds, words in _TROUBLES if isinstance(error, kinds)), None):
        return known
    if not isinstance(error, av.FFmpegError):
        return f"cannot be read ({type(error).__name__}). {_ADDRESS}"
    # FFmpeg gives this one error for an unknown host, a failed TLS handshake and a page that ends early.
    if error.errno == errno.EIO:
        return f"cannot be found, or sends no video. {_ADDRESS}"
    return f"cannot be reached ({error.strerror}). {_CHECK}"


def _pictures(container: "av.container.InputContainer") -> Iterator[Unpack]:
    """Most pictures are never wanted, so as much of the work as can be is left until one is."""
    video = container.streams.video[0]
    for packet in container.demux(video):
        if video.codec_context.name == "mjpeg":
            if packet.size:
                yield partial(_from_jpeg, bytes(packet))
            continue
        try:
            frames = video.decode(packet)
        except av.error.InvalidDataError:
            continue  # a stream is joined between its key frames
        yield from (partial(frame_from, frame) for frame in frames)


def _from_jpeg(data: bytes, at_s: float) -> Frame | None:
    picture = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    return None if picture is None else frame_of(picture, at_s)
