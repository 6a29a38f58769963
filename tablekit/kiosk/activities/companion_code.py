import segno

from tablekit.engine.game import View
from tablekit.kiosk.activities.activity import Activity
from tablekit.ui.buttons import Button
from tablekit.ui.drawing import Grid, Rect, Text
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
