"""Refereeing people as they really play: untidy rounds of ito and games of Chasing Rainbows, as sightings and filmed.

python -m benchmarks.untidy [--ito N] [--ito-films N] [--rainbows N] [--rainbows-films N] [--purpose W]
"""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import cv2
import numpy as np
from rich.progress import track

from tablekit.games.rainbows.sim.habits import Buttons
from tablekit.table.frame import FRAMES_PER_S
from testbed.cameras import FilmCamera, SightingsCamera
from testbed.sittings import ROUNDS_A_SITTING, score_ito, score_rainbows, untidy_sitting


def _score(deck_id, purpose, camera_kind, frames_per_s, buttons, seed):
    cv2.setNumThreads(1)
    sitting = untidy_sitting(deck_id, purpose, seed, camera_kind, frames_per_s=frames_per_s, buttons=buttons)
    return (score_ito if deck_id == "ito" else score_rainbows)(sitting), sitting.delays_s


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    counts = {"ito": 5000, "ito-films": 100, "rainbows": 1000, "rainbows-films": 20, "rainbows-pressed": 200}
    for name, default in counts.items():
        parser.add_argument(f"--{name}", type=int, default=default, help="rounds" if "ito" in name else "games")
    parser.add_argument("--purpose", default="unseen", help="another word gives other tables")
    parser.add_argument("--fps", type=int, choices=(10, 30), default=FRAMES_PER_S, help="of the camera that films")
    parser.add_argument("--workers", type=int, default=os.cpu_count(), help="processes")
    options = parser.parse_args()
    runs = (
        ("ito", SightingsCamera, options.ito // ROUNDS_A_SITTING, None),
        ("rainbows", SightingsCamera, options.rainbows, Buttons.NEVER),
        ("rainbows", SightingsCamera, options.rainbows_pressed, Buttons.RIGHTLY),
        ("rainbows", SightingsCamera, options.rainbows_pressed, Buttons.ANYHOW),
        ("ito", FilmCamera, options.ito_films // ROUNDS_A_SITTING, None),
        ("rainbows", FilmCamera, options.rainbows_films, Buttons.NEVER),
    )
    with ProcessPoolExecutor(options.workers) as pool:
        for deck_id, camera_kind, count, buttons in (run for run in runs if run[2]):
            name = f"{deck_id}, {'filmed' if camera_kind is FilmCamera else 'as sightings'}"
            name += f", pressing {buttons.name.lower()}" if buttons else ""
            rate = options.fps if camera_kind is FilmCamera else FRAMES_PER_S
            scoring = pool.map(partial(_score, deck_id, options.purpose, camera_kind, rate, buttons), range(count))
            scores, delays_s = zip(*track(scoring, name, count), strict=True)
            if camera_kind is FilmCamera and deck_id == "ito":
                median, late = np.percentile(np.concatenate(delays_s), (50, 95))
                print(
                    f"From the arm leaving a card to `revealed`: median {median:.2f} s, 95th percentile {late:.2f} s."
                )
            print(f"{name}:", {key: sum(score[key] for score in scores) for key in scores[0]})
            for key in (
                "spoiled",
                "wrong",
                "wrong_winner",
                "no_result_or_storm",
                "stranded",
                "faults",
                "silent",
                "false_warnings",
            ):
                if seeds := [seed for seed, score in enumerate(scores) if score[key]]:
                    print(f"  {key}: seeds", *seeds[:25])
            if deck_id == "ito":
                print(
                    "  not clean: seeds",
                    *[seed for seed, s in enumerate(scores) if s["clean"] < s["rounds"]][:25],
                    flush=True,
                )


if __name__ == "__main__":
    main()
