"""The whole path as a user runs it, beside whole-frame zxing-cpp: python -m benchmarks.speed --help"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
import pygame

from benchmarks.films import FILMS, RATES, arguments_for, filmed
from benchmarks.ledger import table
from benchmarks.readers import READERS
from tablekit.devices.screen.display import Canvas
from tablekit.installed import GAMES
from tablekit.sim.surfaces import SURFACES
from tablekit.table.frame import FRAMES_PER_S
from tablekit.ui import page
from tablekit.ui.catalogues import language
from tablekit.ui.palette import HUES
from testbed import stills
from testbed.cameras import FilmCamera
from testbed.ito_table import ItoTable
from testbed.sittings import sit

TABLES = (*SURFACES, "gravel")
_HERE = Path(__file__).parents[1]


def timed(checkout, *arguments, folder=None):
    """A command of that checkout, in a process of its own."""
    with TemporaryDirectory() as home:
        if folder and (decks := folder.parent / "home/decks").exists():
            shutil.copytree(decks, Path(home, "decks"))
        command = [sys.executable, "-P", _HERE / "benchmarks/timed_command.py", *arguments, "--json"]
        environment = os.environ | {"PYTHONPATH": str(checkout.resolve()), "TABLEKIT_HOME": home}
        report = json.loads(subprocess.check_output(command, env=environment, cwd=folder))
    assert Path(report["source"]).is_relative_to(checkout.resolve()), f"{checkout} is no checkout of tablekit"
    return report


def replay(options):
    """The mean is the game's time, with the worker's, shared among ten frames a second however many were looked at."""
    rows = []
    for name in options.film or [name for name, film in FILMS.items() if not film.is_untidy]:
        folder = filmed(options.folder, options.purpose, name)
        for checkout, rate in product((_HERE, *options.beside), options.rate or RATES):
            report = timed(checkout, *arguments_for(folder / str(rate)), folder=folder / str(rate))
            frames, peer_s = report["at_s"][-1] * FRAMES_PER_S + 1, np.mean(report["peer_s"])
            own_s, worker_s = sum(report["kit_s"]) / frames, report["worker_s"] / frames
            ratios = np.array([own_s + worker_s, worker_s, np.percentile(report["kit_s"], 99)]) / peer_s
            told = (sum(line["event"] == each for line in report["lines"]) for each in ("result", "warning"))
            cells = [f"{1000 * (own_s + worker_s):.1f}", f"{1000 * peer_s:.1f}", *(f"{each:.2f}" for each in ratios)]
            rows.append([name, checkout.name, rate, *cells, "{}; {}".format(*told)])
    ratios = ["mean ratio", "in the worker", "slowest in 100"]
    print(table(["film", "checkout", "filmed at", "ms a frame", "zxing-cpp", *ratios, "results; warnings"], rows))


def show(options):
    """Each frame of a reveal in which something moves is composed and painted, beside the camera's frames."""
    folder = filmed(options.folder, options.purpose, "printed") / str(RATES[-1])
    report = timed(_HERE, *arguments_for(folder), folder=folder)
    canvas, screen, times_s = Canvas((page.WIDTH, page.HEIGHT), language()), pygame.Surface((1280, 720)), []
    for row in ((10, 30, 50, 70, 90), (18, 54, 83, 7, 91)):
        players = ItoTable(cards=len(row)).with_guests(*"ABCDE").with_clues(*["a sleepy pony"] * len(row))
        for number, hue in zip(row, HUES, strict=False):
            players.lay(number, crystal=hue.id)
        for number in (*players.press("a").rows["a"], *[None] * 4):
            players.flip(number, wait_s=0.2) if number else None
            for _ in range(45):
                players.now_s += 1 / 30
                players.kiosk.tick(players.now_s)
                began_s, shown = time.thread_time(), players.page
                canvas.paint(screen, shown.drawing, shown.background)
                times_s += [time.thread_time() - began_s] * shown.moving
    rows = [
        [name, len(each), *(f"{1000 * ms:.1f}" for ms in (np.mean(each), np.percentile(each, 99)))]
        for name, each in (("the show, 1280 x 720", times_s), ("the camera, printed cards", report["kit_s"]))
    ]
    print(table(["a frame of", "frames", "mean ms", "slowest in 100"], rows))


def calls(options):
    """From the last frame with an arm on a turned card to `revealed`, by the film's clock, at 30 frames a second."""
    rows, game = [], GAMES["kumo"]
    for name, design in (("printed", None), ("a box, each face new", "rainbow")):
        sittings = []
        for seed in range(options.rounds):
            rng, camera = stills.seeded(options.purpose, "calls", seed), partial(FilmCamera, design=design)
            script = game.simulation.script(rng.getrandbits(24))
            sittings.append(sit(game, *script, camera, rng, frames_per_s=RATES[-1], px_per_mm=2, size=(1840, 1120)))
        delays_s = [delay_s for each in sittings for delay_s in each.delays_s]
        figures = (f"{each:.2f}" for each in np.percentile(delays_s, (50, 95)))
        rows.append([name, len(delays_s), *figures, sum(len(each.spoiled) for each in sittings)])
    print(table(["cards", "calls", "median s", "95th percentile", "peeks told"], rows))


def _scenes(options, surface):
    condition = stills.Condition(f"{surface} table", {"surface": surface})
    return [stills.scene(condition, options.purpose, index) for index in range(options.scenes)]


def _seconds(read, grey):
    began_s = time.thread_time()
    read(grey)
    return time.thread_time() - began_s


def _ratios(title, rows, *more_headings):
    """Each row is a table's name, the cards read, the kit's seconds, zxing-cpp's, and any more seconds."""
    rows = [*rows, ["all", sum(row[1] for row in rows), *np.mean([row[2:] for row in rows], axis=0)]]
    cells = [[*row[:2], *(f"{1000 * each:.1f}" for each in row[2:]), f"{row[2] / row[3]:.2f}"] for row in rows]
    print(table([title, "cards read", "ms", "zxing-cpp", *more_headings, "ratio"], cells))


def cold(options):
    """The readers take turns, so that a slow moment of the machine falls on both. The least disturbed turn counts."""
    readers, rows = (READERS["tablekit"], READERS["zxing-cpp"]), []
    for surface in TABLES:
        shown = _scenes(options, surface)
        times = [np.min([[_seconds(read, each.grey) for read in readers] for _ in range(7)], axis=0) for each in shown]
        read, wrong = np.sum([stills.tally(each, readers[0](each.grey)) for each in shown], axis=0)
        assert not wrong
        rows.append([surface, read, *np.mean(times, axis=0)])
    _ratios("cold frame", rows)


def scan(options):
    """The first photo of a run pays for the start-up, and the last only ends the timing of the one before."""
    with TemporaryDirectory() as folder:
        photos = {surface: [] for surface in TABLES}
        for surface, paths in photos.items():
            for index, shown in enumerate(_scenes(options, surface)):
                paths.append(f"{folder}/{surface}-{index}.jpg")
                cv2.imwrite(paths[-1], shown.grey)
        for checkout in (_HERE, *options.beside):
            rows = []
            for surface, paths in photos.items():
                report = timed(checkout, "scan", paths[0], *paths * 3, paths[0])
                kept = (report[key][1 : 1 + 3 * len(paths)] for key in ("kit_s", "peer_s", "decoding_s"))
                read = sum(len(line["cards"]) for line in report["lines"][1 : 1 + len(paths)])
                rows.append([surface, read, *(np.reshape(times, (3, -1)).min(0).mean() for times in kept)])
            _ratios("scan" if checkout == _HERE else f"scan, {checkout.name}", rows, "decoding the JPEG")


PARTS = {part.__name__: part for part in (replay, show, calls, cold, scan)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="one part; may be given again")
    parser.add_argument("--film", choices=FILMS, action="append")
    parser.add_argument("--rate", choices=RATES, type=int, action="append")
    parser.add_argument("--purpose", default="figures", help="another word gives other scenes and games")
    parser.add_argument("--scenes", type=int, default=6, help="of 24 cards, for each table")
    parser.add_argument("--rounds", type=int, default=8, help="in which calls are timed")
    parser.add_argument("--beside", type=Path, action="append", default=[], help="another checkout to time too")
    parser.add_argument("--out", type=Path, default=Path("benchmarks/runs"), help="where the films are kept")
    options = parser.parse_args()
    options.folder = options.out / options.purpose / "films"
    for name in options.only or PARTS:
        PARTS[name](options)


if __name__ == "__main__":
    main()
