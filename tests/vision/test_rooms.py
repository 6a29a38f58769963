"""Light that changes and a camera that moves."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from tablekit.engine.script import Flip, Gesture, Hover, Lay, Take, Wait, Waypoint
from tablekit.geometry import Point
from tablekit.sim.room import Knock, Lamps, Room, Shadow, Sun, some_changes
from tablekit.table.table import Obstacle
from tests.vision.filmed_round import BACKS, COMPLETE, FLIPS, LAYS, ROW, TILE, filmed

SHADOW = Shadow(90, 260, 90, 0.6, 8, from_s=0.3, fidget_mm=15, tint=(1, 0.96, 0.9))
SUN = Sun(Point(-30, 40), 25, Point(200, 260), 1.4, 2, clouds_s=5)
SIDE_LAMP = Lamps(1.5, 0.4, (0.72, 0.9, 1), 0, 0.6)
LIGHTS = {
    "a shadow": Room(shadows=(SHADOW,), arm_shadow_depth=0.6, arm_shadow_offset_mm=Point(45, 20)),
    "sun and clouds": Room(sun=SUN, is_automatic=True),
    "a side lamp": Room(lamps=(Lamps(), SIDE_LAMP)),
}
KNOCKED = Room(sway_mm=3, knocks=(Knock(6.4, Point(20, -12), 1.5),))
LAID = (TILE, *BACKS)


@pytest.mark.parametrize(
    ("room", "surface"),
    [
        *(pytest.param(room, "wood", id=name) for name, room in LIGHTS.items()),
        pytest.param(KNOCKED, "checked", id="a swaying stand that is knocked"),
        pytest.param(Room(turns_s=(6.4,)), "white", id="a quarter turn in mid-reveal"),
        pytest.param(Room(lean_deg=50, lean_towards_deg=20), "felt", id="a stand that leans"),
    ],
)
def test_a_round_is_refereed_with_no_warning(room, surface):
    result = filmed(room, surface)
    assert (result.rows, result.warnings) == ([ROW], [])


def test_a_round_with_learned_cards_in_sleeves_and_in_a_shadow():
    result = filmed(Room(shadows=(SHADOW,), sleeves=0.6), design="pictures", highest=100)
    assert (result.rows, result.warnings) == ([ROW], [])


@pytest.mark.parametrize("surface", ["white", "checked"])
@pytest.mark.parametrize("room", [*LIGHTS.values(), Room(sway_mm=4)], ids=[*LIGHTS, "sway"])
def test_light_and_sway_are_no_arm_and_hide_no_card(room, surface):
    tables = filmed(room, surface, [Wait(4)], LAID).tables[3:]
    assert not any(table.arms for table in tables)
    assert len({card.key for table in tables for card in table.cards}) == len(LAID)
    assert not any(card.hidden for card in tables[-1].cards)


def test_under_sway_a_refused_complete_does_not_lock_the_row_later():
    result = filmed(Room(sway_mm=3), "checked", (Wait(0.5), *LAYS[:2], COMPLETE, Wait(1), LAYS[2], Wait(1.5)))
    assert (result.warnings, result.fields("laid", "cards")) == (["missing-cards"], [1, 2, 3])
    assert result.fields("locked", "cards") == []


def test_learned_backs_that_are_laid_half_a_second_apart_all_count():
    def brisk(back):
        away = Point(back.at.x, 330)
        there = Waypoint(away, 0.1, (replace(back, at=away),)), Waypoint(back.at, 0.3, (back,))
        return Gesture(Point(60, 600), (*there, Waypoint(away, 0.3)), 0.5)

    result = filmed(Room(), acts=(Wait(0.5), *map(brisk, BACKS), Wait(0.5), COMPLETE, Wait(0.5)), design="same picture")
    assert (result.fields("locked", "cards"), result.warnings) == ([3], [])


def test_learned_cards_under_a_mirroring_camera_with_a_back_in_the_first_frame():
    acts, mirror = (Wait(1), COMPLETE, *FLIPS, Wait(0.6)), lambda picture, at_s: cv2.flip(picture, 1)
    assert filmed(Room(), acts=acts, pieces=LAID, design="plain", change=mirror).rows == [ROW]


def test_a_learned_face_that_is_turned_on_to_the_tile_is_read():
    acts = (Wait(1), COMPLETE, Flip(BACKS[0].id, Point(-42, 0)), Wait(1))
    assert filmed(Room(), "white", acts, LAID, design="plain").fields("revealed", "number") == ROW[:1]


def test_a_row_that_is_slid_along_the_grain_is_no_move_of_the_camera():
    row = tuple(replace(BACKS[0], id=f"ito/{n + 1}", at=Point(-110 + 55 * n, 25 * (-1) ** n)) for n in range(7))
    slid = tuple(replace(each, at=each.at.plus(Point(45, 0))) for each in row)
    hand = Waypoint(Point(-500, 0), 0), Waypoint(TILE.at, 0.4, row), Waypoint(TILE.at.plus(Point(45, 0)), 0.6, slid)
    acts = (Wait(1), Gesture(Point(-800, 0), (*hand, Waypoint(Point(-700, 0), 0.4))), Wait(1.5))
    tables = filmed(Room(), acts=acts, pieces=(TILE, *row)).tables
    before, after = (
        next(card.at for card in table.cards if card.spec.id == TILE.id) for table in (tables[9], tables[-1])
    )
    assert (after, tables[-1].arms) == (pytest.approx(before, abs=5), ())


def lights_off(picture, at_s):
    """A camera in the dark shows a noisy grey."""
    noise = np.random.default_rng(round(10 * at_s)).normal(24, 9, (*picture.shape[:2], 1))
    return np.clip(picture * 0.02 + noise, 0, 255).astype(np.uint8)


def covered(picture, at_s):
    picture = picture.copy()
    cv2.rectangle(picture, (30, 0), (800, 440), (150, 60, 30), cv2.FILLED)
    return picture


def shaken(picture, at_s):
    x, y = np.random.default_rng(round(10 * at_s)).uniform(-150, 150, 2)
    moved = cv2.warpAffine(picture, np.array([(1, 0, x), (0, 1, y)]), picture.shape[1::-1], borderMode=cv2.BORDER_WRAP)
    return cv2.blur(moved, (15, 9))


@pytest.mark.parametrize(
    ("spoil", "obstacle"), [(lights_off, Obstacle.DARK), (covered, Obstacle.COVERED), (shaken, Obstacle.SHAKING)]
)
def test_the_kit_says_what_is_in_the_way_and_then_plays_on(spoil, obstacle):
    def change(picture, at_s):
        return spoil(picture, at_s) if 1.5 < at_s < 7.5 else picture

    result = filmed(Room(), "checked", (Wait(1), COMPLETE, Wait(7.5), *FLIPS, Wait(0.6)), LAID, change=change)
    ((warned_s, _),) = (each for each in result.events if each[1].name == "warning")
    assert (result.warnings, result.tables[70].obstacle, result.rows) == (["cannot-see"], obstacle, [ROW])
    assert warned_s == pytest.approx(6.8, abs=0.5)


def test_a_hand_that_hides_a_card_for_five_seconds_is_asked_to_move():
    result = filmed(Room(), acts=(Wait(1), COMPLETE, Hover(BACKS[1].at, 6)), pieces=LAID)
    ((at_s, words),) = result.hints
    assert (at_s, words) == (pytest.approx(6.7, abs=0.5), "A hand or a sleeve hides a card. Move it away.")


def test_a_seed_picks_one_room_and_rooms_differ():
    assert some_changes(3) == some_changes(3)
    assert len({some_changes(seed) for seed in range(20)}) == 20


@pytest.mark.parametrize("top_px", [215, 255])
def test_a_back_that_lay_across_a_deep_shadow_is_gone_once_it_is_taken(top_px):
    def shaded(picture, at_s):
        picture[top_px : top_px + 30] //= 6
        return picture

    result = filmed(Room(), acts=(Wait(0.2), LAYS[0], Wait(0.5), Take((BACKS[0].id,)), Wait(0.8)), change=shaded)
    counts = [len(table.cards) for table in result.tables]
    assert (max(counts), counts[-1]) == (2, 1)


def test_the_white_borders_of_learned_backs_on_a_dark_table_are_no_card_between_them():
    backs = [replace(back, at=Point(-90 + 60 * place, 0), angle_deg=0) for place, back in enumerate(BACKS)]
    result = filmed(Room(), "black", (Wait(0.5), *map(Lay, backs), Wait(1.5)), design="same picture")
    assert max(len(table.cards) for table in result.tables) == len(LAID)


@pytest.mark.parametrize("grip", [Point(38, -15), Point(30, -30)])
def test_a_dark_hand_in_a_pale_sleeve_still_holds_the_card_that_it_peeks_at(grip):
    warm, back = Room(lamps=(Lamps(level=0.55, tint=(0.6, 0.85, 1)),)), BACKS[0]
    raised = replace(back, face_up=True, height_mm=45)
    steps = ((0.6, back), (0.3, raised), (2.2, raised), (0.3, back))
    peek = Gesture(Point(600, -400), tuple(Waypoint(back.at.plus(grip), seconds, (card,)) for seconds, card in steps))
    tables = filmed(warm, "white", (Wait(1), peek), (TILE, back)).tables
    peeking = [table for table in tables if any(card.spec.id == back.id and not card.hidden for card in table.cards)]
    assert len(peeking) > 15
    assert all(table.arms for table in peeking)
