"""Photos of fanned hands, through the companion's reader: python -m benchmarks.fans --help"""

import argparse
import time

import cv2
import numpy as np

from benchmarks.ledger import table
from tablekit.installed import GAMES
from tablekit.web.kit.hand_photo import HandPhotoReader
from testbed.fans import random_fan

# Each changes one thing about the fans of the first row.
CONDITIONS = {
    "13° a card": {},
    "10° a card": {"step_deg": 10},
    "7° a card": {"step_deg": 7},
    "25° a card": {"step_deg": 25},
    "blur of 0.6 mm": {"blur_mm": 0.6},
    "tilt of 50°": {"tilt_deg": 50},
    "2 px/mm": {"size": (800, 600), "view_mm": 400},
    "12 megapixels": {"size": (4032, 3024)},
}


def measure(reader, seeds, condition):
    cards = read = wrong = in_order = 0
    times_ms = []
    for seed in seeds:
        photo, ids = random_fan(seed, **condition)
        began_s = time.process_time()
        hand = reader.read(photo)
        times_ms.append(1000 * (time.process_time() - began_s))
        right = set(hand.ids) & set(ids)
        cards, read, wrong = cards + len(ids), read + len(right), wrong + len(hand.ids) - len(right)
        in_order += hand.is_fan and hand.ids == ids
    took = f"{np.median(times_ms):.0f} / {max(times_ms):.0f}"
    return len(seeds), cards, f"{100 * read / cards:.2f}", wrong, in_order, took


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fans", type=int, default=200, help="for the first condition")
    parser.add_argument("--sample", type=int, default=20, help="for each of the others")
    parser.add_argument("--first-seed", type=int, default=10_000, help="the reader was tuned on seeds below 1000")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    reader = HandPhotoReader(list(GAMES.values()))
    reader.read(random_fan(0)[0])
    rows = []
    for name, condition in CONDITIONS.items():
        if count := options.sample if condition else options.fans:
            rows.append([name, *measure(reader, range(options.first_seed, options.first_seed + count), condition)])
    print(table(["condition", "fans", "cards", "read %", "wrong", "whole and in order", "ms, median / worst"], rows))


if __name__ == "__main__":
    main()
