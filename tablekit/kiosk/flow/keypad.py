"""A menu whose choices are digits, for a number that is typed, touched or picked with the buttons."""

from functools import partial

from tablekit.kiosk.flow.open_menu import OpenMenu
from tablekit.ui.buttons import DIGITS
from tablekit.ui.menu import OK, Choice, Menu
from tablekit.ui.message import Words, sentences

_OK = len(DIGITS)  # its place among the keys


class Keypad(OpenMenu):
    """The digits typed so far. A number is entered as soon as no further digit could follow, or else with OK."""

    def __init__(self, menu: Menu) -> None:
        # With OK marked, an Enter that follows a whole number from habit does nothing.
        super().__init__(menu, _OK)
        self.typed = ""
        self.refusal: Words | None = None

    def choices(self) -> list[Choice]:
        digits = (Choice(digit, partial(self._add, digit), stays=True) for digit in DIGITS)
        keys = [*digits, Choice(OK, self._enter, stays=True), *self.menu.choices()]
        self.marked %= len(keys)
        return keys

    def spoken(self, with_title: bool = False) -> Words:
        return sentences(self.menu.title) if with_title else super().spoken()

    def type(self, digit: str) -> None:
        """From a keyboard or a touch, after which button a must mean OK."""
        self.marked = _OK
        self._add(digit)

    def erase(self) -> None:
        self.typed = self.typed[:-1]

    def _add(self, digit: str) -> None:
        assert self.menu.number
        self.typed, self.refusal = self.typed + digit, None
        is_padded = len(self.typed) > 1 and self.typed.startswith("0")
        if is_padded or int(self.typed) * 10 > self.menu.number.highest:
            self._enter()

    def _enter(self) -> None:
        assert self.menu.number
        if self.typed:
            number, self.typed = int(self.typed), ""
            self.refusal = self.menu.number.objection(number)
            if self.refusal is None:
                self.menu.number.enter(number)
