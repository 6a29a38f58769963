from collections.abc import Callable, Sequence

from tablekit.engine.game import Game
from tablekit.engine.option import Values
from tablekit.kiosk.options import game_switch
from tablekit.ui.message import Words, msg, sentences

OTHER_LANGUAGE, JOIN_CODE = -1, -2  # what a touch picks, in place of a game's index
NO_GAMES = msg("Every game is switched off. Please ask the staff.")


class Title:
    """Which games the title screen offers, and which of them is marked."""

    def __init__(self, games: Sequence[Game], switches: Callable[[], Values]) -> None:
        self._games = games
        self._switches = switches
        self._marked = 0

    @property
    def offered(self) -> list[Game]:
        """The games that are switched on."""
        return [game for game in self._games if self._switches()[game_switch(game).key]]

    @property
    def marked(self) -> int:
        return self._marked % max(1, len(self.offered))

    @property
    def game(self) -> Game | None:
        return self.offered[self.marked] if self.offered else None

    def mark(self, index: int) -> None:
        self._marked = index

    def spoken(self) -> Words:
        if (game := self.game) is None:
            return NO_GAMES
        return sentences(msg("{words}.", words=game.name), game.blurb, msg("Press A to play, or B for the next game."))
