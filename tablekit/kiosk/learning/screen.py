"""Learning a bought deck: lay a batch, look over what was learned, and go on to the next."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum, auto

from tablekit.engine.game import View
from tablekit.kiosk.activities.activity import Activity
from tablekit.table.card import CardSpec, Role
from tablekit.table.learned_deck import learnable
from tablekit.ui import stage
from tablekit.ui.buttons import Button
from tablekit.ui.drawing import Drawing, Polygon, Rect, Shape, Text, points
from tablekit.ui.message import Words, msg
from tablekit.ui.palette import CREAM, GOLD, INK, MUTED, PANEL

_BATCH, _ACROSS = 20, 10
_VIEWPORT = Rect(stage.MARGIN, 0, stage.WIDTH - 2 * stage.MARGIN, stage.HEIGHT)


class Step(Enum):
    """What the screen is waiting for."""

    LAYING = auto()
    ASKED = auto()  # for arms to leave the view
    LEARNING = auto()
    LOOKING = auto()
    DONE = auto()


class Learning(Activity):
    """The guided walk. The app takes the pictures, and shows them in the viewport."""

    def __init__(self, name: str, specs: Sequence[CardSpec], learned: frozenset[str], use: Callable[[], None]) -> None:
        """`use` is called once the deck is whole."""
        self.name, self.specs = name, learnable(specs)
        self._learned, self._use = learned, use
        faces = [spec for spec in self.specs if spec.role is Role.FACE]
        backs = [spec for spec in self.specs if spec.role is Role.BACK]
        self._batches = [backs, *(faces[first : first + _BATCH] for first in range(0, len(faces), _BATCH))]
        self.step, self._place, self._marked = Step.LAYING, 0, -1
        self._fault: Words | None = None
        self.may_renumber = False  # it has just been refused for that, and so is now meant
        self._turn_to(next((n for n, batch in enumerate(self._batches) if not self._has(batch)), 0))

    @property
    def viewport(self) -> Rect | None:  # type: ignore[override]
        return _VIEWPORT if self.step is Step.LOOKING else None

    @property
    def frames(self) -> dict[str, Rect]:
        """Where on the stage each card's picture goes."""
        batch = self._batches[self._place]
        if len(batch) == 1:
            return {batch[0].id: Rect(330, 12, 140, 200)}
        return {spec.id: Rect(26 + n % _ACROSS * 75.6, 6 + n // _ACROSS * 130, 68, 97) for n, spec in enumerate(batch)}

    def press(self, button: Button) -> None:
        batch, is_looking = self._batches[self._place], self.step is Step.LOOKING
        if button is Button.BACK and not is_looking and self.step is not Step.DONE and self._has(batch):
            self._turn_to(self._place)
        elif button is Button.BACK or self.step is Step.DONE:
            self.is_open = False
        elif button is Button.A and self.step is Step.LAYING:
            self.step, self._fault = Step.ASKED, None
        elif is_looking and button is Button.A:
            self._turn_to(self._place + 1)
        elif is_looking and button is Button.B and len(batch) > 1:
            self._marked = self._marked + 1 if self._marked + 1 < len(batch) else -1
        elif is_looking and button is Button.HOURGLASS:
            self.step, self.due = Step.LAYING, batch if self._marked < 0 else [batch[self._marked]]

    def finish(self, fault: Words | None, is_renumbering: bool = False) -> None:
        """The cards that are due have been learned, or this is why not."""
        self.may_renumber = is_renumbering
        if fault:
            self.step, self._fault = Step.LAYING, fault
        else:
            self._learned |= {spec.id for spec in self.due}
            self._turn_to(self._place)

    def view(self) -> View:
        status = msg("{name} · step {step} of {steps}", name=self.name, step=self._place + 1, steps=len(self._batches))
        if self.step is Step.DONE:
            words = msg("Lay a zero tile on the table, and play with your own cards.")
            drawing = (Text(words, 60, 20, 680, 220, 40, CREAM),)
            return View(msg("{name} is ready", name=self.name), drawing, {Button.A: msg("Done")})
        if self.step is Step.LOOKING:
            return replace(self._look_over(), status=status)
        is_laying, first, last = self.step is Step.LAYING, _name(self.due[0]), _name(self.due[-1])
        headline = (
            msg("Lay one card face down")
            if self.due[0].role is Role.BACK
            else msg("Lay {first} to {last} in order", first=first, last=last)
            if len(self.due) > 1
            else msg("Lay {first} by itself", first=first)
        )
        hint = {
            Step.LAYING: msg("Lay them upright and a finger apart, in rows that follow the tile's arrow."),
            Step.ASKED: msg("Take your hands out of view."),
            Step.LEARNING: msg("Learning. Keep your hands out of view."),
        }[self.step]
        back = msg("Back") if self._has(self._batches[self._place]) else msg("Stop for now")
        labels: dict[Button, Words] = {**({Button.A: msg("Learn")} if is_laying else {}), Button.BACK: back}
        if is_laying and len(self.due) == 1:
            hint = msg("Lay it upright, beside the tile's arrow, with no other card in view.")
        return View(headline, _layout(self.due), labels, status, self._fault, hint)

    def spoken(self) -> Words:
        if self.step is Step.LOOKING and self._marked >= 0:
            return _name(self._batches[self._place][self._marked])
        return super().spoken()

    def _look_over(self) -> View:
        batch = self._batches[self._place]
        shapes: list[Shape] = []
        for place, (spec, frame) in enumerate(zip(batch, self.frames.values(), strict=True)):
            colour = GOLD if place == self._marked else CREAM
            shapes.append(Text(_name(spec), frame.x, frame.y + frame.height + 2, frame.width, 26, 24, colour))
            if place == self._marked:
                shapes.append(replace(frame, radius=4, stroke=GOLD, stroke_width=6))
        again = msg("Again") if self._marked < 0 else msg("{card} again", card=_name(batch[self._marked]))
        labels: dict[Button, Words] = {Button.A: msg("Yes"), Button.HOURGLASS: again, Button.BACK: msg("Stop for now")}
        if len(batch) == 1:
            return View(msg("Is this the back?"), tuple(shapes), labels, hint=msg("It should be whole and sharp."))
        hint = msg("Each picture should be whole and sharp, and above its own number.")
        return View(msg("Are these right?"), tuple(shapes), {**labels, Button.B: msg("Pick a card")}, hint=hint)

    def _turn_to(self, place: int) -> None:
        self._place, self._marked = min(place, len(self._batches) - 1), -1
        self._fault, self.may_renumber = None, False
        self.due = self._batches[self._place]
        self.step = Step.DONE if place > self._place else Step.LOOKING if self._has(self.due) else Step.LAYING
        if self.step is Step.DONE:
            self._use()

    def _has(self, batch: Sequence[CardSpec]) -> bool:
        return all(spec.id in self._learned for spec in batch)


def _name(spec: CardSpec) -> Words:
    return msg("The back") if spec.role is Role.BACK else spec.id.partition("/")[2]


def _layout(due: Sequence[CardSpec]) -> Drawing:
    """The tile, with the cards to its right."""
    rows, across = -(-len(due) // _ACROSS), min(len(due), _ACROSS)
    left, top = (stage.WIDTH - 100 - across * 67) / 2, (stage.HEIGHT - rows * 100) / 2 + 8
    shapes: list[Shape] = [
        Rect(left, top, 84, 84, GOLD, 10),
        Text("0", left + 4, top, 48, 84, 48, INK),
        Polygon(points((left + 54, top + 26), (left + 76, top + 42), (left + 54, top + 58)), INK),
        Text(msg("Zero tile"), left - 8, top + 88, 100, 26, 20, MUTED),
    ]
    for place, spec in enumerate(due):
        x, y = left + 104 + place % _ACROSS * 67, top + place // _ACROSS * 100
        if spec.role is Role.BACK:
            shapes += (Rect(x, y, 58, 84, PANEL, 7, CREAM, 3), Text("?", x, y, 58, 84, 34, CREAM))
        else:
            shapes += (Rect(x, y, 58, 84, CREAM, 7), Text(_name(spec), x + 2, y, 54, 84, 30, INK))
    return tuple(shapes)
