"""The part of the screen that a game draws on, and the pieces that games share there."""

import random

from tablekit.ui.drawing import Drawing, Group, Rect
from tablekit.ui.palette import RAINBOW

WIDTH, HEIGHT = 800, 264
MARGIN = 16
CONFETTI_S = 3.2


def confetti(age_s: float) -> Drawing:
    """Falls through the stage, once."""
    if not 0 <= age_s < CONFETTI_S:
        return ()
    scatter = random.Random(7)
    flakes = []
    for index in range(56):
        x, speed, delay_s, drift = (scatter.uniform(*span) for span in ((20, 780), (130, 210), (0, 1.1), (-25, 25)))
        y = (age_s - delay_s) * speed
        if 0 < y < HEIGHT:
            flake = (Rect(-6, -3.5, 12, 7, RAINBOW[index % len(RAINBOW)], radius=2),)
            flakes.append(Group(flake, x + drift * age_s, y, angle_deg=30 * ((index + int(age_s * 10)) % 6)))
    return tuple(flakes)
