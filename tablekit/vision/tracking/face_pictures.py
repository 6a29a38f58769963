"""Pictures of the bought faces that lie at rest and clear of arms, for their deck to learn from."""

from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np

from tablekit.table.card import Role
from tablekit.table.frame import Array
from tablekit.table.table import BoughtFace
from tablekit.vision.learned import quality
from tablekit.vision.learned.learn import card_picture, jpeg_of
from tablekit.vision.sighting import Sighting
from tablekit.vision.tracking.from_above import FromAbove
from tablekit.vision.tracking.motion import Motion
from tablekit.vision.tracking.steady_frame import SteadyFrame
from tablekit.vision.tracking.table_map import TableMap

_SAME_PLACE_MM = 25


class _Taken(NamedTuple):
    corners: Array
    at_s: float
    face: BoughtFace | None  # None if it is not fit to learn from


class FacePictures:
    """A picture lasts until something moves over its card, and is then taken again."""

    def __init__(self, motion: Motion, table_map: TableMap) -> None:
        self.faces: tuple[BoughtFace, ...] = ()
        self._motion, self._map = motion, table_map
        self._taken: list[_Taken] = []

    def take(self, steady: SteadyFrame, at_rest: Iterable[Sighting], arms: Array) -> None:
        motion = self._motion
        self._taken = [
            each for each in self._taken if motion.moved_s[motion.window(each.corners)].max(initial=0) <= each.at_s
        ]
        for seen in (seen for seen in at_rest if seen.is_learned and seen.spec.role is Role.FACE):
            is_taken = any(each.corners is seen.corners for each in self._taken)
            if not is_taken and not arms[motion.window(seen.corners)].any():
                self.add(steady, seen.corners, seen.spec.id)
        self.faces = tuple(each.face for each in self._taken if each.face)

    def add(self, steady: SteadyFrame, corners: Array, card_id: str | None) -> None:
        above = FromAbove(steady, corners, self._map.to_table)
        card, (at,) = card_picture(above.picture, above.pixels(corners)), self._map.places(corners.mean(0)[None])
        # With no numeral to vouch for it, glare may be all that it shows.
        is_fit = card_id is not None or not (quality.is_blank(card) or quality.is_burnt(card))
        within_px = _SAME_PLACE_MM * self._map.px_per_mm
        others = (each for each in self._taken if cv2.norm(np.mean(each.corners - corners, axis=0)) > within_px)
        self._taken = [
            *others,
            _Taken(corners, steady.at_s, BoughtFace(at, card_id, jpeg_of(card)) if is_fit else None),
        ]
