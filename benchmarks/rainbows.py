"""Chasing Rainbows: the rules against a dealer that sees every hand, their speed, and games through the camera path.

python -m benchmarks.rainbows [--games N] [--films N]
"""

import argparse
import sys
import time
from collections import Counter

from rich.progress import track

from tablekit.games.rainbows.rules.state import Wait
from testbed.dealt_games import check_game, film_game, play_game, setup_for

TIMED_GAMES = 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10_000, help="checked against the dealer")
    parser.add_argument("--films", type=int, default=10, help="rendered and replayed")
    options = parser.parse_args()

    moves, draws, reshuffles = Counter(), 0, 0
    for seed in track(range(options.games), "Against the dealer"):
        match = check_game(seed)
        moves.update(step.move.kind for step in match.steps)
        reshuffles += sum(
            step.state.waits[:1] == (Wait.RESHUFFLE,) for step in match.steps if step.move.kind != "spend"
        )
        draws += match.state.winner is None
    print(f"{options.games} games agree with the dealer at all {moves.total()} moves.")
    print(f"{reshuffles} reshuffles, {draws} draws.")
    print(", ".join(f"{kind} {count}" for kind, count in moves.most_common()))

    began_s = time.process_time()
    for seed in track(range(TIMED_GAMES), "The rules alone"):
        play_game(setup_for(seed))
    print(f"{TIMED_GAMES} games, with their simulated players, took {time.process_time() - began_s:.1f} s of one core.")

    right = 0
    for index in track(range(options.films), "Through the camera"):
        # This stride takes in every variant, every number of players and every kind of table.
        setup = setup_for(index * 17)
        filmed = film_game(setup)
        right += filmed.names_the_winner
        print(
            f"seed {setup.seed}, {setup.game_id}, {setup.values['players']} players, {filmed.length_s:.0f} s, "
            f"{len(filmed.expected)} events: winner {'right' if filmed.names_the_winner else 'WRONG'}, "
            f"events {'all right' if filmed.seen == filmed.expected else 'DIFFER'}",
            flush=True,
        )
    print(f"{right} of {options.films} rendered games named the right winner.")
    return int(right < options.films)


if __name__ == "__main__":
    sys.exit(main())
