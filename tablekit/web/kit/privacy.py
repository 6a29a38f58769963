"""Keeps the PIN pad from the web pages."""

from tablekit.kiosk.flow.kiosk import Kiosk
from tablekit.ui.drawing import Drawing, Rect, Text
from tablekit.ui.message import msg
from tablekit.ui.page import HEIGHT, WIDTH, Page
from tablekit.ui.palette import MUTED

_STAFF_AT_WORK = Text(msg("Staff are setting up the table."), 40, 0, WIDTH - 80, HEIGHT, 40, MUTED)


def public_drawing(kiosk: Kiosk, shown: Page) -> Drawing:
    background = Rect(0, 0, WIDTH, HEIGHT, shown.background)
    return (background, _STAFF_AT_WORK) if is_asking_for_pin(kiosk) else (background, *shown.drawing)


def is_asking_for_pin(kiosk: Kiosk) -> bool:
    """The PIN pad is hidden from phones, since its marked key would give the PIN away."""
    return bool(kiosk.menu and kiosk.menu.menu.is_secret)
