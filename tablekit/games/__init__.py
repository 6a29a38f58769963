"""The games. Each is one folder, and one entry here."""

from tablekit.engine.game import decks_of
from tablekit.games import ito, rainbows

GAMES = {game.id: game for game in (*ito.GAMES, *rainbows.GAMES)}
DECKS = tuple(decks_of(GAMES.values()))
