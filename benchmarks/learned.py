"""Reading bought decks, with one picture of each card learned: python -m benchmarks.learned --help"""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np

from benchmarks.ledger import table
from tablekit.table.learned_deck import LearnedDeck
from tablekit.vision.learned.finder import Finder
from tablekit.vision.learned.learn import batch_in, pictures_of
from tablekit.vision.learned.patch import Picture
from tablekit.vision.photo.reading import open_colour_photo
from testbed import foreign, stills
from testbed.cameras import FilmCamera
from testbed.designs import DESIGNS
from testbed.learned_scenes import CONDITIONS, SPECS, finder_of, only, scene, tally
from testbed.sittings import score_ito, untidy_sitting

_LEARNED_FROM = ("105216", "105254", "105419")


def _read(purpose, job):
    design, place, index = job
    picture, truth = scene(design, CONDITIONS[place], purpose, index)
    return tally(finder_of(design).in_photo(picture).matches, truth)


def rendered(options, pool):
    chosen = [n for n, each in enumerate(CONDITIONS) if not options.condition or each.name in options.condition]
    jobs = [(design, n, index) for design in DESIGNS for n in chosen for index in range(options.scenes)]
    counts = np.array(list(pool.map(partial(_read, options.purpose), jobs, chunksize=8)))
    by_design = counts.reshape(len(DESIGNS), len(chosen), -1, 3).sum(2)
    rows = [
        *zip((CONDITIONS[n].name for n in chosen), by_design.transpose(1, 0, 2), strict=True),
        ("all", by_design.sum(1)),
    ]
    print(
        table(
            ["condition", *DESIGNS],
            [[name, *(f"{100 * read / due:.1f}" for due, read, _ in row)] for name, row in rows],
        )
    )
    wrong = [job for job, count in zip(jobs, counts, strict=True) if count[2]]
    print("{} cards, {} read, and {} wrong.".format(*counts.sum(0)), *wrong, "\n")


def _stranger(purpose, job):
    """Each design is shown another, the half of itself that was not learned, printed cards, and other things."""
    design, index = job
    condition, others = CONDITIONS[index % len(CONDITIONS)], [each for each in DESIGNS if each != design]
    other, other_truth = scene(others[index % len(others)], condition, purpose, index)
    unlearned, unlearned_truth = scene(design, condition, purpose, index, range(2, 101, 2))
    things, count = foreign.scene(purpose, index)
    printed = stills.scene(stills.CONDITIONS[index % len(stills.CONDITIONS)], purpose, index)
    plain = (Picture(each.grey, cv2.cvtColor(each.grey, cv2.COLOR_GRAY2BGR)) for each in (things, printed))
    return [
        (len(other_truth), len(finder_of(design).in_photo(other).matches)),
        (len(unlearned_truth), len(finder_of(design, range(1, 100, 2)).in_photo(unlearned).matches)),
        (count + len(printed.wanted), sum(len(finder_of(design).in_photo(each).matches) for each in plain)),
    ]


def strangers(options, pool):
    jobs = [(design, index) for design in DESIGNS for index in range(options.scenes)]
    counts = np.array(list(pool.map(partial(_stranger, options.purpose), jobs, chunksize=4)))
    names = ("another deck", "cards of the deck that were not learned", "printed cards and other things")
    print(
        table(
            ["shown", "count", "read as a card"], [[name, *row] for name, row in zip(names, counts.sum(0), strict=True)]
        )
    )
    print(
        "Scenes with a card:",
        *[(job, count[:, 1].tolist()) for job, count in zip(jobs, counts, strict=True) if count[:, 1].any()],
    )


@cache
def _set_finders(folder):
    deck = LearnedDeck("set")
    for name in _LEARNED_FROM:
        picture = open_colour_photo(folder / f"all-cards/raw/20180611_{name}.jpg", name)
        quads, done = batch_in(picture), len(deck.pictures)
        deck = deck.with_pictures(pictures_of(picture, quads, SPECS[done : done + len(quads)], deck, SPECS))
    return [Finder(each, SPECS) for each in (deck, only(deck, range(1, 82, 2)))]


def _read_set(folder, job):
    name, labels = job
    picture, truth = open_colour_photo(folder / name, name), [(f"ito/{n}", x, y) for n, x, y in labels]
    return [tally(finder.in_photo(picture).matches, truth) for finder in _set_finders(folder)]


def photos(options, pool):
    """The labels are model-labelled: each card's place in the order of learning, and its middle."""
    if not options.set:
        return
    labels = json.loads(Path(__file__).with_name("set_labels.json").read_text())
    counts = np.array(list(pool.map(partial(_read_set, options.set), labels.items())))
    print(
        table(["photo", "cards", "read", "wrong"], [[name, *row[0]] for name, row in zip(labels, counts, strict=True)])
    )
    print("{} cards, {} read, and {} wrong.".format(*counts[:, 0].sum(0)))
    print(f"With every other card left unlearned, {counts[:, 1, 2].sum()} wrong.\n")


def _sitting(purpose, job):
    seed, design = job
    sitting = untidy_sitting("ito", purpose, seed, partial(FilmCamera, design=design))
    return score_ito(sitting), sitting.camera.kit_s


def games(options, pool):
    """The same sittings of untidy players, with printed cards and with each design in turn."""
    jobs = [
        (seed, design) for seed in range(options.sittings) for design in (None, [*DESIGNS][seed // 4 % len(DESIGNS)])
    ]
    results = list(pool.map(partial(_sitting, options.purpose), jobs))
    rows = []
    for name, own in (("printed", results[::2]), ("learned", results[1::2])):
        counts = (sum(score[key] for score, _ in own) for key in ("rounds", "clean", "wrong"))
        rows.append([name, *counts, f"{1000 * np.concatenate([times for _, times in own]).mean():.1f}"])
    print(table(["cards", "rounds", "right, with no warning", "wrong", "ms a frame"], rows))
    print(
        "Not clean:", *[job for job, (score, _) in zip(jobs, results, strict=True) if score["clean"] < score["rounds"]]
    )


PARTS = {part.__name__: part for part in (rendered, strangers, photos, games)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="one part; may be given again")
    parser.add_argument("--purpose", default="figures", help="another word gives other scenes")
    parser.add_argument("--scenes", type=int, default=13, help="for each design and condition")
    names = [each.name for each in CONDITIONS]
    parser.add_argument("--condition", choices=names, metavar="NAME", action="append", help="may be given again")
    parser.add_argument("--sittings", type=int, default=16, help="of two rounds each")
    parser.add_argument("--set", type=Path, help="the image-data folder of github.com/nicolashahn/set-solver")
    parser.add_argument("--workers", type=int, help="processes; by default, one for each core")
    options = parser.parse_args()
    with ProcessPoolExecutor(options.workers, initializer=cv2.setNumThreads, initargs=(1,)) as pool:
        for name in options.only or PARTS:
            PARTS[name](options, pool)


if __name__ == "__main__":
    main()
