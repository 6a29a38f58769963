"""A learned deck's looks, and what the deck as a whole tells of where and how much its cards differ."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np

from tablekit.geometry import clamp
from tablekit.table.card import CardSpec, Role
from tablekit.table.frame import Array
from tablekit.vision.learned.compare import in_even_light
from tablekit.vision.learned.comparison import LEAST_EVIDENCE
from tablekit.vision.learned.look import Look, aligned
from tablekit.vision.learned.marks import Marks, Places
from tablekit.vision.learned.patch import HALF_TURN, TALL, WIDE, Patch, Picture, corners_of, decoded
from tablekit.vision.learned.ranking import Candidate, Ranking, nearest_others
from tablekit.vision.learned.rivals import Difference
from tablekit.vision.learned.thumbnails import Thumbnails

SHARED_PICTURE = 0.7  # the correlation of two looks that have one
_FURTHEST_MISCUT_PX = 7
MOST_TOLERANCE = 400.0
_FEWEST_TO_KNOW_A_DESIGN, _FEWEST_TO_DO_WITHOUT_HUE = 12, 30
_HUE_SLACK = 3.0
_SAME_PIP_PX = 8
_STRANGE_MARKS = (1.25, 2.5)
_NEARBY = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (11, 11))


class DeckLooks:
    """The look of each card that has been learned. `specs` are all that a whole deck holds."""

    def __init__(self, specs: Sequence[CardSpec], pictures: Mapping[str, bytes]) -> None:
        self.specs = [spec for spec in specs if spec.id in pictures]
        self.is_whole = all(spec.id in pictures for spec in specs if spec.role is Role.FACE)
        self.backs = [index for index, spec in enumerate(self.specs) if spec.role is Role.BACK]
        self.looks: list[Look] = []
        self._pictures = [pictures[spec.id] for spec in self.specs]
        self._warps: list[Array] = []
        self.ranking = Ranking(self.looks, self._learn_looks())
        self._thumbnails = Thumbnails(self.looks, 4)
        self._fine_thumbnails = {n: Thumbnails([self.looks[n]], 2) for n in self.backs if self.looks[n].is_fine}
        self.difference = lru_cache(maxsize=128)(self._find_difference)
        self.close_up = lru_cache(maxsize=4)(self._find_close_up)
        self.rivals = lru_cache(maxsize=None)(self._find_rivals)

        faces = [index for index, spec in enumerate(self.specs) if spec.role is Role.FACE]
        details = np.array([self.looks[index].detail for index in faces])
        self._usual_face = np.median(details, axis=0) if len(faces) > 2 else 0
        self.varied = np.ones((TALL, WIDE), bool)  # where faces differ from one another
        self.tolerance = LEAST_EVIDENCE  # the evidence there that a face may leave unexplained
        self.strangest_mark = _STRANGE_MARKS[1]  # that a face may show, while some cards are not learned
        self.hue_slack = 1.0  # more for a deck whose cards can all be told apart in grey
        self.has_fills = False  # cards differ in tints, which a band of light could imitate
        self.pips: Places = []  # where twins differ, if the deck has any
        if len(faces) >= _FEWEST_TO_KNOW_A_DESIGN:
            self.varied = cv2.dilate((np.ptp(details, axis=0) > 1.2).astype(np.uint8), _NEARBY) > 0
            self._learn_margins(faces)

    def roughly(self, picture: Picture, quads: Array) -> Array:
        """How like each look each quad seems, as (quad, look, turn)."""
        rough = self._thumbnails.likeness(picture, quads)
        for back, thumbnails in self._fine_thumbnails.items():
            rough[:, back] = np.maximum(rough[:, back], thumbnails.likeness(picture, quads)[:, 0])
        return rough

    def _find_rivals(self, index: int) -> list[Candidate]:
        return nearest_others(self.ranking.closely(self.looks[index].colour), index)[:3]

    def too_like(self, index: int) -> CardSpec | None:
        """A card that this one could not be told from with confidence."""
        alike = (each for each in self.rivals(index) if self.difference(index, each).is_too_slight)
        return next((self.specs[each.index] for each in alike), None)

    def has_slight_rival(self, index: int) -> bool:
        """Whether a card that is not learned might differ from this one in a small mark only, as one that is does."""
        differences = (self.difference(index, each) for each in self.rivals(index))
        return any(each.marks and not each.is_in_hue for each in differences)

    def own_share(self, index: int, where: Array) -> float:
        """How much lies there of what is this card's own, and not on every face."""
        own = np.maximum((self.looks[index].detail - self._usual_face) ** 2 - 0.1, 0)
        return float(own[where].sum() / (own.sum() + 1e-6))

    def _learn_looks(self) -> list[int]:
        """Cards are not cut quite true, so those that share a picture are brought into line. Gives their groups."""
        groups: list[int] = []
        for picture in self._pictures:
            patch = _patch_of(picture)
            look, warp, group = Look(patch.colour(patch.warp)), patch.warp, len(groups)
            if leaders := sorted(set(groups)):
                leader = max(leaders, key=lambda each: float(np.vdot(self.looks[each].detail, look.detail)))
                moved, score = aligned(patch, warp, self.looks[leader], (3, 2))
                moved_px = np.abs(patch.corners(moved) - patch.corners(warp)).max()
                if score > SHARED_PICTURE and moved_px < _FURTHEST_MISCUT_PX:
                    look, warp, group = Look(patch.colour(moved)), moved, leader
            self.looks.append(look)
            self._warps.append(warp)
            groups.append(group)
        return groups

    def _learn_margins(self, faces: list[int]) -> None:
        """Any other card is taken to differ from a look about as much as the nearest two looks do."""
        alike = self.ranking.nearest_in_grey(faces)[:10]
        differences = [self.difference(*pair) for pair in (*alike, *((n, self.rivals(n)[0]) for n, _ in alike))]
        nearest = min(each.evidence for each in differences)
        self.has_fills = any(each.is_in_fill for each in differences)
        pips = (
            place for each in differences if each.marks and each.is_in_small_marks for place in each.marks.strongest
        )
        self.pips = list({(x // _SAME_PIP_PX, y // _SAME_PIP_PX): (x, y) for x, y in pips}.values())
        faintest = min((each.marks.strength for each in differences if each.marks), default=np.inf)
        self.strangest_mark = clamp(0.42 * faintest, *_STRANGE_MARKS)
        if len(faces) >= _FEWEST_TO_DO_WITHOUT_HUE and not any(each.needs_hue for each in differences):
            self.hue_slack, nearest = _HUE_SLACK, min(each.evidence_in_grey for each in differences)
            self.difference.cache_clear()
        # In a whole deck, what reaches the rim is judged apart, so less is left over.
        self.tolerance = clamp((0.4 if self.is_whole else 0.7) * nearest, LEAST_EVIDENCE, MOST_TOLERANCE)

    def _find_difference(self, index: int, rival: Candidate) -> Difference:
        patch, warp = _patch_of(self._pictures[rival.index]), self._warps[rival.index]
        look = self.looks[index]
        warp, score = aligned(patch, warp @ HALF_TURN if rival.is_turned else warp, look, (3, 2))
        difference = Difference.of(comparison := in_even_light(patch.colour(warp), look, self.hue_slack))
        if score < SHARED_PICTURE or difference.evidence > MOST_TOLERANCE:
            return difference
        marks = Marks.between(self.close_up(index), comparison.light.in_contrasts(patch.close_up(warp)))
        return replace(difference, marks=marks)

    def _find_close_up(self, index: int) -> Array:
        look, patch = self.looks[index], _patch_of(self._pictures[index])
        return np.asarray((patch.close_up(self._warps[index]) - look.brightness.mean()) / max(look.contrast, 1.0))


def _patch_of(jpeg: bytes) -> Patch:
    colour = decoded(jpeg)
    return Patch(Picture(colour[:, :, 1], colour), corners_of(*colour.shape[1::-1]))
