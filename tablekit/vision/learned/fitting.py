"""Fits looks to a patch: the corners first, and then the light. `matcher` decides which is the card."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from tablekit.table.card import CardSpec, Role
from tablekit.table.frame import Array
from tablekit.vision.learned import covers
from tablekit.vision.learned.compare import compare, is_explained
from tablekit.vision.learned.comparison import LEAST_EVIDENCE, TOO_NOISY, Comparison
from tablekit.vision.learned.deck_looks import SHARED_PICTURE, DeckLooks
from tablekit.vision.learned.light import hard_shade
from tablekit.vision.learned.look import Look, aligned
from tablekit.vision.learned.marks import CloseUp
from tablekit.vision.learned.patch import CARD_CORNERS, HALF_TURN, Patch
from tablekit.vision.learned.ranking import Candidate, Ranked
from tablekit.vision.quads import mapped

_WORTH_RANKING, _WORTH_COMPARING = 0.3, 0.45  # correlations
_FAINTEST_IN_SHADOW, _FOR_A_SHADOW = 0.15, 0.05  # and the gain in one that shows there is a shadow
_SEARCHES_FOR_LIGHT = 2  # later fits start from the best light so far
_OUT_OF_TRUE_PX = 1.0
_MOST_TRIES = 5
_NEAR_RIVAL = 3.0  # times the distance of the best look: others this near are fitted too


@dataclass(frozen=True, eq=False)
class Match:
    """A look that has been fitted to a patch, and the card's corners in the picture."""

    spec: CardSpec
    candidate: Candidate
    patch: Patch
    warp: Array
    colour: Array  # as it was seen, in line with the look
    comparison: Comparison
    ranked: Ranked

    @cached_property
    def corners(self) -> Array:
        return self.patch.corners(self.warp)

    @cached_property
    def unlit(self) -> Array:
        """Its brightness, as it would be in even light."""
        light = self.comparison.light
        return np.asarray((light.ink + self.comparison.difference[..., 0]) * light.gains.mean())

    @cached_property
    def close_up(self) -> CloseUp:
        light = self.comparison.light
        shown = (self.visible * light.passed**2).astype(np.float32)
        ink = light.in_contrasts(self.patch.close_up(self.warp))
        shown, *shapes = (cv2.resize(each, None, fx=2, fy=2) for each in (shown, *light.shapes))
        return CloseUp(ink, shown, shapes, 2 * light.blur_px)

    @cached_property
    def evidence(self) -> float:
        """Against this being the card."""
        return self.comparison.evidence(np.True_)

    @cached_property
    def visible(self) -> Array:
        differs = cv2.dilate((self.comparison.excess > 1).astype(np.uint8), covers.FRINGE)
        return np.asarray((differs == 0) & (self.comparison.noise < TOO_NOISY))

    def as_rival(self, other: Candidate) -> Candidate:
        """Turned as it would be beside this look."""
        return Candidate(other.index, other.is_turned != self.candidate.is_turned)


def likeliest_fits(deck: DeckLooks, patch: Patch, first: Candidate) -> list[Match]:
    """Fits the likeliest looks, until one leaves nothing to explain or no other is near."""
    warp, is_a_guess = patch.warp, True
    tried: list[Candidate] = []
    fits: list[Match] = []
    candidate: Candidate | None = first
    while candidate and len(tried) < _MOST_TRIES:
        look, is_turned = deck.looks[candidate.index], candidate.is_turned
        upright, score, colour = _in_line(patch, warp @ HALF_TURN if is_turned else warp, look)
        if score < _WORTH_RANKING:
            break
        ranked = deck.ranking.closely(colour)
        own = next(distance for distance, each in ranked if each == (candidate.index, False))
        # A guess from a thumbnail is compared only if it proves the nearest.
        if not is_a_guess or own < 1.1 * ranked[0][0] + 0.002:
            tried.append(candidate)
            if score >= _WORTH_COMPARING or fits:
                fits.append(fitted(deck, patch, upright, candidate, ranked, fits))
                if fits[-1].evidence < LEAST_EVIDENCE or is_explained(fits[-1].comparison, fits[-1].colour):
                    break
                if fits[-1].spec.role is Role.FACE:
                    # The edge of a shadow may have counted for more in the ranking than the print.
                    ranked = deck.ranking.closely(fits[-1].comparison.relit(look))
        # A look that is not the card's may have pulled the corners out of true.
        warp = patch.warp if score < SHARED_PICTURE else upright @ HALF_TURN if is_turned else upright
        near = (each for distance, each in ranked if distance < _NEAR_RIVAL * ranked[0][0] + 0.02)
        others = (Candidate(each.index, each.is_turned != is_turned) for each in near)
        candidate, is_a_guess = next((each for each in others if each not in tried), None), False
    return fits


def fitted(
    deck: DeckLooks, patch: Patch, warp: Array, candidate: Candidate, ranked: Ranked, earlier: list[Match]
) -> Match:
    look = deck.looks[candidate.index]
    known = None
    if len(earlier) >= _SEARCHES_FOR_LIGHT:
        best = min(earlier, key=lambda fit: fit.comparison.against)
        known = best.comparison.light.moved(np.linalg.solve(best.warp, warp))
    comparison = compare(colour := patch.colour(warp), look, deck.hue_slack, known, not deck.has_fills)
    if (light := comparison.light).is_uneven and not known and not is_explained(comparison, colour):
        # A streak or the edge of a shadow may have pulled the corners out of true.
        relit = patch.relit(warp, 1 / light.passed, light.print - light.lit / light.passed)
        starts = warp, patch.warp @ HALF_TURN if candidate.is_turned else patch.warp
        truer, _ = max((aligned(relit, start, look) for start in starts), key=lambda pair: pair[1])
        if np.abs(mapped(CARD_CORNERS, np.linalg.solve(warp, truer)) - CARD_CORNERS).max() > _OUT_OF_TRUE_PX:
            moved = light.moved(np.linalg.solve(warp, truer))
            again = compare(patch.colour(truer), look, deck.hue_slack, moved, not deck.has_fills)
            if again.against < comparison.against:
                warp, colour, comparison = truer, patch.colour(truer), again
    return Match(deck.specs[candidate.index], candidate, patch, warp, colour, comparison, ranked)


def _in_line(patch: Patch, start: Array, look: Look) -> tuple[Array, float, Array]:
    """The best warp, the correlation there, and the colours to rank. A shadow's edge can drown the print."""
    warp, score = aligned(patch, start, look)
    if (
        _FAINTEST_IN_SHADOW < score < SHARED_PICTURE
        and (shade := hard_shade(patch.brightness(start), look)) is not None
    ):
        unshaded = patch.relit(start, 1 / shade, np.zeros_like(shade))
        truer, better = aligned(unshaded, start, look)
        if better > score + _FOR_A_SHADOW:
            gain = (unshaded.brightness(truer) + 1) / (patch.brightness(truer) + 1)
            return truer, better, patch.colour(truer) * gain[..., None]
    return warp, score, patch.colour(warp)
