"""Draws a keypad: one row of keys, so that the game stays in view, and the digits typed so far."""

from tablekit.kiosk.flow.keypad import Keypad
from tablekit.kiosk.pages.common import BODY_BOTTOM, MARGIN
from tablekit.ui import page
from tablekit.ui.buttons import DIGITS, Digit
from tablekit.ui.drawing import Drawing, Rect, Shape, Text
from tablekit.ui.page import Spot
from tablekit.ui.palette import CREAM, GOLD, INK, PANEL

_KEY_HEIGHT, _GAP = 58, 6
_WORD_KEY = 1.5  # times as wide as a digit's
KEYS_TOP = BODY_BOTTOM + 2 - _KEY_HEIGHT


def keys(keypad: Keypad) -> tuple[Drawing, tuple[Spot, ...]]:
    choices = keypad.choices()
    shares = [1 if index < len(DIGITS) else _WORD_KEY for index in range(len(choices))]
    pitch = (page.WIDTH - 2 * MARGIN + _GAP) / sum(shares)
    shapes: list[Shape] = []
    spots = []
    for index, choice in enumerate(choices):
        is_digit, is_marked = index < len(DIGITS), index == keypad.marked
        x, width = MARGIN + pitch * sum(shares[:index]), pitch * shares[index] - _GAP
        area = Rect(x, KEYS_TOP, width, _KEY_HEIGHT, GOLD if is_marked else PANEL, 14)
        size, colour = 40 if is_digit else 28, INK if is_marked else CREAM
        shapes += [area, Text(choice.label, x + 4, KEYS_TOP + 2, width - 8, _KEY_HEIGHT - 4, size, colour)]
        spots.append(Spot(area, Digit(DIGITS[index]) if is_digit else index))
    return tuple(shapes), tuple(spots)


def typed_digits(keypad: Keypad, area: Rect) -> Drawing:
    box = Rect(area.x, area.y, area.width, area.height, PANEL, 14, GOLD, 3)
    return box, Text(f"{keypad.typed}_", area.x + 6, area.y + 4, area.width - 12, area.height - 8, 38, CREAM)
