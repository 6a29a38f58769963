"""The journal's process is killed at random moments."""

import os
import random
import signal
import subprocess
import sys
import time
from contextlib import closing

from tablekit.engine.match import Setup
from tablekit.engine.option import default_settings
from tablekit.installed import GAMES
from tablekit.runtime.settings_sections import sections_for
from tablekit.storage.files import Home
from tablekit.storage.history_writer import HistoryWriter

ROUND = ["lock a 2", "reveal a 5", "reveal a 9", "next"]
KILLS = 50


def play_on(path, told):
    """Goes on from what is stored, and writes a byte to `told` for each move, once the journal has it."""
    journal = HistoryWriter(path)
    saved = journal.interrupted()
    values = default_settings(sections_for(GAMES.values()))["ito"] | {"players": 2, "hand": 1}
    match = GAMES["kumo"].start(saved.setup if saved else Setup("kumo", values))
    match.restore(saved.moves if saved else ())
    while True:
        match.play(match.rules.parse(ROUND[len(match.steps) % len(ROUND)]), 0)
        journal.keep(match, 0, 0)
        os.write(told, b".")


def kill_again_and_again(path):
    rng, stored = random.Random(1), 0
    for _ in range(KILLS):
        heard, told = os.pipe()
        if not (child := os.fork()):
            play_on(path, told)
        os.close(told)
        with os.fdopen(heard, "rb") as pipe:
            pipe.peek(1)
            time.sleep(rng.uniform(0, 0.002))
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
            accepted = stored + len(pipe.read())
        with closing(HistoryWriter(path)) as journal:
            moves = [str(move) for move, _ in journal.interrupted().moves]
            assert journal.set_aside is None
        stored = len(moves)
        assert accepted <= stored <= accepted + 1
        assert moves == (ROUND * stored)[:stored]
    print(stored)


def test_kills_lose_no_accepted_move():
    # In a process of its own, as forking one that has threads is not safe.
    done = subprocess.run([sys.executable, "-m", __name__], capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stderr
    assert int(done.stdout) >= KILLS


def test_a_kit_that_is_killed_in_any_job_or_at_any_step_of_a_restore_has_all_of_the_old_or_the_new():
    command = [sys.executable, "-m", "benchmarks.kills", "--kills", "10"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stderr
    assert "'old'" in done.stdout and "'new'" in done.stdout


if __name__ == "__main__":
    kill_again_and_again(Home.find().history)
