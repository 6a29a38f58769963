"""Photos of hands, through the companion's reader: python -m benchmarks.fans --help"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial

import cv2
import numpy as np

from benchmarks.ledger import table
from tablekit.installed import GAMES
from tablekit.web.hand import sure_places
from tablekit.web.kit.hand_photo import HandPhotoReader
from testbed.fans import random_fan, random_numbers

MAIN = {
    "13° a card": random_fan,
    "a card in four upside down": partial(random_fan, upside_down=0.25),
    "ito cards, with others behind": random_numbers,
}
# Each changes one thing about the fans of the first row.
OTHERS = {
    "10° a card": partial(random_fan, step_deg=10),
    "7° a card": partial(random_fan, step_deg=7),
    "25° a card": partial(random_fan, step_deg=25),
    "blur of 0.6 mm": partial(random_fan, blur_mm=0.6),
    "tilt of 50°": partial(random_fan, tilt_deg=50),
    "2 px/mm": partial(random_fan, size=(800, 600), view_mm=400),
    "12 megapixels": partial(random_fan, size=(4032, 3024)),
}


@cache
def _reader():
    cv2.setNumThreads(1)
    (reader := HandPhotoReader(list(GAMES.values()))).read(random_fan(0)[0])
    return reader


def measure(name, seed):
    """A place is wrong if its number is, or if the cards are told in another order than they are held."""
    (photo, ids), reader = (MAIN | OTHERS)[name](seed), _reader()
    began_s = time.process_time()
    hand = reader.read(photo)
    took_ms, right, places = (
        1000 * (time.process_time() - began_s),
        [key for key in hand.ids if key in ids],
        sure_places(hand),
    )
    is_in_order = not hand.is_ordered or right == [key for key in ids if key in right]
    misplaced = not is_in_order or any(n and ids[n - 1 : n] != [key] for n, key in zip(places, hand.ids, strict=True))
    if misplaced or right != hand.ids:
        print(f"{name}, seed {seed}: {hand.ids} at {[*places]} for {ids}", flush=True)
    return len(ids), len(right), len(hand.ids) - len(right), misplaced, hand.ids == ids and hand.is_ordered, took_ms


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fans", type=int, default=620, help="for each of the first three conditions")
    parser.add_argument("--sample", type=int, default=20, help="for each of the others")
    parser.add_argument("--first-seed", type=int, default=10_000, help="the reader was tuned on seeds below 1000")
    parser.add_argument("--workers", type=int)
    options, rows = parser.parse_args(), []
    with ProcessPoolExecutor(options.workers) as pool:
        for name in MAIN | OTHERS if options.sample else MAIN:
            seeds = range(options.first_seed, options.first_seed + (options.fans if name in MAIN else options.sample))
            *counts, times_ms = np.array([*pool.map(partial(measure, name), seeds)]).T
            cards, read, *others = (int(each.sum()) for each in counts)
            took = f"{np.median(times_ms):.0f} / {max(times_ms):.0f}"
            rows.append([name, len(seeds), cards, f"{100 * read / cards:.2f}", *others, took])
    headings = ["cards", "read %", "wrong cards", "wrong places", "whole and in order", "ms, median / worst"]
    print(table(["condition", "hands", *headings], rows))


if __name__ == "__main__":
    main()
