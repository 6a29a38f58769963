"""A script, played and filmed."""

import random
from collections.abc import Callable, Iterator

from tablekit.devices.camera import frame_of
from tablekit.engine.game import Deck
from tablekit.engine.script import Script
from tablekit.sim.optics import Optics
from tablekit.sim.renderer import Renderer
from tablekit.sim.surfaces import SURFACES
from tablekit.sim.tabletop import TableTop
from tablekit.table.frame import FRAMES_PER_S, Frame
from tablekit.ui.buttons import Press

VIEW_MM = (920, 560)


def some_room(seed: int, px_per_mm: float = 1.6) -> Optics:
    """An ordinary table, under a camera that hangs a little askew."""
    rng = random.Random(seed)
    return Optics(
        size=(round(VIEW_MM[0] * px_per_mm / 16) * 16, round(VIEW_MM[1] * px_per_mm / 16) * 16),
        px_per_mm=px_per_mm,
        surface=SURFACES[seed % len(SURFACES)],
        turn_deg=rng.choice((0, 180)) + rng.uniform(-2, 2),
        tilt_deg=rng.uniform(0, 4),
        tilt_towards_deg=rng.uniform(0, 360),
        unevenness=0.25,
    )


def film(
    deck: Deck,
    script: Script,
    optics: Optics,
    seed: int = 0,
    question: Callable[[], str] = str,
    frames_per_s: int = FRAMES_PER_S,
) -> Iterator[tuple[Frame, Press | None]]:
    """Each frame, with any press made just before it."""
    table = TableTop(script.pieces, seed, frames_per_s)
    renderer = Renderer([deck], optics, seed)
    for count, press in enumerate(table.perform(script.acts, question)):
        yield frame_of(renderer.shoot(table.pieces, table.arms), count / frames_per_s), press
