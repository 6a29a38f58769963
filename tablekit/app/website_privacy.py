"""When the screen and the camera must be kept from the web pages."""

from tablekit.core import page
from tablekit.core.drawing import Drawing, Text
from tablekit.core.message import msg
from tablekit.core.palette import MUTED
from tablekit.kiosk.kiosk import Kiosk

STAFF_AT_WORK: Drawing = (Text(msg("Staff are setting up the table."), 40, 0, page.WIDTH - 80, page.HEIGHT, 40, MUTED),)


def is_for_staff(kiosk: Kiosk) -> bool:
    """Whoever followed the PIN being entered, on the screen or by ear, would know it.

    So the id of every menu that asks for the PIN, or lies behind it, starts with "pin" or "staff".
    """
    return bool(kiosk.menu and kiosk.menu.menu.id.startswith(("pin", "staff")))


def is_between_games(kiosk: Kiosk) -> bool:
    """A game that waits to be resumed still has its cards in the players' hands."""
    menu = kiosk.menu
    return kiosk.play is None and not (menu and menu.menu.id == "resume")
