"""Choosing one of the cameras that work."""

from functools import partial

from tablekit.kiosk.calibration.screen import Calibration
from tablekit.kiosk.camera_list import CameraList
from tablekit.kiosk.flow.state import KioskState
from tablekit.ui.menu import Choice, Menu
from tablekit.ui.message import Words, msg

CAMERA_MENU = "camera"


def camera_menu(kiosk: KioskState, cameras: CameraList) -> Menu:
    def look() -> None:
        cameras.offered, cameras.is_looking = (), True

    def choose(place: int) -> None:
        cameras.chosen = place
        kiosk.begin(Calibration())  # its picture shows whether that was the right one

    def choices() -> list[Choice]:
        offered = (
            Choice(
                each.label, partial(choose, place), msg("In use") if each.is_in_use else None, each.detail, closes=True
            )
            for place, each in enumerate(cameras.offered)
        )
        return [*offered, Choice(msg("Look again"), look, stays=True)]

    def note() -> Words:
        if cameras.is_looking:
            return msg("Looking for cameras.")
        if len(cameras.offered) > 1:  # a phone is always offered
            return msg("Choose one to see its picture.")
        return msg("No camera works. Plug one in, and close any program that uses it.")

    look()
    return Menu(CAMERA_MENU, msg("Which camera?"), choices, live_note=note)
