"""What thin paper gives away of an ito card that lies face down. See docs/printing.md."""

import cv2
import numpy as np

from tablekit.decks.ito.deck import DECK
from tablekit.printing.raster import picture_of
from tablekit.ui.catalogues import language

PX_PER_MM = 2
SHOWS_THROUGH = 0.15  # of the face's ink, as on copier paper
PATCH_MM = 10  # the eye compares the tones of patches about this size
JUST_NOTICED = 0.01  # of the paper's white
LOOKS = 20


def reflectance(item):
    return np.asarray(picture_of(item, PX_PER_MM * 25.4, language(), finest_dpi=127), np.float32) / 255


def tones(deck):
    back = reflectance(deck.prints["ito/back"])
    for number in range(1, 101):
        seen = back * (1 - SHOWS_THROUGH * (1 - reflectance(deck.prints[f"ito/{number}"])[:, ::-1]))
        yield cv2.resize(seen, (44 // PATCH_MM, 63 // PATCH_MM), interpolation=cv2.INTER_AREA).ravel()


def share_told(deck):
    """How often a player who has studied the other 99 backs tells the lower half of the deck from the upper."""
    cards, is_high = np.array(list(tones(deck))), np.arange(100) >= 50
    glances = cards + np.random.default_rng(0).normal(0, JUST_NOTICED, (LOOKS, *cards.shape))
    right = []
    for card in range(100):
        low, high = (cards[(is_high == side) & (np.arange(100) != card)].mean(0) for side in (False, True))
        right.append(((glances[:, card] - (low + high) / 2) @ (high - low) > 0) == is_high[card])
    return np.mean(right)


def test_show_through_tells_low_from_high_in_the_first_edition_and_not_in_the_second():
    first, second = map(share_told, DECK.editions)
    print(first, second)
    assert first > 0.7
    assert second < 0.57


def test_only_the_numeral_and_the_code_differ_between_faces():
    faces = np.array([reflectance(DECK.prints[f"ito/{number}"]) for number in (1, 18, 50, 77, 100)])
    varies = np.ptp(faces, axis=0).max(2) > 0.02
    varies[: 21 * PX_PER_MM] = False
    varies[27 * PX_PER_MM : 55 * PX_PER_MM, 8 * PX_PER_MM : -8 * PX_PER_MM] = False
    assert not varies.any()
