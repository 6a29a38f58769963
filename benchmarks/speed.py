"""The whole path as a user runs it, beside whole-frame zxing-cpp: python -m benchmarks.speed --help"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from benchmarks.ledger import table
from benchmarks.readers import READERS
from tablekit.installed import GAMES
from tablekit.runtime.recorder import Recording
from tablekit.runtime.replay import Replay
from tablekit.sim.film import film
from tablekit.sim.surfaces import SURFACES
from tablekit.table.frame import FASTEST_FRAMES_PER_S, FRAMES_PER_S
from tablekit.vision.watcher import Watcher
from testbed import stills

TABLES = (*SURFACES, "gravel")
FILMS = (("kumo", "wood"), ("niji", "white"), ("rainbows", "felt"))
RATES = (FRAMES_PER_S, FASTEST_FRAMES_PER_S)
_HERE = Path(__file__).parents[1]


def timed(checkout, *arguments, folder=None):
    """A command of that checkout, in a process of its own."""
    with TemporaryDirectory() as home:
        command = [sys.executable, "-P", _HERE / "benchmarks/timed_command.py", *arguments, "--json"]
        environment = os.environ | {"PYTHONPATH": str(checkout.resolve()), "TABLEKIT_HOME": home}
        report = json.loads(subprocess.check_output(command, env=environment, cwd=folder))
    assert Path(report["source"]).is_relative_to(checkout.resolve()), f"{checkout} is no checkout of tablekit"
    return report


def filmed(options, game_id, surface):
    """One game by simulated players, recorded at each rate. The films are kept for the next run."""
    folder = options.folder / f"{game_id}-{surface}"
    if (folder / "done").exists():
        return folder
    for left_over in folder.glob("*/*"):
        left_over.unlink()
    rng, game = stills.seeded(options.purpose, "film", game_id), GAMES[game_id]
    values, script = game.simulation.script(rng.getrandbits(24))
    recordings = {rate: Recording(folder / str(rate), game, values, 0) for rate in RATES}
    # The players answer the referee's questions, so one must watch them.
    watcher, referee = Watcher(game.deck.specs), Replay(game, values)
    optics = stills.optics_for({"surface": surface}, rng)
    for count, (frame, press) in enumerate(film(game.deck, script, optics, 0, referee.question, RATES[-1])):
        referee.expect([(frame.at_s - 0.01, press)] if press else [])
        list(referee.see(watcher.watch(frame), frame.at_s))
        for rate, recording in recordings.items():
            if count % (RATES[-1] // rate) == 0:
                recording.add_frame(frame)
            if press:
                recording.add_press(press, frame.at_s - 0.01)
    for recording in recordings.values():
        recording.close()
    (folder / "done").touch()
    return folder


def _replayed(checkout, folder):
    _, *arguments = shlex.split(next(folder.glob("*.txt")).read_text())
    return timed(checkout, *arguments, folder=folder)


def replay(options):
    """A frame's time is the game's, shared among ten frames a second, however many were looked at."""
    runs = [("this", _HERE, rate) for rate in RATES] + [("other", each, FRAMES_PER_S) for each in options.beside]
    rows = []
    for game_id, surface in FILMS:
        folder = filmed(options, game_id, surface)
        for name, checkout, rate in runs:
            report = _replayed(checkout, folder / str(rate))
            length_s, kit_s, peer_s = report["at_s"][-1], sum(report["kit_s"]), np.mean(report["peer_s"])
            frame_s = kit_s / (length_s * FRAMES_PER_S + 1)
            in_a_second = np.searchsorted(report["at_s"], np.add(report["at_s"], 0.999)) - range(len(report["at_s"]))
            results = sum(line["event"] == "result" for line in report["lines"])
            warnings = sum(line["event"] == "warning" for line in report["lines"])
            rows.append(
                [
                    f"{game_id} on {surface}, {length_s:.0f} s",
                    name if name == "this" else checkout.name,
                    rate,
                    f"{len(report['at_s']) / length_s:.1f}; {in_a_second.max()}",
                    f"{kit_s:.2f}",
                    f"{1000 * frame_s:.2f}",
                    f"{1000 * peer_s:.2f}",
                    f"{frame_s / peer_s:.2f}",
                    f"{results}; {warnings}",
                ]
            )
    looked, outcome = "looked at a second: mean; most", "results; warnings"
    print(table(["replay", "checkout", "filmed at", looked, "s", "ms a frame", "zxing-cpp", "ratio", outcome], rows))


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


PARTS = {part.__name__: part for part in (replay, cold, scan)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="one part; may be given again")
    parser.add_argument("--purpose", default="figures", help="another word gives other scenes and games")
    parser.add_argument("--scenes", type=int, default=6, help="of 24 cards, for each table")
    parser.add_argument("--beside", type=Path, action="append", default=[], help="another checkout to time too")
    parser.add_argument("--out", type=Path, default=Path("benchmarks/runs"), help="where the films are kept")
    options = parser.parse_args()
    options.folder = options.out / options.purpose / "films"
    for name in options.only or PARTS:
        PARTS[name](options)


if __name__ == "__main__":
    main()
