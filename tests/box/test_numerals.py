"""A box of which only a back and the tiles have been shown."""

import itertools
from dataclasses import replace

import cv2
import numpy as np
import pytest

from tablekit.decks.ito.deck import DECK
from tablekit.decks.ito.specs import TOPICS
from tablekit.devices.camera import frame_of
from tablekit.engine.script import MUG, Piece
from tablekit.geometry import ORIGIN, Point
from tablekit.installed import GAMES
from tablekit.storage.decks import add_pictures, load_deck
from tablekit.vision.learned.finder import Finder
from tablekit.vision.numerals import reader
from tablekit.vision.numerals.inputs import SHEET_PX, Box
from tablekit.vision.numerals.networks import Numeral
from tablekit.vision.watcher import Watcher
from tablekit.web.kit.hand_photo import HandPhotoReader
from testbed.boxes import photo_of_box, shown_box
from testbed.designs import laid_out, photo_of
from testbed.learned_scenes import finder_of


def spread(*cards):
    """Each is an id, and the angle at which it lies."""
    return [Piece(each, Point(n % 4 * 100 - 150, n // 4 * 110 - 110), turn) for n, (each, turn) in enumerate(cards)]


def read(picture, box="party"):
    search = Finder(shown_box(box), DECK.specs).in_photo(picture)
    return sorted(int(match.spec.id[4:]) for match in search.matches if match.spec.id[4:].isdigit()), len(search.unsure)


def saved(picture, path):
    cv2.imwrite(str(path), picture.reduced(1))
    return path


def test_faces_are_read_at_any_turn_and_nothing_else_has_a_number():
    numbers = [3, 27, 100, 45, 72, 10, 54]
    others = [(MUG, 0), (TOPICS[12].id, 20), ("ito/zero-a", 70)]
    pieces = spread(*((f"ito/{number}", 53 * place) for place, number in enumerate(numbers)), *others)
    assert read(photo_of_box("party", [*pieces, Piece("ito/5", Point(150, 110), 10, face_up=False)]))[0] == sorted(
        numbers
    )


@pytest.mark.parametrize("turn", [0, 180])
def test_a_number_that_could_be_another_waits_until_the_way_up_is_known(turn):
    doubtful = [(f"ito/{number}", turn + 5 * place) for place, number in enumerate((6, 98, 66, 86))]
    assert read(photo_of_box("party", spread(*doubtful))) == ([], 4)
    assert read(photo_of_box("party", spread(*doubtful, ("ito/37", 100)))) == ([6, 37, 66, 86, 98], 0)


@pytest.mark.parametrize(("corner", "number"), [("84", None), ("68", 68), ("25", 68)])
def test_a_corner_that_gives_the_numeral_the_other_way_up_stops_the_call(monkeypatch, corner, number):
    seen = [Numeral(Box(71, 102, 45, 43), ("84", "68"), -9), Numeral(Box(24, 32, 21, 21), (corner, None), 9)]
    monkeypatch.setattr(reader, "numerals_on", lambda sheet: seen)
    monkeypatch.setattr(reader.Layout, "by_place", lambda self, box: 1 if box.tall < 30 else 0)
    monkeypatch.setattr(reader.Layout, "by_print", lambda *_: -1)
    assert reader.NumeralReader().read(np.zeros((*SHEET_PX[::-1], 3), np.uint8)).number == number


TILE, BACK = Piece("ito/zero-a", Point(-100, 0)), Piece("ito/5", Point(0, 0), face_up=False)


def watched(*layouts, **optics):
    """What a camera has found once each layout has lain for a while."""
    watcher, clock = Watcher(DECK.specs, Finder(shown_box("party"), DECK.specs)), itertools.count(0, 0.1)
    for pieces in layouts:
        picture = photo_of_box("party", pieces, **optics).reduced(1)
        tables = [watcher.watch(frame_of(picture, next(clock))) for _ in range(25)]
        yield sorted(card.spec.id.removeprefix("ito/") for card in tables[-1].cards)


def test_a_tile_that_is_nudged_and_put_back_is_found_again():
    layouts = ([replace(TILE, at=Point(-100, shift_mm)), BACK] for shift_mm in (0, 25, 0))
    assert list(watched(*layouts)) == [["back", "zero-a"]] * 3


def test_a_tile_that_a_card_has_covered_is_found_again():
    covered = [TILE, BACK, Piece("ito/57", Point(-95, 0))]
    assert list(watched([TILE, BACK], covered, covered, [TILE, BACK]))[2:] == [["57", "back"], ["back", "zero-a"]]


def test_a_tile_whose_shape_fits_at_several_turns_is_found_at_each():
    finder = Finder(shown_box("camp"), DECK.specs)
    for angle_deg in range(5, 360, 31):
        tile = Piece(TILE.id, ORIGIN, angle_deg)
        picture = photo_of_box("camp", [tile], size=(240, 240), px_per_mm=1.5, surface="felt")
        assert [tile.spec.id for tile in finder.tiles_in(picture, 1.5)] == [TILE.id], angle_deg


def test_a_back_tells_that_the_camera_mirrors():
    layouts = [BACK], [BACK, Piece("ito/57", Point(100, 0))]
    assert list(watched(*layouts, is_mirrored=True)) == [["back"], ["57", "back"]]


def test_glare_on_one_digit_gives_no_other_number():
    picture = photo_of_box("party", spread(("ito/57", 0), ("ito/23", 0)), tilt_deg=0)
    for left, right in ((171, 205), (358, 389)):
        picture._colour[145:215, left:right] = np.median(picture._colour[215:220, left:right], axis=(0, 1))
    assert read(picture) == ([], 2)


def test_a_deck_that_was_learned_under_other_numbers_is_not_read_by_its_numerals():
    deck = finder_of("pictures", (21, 22, 23, 24)).numerals
    pictures = {f"ito/{place}": deck._pictures[f"ito/{20 + place}"] for place in range(1, 5)}
    renumbered = Finder(type(shown_box("party"))("odd", pictures), DECK.specs)
    colour = photo_of("pictures", laid_out([22, 57]))
    picture = type(photo_of_box("party", []))(cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY), colour)
    assert [match.spec.id for match in renumbered.in_photo(picture).matches] == ["ito/2"]


def test_the_commands_learn_a_tile_of_any_shape_and_read_the_box_and_store_nothing(tablekit, home, tmp_path):
    for first, piece in (
        ("ito/zero-a", Piece("ito/zero-a", Point(9, 4), 33)),
        ("back", Piece("ito/1", Point(0, 0), 3, False)),
    ):
        photo = saved(photo_of_box("fair", [piece], px_per_mm=5, surface="felt"), tmp_path / "one.jpg")
        assert tablekit("learn", photo, "--deck", "ours", "--first", first).returncode == 0
    stored = (home.decks / "ours.zip").read_bytes()
    table = saved(
        photo_of_box("fair", spread(("ito/zero-a", 200), ("ito/47", 0), ("ito/52", 170))), tmp_path / "all.jpg"
    )
    (scan,) = tablekit("scan", table, "--deck", "ours", "--json").lines
    assert [card["id"] for card in sorted(scan["cards"], key=lambda card: card["x"])] == [
        "ito/zero-a",
        "ito/47",
        "ito/52",
    ]
    assert " 46 ito/48 " in tablekit("deck-check", table, "--deck", "ours").stdout.replace("ito/46", " 46")
    tablekit("learn", table, "--deck", "ours", "--first", "ito/zero-b").fails(2, "More than one thing")
    assert (home.decks / "ours.zip").read_bytes() == stored


def test_learn_checks_a_batch_by_its_numerals(tablekit, home, tmp_path):
    add_pictures(home, "ours", dict(shown_box("party").pictures))
    photo = saved(photo_of_box("party", laid_out([21, 22, 24, 23, 25])), tmp_path / "batch.jpg")
    tablekit("learn", photo, "--deck", "ours", "--first", "21").fails(2, "place of ito/23 has the numeral of ito/24")
    assert "ito/21" not in load_deck(home, "ours").pictures


def test_the_companion_reads_a_bought_hand():
    hand = [Piece("ito/57", Point(-28, 2), -8), Piece("ito/12", Point(28, 0), 6)]
    photo = cv2.imencode(".jpg", photo_of_box("party", hand, px_per_mm=7).reduced(1))[1].tobytes()
    reader = HandPhotoReader(list(GAMES.values()))
    assert reader.read(photo, Finder(shown_box("party"), DECK.specs)).ids == ["ito/57", "ito/12"]
    assert reader.read(photo).ids == []
