"""Light that changes quickly one way across a card and slowly the other: a streak of glare, or a shadow's edge.

Print does not run on so far in one line, which is what tells the two apart.
"""

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.learned.patch import TALL, WIDE, halved

_SPECTRUM_PX = 64
_ANGLES = np.linspace(0, np.pi, 90, endpoint=False, dtype=np.float32)
_WAVES = np.arange(2, 17, dtype=np.float32)
_SLICES = [(_WAVES * way(_ANGLES)[:, None]).astype(np.float32) for way in (np.cos, np.sin)]
_APART = 0.3  # the sine of the least angle between two bands
_ACROSS, _ALONG, _STEP_PX = 118, 40, 3


def bands_in(misfit: Array, count: int) -> list["Band"]:
    """The strongest directions. A band's spectrum lies on one line through the origin."""
    padded = np.zeros((_SPECTRUM_PX, _SPECTRUM_PX), np.float32)
    padded[: TALL // 2, : WIDE // 2] = halved(misfit - cv2.blur(misfit, (33, 33)))
    spectrum = cv2.dft(padded, flags=cv2.DFT_COMPLEX_OUTPUT)
    power = cv2.transform(spectrum * spectrum, np.ones((1, 2)))
    scores = cv2.remap(power, _SLICES[0], _SLICES[1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP) @ _WAVES**0.5
    bands = []
    for _ in range(count):
        bands.append(Band(angle := float(_ANGLES[scores.argmax()])))
        scores[np.abs(np.sin(_ANGLES - angle)) < _APART] = 0
    return bands


class Band:
    """Takes means along the lines of one direction."""

    def __init__(self, across_rad: float) -> None:
        cos, sin = np.cos(across_rad), np.sin(across_rad)
        axes = np.array([(cos, -sin * _STEP_PX), (sin, cos * _STEP_PX)])
        origin = np.array((WIDE - 1, TALL - 1)) / 2 - axes @ (_ACROSS - 1, _ALONG - 1) / 2
        self._to_look = np.column_stack([axes, origin])

    def smoothed(self, values: Array, reach_px: int) -> Array:
        """What lies off the card counts as 0."""
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        lines = cv2.warpAffine(values, self._to_look, (_ACROSS, _ALONG), flags=flags)
        window = (1, reach_px // _STEP_PX | 1)
        return cv2.warpAffine(cv2.blur(cv2.blur(lines, window), window), self._to_look, (WIDE, TALL))
