"""A café's day on a simulated clock, with faults: python -m benchmarks.soak [HOURS]

A game starts every twenty minutes and is filmed at 10 frames a second. Between games there is a frame every 2.5 s.
Three phones are seated for each game.
"""

import itertools
import pickle
import queue
import resource
import subprocess
import sys
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import cv2
from rich.console import Console
from rich.progress import track

from benchmarks.bench_kit import bench_kit, pygame, usage
from benchmarks.ledger import table
from benchmarks.seated_phone import SeatedPhone
from tablekit.devices.camera import CameraError
from tablekit.devices.speaker import WavePlayer
from tablekit.errors import KitError
from tablekit.installed import GAMES
from tablekit.table.frame import Frame

SLOT_S = 1200
ORDER = ("kumo", "niji", "kumo", "level-up", "niji", "rainbow-race", "kumo", "niji", "rainbows")


def filmed_elsewhere(game_id, seed):
    """By another process, as the simulator's memory is no part of a kiosk's."""
    with subprocess.Popen(
        [sys.executable, "-m", "benchmarks.projector", game_id, str(seed)], stdout=subprocess.PIPE
    ) as projector:
        while projector.stdout.peek(1):
            yield pickle.load(projector.stdout)


class Day:
    """Also the camera, which gives the kit one frame at a time and waits until it has been read."""

    def __init__(self):
        self.now_s, self.phones, self._network = 1000.0, [], ThreadPoolExecutor(1)
        self._given, self._asked = queue.SimpleQueue(), queue.SimpleQueue()

    def read(self):
        self._asked.put(None)
        if (frame := self._given.get()) is None:
            raise CameraError("unplugged")
        return frame

    def close(self):
        pass

    def show(self, frame, seconds=0.1):
        self.now_s += seconds
        self._asked.get(timeout=60)
        self._given.put(frame and Frame(self.now_s, frame.grey, frame.colour))
        self._asked.put(self._asked.get(timeout=60))
        self.kit.loop.step()

    def press(self, name, frame, bounces=0):
        for _ in range(1 + bounces):
            self.kit.pin(name).drive_low()
            self.kit.pin(name).drive_high()
        time.sleep(0.02)
        self.show(frame, 0.07)

    def use_phones(self, frame):
        """The loop goes on meanwhile, since it is what answers them."""

        def use():
            self.phones = [phone for phone in self.phones if phone.look()]
            address = self.kit.session.kiosk.join_address
            self.phones = self.phones or [SeatedPhone(address, name) for name in ("Red", "Green", "Blue")]

        used = self._network.submit(use)
        while not used.done():
            self.show(frame, 0.001)
        used.result()

    def play(self, game, seed, fault):
        values, _ = game.simulation.script(seed)
        self.kit.session.kiosk.start(game, values, self.now_s)
        for count, (small, press) in enumerate(filmed_elsewhere(game.id, seed)):
            # At the size of a Pi's frames, and with its half-size colour.
            frame = Frame(0, cv2.resize(small.grey, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC), small.colour)
            if press:
                self.press(press.button.value, frame, bounces=seed % 3)
            if count % 30 == 29:
                self.use_phones(frame)
            if count == 4:
                fault(self, frame)
            self.show(frame)
        for _ in range(20):
            self.show(frame)
        return frame


def unplug(day, frame):
    day.show(None)


def hang(day, frame):
    day.now_s += 6
    day.kit.loop.step()


def stick(day, frame):
    day.kit.pin("hourglass").drive_low()
    time.sleep(0.1)
    for _ in range(8):
        day.show(frame, 2)
        time.sleep(0.06)
    day.kit.pin("hourglass").drive_high()


def lose_display(day, frame):
    pygame.display.quit()


def lose_sound(day, frame):
    with mock.patch.object(WavePlayer, "play", side_effect=KitError("no device")):
        day.kit.session.kiosk.say("Testing")
        day.show(frame)
        time.sleep(0.2)


def jump_clock(day, frame):
    day.now_s += 300


def main(hours):
    day, rows, unfinished = Day(), [], []
    faults = itertools.cycle((unplug, hang, stick, lose_display, lose_sound, jump_clock, lambda day, frame: None))
    slots = round(hours * 3600 / SLOT_S)
    with mock.patch("time.monotonic", lambda: day.now_s), bench_kit(lambda: day) as day.kit:
        results = []
        day.kit.session.listeners.append(lambda event: results.append(None) if event.name == "result" else None)
        for slot in track(range(slots), "Soak", console=Console(stderr=True)):
            ends_s = day.now_s + SLOT_S
            results.clear()
            game, fault = GAMES[ORDER[slot % len(ORDER)]], next(faults)
            frame = day.play(game, slot, fault)
            unfinished += [] if results else [f"game {slot + 1}: {game.id}, with the fault {fault.__name__}"]
            for _ in range(20):
                urllib.request.build_opener(urllib.request.ProxyHandler({})).open(day.kit.loop.links[0].address).close()
            while day.now_s < ends_s:
                day.show(frame, 2.5)
            for pin in day.kit.pins.pins.values():
                pin.clear_states()
            if (slot + 1) % 3 == 0:
                megabytes, files, threads = usage()
                rows.append([(slot + 1) // 3, f"{megabytes:.0f}", files, threads])
        day._given.put(None)
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(table(["hour", "MB", "open files", "threads"], rows))
    print(
        f"{slots - len(unfinished)} of {slots} games reached a result. Peak: {peak_mb:.0f} MB.", *unfinished, sep="\n"
    )


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 12)
