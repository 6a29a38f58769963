from functools import cache

import cv2
import numpy as np
import pytest

from tablekit.decks.ito.specs import SPECS as ALL_SPECS
from tablekit.devices.camera import frame_of
from tablekit.engine.script import Piece
from tablekit.errors import BadInputError
from tablekit.geometry import Point
from tablekit.table.learned_deck import LearnedDeck
from tablekit.table.table import Cause
from tablekit.vision.learned.finder import Finder
from tablekit.vision.learned.learn import batch_in, pictures_of
from tablekit.vision.learned.patch import Picture
from tablekit.vision.watcher import Watcher
from testbed import foreign
from testbed.designs import DESIGNS, laid_out, learned_deck, photo_of
from testbed.learned_scenes import CONDITIONS, SPECS, only, scene

TILE = Piece("ito/zero-a", Point(-150, 0))


def picture_of(colour):
    return Picture(cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY), colour)


@cache
def finder(design):
    return Finder.of(learned_deck(design, 20), SPECS)


def read(finder, colour):
    return sorted(match.spec.id for match in finder.in_photo(picture_of(colour)).matches)


def scattered(numbers):
    return [Piece(f"ito/{n}", Point(90 * (i % 4) - 135, 95 * (i // 4) - 95), 47 * i) for i, n in enumerate(numbers)]


@pytest.mark.parametrize(
    ("design", "optics"),
    [
        ("plain", {"surface": "white", "noise": 8}),
        ("same picture", {"surface": "checked", "tilt_deg": 15, "is_mirrored": True}),
        ("pictures", {"surface": "newsprint", "jpeg_quality": 60}),
        ("dark", {"surface": "black", "blur_px": 1.5}),
    ],
)
def test_learned_cards_are_read_at_any_turn_and_their_unlearned_neighbours_are_not_taken_for_them(design, optics):
    pieces = [*scattered([6, 9, 1, 11, 16, 18, 13, 31, 66, 81, 28]), Piece("ito/2", Point(135, 95), 10, False, "green")]
    wanted = sorted(f"ito/{n}" for n in (6, 9, 1, 11, 16, 18, 13, "back"))
    matches = finder(design).in_photo(picture_of(photo_of(design, pieces, 1, **optics))).matches
    by_numeral = [match.spec.id for match in matches if match.spec not in finder(design).deck.specs]
    assert sorted(match.spec.id for match in matches) == sorted(wanted + by_numeral)
    assert set(by_numeral) <= {f"ito/{n}" for n in (31, 66, 81, 28)}


def test_touching_cards_are_read_where_no_edge_shows_at_all():
    colour = photo_of("plain", [Piece(f"ito/{n}", Point(44 * n - 650, 0)) for n in (14, 15, 16)], surface="white")
    grey = cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)
    is_print = cv2.dilate((grey < 90).astype(np.uint8), np.ones((9, 9), np.uint8)) > 0
    colour[~is_print] = np.median(colour[is_print & (grey > 170)], axis=0)
    assert read(finder("plain"), colour) == ["ito/14", "ito/15", "ito/16"]


def test_another_deck_and_other_things_are_no_cards():
    for design in (each for each in DESIGNS if each != "plain"):
        assert read(finder("plain"), photo_of(design, scattered(range(1, 13)))) == []
    things = foreign.scene("tests", 2)[0].grey[:700, :1000]
    assert read(finder("plain"), cv2.cvtColor(things, cv2.COLOR_GRAY2BGR)) == []


@pytest.mark.parametrize("is_whole", [True, False])
def test_a_card_is_unknown_while_a_finger_hides_what_tells_it_from_another(is_whole):
    deck = only(learned_deck("same picture", 20), range(1, 21))
    colour = photo_of("same picture", [Piece("ito/17", Point(0, 0)), Piece("ito/12", Point(80, 0))], tilt_deg=0)
    cv2.line(colour, (514, 404), (600, 330), (120, 156, 208), 28)
    assert read(Finder.of(deck, [*SPECS[:20], SPECS[-1]] if is_whole else SPECS), colour) == ["ito/12"]


@pytest.mark.parametrize("number", [10, 12, 14, 17, 19, 20])
def test_one_digit_of_two_is_not_taken_for_the_card_when_the_first_guess_is_off_centre(number):
    whole = Finder.of(learned_deck("plain", 20), [*SPECS[:20], SPECS[-1]])
    picture = picture_of(photo_of("plain", [Piece(f"ito/{number}", Point(0, 0))], tilt_deg=0, surface="white"))
    (true,) = whole.in_photo(picture).matches
    guesses = (true.corners + np.float32((shift_px, 0)) for shift_px in range(-21, 22, 3))
    found = (whole.matcher.identify(picture, each, whole.deck.roughly(picture, each[None])[0]) for each in guesses)
    assert {match.spec.id for match in found if match} == {f"ito/{number}"}


def test_the_gap_between_two_cards_on_newsprint_is_not_a_plain_back():
    (picture, _), own = (
        scene("same picture", CONDITIONS[2], "figures", 10),
        Finder.of(learned_deck("same picture", 20), [*SPECS[:20], SPECS[-1]]),
    )
    gap = np.float32([(1100.6, 388.8), (1004.5, 388.5), (976.7, 286.9), (1065.1, 296.6)])
    assert own.matcher.identify(picture, gap, own.deck.roughly(picture, gap[None])[0]) is None


def test_a_finely_patterned_back_under_a_crystal_is_not_lost_to_a_face_that_shows_nothing():
    picture, _ = scene("dark", next(each for each in CONDITIONS if each.name == "white table"), "tune", 0)
    for x, y in ((1150, 376), (2075, 186), (1339, 367), (599, 554)):
        around = picture.straightened(np.array([(1.0, 0, x - 95), (0, 1, y - 95), (0, 0, 1)]), (190, 190))
        assert read(finder("dark"), around) == ["ito/back"]


def learn(colour, count):
    picture = picture_of(colour)
    return pictures_of(picture, batch_in(picture), SPECS[:count], LearnedDeck("box"), SPECS)


def test_a_photo_that_would_teach_wrong_looks_is_refused_with_its_cause():
    batch = laid_out(range(1, 7), across=3)
    sharp = photo_of("plain", batch, tilt_deg=0)
    veil = np.exp(-((np.hypot(*np.meshgrid(np.arange(1000) - 620, np.arange(900) - 370)) / 90) ** 2))[..., None]
    edgeless = photo_of("plain", batch, tilt_deg=0)
    edgeless[:445, 440:560] = cv2.GaussianBlur(edgeless, (0, 0), 14)[:445, 440:560]
    for colour, cause in (
        (photo_of("plain", batch, blur_px=3), "blurred"),
        ((sharp + (255 - sharp) * veil * 0.85).astype(np.uint8), "Glare hides ito/3"),
        (photo_of("plain", batch, px_per_mm=1), "too small"),
        (photo_of("plain", []), "No card"),
        (edgeless, "edge of some card"),
    ):
        with pytest.raises(BadInputError, match=cause):
            learn(colour, 6)


def watched(design, pieces, seconds=4):
    watcher = Watcher(ALL_SPECS, Finder.of(only(learned_deck(design, 20), ["back"]), SPECS))
    frames = [photo_of(design, [TILE]), photo_of(design, [TILE, *pieces])]
    return [watcher.watch(frame_of(frames[count > 3], count / 10)) for count in range(round(10 * seconds))][-1]


def test_the_camera_names_the_crystal_on_a_bought_back_and_marks_a_card_that_it_cannot_tell():
    backs = [
        Piece(f"ito/{n}", Point(60 * n - 130, 0), 0, False, hue) for n, hue in ((1, "red"), (2, None), (3, "blue"))
    ]
    table = watched("plain", [*backs, Piece("ito/89", Point(120, 0))])
    assert [card.crystal for card in sorted(table.cards, key=lambda card: card.at.x)[1:]] == ["red", None, "blue"]
    assert [(each.cause, round(each.at.x / 10)) for each in table.unread] == [(Cause.UNSURE, 12)]
