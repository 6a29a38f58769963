"""Video files, read as a camera."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, cast

import av
import numpy as np

from tablekit.devices.camera import frame_of
from tablekit.devices.frame_timer import FrameTimer
from tablekit.devices.yuv_frame import YuvFrame
from tablekit.errors import BadInputError
from tablekit.table.frame import FRAMES_PER_S, Array, Frame

MOST_MEGAPIXELS = 36
_FULL_RANGE = 2  # FFmpeg's AVCOL_RANGE_JPEG
# Bare streams, as rpicam-vid writes them, with no time on their frames.
_RAW_FORMATS = ("h264", "hevc", "mjpeg", "mpjpeg", "jpeg_pipe")
# PyAV before 19 fails on a tag that is not UTF-8 unless it is told not to. From 19 it has no such option.
ANY_METADATA: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}


def frames_of(
    path: Path, frames_per_s: float | None = None, interval_s: Callable[[], float] = float
) -> Iterator[Frame]:
    """Timed by `frames_per_s`, or else by the file's own clock. A file that cannot be opened is refused at once.

    `interval_s` is asked after each frame how soon the next is wanted, and those before then are skipped.
    """
    try:
        with path.open("rb") as file:
            if not file.read(1):
                raise BadInputError(f"{path} is empty.")
    except OSError as error:
        raise BadInputError(f"Cannot open {path}: {error.strerror}.") from None
    try:
        container = av.open(str(path.resolve()), **ANY_METADATA)
    except av.FFmpegError:
        raise _not_a_video(path) from None
    try:
        rate, promised_s = _timing(container, path, frames_per_s)
    except BadInputError:
        container.close()
        raise
    return _frames(container, path, rate, promised_s, interval_s)


def frame_from(picture: av.VideoFrame, at_s: float) -> Frame:
    """It shares the decoder's own planes, if they are of the usual kind."""
    if picture.format.name not in ("yuv420p", "yuvj420p", "yuv422p", "yuvj422p", "yuv444p", "yuvj444p"):
        return frame_of(picture.to_ndarray(format="bgr24"), at_s)
    is_full_range = picture.format.name.startswith("yuvj") or getattr(picture, "color_range", 0) == _FULL_RANGE
    luma, blue, red = map(_pixels, picture.planes)
    return YuvFrame(at_s, luma, blue, red, is_full_range)


def _pixels(plane: "av.video.plane.VideoPlane") -> Array:
    return np.ndarray((plane.height, plane.width), np.uint8, memoryview(plane), strides=(plane.line_size, 1))


def _timing(container: "av.container.InputContainer", path: Path, rate: float | None) -> tuple[float | None, float]:
    """The frames a second, unless each frame has its own time, and the length that the file promises."""
    codec = container.streams.video[0].codec_context if container.streams.video else None
    # FFmpeg opens a text file as a video of a terminal, so that codec is refused.
    if codec is None or codec.name == "ansi":
        raise _not_a_video(path)
    if codec.width * codec.height > MOST_MEGAPIXELS * 1e6:
        raise BadInputError(f"{path} is too large: the limit is {MOST_MEGAPIXELS} megapixels a frame.")
    if rate:
        return rate, 0
    if container.format.name not in _RAW_FORMATS:
        return None, _length_s(container)
    try:
        with av.open(str(path.resolve()), **ANY_METADATA) as again:
            if rate := _stated_rate(again):
                return rate, 0
    except av.FFmpegError as error:
        raise BadInputError(f"{path} is damaged: {error.strerror}.") from None
    if len(list(islice(_decoded(container), 2))) == 1:
        raise _still_picture(path)
    raise BadInputError(f"{path} does not say how fast it was filmed. Give its frames a second, as in --fps 30.")


def _length_s(container: "av.container.InputContainer") -> float:
    """Of the picture alone, since the sound may go on longer. 0 if the file does not say."""
    stream = container.streams.video[0]
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    if clock := re.fullmatch(r"(\d+):(\d+):([\d.]+)", stream.metadata.get("DURATION", "")):
        return 3600 * int(clock[1]) + 60 * int(clock[2]) + float(clock[3])
    return 0 if container.streams.audio else (container.duration or 0) / av.time_base


def _stated_rate(container: "av.container.InputContainer") -> float | None:
    """From a decoder of our own, since FFmpeg fills in 25 for a stream that states none."""
    decoder = cast("av.VideoCodecContext", av.CodecContext.create(container.streams.video[0].codec_context.name, "r"))
    decoder.decode(next(container.demux(video=0)))
    return float(decoder.framerate) if decoder.framerate else None


def _still_picture(path: Path) -> BadInputError:
    return BadInputError(f"{path} holds no moving picture. For a photo, use `tablekit scan`.")


def _not_a_video(path: Path) -> BadInputError:
    return BadInputError(f"{path} is not a video that the kit can read, or it is cut off.")


def _decoded(container: "av.container.InputContainer") -> Iterator[av.VideoFrame]:
    """A damaged picture is skipped, and a file that breaks off ends there."""
    stream = container.streams.video[0]
    stream.thread_type = "AUTO"
    with suppress(av.FFmpegError, IndexError):  # the latter if a stream begins in mid-file
        for packet in container.demux(stream):
            with suppress(av.FFmpegError):
                yield from stream.decode(packet)
    with suppress(av.FFmpegError):
        yield from stream.decode(None)


def _frames(
    container: "av.container.InputContainer",
    path: Path,
    fixed_rate: float | None,
    promised_s: float,
    interval_s: Callable[[], float],
) -> Iterator[Frame]:
    stream = container.streams.video[0]
    rate = fixed_rate or float(stream.average_rate or stream.guessed_rate or 0)
    gap_s = 1 / rate if 0 < rate <= 1000 else 1 / FRAMES_PER_S
    count, at_s, timer = 0, -gap_s, FrameTimer()
    start, tick_s = stream.start_time or 0, float(stream.time_base or 0)
    with container:
        for picture in _decoded(container):
            stamp_s = (((picture.dts or 0) if picture.pts is None else picture.pts) - start) * tick_s
            at_s = stamp_s if stamp_s > at_s and not fixed_rate else at_s + gap_s
            count += 1
            if not timer.wait_s(at_s):
                yield frame_from(picture, at_s)
                timer.taken_s, timer.interval_s = at_s, interval_s()
    if count < 2:
        raise _still_picture(path)
    if at_s < 0.95 * promised_s - 1:
        raise BadInputError(f"{path} is cut off: it ends at {at_s:.1f} s of {promised_s:.1f} s.")
