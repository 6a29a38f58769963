"""Reads the cards in one picture: find, straighten, match, and ask again where unsure."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress

import cv2
import numpy as np

from tablekit.geometry import Point
from tablekit.table.card import CardSpec, Role
from tablekit.table.frame import Array
from tablekit.vision.codes import zbar_check
from tablekit.vision.codes.align import aligned
from tablekit.vision.codes.codebook import MODULE_CENTRES, SIDE, Codebook, Guess
from tablekit.vision.codes.corner_reader import Corner, CornerReader
from tablekit.vision.codes.ink import noise_level
from tablekit.vision.codes.locate import Outlines, reduced
from tablekit.vision.codes.straighten import busy_inside, fit_frames, with_a_side_moved
from tablekit.vision.quads import homographies, is_mirrored, middles, mirrored, sample, sides_px, within
from tablekit.vision.sighting import Sighting

Box = tuple[int, int, int, int]  # left, top, right, bottom

_SURE_SCORE = 0.88
_LEAST_SCORE = 0.8
_WORTH_ANOTHER_LOOK = 0.33
_WORTH_MIRRORING = 0.5  # above what any code scores by chance
_LEAST_FRAME = (0.3, 0.4)  # the share that must be found, at the first fit and at the second
_SAME_CARD = 0.7
_WELL_INSIDE_MM = 13
_COARSE_FIRST_PX = 200_000
_CARD_RADII = 4  # no card reaches further from its code, in radii of its frame
_RADIUS_TO_SIDE = 0.76
_SAME_CARD_SIDES = _SAME_CARD * _RADIUS_TO_SIDE
_SIZES_AS_SHARES = (0.65, 1.5)
_CLEARLY_A_FRAME = 0.55
# How much of a code must show. The back has no number to get wrong, and may lie under a crystal.
_SHARES = (0.85, 0.7)
_BACK_SHARES = (*_SHARES, 0.55)
# Four places in each module, whose mean has less noise than its centre alone.
_OVER_MODULES = np.hstack(
    [MODULE_CENTRES + np.array([[x], [y], [0]], np.float32) for x in (-0.2, 0.2) for y in (-0.2, 0.2)]
)
_TURNED_CORNERS = [np.roll(np.arange(4), -turns) for turns in range(4)]


@dataclass
class Reading:
    """The cards found in one picture, and the frames that could not be read."""

    sightings: list[Sighting] = field(default_factory=list)
    unread: list[Array] = field(default_factory=list)  # frames whose code matched nothing
    corners: list[Corner] = field(default_factory=list)  # every corner code that a photo shows

    def circles(self) -> Array:
        """A circle through the corners of each frame that was read, a little widened."""
        return np.array([_circle(seen) for seen in self.sightings], np.float32).reshape(-1, 3)

    def has_a_code_at(self, place: Point) -> bool:
        return any(math.dist(place, seen.code_centre) < _SAME_CARD_SIDES * seen.side_px for seen in self.sightings)

    def could_be_mirrored(self) -> bool:
        return all(is_mirrored(seen.quad[None])[0] for seen in self.sightings)

    def is_free(self, quads: Array) -> Array:
        """Which quads lie on no card read so far."""
        if not self.sightings or not len(quads):
            return np.ones(len(quads), bool)
        return np.asarray(~within(middles(quads), self.circles(), _SAME_CARD).any(1))

    def could_be_another(self, quads: Array) -> Array:
        """Which quads are free, and of a size with the nearest card. A card's art and its edge look like frames too."""
        if not self.sightings or not len(quads):
            return np.ones(len(quads), bool)
        own, read = _circles(quads), self.circles()
        apart_px = np.hypot(own[:, 0, None] - read[:, 0], own[:, 1, None] - read[:, 1])
        shares = own[:, 2] / read[apart_px.argmin(1), 2]
        could = (shares > _SIZES_AS_SHARES[0]) & (shares < _SIZES_AS_SHARES[1])
        could &= (apart_px >= _SAME_CARD * read[:, 2]).all(1)
        is_near = (apart_px < _CARD_RADII * read[:, 2]) & could[:, None]
        for quad, card in zip(*(each.tolist() for each in is_near.nonzero()), strict=True):
            if could[quad] and _is_art(own[quad, :2], self.sightings[card]):
                could[quad] = False
        return np.asarray(could)

    def merge_unread(self) -> None:
        if self.unread:
            unread = np.array(self.unread)
            unread = unread[self.could_be_another(unread)]
            merged = (unread[index] for index in _one_each(unread, np.argsort(-sides_px(unread)).tolist()))
            # What lies round a code that was read is that card's own edge.
            self.unread = [quad for quad in merged if not any(holds(quad, seen.code_centre) for seen in self.sightings)]


def holds(quad: Array, point: Point) -> bool:
    return cv2.pointPolygonTest(quad.astype(np.float32), point, measureDist=False) > 0


class CardReader:
    """Reads any card of the decks that it is given."""

    def __init__(self, specs: Sequence[CardSpec]) -> None:
        zbar_check.decoder()
        self._book = Codebook(specs)

    @cached_property
    def corners(self) -> CornerReader:
        """Made when a photo first needs it. The table's camera is too far away for corner codes."""
        return CornerReader(self._book.specs)

    def read(
        self, grey: Array, box: Box | None = None, shrink: int = 2, known: Sequence[Sighting] = (), black: int = 0
    ) -> Reading:
        """Looks for frames in `box` only, in a copy reduced by `shrink`. Codes are read at full size.

        Cards that are `known` to be there are left out. `black` is the picture's level of black.
        """
        left, top, right, bottom = box = box or (0, 0, grey.shape[1], grey.shape[0])
        part, origin = grey[top:bottom, left:right], Point(left, top)
        if min(part.shape) < 2 * shrink:
            return Reading()
        small, noise = reduced(part, shrink), noise_level(part)
        if black:
            small = cv2.addWeighted(small, 1, small, 0, -black)
        known = [
            seen for seen in known if any(left <= x <= right and top <= y <= bottom for x, y in seen.quad.tolist())
        ]
        reading = Reading(list(known))
        if not known and small.size > _COARSE_FIRST_PX:
            # Most cards show at half the size, for a quarter of the work. Their print need not be traced again.
            self.read_the_plain(grey, Outlines(reduced(small, 2), 2 * shrink, None, (), origin), reading)
        self.read_outlines(grey, Outlines(small, shrink, noise, reading.sightings, origin), reading)
        del reading.sightings[: len(known)]
        return reading

    def read_the_plain(self, grey: Array, outlines: Outlines, reading: Reading) -> None:
        """Adds to `reading` only the cards that need no second look."""
        whole = outlines.whole_frames()
        self._read_quads(grey, whole[reading.is_free(whole)], reading, closely=False)

    def read_outlines(self, grey: Array, outlines: Outlines, reading: Reading) -> None:
        """Adds to `reading` the cards that it lacks."""
        # A card that is held up may be of any size, so a whole frame need not be like those that are known.
        whole = outlines.whole_frames()
        self._read_quads(grey, whole[reading.is_free(whole)], reading)
        broken = outlines.broken_frames(reading.sightings)
        self._read_quads(grey, broken[reading.could_be_another(broken)], reading)
        reading.merge_unread()

    def read_at(self, grey: Array, quads: Array, closely: bool) -> Reading:
        """Reads where cards are expected, with no search. Unless `closely`, only a plain view counts."""
        reading = Reading()
        self._read_quads(grey, quads, reading, closely, may_be_mirrored=False)
        return reading

    def _read_quads(
        self, grey: Array, quads: Array, reading: Reading, closely: bool = True, may_be_mirrored: bool = True
    ) -> None:
        if len(quads):
            quads = quads[busy_inside(grey, quads)]
        # A rough quad may need a second fit, from where the first has left it.
        for least_frame in _LEAST_FRAME:
            if not len(quads):
                return
            quads, framed = fit_frames(grey, quads)
            quads, framed = quads[framed > least_frame], framed[framed > least_frame]
            if not len(quads):
                return
            guesses = self._book.guess(_modules(grey, quads))
            unsure = self._take_the_sure(quads, guesses, reading)
            # If any card was read as it lies, the picture is not mirrored, and a mirrored card is a reflection.
            if may_be_mirrored and len(unsure) == len(quads) and reading.could_be_mirrored():
                self._turn_round(grey, quads, guesses)
                unsure = self._take_the_sure(quads, guesses, reading)
            if not closely or not unsure:
                return
            unsure = list(compress(unsure, reading.could_be_another(quads[unsure])))
            quads, framed, guesses = quads[unsure], framed[unsure], [guesses[index] for index in unsure]

        for index in _one_each(quads, range(len(quads))):
            quad, guess, share = quads[index], guesses[index], framed[index]
            is_promising = guess.score > _WORTH_ANOTHER_LOOK or share > _CLEARLY_A_FRAME
            if is_promising and reading.is_free(quad[None])[0] and (sighting := self._look_closer(grey, quad)):
                reading.sightings.append(sighting)
            elif share > _CLEARLY_A_FRAME:
                reading.unread.append(quad)

    def _take_the_sure(self, quads: Array, guesses: list[Guess], reading: Reading) -> list[int]:
        """Adds them to the reading, and returns the places of the others, the likeliest first."""
        unsure = []
        for index, guess in sorted(enumerate(guesses), key=lambda pair: -pair[1].score):
            if not _is_clear(guess, _SURE_SCORE):
                unsure.append(index)
                continue
            seen = Sighting(self._book.specs[guess.card], _upright(quads[index], guess))
            # Several quads may have been fitted to one frame.
            if not reading.has_a_code_at(seen.code_centre):
                reading.sightings.append(seen)
        return unsure

    def _turn_round(self, grey: Array, quads: Array, guesses: list[Guess]) -> None:
        """A webcam may mirror. Each quad is turned round in place, if it fits a code better so."""
        turned = mirrored(quads)
        for index, other in enumerate(self._book.guess(_modules(grey, turned))):
            if other.score > max(guesses[index].score, _WORTH_MIRRORING):
                quads[index] = turned[index]
                guesses[index] = replace(other, rival=max(other.rival, guesses[index].score))

    def _look_closer(self, grey: Array, quad: Array) -> Sighting | None:
        quads = with_a_side_moved(quad)
        tries = zip(quads, self._book.guess(_modules(grey, quads)), strict=True)
        quad, guess = max(tries, key=lambda pair: pair[1].score)
        if guess.score < _WORTH_ANOTHER_LOOK:
            return None
        quad = aligned(grey, _upright(quad, guess), self._book.look(guess))
        samples = sample(grey, homographies(quad[None]), _OVER_MODULES).reshape(1, -1, SIDE, SIDE).mean(1)
        (guess,) = self._book.guess(samples)
        if guess.turns or guess.score < _WORTH_ANOTHER_LOOK:
            return None
        spec = self._book.specs[guess.card]
        clear = _is_clear(guess, _LEAST_SCORE)
        for share in _BACK_SHARES if spec.role is Role.BACK else _SHARES:
            if not clear:
                partly = self._book.guess_partly(samples[0], guess, share)
                clear = partly.card == guess.card and _is_clear(partly, _SURE_SCORE)
        if not clear and guess.score < 0.5:
            return None
        text = zbar_check.decoded(grey, quad)
        return Sighting(spec, quad) if text == spec.code_text or (clear and text is None) else None


def box_holds(box: Box, pixels: Array) -> bool:
    left, top, right, bottom = box
    return all(left <= x <= right and top <= y <= bottom for x, y in pixels.tolist())


def _modules(grey: Array, quads: Array) -> Array:
    return sample(grey, homographies(quads), MODULE_CENTRES).reshape(-1, SIDE, SIDE)


def _is_clear(guess: Guess, least_score: float) -> bool:
    """A good fit, with under a third of the misfit of any other card."""
    return guess.score >= least_score and 1 - guess.score <= 0.3 * (1 - guess.rival)


def _upright(quad: Array, guess: Guess) -> Array:
    return np.asarray(quad.take(_TURNED_CORNERS[guess.turns], axis=0))


def _circles(quads: Array) -> Array:
    return np.concatenate([middles(quads), _RADIUS_TO_SIDE * sides_px(quads)[:, None]], axis=1)


def _circle(seen: Sighting) -> tuple[float, float, float]:
    return *seen.code_centre, _RADIUS_TO_SIDE * seen.side_px


def _is_art(place_px: Array, seen: Sighting) -> bool:
    """Whether a place lies well inside a card that was read. A card on top of it there would have hidden its code."""
    x_mm, y_mm = seen.place_mm(*place_px.tolist())
    return max(abs(x_mm) - seen.spec.width_mm / 2, abs(y_mm) - seen.spec.height_mm / 2) < -_WELL_INSIDE_MM


def _one_each(quads: Array, ranked: Sequence[int]) -> list[int]:
    """The first of `ranked` at each place: several quads may have been fitted to one frame."""
    if len(ranked) < 2:
        return list(ranked)
    circles = _circles(quads[list(ranked)])
    repeats = np.asarray(np.tril(within(circles, circles, _SAME_CARD), -1).any(1))
    return [index for index, is_repeat in zip(ranked, repeats.tolist(), strict=True) if not is_repeat]
