"""Setting the camera up: a live view with advice in plain words."""

from dataclasses import replace
from enum import Enum, auto

from tablekit.engine.game import View
from tablekit.geometry import Point
from tablekit.kiosk.activities.activity import Activity
from tablekit.table.frame import FEWEST_PX_PER_MM, MOST_BLUR_MM, CameraFindings
from tablekit.ui.buttons import Button
from tablekit.ui.drawing import Circle, Line, Rect, Shape, Text
from tablekit.ui.message import Message, Words, msg, sentences
from tablekit.ui.palette import BAD, CREAM, GOLD, GOOD, MUTED, RULE

_VIEWPORT = Rect(16, 2, 456, 256)
_SHORTEST_ROW_MM = 600


class Tuning(Enum):
    """How far the setting of the camera has come."""

    IDLE = auto()
    ASKED = auto()
    RUNNING = auto()
    SAVED = auto()
    NO_FOCUS = auto()
    FAILED = auto()
    NOT_POSSIBLE = auto()


def advice_on(found: CameraFindings) -> Message | None:
    """The one thing most worth putting right."""
    checks = (
        (not found.cards and found.paper < 40, msg("It is too dark. Add light.")),
        (not found.cards, msg("Spread some cards face up, out to the corners. If some are there, lower the camera.")),
        (found.px_per_mm < FEWEST_PX_PER_MM, msg("Lower the camera: the cards are too small in the picture.")),
        (found.blur_mm > MOST_BLUR_MM, msg("The cards are out of focus. Set the camera, or turn its lens.")),
        (bool(found.glare), msg("Glare here, in the red rings. Move the lamp to one side.")),
        (found.paper < 70, msg("It is too dark. Add light.")),
        (found.flicker > 0.04, msg("The light flickers. Set the camera to match it.")),
        (max(found.usable_mm) < _SHORTEST_ROW_MM, msg("Raise the camera: there is room for only a short row.")),
    )
    return next((words for is_so, words in checks if is_so), None)


def figures_of(found: CameraFindings) -> Words:
    width, height = (round(side / 10) for side in found.usable_mm)
    return msg(
        "Usable area: {width} by {height} cm, at {scale} pixels a millimetre",
        width=width,
        height=height,
        scale=str(round(found.px_per_mm, 1)),
    )


STATES = {
    Tuning.IDLE: msg("The green line marks where cards can be read."),
    Tuning.ASKED: msg("Setting the camera. Keep your hands out of view."),
    Tuning.RUNNING: msg("Setting the camera. Keep your hands out of view."),
    Tuning.SAVED: msg("Focus, exposure and flicker are set and saved."),
    Tuning.NO_FOCUS: msg("The camera could not focus, so its focus is as it was. Exposure and flicker are saved."),
    Tuning.FAILED: msg("The camera failed while it was being set. Nothing was changed."),
    Tuning.NOT_POSSIBLE: msg("This camera sets its own focus and exposure."),
}


class Calibration(Activity):
    """The screen that shows the camera's picture, with advice on it."""

    viewport = _VIEWPORT

    def __init__(self, can_tune: bool = True) -> None:
        self._can_tune = can_tune
        self.findings = CameraFindings()
        self.tuning = Tuning.IDLE

    def press(self, button: Button) -> None:
        if button is Button.A and self._can_tune and self.tuning is not Tuning.RUNNING:
            self.tuning = Tuning.ASKED
        self.is_open = button is not Button.BACK and (self._can_tune or button is not Button.A)

    def spoken(self) -> Words:
        return sentences(super().spoken(), STATES[self.tuning] if self.tuning is not Tuning.IDLE else None)

    def view(self) -> View:
        found, trouble = self.findings, advice_on(self.findings)

        def in_view(share: Point) -> Point:
            return Point(
                round(_VIEWPORT.x + share.x * _VIEWPORT.width), round(_VIEWPORT.y + share.y * _VIEWPORT.height)
            )

        shapes: list[Shape] = [replace(_VIEWPORT, stroke=RULE, stroke_width=2)]
        shapes += (Circle(*in_view(spot), 20, stroke=BAD, stroke_width=4) for spot in found.glare)
        if found.usable:
            shapes.append(Line(tuple(map(in_view, (*found.usable, found.usable[0]))), GOOD, 4))
            shapes.append(Text(figures_of(found), 492, 4, 292, 124, 26, CREAM, "left"))
        colour = GOLD if self.tuning in (Tuning.NO_FOCUS, Tuning.FAILED) else MUTED
        shapes.append(Text(STATES[self.tuning], 492, 136, 292, 120, 26, colour, "left"))
        headline = msg("Calibration") if trouble else msg("The view is good")
        labels = {Button.A: msg("Set camera"), Button.BACK: msg("Done")} if self._can_tune else {Button.A: msg("Done")}
        return View(headline, tuple(shapes), labels, trouble=trouble)
