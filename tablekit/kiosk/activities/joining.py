from collections.abc import Callable

from tablekit.engine.game import View
from tablekit.kiosk.activities.activity import Activity
from tablekit.ui import stage
from tablekit.ui.buttons import Button
from tablekit.ui.drawing import Text
from tablekit.ui.message import Words, msg, sentences
from tablekit.ui.palette import CREAM, GOLD

JOIN = msg("Join the café")


class Joining(Activity):
    """The screen on which a table joins a floor. The floor's link does the work, and sets what it has found."""

    def __init__(self, address: str, type_address: Callable[[], None]) -> None:
        self.address, self._type_address = address, type_address
        self.code: str | None = None
        self.fault: Words | None = None
        self.is_accepted = False  # at the floor
        # Anyone can set up a floor that accepts every table, so staff must agree here too.
        self.is_confirmed = False
        self.is_joined = False

    def press(self, button: Button) -> None:
        if button is Button.A and self.is_accepted and not (self.is_joined or self.fault):
            self.is_confirmed = True
        elif button in self.view().labels:
            self.is_open = False
            if button is Button.B:
                self._type_address()

    def view(self) -> View:
        labels: dict[Button, Words] = {Button.BACK: msg("Cancel")}
        if self.is_joined:
            return View(JOIN, (_text(msg("This table has joined the café.")),), {Button.A: msg("Done")})
        if self.fault or not self.code:
            words = self.fault or msg("Looking for the floor…")
            return View(JOIN, (_text(words),), labels | {Button.B: msg("Type its address")})
        hint = msg("On the floor's page, open Set-up, and accept this code.")
        if self.is_accepted:
            hint = msg("Did the floor's page show this same code?")
            labels[Button.A] = msg("Yes, join")
        return View(JOIN, (Text(self.code, 0, 0, stage.WIDTH, stage.HEIGHT, 170, GOLD),), labels, hint=hint)

    def spoken(self) -> Words:
        view = self.view()
        if view.hint and self.code:
            return sentences(msg("The code is {code}.", code=" ".join(self.code)), view.hint)
        return sentences(*(shape.words for shape in view.drawing if isinstance(shape, Text)))


def _text(words: Words) -> Text:
    return Text(words, 3 * stage.MARGIN, 0, stage.WIDTH - 6 * stage.MARGIN, stage.HEIGHT, 44, CREAM)
