import io
import json

import numpy as np
import pytest

from tablekit.geometry import Point
from tablekit.vision.codes.reader import CardReader
from tablekit.vision.photo.reading import open_photo, read_photo
from testbed.fans import RAINBOWS, Shot, fan, photo, pixels_of, rows
from testbed.story import SPECS

READER = CardReader(list(SPECS.values()))
SHOT = Shot(size=(1000, 750), view_mm=260, roll_deg=30)
HAND = fan(RAINBOWS[::29])


def grey_of(cards, shot=SHOT):
    return open_photo(io.BytesIO(photo(cards, shot)), "photo")


def test_corner_codes_are_far_apart_however_they_are_turned_or_mirrored():
    codes = np.array([code.rows for spec in SPECS.values() for code in spec.corner_codes], np.float32)
    ways = [np.rot90(side, turns, (1, 2)) for side in (codes, codes[:, ::-1]) for turns in range(4)]
    signs = np.concatenate(ways).reshape(-1, 81) * 2 - 1
    distances = (81 - signs[: len(codes)] @ signs.T) / 2
    assert len(codes) == 288 and np.sort(distances)[:, 1].min() >= 15


def test_scan_names_a_card_that_shows_only_a_corner_and_gives_its_centre(tablekit, tmp_path):
    (tmp_path / "fan.jpg").write_bytes(photo(HAND, SHOT))
    found = json.loads(tablekit("scan", tmp_path / "fan.jpg", "--json").stdout)
    centres = {card["id"]: (card["x"], card["y"]) for card in found["cards"]}
    assert len(found["cards"]) == len(HAND) and "unread" not in found
    for card in HAND:
        assert Point(*centres[card.id]).distance(Point(*pixels_of(SHOT, [card.at])[0])) < 8


def test_a_mirrored_fan_is_read():
    seen = read_photo(READER, grey_of(HAND)[:, ::-1].copy()).sightings
    assert sorted(card.spec.id for card in seen) == sorted(card.id for card in HAND)


@pytest.mark.parametrize("edition", [1, 2])
def test_a_whole_card_is_named_once_and_only_the_second_edition_has_corners(edition):
    ids = RAINBOWS[3::24]
    reading = read_photo(READER, grey_of(rows(ids[:3], ids[3:]), Shot(size=(1000, 750), edition=edition)))
    assert sorted(card.spec.id for card in reading.sightings if not card.corner) == sorted(ids)
    assert len(reading.sightings) == 6
    assert len({corner.code for corner in reading.corners}) == 12 * (edition - 1)


def test_squares_of_the_same_kind_that_are_not_ours_are_not_read():
    rng = np.random.default_rng(0)
    codes = np.pad(
        np.pad(rng.random((12, 16, 7, 7)) < 0.5, ((0, 0), (0, 0), (1, 1), (1, 1))),
        ((0, 0), (0, 0), (3, 3), (3, 3)),
        constant_values=True,
    )
    page = np.kron(codes.transpose(0, 2, 1, 3).reshape(12 * 15, -1), np.ones((3, 3))) * 200 + 30
    assert read_photo(READER, page.astype(np.uint8)).sightings == []
