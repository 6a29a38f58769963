"""Untidy play in rooms whose light changes and whose camera moves: python -m benchmarks.rooms --help"""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.ledger import table
from tablekit.sim.room import Room, some_changes, with_trouble
from testbed.cameras import FilmCamera, RoomFilmCamera
from testbed.designs import DESIGNS
from testbed.sittings import ROUNDS_A_SITTING, score_ito, score_rainbows, untidy_sitting
from testbed.stills import seeded

_ARMS_LINGER_S = 0.3  # they are looked for five times a second


def design_for(seed):
    """Half of the sittings have a learned deck. Seeds also pick the mode, so each mode meets both."""
    return [*DESIGNS][seed // 8 % len(DESIGNS)] if (seed + seed // 4) % 2 else None


def in_room(deck_id, purpose, seed, room=None, watch=None):
    room = room or some_changes(seeded(purpose, deck_id, "room", seed).getrandbits(32))
    design = design_for(seed) if deck_id == "ito" else None
    return untidy_sitting(deck_id, purpose, seed, partial(RoomFilmCamera, room=room, design=design), watch)


def false_arms(sitting):
    """How many frames have no arm in them, and in how many of those the kit has one."""
    last_s, counts = -np.inf, Counter(armless=0, false_arms=0)
    for at_s, is_real, is_found in sitting.camera.arms:
        last_s = at_s if is_real else last_s
        if at_s - last_s > _ARMS_LINGER_S:
            counts.update(armless=1, false_arms=int(is_found))
    return counts


def _ito(purpose, seed):
    sitting = in_room("ito", purpose, seed)
    return {**score_ito(sitting), **false_arms(sitting)}


def ito(options, pool):
    scores = list(pool.map(partial(_ito, options.purpose), range(options.ito // ROUNDS_A_SITTING)))
    keys, rows = ("rounds", "wrong", "clean", "armless", "false_arms"), []
    for name, is_learned in (("printed", False), ("learned", True)):
        own = [score for seed, score in enumerate(scores) if bool(design_for(seed)) == is_learned]
        rows.append([name, *(sum(score[key] for score in own) for key in keys)])
    print(table(["ito", "rounds", "wrong", "clean", "frames with no arm", "with a false arm"], rows))
    print("Wrong: seeds", *(seed for seed, score in enumerate(scores) if score["wrong"]))
    print(
        "Not clean: seeds", *(seed for seed, score in enumerate(scores) if score["clean"] < score["rounds"]), flush=True
    )


def _rainbows(purpose, job):
    seed, is_in_room = job
    if is_in_room:
        return score_rainbows(in_room("rainbows", purpose, seed))
    return score_rainbows(untidy_sitting("rainbows", purpose, seed, FilmCamera))


def rainbows(options, pool):
    """The same games, in rooms and in clean light."""
    jobs = [(seed, is_in_room) for seed in range(options.rainbows) for is_in_room in (True, False)]
    scores = list(pool.map(partial(_rainbows, options.purpose), jobs))
    keys = ("games", "wrong_winner", "no_result", "turns", "wrong_turns", "silent", "false_warnings")
    parts = (("in rooms", scores[::2]), ("in clean light", scores[1::2]))
    print(
        table(
            ["Chasing Rainbows", *keys],
            [[name, *(sum(each[key] for each in own) for key in keys)] for name, own in parts],
        )
    )
    for name, own in parts:
        print(
            f"Wrong turns {name}:",
            {seed: each["wrong_turns"] for seed, each in enumerate(own) if each["wrong_turns"]},
            flush=True,
        )


def _one_trouble(purpose, job):
    kind, seed = job
    return false_arms(in_room("ito", purpose, seed, with_trouble(kind, seeded(purpose, seed).getrandbits(32))))


def arms(options, pool):
    rows = []
    for kind in ("shadows", "sun", "sway"):
        counts = sum(
            pool.map(partial(_one_trouble, options.purpose), [(kind, n) for n in range(options.each)]), Counter()
        )
        rows.append([kind, counts["armless"], f"{100 * counts['false_arms'] / counts['armless']:.2f}"])
    print(table(["room", "frames with no arm", "with a false arm, %"], rows), flush=True)


def _sway(purpose, seed):
    swaying = replace(with_trouble("sway", seeded(purpose, seed).getrandbits(32)), is_automatic=False)
    return [np.mean(in_room("ito", purpose, seed, room).camera.kit_s) for room in (Room(), swaying)]


def sway(options, pool):
    """Processor time, for the same sittings under a steady camera and a swaying one."""
    times_ms = 1000 * np.array(list(pool.map(partial(_sway, options.purpose), range(options.each))))
    steady, swaying = times_ms.mean(0)
    worst = (times_ms[:, 1] / times_ms[:, 0]).max()
    print(
        f"A frame: {steady:.1f} ms steady, {swaying:.1f} ms under sway.",
        f"That is {swaying / steady:.2f} times, and {worst:.2f} at worst.",
    )


PARTS = {part.__name__: part for part in (ito, rainbows, arms, sway)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="one part; may be given again")
    parser.add_argument("--purpose", default="figures", help="another word gives other rooms and tables")
    parser.add_argument("--ito", type=int, default=100, help="rounds")
    parser.add_argument("--rainbows", type=int, default=20, help="games")
    parser.add_argument("--each", type=int, default=6, help="sittings for each row of `arms`, and for `sway`")
    parser.add_argument("--workers", type=int, help="processes; by default, one for each core")
    options = parser.parse_args()
    with ProcessPoolExecutor(options.workers) as pool:
        for name in options.only or PARTS:
            PARTS[name](options, pool)


if __name__ == "__main__":
    main()
