"""Screens that help guests: a game's lessons, and the code that opens the companion."""

import segno

from tablekit.engine.game import Game, View
from tablekit.kiosk.activities.activity import Activity
from tablekit.ui import stage
from tablekit.ui.buttons import Button
from tablekit.ui.drawing import Grid, Group, Rect, Text
from tablekit.ui.menu import MENU_LABELS
from tablekit.ui.message import Words, msg, sentences
from tablekit.ui.palette import BLACK, CREAM, GOLD, WHITE

_SIZE = 300
_WHAT = msg("Your phone can follow the game aloud, explain the cards, and read your hand to you alone.")


class CompanionCode(Activity):
    """The screen with the QR code that takes a phone to the companion page."""

    def __init__(self, address: str) -> None:
        self._address = f"{address.rstrip('/')}/companion"
        self._rows = tuple(tuple(map(bool, row)) for row in segno.make_qr(self._address).matrix)

    def view(self) -> View:
        cell = _SIZE / (len(self._rows) + 8)
        drawing = (
            Rect(24, 4, _SIZE, _SIZE, WHITE, 14),
            Grid(24 + 4 * cell, 4 + 4 * cell, cell, self._rows, BLACK),
            Text(_WHAT, 350, 10, 430, 200, 31, CREAM, "left"),
            Text(self._address, 350, 220, 430, 60, 25, GOLD, "left"),
        )
        return View(msg("Scan this with your phone"), drawing, {Button.A: msg("Done"), Button.BACK: msg("Back")})

    def spoken(self) -> Words:
        where = msg("The code is on the left of the screen. The address is {address}", address=self._address)
        return sentences(_WHAT, where)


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
