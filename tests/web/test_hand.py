"""What a player hears about a photo of their hand."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from tablekit.engine.holding import Holder
from tablekit.geometry import Point
from tablekit.installed import GAMES
from tablekit.table.hand import Flaw, Hand
from tablekit.ui.catalogues import language
from tablekit.web.backend import GameInPlay
from tablekit.web.hand import told
from tablekit.web.kit.hand_photo import HandPhotoReader
from testbed.fans import Held, Shot, fan, photo, random_fan, random_numbers, rows
from testbed.ito_table import ItoTable
from testbed.rainbows_table import CORE, RAINBOW, RainbowsTable
from testbed.story import SPECS

READER = HandPhotoReader(list(GAMES.values()))
SEVEN = [f"rainbows/{name}" for name in "red-1 wild-2 fog-skip-1 sun-3 blue-1 green-2 night-1".split()]  # noqa: SIM905
SMALL = {"size": (1000, 750), "view_mm": 290}
ON_THE_TABLE = [Held("rainbows/rain-1", Point(150, -130), 20, 170), Held("ito/57", Point(-170, 110), 200, 170)]


def read(cards, thumbs=(), **shot):
    return READER.read(photo(cards, Shot(**SMALL | shot), thumbs))


def heard(ids, table=None, player=None, colour=None, **found):
    play = table and table.kiosk.play
    playing = play and GameInPlay(play.game, "", 2, play.referee.facts())
    hand = Hand((tuple(SPECS[key] for key in ids),), **found)
    return " ".join(map(language().say, told(hand, list(GAMES.values()), playing, Holder(player, colour)).lines))


@pytest.mark.parametrize("seed", range(4))
def test_any_fan_is_told_from_the_thumb(seed):
    picture, ids = random_fan(seed, size=(1280, 960))
    hand = READER.read(picture)
    assert (hand.ids, hand.is_fan) == (ids, True)


@pytest.mark.parametrize(("step_deg", "roll_deg"), [(13, 90), (-13, 0), (-13, 200)])
def test_the_order_is_the_same_either_way_round_and_the_background_is_left_out(step_deg, roll_deg):
    hand = read([*ON_THE_TABLE, *fan(SEVEN, step_deg)], roll_deg=roll_deg, size=(1000, 1000))
    assert (hand.ids, hand.left_out) == (SEVEN[::-1], 2)


@pytest.mark.parametrize(("edition", "roll_deg"), [(1, 90), (2, 30), (2, -80)])
def test_two_rows_are_rows_however_the_phone_is_turned(edition, roll_deg):
    hand = read(
        rows(SEVEN[:4], SEVEN[4:]), roll_deg=roll_deg, tilt_deg=25, edition=edition, size=(1000, 1000), view_mm=380
    )
    assert [[card.id for card in row] for row in hand.rows] == [SEVEN[:4], SEVEN[4:]]
    assert [language().say(line) for line in told(hand, list(GAMES.values()), None, Holder()).lines[:3]] == [
        "7 cards, in 2 rows.",
        "Top row, from the left: Red, Wild, Fog Skip and Sun.",
        "Bottom row, from the left: Blue, Green and Night.",
    ]


def turned(cards, *places):
    return [replace(card, angle_deg=card.angle_deg + 180 * (place in places)) for place, card in enumerate(cards)]


def lines_for(hand):
    return " ".join(map(language().say, told(hand, list(GAMES.values()), None, Holder()).lines))


def test_cards_that_are_held_upside_down_do_not_change_the_order():
    pair = turned(rows(["ito/12", "ito/88"]), 0, 1)
    assert lines_for(read(pair)).startswith("2 cards, from the left: 12 and 88.")
    assert "in an order that is not clear" in lines_for(read(pair, roll_deg=90))
    assert read(turned(fan(SEVEN), 6)).ids == SEVEN[::-1]
    said = lines_for(read(turned(fan(SEVEN), 3)))
    assert "Card 4 could not be read." in said and "Fog Skip (card 5)" in said
    assert "(card 2)" not in lines_for(read(turned(fan(SEVEN), 1, 3, 5)))


@pytest.mark.parametrize("behind", ["ito/31", "ito/back"])
def test_a_card_on_the_table_is_not_the_players_when_a_thumb_hides_their_own(behind):
    cards = [Held(behind, Point(75, -50), 0, 220), Held("ito/57", Point(-10, 0))]
    hand = read(cards, [(Point(-10, 6), Point(-14, 90))])
    assert (hand.ids, hand.flaw) == ([], Flaw.COVERED)
    assert read(cards, [(Point(x, 0), Point(x, 90)) for x in (-26, -10, 6)]).flaw in (Flaw.OFF_CENTRE, Flaw.COVERED)


def test_a_secret_number_is_not_mixed_with_those_on_the_table():
    assert read([*ON_THE_TABLE, Held("ito/12", Point(0, 0))]).ids == ["ito/12"]


@pytest.mark.parametrize(
    ("cards", "shot", "flaw"),
    [
        (fan(["rainbows/back"] * 7), {}, Flaw.BACKS),
        ([*ON_THE_TABLE, *fan(["rainbows/back"] * 7, -13)], {"saves_ink": True, "roll_deg": 70}, Flaw.BACKS),
        (fan([*SEVEN[:6], "rainbows/back"]), {"tilt_deg": 20}, Flaw.BACKS),
        ([*ON_THE_TABLE, Held("ito/back", Point(0, 0))], {}, Flaw.BACKS),
        (fan(SEVEN), {"edition": 1}, Flaw.NO_CORNER_CODES),
        (fan(SEVEN), {"blur_mm": 1.1}, Flaw.BLURRED),
        (fan(SEVEN), {"motion_mm": 7}, Flaw.BLURRED),
        ([], {"table": "white"}, None),
        (fan(SEVEN), {"brightness": 0.04}, Flaw.DARK),
        (fan(SEVEN), {"view_mm": 1200}, Flaw.TOO_FAR),
        (fan(SEVEN), {"aim": Point(115, 0)}, Flaw.CUT_OFF),
        (fan(SEVEN, 3), {}, None),
    ],
)
def test_the_cause_of_a_poor_photo_is_the_true_one(cards, shot, flaw):
    hand = read(cards, [(Point(20, 42), Point(30, 90))], **shot)
    assert hand.flaw is flaw
    assert len(hand.ids) < 7 and set(hand.ids) <= set(SEVEN)


def test_a_short_count_is_told_and_gets_no_advice():
    table = RainbowsTable()
    said = heard(SEVEN[:6], table, player=2, is_fan=True)
    assert "You should hold 7 cards, but the photo shows 6. A card may be hidden" in said
    assert "needs" not in said
    assert "Lay them side by side" in heard(SEVEN[:1], table, flaw=Flaw.NO_CORNER_CODES)
    assert "counts only 7 cards" in heard([*SEVEN, "rainbows/rain-1"], table, player=2)


def test_with_no_count_a_poor_photo_does_not_pass_for_a_whole_hand():
    hand = read(fan(SEVEN), edition=1)
    said = " ".join(map(language().say, told(hand, list(GAMES.values()), None, Holder()).lines))
    assert said.startswith("1 card: Night. If you hold more cards, they were missed. These cards show no corner codes")
    assert "too dark" in heard(SEVEN[:3], flaw=Flaw.DARK)
    assert "missed" not in heard(SEVEN[:3])


@pytest.mark.parametrize("tip", [Point(10, 10), Point(17, 3)])
def test_a_thumb_on_the_only_code_is_not_called_glare_or_distance(tip):
    assert read(fan(SEVEN), [(tip, Point(10, 90))], edition=1).flaw is Flaw.COVERED


def test_a_card_with_half_its_code_out_of_the_photo_is_said_to_run_off_it():
    hand = read([Held("ito/57", Point(145, 0))])
    assert (hand.ids, hand.flaw) == ([], Flaw.CUT_OFF)


def test_advice_waits_for_a_seat_or_else_for_a_whole_deal():
    assert "Choose your seat" in (said := heard(SEVEN, RainbowsTable())) and "needs" not in said
    assert "needs" not in heard(SEVEN[:1])
    assert "A Core still needs Rain." in heard(SEVEN)
    assert "needs" not in heard(SEVEN, unread=1)


def test_the_player_on_turn_may_not_have_drawn_yet():
    assert "before this turn's draw" in heard(SEVEN, RainbowsTable(), player=1)
    assert "draw" not in heard([*SEVEN, "rainbows/rain-1"], RainbowsTable(), player=1)


def test_advice_fits_the_variant_and_the_combos_laid():
    def advised(table):
        said = heard(SEVEN, table, player=2)
        return [combo for combo in ("Rainbow needs", "Core still", "Legend still") if combo in said]

    assert advised(RainbowsTable()) == ["Rainbow needs", "Core still", "Legend still"]
    assert advised(RainbowsTable("rainbow-race")) == ["Rainbow needs"]
    assert advised(RainbowsTable("rainbow-race", core=True)) == ["Rainbow needs", "Core still"]
    laid = RainbowsTable().holds(1, 11).combo(*RAINBOW)
    assert "Rainbow needs" not in (said := heard(SEVEN[:4], laid, player=1)) and "A Core still needs Rain." in said
    assert "Empty your hand to win." in heard(SEVEN[:2], laid.combo(*CORE), player=1)


def test_an_ito_player_should_hold_their_share_less_what_bears_their_crystal():
    table = ItoTable("kumo", is_replay=False, players=3, hand=2).press("a").lay(5, crystal="red")
    said = heard(["ito/57"], table, colour="blue")
    assert "You should hold 2 cards" in said and "Lay them side by side" in said
    assert "should hold" not in heard(["ito/57"], table, colour="red")
    table = ItoTable("level-up", is_replay=False, players=2).press("a")
    table.lay(5, crystal="blue").lay(9, crystal="red").press("a").flip_all().clear().press("a")
    assert ["should hold 2" in heard(["ito/57"], table, colour=hue) for hue in ("red", "blue")] == [True, False]


def test_a_reflection_that_washes_out_some_corners_is_called_glare():
    picture = cv2.imdecode(np.frombuffer(photo(fan(SEVEN), Shot(**SMALL)), np.uint8), cv2.IMREAD_GRAYSCALE)
    lamp = cv2.blur(cv2.circle(np.zeros_like(picture), (370, 290), 55, 255, cv2.FILLED), (15, 15))
    hand = READER.read(cv2.imencode(".png", cv2.add(picture, lamp))[1].tobytes())
    assert hand.flaw is Flaw.GLARE and 0 < len(hand.ids) < 7


def test_a_card_that_lies_close_behind_a_fan_is_not_part_of_it():
    hand = read([Held("rainbows/day-1", Point(-105, 30), 0, 15), *fan(SEVEN)], view_mm=340)
    assert (hand.ids, hand.left_out) == (SEVEN[::-1], 1)


def test_a_card_in_a_far_corner_is_not_the_players_own():
    assert READER.read(random_numbers(20005)[0]).ids == []


@pytest.mark.parametrize("seed", [10155, 10177, 10236])
def test_a_fan_whose_front_card_is_hard_to_make_out_is_given_no_wrong_order(seed):
    picture, ids = random_fan(seed, upside_down=0.25)
    hand = READER.read(picture)
    assert hand.ids
    assert not hand.is_ordered or hand.ids == [each for each in ids if each in hand.ids]
