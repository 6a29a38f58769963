"""How soon the next frame is worth looking at."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from tablekit.table.frame import FASTEST_FRAMES_PER_S, FRAMES_PER_S, SLOWEST_FRAMES_PER_S, Array
from tablekit.vision.sighting import Sighting
from tablekit.vision.tracking.motion import Motion
from tablekit.vision.tracking.tracker import Track

_NEAR_CARDS_MM = 30  # past a card's edge, where fingers take hold of it
_RESTING_AFTER_S = 2.0  # longer than any card's fate hangs on time alone


class FrameRate:
    """Fast while an arm is over the cards or the worker is reading one, and slow once the table has come to rest."""

    def __init__(self, motion: Motion) -> None:
        self.interval_s = 1 / FRAMES_PER_S
        self._motion = motion
        self._cards: list[Sighting] = []
        self._near_cards = np.zeros_like(motion.grey)
        self._busy_s = -math.inf

    def update(self, tracks: Sequence[Track], arms: Array, is_busy: bool, awaits_work: bool, now_s: float) -> None:
        if is_busy or awaits_work or self._busy_s == -math.inf:
            self._busy_s = now_s
        if now_s - self._busy_s >= _RESTING_AFTER_S:
            self.interval_s = 1 / SLOWEST_FRAMES_PER_S
        elif awaits_work or any(
            cv2.norm(mask, cv2.NORM_INF, self._near(tracks)) for mask in (arms, self._motion.moving)
        ):
            self.interval_s = 1 / FASTEST_FRAMES_PER_S
        else:
            self.interval_s = 1 / FRAMES_PER_S

    def _near(self, tracks: Sequence[Track]) -> Array:
        if (cards := [track.placed for track in tracks]) != self._cards:
            self._cards, self._near_cards = cards, np.zeros_like(self._near_cards)
            for card in cards:
                x, y = (round(px / self._motion.cell_px) for px in card.code_centre)
                reach = round((_NEAR_CARDS_MM + card.spec.height_mm / 2) * card.px_per_mm / self._motion.cell_px)
                self._near_cards[max(0, y - reach) : max(0, y + reach), max(0, x - reach) : max(0, x + reach)] = 255
        return self._near_cards
