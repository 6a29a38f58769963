"""Whether the pictures of a batch are good enough to learn from."""

from collections.abc import Sequence

import cv2
import numpy as np

from tablekit.table.frame import Array

_INNER = np.s_[12:-12, 12:-12]
_LEAST_CONTRAST = 14
_WIDEST_EDGE_PX = 9.5  # of a stored picture, which is 2.4 mm
_WASHED_OUT = 0.35
_BURNT_OUT, _BURNT_SHARE = 252, 0.1


def is_blank(card: Array) -> bool:
    inner = cv2.blur(card[_INNER], (3, 3))
    return bool(np.percentile(cv2.absdiff(inner, cv2.medianBlur(inner, 61)).max(2), 99.5) < _LEAST_CONTRAST)


def is_burnt(card: Array) -> bool:
    return bool((cv2.blur(card[_INNER], (3, 3)).min(2) >= _BURNT_OUT).mean() > _BURNT_SHARE)


def is_blurred(cards: Sequence[Array]) -> bool:
    return bool(np.median([edge_width_px(card) for card in cards]) > _WIDEST_EDGE_PX)


def edge_width_px(card: Array) -> float:
    """The height of the print's strongest edges over their steepness."""
    grey = cv2.GaussianBlur(cv2.cvtColor(card[_INNER], cv2.COLOR_BGR2GRAY).astype(np.float32), (0, 0), 1)
    across, down = np.abs(np.gradient(grey))
    height = float(np.percentile(cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((15, 15), np.uint8)), 99))
    # A shaken camera smears one way only.
    return height / (min(float(np.percentile(each, 99.8)) for each in (across, down)) + 1e-3)


def in_glare(cards: Sequence[Array]) -> list[bool]:
    """Glare lifts a card's ink and its paper together, above the rest of the batch, or burns part of it out."""
    inner = [cv2.blur(card[_INNER], (3, 3)).min(2) for card in cards]
    ink, paper = np.array([np.percentile(each, (0.5, 99)) for each in inner]).T
    burnt = np.array([(each >= _BURNT_OUT).mean() for each in inner])
    usual_ink, usual_paper = np.percentile(ink, 60), np.median(paper)
    is_washed_out = (ink - usual_ink > _WASHED_OUT * (255 - usual_ink)) & (
        paper > usual_paper + 0.25 * (255 - usual_paper)
    )
    return [bool(each) for each in is_washed_out | ((burnt > _BURNT_SHARE) & (np.median(burnt) < 0.01))]
