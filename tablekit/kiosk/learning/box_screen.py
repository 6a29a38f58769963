"""Showing the kit a bought box: one back and its zero tiles, all at once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from tablekit.engine.game import View
from tablekit.kiosk.calibration.screen import Calibration, advice_on
from tablekit.kiosk.learning.screen import Step
from tablekit.table.card import CardSpec, Role
from tablekit.table.frame import CameraFindings
from tablekit.table.learned_deck import learnable, tiles_of
from tablekit.ui import stage
from tablekit.ui.buttons import Button
from tablekit.ui.drawing import Rect, Text
from tablekit.ui.message import Words, msg
from tablekit.ui.palette import CREAM, RULE

BOX_NAME = "Our box"
_SHEET = Rect(stage.MARGIN, 0, stage.WIDTH - 2 * stage.MARGIN, 226)
_HOW = msg("Lay one number card face down, and the zero tiles beside it, a finger apart. Take all else away.")


@dataclass(frozen=True)
class Seen:
    """One guess at which thing is the back and which are the tiles, with what that says of the camera."""

    pictures: Mapping[str, bytes]
    findings: CameraFindings


class BoxWalk(Calibration):
    """It shows the camera's picture, as the calibration does. `use` is told whether the box was learned."""

    def __init__(self, name: str, specs: Sequence[CardSpec], use: Callable[[bool], None]) -> None:
        super().__init__()
        self.name, self.specs, self.use = name, specs, use
        self.back = next(spec for spec in learnable(specs) if spec.role is Role.BACK)
        self.tiles = tiles_of(specs)
        self.step = Step.LAYING
        self._guesses: list[Seen] = []
        self._fault: Words | None = None

    @property
    def seen(self) -> Seen | None:
        return self._guesses[0] if self.step in (Step.LOOKING, Step.DONE) else None

    @property
    def viewport(self) -> Rect | None:  # type: ignore[override]
        return _SHEET if self.seen else super().viewport

    @property
    def frames(self) -> dict[str, Rect]:
        """Where on the stage each picture goes."""
        ids = [*self.seen.pictures] if self.seen else []
        return {each: Rect(stage.WIDTH / 2 + (n - len(ids) / 2) * 240 + 20, 13, 200, 200) for n, each in enumerate(ids)}

    def press(self, button: Button) -> None:
        if button is Button.BACK:
            self.is_open = False
            self.use(False)
        elif button is Button.A and self.step in (Step.LAYING, Step.LOOKING):
            self.step, self._fault = Step.DONE if self.seen else Step.ASKED, None
        elif button is Button.HOURGLASS and self.seen:
            self.step = Step.LAYING
        elif button is Button.B and self.seen:
            self._guesses.append(self._guesses.pop(0))

    def finish(self, guesses: Sequence[Seen], fault: Words | None) -> None:
        self._guesses, self._fault, self.step = [*guesses], fault, Step.LOOKING if guesses else Step.LAYING

    def view(self) -> View:
        labels: dict[Button, Words] = {Button.BACK: msg("Cancel")}
        if seen := self.seen:
            names = [msg("The back"), *(msg("Zero tile {letter}", letter=spec.id[-1].upper()) for spec in self.tiles)]
            shapes = (
                Text(name, at.x, 230, at.width, 32, 28, CREAM)
                for name, at in zip(names, self.frames.values(), strict=False)
            )
            labels |= {Button.A: msg("Yes"), Button.HOURGLASS: msg("Again")}
            labels |= {Button.B: msg("Swap them")} if len(self._guesses) > 1 else {}
            hint = msg("The kit reads each number by itself, as it comes up.")
            return View(msg("Are these right?"), tuple(shapes), labels, trouble=advice_on(seen.findings), hint=hint)
        assert self.viewport
        drawing = (replace(self.viewport, stroke=RULE, stroke_width=2), Text(_HOW, 492, 4, 292, 252, 30, CREAM, "left"))
        if self.step is Step.LAYING:
            hint = msg("Aim the camera so that a row of cards fits in its picture.")
            return View(msg("Show it your box"), drawing, labels | {Button.A: msg("Ready")}, None, self._fault, hint)
        return View(msg("Show it your box"), drawing, labels, hint=msg("Take your hands out of view."))

    def spoken(self) -> Words:
        view = self.view()
        return view.trouble or (_HOW if self.step is Step.LAYING else view.headline if self.seen else view.hint) or ""
