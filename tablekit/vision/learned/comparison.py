"""Where a patch and a look differ once the light is taken out, and how much that counts."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.learned.light import Light
from tablekit.vision.learned.look import Look
from tablekit.vision.learned.patch import FROM_HUES

DIFFERS = 0.7  # the excess from which a pixel is evidence
LEAST_EVIDENCE = 25.0  # less than this is no difference
TOO_NOISY = 0.17


@dataclass(frozen=True, eq=False)
class Comparison:
    """A patch beside a look. Differences are in brightness and two hues, as shares of the look's contrast."""

    difference: Array
    allowed: Array  # how much of it noise, blur and a slight misalignment can explain
    noise: Array
    grain: float  # the noise in grey levels
    white: Array  # the colour of the light, in BGR
    light: Light

    @cached_property
    def excess(self) -> Array:
        """Above 1 where the two really differ."""
        return cv2.blur(size_of(self.difference / self.allowed), (3, 3))

    def relit(self, look: Look) -> Array:
        """The patch as it would be in the look's own light."""
        to_colour = np.hstack([np.ones((3, 1)), FROM_HUES]) * look.contrast
        return np.asarray(look.colour + cv2.transform(np.clip(self.difference, -1.2, 1.2), to_colour))

    def evidence(self, where: Array | np.bool_) -> float:
        where = where & (self.excess > DIFFERS)
        return evidence_of(self.difference[where], self.allowed[where])

    def evidence_in_grey(self, where: Array) -> float:
        where = where & (self.excess > DIFFERS)
        return evidence_of(self.difference[where][:, :1], self.allowed[where][:, :1])

    @cached_property
    def against(self) -> float:
        """The evidence, and some for each pixel that is too noisy to give any. So a fit gains nothing by hiding."""
        return self.evidence(np.True_) + float(np.clip(self.noise / TOO_NOISY - 0.5, 0, 1).sum())

    @cached_property
    def misfit(self) -> float:
        return float(cv2.mean(np.minimum(size_of(self.difference), 0.5))[0])


def evidence_of(difference: Array, allowed: Array) -> float:
    """About how many of these pixels clearly differ."""
    return float(np.clip(((difference / allowed) ** 2).sum(1) - 0.4, 0, 2).sum())


def size_of(difference: Array) -> Array:
    return np.asarray(cv2.sqrt(cv2.transform(difference * difference, np.ones((1, 3)))))
