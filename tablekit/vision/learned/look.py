"""What one card looks like, and how a patch is brought into line with it."""

from functools import lru_cache

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.learned.patch import CARD_CORNERS, TALL, WIDE, Patch, brightness_of, halved, levelled
from tablekit.vision.quads import mapped

# How a pixel of a look moves with each of the eight numbers that move the card's four corners.
_PIXELS = np.dstack(np.meshgrid(np.arange(WIDE), np.arange(TALL))).astype(np.float32)
_MOVES = np.stack(
    [
        (mapped(_PIXELS, cv2.getPerspectiveTransform(CARD_CORNERS, CARD_CORNERS + nudge)) - _PIXELS) / 0.1
        for nudge in np.eye(8, dtype=np.float32).reshape(8, 4, 2) / 10
    ],
    axis=-1,
)
_HALF_MOVES = _MOVES.reshape(TALL // 2, 2, WIDE // 2, 2, 2, 8).mean((1, 3)) / 2
# With the pixels along the last axis, where numpy is quickest.
_MOVES_BY_HEIGHT = {len(each): each.reshape(-1, 2, 8).transpose(1, 2, 0).copy() for each in (_MOVES, _HALF_MOVES)}
_STAY = 0.35  # how firmly corners keep their places where the print says nothing about them
_LONGEST_STEP_PX = 4
_SETTLED_PX = (0.5, 0.2)


class Look:
    """One side of one card, upright, as smooth as a patch is."""

    def __init__(self, colour: Array) -> None:
        self.colour = colour
        self.brightness = brightness_of(colour)
        self.detail = levelled(self.brightness)
        middle = np.median(colour.reshape(-1, 3), axis=0)
        # How far its print stands out from the rest of it.
        self.contrast = float(np.percentile(np.abs(colour - middle).mean(2), 99))

    @property
    def ink(self) -> Array:
        """Its brightness about the mean, in contrasts."""
        return np.asarray((self.brightness - np.float32(self.brightness.mean())) / max(self.contrast, 1.0))

    @property
    def edges(self) -> Array:
        return cv2.blur(cv2.morphologyEx(self.ink, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)), (3, 3))

    @property
    def is_fine(self) -> bool:
        """Most of its print is so fine that a thumbnail loses it."""
        coarse = cv2.blur(self.detail, (5, 5))
        return bool(np.vdot(coarse, coarse) < 0.3 * np.vdot(self.detail, self.detail))

    def print_share(self, where: Array) -> float:
        return float(np.sum(self.detail[where] ** 2) / (np.vdot(self.detail, self.detail) + 1e-6))

    def likeness(self, brightness: Array, where: Array) -> float:
        """The correlation with a patch that is in line, counted where this has print: bare paper is mostly noise."""
        weights = cv2.sqrt(cv2.blur(self.detail * self.detail, (5, 5))) * where
        return correlation(self.detail * weights, levelled(brightness) * weights)


def aligned(patch: Patch, warp: Array, look: Look, steps: tuple[int, int] = (10, 5)) -> tuple[Array, float]:
    """A better warp, and the correlation there. Gauss-Newton steps, at half size and then at full size."""
    start, score = warp, 0.0
    for level, most_steps in enumerate(steps):
        wanted, slopes = _slopes(look, is_half=not level)
        for _ in range(most_steps):
            brightness = patch.brightness(warp)
            seen = levelled(brightness) if level else levelled(halved(brightness), 0.5)
            error = seen - wanted
            score = correlation(seen, wanted)
            # What cannot be made to fit, such as a crystal or the edge of a shadow, must not pull.
            misfit = cv2.blur(error * error, (7, 7) if level else (5, 5))
            weighted = slopes * (1 / (1 + misfit / (cv2.mean(misfit)[0] + 0.02)) ** 2).reshape(-1, 1)
            drift = (mapped(CARD_CORNERS, np.linalg.solve(start, warp)) - CARD_CORNERS).ravel()
            stay = _STAY * (1 if level else 0.1)
            step = np.linalg.solve(weighted.T @ slopes + stay * np.eye(8), error.ravel() @ weighted + stay * drift / 4)
            step = np.clip(step, -_LONGEST_STEP_PX, _LONGEST_STEP_PX).astype(np.float32)
            warp = warp @ cv2.getPerspectiveTransform(CARD_CORNERS + step.reshape(4, 2), CARD_CORNERS)
            if np.abs(step).max() < _SETTLED_PX[level]:
                break
    return warp, score


def slopes_of(values: Array) -> Array:
    """How each value, at full size or half, changes with each of the numbers that move the corners."""
    rightwards, downwards = _MOVES_BY_HEIGHT[len(values)]
    down, across = np.gradient(values)
    return np.asarray(across.ravel() * rightwards + down.ravel() * downwards).T


@lru_cache(maxsize=48)
def _slopes(look: Look, is_half: bool) -> tuple[Array, Array]:
    wanted = levelled(halved(look.brightness), 0.5) if is_half else look.detail
    return wanted, slopes_of(wanted)


def correlation(first: Array, second: Array) -> float:
    return float(np.vdot(first, second) / (cv2.norm(first) * cv2.norm(second) + 1e-6))
