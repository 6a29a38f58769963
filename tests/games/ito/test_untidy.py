"""Each kind of ordinary, untidy play, by simulated people with arms."""

from dataclasses import replace

import pytest

from tablekit.engine.script import MUG, Piece
from tablekit.geometry import Point
from testbed import sittings
from testbed.cameras import FilmCamera, SightingsCamera
from tests.scenes import Scene

ROW = (12, 47, 33, 80)
TIDY = [(-300 + 62 * place, 0) for place in range(8)]
HUES = ("red", "blue", "green", "yellow", "violet", "orange", "indigo", "red")


def card(number):
    return f"ito/{number}"


class Kumo(Scene):
    def __init__(self, *others, cards=4, tile_deg=0, game="kumo", **values):
        super().__init__(game, [Piece("ito/zero-a", Point(-370, 0), tile_deg), *others], cards=cards, **values)
        self.owners = {}

    def row(self, numbers=ROW, places=TIDY, hues=HUES):
        for number, place, hue in zip(numbers, places, hues, strict=False):
            self.owners[number] = 1 + len(self.owners) % 2
            self.lay(card(number), *place, self.owners[number], face_up=False, crystal=hue)
        return self

    def turn(self, *numbers, dx=0, dy=0, wait_s=None):
        for number in numbers:
            face = self.moved(card(number), dx, dy, face_up=True, crystal=None)
            self.do(self.arm(self.owners[number]).grasp(self.lying[card(number)]).move(face).pause(), wait_s)
        return self

    def show(self, number, x, y, player=None):
        return self.lay(card(number), x, y, player or self.owners[number])

    def outcome(self, *camera, **optics):
        self.sitting = sitting = self.watched(*camera, **optics)
        return [fields["teams"]["a"]["row"] for fields in sitting.fields("result")], sitting.warnings


def locked(*others, **values):
    return Kumo(*others, **values).row().press("a").wait()


RIGHT = ([list(ROW)], [])


@pytest.mark.parametrize(
    "places",
    [
        [(-290, 10), (-90, -45), (-20, 45), (240, -45)],
        [(-300, 8), (-235, 35), (-180, 80), (-140, 140)],
        [(-100, 0), (100, 10), (300, -10), (360, 0)],
    ],
    ids=["ragged", "curved", "far from the tile"],
)
def test_a_row_of_any_shape(places):
    assert Kumo().row(places=places).press("a").turn(*ROW).outcome() == RIGHT


@pytest.mark.parametrize("pitch_mm", [30, 38])
def test_backs_that_overlap(pitch_mm):
    scene = Kumo().row(places=[(-300 + pitch_mm * n, 0) for n in range(4)]).press("a").wait()
    for place, number in enumerate(ROW):
        scene.turn(number, dx=(60 - pitch_mm) * place - 30, dy=90)
    assert scene.outcome(FilmCamera) == RIGHT


@pytest.mark.parametrize("tile_deg", [15, -30])
def test_a_tile_askew(tile_deg):
    assert locked(tile_deg=tile_deg).turn(*ROW).outcome() == RIGHT


@pytest.mark.parametrize("gap_mm", [130, 250])
def test_the_draw_pile_in_line_and_a_mug_and_spare_cards_are_no_part_of_the_row(gap_mm):
    pile, spare = Piece(card(1), Point(-114 + gap_mm, 0), 0, False, height_mm=20), Piece(card(2), Point(-200, 130))
    assert locked(pile, spare, Piece(MUG, Point(-100, -110))).turn(*ROW).outcome() == RIGHT


def test_a_card_that_waits_in_front_of_its_player_does_not_make_the_row_whole():
    scene = Kumo().lay(card(80), -150, 170, face_up=False).row(ROW[:3]).press("a").wait(1.5)
    scene.owners[80] = 1
    assert scene.slide([card(80)], 36, -170).press("a").turn(*ROW).outcome() == ([list(ROW)], ["missing-cards"])


def test_one_more_press_accepts_a_short_row():
    scene = Kumo().row(ROW[:3]).press("a").wait(1.5).press("a").turn(*ROW[:3])
    assert scene.outcome() == ([list(ROW[:3])], ["missing-cards"])


def test_turning_the_first_card_is_complete_unless_the_house_says_otherwise():
    assert Kumo().row().turn(*ROW).outcome() == RIGHT
    assert Kumo(turning_completes=False).row().turn(12).outcome() == ([], ["face-up"])


@pytest.mark.parametrize(
    ("dx", "dy"),
    [(-45, 0), (-62, 0), (0, 100), (70, -110), (25, 0)],
    ids=["page", "whole place", "second row", "askew", "on the next"],
)
def test_cards_turned_away_from_their_places(dx, dy):
    assert locked().turn(*ROW, dx=dx, dy=dy).outcome() == RIGHT


def test_faces_put_on_one_pile():
    scene = locked()
    for place, number in enumerate(ROW):
        scene.turn(number, dx=-62 * place, dy=110)
    assert scene.outcome() == RIGHT


@pytest.mark.parametrize("dx", [0, -45, -62, 40])
def test_all_turned_together(dx):
    assert locked().turn(80, 12, 33, 47, dx=dx, wait_s=0.1).wait(2).outcome() == RIGHT


def test_turned_from_the_far_end():
    assert locked().turn(*ROW[::-1], wait_s=0.5).wait().outcome() == RIGHT


def test_a_card_held_up_for_ten_seconds():
    assert locked().turn(12).take(card(47), player=2).wait(10).show(47, -238, 0).turn(33, 80).outcome() == RIGHT


def test_everyone_picks_up_their_card_and_slaps_it_down():
    scene = locked().take(*map(card, ROW)).wait(5)
    for place in (2, 0, 3, 1):
        scene.show(ROW[place], -290 + 66 * place, 15)
    assert scene.outcome() == RIGHT


@pytest.mark.parametrize("x", [-217, -238])
def test_the_later_of_two_lifted_cards_is_shown_first_and_out_of_place(x):
    scene = locked().turn(12).take(card(47), player=2, wait_s=0).take(card(33)).show(33, x, -5).wait()
    scene.slide([card(33)], -176 - x).show(47, -238, 0).turn(80)
    assert scene.outcome() == RIGHT


def test_a_wrong_call_is_revised():
    scene = locked().turn(12).take(card(47), card(33)).show(33, -238, 0).wait().show(47, -268, 70).wait().turn(80)
    assert scene.outcome() == RIGHT
    told = [event.fields.get("number", event.name) for _, event in scene.sitting.events if event.name.startswith("rev")]
    assert told == [12, 33, "revised", 47, 33, 80]


@pytest.mark.parametrize(("dx", "dy", "seconds"), [(62, 0, 0.3), (62, 0, 1), (124, 0, 0.5), (0, 120, 0.5)])
def test_the_row_slid_along(dx, dy, seconds):
    assert locked().slide(list(map(card, ROW)), dx, dy, seconds=seconds).turn(*ROW).outcome() == RIGHT


def test_the_tile_taken_away_or_covered():
    assert locked().take("ito/zero-a").wait(4).turn(*ROW).outcome() == RIGHT
    assert Kumo().row().lay(MUG, -370, 0).wait(4).press("a").turn(*ROW).outcome() == RIGHT


def test_an_out_moved_to_its_true_place_is_still_an_out():
    scene = locked().turn(12, 47, 33).slide([card(33)], -93, 70).turn(80)
    assert scene.outcome() == RIGHT


def test_two_owners_look_at_their_cards_at_once():
    scene = locked()
    backs = [scene.moved(card(47)), scene.moved(card(33))]
    scene.take(card(47), player=2, wait_s=0).take(card(33)).wait(2)
    scene.do(scene.arm(1).lay(backs[1]), 0.2).do(scene.arm(2).lay(backs[0])).wait(2)
    assert scene.turn(*ROW).outcome() == RIGHT


def swapped():
    scene = locked()
    return scene.slide([card(47)], 62, player=2, wait_s=0).slide([card(33)], -62).wait(3)


def test_a_swap_is_warned_of_and_complete_locks_the_row_as_it_lies():
    assert swapped().turn(12, 33, 47, 80).outcome() == ([], ["moved"])
    assert swapped().press("a").turn(12, 33, 47, 80).outcome() == ([[12, 33, 47, 80]], ["moved"])


def test_a_card_added_and_then_declared_with_the_rest():
    scene = locked().row([90], TIDY[4:]).wait(2).press("a").turn(*ROW, 90)
    assert scene.outcome() == ([[*ROW, 90]], ["added"])
    assert scene.sitting.fields("locked") == [{"team": "a", "cards": 5}]


@pytest.mark.parametrize("place", [0, 2, 4])
def test_turning_a_row_that_has_gained_a_card_declares_it_as_it_lies(place):
    others = [at for index, at in enumerate(TIDY) if index != place]
    row = [*ROW[:place], 5, *ROW[place:]]
    scene = Kumo().row(ROW, others).press("a").wait().row([5], TIDY[place:]).wait(2).turn(*row)
    assert scene.outcome() == ([row], ["added"])


@pytest.mark.parametrize(("turned", "results"), [(3, [[12, 47, 33]]), (2, []), (0, [])])
def test_a_row_gathered_up_unfinished_fails_only_if_it_had_an_out(turned, results):
    scene = locked().turn(*ROW[:turned]).wait().take(*map(card, ROW)).wait(5)
    scene.row((5, 25, 60, 91), hues=HUES[::-1]).press("a").turn(5, 25, 60, 91)
    assert scene.outcome() == ([*results, [5, 25, 60, 91]], [])


def test_a_row_swept_into_a_heap_in_view_is_given_up_too():
    scene = locked().turn(12, 47, 33).wait()
    heap = [replace(scene.lying[card(number)], at=Point(100, 190)) for number in ROW]
    scene.do(scene.arm().grasp(*(scene.lying[card(number)] for number in ROW)).move(*heap)).wait(2)
    assert scene.outcome() == ([[12, 47, 33]], [])


def test_the_last_rounds_faces_pushed_aside_do_not_hold_up_the_next():
    scene = locked().turn(*ROW).slide(list(map(card, ROW)), 0, -180).wait()
    assert scene.row((5, 25, 60, 91)).press("a").turn(5, 25, 60, 91).outcome() == ([list(ROW), [5, 25, 60, 91]], [])


def test_a_mirrored_camera():
    assert locked().turn(*ROW).outcome(FilmCamera, is_mirrored=True) == RIGHT


@pytest.mark.parametrize("seed", range(12))
def test_an_untidy_sitting(seed):
    score = sittings.score_ito(sittings.untidy_sitting("ito", "tests", seed, SightingsCamera))
    assert (score["wrong"], score["clean"]) == (0, score["rounds"])


@pytest.mark.parametrize(
    ("purpose", "seed"),
    [("figures", 1783), ("held-out", 1767), ("unseen", 862), ("final", 1251), ("final", 1897)],
    ids=[
        "a called face fits a later slot",
        "the draw pile is in line while the first card is held up",
        "one face of many shows early",
        "a row with no press is slid, and a card seems to stay behind",
        "a row with no press is slid under an arm that hides its first card",
    ],
)
def test_a_sitting_that_once_went_wrong(purpose, seed):
    score = sittings.score_ito(sittings.untidy_sitting("ito", purpose, seed, SightingsCamera))
    assert (score["wrong"], score["silent"]) == (0, False)


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(558, id="one team's row is slid by an arm that hides the other's"),
        pytest.param(738, id="a slid back stops near where its neighbour lay"),
        pytest.param(1347, id="a row that doubles back is slid by one place"),
        pytest.param(2212, id="of two overlapping faces, the later is let go of first"),
        pytest.param(2344, id="the first two cards lie nearly abreast"),
    ],
)
def test_each_face_is_called_in_its_own_place(seed):
    sitting = sittings.untidy_sitting("ito", "figures-3", seed, SightingsCamera)
    rows = [{team: each["row"] for team, each in result["teams"].items()} for result in sitting.fields("result")]
    assert (rows, sitting.spoiled) == (list(sitting.truth), [])


def test_a_face_in_an_overlapping_row_does_not_stand_in_for_one_that_was_never_read():
    sitting = sittings.untidy_sitting("ito", "figures-3", 1551, SightingsCamera)
    assert [each["number"] for each in sitting.fields("revealed")][6:] == [9, 62, 78, 85]


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(129, id="a long peek at the last card"),
        pytest.param(280, id="the last of two overlapping cards is lifted, with the draw pile in line"),
        pytest.param(379, id="of two cards abreast, the due one is lifted as the other is let go of"),
    ],
)
def test_a_sitting_with_a_rare_turn_of_the_cards(seed):
    assert sittings.score_ito(sittings.untidy_sitting("ito", "t5", seed, SightingsCamera))["clean"] == 2
