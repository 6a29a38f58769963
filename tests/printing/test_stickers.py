"""Stickers, peeled from the PDF's pixels by the labels' own measurements, and stuck on cards of another design."""

import math

import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageDraw, ImageFilter
from pytest import approx

from tablekit.decks.rainbows.specs import FACES, in_set
from tablekit.vision.codes.reader import CardReader
from tablekit.vision.photo.reading import read_photo
from tests.printing.pages import SPECS, TOLERANCE_MM, pages_of

# The first label's left and top, the pitch across and down, the side, the columns and the rows.
SHEETS = {"a4": (7.5, 26, 50, 50, 45, 4, 5), "letter": (15.875, 15.875, 66.675, 65.617, 50.8, 3, 4)}
FINE, SEEN = 6, 2  # pixels a millimetre, as drawn and as filmed
CELL_MM = 160
BRAILLE_MM = 11  # along the top and the foot of a card


def printed(tablekit, folder, *options):
    assert tablekit("print", "--out", folder, "--stickers", *options).returncode == 0
    return folder


def pictures_of(file):
    pdf = pypdfium2.PdfDocument(file)
    try:
        return [page.render(scale=FINE * 25.4 / 72).to_pil().convert("RGB") for page in pdf]
    finally:
        pdf.close()


def peeled(file, paper):
    left, top, across, down, side, columns, rows = SHEETS[paper]
    corners = [(left + column * across, top + row * down) for row in range(rows) for column in range(columns)]
    labels = [
        page.crop([round(FINE * mm) for mm in (x, y, x + side, y + side)])
        for page in pictures_of(file)
        for x, y in corners
    ]
    return [label for label in labels if np.asarray(label).min() < 128]


def place_in_guide(file):
    """Between its red lines, from the middle of its grey outlines: left, top, right and bottom, in millimetres."""
    (page,) = pictures_of(file)
    red, _, blue = np.asarray(page)[100 * FINE : -17 * FINE].astype(int).transpose(2, 0, 1)
    edges = []
    for axis in (0, 1):
        lines = np.flatnonzero((red - blue > 60).sum(axis) > 100 * FINE)
        outlines = np.flatnonzero((blue - red > 8).sum(axis) > 80 * FINE)
        edges.append((lines[[0, -1]] - outlines[[0, -1]].mean()) / FINE)
    return np.array(edges).T.ravel()


def bought_card(size_mm, rng):
    card = Image.new("RGB", [FINE * side for side in size_mm], tuple(rng.integers(0, 256, 3)))
    for _ in range(14):
        x, y, radius = rng.uniform(0, card.width), rng.uniform(0, card.height), FINE * rng.uniform(3, 16)
        ImageDraw.Draw(card).ellipse((x - radius, y - radius, x + radius, y + radius), tuple(rng.integers(0, 256, 3)))
    return card


@pytest.mark.parametrize(("paper", "number", "size_mm"), [("a4", 1, (63, 88)), ("letter", 3, (89, 127))])
def test_stickers_placed_by_the_guide_are_read_where_the_card_lies(tablekit, tmp_path, paper, number, size_mm):
    printed(tablekit, tmp_path, "--paper", paper)
    left, top, right, bottom = place_in_guide(tmp_path / f"rainbows-sticker-guide-{paper}.pdf")
    assert (right - left, bottom - top) == approx((SHEETS[paper][4],) * 2, abs=0.5)
    assert max(-top, bottom) < 88 / 2 - BRAILLE_MM
    labels = peeled(tmp_path / f"rainbows-stickers-set-{number}-{paper}.pdf", paper)

    rng, laid = np.random.default_rng(number), {}
    table = Image.new("RGB", (8 * CELL_MM * SEEN, 6 * CELL_MM * SEEN), (96, 70, 48))
    for place, (card_id, label) in enumerate(zip(in_set(number), labels, strict=True)):
        card = bought_card(size_mm, rng)
        card.paste(label, (round(card.width / 2 + FINE * left), round(card.height / 2 + FINE * top)))
        card = card.convert("RGBA").rotate(rng.uniform(0, 360), Image.Resampling.BILINEAR, True).reduce(FINE // SEEN)
        x, y = laid[card_id] = SEEN * CELL_MM * (place % 8 + 0.5), SEEN * CELL_MM * (place // 8 + 0.5)
        table.paste(card, (round(x - card.width / 2), round(y - card.height / 2)), card)
    grey = np.asarray(table.filter(ImageFilter.GaussianBlur(0.8)).convert("L"))
    seen = read_photo(CardReader(list(SPECS.values())), grey).sightings

    assert sorted(each.spec.id for each in seen) == sorted(laid)
    for each in seen:
        assert each.px_per_mm == approx(SEEN, rel=0.02)
        assert math.dist(each.centre, laid[each.spec.id]) < 1.5 * SEEN


@pytest.mark.parametrize(("paper", "language"), [("a4", "ja"), ("letter", "en")])
def test_the_sheets_hold_every_code_once_and_the_guide_holds_none(tablekit, tmp_path, paper, language):
    printed(tablekit, tmp_path, "--paper", paper, "--language", language)
    sheets = [page for file in tmp_path.glob("*-stickers-*") for page in pages_of(file)]
    assert sorted(code for page in sheets for code in page.codes) == sorted(spec.code_text for spec in FACES.values())
    assert all(page.ruler_mm == approx(100, abs=TOLERANCE_MM) and "Avery" in page.text for page in sheets)
    assert [page.codes for file in tmp_path.glob("*guide*") for page in pages_of(file)] == [[]]
    assert [page.codes for file in tmp_path.glob("*tiles*") for page in pages_of(file)] == [["DISCARD", "PLAY"]]


def test_one_sticker_is_printed_again_and_moved_to_suit_the_printer(tablekit, tmp_path):
    places = []
    for offset in ("0,0", "1.5,-2"):
        (file,) = printed(tablekit, tmp_path / offset, "--card", "rainbows/wild-6", "--offset", offset).iterdir()
        (page,) = pages_of(file)
        assert page.codes == ["WILD 6"]
        assert "Wild · set 2" in page.text
        places.append(page.cards[0].centre)
    assert tuple(places[1].minus(places[0])) == approx((1.5, -2), abs=TOLERANCE_MM)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--game ito", "Only Chasing Rainbows"),
        ("--oversized", "one size"),
        ("--braille", "--braille"),
        ("--format png", "--format"),
        ("--card rainbows/back", "takes no sticker"),
    ],
)
def test_what_cannot_be_a_sticker_is_refused(tablekit, tmp_path, options, cause):
    tablekit("print", "--out", tmp_path / "out", "--stickers", *options.split()).fails(2, cause)
    assert not (tmp_path / "out").exists()
