"""Tells SDL which graphics card has the screen, when it draws with no desktop."""

import os
from pathlib import Path

CONNECTORS = Path("/sys/class/drm")
_VARIABLE = "SDL_KMSDRM_DEVICE_INDEX"
_IS_SET_BY_THE_OWNER = _VARIABLE in os.environ


def choose_card() -> None:
    """A Pi 5 has a card for each kind of socket, and SDL 2.26 loses a DSI screen if an empty HDMI card follows it."""
    if _IS_SET_BY_THE_OWNER:
        return
    statuses = sorted(CONNECTORS.glob("card*-*/status"), key=lambda status: ("DSI" not in status.parent.name, status))
    # The writeback connector is no screen, whatever its status.
    screens = (status for status in statuses if "Writeback" not in status.parent.name)
    if connected := next((status for status in screens if status.read_text().strip() == "connected"), None):
        os.environ[_VARIABLE] = connected.parent.name.removeprefix("card").partition("-")[0]
    else:
        os.environ.pop(_VARIABLE, None)
