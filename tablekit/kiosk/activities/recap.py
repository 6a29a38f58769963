from collections.abc import Callable, Sequence

from tablekit.engine.evening import RecapLine
from tablekit.engine.game import View
from tablekit.kiosk.activities.activity import Activity
from tablekit.ui import stage
from tablekit.ui.buttons import Button
from tablekit.ui.drawing import ANY_SIZE, Rect, Shape, Text
from tablekit.ui.message import Words, msg, sentences
from tablekit.ui.palette import CREAM, GOLD, MUTED, PANEL, RAINBOW

_TITLE = msg("Your evening so far")
_GAP, _LONG_HEIGHT = 10, 96


class RecapScreen(Activity):
    """What the evening adds up to, shown when the table quits a game."""

    def __init__(
        self, lines: Sequence[RecapLine], end_evening: Callable[[], None], show_code: Callable[[], None] | None
    ) -> None:
        self._lines, self._end_evening, self._show_code = lines, end_evening, show_code

    def press(self, button: Button) -> None:
        if button is Button.B:
            self._end_evening()
        elif button is Button.HOURGLASS and self._show_code:
            self._show_code()
        self.is_open = False

    def spoken(self) -> Words:
        lines = (msg("{label}: {value}", label=line.label, value=line.value) for line in self._lines)
        return sentences(*(msg("{words}.", words=each) for each in (_TITLE, *lines)), self.view().hint)

    def view(self) -> View:
        short, long = ([line for line in self._lines if line.is_long is is_long] for is_long in (False, True))
        long = long[:1]
        width, height = stage.WIDTH - 2 * stage.MARGIN, stage.HEIGHT - len(long) * (_LONG_HEIGHT + _GAP) - 4
        pitch = (width + _GAP) / max(1, len(short))
        shapes: list[Shape] = []
        for place, line in enumerate(short):
            x, middle = stage.MARGIN + place * pitch, height / 2
            shapes += (
                Rect(x, 0, pitch - _GAP, height, PANEL, 16),
                Rect(x + pitch / 2 - 29, middle - 12, 48, 5, RAINBOW[2 * place % len(RAINBOW)], 2),
                Text(line.label, x + 8, middle - 58, pitch - _GAP - 16, 38, 26, MUTED),
                Text(line.value, x + 8, middle + 2, pitch - _GAP - 16, 56, 44, GOLD),
            )
        for place, line in enumerate(long):
            y = height + _GAP + place * (_LONG_HEIGHT + _GAP)
            shapes += (
                Rect(stage.MARGIN, y, width, _LONG_HEIGHT, PANEL, 16),
                Text(line.label, stage.MARGIN + 12, y + 6, width - 24, 32, 26, MUTED),
                Text(line.value, stage.MARGIN + 12, y + 40, width - 24, 50, 38, CREAM, least=ANY_SIZE),
            )
        labels = {Button.A: msg("Play on"), Button.B: msg("We are done")}
        labels |= {Button.HOURGLASS: msg("Take it home")} if self._show_code else {}
        return View(_TITLE, tuple(shapes), labels, hint=msg("Press A to keep this tally for your next game."))
