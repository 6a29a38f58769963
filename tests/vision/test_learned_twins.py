"""Court cards that share a picture, and differ in two small pips."""

from functools import cache

import cv2
import numpy as np
import pytest

from tablekit.engine.script import Piece
from tablekit.geometry import Point
from tablekit.vision.learned.finder import Finder
from tablekit.vision.learned.patch import Picture, decoded
from testbed.designs import learned_deck, photo_of
from testbed.learned_scenes import SPECS, only

CLUBS, SPADES, HEARTS, DIAMONDS = QUEENS = (9, 10, 11, 12)
PLACES = [Point(80 * n - 120, 0) for n in range(4)]
WHOLE = [*SPECS[:20], SPECS[-1]]
PIPS_MM = (Point(-17, -17.7), Point(17, 17.7))


def deck():
    return learned_deck("corner marks", 20)


@cache
def whole_finder():
    return Finder.of(deck(), WHOLE)


def pixel(place):
    return tuple(round(each) for each in place.times(2.2).plus(Point(400, 150)))


def queens(seed=1, **optics):
    pieces = [Piece(f"ito/{n}", at) for n, at in zip(QUEENS, PLACES, strict=True)]
    return photo_of("corner marks", pieces, seed, size=(800, 300), tilt_deg=0, **optics)


def named(finder, colour):
    """The number that each queen is given, by her own."""
    matches = finder.in_photo(Picture(cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY), colour)).matches
    columns = np.array([pixel(at)[0] for at in PLACES])
    return {QUEENS[np.abs(columns - each.corners[:, 0].mean()).argmin()]: int(each.spec.id[4:]) for each in matches}


@pytest.mark.parametrize("optics", [{}, {"blur_px": 1.8}, {"motion_px": 5}, {"shadow": 0.7}, {"sleeves": 0.7}], ids=str)
def test_twins_are_each_given_their_own_name(optics):
    assert named(whole_finder(), queens(**optics)) == {n: n for n in QUEENS}


@pytest.mark.parametrize("blur_px", [2.4, 3])
def test_twins_too_blurred_to_tell_are_not_named_as_each_other(blur_px):
    names = named(whole_finder(), queens(blur_px=blur_px))
    assert list(names) == list(names.values())


@pytest.mark.parametrize("flaw", ["sheen", "speck", "soft"])
@pytest.mark.parametrize("number", [CLUBS, SPADES])
def test_a_flaw_in_the_photo_that_taught_a_card_does_not_give_it_its_twins_name(number, flaw):
    card = decoded(deck().pictures[f"ito/{number}"])
    tall, wide, _ = card.shape
    if flaw == "sheen":
        veil = 0.5 * np.exp(-((np.hypot(*np.ogrid[-tall / 2 : tall / 2, -wide / 2 : wide / 2]) / 30) ** 2))
        card = (card + (255 - card) * veil[..., None]).astype(np.uint8)
    elif flaw == "speck":
        cv2.circle(card, (wide // 2, tall // 3), 9, (30, 30, 30), -1)
    else:
        card = cv2.GaussianBlur(card, (0, 0), 2.5)
    flawed = deck().with_pictures({f"ito/{number}": cv2.imencode(".jpg", card)[1].tobytes()})
    finder = Finder.of(flawed, WHOLE)
    for colour in (queens(), queens(shadow=0.7), queens(sleeves=0.6)):
        names = named(finder, colour)
        assert list(names) == list(names.values())
        assert {HEARTS, DIAMONDS} <= set(names)


@pytest.mark.parametrize("pips", [PIPS_MM[:1], PIPS_MM[1:], PIPS_MM], ids=["upper", "lower", "both"])
@pytest.mark.parametrize("bgr", [(120, 156, 208), (44, 62, 98)], ids=["pale", "dark"])
def test_a_finger_on_a_pip_does_not_give_a_card_its_twins_name(pips, bgr):
    colour = queens()
    for at in PLACES[:2]:
        for pip in pips:
            cv2.line(colour, pixel(at.plus(pip)), pixel(at.plus(pip).plus(Point(pip.x, 0))), bgr, 18)
    names = named(whole_finder(), colour)
    assert list(names) == list(names.values())
    assert {HEARTS, DIAMONDS} <= set(names)
    assert len(pips) == 1 or not {CLUBS, SPADES} & set(names)


@pytest.mark.parametrize("unlearned", [CLUBS, SPADES])
def test_a_card_that_is_not_learned_is_not_taken_for_its_twin(unlearned):
    finder = Finder.of(only(deck(), [n for n in range(1, 21) if n != unlearned]), WHOLE)
    assert named(finder, queens()) == {n: n for n in QUEENS if n != unlearned}
