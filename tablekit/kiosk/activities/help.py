"""A game's lessons."""

from tablekit.engine.game import Game, View
from tablekit.kiosk.activities.activity import Activity
from tablekit.ui import stage
from tablekit.ui.buttons import Button
from tablekit.ui.drawing import Group, Text
from tablekit.ui.menu import MENU_LABELS
from tablekit.ui.message import Words, msg, sentences
from tablekit.ui.palette import CREAM


class HowToPlay(Activity):
    """A game's lessons, a page at a time."""

    def __init__(self, game: Game) -> None:
        self._lessons = game.lessons
        self._index = 0

    def press(self, button: Button) -> None:
        index = self._index + (-1 if button is Button.HOURGLASS else 1)
        self.is_open = button is not Button.BACK and 0 <= index < len(self._lessons)
        self._index = index if self.is_open else self._index

    def view(self) -> View:
        lesson = self._lessons[self._index]
        onward = msg("Next") if self._index + 1 < len(self._lessons) else msg("Done")
        return View(
            headline=lesson.title,
            drawing=(
                Group(lesson.picture, stage.WIDTH / 2, 100),
                Text(lesson.words, 24, 204, stage.WIDTH - 48, 110, 31, CREAM),
            ),
            labels={**MENU_LABELS, Button.A: onward, Button.B: onward},
            status=msg("How to play · {page} of {pages}", page=self._index + 1, pages=len(self._lessons)),
        )

    def spoken(self) -> Words:
        lesson = self._lessons[self._index]
        return sentences(msg("{words}.", words=lesson.title), lesson.words)
