"""The quick ways of reading find what the thorough ones do."""

import io
from dataclasses import replace

import numpy as np
import pytest

from tablekit.geometry import Point
from tablekit.vision.codes.ink import CELL_PX
from tablekit.vision.codes.locate import reduced
from tablekit.vision.codes.quick_check import QuickCheck
from tablekit.vision.codes.reader import CardReader
from tablekit.vision.codes.right_angles import near_right_angles
from tablekit.vision.photo.reading import open_photo, read_cards, read_photo
from testbed import fans, stills
from tests.vision.paste import pasted

READER = CardReader(list(stills.SPECS.values()))
CONDITIONS = {condition.name: condition for condition in stills.CONDITIONS}
IDS = [spec.id for spec in stills.SPECS.values() if spec.corner_codes][::17]


def grey(picture):
    return np.array(picture.convert("L"))


def on_gravel(name):
    condition = CONDITIONS[name]
    return stills.scene(replace(condition, optics=condition.optics | {"surface": "gravel"}), "tests", 0)


def ids_in(reading):
    return sorted(seen.spec.id for seen in reading.sightings)


@pytest.mark.parametrize("name", ["faded toner", "cards touch or overlap", "finger on a corner", "tilt 25°"])
def test_hard_cards_are_read_on_gravel(name):
    shown = on_gravel(name)
    for reading in (READER.read(shown.grey), read_cards(READER, shown.grey)):
        found = [(seen.spec.id, seen.code_centre) for seen in reading.sightings]
        assert stills.tally(shown, found) == (len(shown.wanted), 0)


def test_right_angles_are_at_every_code_and_nowhere_on_bare_gravel():
    gravel = stills.Condition("gravel", {"surface": "gravel"})
    shown, bare = (stills.scene(gravel, "tests", 0, cards) for cards in (24, 0))
    with_cards, without = (
        near_right_angles(reduced(each.grey, 2), CELL_PX, np.ones((81, 144), bool)) for each in (shown, bare)
    )
    assert all(with_cards[int(at.y) // 16, int(at.x) // 16] for _, at, _ in shown.wanted)
    assert without.mean() < 0.05


def test_a_scan_of_cards_that_lie_apart_searches_for_no_corner_code():
    photo = open_photo(io.BytesIO(fans.photo(fans.rows(IDS[:3], IDS[3:6]), fans.Shot(view_mm=450))), "photo")
    reading = read_cards(READER, photo)
    assert (ids_in(reading), reading.corners) == (sorted(IDS[:6]), [])


@pytest.mark.parametrize("view_mm", [320, 450, 640])
def test_a_scan_finds_the_one_card_that_shows_only_a_corner(view_mm):
    cards = fans.rows(IDS[:3], IDS[3:6], pitch=Point(85, 105))
    under = fans.Held(IDS[6], cards[1].at.plus(Point(-13, -2)), cards[1].angle_deg)
    photo = open_photo(io.BytesIO(fans.photo([under, *cards], fans.Shot(view_mm=view_mm, roll_deg=20))), "photo")
    assert ids_in(read_cards(READER, photo)) == ids_in(read_photo(READER, photo)) == sorted(IDS[:7])


@pytest.mark.parametrize("scales", [(2.2, 1.2), (9, 4), (12, 2.2)])
def test_a_scan_reads_cards_of_two_sizes(scales):
    picture = np.full((1296, 2304), 90, np.uint8)
    for number, px_per_mm in enumerate(scales):
        card = grey(pasted([(f"ito/{number + 1}", 40, 40, 10)], px_per_mm, (80, 80), table=(90,) * 3))
        picture[: len(card), 1100 * number :][:, : card.shape[1]] = card
    assert ids_in(read_cards(READER, picture)) == ["ito/1", "ito/2"]


def test_a_glance_knows_its_card_in_a_dimmer_light_and_no_other_card_in_its_place():
    def showing(card_id, x=50):
        return grey(pasted([(card_id, x, 50, 0)], 2.2, (100, 100)))

    (seen,) = READER.read(showing("ito/57")).sightings
    glance = QuickCheck(showing("ito/57"), seen)
    assert glance.is_unchanged(showing("ito/57") // 2)
    assert not glance.is_unchanged(showing("ito/57", 51))
    assert not any(glance.is_unchanged(showing(f"ito/{number}")) for number in range(1, 101) if number != 57)
