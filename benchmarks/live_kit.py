"""The process that `benchmarks.slow_machine` slows down: the real loop, with a camera in shared memory."""

import gc
import json
import resource
import shutil
import sys
import time
from collections import deque
from pathlib import Path

import numpy as np

from benchmarks.bench_kit import bench_kit
from tablekit.devices.frame_timer import FrameTimer
from tablekit.devices.yuv_frame import YuvFrame
from tablekit.installed import GAMES
from tablekit.storage.presses import read_presses
from tablekit.table.frame import thumbnail_of

SLOTS = 4
_READY_S = 2.0


class SharedPictures:
    """A ring of the latest frames, each in two streams as the Pi's camera gives them."""

    def __init__(self, path, size, mode):
        sizes = (size, tuple(2 * side for side in thumbnail_of(*size)[1]))
        planes = [("u1", (height // step, width // step)) for width, height in sizes for step in (1, 2, 2)]
        slot = [("at_s", "f8"), *((f"plane {index}", *plane) for index, plane in enumerate(planes))]
        self.ring, self.shapes = np.memmap(path, slot, mode, shape=SLOTS), [shape for _, shape in planes]

    def planes(self, slot):
        return [self.ring[name][slot] for name in self.ring.dtype.names[1:]]


class Camera:
    """Waits for a frame that it has not given before. Those that came meanwhile are lost."""

    def __init__(self, pictures):
        self.timer, self._pictures, self._given_s = FrameTimer(), pictures, 0

    def read(self):
        times_s = self._pictures.ring["at_s"]
        while (at_s := float(times_s.max())) <= self._given_s or self.timer.wait_s(at_s):
            time.sleep(0.003)
        self._given_s = self.timer.taken_s = at_s
        planes = [np.array(plane) for plane in self._pictures.planes(times_s.argmax())]
        frame, frame.small = (YuvFrame(at_s, *stream, is_full_range=False) for stream in (planes[:3], planes[3:]))
        return frame

    def close(self):
        pass


def main(order):
    """Prints the address for phones and when the film should begin, and at the end what the kit told."""
    folder, pictures, events = Path(order["folder"]), SharedPictures(order["pictures"], order["size"], "r"), []
    with bench_kit(lambda: Camera(pictures)) as kit:
        kiosk, has_deck = kit.session.kiosk, (folder.parent / "home/decks").exists()
        if has_deck:
            shutil.copytree(folder.parent / "home/decks", kit.session.home.decks)
            kiosk.change_settings("table", {"deck": "box"})
        while not kiosk.join_address or (has_deck and not kit.session.decks.finder):
            kit.loop.step()
        print(json.dumps(kiosk.join_address), flush=True)
        while len(kiosk.context.evening.party.guests) < order["phones"]:
            kit.loop.step()
        gc.freeze()
        kiosk.start(GAMES[order["game"]], order["values"], time.monotonic(), is_replay=True)
        print(began_s := time.monotonic() + _READY_S, flush=True)
        kit.session.listeners.append(
            lambda event: events.append({"t": time.monotonic() - began_s, "event": event.name, **event.fields})
        )
        presses = deque(read_presses(next(folder.glob("*.csv"))))
        while (now_s := time.monotonic()) < began_s + order["length_s"]:
            if presses and began_s + presses[0][0] <= now_s:
                kit.session.receive(presses.popleft()[1], now_s)
            kit.loop.step()
        peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(json.dumps({"events": events, "peak_mb": peak_mb}), flush=True)


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
