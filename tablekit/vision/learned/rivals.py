"""Tells a look from one near rival, by looking only where the two differ."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.learned.comparison import DIFFERS, LEAST_EVIDENCE, Comparison, evidence_of
from tablekit.vision.learned.look import Look
from tablekit.vision.learned.marks import CloseUp, Marks

_LEAST_SHOWN = 0.4
_TOWARDS_RIVAL = 0.4  # 0 is the look itself, and 1 its rival
_PLAIN, _BROAD = 2 * LEAST_EVIDENCE, 40 * LEAST_EVIDENCE
_CLEAR_MARK, _BOLD_MARK = 1.6, 3.0
_AROUND = np.ones((9, 9), np.uint8)


@dataclass(frozen=True, eq=False)
class Difference:
    """How a rival's own picture differs from a look, at the pixels where it does and those round them."""

    pixels: Array
    differs: Array
    to_rival: Array
    evidence: float
    evidence_in_grey: float
    marks: Marks | None = None  # if they differ so little that the flaws of a photo might be all that shows

    @classmethod
    def of(cls, rival: Comparison) -> "Difference":
        differs = rival.excess > DIFFERS
        pixels = np.flatnonzero(cv2.dilate(differs.astype(np.uint8), _AROUND)).astype(np.int16)
        clear, allowed = rival.difference[differs], rival.allowed[differs]
        evidence = evidence_of(clear, allowed), evidence_of(clear[:, :1], allowed[:, :1])
        return cls(
            pixels, differs.ravel()[pixels], rival.difference.reshape(-1, 3)[pixels].astype(np.float16), *evidence
        )

    @property
    def is_in_hue(self) -> bool:
        return self.evidence - self.evidence_in_grey > _PLAIN

    @property
    def is_in_fill(self) -> bool:
        """The two have the same outlines, and differ in tint over a broad area."""
        return self.evidence > _BROAD and self.evidence_in_grey < 0.25 * self.evidence

    @property
    def is_in_small_marks(self) -> bool:
        return self.marks is not None and not self.is_in_hue and self.marks.strength < _BOLD_MARK

    @property
    def needs_hue(self) -> bool:
        is_faint = self.evidence_in_grey < max(0.25 * self.evidence, _PLAIN)
        return is_faint and (self.is_in_hue or not self._has_clear_mark)

    @property
    def is_too_slight(self) -> bool:
        return self.evidence < _PLAIN and not self._has_clear_mark

    @property
    def _has_clear_mark(self) -> bool:
        return self.marks is not None and self.marks.strength > _CLEAR_MARK

    def share_in(self, seen: Comparison) -> float:
        """How much of this difference a patch shows in grey: 0 for the look itself, and 1 for its rival."""
        pixels, to_rival = self.pixels[self.differs], self.to_rival[self.differs, 0].astype(np.float32)
        weighted = to_rival * seen.light.clear.ravel()[pixels] ** 2
        return float(np.clip(seen.difference[..., 0].ravel()[pixels], -1, 1) @ weighted / (to_rival @ weighted + 1e-6))

    def rules_out_rival(self, look: Look, seen: Comparison, visible: Array, close_up: Callable[[], CloseUp]) -> bool:
        if self.marks and (verdict := self.marks.verdict(close_up())):
            return verdict < 0
        if self.marks and not self.is_in_hue and (self.marks.strength < _BOLD_MARK or seen.light.is_uneven):
            return False
        shows = visible.ravel()[self.pixels]
        pixels, differs = self.pixels[shows], self.differs[shows]
        to_rival, allowed = self.to_rival[shows].astype(np.float32), seen.allowed.reshape(-1, 3)[pixels]
        if differs.sum() < _LEAST_SHOWN * self.differs.sum():
            return False
        if evidence_of(to_rival[differs], allowed[differs]) < LEAST_EVIDENCE:
            return False
        to_rival /= allowed
        found = seen.difference.reshape(-1, 3)[pixels] / allowed
        if np.vdot(found[differs], to_rival[differs]) > _TOWARDS_RIVAL * np.vdot(to_rival[differs], to_rival[differs]):
            return False
        # The light was fitted to the look, and may flatter it. So it is fitted again here, to both alike.
        ink = look.brightness.ravel()[pixels] / look.contrast
        terms = np.zeros((len(pixels), 3, 3), np.float32)
        terms[:, :, 0], terms[:, 0, 1], terms[:, 0, 2] = to_rival, ink / allowed[:, 0], 1 / allowed[:, 0]
        towards, more_gain, _ = np.linalg.lstsq(terms.reshape(-1, 3), found.ravel(), rcond=1e-4)[0]
        return bool(towards < _TOWARDS_RIVAL * (1 + more_gain))
