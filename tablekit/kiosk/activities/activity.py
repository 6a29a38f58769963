from abc import ABC, abstractmethod
from typing import Protocol

from tablekit.engine.game import Game, View
from tablekit.engine.option import Settings, Values
from tablekit.table.table import Table
from tablekit.ui.buttons import Button
from tablekit.ui.drawing import Rect
from tablekit.ui.message import Words, msg, sentences


class Activity(ABC):
    """Something that takes over the screen and the buttons for a while, and is not a game."""

    is_open = True
    is_secret = False  # it is neither shown nor told away from the kit
    viewport: Rect | None = None  # where on the stage the camera's own picture is shown
    table = Table()

    def press(self, button: Button) -> None:
        self.is_open = False

    @abstractmethod
    def view(self) -> View: ...

    def spoken(self) -> Words:
        """Said whenever it changes."""
        view = self.view()
        return sentences(msg("{words}.", words=view.headline), view.trouble or view.hint)


class ActivityOwner(Protocol):
    """The kiosk, as the code that works behind an activity sees it."""

    games: tuple[Game, ...]
    settings: Settings
    activity: Activity | None
    troubles: dict[str, Words]

    def change_settings(self, section: str, values: Values) -> None: ...
