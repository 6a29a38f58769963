"""Holds PiCamera, and the tests' stand-in for picamera2, to the real library. It prints what is wrong."""

import gc
from contextlib import closing
from inspect import signature
from pathlib import Path

import cv2
from picamera2 import Picamera2

from tablekit.devices.camera import CameraError
from tablekit.devices.camera_options import CAMERA_OPTIONS
from tablekit.devices.picamera import PiCamera
from tablekit.engine.option import defaults
from tests.devices.fake_picamera2 import FakePicamera2


def refusal():
    try:
        PiCamera(defaults(CAMERA_OPTIONS)).close()
    except CameraError as error:
        return str(error)
    return ""


def open_files():
    gc.collect()  # the library leaves its selectors to the collector
    return len(list(Path("/proc/self/fd").iterdir()))


def faults():
    for name in (name for name in vars(FakePicamera2) if not name.startswith("_")):
        fake, real = (set(signature(getattr(kind, name)).parameters) - {"self"} for kind in (FakePicamera2, Picamera2))
        yield from (f"picamera2 has no {name}({parameter})" for parameter in fake - real)
    truth = cv2.imread("/films/showing/0.jpg")
    with closing(PiCamera(defaults(CAMERA_OPTIONS))) as camera:
        frame = camera.read()
        if "in use" not in refusal():
            yield "a second opening is not refused"
    small = cv2.resize(truth, frame.colour.shape[1::-1], interpolation=cv2.INTER_AREA)
    grey = cv2.cvtColor(truth, cv2.COLOR_BGR2GRAY)
    if cv2.absdiff(frame.grey, grey).mean() > 2 or cv2.absdiff(frame.colour, small).mean((0, 1)).max() > 3:
        yield "the picture is not the film's"
    if frame.small and cv2.absdiff(frame.small.grey, cv2.resize(grey, frame.small.grey.shape[::-1])).mean() > 10:
        yield "the small stream is not the film's"
    before = open_files()
    yield from filter(None, (refusal() for _ in range(3)))
    if open_files() > before:
        yield "opening the camera again leaks files"


if __name__ == "__main__":
    raise SystemExit("\n".join(faults()) or 0)
