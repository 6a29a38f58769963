"""What the kiosk hands to a screen: a drawing, and the places that may be touched."""

from dataclasses import dataclass

from tablekit.geometry import Point
from tablekit.ui.buttons import Button, Digit
from tablekit.ui.drawing import Colour, Drawing, Rect
from tablekit.ui.palette import NIGHT

WIDTH, HEIGHT = 800, 480


@dataclass(frozen=True)
class Spot:
    """Where a touch or a click works a button, types a digit, or picks the choice of that index."""

    area: Rect
    target: Button | Digit | int


@dataclass(frozen=True)
class Page:
    """One whole screen, as a value."""

    drawing: Drawing
    spots: tuple[Spot, ...] = ()
    moving: bool = False
    live_buttons: frozenset[Button] = frozenset()
    background: Colour = NIGHT
    viewport: Rect | None = None  # for the camera's own picture, which is never part of the drawing

    def target_at(self, at: Point) -> Button | Digit | int | None:
        hits = (spot for spot in self.spots if 0 <= at.x - spot.area.x <= spot.area.width)
        return next((spot.target for spot in hits if 0 <= at.y - spot.area.y <= spot.area.height), None)
