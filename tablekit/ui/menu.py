"""A list of choices, worked with the buttons: `hourglass` previous, `b` next, `a` choose."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from tablekit.ui.buttons import Button
from tablekit.ui.drawing import Drawing
from tablekit.ui.message import Words, msg

OK = msg("OK")
MENU_LABELS: Mapping[Button, Words] = {
    Button.A: msg("Choose"),
    Button.B: msg("Next"),
    Button.HOURGLASS: msg("Previous"),
    Button.BACK: msg("Back"),
}


@dataclass(frozen=True)
class Choice:
    """One line of a menu. If its `action` returns a menu, that opens; otherwise the menus close."""

    label: Words
    action: Callable[[], "Menu | None"]
    value: Words | None = None
    detail: Words | None = None
    picture: Drawing = ()  # about its own origin, in a square of 40 units
    stays: bool = False  # a switch: its menu stays open, and is built again to show the change
    closes: bool = False  # only its own menu, and not those under it
    translation: Words | None = None  # shown in the place of its detail, and not spoken


@dataclass(frozen=True)
class NumberWanted:
    """A number that may be typed. It is entered only if there is no objection to it."""

    highest: int
    enter: Callable[[int], None]
    objection: Callable[[int], Words | None]


@dataclass(frozen=True)
class Menu:
    """A list of choices. `choices` is called whenever the menu is shown, so that it is never stale."""

    id: str
    title: Words
    choices: Callable[[], list[Choice]]
    note: Words | None = None
    columns: int = 1
    marked: int = 0  # when it opens
    text: Words | None = None  # a paragraph above the choices
    live_note: Callable[[], Words] | None = None  # a note that changes while the menu is open
    is_secret: bool = False  # its choices are neither spoken nor shown away from the kit
    outlasts_moves: bool = False  # it stays open when the game moves on, with those opened from it
    number: NumberWanted | None = None  # a typed digit turns the menu into a keypad
    is_keypad: bool = False  # it opens as one, and its choices follow the keys
    is_recorded: bool = True  # False if its choices hold names
    type: Callable[[str], None] | None = None  # takes text from a keyboard, which marks its choice OK
    erase: Callable[[], bool] | None = None  # what `back` does first. False if there was nothing to erase
