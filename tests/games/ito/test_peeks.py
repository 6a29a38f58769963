"""A number is told only once its card lies face up and has been let go of."""

from dataclasses import replace

import pytest

from testbed.cameras import FilmCamera
from testbed.ito_table import ItoTable
from tests.games.ito.test_untidy import RIGHT, ROW, Kumo, card, locked

PEEKS = {"tipped": {"height_mm": 10, "width_share": 0.65}, "flat": {"height_mm": 4}, "held up": {"height_mm": 50}}


def peek(scene, number, seconds=2, how="tipped", wait_s=None):
    back = scene.lying[card(number)]
    face = replace(back, face_up=True, crystal=None, is_secret=True, **PEEKS[how])
    return scene.do(scene.arm(scene.owners[number]).grasp(back).move(face).pause(seconds).move(back).pause(), wait_s)


def keep(scene, number):
    back = scene.lying[card(number)]
    face = replace(back, face_up=True, crystal=None, height_mm=40)
    return scene.do(scene.arm(scene.owners[number]).grasp(back).move(face).pause(1).carry_off())


def told(scene):
    return [event.name for _, event in scene.sitting.events]


@pytest.mark.parametrize("how", PEEKS)
@pytest.mark.parametrize("is_locked", [False, True])
def test_a_peek_is_nothing(how, is_locked):
    scene = peek(peek(locked() if is_locked else Kumo().row(), 33, how=how), 12, 4, how)
    assert scene.outcome() == ([], [])
    assert told(scene) == ["laid"] * 4 + ["locked"] * is_locked


def test_a_filmed_peek_at_the_first_card_which_then_moves():
    scene = peek(Kumo().row(), 12, 6).slide([card(12)], 0, 90).slide([card(12)], 250, -90).press("a")
    assert scene.turn(47, 33, 80, 12).outcome(FilmCamera) == ([[47, 33, 80, 12]], [])
    assert scene.sitting.spoiled == []


def test_a_second_complete_during_a_peek_tells_nothing():
    scene = peek(locked(), 12, 5, wait_s=4).press("a").wait(4)
    assert (scene.outcome(), "revealed" in told(scene)) == (([], []), False)


def test_a_face_in_the_fingers_reaches_neither_the_screen_nor_the_speech():
    table = ItoTable(cards=2).lay(57, 83).press("a")
    at = table.cards[57].at
    table.reach(at).put(57, "ito/57", *at).wait(4)
    assert "57" not in " ".join([table.screen, *table.said, str(table.kiosk.play.describe())])
    assert table.uncover().wait().revealed == [(57, False)]


def test_a_card_that_is_shown_and_kept_is_told_when_a_later_one_is_turned():
    scene = keep(locked().turn(12), 47).wait(2)
    scene.outcome()
    assert told(scene).count("revealed") == 1
    assert scene.turn(33, 80).outcome() == RIGHT


def test_the_last_card_is_told_on_a_press_or_when_the_rest_are_gathered():
    assert keep(locked().turn(*ROW[:3]), 80).wait().press("a").outcome() == RIGHT
    assert keep(locked().turn(*ROW[:3]), 80).take(*map(card, ROW[:3])).wait(14).outcome()[0] == [list(ROW)]
