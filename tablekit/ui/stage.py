"""The part of the screen that a game draws on, and the pieces that games share there."""

import random
from dataclasses import dataclass
from functools import cache

from tablekit.ui.drawing import Drawing, Group, Rect
from tablekit.ui.palette import RAINBOW

WIDTH, HEIGHT = 800, 264
MARGIN = 16
CONFETTI_S = 3.2


@dataclass(frozen=True)
class Space:
    """A stage of any height, for a game that draws its own headline."""

    height: float
    is_large: bool = False
    languages: tuple[str, ...] = ("en",)  # the table's, and any second one for topics

    def zoomed(self, size: float) -> float:
        # Text shrinks by steps of 5%, so this keeps to the same ladder of sizes.
        return size / 0.95**5 if self.is_large else size


def confetti(age_s: float, height: float = HEIGHT) -> Drawing:
    """Falls through the stage, once."""
    if not 0 <= age_s < CONFETTI_S:
        return ()
    flakes = []
    for index, (x, speed, delay_s, drift) in enumerate(_flakes()):
        if 0 < (fallen := (age_s - delay_s) * speed) < 1:
            flake = (Rect(-6, -3.5, 12, 7, RAINBOW[index % len(RAINBOW)], radius=2),)
            flakes.append(
                Group(flake, x + drift * age_s, fallen * height, angle_deg=30 * ((index + int(age_s * 10)) % 6))
            )
    return tuple(flakes)


@cache
def _flakes() -> list[list[float]]:
    scatter = random.Random(7)
    return [[scatter.uniform(*span) for span in ((20, 780), (0.5, 0.8), (0, 1.1), (-25, 25))] for _ in range(56)]
