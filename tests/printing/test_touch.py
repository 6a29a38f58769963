"""Braille labels, corner dots and raised pictures."""

import subprocess
from collections import Counter
from itertools import combinations
from pathlib import Path

import cv2
import numpy as np
import pypdfium2
import pytest

from tablekit.engine.game import Caption, Deck
from tablekit.errors import KitError
from tablekit.installed import DECKS
from tablekit.printing.paper import Paper
from tablekit.printing.touch.braille import brf, translate
from tablekit.printing.touch.labels import kept_clear, kept_clear_at, labels_of
from tablekit.printing.touch.reliefs import overlap, pieces_of
from tablekit.printing.touch.slate_guide import slate_guide_pdf
from tablekit.ui.catalogues import language
from tablekit.ui.drawing import Circle, Rect
from tablekit.ui.message import msg
from tests.printing.pages import SPECS

PRINTABLES = Path(__file__).parents[2] / "printables"
each_deck = pytest.mark.parametrize("deck", DECKS, ids=lambda deck: deck.id)


def deck_of_one(name):
    return Deck("one", msg("One"), (SPECS["ito/1"],), {}, (), captions={"ito/1": Caption(name, "")})


def test_labels_are_contracted_braille():
    assert translate(["57", "Red", "Shuffle"]) == {"57": "⠼⠑⠛", "Red": "⠗⠫", "Shuffle": "⠩⠥⠖⠇⠑"}
    assert brf([["⠼⠑⠛", "⠗⠫"], [], ["⠩⠥⠖⠇⠑"]]) == b"#EG   R$\r\n\f%U6LE\r\n\f"


@each_deck
def test_the_embossers_file_fits_its_page_and_reads_back_as_every_card(deck):
    *pages, rest = (PRINTABLES / f"{deck.id}-braille.brf").read_bytes().decode("ascii").split("\f")
    lines = [page.split("\r\n") for page in pages]
    assert rest == "" and all(len(page) <= 25 and max(map(len, page)) <= 40 for page in lines)
    labels = "".join(f"{label}\n" for page in lines for line in page if line for label in line.split("   "))
    command = ["lou_translate", "--backward", "en-us-brf.dis,en-ueb-g2.ctb"]
    read = subprocess.run(command, input=labels.replace("\\", "\\\\"), capture_output=True, text=True, check=True)
    printed = (words for caption in deck.captions.values() for words in caption.braille or (caption.name,))
    assert Counter(read.stdout.splitlines()) == Counter(language().say(words).lower() for words in printed)


@each_deck
def test_all_that_is_raised_lies_on_the_face_apart_and_clear_of_the_code(deck):
    labels = labels_of(deck)
    assert not any(card_id.endswith("back") for card_id in labels)
    for card_id, caption in deck.captions.items():
        spec = SPECS[card_id]
        pieces = pieces_of(caption.relief()) if caption.relief else []
        boxes = [each.box for each in (*labels[card_id], *pieces)]
        assert not any(overlap(*pair) for pair in combinations([kept_clear(spec), *boxes], 2)), card_id
        for code in spec.corner_codes:
            assert not any(overlap(kept_clear_at(code), box) for box in boxes), card_id
        for box in boxes:
            assert abs(box.x + box.width / 2) <= (spec.width_mm - box.width) / 2, card_id
            assert abs(box.y + box.height / 2) <= (spec.height_mm - box.height) / 2, card_id


def test_every_rainbows_face_has_a_picture_and_a_dot_at_its_top_right():
    (deck,) = (deck for deck in DECKS if deck.id == "rainbows")
    faces = [caption for card_id, caption in deck.captions.items() if deck.prints[card_id].back_id]
    assert len(faces) == 144
    for caption in faces:
        picture, dot = pieces_of(caption.relief())
        assert picture.box.width > 12 and dot.box.x > 20 and dot.box.y < -15


def test_shapes_that_nearly_touch_are_cut_out_together():
    pieces = pieces_of((Circle(0, 0, 1), Circle(8, 0, 1), Circle(30, 0, 1), Rect(2, -1, 4, 2)))
    assert sorted(len(piece.shapes) for piece in pieces) == [1, 3]


def test_the_guide_is_true_to_size_and_mirrors_what_is_punched():
    deck = deck_of_one("57")
    page = pypdfium2.PdfDocument(slate_guide_pdf(deck, labels_of(deck), Paper.A4))[0]
    black = np.asarray(page.render(scale=254 / 72).to_pil().convert("RGB")).max(2) < 30
    _, _, boxes, centres = cv2.connectedComponentsWithStats(black.astype(np.uint8))
    dots = sorted((y / 10, x / 10) for box, (x, y) in zip(boxes, centres, strict=True) if 130 < box[4] < 200)
    # Dots 3456, 15 and 1245, as cell, column and row.
    number = [
        (0, 0, 2),
        (0, 1, 0),
        (0, 1, 1),
        (0, 1, 2),
        (1, 0, 0),
        (1, 1, 1),
        (2, 0, 0),
        (2, 0, 1),
        (2, 1, 0),
        (2, 1, 1),
    ]
    wanted = np.array([(2.5 * row, 6.2 * cell + 2.5 * column) for cell, column, row in number])
    on_card, as_read, as_punched = np.array(dots).reshape(3, len(number), 2)
    for seen, way in ((on_card, 1), (as_read, 1), (as_punched, -1)):
        seen = seen * (1, way) - (seen * (1, way)).min(0)
        assert np.linalg.norm(seen[:, None] - wanted, axis=2).min(0).max() < 0.2


def test_a_label_too_long_for_its_card_is_refused():
    with pytest.raises(KitError, match="does not fit on ito/1"):
        labels_of(deck_of_one("a very long name"))
