"""What the web pages cost the table: `python -m benchmarks.web`.

The real loop runs with a camera that plays a filmed game over and over. The phones are another process.
"""

import http.client
import json
import multiprocessing
import os
import statistics
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from itertools import cycle, islice
from multiprocessing.pool import AsyncResult
from pathlib import Path

import cv2

from tablekit.cli.rig_options import loop_of
from tablekit.devices.camera import frame_of
from tablekit.devices.speaker import Speaker
from tablekit.engine.script import Piece
from tablekit.geometry import Point
from tablekit.installed import DECKS, GAMES
from tablekit.runtime.rigs import Rig
from tablekit.runtime.session import Session
from tablekit.sim.film import film, some_room
from tablekit.sim.optics import Optics
from tablekit.sim.renderer import Renderer
from tablekit.storage.files import Home
from tablekit.storage.pin import Pin
from tablekit.table.frame import FRAMES_PER_S

SPECTATORS, COMPANIONS = 50, 4
RUN_S, ROUNDS = 10, 3
GAME = GAMES["kumo"]
HAND = [f"rainbows/{name}-1" for name in ("red", "yellow", "green", "blue", "wild", "sun", "rain")]


class FilmCamera:
    """Ten frames a second, noting when each was given out."""

    def __init__(self, frames: list) -> None:
        self.frames, self.given_s = cycle(frames), 0.0

    def read(self):
        time.sleep(max(0, self.given_s + 1 / FRAMES_PER_S - time.monotonic()))
        self.given_s = time.monotonic()
        return frame_of(next(self.frames), self.given_s)

    def close(self) -> None:
        pass


def photo_of_a_hand() -> bytes:
    """4000 x 3000, as a phone's camera saves it."""
    pieces = [Piece(card, Point(place % 4 * 72 - 110, place // 4 * 98 - 50), place) for place, card in enumerate(HAND)]
    picture = Renderer(DECKS, Optics(size=(4000, 3000), px_per_mm=12, tilt_deg=8, blur_px=2, noise=5)).shoot(pieces)
    return cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, 92))[1].tobytes()


def poll(host: str, path: str, every_s: float, offset_s: float, waits_s: list[float]) -> None:
    """As the pages' own script does."""
    until_s, tag = time.monotonic() + RUN_S, ""
    time.sleep(offset_s)
    with closing(http.client.HTTPConnection(host)) as connection:
        while (began_s := time.monotonic()) < until_s:
            connection.request("GET", path, headers={"If-None-Match": tag})
            answer = connection.getresponse()
            answer.read()
            assert answer.status in (200, 304), answer.status
            tag = answer.headers.get("ETag", "")
            waits_s.append(time.monotonic() - began_s)
            time.sleep(every_s)


def nobody(host: str, photo: bytes) -> list[float]:
    time.sleep(RUN_S)
    return []


def crowd(host: str, photo: bytes) -> list[float]:
    waits_s: list[float] = []
    polls = [("/screen.svg", 1, place / SPECTATORS) for place in range(SPECTATORS)]
    polls += [("/companion/news", 0.5, place / COMPANIONS) for place in range(COMPANIONS)]
    phones = [threading.Thread(target=poll, args=(host, *each, waits_s)) for each in polls]
    for phone in phones:
        phone.start()
    for phone in phones:
        phone.join()
    return waits_s


def hands(host: str, photo: bytes) -> list[float]:
    waits_s = []
    for _ in range(RUN_S // 2):
        began_s = time.monotonic()
        with closing(http.client.HTTPConnection(host)) as connection:
            connection.request("POST", "/companion/hand", photo)
            first = json.load(connection.getresponse())["lines"][0]
        assert first.startswith(f"{len(HAND)} cards"), first
        waits_s.append(time.monotonic() - began_s)
        time.sleep(max(0, 2 - waits_s[-1]))
    return waits_s


def spread(times_s: list[float]) -> str:
    if not times_s:
        return "-"
    ranked = sorted(times_s)
    picked = (statistics.median(ranked), ranked[int(len(ranked) * 0.99)], ranked[-1])
    return " / ".join(f"{each * 1000:.1f}" for each in picked)


def timed(work: Callable, times_s: list[float]) -> Callable:
    def run(*given):
        began_s = time.perf_counter()
        result = work(*given)
        times_s.append(time.perf_counter() - began_s)
        return result

    return run


class Bench:
    """The loop, with a stopwatch on each step and on each frame's way from the camera to the game."""

    def __init__(self, session: Session, frames: list) -> None:
        self.session, self.frames, self.camera = session, frames, FilmCamera(frames)
        self.loop = loop_of(session, Rig("Benchmark", lambda settings: self.camera, Speaker, (800, 480)))
        self.idle_s, self.publish_s, self.frame_s = [], [], []
        self.loop._posted = timed(self.loop._posted, self.idle_s)
        self.loop.links[0].step = timed(self.loop.links[0].step, self.publish_s)
        see = session.kiosk.see

        def see_and_note(*given) -> None:
            see(*given)
            self.frame_s.append(time.monotonic() - self.camera.given_s)

        session.kiosk.see = see_and_note

    def play_during(self, visit: AsyncResult) -> dict[str, list[float]]:
        """The same ten seconds of the same game each time."""
        self.camera.frames = cycle(self.frames)
        self.session.kiosk.start(GAME, GAME.simulation.script(0)[0], time.monotonic(), is_replay=True)
        for times_s in (self.idle_s, self.publish_s, self.frame_s):
            times_s.clear()
        steps_s, began = [], (time.process_time(), time.monotonic())
        step = timed(self.loop.step, steps_s)
        while not visit.ready():
            step()
        return {
            "step": [whole - idle for whole, idle in zip(steps_s, self.idle_s, strict=True)],
            "publishing": self.publish_s,
            "frame to game": self.frame_s,
            "answer": visit.get(),
            "cpu": [(time.process_time() - began[0]) / (time.monotonic() - began[1])],
        }


def main() -> None:
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
    photo = photo_of_a_hand()
    shots = islice(film(GAME.deck, GAME.simulation.script(0)[1], some_room(0)), RUN_S * FRAMES_PER_S)
    frames = [frame.colour for frame, _ in shots]
    results = {visitors: defaultdict(list) for visitors in (nobody, crowd, hands)}
    with tempfile.TemporaryDirectory() as folder, multiprocessing.get_context("spawn").Pool(1) as phones:
        phones.apply(spread, [[]])
        home = Home(Path(folder))
        home.settings.write_text('[table]\nspeech = false\n[web]\naddress = "127.0.0.1"\nport = 0\n')
        Pin(home.pin).set("2468")
        with closing(Session(list(GAMES.values()), home, 0)) as session:
            bench = Bench(session, frames)
            with closing(bench.loop):
                bench.play_during(phones.apply_async(time.sleep, [3]))
                host = bench.loop.links[0].address.removeprefix("http://")
                # In turns, so that whatever else the machine is doing falls on all alike.
                for visitors in list(results) * ROUNDS:
                    for name, found in bench.play_during(phones.apply_async(visitors, (host, photo))).items():
                        results[visitors][name] += found
    print(f"ms: median / 99th percentile / worst. Photo: {len(photo) / 1e6:.1f} MB. Load: {os.getloadavg()[0]:.1f}")
    for visitors, figures in results.items():
        print(f"{visitors.__name__}: {statistics.mean(figures.pop('cpu')):.0%} of a core")
        for name, times_s in figures.items():
            print(f"  {name:<16}{spread(times_s)}")


if __name__ == "__main__":
    main()
