import time
from contextlib import suppress
from typing import Any

import cv2

from tablekit.devices.camera import CameraError, FoundCamera, frame_of
from tablekit.devices.frame_timer import FrameTimer
from tablekit.devices.yuv_frame import YuvFrame
from tablekit.engine.option import Values
from tablekit.table.frame import Array, Frame, thumbnail_of

_WAIT_S = 2.0
_FOCUS_WAIT_S = 30.0  # over a plain table it has taken 25 s
_USUAL_DIOPTRES = 1.25
_LARGEST_USB_PX = (1920, 1080)
_LEAST_WIDTH_PX = 1600
_LONGEST_EXPOSURE_US = 33_333  # any longer, and a card smears while it is still settling


class PiCamera:
    """A camera on a Raspberry Pi, through picamera2."""

    def __init__(self, settings: Values) -> None:
        self.timer, self._dioptres = FrameTimer(), _USUAL_DIOPTRES
        try:
            from picamera2 import Picamera2
        except (ImportError, OSError, ValueError) as error:
            raise CameraError(
                f"picamera2 cannot be loaded ({error}). On a Pi, install it with: sudo apt install python3-picamera2"
            ) from error
        index = int(settings["index"])
        try:
            # Check first, since each failed open leaks a file descriptor and the kit retries all night.
            if index >= len(Picamera2.global_camera_info()):
                raise CameraError("There is no camera. Check the ribbon cable.")
            self._camera = Picamera2(index)
        except (IndexError, RuntimeError) as error:
            raise CameraError(f"The camera cannot be opened, and may be in use ({error}).") from error
        try:
            self._start(settings)
        except Exception as error:  # the library raises many kinds, and a camera left open can never be opened again
            self.close()
            raise CameraError(f"The camera would not start ({error}). Check the ribbon cable.") from error

    def read(self) -> Frame:
        # With `queue` off, a capture waits for a new frame, and those in between are dropped by picamera2.
        time.sleep(self.timer.wait_s(time.monotonic()))
        try:
            arrays, _ = self._camera.capture_arrays(list(self._streams), wait=_WAIT_S)
        except (TimeoutError, RuntimeError, OSError) as error:
            raise CameraError("The camera has stopped sending pictures. Check the ribbon cable.") from error
        self.timer.taken_s = time.monotonic()
        frame, *small = (
            _frame(planes, stream["format"], stream["size"], self.timer.taken_s)
            for planes, stream in zip(arrays, self._streams.values(), strict=True)
        )
        frame.small = small[0] if small else None
        return frame

    def adjust(self, settings: Values) -> None:
        from libcamera import controls

        self._dioptres = float(settings["focus_dioptres"]) or self._dioptres
        mains_hz, flicker = int(settings["mains_hz"]), controls.AeFlickerModeEnum
        self._set({"ExposureValue": float(settings["exposure_stops"])})
        self._set({"AeFlickerMode": flicker.Manual if mains_hz else flicker.Off})
        self._set({"AeFlickerPeriod": 500_000 // mains_hz} if mains_hz else {})
        self._hold_focus()

    def find_focus(self) -> float | None:
        if "AfMode" not in self._camera.camera_controls:
            return 0
        found = None
        try:
            if self._camera.autofocus_cycle(wait=_FOCUS_WAIT_S):
                found = self._camera.capture_metadata(wait=_WAIT_S).get("LensPosition")
        except TimeoutError:
            # picamera2 can miss the scan and wait for ever. Cancel that job, or it blocks every capture.
            self._camera.cancel_all_and_flush()
        self._dioptres = self._dioptres if found is None else float(found)
        self._hold_focus()
        return None if found is None else self._dioptres

    def close(self) -> None:
        # After a time-out the job is still queued, and stop() would wait behind it for ever.
        for step in (self._camera.cancel_all_and_flush, self._camera.stop, self._camera.close):
            with suppress(RuntimeError, OSError):
                step()

    def _start(self, settings: Values) -> None:
        from libcamera import ColorSpace

        camera = self._camera
        if modes := [mode for mode in camera.sensor_modes if "size" in mode]:
            mode = _full_view_mode(modes)
            main = {"size": mode["size"], "format": "YUV420"}
            sensor = {"output_size": mode["size"], "bit_depth": mode["bit_depth"]}
            # The image processor makes this second stream for nothing. At twice the thumbnail's size, its chroma fits.
            cell_px, _ = thumbnail_of(*mode["size"])
            lores = {"size": tuple(2 * round(side / cell_px) for side in mode["size"]), "format": "YUV420"}
        else:
            # A USB camera lists its formats, but no sizes. Uncompressed, most give only a few frames a second.
            offered = {mode["format"] for mode in camera.sensor_modes}
            wanted = next((each for each in ("MJPEG", "YUYV") if each in offered), "YUV420")
            main, sensor = {"size": min(tuple(camera.sensor_resolution), _LARGEST_USB_PX), "format": wanted}, {}
            lores = None  # it has only one stream
        # Video's usual colour space has a narrowed range; this one has the full range that `_frame` takes.
        layout = camera.create_video_configuration(
            main, lores, sensor=sensor, colour_space=ColorSpace.Sycc(), buffer_count=3, queue=False
        )
        camera.configure(layout)
        # libcamera changes whatever the camera cannot give.
        given = camera.camera_configuration()
        self._streams = {name: given[name] for name in ("main", "lores") if given[name]}
        for stream in self._streams.values():
            if stream["format"] not in ("YUV420", "MJPEG", "YUYV"):
                raise ValueError(f"it gives only {stream['format']} pictures")

        self._set({"FrameDurationLimits": (_LONGEST_EXPOSURE_US,) * 2})
        camera.start()
        self.adjust(settings)
        if not settings["focus_dioptres"]:
            self.find_focus()

    def _hold_focus(self) -> None:
        from libcamera import controls

        # With autofocus on, the lens would refocus on every arm.
        self._set({"AfMode": controls.AfModeEnum.Manual, "LensPosition": self._dioptres})

    def _set(self, wanted: dict[str, object]) -> None:
        self._camera.set_controls(
            {name: value for name, value in wanted.items() if name in self._camera.camera_controls}
        )


def _full_view_mode(modes: list[dict[str, Any]]) -> dict[str, Any]:
    """The smallest mode that sees the whole table with enough pixels. Small modes are often crops."""

    def view(mode: dict[str, Any]) -> int:
        _, _, width, height = mode.get("crop_limits", (0, 0, *mode["size"]))
        return int(width * height)

    whole = [mode for mode in modes if view(mode) >= 0.97 * max(map(view, modes))]
    enough = [mode for mode in whole if mode["size"][0] >= _LEAST_WIDTH_PX]
    if not enough:
        return max(whole, key=lambda mode: mode["size"][0])
    return min(enough, key=lambda mode: (mode["size"][0], -mode.get("bit_depth", 0)))


def _frame(planes: Array, pixel_format: str, size_px: tuple[int, int], at_s: float) -> Frame:
    width, height = size_px
    if pixel_format == "MJPEG":  # picamera2 has decoded it
        return frame_of(cv2.cvtColor(planes, cv2.COLOR_RGB2BGR), at_s)
    if pixel_format == "YUYV":
        return frame_of(cv2.cvtColor(planes[:, :width], cv2.COLOR_YUV2BGR_YUYV), at_s)
    # YUV420, whose rows are padded.
    blue, red = planes[height : height * 3 // 2].reshape(2, height // 2, -1)[:, :, : width // 2]
    return YuvFrame(at_s, planes[:height, :width], blue, red)


def pi_cameras(in_use: int | None = None) -> list[FoundCamera]:
    """Those that libcamera has found. None is opened, since that focuses it, so the one in use is no exception."""
    try:
        from picamera2 import Picamera2

        known = Picamera2.global_camera_info()
    except (ImportError, OSError, ValueError, RuntimeError):
        return []
    return [FoundCamera(index, str(facts.get("Model", ""))) for index, facts in enumerate(known)]
