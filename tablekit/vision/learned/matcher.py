"""Decides which card of a learned deck a patch shows, if any."""

import cv2
import numpy as np

from tablekit.table.card import Role
from tablekit.table.frame import Array
from tablekit.vision.learned import covers
from tablekit.vision.learned.compare import in_light
from tablekit.vision.learned.comparison import LEAST_EVIDENCE, TOO_NOISY
from tablekit.vision.learned.deck_looks import MOST_TOLERANCE, DeckLooks
from tablekit.vision.learned.fitting import Match, fitted, likeliest_fits
from tablekit.vision.learned.look import aligned
from tablekit.vision.learned.patch import HALF_TURN, Patch, Picture
from tablekit.vision.learned.ranking import Candidate, nearest_others

__all__ = ["Match", "Matcher"]

_LEAST_LIKENESS = 0.75  # a correlation
_MOST_HEARINGS = 3
_BACK_IS_NEAR = 0.7  # of the best thumbnail's likeness
# In times the distance of the best look: which others must be ruled out.
_FAR_RIVAL, _FAR_RIVAL_IF_HIDDEN = 5.0, 12.0
_CLOSE_RIVAL = 1.5
_CLEARLY_WORSE = 0.25  # of the evidence between two looks
# How much of a card's print must show. The back has no number to get wrong.
_LEAST_SHOWN = {Role.FACE: 0.72, Role.BACK: 0.5}
_MOST_HIDDEN = 0.45
_FAR_NOISIER = 2.0
_IN_UNEVEN_LIGHT = 3.0  # times the usual tolerance
_BESIDE_GLARE = 2 * LEAST_EVIDENCE
_LEFT_BY_GLARE = 6 * LEAST_EVIDENCE
_MOST_RELIT, _TOWARDS_A_RIVAL = 4, 0.32
_AT_A_PIP = 0.8  # of the strangest mark that may show anywhere
_MOST_TAPER = 1.12  # between opposite sides of a card that lies on the table


class Matcher:
    """A card must fit its look wherever it shows, and must be told from each near rival where the two differ."""

    def __init__(self, deck: DeckLooks) -> None:
        self._deck = deck

    def identify(self, picture: Picture, corners: Array, rough: Array) -> Match | None:
        patch, best = Patch(picture, corners), int(rough.max(1).argmax())
        # A crystal can make a back's thumbnail more like some face's.
        backs = [n for n in self._deck.backs if n != best and rough[n].max() > _BACK_IS_NEAR * rough.max()]
        for index in (best, *backs):
            match = self.match(patch, Candidate(index, bool(rough[index].argmax())))
            if match and picture.holds(match.corners):
                return match
        return None

    def match(self, patch: Patch, first: Candidate) -> Match | None:
        if not (fits := likeliest_fits(self._deck, patch, first)):
            return None
        # A fit that finds far more noise than another has taken print for noise, which then excuses every difference.
        grain = min(fit.comparison.grain for fit in fits)
        fits = [fit for fit in fits if fit.comparison.grain < _FAR_NOISIER * (grain + 0.1)]
        best = min(fits, key=lambda fit: fit.comparison.against)
        for _ in range(_MOST_HEARINGS):
            if not self._shows_enough(best) or self._may_be_another(best):
                return None
            if not (rival := self._rival_left(best, [fit for fit in fits if fit.spec is not best.spec])):
                # A plain back is mostly its pale rim, which the gap between two cards can mimic if its outline is bent.
                is_doubtful = _is_bent(best.corners) if best.spec.role is Role.BACK else self._may_be_its_twin(best)
                return None if is_doubtful else best
            # The rival may be the card. If so, it will rule this one out.
            candidate, look = best.as_rival(rival), self._deck.looks[rival.index]
            if not (fit := next((fit for fit in fits if fit.candidate == candidate), None)):
                warp, _ = aligned(patch, best.warp @ HALF_TURN if rival.is_turned else best.warp, look)
                fits.append(
                    fit := fitted(
                        self._deck, patch, warp, candidate, self._deck.ranking.closely(patch.colour(warp)), fits
                    )
                )
            best = fit
        return None

    def _shows_enough(self, match: Match) -> bool:
        look, visible = self._deck.looks[match.candidate.index], match.visible
        light = match.comparison.light
        return (
            visible.mean() >= 1 - _MOST_HIDDEN
            and look.print_share(visible) >= _LEAST_SHOWN[match.spec.role]
            and look.likeness(match.unlit, visible * light.clear) >= _LEAST_LIKENESS
        )

    def _may_be_another(self, match: Match) -> bool:
        """Whether a face differs where faces do, in a way that nothing lying on it explains.

        While some cards are not learned, only a crystal will do: a finger might hide all that tells one of them apart.
        """
        deck, comparison = self._deck, match.comparison
        if match.spec.role is Role.BACK:
            # Fitted glare can turn one square of a cloth into a plain back, but leaves most of it unexplained.
            return comparison.light.has_glare and comparison.evidence(~_under_a_cover(match)) > MOST_TOLERANCE
        most_left = max(_LEFT_BY_GLARE, deck.tolerance)
        if comparison.light.has_glare and comparison.evidence_in_grey(~_under_a_cover(match)) > most_left:
            return True  # bands of light can make a stranger's print look like this card's, but never all of it
        if not deck.is_whole and (
            (deck.varied & (comparison.noise >= TOO_NOISY)).any() or self._has_strange_mark(match)
        ):
            return True
        if comparison.evidence(deck.varied) < LEAST_EVIDENCE:
            return False
        bare = deck.varied & ~covers.crystal(comparison, match.colour)
        if not deck.is_whole:
            # A streak may have been fitted to most of what tells this card from one that is not learned.
            tolerance = min(deck.tolerance, _BESIDE_GLARE) if comparison.light.has_glare else deck.tolerance
            return comparison.evidence(bare) > tolerance
        if comparison.light.is_uneven and comparison.evidence(bare) < min(
            _IN_UNEVEN_LIGHT * deck.tolerance, MOST_TOLERANCE
        ):
            return False
        # The edge of a shadow leaves a line that runs to the rim. Another card's print leaves an island.
        at_rim = covers.from_the_rim(comparison)
        return (
            comparison.evidence(bare & ~at_rim) > deck.tolerance
            or comparison.evidence(bare & ~(at_rim & covers.solid(comparison))) > MOST_TOLERANCE
        )

    def _has_strange_mark(self, match: Match) -> bool:
        """A close-up shows what is too small to count as evidence, and what uneven light has excused."""
        deck, index, comparison = self._deck, match.candidate.index, match.comparison
        if not (comparison.light.has_glare or deck.has_slight_rival(index)):
            return False
        if match.evidence >= LEAST_EVIDENCE and covers.crystal(comparison, match.colour).any():
            return False
        return match.close_up.strangest_mark(deck.close_up(index)) > deck.strangest_mark

    def _may_be_its_twin(self, match: Match) -> bool:
        """A flaw in the photo that taught a twin can keep it from being a rival, so the pips must be the card's own."""
        deck, index = self._deck, match.candidate.index
        if not deck.pips:
            return False
        # What differs is not left out as hidden, since it may be the twin's pip.
        seen = match.close_up._replace(shown=cv2.resize(match.comparison.light.passed**2, None, fx=2, fy=2))
        is_strange = seen.misfit_at(deck.pips, deck.close_up(index)) > _AT_A_PIP * deck.strangest_mark
        return is_strange and deck.has_slight_rival(index)

    def _rival_behind_the_light(self, match: Match) -> Candidate | None:
        """Fitted light can paint a stroke or rub one out. So rivals are heard again in light too broad for that."""
        deck, index = self._deck, match.candidate.index
        if match.spec.role is Role.BACK or not match.comparison.light.is_uneven:
            return None
        look = deck.looks[index]
        plain = in_light(match.colour, look, deck.hue_slack, match.comparison.light.broadened())
        for rival in nearest_others(deck.ranking.closely(plain.relit(look), match.visible), index)[:_MOST_RELIT]:
            difference = deck.difference(index, rival)
            # A pip is judged in close-up, and a hue is not changed by this.
            if (
                not (difference.is_in_small_marks or difference.needs_hue)
                and difference.share_in(plain) > _TOWARDS_A_RIVAL
            ):
                return rival
        return None

    def _rival_left(self, match: Match, others: list[Match]) -> Candidate | None:
        """The nearest that cannot be ruled out."""
        deck, index, visible = self._deck, match.candidate.index, match.visible
        look, tried = deck.looks[index], {match.as_rival(other.candidate): other for other in others}
        rivals = [*nearest_others(match.ranked, index, _FAR_RIVAL)[:3], *tried]
        is_hidden = match.evidence >= LEAST_EVIDENCE or visible.mean() < 0.98
        if match.spec.role is Role.FACE and (is_hidden or match.comparison.light.is_uneven):
            for rival, other in tried.items():
                difference = deck.difference(index, rival)
                least_gap = _CLEARLY_WORSE * min(difference.evidence, match.evidence)
                if not difference.marks and other.comparison.against - match.comparison.against < least_gap:
                    return rival
            # A streak or a shadow may have kept the true card out of the first ranking.
            ranked = deck.ranking.closely(match.comparison.relit(look), visible)
            # Light that was fitted to this look flatters it, so it must win clearly over one that led before.
            if (
                match.ranked[0][1] in nearest_others(ranked, index, _CLOSE_RIVAL)
                and not deck.difference(index, match.ranked[0][1]).marks
            ):
                return match.ranked[0][1]
            if near := nearest_others(ranked, index, _FAR_RIVAL_IF_HIDDEN if is_hidden else _FAR_RIVAL)[:6]:
                if deck.own_share(index, visible) < _LEAST_SHOWN[Role.FACE]:
                    return near[0]
                rivals = near + rivals + deck.rivals(index)
        for rival in dict.fromkeys(rivals):
            if not deck.difference(index, rival).rules_out_rival(
                look, match.comparison, visible, lambda: match.close_up
            ):
                return rival
        return self._rival_behind_the_light(match)


def _under_a_cover(match: Match) -> Array:
    comparison = match.comparison
    return np.asarray(
        covers.crystal(comparison, match.colour) | (covers.from_the_rim(comparison) & covers.solid(comparison))
    )


def _is_bent(corners: Array) -> bool:
    sides = np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1)
    return bool((sides > _MOST_TAPER * np.roll(sides, 2)).any())
