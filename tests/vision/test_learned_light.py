"""Learned cards in hard shadows and in sleeves, and seen at a slant."""

import cv2
import numpy as np
import pytest

from tablekit.engine.script import Piece
from tablekit.geometry import Point
from tablekit.sim.optics import Optics
from tablekit.vision.learned.finder import Finder
from tablekit.vision.learned.fitting import fitted
from tablekit.vision.learned.patch import Picture
from tablekit.vision.learned.ranking import Candidate
from testbed.designs import DESIGNS, learned_deck, photo_of
from testbed.learned_scenes import SPECS, tally

PIECES = [
    Piece(f"ito/{n}", Point(90 * (i % 3) - 90, 90 * (i // 3) - 45), 47 * i, i < 5)
    for i, n in enumerate((6, 9, 13, 16, 18, 1))
]
VIEW = {"size": (700, 500), "tilt_deg": 0, "tilt_towards_deg": 0}


def right_and_wrong(design, colour, view=VIEW, highest=20):
    finder = Finder.of(learned_deck(design, highest), [*SPECS[:highest], SPECS[-1]])
    middles = Optics(**view).project(np.array([each.at for each in PIECES]))
    truth = [(each.id if each.face_up else "ito/back", *at) for each, at in zip(PIECES, middles, strict=True)]
    return tally(finder.in_photo(Picture(cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY), colour)).matches, truth)[1:].tolist()


def in_hard_shadows(colour):
    """An edge crosses every card."""
    shade = np.zeros(colour.shape[:2], np.float32)
    cv2.line(shade, (0, 235), (700, 265), 0.7, 198)
    return (colour * (1 - cv2.GaussianBlur(shade, (0, 0), 2.2))[..., None]).astype(np.uint8)


@pytest.mark.parametrize("design", DESIGNS)
def test_cards_are_read_under_the_edge_of_a_hard_shadow(design):
    assert right_and_wrong(design, in_hard_shadows(photo_of(design, PIECES, **VIEW))) == [6, 0]


@pytest.mark.parametrize("design", DESIGNS)
def test_cards_are_read_in_sleeves_with_a_streak_of_glare(design):
    assert right_and_wrong(design, photo_of(design, PIECES, sleeves=0.7, **VIEW)) == [6, 0]


def test_cards_are_read_in_sleeves_under_the_edge_of_a_hard_shadow():
    """Glare pales a coloured card. It takes thirty faces to know that a deck can be told apart in grey."""
    colour = in_hard_shadows(photo_of("pictures", PIECES, sleeves=0.7, **VIEW))
    assert right_and_wrong("pictures", colour, highest=40) == [6, 0]


def test_cards_are_read_in_a_photo_taken_at_a_steep_slant():
    view = {**VIEW, "tilt_deg": 50}
    assert right_and_wrong("plain", photo_of("plain", PIECES, **view), view) == [6, 0]


@pytest.mark.parametrize(("shown", "painted"), [(18, 16), (18, 13), (8, 3)])
def test_light_that_could_paint_a_stroke_does_not_make_one_card_another(shown, painted):
    finder = Finder.of(learned_deck("plain", 20), [*SPECS[:20], SPECS[-1]])
    colour = in_hard_shadows(photo_of("plain", [Piece(f"ito/{shown}", Point(0, 45))], sleeves=0.7, **VIEW))
    (true,) = finder.in_photo(Picture(cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY), colour)).matches
    guess = Candidate(painted - 1, true.candidate.is_turned)
    flattered = fitted(finder.deck, true.patch, true.warp, guess, true.ranked, [])
    assert true.spec.id == f"ito/{shown}"
    assert finder.matcher._rival_behind_the_light(flattered).index == shown - 1
