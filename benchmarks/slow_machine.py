"""The real loop at full and at a quarter speed, with three phones seated: python -m benchmarks.slow_machine

The kit's process is stopped for 6 ms in every 8, while the film goes on. That is a stand-in, and not a Pi.
"""

import argparse
import itertools
import json
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import NamedTemporaryFile

import av
import cv2
import numpy as np

from benchmarks.films import FILMS, RATES, filmed
from benchmarks.ledger import table
from benchmarks.live_kit import SLOTS, SharedPictures
from benchmarks.seated_phone import SeatedPhone

PHONES = ("Red", "Green", "Blue")
_PERIOD_S, _AFTER_S = 0.008, 2


def _slow_down(process, share, done):
    """Returns the share of the time for which the process was really let run."""
    running_s, began_s = 0.0, time.monotonic()
    while share < 1 and not done.is_set():
        woken_s = time.monotonic()
        time.sleep(share * _PERIOD_S)
        process.send_signal(signal.SIGSTOP)
        running_s += time.monotonic() - woken_s
        time.sleep(max(0, began_s + running_s / share - time.monotonic()))
        process.send_signal(signal.SIGCONT)
    return running_s / (time.monotonic() - began_s) if running_s else 1


def _keep_looking(address, done):
    phones = [SeatedPhone(address, name) for name in PHONES]
    while not done.wait(1):
        assert all(phone.look() for phone in phones)


def _project(video, pictures, began, done):
    """The first picture is shown until the film begins, and the last until the kit has ended."""
    with av.open(str(video)) as container:
        decoded, shown, planes = container.decode(video=0), -1, []
        for count in itertools.count():
            due = (time.monotonic() - began["s"]) * RATES[-1] if began else 0
            while shown < max(0, int(due)) and (picture := next(decoded, None)):
                shown += 1
                planes = [np.frombuffer(p, "u1").reshape(p.height, -1)[:, : p.width] for p in picture.planes]
            for plane, place in zip(planes * 2, pictures.planes(count % SLOTS), strict=True):
                place[:] = cv2.resize(plane, place.shape[::-1], interpolation=cv2.INTER_AREA)
            pictures.ring["at_s"][count % SLOTS] = time.monotonic()
            if done.wait((began.get("s", 0) - time.monotonic()) % (1 / RATES[-1])):
                return


def live(folder, truth, share):
    video, done, began = next(folder.glob("*.mp4")), threading.Event(), {}
    with NamedTemporaryFile(dir="/dev/shm") as file, ThreadPoolExecutor(3) as pool:
        pictures = SharedPictures(file.name, truth["size"], "w+")
        order = {key: truth[key] for key in ("game", "values", "size")} | {"length_s": truth["length_s"] + _AFTER_S}
        order |= {"folder": str(folder), "pictures": file.name, "phones": len(PHONES)}
        command = [sys.executable, "-m", "benchmarks.live_kit", json.dumps(order)]
        jobs = [pool.submit(_project, video, pictures, began, done)]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as kit:
            try:
                jobs.append(pool.submit(_keep_looking, json.loads(kit.stdout.readline()), played := threading.Event()))
                began["s"] = float(kit.stdout.readline())
                slowing = pool.submit(_slow_down, kit, share, played)
                time.sleep(began["s"] + truth["length_s"] - time.monotonic())
                played.set()
                report = json.loads(kit.stdout.readline()) | {"share": slowing.result()}
                kit.wait()
            finally:
                done.set()
        for job in jobs:
            job.result()
    return report


def _delays_s(events, let_go_s):
    """From the arm leaving each turned card to its call."""
    for event in (event for event in events if event["event"] == "revealed"):
        yield event["t"] - max(at_s for at_s in let_go_s[f"ito/{event['number']}"] if at_s < event["t"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--film", choices=FILMS, action="append")
    parser.add_argument("--share", type=float, action="append", help="of full speed [default: 1 and 0.25]")
    parser.add_argument("--purpose", default="figures", help="another word gives other games")
    parser.add_argument("--out", type=Path, default=Path("benchmarks/runs"), help="where the films are kept")
    options, rows = parser.parse_args(), []
    for name in options.film or [name for name, film in FILMS.items() if film.is_untidy]:
        folder = filmed(options.out / options.purpose / "films", options.purpose, name)
        truth = json.loads((folder / "truth.json").read_text())
        for share in options.share or (1, 0.25):
            report = live(folder / str(RATES[-1]), truth, share)
            results = [event["teams"] for event in report["events"] if event["event"] == "result"]
            right = sum({team: score["row"] for team, score in teams.items()} in truth["rows"] for teams in results)
            delays_s = np.percentile([*_delays_s(report["events"], truth["let_go_s"])] or [np.nan], (50, 100))
            told = f"{right} of {len(truth['rows'])}", len(results) - right
            calls = (f"{each:.2f}" for each in delays_s)
            rows.append([name, f"{report['share']:.2f}", *told, *calls, f"{report['peak_mb']:.0f}"])
    print(table(["film", "speed", "right", "wrong", "median call, s", "slowest", "peak MB"], rows))


if __name__ == "__main__":
    main()
