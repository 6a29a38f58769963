"""Rows on a small table, and cards that lie near a row and are not in it."""

from dataclasses import replace

import pytest

from tablekit.geometry import Point
from testbed.cameras import FilmCamera
from tests.games.ito.test_untidy import RIGHT, ROW, TIDY, Kumo, card, locked

TEN = (3, 11, 25, 21, 40, 52, 66, 70, 84, 97)
LINE = [(-300 + 56 * place, 0) for place in range(5)]
SHAPES = {
    "double back": LINE + [(x, 85) for x, _ in LINE[::-1]],
    "second line": LINE + [(x, -100) for x, _ in LINE],
    "corner": [(-300 + 56 * place, 0) for place in range(7)] + [(36, 70 * step) for step in (1, 2, 3)],
    "three lines": [(x, y) for y in (0, 80) for x, _ in LINE[:4]] + [(x, 160) for x, _ in LINE[:2]],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_ten_cards_on_a_small_table(shape):
    scene = Kumo(cards=10).row(TEN, SHAPES[shape], [None] * 10).press("a").turn(*TEN)
    assert scene.outcome() == ([list(TEN)], [])


@pytest.mark.parametrize("side", [1, -1])
def test_the_order_of_turning_settles_two_cards_abreast(side):
    places = [(-300, 0), (-238, 35 * side), (-238, -35 * side), (-176, 0)]
    assert Kumo().row(places=places).press("a").turn(*ROW).outcome() == RIGHT


@pytest.mark.parametrize("shape", ["double back", "second line"])
def test_the_order_of_a_new_line_is_settled_though_its_cards_are_turned_briskly(shape):
    places = [*LINE[:3], *[(x, 70) for x, _ in LINE[:2]][:: 1 if shape == "second line" else -1]]
    scene = Kumo(cards=5).row(TEN[:5], places, [None] * 5).press("a").turn(*TEN[:3])
    first, second = (scene.moved(card(number), face_up=True) for number in TEN[3:5])
    scene.do(scene.arm(1).grasp(scene.lying[first.id]).move(first).pause(2), wait_s=1.5)
    scene.do(scene.arm(2).grasp(scene.lying[second.id]).move(second).pause(1))
    assert scene.wait().outcome() == ([list(TEN[:5])], [])


def test_a_round_that_is_stuck_on_an_unread_card_takes_no_face_from_the_next_deal():
    scene = locked().turn(12, 47, 33)
    for number in (12, 47, 33):
        scene.take(card(number))
    # The last back never seems to leave, since the next deal puts one there at once.
    scene.wait(5).take(card(80), wait_s=0).row((91, 60, 25, 5), TIDY[3::-1]).wait().turn(5, 25, 60, 91)
    assert scene.outcome()[0] == [[12, 47, 33], [5, 25, 60, 91]]


def test_a_filmed_row_that_overlaps_by_half():
    scene = Kumo().row(places=[(-300 + 23 * place, 0) for place in range(4)], hues=[None] * 4).wait().press("a").wait()
    assert scene.turn(*ROW).outcome(FilmCamera) == RIGHT


def test_cards_that_wait_in_front_of_their_owners_are_not_announced():
    scene = Kumo()
    for number, x, y in zip(ROW, (-250, -60, 130, -160), (110, 110, -110, -110), strict=True):
        scene.lay(card(number), x, y, face_up=False)
    scene.wait().slide([card(12)], -50, -110).wait().outcome()
    assert [fields["cards"] for fields in scene.sitting.fields("laid")] == [1]


@pytest.mark.parametrize("face_up", [True, False])
def test_used_cards_heaped_past_the_row_do_not_stop_the_next_round(face_up):
    scene = locked().turn(*ROW).wait()
    heap = [replace(scene.lying[card(number)], at=Point(100, 0), face_up=face_up) for number in ROW]
    scene.do(scene.arm().grasp(*(scene.lying[card(number)] for number in ROW)).move(*heap).pause()).wait(2)
    assert scene.row((5, 25, 60, 91)).press("a").turn(5, 25, 60, 91).outcome() == ([list(ROW), [5, 25, 60, 91]], [])


def test_faces_of_a_row_that_was_never_locked_are_no_part_of_the_next():
    scene = Kumo().row().wait().turn(33).wait(2)
    heap = [replace(scene.lying[card(number)], at=Point(100, 190 + number / 10)) for number in (12, 47, 80, 33)]
    scene.do(scene.arm().grasp(*(scene.lying[each.id] for each in heap)).move(*heap).pause()).wait(2)
    assert scene.row((5, 25, 60, 91), TIDY[2:]).turn(5, 25, 60, 91).outcome() == ([[5, 25, 60, 91]], ["face-up"])


def test_a_first_card_that_was_carried_off_unread_is_asked_for_once_play_goes_on():
    scene = Kumo().row().wait().take(card(12)).turn(47, 33, 80).wait(14)
    assert (scene.outcome()[1][-1], scene.sitting.fields("locked")) == ("removed", [{"team": "a", "cards": 4}])


def test_a_heaped_face_is_not_called_for_a_card_that_was_never_read():
    scene = locked().take(card(12)).turn(47, 33, 80).wait()
    heap = [replace(scene.lying[card(number)], at=Point(200, 190)) for number in (47, 33, 80)]
    scene.do(scene.arm().grasp(*(scene.lying[each.id] for each in heap)).move(*heap).pause()).wait(2)
    assert scene.row((5, 25, 60, 91)).turn(5, 25, 60, 91).outcome()[0] == [[5, 25, 60, 91]]
    assert [fields["number"] for fields in scene.sitting.fields("revealed")] == [5, 25, 60, 91]


def test_a_round_that_is_gathered_up_with_no_result_says_so():
    scene = locked().turn(12, 47).wait().take(*map(card, ROW)).wait(5)
    assert (scene.outcome(), scene.sitting.fields("no-result")) == (([], []), [{"round": 1}])
