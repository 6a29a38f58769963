"""What users keep must open in every later release. A failure here is a broken promise, not a stale test."""

import hashlib
import re

import pytest

from tablekit.decks.ito.topics import TOPICS
from tablekit.engine.match import Setup
from tablekit.installed import DECKS, GAMES
from tablekit.table.card import code_modules

PRINTED = {"ito": "cb9b10186961c230", "rainbows": "635b7035340aad53"}
FIRST_EDITION = {"ito": "f7098b098fa7e107", "rainbows": "7b493172b9365ac5"}


@pytest.mark.parametrize("deck", DECKS, ids=lambda deck: deck.id)
def test_printed_codes_and_their_places_never_change(deck):
    facts = [
        (
            spec.id,
            code_modules(spec.code_text),
            *map(float, (spec.width_mm, spec.height_mm, *spec.code_at, spec.module_mm)),
        )
        for spec in sorted(deck.specs, key=lambda spec: spec.id)
    ]
    assert hashlib.sha256(repr(facts).encode()).hexdigest()[:16] == PRINTED[deck.id]


def test_codes_are_plain_and_far_apart():
    specs = [spec for deck in DECKS for spec in deck.specs]
    assert all(len(spec.code_text) <= 10 and spec.module_mm >= 1.2 for spec in specs)
    bits = [int("".join("01"[dark] for row in code_modules(spec.code_text) for dark in row), 2) for spec in specs]
    assert min((first ^ second).bit_count() for n, first in enumerate(bits) for second in bits[:n]) >= 50


def test_topics_keep_their_places():
    assert hashlib.sha256(repr([topic.title.id for topic in TOPICS]).encode()).hexdigest()[:16] == "063cfee92e3bce6b"


def test_a_saved_game_of_ito():
    values = {"players": 4, "hand": 1, "hourglass_s": 60, "score_below_zero": False, "outs_may_pair": True}
    match = GAMES["niji"].start(Setup("niji", values, seed=7))
    moves = 'topic 21; topic ["Soups", "thin", "thick"]; lock b 2; sand out; lock a 1 1; '
    moves += "reveal b 55; reveal b 9; correct b 2 56; reveal a 3"
    match.restore((move, at_s) for at_s, move in enumerate(moves.split("; ")))
    assert (match.state.topic.title, match.state.winner) == ("Soups", "b")


def test_corner_codes_and_their_places_never_change():
    codes = [
        (spec.id, code.rows, *map(float, (*code.at, code.module_mm)))
        for deck in DECKS
        for spec in deck.specs
        for code in spec.corner_codes
    ]
    assert hashlib.sha256(repr(codes).encode()).hexdigest()[:16] == "729af4d8a4f5aa44"


@pytest.mark.parametrize("deck", DECKS, ids=lambda deck: deck.id)
def test_the_first_edition_is_drawn_as_it_was_released(deck):
    drawn = repr([(key, item.art()) for key, item in sorted(deck.editions[0].prints.items())])
    drawn = drawn.replace(", least=0.55)", ")")  # how far text could shrink, before that had a name
    # Machines differ in the last digits of a sine.
    rounded = re.sub(r"-?\d+\.\d+(e-\d+)?", lambda number: f"{round(float(number[0]) + 1e-7, 2) + 0.0:g}", drawn)
    assert hashlib.sha256(rounded.encode()).hexdigest()[:16] == FIRST_EDITION[deck.id]
