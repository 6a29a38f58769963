"""Why a photo of a hand may not show every card, so that its holder can take a better one."""

from collections import Counter
from collections.abc import Sequence

import cv2
import numpy as np

from tablekit.table.card import TARGET_MODULES
from tablekit.table.frame import Array
from tablekit.table.hand import Flaw
from tablekit.table.table import Cause
from tablekit.vision.codes.reader import Reading
from tablekit.vision.codes.unread_cause import cause_of
from tablekit.vision.photo.hand_layout import HandLayout, nearness
from tablekit.vision.quads import homographies, lattice, sample, sides_px
from tablekit.vision.sighting import Sighting

_JUDGED_AT_PX = 640
_DARK_BELOW = 50
_LEAST_SLOPE = 1.5  # grey levels a pixel; a bare table has less
_BLURRED_BELOW, _SMEARED_BELOW = 2.4, 1.9
_CORNERS_NEED_PX_PER_MM = 1.5
_WASHED_OUT, _WASHED_OUT_SHARE = 250, 0.02
# The square in three corners of a QR code: a dark middle, in a light ring, in a dark ring.
_FINDER_MODULES = 7
_FINDER_PLACES = lattice(np.arange(-2, 3) * TARGET_MODULES / _FINDER_MODULES)
_IS_LIGHT_RING = np.abs(_FINDER_PLACES[:2]).max(0) == np.abs(_FINDER_PLACES[:2]).max()
_AS_LARGE = 0.6
_OF_CAUSE = {
    Cause.OUT_OF_FOCUS: Flaw.BLURRED,
    Cause.GLARE: Flaw.GLARE,
    Cause.TOO_FAR: Flaw.TOO_FAR,
    Cause.COVERED: Flaw.COVERED,
    Cause.FOREIGN: Flaw.FOREIGN,
}


def flaw_of(grey: Array, reading: Reading, layout: HandLayout) -> Flaw | None:
    """The likeliest reason, supposing that a card was missed. None if the photo shows nothing amiss."""
    cards = layout.cards
    is_dark, is_blurred = _exposure_and_focus(grey)
    if is_dark:
        return Flaw.DARK
    whole = [card for card in cards if not card.corner]
    if not reading.corners and (is_blurred or _are_out_of_focus(grey, whole)):
        return Flaw.BLURRED
    if any(_is_at_the_edge(grey, card) for card in cards):
        return Flaw.CUT_OFF
    if cards and max(map(nearness, cards)) < _CORNERS_NEED_PX_PER_MM:
        return Flaw.TOO_FAR
    if cards and _has_glare(grey, cards):
        return Flaw.GLARE
    causes = Counter(_flaws_of_unread(grey, reading.unread))
    with_corners = {corner.spec for corner in reading.corners}
    lacks_corners = all(card.spec.corner_codes and card.spec not in with_corners for card in cards)
    if len(cards) == 1 and lacks_corners and Flaw.BLURRED not in causes:
        return Flaw.NO_CORNER_CODES
    return causes.most_common(1)[0][0] if causes else None


def _flaws_of_unread(grey: Array, unread: Sequence[Array]) -> list[Flaw]:
    """Of the nearest codes only, since a card that is not read also offers the small squares in its art."""
    sized = [(quad, float(sides_px(quad[None])[0]), _is_finder(grey, quad)) for quad in unread]
    frames_px = [side * TARGET_MODULES / _FINDER_MODULES if is_finder else side for _, side, is_finder in sized]
    near = [each for each, size in zip(sized, frames_px, strict=True) if size > _AS_LARGE * max(frames_px)]
    if frames := [quad for quad, _, is_finder in near if not is_finder]:
        return [Flaw.CUT_OFF if _runs_off(grey, quad) else _OF_CAUSE[cause_of(grey, quad)] for quad in frames]
    # A code shows and its frame does not, so something lies on that, or it runs off the picture.
    to_edge = [(min(*quad.mean(0), *(grey.shape[::-1] - quad.mean(0))), side) for quad, side, _ in near]
    return [Flaw.CUT_OFF if gap < 3 * side else Flaw.COVERED for gap, side in to_edge]


def _is_finder(grey: Array, quad: Array) -> bool:
    levels = sample(grey, homographies(quad[None]), _FINDER_PLACES)[0]
    return bool(np.percentile(levels[_IS_LIGHT_RING], 15) > 1.5 * levels[~_IS_LIGHT_RING].max())


def _exposure_and_focus(grey: Array) -> tuple[bool, bool]:
    """Whether it is dark, and whether it has edges but no sharp one, as when the phone moved."""
    share = _JUDGED_AT_PX / max(grey.shape)
    size = [max(2, round(side * min(1, share))) for side in grey.shape[::-1]]
    small = cv2.resize(grey, size, interpolation=cv2.INTER_AREA).astype(np.float32)
    fine, coarse = (_steepest(cv2.blur(small, (side, side))) for side in (3, 9))
    # Smoothing flattens a sharp edge to a third of its slope, and a blurred one much less.
    is_soft = fine.max() < _BLURRED_BELOW * coarse.max() and coarse.min() > _LEAST_SLOPE
    # A moving phone blurs one way only.
    is_smeared = ((fine < _SMEARED_BELOW * coarse) & (coarse > 4 * _LEAST_SLOPE)).any()
    return bool(np.percentile(small, 99) < _DARK_BELOW), bool(is_soft or is_smeared)


def _steepest(grey: Array) -> Array:
    """The slope of its steepest edges, across, down and along both diagonals."""
    here, right, below, beyond = grey[:-1, :-1], grey[:-1, 1:], grey[1:, :-1], grey[1:, 1:]
    pairs = ((here, right), (here, below), (here, beyond), (right, below))
    return np.array([np.percentile(np.abs(first - second)[::2, ::2], 99.9) for first, second in pairs])


def _are_out_of_focus(grey: Array, cards: Sequence[Sighting]) -> bool:
    return any(cause_of(grey, card.quad) is Cause.OUT_OF_FOCUS for card in cards)


def _is_at_the_edge(grey: Array, card: Sighting) -> bool:
    """Its top corners count, since the wrist's end of a fan may be out of the picture and lose nothing."""
    return _runs_off(grey, card.outline(margin_mm=4)[:2])


def _runs_off(grey: Array, pixels: Array) -> bool:
    return bool((pixels < 0).any() or (pixels > grey.shape[::-1]).any())


def _has_glare(grey: Array, cards: Sequence[Sighting]) -> bool:
    """A patch of the hand is washed out, and it is not merely that all the paper is."""
    step = max(1, max(grey.shape) // _JUDGED_AT_PX)
    small = grey[::step, ::step]
    hand = np.zeros(small.shape, np.uint8)
    cv2.fillConvexPoly(hand, cv2.convexHull(np.vstack([card.corners for card in cards]).astype(np.int32) // step), 1)
    # Wider than any white that is printed on a card.
    wide = np.ones((round(9 * nearness(cards[0]) / step) + 1,) * 2, np.uint8)
    is_white = (small >= _WASHED_OUT).view(np.uint8)
    patches = cv2.morphologyEx(is_white, cv2.MORPH_OPEN, wide) * hand
    return bool(patches.sum() > max(_WASHED_OUT_SHARE * hand.sum(), 0.6 * (is_white & hand).sum()))
