"""The printed cards, and advice on a photographed hand."""

from collections import Counter

import numpy as np
import pytest
from pyzbar.pyzbar import decode

from tablekit.decks.rainbows import specs
from tablekit.decks.rainbows.deck import DECK
from tablekit.engine.game import Print
from tablekit.games.rainbows.rules.state import Combo
from tablekit.games.rainbows.ui.advice import advise
from tablekit.printing.raster import picture_of
from tablekit.table.card import code_modules
from tablekit.ui.catalogues import language

PX_PER_MM = 5
ONE_OF_EACH = [*(specs.FACES[specs.card_id(kind, 3)] for kind in specs.KINDS), specs.DISCARD_TILE, specs.PLAY_TILE]


def pixels(card):
    return np.asarray(picture_of(card, 25.4 * PX_PER_MM, language()))


def around_code(spec, margin_mm):
    x, y = spec.code_at.x + spec.width_mm / 2, spec.code_at.y + spec.height_mm / 2
    reach = spec.target_mm / 2 + margin_mm
    return tuple(slice(round((mid - reach) * PX_PER_MM), round((mid + reach) * PX_PER_MM)) for mid in (y, x))


def test_a_set_has_48_cards_and_copies_count_on_across_sets():
    counts = Counter(specs.KIND_BY_ID[card] for card in specs.in_set(2))
    assert (counts.total(), counts["red"], counts["wild"], counts["day"]) == (48, 3, 4, 1)
    assert {"rainbows/red-4", "rainbows/day-2", "rainbows/wild-5"} <= set(specs.in_set(2))
    assert sorted(card for booklet in DECK.booklets for card in booklet.print_ids) == sorted(DECK.captions)


def test_every_copy_has_its_own_code_and_the_back_has_none():
    texts = {spec.id: spec.code_text for spec in DECK.specs}
    assert len({code_modules(text) for text in texts.values()}) == len(texts) == 146
    assert (texts["rainbows/indigo-2"], max(map(len, texts.values()))) == ("INDIGO 2", 10)
    assert set(DECK.prints) - set(texts) == {"rainbows/back"}


@pytest.mark.parametrize("spec", ONE_OF_EACH, ids=lambda spec: spec.id)
def test_a_card_reads_and_has_white_round_its_code_and_its_edge(spec):
    picture = pixels(DECK.prints[spec.id]).min(axis=2)
    assert [found.data.decode() for found in decode(picture)] == [spec.code_text]
    picture[around_code(spec, 0.2)] = 255
    assert picture[around_code(spec, 3.4)].min() > 245
    picture[12:-12, 12:-12] = 255
    assert picture.min() > 245


def test_each_raised_picture_is_its_own_and_clear_of_the_code():
    reliefs = set()
    for spec in ONE_OF_EACH:
        picture = pixels(Print("relief", spec.width_mm, spec.height_mm, DECK.captions[spec.id].relief))
        assert picture[around_code(spec, 3.4)].min() == 255
        reliefs.add(picture.tobytes())
    assert len(reliefs) == len(ONE_OF_EACH)


def test_the_quick_start_fits_a_code():
    assert len(language().say(DECK.box.quick_start)) < 600


@pytest.mark.parametrize(
    ("hand", "advice"),
    [
        ("red-1 red-2 orange-1 yellow-1 green-1 blue-1 sun-1", "A Rainbow still needs Indigo and Violet."),
        ("red-1 orange-1 yellow-1 green-1 wild-1 wild-2", "needs 1 more card out of Blue, Indigo and Violet."),
        ("red-1 orange-1 yellow-1 green-1 wild-1 wild-2 wild-3", "You can lay a Rainbow."),
        ("sun-1 wild-1", "A Core still needs Rain."),
        ("day-1 night-1", "You can lay a Legend."),
    ],
)
def test_advice_says_what_a_hand_lacks(hand, advice):
    assert advice in language().say(advise(Combo, [specs.id_of(card) for card in hand.split()]))


def test_there_is_no_advice_without_a_card_of_this_deck():
    assert advise(Combo, ["ito/5", "rainbows/play"]) is None
