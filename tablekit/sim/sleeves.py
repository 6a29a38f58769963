"""A glossy sleeve on a card."""

import math
import random

import cv2
import numpy as np

from tablekit.engine.script import Piece
from tablekit.table.frame import Array

RIM_MM = 1.8
RIM_HAZE = 0.3  # the share of white in the double plastic past the card's edge
_HAZE = 0.05


def in_sleeve(art: Array, px_per_mm: float, glare: float, piece: Piece) -> Array:
    """A sleeve bulges, so a lamp shows in it as a streak. That moves whenever the card does."""
    rng = random.Random(f"{piece.id} {piece.face_up} {piece.at.x:.0f} {piece.at.y:.0f}")
    height, width = art.shape[:2]
    ys, xs = np.ogrid[:height, :width]
    angle, width_px = rng.gauss(0, 0.6), rng.uniform(1.2, 4) * px_per_mm
    x, y = rng.uniform(0.15, 0.85) * width, rng.uniform(0.25, 0.75) * height
    across = (xs - x) * math.cos(angle) + (ys - y) * math.sin(angle)
    along = (ys - y) * math.cos(angle) - (xs - x) * math.sin(angle)
    across = across + rng.uniform(-0.15, 0.15) * along**2 / height
    streak = np.exp(-((across / width_px) ** 2 + (along / (rng.uniform(0.3, 1) * height)) ** 2) / 2)
    veil = cv2.cvtColor(cv2.convertScaleAbs(_HAZE + (glare - _HAZE) * streak, alpha=255), cv2.COLOR_GRAY2BGR)
    return cv2.add(art, cv2.multiply(cv2.bitwise_not(art), veil, scale=1 / 255))
