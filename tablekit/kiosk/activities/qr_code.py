"""Screens that take a phone to one of the kit's pages."""

from collections.abc import Callable
from functools import lru_cache

import segno

from tablekit.engine.game import View
from tablekit.engine.recap import KEPT_HOURS
from tablekit.kiosk.activities.activity import Activity
from tablekit.ui.buttons import Button
from tablekit.ui.drawing import ANY_SIZE, Drawing, Grid, Rect, Text
from tablekit.ui.message import Words, msg, sentences
from tablekit.ui.palette import BLACK, CREAM, GOLD, WHITE

JOIN = msg("Join with a phone")
_SCAN = msg("Scan this with your phone")
_NO_NETWORK = msg("The kit is on no network yet. Join it to the same Wi-Fi as the phone.")


class CodeScreen(Activity):
    """Whoever serves the pages sets `address`, once there is one. A code is only for those at the table."""

    is_secret = True

    def __init__(self, what: Words) -> None:
        self.address: str | None = None
        self._what = what

    def view(self) -> View:
        labels: dict[Button, Words] = {Button.A: msg("Done"), Button.BACK: msg("Back")}
        if not self.address:
            return View(_SCAN, (Text(_NO_NETWORK, 60, 20, 680, 220, 40, CREAM),), labels)
        words = (
            Text(self._what, 350, 10, 430, 200, 31, CREAM, "left"),
            Text(self.address, 350, 220, 430, 70, 25, GOLD, "left", ANY_SIZE),
        )
        return View(_SCAN, (*code_picture(self.address, 24, 4, 300), *words), labels)

    def spoken(self) -> Words:
        if not self.address:
            return self._what
        return sentences(
            self._what, msg("The code is on the left of the screen. The address is {address}", address=self.address)
        )


class JoinCode(CodeScreen):
    """For a player."""

    def __init__(self) -> None:
        super().__init__(
            msg("Give your name, type your clues and vote. Your phone can also read the game and your hand aloud.")
        )


class RecapCode(CodeScreen):
    """For the evening's recap. It goes back to the screen that opened it."""

    def __init__(self, go_back: Callable[[], None]) -> None:
        words = msg(
            "Your rounds, best clues and a picture to save. The page is deleted {hours} hours after the evening ends.",
            hours=KEPT_HOURS,
        )
        super().__init__(words)
        self._go_back = go_back

    def press(self, button: Button) -> None:
        self._go_back()

    def spoken(self) -> Words:
        return sentences(self._what, msg("The code is on the left of the screen."))


class CameraCode(CodeScreen):
    """For the phone that is to be the camera. It closes by itself once that sends pictures."""

    def __init__(self) -> None:
        super().__init__(msg("The phone becomes the camera, with no app. It must be on the same Wi-Fi as this screen."))

    def spoken(self) -> Words:
        return sentences(self._what, msg("The code is on the left of the screen."))


@lru_cache(maxsize=8)
def code_picture(address: str, x: float, y: float, size: float) -> Drawing:
    rows = tuple(tuple(map(bool, row)) for row in segno.make_qr(address).matrix)
    cell = size / (len(rows) + 6)
    return Rect(x, y, size, size, WHITE, size / 22), Grid(x + 3 * cell, y + 3 * cell, cell, rows, BLACK)
