"""Films a game for the soak, and writes each frame and press to standard output."""

import pickle
import sys

from tablekit.installed import GAMES
from tablekit.sim.film import film, some_room

if __name__ == "__main__":
    game, seed = GAMES[sys.argv[1]], int(sys.argv[2])
    for shot in film(game.deck, game.simulation.script(seed)[1], some_room(0, 1.25), seed):
        pickle.dump(shot, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)
