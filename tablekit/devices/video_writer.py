from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
import cv2

from tablekit.errors import KitError
from tablekit.table.frame import FASTEST_FRAMES_PER_S, FRAMES_PER_S, Array, Frame

# An ordinary MP4 gets its index when it is closed. One written in fragments plays up to wherever it was cut.
_IN_FRAGMENTS = {"movflags": "empty_moov", "frag_duration": "500000", "flush_packets": "1"}
_TICK_S = Fraction(1, FASTEST_FRAMES_PER_S)
_USUAL_TICKS = FASTEST_FRAMES_PER_S // FRAMES_PER_S


class VideoFile:
    """Writes each frame at its own time, so that a replay sees what the table saw. Long gaps are filled with copies."""

    def __init__(self, path: Path, began_s: float) -> None:
        self._path = path
        self._began_s = began_s
        self._container = av.open(str(path.absolute()), "w", "mp4", container_options=_IN_FRAGMENTS)
        self._stream: av.VideoStream | None = None
        self._last_tick = -_USUAL_TICKS

    def add(self, frame: Frame) -> None:
        due = round((frame.at_s - self._began_s) / _TICK_S)
        if due <= self._last_tick or due < 0:
            return
        picture = av.VideoFrame.from_ndarray(_full_size(frame), format="bgr24").reformat(format="yuv420p")
        try:
            stream = self._stream = self._stream or self._new_stream(picture.width, picture.height)
            # A file's clock starts at its first frame.
            for tick in (*range(max(0, self._last_tick + _USUAL_TICKS), due - (due > 1), _USUAL_TICKS), due):
                picture.pts, picture.time_base, self._last_tick = tick, _TICK_S, tick
                self._container.mux(stream.encode(picture))
        except av.FFmpegError as error:
            raise KitError(f"Cannot write the video {self._path}: {error.strerror}.") from error

    def close(self) -> None:
        with suppress(av.FFmpegError):  # `add` has already told of a full disk
            self._container.close()

    def _new_stream(self, width: int, height: int) -> "av.VideoStream":
        stream = self._container.add_stream("mpeg4", FRAMES_PER_S, options={"qmin": "3"})
        stream.width, stream.height, stream.bit_rate = width, height, FRAMES_PER_S * width * height
        stream.codec_context.time_base = _TICK_S
        return stream


def _full_size(frame: Frame) -> Array:
    if frame.colour.shape[:2] == frame.grey.shape:
        return frame.colour
    _, red, blue = cv2.split(cv2.resize(cv2.cvtColor(frame.colour, cv2.COLOR_BGR2YCrCb), frame.grey.shape[::-1]))
    return cv2.cvtColor(cv2.merge([frame.grey, red, blue]), cv2.COLOR_YCrCb2BGR)
