"""Finding a row among the cards."""

import math

import pytest

from tablekit.geometry import Point
from tablekit.table.rows import find_row
from tablekit.table.scene import Card
from testbed.story import SPECS

TIDY = [(70, 0), (130, 4), (190, -3)]


def row(places, expected=None, angle_deg=0, poor=(), stacks=(), other_tile=None):
    def card(name, place, key=0):
        return Card(key, SPECS[name], Point(*place).turned(angle_deg), angle_deg, is_on_a_stack=place in stacks)

    cards = [card("ito/back", place, key) for key, place in enumerate(places)]
    others = [card("ito/zero-b", other_tile)] if other_tile else []
    found = find_row(card("ito/zero-a", (0, 0)), cards, expected, lambda each: places[each.key] in poor, others)
    return [places[each.key] for each in found.cards]


@pytest.mark.parametrize("angle_deg", [0, 37, 90, 180, 291])
def test_a_ragged_row_at_any_rotation(angle_deg):
    ragged = [(60, 20), (100, -20), (420, 18), (760, -19)]
    assert row([*ragged[::-1], (-80, 0), (300, 170)], angle_deg=angle_deg) == ragged


@pytest.mark.parametrize("radius_mm", [300, -500])
def test_a_row_that_bends_round_a_quarter_circle(radius_mm):
    turns = [step * 60 / radius_mm for step in range(1, 9)]
    places = [(round(radius_mm * math.sin(turn)), round(radius_mm * (1 - math.cos(turn)))) for turn in turns]
    assert row(places, expected=8) == places


def test_a_card_that_lay_there_before_the_round_counts_only_close_to_the_row():
    assert row([*TIDY, (440, 0)], 4, poor=[(440, 0)]) == TIDY
    assert row([*TIDY, (250, 0)], 4, poor=[(250, 0)]) == [*TIDY, (250, 0)]


def test_a_stack_is_a_poor_member():
    assert row([*TIDY, (440, 0)], 4, stacks=[(440, 0)]) == TIDY


def test_the_expected_count_decides_about_a_doubtful_card_and_not_about_a_plain_one():
    assert row([*TIDY, (450, 10)], 3) == TIDY
    assert row([*TIDY, (450, 10)], 4) == [*TIDY, (450, 10)]
    assert row([*TIDY, (250, 0)], 3) == [*TIDY, (250, 0)]


def hand(cards, aside_mm):
    return [(380 + 52 * (place - (cards - 1) / 2), aside_mm) for place in range(cards)]


@pytest.mark.parametrize("cards", [1, 2, 4, 15])
def test_cards_in_front_of_the_players_are_no_row(cards):
    assert row(hand(cards, 161), cards) == []
    assert row([*TIDY, *hand(cards, 200)], len(TIDY) + cards) == TIDY


def test_a_row_ends_at_another_tile():
    assert row([(100, 0), (500, 0)], other_tile=(400, 10)) == [(100, 0)]
