"""Parts the cells that differ from the background into things and light."""

from typing import NamedTuple

import cv2
import numpy as np

from tablekit.table.frame import Array
from tablekit.vision.tracking.background import Background
from tablekit.vision.tracking.light import Evidence, Seen
from tablekit.vision.tracking.motion import Window

WIDEST_ARM_MM = 140
_MOST_SOFT_SHARE = 0.12  # of the outline of a patch that is taken for a thing
_SMALLEST_PATCH_MM2, _MOST_OF_A_CARD_MM2 = 150, 1500
_WINDOW_COST = 250  # each window takes as long as this many more coarse cells would
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class Known(NamedTuple):
    """Masks of cells."""

    read: Array  # the cards in view
    lost: Array  # the cards that were looked for and not read
    astir: Array  # what has just moved, or was a thing a moment ago


class Parted(NamedTuple):
    """Masks of cells."""

    things: Array
    by_outline: Array  # those things that have the table's hue, and hide no texture
    undecided: Array  # changed, and not seen to be the table: things, and any light that falls on a plain table
    outlined: Array  # has a sharp edge, or hides texture, as no coloured light does


def parted(background: Background, changed: Array, known: Known, cell_mm: float, noise: float) -> Parted:
    result = Parted(*(np.zeros_like(changed) for _ in Parted._fields))
    for window in _windows(changed):
        seen, near = Seen(background.seen[window], noise), cv2.dilate(changed[window], _NEIGHBOURS, iterations=4)
        latest, bare = background.latest[window], background.bare[window]
        evidence = seen.against(latest)
        if cv2.norm(latest, bare, cv2.NORM_INF) and cv2.countNonZero(evidence.is_thing & near):
            evidence = evidence.against_both(seen.against(bare))
        # A hand may be as bright as the grain that it hides, and then differs only here and there.
        own = cv2.max(cv2.morphologyEx(changed[window], cv2.MORPH_CLOSE, _NEIGHBOURS), evidence.hides_table & near)
        undecided = cv2.subtract(own, cv2.max(evidence.shows_table, known.read[window]))
        things = evidence.is_thing & undecided
        patches = _outlined_patches(evidence, things, undecided, Known(*(each[window] for each in known)), cell_mm)
        result.things[window] |= things | patches
        result.by_outline[window] |= cv2.subtract(patches, things)
        result.undecided[window] |= undecided
        result.outlined[window] |= cv2.max(evidence.edges, cv2.min(evidence.hides_table, seen.sharp_steps()))
    return result


def width_cells(mask: Array) -> float:
    """Of the widest disc that fits in it."""
    framed = cv2.copyMakeBorder(mask, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(0,))
    return 2 * cv2.minMaxLoc(cv2.distanceTransform(framed, cv2.DIST_L2, 3))[1]


def _windows(changed: Array) -> list[Window]:
    """Round each group of changes, as most of the picture has none."""
    coarse = cv2.dilate(changed, np.ones((4, 4), np.uint8), anchor=(0, 0))[::4, ::4]
    coarse = cv2.dilate(coarse, _NEIGHBOURS, iterations=2)
    outlines, _ = cv2.findContours(coarse, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    apart, whole = [cv2.boundingRect(outline) for outline in outlines], [cv2.boundingRect(coarse)]
    boxes = min(apart, whole, key=lambda boxes: sum(wide * tall + _WINDOW_COST for _, _, wide, tall in boxes))
    return [np.s_[4 * y : 4 * (y + tall), 4 * x : 4 * (x + wide)] for x, y, wide, tall in boxes]


def _outlined_patches(evidence: Evidence, things: Array, undecided: Array, known: Known, cell_mm: float) -> Array:
    """Plain patches, such as a grey sleeve on a white table, that no gentle slope joins to the table.

    A hard shadow is such a patch too. So one counts only if it is narrow and astir, or hides a card.
    """
    patches = np.zeros_like(things)
    if cv2.countNonZero(cv2.subtract(undecided, things)) * cell_mm**2 < _SMALLEST_PATCH_MM2:
        return patches
    barriers = cv2.dilate(cv2.max(cv2.max(evidence.edges, things), known.read), _NEIGHBOURS)
    inside, table = cv2.subtract(undecided, barriers), cv2.bitwise_not(cv2.max(undecided, barriers))
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(inside, connectivity=4)
    soft, sharp = (
        np.bincount(labels[cv2.dilate(each, _NEIGHBOURS) > 0], minlength=count) for each in (table, barriers)
    )
    for label in np.flatnonzero(soft[1:] < _MOST_SOFT_SHARE * (soft + sharp)[1:]) + 1:
        x, y, wide, tall, _ = boxes[label].tolist()
        window = np.s_[max(0, y - 3) : y + tall + 3, max(0, x - 3) : x + wide + 3]
        patch = cv2.dilate(cv2.inRange(labels[window], *[np.array(label)] * 2), _NEIGHBOURS, iterations=2)
        is_arm = cv2.norm(known.astir[window], cv2.NORM_INF, patch) and width_cells(patch) * cell_mm < WIDEST_ARM_MM
        if is_arm or cv2.countNonZero(cv2.min(patch, known.lost[window])) * cell_mm**2 > _MOST_OF_A_CARD_MM2:
            patches[window] |= patch
    return np.asarray(patches & undecided)
