"""How quickly the kiosk starts and answers, and what it costs at rest: python -m benchmarks.kiosk [VOICE_FOLDER]"""

import argparse
import itertools
import json
import os
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from gpiozero.pins.mock import MockPWMPin

from benchmarks.bench_kit import bench_kit, usage
from benchmarks.ledger import table
from tablekit.devices.frame_timer import FrameTimer
from tablekit.devices.piper import Piper, model_in
from tablekit.devices.speech import Speech, Utterance
from tablekit.devices.voices import Espeak
from tablekit.devices.yuv_frame import YuvFrame
from tablekit.installed import GAMES
from tablekit.storage.database import connect
from tablekit.storage.files import Home
from tablekit.table.frame import FASTEST_FRAMES_PER_S, thumbnail_of
from testbed import stills


class Camera:
    """Pictures in turn, as the Pi's camera gives them: copies of two streams, on a beat of 30 a second."""

    def __init__(self, greys):
        self.timer = FrameTimer()
        sizes = (greys[0].shape[::-1], tuple(2 * side for side in thumbnail_of(*greys[0].shape[::-1])[1]))
        smaller = ([cv2.resize(grey, size, interpolation=cv2.INTER_AREA) for size in sizes] for grey in greys)
        self._pictures = itertools.cycle([[_planes(stream) for stream in streams] for streams in smaller])

    def read(self):
        time.sleep(self.timer.wait_s(time.monotonic()))
        time.sleep(-time.monotonic() % (1 / FASTEST_FRAMES_PER_S))
        self.timer.taken_s = at_s = time.monotonic()
        frame, frame.small = (YuvFrame(at_s, *map(np.copy, planes)) for planes in next(self._pictures))
        return frame

    def close(self):
        pass


def _planes(grey):
    return grey, *[np.full_like(grey[::2, ::2], 128)] * 2


def run_for(kit, seconds):
    ends_s = time.monotonic() + seconds
    while time.monotonic() < ends_s:
        kit.loop.step()


def timed(command, home, until=None):
    began_s = time.monotonic()
    environment = os.environ | {"TABLEKIT_HOME": str(home), "NOTIFY_SOCKET": f"{home}/notify"}
    with subprocess.Popen(
        [sys.executable, "-m", "tablekit", *command], env=environment, stdout=subprocess.DEVNULL
    ) as process:
        until() if until else process.wait()
        seconds = time.monotonic() - began_s
        process.terminate()
    return seconds


def starting():
    with TemporaryDirectory() as home, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"{home}/notify")
        seconds = [timed(["run", "--rig", "sim"], home, lambda: systemd.recv(99)) for _ in range(3)]
    yield "from the command to the title, `sim` rig", f"{np.median(seconds):.1f} s"


def resting():
    with ProcessPoolExecutor(1) as pool:  # so that the simulator's memory is not counted
        grey = pool.submit(stills.scene, stills.CONDITIONS[18], "figures", 0).result().grey
    noisy = [cv2.add(grey, np.random.default_rng(seed).integers(0, 6, grey.shape, np.uint8)) for seed in range(3)]
    with bench_kit(lambda: Camera(noisy)) as kit:
        yield "the title, over a still table of 24 cards", _at_rest(kit)
        kit.session.kiosk.start(GAMES["kumo"], {}, time.monotonic(), is_replay=True)
        yield "a still table in mid-game, 24 cards", _at_rest(kit)


def _at_rest(kit):
    run_for(kit, 8)
    began_s = time.process_time()
    run_for(kit, 20)
    return f"{(time.process_time() - began_s) / 20:.1%} of a core, {usage()[0]:.0f} MB"


class TimedPin(MockPWMPin):
    sounded = threading.Event()

    def _set_state(self, value):
        super()._set_state(value)
        if value:
            self.sounded.set()


def answering():
    """While every frame is a new scene, which is the most that the camera can cost."""
    greys = [stills.scene(stills.CONDITIONS[22], "figures", index).grey for index in range(3)]
    with bench_kit(lambda: Camera(greys), TimedPin) as kit:
        delays_s, times_s = [], []

        def press_often():
            for _ in range(60):
                time.sleep(0.23)
                TimedPin.sounded.clear()
                began_s = time.monotonic()
                kit.pin("b").drive_low()
                TimedPin.sounded.wait(1)
                delays_s.append(time.monotonic() - began_s)
                kit.pin("b").drive_high()

        run_for(kit, 1)
        (presser := threading.Thread(target=press_often)).start()
        run_for(kit, 16)
        presser.join()
        yield "from a pin to the buzzer, slowest of 60", f"{1000 * max(delays_s):.0f} ms"

        kit.session.listeners.append(
            lambda event: times_s.append(time.monotonic()) if event.name == "hourglass" else None
        )
        kit.session.kiosk.start(GAMES["kumo"], {"hourglass_s": 15}, time.monotonic(), is_replay=True)
        kit.pin("hourglass").drive_low()
        kit.pin("hourglass").drive_high()
        run_for(kit, 16)
        yield "error of the hourglass", f"{1000 * abs(times_s[1] - times_s[0] - 15):.0f} ms"


class Stopwatch:
    def __init__(self):
        self.started = threading.Event()

    def play(self, wav, volume):
        self.started.set()
        return 0

    def stop(self):
        pass


def speaking(folder):
    lines = [f"{number}. In order!" for number in range(31, 41)] + [f"Player {n}, your turn." for n in range(1, 7)]
    voices = {"espeak-ng": Espeak()}
    if model := model_in(folder):
        voices["Piper, a new line"] = voices["Piper, a cached line"] = piper = Piper(folder, model)
        piper.wav(f"Warming up at {time.time()}", 1)
    speed = 1 + time.time() % 1 / 1000  # one that no earlier run has cached
    for name, voice in voices.items():
        watch, delays_s = Stopwatch(), []
        with closing(Speech(watch, print)) as speech:
            for text in lines:
                watch.started.clear()
                speech.say(Utterance(text, [voice], began_s := time.monotonic(), speed=speed))
                watch.started.wait(30)
                delays_s.append(time.monotonic() - began_s)
                time.sleep(0.4)
        yield (
            f"from an event to speech, {name}",
            f"{1000 * np.median(delays_s):.0f} ms, at worst {1000 * max(delays_s):.0f}",
        )
        voice.close()


def history():
    result = json.dumps(
        {"teams": {"a": {"row": [10, 55, 56, 40, 70], "outs": 1, "bonus": 0, "score": 1}}, "success": False}
    )
    with TemporaryDirectory() as home:
        with closing(connect(Home(Path(home)).history)) as database, database:
            rows = ((n, 1, list(GAMES)[n % 3], "2026-01-01T12:00:00+00:00", 5, 0, None, result) for n in range(100_000))
            database.executemany("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
        for options in ([], ["--json"], ["--csv", f"{home}/all.csv"]):
            seconds = min(timed(["history", *options], home) for _ in range(3))
            yield f"`{' '.join(['history', *options[:1]])}` with 100,000 games", f"{seconds:.2f} s"


def main():
    parts = {part.__name__: part for part in (starting, resting, answering, speaking, history)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "voice_folder", nargs="?", type=Path, default=Home.find().voice, help="that holds Piper's voice"
    )
    parser.add_argument("--only", choices=parts, action="append", help="one part; may be given again")
    options = parser.parse_args()
    parts["speaking"] = partial(speaking, options.voice_folder)
    print(table(["measure", "figure"], [row for name in options.only or parts for row in parts[name]()]))


if __name__ == "__main__":
    main()
