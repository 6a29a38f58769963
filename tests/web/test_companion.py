import io
import logging
import tempfile

import pytest
from PIL import Image

from tablekit.geometry import Point
from tablekit.installed import GAMES
from tablekit.sim.renderer import SKINS, Blob
from tablekit.ui.catalogues import language
from tablekit.web import limits
from testbed.story import SPECS
from tests.web.photos import photo_of

say = language().say


def test_it_hears_each_line_once_and_in_order(cafe):
    phone = cafe.phone()
    start, said_before = phone.get("/companion/news").json, len(cafe.table.said)
    assert start["now"] == "No game is in play."
    cafe.play(lambda table: table.start("kumo", cards=2).play_round(37, 83))
    news = phone.get(f"/companion/news?after={start['place']}").json
    assert news["lines"] == cafe.table.said[said_before:]
    assert any("83" in line for line in news["lines"])
    assert news["now"].startswith("Kumo no Ito.")
    assert phone.get(f"/companion/news?after={news['place']}").json["lines"] == []
    for lost in ("earlier-9999", "", news["place"].split("-")[0] + "-%C2%B2"):
        assert phone.get(f"/companion/news?after={lost}").json["lines"] == cafe.table.said[-1:]


def test_each_game_has_a_page_of_rules_that_is_whole_and_begins_with_the_set_up(cafe):
    assert '"/rules"' in cafe.phone().get("/companion").markup
    pages = {key: cafe.phone().get(f"/rules/{key}").text for key in GAMES}
    for key, game in GAMES.items():
        assert all(say(caption.meaning) in pages[key] for caption in game.deck.captions.values())
        assert 0 < pages[key].index("Setting up") < min(pages[key].index(say(each.words)) for each in game.lessons)
    assert all("is an out" in pages[game] and "to 14 players" in pages[game] for game in ("kumo", "level-up", "niji"))
    for game in ("rainbows", "rainbow-race"):
        assert all(part in pages[game] for part in ("2 to 6 players", "Deal 7", "set of cards", "take the top discard"))
    assert "you may play one action" in pages["rainbows"]


def test_a_hand_is_read_from_the_left_with_each_cards_place_and_meaning(cafe):
    answer = cafe.phone().show(photo_of("rainbows/violet-1", "rainbows/fog-skip-1", "rainbows/red-1")).json
    assert answer["secret"] and answer["lines"] == [
        "3 cards, from the left: Violet, Fog Skip and Red.",
        "Violet (card 1) and Red (card 3): One of the seven colours of a Rainbow.",
        "Fog Skip (card 2): Another player misses a turn.",
    ]


def test_a_thumb_on_a_code_is_told_unless_a_corner_names_the_card(cafe):
    for hand, lines in (
        (["rainbows/red-1", "rainbows/night-1"], ["2 cards, from", "Red (card 1):"]),
        (["ito/57", "ito/12"], ["1 card: 12.", "1 more card could not be read. A finger"]),
    ):
        thumb = Blob(Point(-112, -50).plus(SPECS[hand[0]].code_at), 11, SKINS[0])
        said = cafe.phone().show(photo_of(*hand, things=(thumb,))).json["lines"]
        assert [line[: len(start)] for line, start in zip(said, lines, strict=False)] == lines


def test_a_seat_or_a_colour_that_is_none_is_refused(cafe):
    for asked, cause in (("seat=two", "A seat is"), ("seat=0", "A seat is"), ("colour=<b>", "A colour is one of: red")):
        answer = cafe.phone().send("POST", f"/companion/hand?{asked}", b"x", {"Accept": "application/json"})
        assert (answer.status, answer.json["lines"][0].startswith(cause)) == (400, True)


def test_each_phone_has_its_own_language(cafe):
    chooser, other = cafe.phone(), cafe.phone()
    assert 'lang="ja">\n<head>' in chooser.get("/companion?language=ja").markup
    assert chooser.get("/companion/news", **{"Accept-Language": "en"}).json["language"] == "ja"
    assert not chooser.show(b"").json["lines"][0].isascii()
    assert other.get("/companion/news?language=xx").json["now"] == "No game is in play."
    assert other.get("/companion/news", **{"Accept-Language": "de,ja-JP;q=0.8,en;q=0.5"}).json["language"] == "ja"
    assert cafe.backend.snapshot.language == "en"


def test_a_hand_goes_nowhere_but_back_to_its_phone(cafe, caplog, monkeypatch):
    def files():
        return {path: path.read_bytes() for path in cafe.home.folder.rglob("*") if path.is_file()}

    cafe.play(lambda table: table.start("kumo", cards=2))
    cafe.phone().get("/rules")  # the server writes its certificates as it starts
    # Large enough for Werkzeug to spool it, if it were let.
    photo = photo_of("ito/57") + bytes(2_000_000)
    phone, before = cafe.phone(), (files(), cafe.backend.snapshot, list(cafe.table.log))
    monkeypatch.setattr(tempfile, "tempdir", "/no folder, so any temporary file is an error")
    with caplog.at_level(logging.INFO):
        answers = [phone.show(photo), phone.upload("/companion/hand", "hand.jpg", photo)]
    cafe.step()
    assert [answer.json["lines"][0] for answer in answers] == ["1 card: 57."] * 2
    assert caplog.messages == []
    assert (files(), cafe.backend.snapshot, cafe.table.log) == before


@pytest.mark.parametrize(
    ("cards", "faults", "advice"),
    [
        ((), {}, "No card is in the photo"),
        (("ito/57", "ito/12"), {"blur_px": 8}, "blurred"),
        (("ito/57", "ito/12"), {"blur_px": 14}, "blurred"),
        (("ito/57", "ito/12"), {"motion_px": 40}, "blurred"),
        (("ito/57",), {"brightness": 0.01}, "too dark"),
        (("ito/57",), {"face_up": False}, "Only the backs"),
    ],
)
def test_a_poor_photo_says_how_to_retake_it(cafe, cards, faults, advice):
    (line,) = cafe.phone().show(photo_of(*cards, **faults)).json["lines"]
    assert advice in line
    assert "again" in line


def blank(*size):
    file = io.BytesIO()
    Image.new("1", size, 1).save(file, "png")
    return file.getvalue()


def test_what_is_not_a_usable_picture_is_refused(cafe):
    phone = cafe.phone()
    for body in (b"topic,low,high", photo_of("ito/57")[:5000], blank(8000, 8000)):
        answer = phone.show(body)
        assert (answer.status, "JPEG or PNG photo of up to 26 megapixels" in answer.json["lines"][0]) == (400, True)
    assert phone.show(b"").json["lines"] == ["No photo came. Take it again."]
    for size in ((1, 1), (3000, 1), (2, 500)):
        assert "No card" in phone.show(blank(*size)).json["lines"][0]


def test_a_phone_may_send_only_so_many_a_minute(cafe):
    phone = cafe.phone()
    statuses = [phone.show(b"x").status for _ in range(limits.PHOTOS_A_MINUTE + 1)]
    assert statuses == [400] * limits.PHOTOS_A_MINUTE + [429]
