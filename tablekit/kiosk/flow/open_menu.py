"""The menus that are open, and which choice is marked in each."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from tablekit.engine.option import Option, Value, Values
from tablekit.ui.menu import OK, Choice, Menu
from tablekit.ui.message import Words, msg, sentences

_MOST_TO_CYCLE = 4


@dataclass
class OpenMenu:
    """A menu on screen, and which of its choices is marked."""

    menu: Menu
    marked: int = 0
    _digits: str = ""

    def choices(self) -> list[Choice]:
        choices = self.menu.choices()
        self.marked %= len(choices)
        return choices

    def step(self, way: int, is_vertical: bool) -> None:
        """Up and down keep to a grid's column, and wrap round."""
        count, self._digits = len(self.choices()), ""
        columns = self.menu.columns if is_vertical and count > self.menu.columns else 1
        column = range(self.marked % columns, count, columns)
        self.marked = column[(column.index(self.marked) + way) % len(column)]

    def take_typed(self, text: str) -> bool:
        """Among numbers, it marks the one that was typed, and then returns True."""
        labels = [choice.label for choice in self.choices()]
        if self.menu.type:
            self.menu.type(text)
            self.marked = labels.index(OK)
            return False
        wanted = next((each for each in (self._digits + text, text) if each in labels), None)
        self._digits = wanted or text
        self.marked = labels.index(wanted) if wanted else self.marked
        return bool(wanted)

    @property
    def note(self) -> Words | None:
        return self.menu.live_note() if self.menu.live_note else self.menu.note

    def spoken(self, with_title: bool = False) -> Words:
        choice = self.choices()[self.marked]
        if self.menu.is_secret:
            return sentences(msg("{words}.", words=self.menu.title) if with_title else None)
        label = msg("{label}: {value}", label=choice.label, value=choice.value) if choice.value else choice.label
        title = sentences(msg("{words}.", words=self.menu.title), self.menu.text, self.note) if with_title else None
        return sentences(title, msg("{words}.", words=label), choice.detail)


def option_choice(option: Option, values: Values, change: Callable[[Values], None]) -> Choice:
    """A short list of values is stepped through, and a long one opens as a menu."""

    def take(value: Value) -> None:
        change({option.key: value})

    def choose() -> Menu | None:
        if len(option.choices) <= _MOST_TO_CYCLE:
            take(option.after(values[option.key]))
            return None
        choices = [Choice(option.name_of(value), partial(take, value), closes=True) for value in option.choices]
        marked = option.choices.index(values[option.key]) if values[option.key] in option.choices else 0
        return Menu(option.key, option.label, lambda: choices, columns=5 if len(choices) > 6 else 3, marked=marked)

    return Choice(option.label, choose, value=option.name_of(values[option.key]), stays=True)
