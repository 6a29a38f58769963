"""Where on the table a card may have come to rest that has not been looked for."""

from collections.abc import Sequence

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.codes.reader import Box
from tablekit.vision.sighting import Sighting
from tablekit.vision.tracking.foreground import Found
from tablekit.vision.tracking.motion import Motion

LEAST_NEW_MM2 = 180  # less than one numeral makes
_ONE_CARD_MM = 9  # print within twice this of other print may be on the same card
_LEAST_MARGIN_MM, _CARD_MM = 16, 60
_NOT_PLAIN, _OTHER_COLOUR = 6, 25
_DOUBT_S = 60.0
_MARGIN_MM = 6
_STIRRED = 0.02
_AROUND = np.ones((3, 3), np.uint8)


def read_part(card: Sighting, margin_mm: float = 0) -> Array:
    """What must be in view, if the card has been read."""
    return card.outline(margin_mm) if card.is_learned else card.quad


class NewPrint:
    """Each change is offered for a search once, when nothing near it moves."""

    def __init__(self, motion: Motion) -> None:
        self._motion = motion
        self._searched = motion.pattern.copy()
        self._due: Array = np.full_like(motion.pattern, 255)  # to be searched whether or not they have changed
        self._searched_colour = np.zeros((*motion.pattern.shape, 3), np.uint8)
        self._doubted_s = np.full(motion.pattern.shape, -np.inf)  # when a thing there was last searched in vain

    def forget(self, outline_px: Array) -> None:
        """Has this place searched again, whatever comes to lie there."""
        window = self._motion.window(outline_px)
        self._searched[window] = self._searched_colour[window] = 0

    def retry(self, outline_px: Array) -> None:
        """Has this place searched again, even if what lies there has been taken for the table."""
        self._due[self._motion.window(outline_px)] = 255

    def offer(self, cells: Array) -> None:
        """As `retry`, for a mask."""
        self._due |= cells

    def places(self, known: Sequence[Sighting], found: Found, px_per_mm: float) -> list[tuple[Box, Array]]:
        """Boxes to search, each with a mask of the cells in it that a new card would explain."""
        motion, cell_mm = self._motion, self._motion.cell_px / px_per_mm
        least_cells = LEAST_NEW_MM2 / cell_mm**2
        # A card that sun or glare made unreadable may have joined the table. It is tried again when its look changes.
        doubted = cv2.compare(self._doubted_s, np.array(motion.at_s - _DOUBT_S), cv2.CMP_GT)
        # A card may also come down on the part of a printed one that is not its code.
        printed = motion.mask_of((seen for seen in known if not seen.is_learned), _MARGIN_MM)
        strange = cv2.max(found.strange, cv2.min(cv2.max(doubted, printed), motion.changed_since(self._searched)))
        if cv2.countNonZero(strange) + cv2.countNonZero(self._due) < least_cells:
            return []
        arms = cv2.dilate(found.arms, _AROUND, iterations=2)
        # An arm's edge is a line of detail, and a card in its fingers is a patch of it.
        in_fingers = cv2.morphologyEx(motion.fine_detail(), cv2.MORPH_OPEN, _AROUND, iterations=2)
        unknown = cv2.subtract(cv2.max(strange, self._due), cv2.subtract(arms, in_fingers))
        for seen in known:
            cv2.fillConvexPoly(unknown, cells := (read_part(seen, _MARGIN_MM) / motion.cell_px).astype(np.int32), (0,))
            cv2.fillConvexPoly(self._doubted_s, cells, (-_DOUBT_S,))
        is_plain = cv2.inRange(motion.pattern, np.array(128 - _NOT_PLAIN), np.array(128 + _NOT_PLAIN))
        new = cv2.subtract(cv2.min(cv2.max(motion.changed_since(self._searched), self._due), unknown), is_plain)
        # A card may be just as bright as the table, and differ only in colour.
        colour = motion.thumbnail.colour
        is_alike = cv2.inRange(cv2.absdiff(colour, self._searched_colour), np.zeros(3), np.ones(3) * _OTHER_COLOUR)
        new = cv2.max(new, cv2.subtract(cv2.min(found.resting, unknown), is_alike))
        reach = round(_ONE_CARD_MM / cell_mm)
        grown = cv2.dilate(new, np.ones((2 * reach + 1,) * 2, np.uint8))
        is_waiting: Array = cv2.max(arms, motion.moving)
        places = []
        for outline in cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, wide, tall = cv2.boundingRect(outline)
            # The less of a card is new, the further its edges may be.
            margin = round(max(_LEAST_MARGIN_MM / cell_mm, _CARD_MM / cell_mm - min(wide, tall) + 2 * reach))
            left, top = max(0, x + reach - margin), max(0, y + reach - margin)
            window = np.s_[top : y + tall - reach + margin, left : x + wide - reach + margin]
            own: Array = np.zeros_like(new[window])
            cv2.drawContours(own, [outline], 0, (255,), cv2.FILLED, offset=(-left, -top))
            if np.count_nonzero(own & motion.moving[window]) > _STIRRED * cv2.countNonZero(own):
                is_waiting[window] |= own
            elif cv2.countNonZero(own & new[window]) >= least_cells:
                np.copyto(self._searched[window], motion.pattern[window], where=own > 0)
                self._searched_colour[window][own > 0] = colour[window][own > 0]
                self._doubted_s[window][(own & found.strange[window]) > 0] = motion.at_s
                self._due[window][own > 0] = 0
                edges = np.array([left, top, left + own.shape[1], top + own.shape[0]]) * motion.cell_px
                places.append((tuple(edges.tolist()), own & unknown[window]))
        self._due &= is_waiting
        return places
