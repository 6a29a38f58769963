"""Runs one `tablekit` command, and prints its processor time and zxing-cpp's on the same pictures, as JSON.

It is a script that imports nothing from the benchmarks, so that it can time any checkout that is on PYTHONPATH.
"""

import contextlib
import io
import json
import os
import resource
import sys
import threading
import time

os.environ.update(OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")

import cv2
import zxingcpp

import tablekit
from tablekit.cli import main
from tablekit.devices import video
from tablekit.vision.photo import reading as photo

_PEER_EVERY_S = 1.0


def peer_s(grey):
    began_s = time.thread_time()
    zxingcpp.read_barcodes(grey, formats=zxingcpp.BarcodeFormat.QRCode)
    return time.thread_time() - began_s


def time_between_frames(report):
    """All that is done with a frame counts, from when the decoder gives it until the next is asked for."""
    frames_of = video.frames_of

    def timed(*arguments):
        for frame in frames_of(*arguments):
            began_s = time.thread_time()
            yield frame
            report["kit_s"].append(time.thread_time() - began_s)
            report["at_s"].append(frame.at_s)
            if frame.at_s >= len(report["peer_s"]) * _PEER_EVERY_S:
                report["peer_s"].append(peer_s(frame.grey))

    video.frames_of = timed


def time_between_photos(report):
    """All that is done with a photo counts, from when it is decoded until the next is opened."""
    open_photo, last = photo.open_photo, []

    def timed(*arguments):
        if last:
            report["kit_s"].append(time.thread_time() - last.pop())
        began_s = time.thread_time()
        grey = open_photo(*arguments)
        report["decoding_s"].append(time.thread_time() - began_s)
        report["peer_s"].append(peer_s(grey))
        last.append(time.thread_time())
        return grey

    photo.open_photo = timed


if __name__ == "__main__":
    cv2.setNumThreads(1)
    # On a second core, the decoder would run beside what is timed, and slow it.
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    report = {"kit_s": [], "at_s": [], "peer_s": [], "decoding_s": [], "source": tablekit.__file__}
    time_between_frames(report)
    time_between_photos(report)
    with contextlib.redirect_stdout(output := io.StringIO()), contextlib.suppress(SystemExit):
        main()
    report["lines"] = [json.loads(line) for line in output.getvalue().splitlines()]
    workers = (each for each in threading.enumerate() if each.name.startswith("vision"))
    report["worker_s"] = sum(time.clock_gettime(time.pthread_getcpuclockid(each.ident)) for each in workers)
    report["peak_mb"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    json.dump(report, sys.stdout)
