"""The games. Each is one folder, and one entry here."""

from tablekit.games import ito

GAMES = {game.id: game for game in (*ito.GAMES,)}
DECKS = tuple({game.deck.id: game.deck for game in GAMES.values()}.values())
