"""Every page as pixels: measured against its crop marks, and read by two readers. See docs/printing.md."""

import os
from collections import Counter
from itertools import product

import numpy as np
import pytest
from pytest import approx

from tablekit.geometry import Point
from tablekit.installed import DECKS
from tests.printing.pages import PRINTS, SPECS, TOLERANCE_MM, pages_of

PAPER_MM = {"a4": (210, 297), "letter": (215.9, 279.4)}
EDITIONS = [
    ("a4", ""),
    ("letter", ""),
    ("a4", "--layout fold"),
    ("letter", "--layout fold --low-ink"),
    ("letter", "--oversized"),
]
if os.environ.get("EVERY_EDITION"):
    MIXES = product(PAPER_MM, ("", "--layout fold"), ("", "--low-ink"), ("", "--oversized"), ("", "--language ja"))
    EDITIONS = [(paper, " ".join(filter(None, options))) for paper, *options in MIXES]


@pytest.mark.parametrize(("paper", "options"), EDITIONS)
def test_every_page_is_true_to_size_and_every_code_reads(tablekit, tmp_path, paper, options):
    assert tablekit("print", "--out", tmp_path, "--paper", paper, *options.split()).returncode == 0
    decks = [deck for deck in DECKS if deck.oversize or "oversized" not in options]
    files = set(tmp_path.glob("*.pdf"))
    for deck in decks:
        scale = deck.oversize if "oversized" in options else 1
        for booklet in deck.booklets:
            (file,) = tmp_path.glob(f"{deck.id}-{booklet.name}-*.pdf")
            files.remove(file)
            check_booklet(printable_pages(file, paper), booklet, scale, is_folded="fold" in options)
    for file in files:
        codes = [code for page in printable_pages(file, paper) for code in page.codes]
        assert len(codes) == ("tuckbox" in file.name), "a sheet left on the table must not pass for a card"


def printable_pages(file, paper):
    pages = pages_of(file)
    for page in pages:
        width, height = PAPER_MM[paper]
        left, top, right, bottom = page.ink_box()
        assert page.size_mm == approx((width, height), abs=0.01)
        assert min(left, top, width - right, height - bottom) > 6, file.name
        assert page.ruler_mm == approx(100, abs=TOLERANCE_MM)
    return pages


def check_booklet(pages, booklet, scale, is_folded):
    items = [PRINTS[print_id] for print_id in booklet.print_ids]
    has_second_side = not is_folded and any(item.back_id for item in items)
    fronts = pages[::2] if has_second_side else pages
    for page in pages:
        assert page.codes == sorted(SPECS[card.id].code_text for card in page.cards)
    sides = Counter(side for item in items for side in (item.id, item.back_id) if side in SPECS)
    assert Counter(card.id for page in pages for card in page.cards) == sides

    for index, front in enumerate(fronts):
        for card in front.cards:
            item = PRINTS[card.id]
            assert card.scale == scale
            true_size = (
                np.array((item.width_mm, item.height_mm) if card.up.y else (item.height_mm, item.width_mm)) * scale
            )
            centre, size = front.cut_out(card.centre, true_size)
            assert size == approx(tuple(true_size), abs=TOLERANCE_MM), card.id
            assert centre.distance(card.centre) < TOLERANCE_MM, card.id
            if item.back_id and is_folded:
                check_folded_back(front, card, centre, size)
            elif item.back_id:
                mirrored = Point(front.size_mm[0] - centre.x, centre.y)
                check_back(pages[2 * index + 1], item.back_id, mirrored, size, Point(-card.up.x, card.up.y))


def check_folded_back(page, card, centre, size):
    """It lies across the side or the foot, whichever has a single crop mark where a cut would have a pair."""
    hinges = []
    for towards, up in ((Point(-card.up.y, card.up.x), card.up), (card.up.times(-1), card.up.times(-1))):
        axis = int(towards.y != 0)
        edge = centre[axis] + towards[axis] * size[axis] / 2
        beyond = (page.marks[axis] - edge) * towards[axis]
        if np.abs(beyond - size[axis]).min() < TOLERANCE_MM:
            hinges.append((centre.plus(towards.times(size[axis])), up))
    ((back_centre, up),) = hinges
    check_back(page, PRINTS[card.id].back_id, back_centre, size, up)


def check_back(page, back_id, centre, size, up):
    if back_id in SPECS:
        back = min(page.cards, key=lambda card: card.centre.distance(centre))
        assert (back.id, back.up) == (back_id, up)
        assert back.centre.distance(centre) < TOLERANCE_MM
        return
    # With no code to go by, its border must be as wide on one side as on the other, to the pixel.
    inked = page.patch(centre, np.array(size) - 2) < 235
    for along in (inked.any(0), inked.any(1)):
        first, last = np.flatnonzero(along)[[0, -1]]
        assert first > 0 and abs(first - (len(along) - 1 - last)) <= 2
