"""The cameras that a player may choose from. The kiosk asks and chooses; the app looks and switches."""

from dataclasses import dataclass

from tablekit.ui.message import Words


@dataclass(frozen=True)
class OfferedCamera:
    """One camera, as the menu shows it."""

    label: Words
    detail: Words | None
    is_in_use: bool


@dataclass
class CameraList:
    """The cameras last found, and what the player has asked for."""

    offered: tuple[OfferedCamera, ...] = ()
    is_looking: bool = False
    chosen: int | None = None  # a place in `offered`, until the app has switched to it
