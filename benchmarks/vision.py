"""The vision path beside general QR readers: python -m benchmarks.vision --help"""

import argparse
import time
import tracemalloc
from pathlib import Path

import numpy as np

from benchmarks.ledger import measured, table
from benchmarks.plot import plot
from benchmarks.readers import READERS
from testbed import foreign, stills

SLOW_PEERS = ("pyzbar", "OpenCV")
CONDITIONS = {condition.name: condition for condition in stills.CONDITIONS}


def reading(options):
    def measure(name, index):
        shown = stills.scene(CONDITIONS[name], options.purpose, index, edition=options.edition)
        readers = {key: read for key, read in READERS.items() if index < options.sample or key not in SLOW_PEERS}
        return {
            "cards": len(shown.wanted),
            **{key: stills.tally(shown, read(shown.grey)) for key, read in readers.items()},
        }

    jobs = [(name, index) for index in range(options.scenes) for name in CONDITIONS]
    results = measured(options.folder / f"reading-{options.edition}.jsonl", "Reading", jobs, measure)
    shares, rows, behind = {}, [], []
    for name in CONDITIONS:
        own = [result for (condition, _), result in results if condition == name]
        shares[name] = {}
        for key in READERS:
            tried = [result for result in own if key in result]
            read = sum(result[key][0] for result in tried)
            shares[name][key] = 100 * read / sum(result["cards"] for result in tried)
            if read > sum(result["tablekit"][0] for result in tried):
                behind.append(f"{name} ({key})")
        percents = (f"{share:.{2 if key == 'tablekit' else 1}f}" for key, share in shares[name].items())
        rows.append([name, sum(result["cards"] for result in own), *percents])
    plot(shares, options.folder / "readers.png")
    wrong = sum(result["tablekit"][1] for _, result in results)
    print(table(["condition", "cards", *(f"{key} %" for key in READERS)], rows))
    print(f"Wrong or phantom: {wrong} in {sum(row[1] for row in rows)} cards. Behind a peer in: {behind or 'none'}.\n")


def phantoms(options):
    def measure(index):
        shown, things = foreign.scene(options.purpose, index)
        return things, len(READERS["tablekit"](shown.grey))

    jobs = [(index,) for index in range(options.scenes)]
    things, found = np.sum(
        [result for _, result in measured(options.folder / "foreign.jsonl", "Foreign", jobs, measure)], 0
    )
    print(f"Phantoms: {found} among {things} foreign codes, notices and playing cards.\n")


def _least_ms(read, grey, repeats):
    """Processor time. The least of several tries is the one that other programs disturbed least."""
    times = []
    for _ in range(repeats):
        began_s = time.thread_time()
        read(grey)
        times.append(time.thread_time() - began_s)
    return 1000 * min(times)


def scaling(options):
    rows = []
    for name, size, px_per_mm, cards in (
        ("3 megapixels, 24 cards", [2304, 1296], 2.2, 24),
        ("30 megapixels, 24 cards", [7286, 4098], 2.2, 24),
        ("30 megapixels, 240 cards", [7286, 4098], 2.2, 240),
    ):
        condition = stills.Condition(name, {"size": size, "px_per_mm": px_per_mm, "surface": "wood", "tilt_deg": 0})
        shown = stills.scene(condition, options.purpose, 0, cards)
        tracemalloc.start()
        read, _ = stills.tally(shown, READERS["tablekit"](shown.grey))
        peak_mb = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        rows.append([name, read, f"{_least_ms(READERS['tablekit'], shown.grey, 5):.0f}", f"{peak_mb:.1f}"])
    print(table(["scaling", "read", "ms", "peak MB"], rows))


PARTS = {part.__name__: part for part in (reading, phantoms, scaling)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="one part; may be given again")
    parser.add_argument("--purpose", choices=("figures", "tuning"), default="figures", help="they share no scene")
    parser.add_argument("--edition", type=int, choices=(1, 2), default=2, help="of the cards, for reading")
    parser.add_argument("--scenes", type=int, default=165, help="for each condition")
    parser.add_argument("--sample", type=int, default=4, help="how many of those the slow peers read")
    parser.add_argument("--out", type=Path, default=Path("benchmarks/runs"), help="delete it to start afresh")
    options = parser.parse_args()
    options.folder = options.out / options.purpose
    for name in options.only or PARTS:
        PARTS[name](options)


if __name__ == "__main__":
    main()
