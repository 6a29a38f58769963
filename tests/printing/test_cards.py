"""What the cards look like."""

import numpy as np
from PIL import Image
from pytest import approx

from tablekit.decks.ito.deck import DECK as ITO
from tablekit.decks.ito.numbers import NUMERAL_INK
from tablekit.decks.rainbows.deck import DECK as RAINBOWS
from tablekit.decks.rainbows.names import MEANINGS, NAMES
from tablekit.decks.rainbows.specs import ACTIONS
from tablekit.geometry import Point
from tablekit.installed import DECKS
from tablekit.printing.booklets import Layout, Style, booklet_pdf
from tablekit.printing.low_ink import low_ink
from tablekit.printing.raster import picture_of
from tablekit.printing.tuckbox import tuckbox_pdf
from tablekit.ui.catalogues import language
from tablekit.ui.drawing import Circle, Rect, Text, texts_in
from tablekit.ui.palette import HUES, INK, WHITE, rgb
from tests.printing.pages import FOOTER_MM, PRINTS, SPECS, TOLERANCE_MM, pages_of

PX_PER_MM = 8


def pixels(item):
    return np.asarray(picture_of(item, PX_PER_MM * 25.4, language())).astype(int)


def printed(*ids, **style):
    return pages_of(booklet_pdf("", [PRINTS[each] for each in ids], PRINTS, Style(**style), language()))


def test_pictures_are_the_cards_and_only_the_cards_each_with_white_round_its_code(tablekit, tmp_path):
    assert tablekit("print", "--out", tmp_path, "--format", "png", "--dpi", 127).returncode == 0
    ito = [*range(1, 101), "back", "zero-a", "zero-b", "oath", *(f"topic-{n}" for n in range(1, 21))]
    threes = (
        "red orange yellow green blue indigo violet rain sun cloud-block double-draw fog-skip storm-shuffle wind-trade"
    )
    copies = dict.fromkeys(threes.split(), 9) | {"wild": 12, "day": 3, "night": 3}
    rainbows = ["back", "discard", "play", *(f"{kind}-{n + 1}" for kind, count in copies.items() for n in range(count))]
    made = {str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*") if path.is_file()}
    assert made == {f"ito/{name}.png" for name in ito} | {f"rainbows/{name}.png" for name in rainbows}

    for spec in SPECS.values():
        with Image.open(tmp_path / f"{spec.id}.png") as picture:
            assert picture.size == (5 * spec.width_mm, 5 * spec.height_mm)
            darkest = np.asarray(picture).min(2)
        ys, xs = (np.indices(darkest.shape) + 0.5) / 5
        from_code = np.maximum(
            abs(xs - spec.width_mm / 2 - spec.code_at.x), abs(ys - spec.height_mm / 2 - spec.code_at.y)
        )
        outside = from_code - spec.target_mm / 2
        assert darkest[(outside > 0.2) & (outside < 2.85)].min() > 245, spec.id
        assert darkest[(outside > -2) & (outside < -0.2)].max() < 40, spec.id


def test_the_numeral_fills_the_room_above_the_code():
    is_numeral = abs(pixels(PRINTS["ito/100"]) - rgb(NUMERAL_INK)).max(2) < 12
    height_mm, width_mm = (np.ptp(along) / PX_PER_MM for along in np.nonzero(is_numeral))
    assert height_mm > 15 and width_mm > 34


def test_a_face_is_light_and_a_back_dark_away_from_their_codes():
    face, back = (pixels(PRINTS[key]).mean(2) for key in ("ito/57", "ito/back"))
    for card, is_light in ((face, True), (back, False)):
        edge = np.concatenate([card[2], card[-3], card[:, 2], card[:, -3]])
        assert (edge.mean() > 180) if is_light else (edge.max() < 70)


def test_the_sheet_of_backs_has_no_marks():
    front, back = printed("ito/1", "ito/100")
    assert len(front.marks[0]) == 8
    left, top, right, bottom = back.ink_box(0, back.size_mm[1] - FOOTER_MM)
    assert (right - left, bottom - top) == approx((2 * (44 + 3), 63 + 3), abs=0.6)


def test_each_action_has_one_name_and_says_what_it_does():
    for kind in ACTIONS:
        key = f"rainbows/{kind}-1"
        assert texts_in(PRINTS[key].art()) == [NAMES[kind], MEANINGS[kind]]
        caption = RAINBOWS.captions[key]
        assert caption.name == NAMES[kind]
        assert " ".join(map(language().say, caption.braille)) == language().say(NAMES[kind])


def test_the_back_is_the_same_whatever_the_face():
    (_, low), (_, high) = printed("ito/1"), printed("ito/100")
    assert np.array_equal(low.grey, high.grey)


def test_a_folded_face_leaves_nothing_on_its_back():
    (low,), (high,) = (printed(each, layout=Layout.FOLD) for each in ("ito/1", "ito/100"))
    (back,) = (card for card in low.cards if card.id == "ito/back")
    assert np.array_equal(low.patch(back.centre, back.size), high.patch(back.centre, back.size))


def test_an_offset_moves_the_backs_and_not_the_faces():
    plain, moved = printed("ito/57"), printed("ito/57", back_offset_mm=Point(1.5, -2))
    assert np.array_equal(plain[0].grey, moved[0].grey)
    assert moved[1].cards[0].centre.minus(plain[1].cards[0].centre) == approx((1.5, -2), abs=TOLERANCE_MM)


def test_the_prints_that_have_no_code_are_true_to_size():
    for print_id, size in (("ito/frame", (112, 122)), ("ito/crystal-red", (12, 12))):
        (page,) = printed(print_id)
        assert [np.ptp(along) for along in page.marks] == approx(size, abs=TOLERANCE_MM)


def test_the_ito_box_has_four_crystals_of_each_colour():
    ids = [print_id for booklet in ITO.booklets for print_id in booklet.print_ids]
    assert [ids.count(f"ito/crystal-{hue.id}") for hue in HUES] == [4] * 7
    assert len(ids) == 100 + 2 + 20 + 1 + 1 + 28


def test_low_ink_takes_under_a_third_of_a_dark_backs_ink_and_keeps_a_crystals_colour():
    thrifty = Style(saves_ink=True)
    for back in (PRINTS["ito/topic-back"], PRINTS["rainbows/back"]):
        assert (255 - pixels(thrifty.styled(back))).sum() < (255 - pixels(back)).sum() / 3
    assert np.array_equal(pixels(thrifty.styled(PRINTS["ito/crystal-blue"])), pixels(PRINTS["ito/crystal-blue"]))


def test_low_ink_darkens_pale_words_only_where_it_takes_their_background_away():
    words = Text("0", 0, 0, 8, 8, 5, WHITE)
    backgrounds = (Rect(0, 0, 8, 8, INK), Circle(4, 4, 4, INK), Rect(0, 0, 40, 40, INK), Rect(9, 0, 8, 8, INK))
    assert [low_ink((background, words))[1].colour for background in backgrounds] == [WHITE, WHITE, INK, INK]


def test_a_low_ink_tuckbox_has_no_solid_line_where_its_lid_folds():
    (full,), (thrifty,) = (
        pages_of(tuckbox_pdf("", RAINBOWS.box, Style(saves_ink=saves), language())) for saves in (False, True)
    )
    # In full colour the lid is the first thing that is dark for 50 mm across.
    is_dark = full.grey < 60
    top = next(y for y, row in enumerate(is_dark) if "1" * round(50 * full.px_per_mm[0]) in "".join(map(str, row * 1)))
    inked = (thrifty.grey[top - 3 : top + 3, is_dark[top]] < 235).any(0)
    assert 0.2 < inked.mean() < 0.7


def test_every_card_but_a_back_has_a_caption():
    for deck in DECKS:
        assert set(deck.captions) == {spec.id for spec in deck.specs} - {f"{deck.id}/back"}
