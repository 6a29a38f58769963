"""Kills a kit while it plays, restores, learns and takes uploads: python -m benchmarks.kills --help

Each start must find all that was confirmed, and either all or none of the job that was cut off.
"""

import argparse
import itertools
import os
import pickle
import random
import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import cv2
import numpy as np

from tablekit.engine.topic import Topic
from tablekit.installed import GAMES
from tablekit.runtime import backup
from tablekit.runtime.settings_sections import settings_file
from tablekit.storage.decks import add_pictures, load_or_start
from tablekit.storage.files import Home
from tablekit.table.learned_deck import PICTURE_PX
from tablekit.topics.packs import add_pack
from testbed.stored_table import StoredTable, games

_FILE_OPERATIONS = {"open", "os.rename", "os.remove", "os.rmdir", "os.mkdir", "sqlite3.connect"}


@dataclass(frozen=True)
class Held:
    """What a kit holds, as its users would count it."""

    rows: tuple = ()
    packs: dict = field(default_factory=dict)
    cards: dict = field(default_factory=dict)
    volume: int = 70
    faults: tuple = ()


def held_by(table):
    session = table.wait(0.2).session
    return Held(
        tuple(tuple(game["teams"]["a"]["row"]) for game in games(session.home)),
        {pack.name: pack.topics for pack in session.packs.packs()},
        dict(load_or_start(session.home, "box").pictures),
        session.kiosk.settings["table"]["volume"],
        tuple(session.health.faults),
    )


def play(table, held, rng, _):
    row = tuple(rng.sample(range(1, 101), 2))
    yield replace(held, rows=(row, *held.rows))
    table.start("kumo", cards=2).play_round(*row).clear().kiosk.leave_game()
    table.kiosk.end_evening()  # or each start would replay every round so far


def upload(table, held, rng, _):
    name, topics = f"{rng.randrange(3)}.csv", tuple(Topic(f"Topic {rng.random()}", "", "") for _ in range(300))
    yield replace(held, packs={**held.packs, name: topics})
    add_pack(table.session.home, name, topics)


def learn(table, held, rng, _):
    noise = np.random.default_rng(rng.getrandbits(32)).integers(0, 255, (*PICTURE_PX[::-1], 3), np.uint8)
    pictures = {f"ito/{rng.randrange(1, 5)}": cv2.imencode(".jpg", noise)[1].tobytes()}
    yield replace(held, cards={**held.cards, **pictures})
    add_pictures(table.session.home, "box", pictures)


def change_a_setting(table, held, rng, _):
    yield replace(held, volume=(volume := rng.randrange(100)))
    table.session.save_settings({"table": {"volume": volume}})


def restore(table, held, rng, backups):
    data, holds = rng.choice(backups)
    yield holds
    home = table.session.home
    with backup.unpacked(data, home, settings_file(home, GAMES.values()), {}) as restoration:
        table.session.swap_history(restoration.put_in_place)
    table.wait(2.5)


JOBS = (play, upload, learn, change_a_setting, restore)


def filled(home, seed):
    """A backup of a kit that has done every job, and what it holds."""
    table, rng = StoredTable(home), random.Random(seed)
    for job in JOBS[:-1] * 2:
        list(job(table, Held(), rng, ()))
    held = held_by(table)
    table.session.close()
    return backup.make_backup(home, settings_file(home, GAMES.values())), held


def in_a_child(work, kill_after_s=None):
    """All that `work` tells before it ends, or is killed."""
    with tempfile.TemporaryFile(buffering=0) as told:
        if not (child := os.fork()):
            try:
                work(lambda *news: told.write(pickle.dumps(news)))
            except BaseException:
                traceback.print_exc()
                os._exit(1)
            os._exit(0)
        if kill_after_s is not None:
            time.sleep(kill_after_s)
            os.kill(child, signal.SIGKILL)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) != 1, "the kit failed"
        told.seek(0)
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                yield pickle.load(told)


def kill_at_random(folder, kills, seed=0):
    """Counts the kills by the job that each cut off."""
    backups = [filled(Home(folder / f"other-{count}"), count) for count in range(2)]
    home, rng, counts = Home(folder / "kit"), random.Random(seed), Counter()
    allowed, life_s = [filled(home, 2)[1]], 0.3

    def work(tell):
        tell("starting", held := held_by(table := StoredTable(home)), time.monotonic() - began_s)
        job = rng.choice(JOBS)
        while True:
            for after in job(table, held, rng, backups):
                tell(job.__name__, held := after, None)
            tell("done", held, None)

    for kill in range(kills):
        rng.seed(f"{seed} {kill}")
        began_s, doing = time.monotonic(), "starting"
        for doing, held, took_s in in_a_child(work, rng.uniform(0, life_s)):
            if doing == "starting":
                assert held in allowed, f"kill {kill} lost something: {held.faults}"
                life_s = 3 * took_s  # so that about one kill in three falls in the start, on any machine
            allowed = [*allowed, held] if doing not in ("starting", "done") else [held]
        life_s *= 1.05  # or a machine that has become slow might never start
        counts[doing if doing != "done" else "starting"] += 1
    assert held_by(StoredTable(home)) in allowed
    return counts


def kill_at_each_file_operation(folder):
    """Of a restore. Counts the starts that found the old, and the new."""
    backups, (_, old) = [filled(Home(folder / "other"), 0)], filled(Home(folder / "old"), 1)
    home, counts = Home(folder / "kit"), Counter()

    def work(tell):
        table, operations = StoredTable(home), itertools.count()

        def kill_if_due(event, args):
            is_ours = event in _FILE_OPERATIONS and (event != "open" or str(args[0]).startswith(str(folder)))
            if is_ours and next(operations) == counts.total():
                os._exit(0)

        sys.addaudithook(kill_if_due)
        list(restore(table, old, random.Random(), backups))
        tell("done")

    while True:
        shutil.rmtree(home.folder, ignore_errors=True)
        shutil.copytree(folder / "old", home.folder, ignore=shutil.ignore_patterns("reserve"))
        if list(in_a_child(work)):
            return counts
        ((held,),) = in_a_child(lambda tell: tell(held_by(StoredTable(home))))
        assert held in (old, backups[0][1]), f"operation {counts.total()} left a mixture"
        counts["old" if held == old else "new"] += 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        print("Killed at each file operation of a restore:", dict(kill_at_each_file_operation(Path(one))), flush=True)
        print("Killed at random, and nothing lost:", dict(kill_at_random(Path(other), options.kills, options.seed)))


if __name__ == "__main__":
    main()
