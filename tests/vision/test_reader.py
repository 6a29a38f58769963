import random

import numpy as np
import pytest

from tablekit.table.table import Cause
from tablekit.vision.codes import zbar_check
from tablekit.vision.codes.reader import CardReader, Reading
from tablekit.vision.codes.unread_cause import cause_of
from tablekit.vision.photo.reading import read_photo
from tablekit.vision.sighting import Sighting
from testbed import foreign, stills
from testbed.story import SPECS
from tests.vision.paste import pasted

READER = CardReader(list(SPECS.values()))


def grey(picture):
    return np.asarray(picture.convert("L"))


@pytest.mark.parametrize("condition", stills.CONDITIONS, ids=lambda condition: condition.name)
def test_every_card_of_a_scene_in_each_condition(condition):
    shown = stills.scene(condition, "tests", 0, cards=8)
    found = [(seen.spec.id, seen.code_centre) for seen in READER.read(shown.grey).sightings]
    assert stills.tally(shown, found) == (len(shown.wanted), 0)


@pytest.mark.parametrize("index", [4, 25])
def test_foreign_codes_in_our_own_frame_match_nothing(index):
    shown, things = foreign.scene("tests", index)
    reading = READER.read(shown.grey)
    assert reading.sightings == []
    assert len(reading.unread) > things / 4


@pytest.mark.parametrize("px_per_mm", [1.0, 2.2, 5.5, 9])
def test_a_photo_at_any_scale_gives_each_cards_centre(px_per_mm):
    rng = random.Random(px_per_mm)
    cards = [
        (name, 60 + 115 * place, 60, rng.randrange(360)) for place, name in enumerate(rng.sample(sorted(SPECS), 4))
    ]
    found = read_photo(READER, grey(pasted(cards, px_per_mm, (470, 120)))).sightings
    assert sorted(seen.spec.id for seen in found) == sorted(card[0] for card in cards)
    for name, x, y, _ in cards:
        (seen,) = (seen for seen in found if seen.spec.id == name)
        assert np.array(seen.centre) / px_per_mm == pytest.approx((x, y), abs=1.5)


def test_boxes_in_a_cards_picture_are_not_taken_for_unreadable_cards():
    reading = read_photo(READER, grey(pasted([("rainbows/double-draw-2", 40, 50, 0)], 3.5, (80, 100))))
    assert (len(reading.sightings), reading.unread) == (1, [])


def test_a_cards_own_edge_is_not_an_unreadable_card():
    frame = np.array([(0, 0), (60, 0), (60, 60), (0, 60)], np.float32)
    edge = frame * 1.3 + (-9, -45)
    reading = Reading([Sighting(SPECS["ito/58"], frame)], [edge, frame + 80])
    reading.merge_unread()
    assert [quad[0].tolist() for quad in reading.unread] == [[80, 80]]


def test_a_lamp_in_view_does_not_hide_dim_cards():
    picture = grey(pasted([("ito/57", 100, 100, 20)], 2.2, (300, 200))) // 7
    picture[:60, :200] = 255
    assert [seen.spec.id for seen in READER.read(picture).sightings] == ["ito/57"]


@pytest.mark.parametrize("place", [(0, -9.5), (8, -2), (-14, -22), (17, -9)])
def test_a_back_is_read_with_a_crystal_on_its_code(place):
    picture = pasted(
        [("ito/back", 60, 60, 0)], 2.2, (120, 120), discs=[(60 + place[0], 60 + place[1], 6, (40, 60, 200))]
    )
    assert [seen.spec.id for seen in READER.read(grey(picture)).sightings] == ["ito/back"]


def test_the_second_opinion_reads_a_straightened_code():
    picture = grey(pasted([("ito/57", 60, 60, 33)], 2.2, (120, 120)))
    (seen,) = READER.read(picture).sightings
    assert zbar_check.decoded(picture, seen.quad) == "ITO 57"


@pytest.mark.parametrize(
    ("spoilt", "cause"),
    [
        ({"discs": [(62, 71, 13, (255, 255, 255))]}, Cause.GLARE),
        ({"discs": [(62, 71, 13, (150, 90, 60))]}, Cause.COVERED),
        ({"px_per_mm": 4, "blur_px": 7}, Cause.OUT_OF_FOCUS),
        ({"px_per_mm": 0.6, "blur_px": 0.9, "discs": [(62, 71, 7, (90, 90, 90))]}, Cause.TOO_FAR),
    ],
)
def test_an_unreadable_card_has_a_likely_cause(spoilt, cause):
    picture = grey(
        pasted([("ito/57", 60, 60, 0)], **{"px_per_mm": 2.2, "size_mm": (120, 120), "table": (230,) * 3} | spoilt)
    )
    reading = read_photo(READER, picture)
    assert (reading.sightings, [cause_of(picture, quad) for quad in reading.unread]) == ([], [cause])


@pytest.mark.parametrize("index", range(3))
def test_a_mirrored_picture_is_read_as_well_and_with_no_wrong_card(index):
    reader = CardReader(list(stills.SPECS.values()))
    grey = stills.scene(stills.CONDITIONS[6], "tests", index).grey
    plain, mirrored = (reader.read(picture).sightings for picture in (grey, grey[:, ::-1].copy()))
    places = {(seen.spec.id, round(seen.centre.y / 20)): seen.centre.x for seen in plain}
    assert sorted(seen.spec.id for seen in mirrored) == sorted(seen.spec.id for seen in plain)
    assert all(
        any(name == seen.spec.id and abs(x + seen.centre.x - grey.shape[1]) < 4 for (name, _), x in places.items())
        for seen in mirrored
    )


def test_a_reflection_beside_real_cards_is_no_card():
    real = grey(pasted([("ito/12", 100, 200, 10), ("ito/40", 250, 200, 80)], 2.2))
    reflected = grey(pasted([("ito/57", 150, 200, 30)], 2.2, blur_px=1.6))[:, ::-1]
    picture = np.hstack([real[:, :880], reflected[:, 880:]])
    assert sorted(seen.spec.id for seen in READER.read(picture).sightings) == ["ito/12", "ito/40"]
