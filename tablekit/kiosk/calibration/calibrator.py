"""Calibration's work, on the camera's thread: judging the view, and setting the camera."""

import math
import queue
from collections.abc import Callable
from dataclasses import dataclass, field

import cv2

from tablekit.devices.camera import LONGEST_LOOK_S, Adjustable, Camera, CameraBusy
from tablekit.engine.option import Value, Values
from tablekit.geometry import clamp
from tablekit.kiosk.calibration.screen import Tuning
from tablekit.table.frame import Array, CameraFindings, Frame
from tablekit.vision.codes.reader import CardReader
from tablekit.vision.learned.finder import Finder
from tablekit.vision.photo.camera_check import bought_findings_in, findings_in, flicker_between

_JUDGE_EVERY_S = 0.8
_PREVIEW_WIDTH_PX = 640
_SETTLE_FRAMES = 6
# Bright enough to keep noise down, with room left before white paper bleeds into the ink.
_PAPER_LEVEL = 205
_GAMMA = 2.2


@dataclass(frozen=True)
class Preview:
    """A small copy of the camera's picture, and what is wrong with it."""

    bgr: Array
    findings: CameraFindings


@dataclass(frozen=True)
class CameraTuned:
    """How the setting of the camera came out."""

    outcome: Tuning
    settings: Values = field(default_factory=dict)  # to be saved


class Calibrator:
    """Judges each frame for the calibration screen, and sets the camera when it is asked to."""

    def __init__(self, reader: CardReader, post: Callable[[Preview | CameraBusy | CameraTuned], None]) -> None:
        self.requests: queue.SimpleQueue[Values] = queue.SimpleQueue()  # each holds the settings to start from
        self.finder: Finder | None = None  # of the bought deck that is in use
        self._reader, self._post = reader, post
        self._earlier: Frame | None = None
        self._findings = CameraFindings()
        self._judged_s = -math.inf

    def look(self, camera: Camera, frame: Frame) -> None:
        if not self.requests.empty():
            settings, tuned = self.requests.get(), CameraTuned(Tuning.FAILED)
            self._post(CameraBusy(LONGEST_LOOK_S))
            try:
                tuned = tune(camera, self._reader, settings)
            finally:
                self._post(tuned)
        if (
            self._earlier
            and self._earlier.grey.shape == frame.grey.shape
            and frame.at_s - self._judged_s >= _JUDGE_EVERY_S
        ):
            self._findings, self._judged_s = findings_in(self._reader, frame.grey, self._earlier.grey), frame.at_s
            if not self._findings.cards and self.finder:
                self._findings = bought_findings_in(self.finder, frame, self._earlier.grey) or self._findings
        self._earlier = frame
        scale = _PREVIEW_WIDTH_PX / frame.colour.shape[1]
        self._post(
            Preview(cv2.resize(frame.colour, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), self._findings)
        )


def tune(camera: Camera, reader: CardReader, before: Values) -> CameraTuned:
    if not isinstance(camera, Adjustable):
        return CameraTuned(Tuning.NOT_POSSIBLE)
    dioptres = camera.find_focus()
    settings = dict(before) if dioptres is None else {**before, "focus_dioptres": round(dioptres, 2)}

    def frames_with(**changes: Value) -> list[Array]:
        camera.adjust(settings | changes)
        for _ in range(_SETTLE_FRAMES):
            camera.read()
        return [camera.read().grey for _ in range(4)]

    def flicker_at(mains_hz: int) -> float:
        first, *others = frames_with(mains_hz=mains_hz)
        # Rounded, so that steady light leaves the setting as it was.
        return round(max(flicker_between(first, other) for other in others) * 50)

    settings["mains_hz"] = min((int(settings["mains_hz"]), 50, 60), key=flicker_at)
    for _ in range(3):
        found = findings_in(reader, *frames_with()[:2])
        stops = _GAMMA * math.log2(_PAPER_LEVEL / max(found.paper, 1)) if found.cards and found.paper else 0
        if abs(stops) < 0.2:
            break
        settings["exposure_stops"] = round(clamp(float(settings["exposure_stops"]) + stops, -4, 4), 1)
    camera.adjust(settings)
    return CameraTuned(Tuning.NO_FOCUS if dioptres is None else Tuning.SAVED, settings)
