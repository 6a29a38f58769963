"""A bought box, of which the kit has been shown only a back and the tiles: python -m benchmarks.numerals --help"""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from benchmarks.ledger import table
from tablekit.decks.ito.deck import DECK
from tablekit.decks.ito.specs import BACK, NUMBER_OF, TOPICS
from tablekit.engine.script import MUG, Piece
from tablekit.sim.optics import Optics
from tablekit.sim.surfaces import SURFACES
from tablekit.vision.learned.finder import Finder
from tablekit.vision.photo.reading import open_colour_photo
from testbed import stills
from testbed.boxes import BOXES, photo_of_box, shown_box
from testbed.cameras import FilmCamera
from testbed.sittings import ROUNDS_A_SITTING, score_ito, untidy_sitting

_SIZE, _PX_PER_MM = (1500, 1000), 2


def scene(name, purpose, index):
    """Faces at any turn, with backs, topic cards and a mug among them, and the id and middle of each."""
    rng = stills.seeded(purpose, name, index)
    optics = {
        "size": _SIZE,
        "px_per_mm": _PX_PER_MM,
        "surface": SURFACES[index % len(SURFACES)],
        "tilt_deg": rng.uniform(0, 8),
    }
    optics |= {"tilt_towards_deg": rng.uniform(0, 360), "blur_px": rng.uniform(0.7, 1.2)}
    places = stills.spots(Optics(**optics), rng, 40, 88)
    ids = [MUG, rng.choice(list(TOPICS.values())).id, *(f"ito/{n}" for n in rng.sample(range(1, 101), len(places) - 2))]
    pieces = [
        Piece(each, at, rng.uniform(0, 360), not 1 < n < 5)
        for n, (each, at) in enumerate(zip(ids, places, strict=True))
    ]
    middles = Optics(**optics).project(np.array(places))
    truth = [(piece.id if piece.face_up else BACK.id, *at) for piece, at in zip(pieces, middles, strict=True)]
    return photo_of_box(name, pieces, rng.getrandbits(32), **optics), truth


def _read(purpose, job):
    cv2.setNumThreads(1)
    (picture, truth), counts = scene(*job[:1], purpose, job[1]), Counter()
    for match in Finder(shown_box(job[0]), DECK.specs).in_photo(picture).matches:
        under = [key for key, x, y in truth if cv2.pointPolygonTest(match.corners, (x, y), False) > 0]
        if match.spec is not BACK:
            counts["read" if under == [match.spec.id] else "wrong"] += 1
            if under != [match.spec.id]:
                print(f"{job}: {match.spec.id} for {under}", flush=True)
    return counts + Counter(faces=len(truth) - 5, others=5)


def faces(options, pool):
    rows = []
    for name in BOXES:
        counts = sum(pool.map(partial(_read, options.purpose), [(name, n) for n in range(options.scenes)]), Counter())
        rows.append(
            [name, counts["faces"], f"{100 * counts['read'] / counts['faces']:.1f}", counts["others"], counts["wrong"]]
        )
    print(table(["design", "faces", "read %", "other things", "wrong"], rows), flush=True)


def _photo(path):
    """Each shows one card, whose file is named for its colour and then its number, or a letter if it has none."""
    found = Finder(shown_box("party"), DECK.specs).in_photo(open_colour_photo(path, path.name)).matches
    named, own = [match.spec.id for match in found], f"ito/{path.stem[1:]}"
    if named != [own] * (own in NUMBER_OF):
        print(path, named)
    return Counter(
        faces=own in NUMBER_OF, others=own not in NUMBER_OF, read=own in named, wrong=len(set(named) - {own})
    )


def photos(options, pool):
    for folder in options.photos:
        print(folder, dict(sum(pool.map(_photo, sorted(folder.glob("??.jpg"))), Counter())), flush=True)


def _play(purpose, seed):
    cv2.setNumThreads(1)
    camera = partial(FilmCamera, design=[*BOXES][seed % len(BOXES)])
    sitting = untidy_sitting("ito", purpose, seed, camera, px_per_mm=_PX_PER_MM, size=(1840, 1120))
    return score_ito(sitting), sitting.delays_s


def rounds(options, pool):
    """These players never type, so a round that needs that has no result."""
    scores, delays_s = zip(
        *pool.map(partial(_play, options.purpose), range(options.rounds // ROUNDS_A_SITTING)), strict=True
    )
    print("Filmed rounds:", {key: sum(score[key] for score in scores) for key in scores[0]})
    print("  not clean: seeds", *(seed for seed, score in enumerate(scores) if score["clean"] < score["rounds"]))
    print(
        "From the arm leaving a card to `revealed`: median {:.2f} s, 95th percentile {:.2f} s.".format(
            *np.percentile(np.concatenate(delays_s), (50, 95))
        )
    )


def main():
    parts = {"faces": faces, "photos": photos, "rounds": rounds}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--scenes", type=int, default=100, help="of each design")
    parser.add_argument("--photos", type=Path, nargs="*", default=[], metavar="FOLDER", help="of UNO cards")
    parser.add_argument("--rounds", type=int, default=50)
    parser.add_argument("--purpose", default="unseen", help="another word gives other tables")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    with ProcessPoolExecutor(options.workers) as pool:
        for name in options.only or parts:
            parts[name](options, pool)


if __name__ == "__main__":
    main()
