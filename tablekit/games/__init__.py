"""The games. Each is one folder, and one entry here."""

from tablekit.games import ito, rainbows

GAMES = {game.id: game for game in (*ito.GAMES, *rainbows.GAMES)}
DECKS = tuple({game.deck.id: game.deck for game in GAMES.values()}.values())
