import csv
import errno
import io
import re
import sqlite3
import time
from contextlib import closing
from datetime import date, timedelta
from types import SimpleNamespace

import pypdfium2
import pytest

from tablekit.decks.ito.topics import TOPICS
from tablekit.engine.topic import Topic
from tablekit.games.ito.rules.moves import ChooseTopic
from tablekit.installed import GAMES
from tablekit.storage.history import open_history
from tablekit.topics.packs import pack_files
from tablekit.vision.codes.reader import CardReader
from tablekit.vision.photo.reading import read_photo
from tablekit.web.staff.card_names import named_in
from tablekit.web.staff.plays import Bar, chart
from tests.printing.pages import SPECS, pages_of

PACK = b"topic,low,high\nCakes,dry,heavenly\n"


def test_health_names_what_is_wrong(cafe, staff):
    assert "All is well." in staff.get("/staff").text
    cafe.play(lambda table: cafe.session.health.report("buttons", "Button <b> is stuck down."))
    page = staff.get("/staff").text
    assert "Button <b> is stuck down." in page
    assert "All is well." not in page


def test_health_names_a_deck_that_the_kit_lacks_and_a_table_that_does_not_answer(cafe, staff, monkeypatch):
    cafe.home.settings.write_text(cafe.home.settings.read_text() + '[table]\ndeck = "Lost box"\n')
    cafe.wait(5)
    page = staff.get("/staff").text
    assert ("Lost box, which this kit lacks" in page, "All is well" in page) == (True, False)
    later_s = time.monotonic() + 60
    monkeypatch.setattr("tablekit.web.staff.state.time", SimpleNamespace(monotonic=lambda: later_s))
    assert "not answering" in staff.get("/staff").text


def test_every_setting_is_on_the_form(cafe, staff):
    page = staff.get("/staff/settings").markup
    for section, options in cafe.backend.staff_actions.sections.items():
        assert all(f'id="{section}-{option.key}"' in page for option in options)


def test_a_setting_takes_effect_and_is_saved(cafe, staff):
    assert "Saved" in staff.post("/staff/settings/table", {"is-volume": "35", "is-quiet": "True"}).text
    cafe.step()
    table = cafe.session.kiosk.settings["table"]
    assert (table["volume"], table["quiet"]) == (35, True)
    assert "volume = 35" in cafe.home.settings.read_text()


def test_a_stale_form_does_not_undo_a_change_made_at_the_table(cafe, staff):
    cafe.play(lambda table: table.kiosk.change_settings("table", {"volume": 20}))
    staff.post("/staff/settings/table", {"was-volume": 70, "is-volume": 70, "was-quiet": False, "is-quiet": True})
    table = cafe.session.kiosk.settings["table"]
    assert (table["volume"], table["quiet"]) == (20, True)


def test_a_bad_setting_is_named_and_kept_in_its_box_and_nothing_changes(cafe, staff):
    before = cafe.home.settings.read_text()
    for section, key, typed, cause in (
        ("table", "volume", "101", "“Volume” must be a whole number from 0 to 100"),
        ("table", "volume", "nan", "“Volume” must be"),
        ("pins", "b", "17", "uses GPIO 17, as a does"),
        ("web", "port", "80", "belong to the system"),
        ("web", "address", "the till", "one of the kit's own"),
    ):
        answer = staff.post(f"/staff/settings/{section}", {f"is-{key}": typed})
        assert (answer.status, cause in answer.text, f'value="{typed}"' in answer.markup) == (400, True, True), cause
    cafe.step()
    assert cafe.home.settings.read_text() == before


def test_a_broken_settings_file_is_not_written_over(cafe, staff):
    cafe.home.settings.write_text("[table\n")
    assert "must be mended first. settings.toml, line 1" in staff.post("/staff/settings/table", {"is-volume": 5}).text
    assert cafe.home.settings.read_text() == "[table\n"


def test_staff_switch_any_pack_off_and_on(cafe, staff):
    def offered():
        cafe.wait()
        return [pack.id for pack in cafe.session.kiosk.packs_on_offer(GAMES["kumo"])]

    staff.upload("/staff/topics", "cakes.csv", PACK)
    assert "Switched off: Films, music and games." in staff.post("/staff/topics/switch", {"off": "films"}).text
    cafe.wait()
    assert "cakes.csv 1 topic · Switched off" in staff.post("/staff/topics/switch", {"off": "cakes.csv"}).text
    assert offered() == ["playful", "grown-up", "people"]
    staff.post("/staff/topics/switch", {"on": "films"})
    assert offered() == ["playful", "films", "grown-up", "people"]
    assert 'packs_off = "cakes.csv"' in cafe.home.settings.read_text()
    assert staff.post("/staff/topics/switch", {"off": "nothing"}).status == 404


def test_a_pack_is_offered_until_it_is_removed_and_is_then_still_kept(cafe, staff):
    assert "cakes.csv 1 topic" in staff.upload("/staff/topics", "cakes.csv", PACK).text
    cafe.wait()
    assert [pack.topics for pack in cafe.session.kiosk.owner_packs] == [(Topic("Cakes", "dry", "heavenly"),)]
    assert staff.post("/staff/topics/remove", {"name": "../settings.toml"}).status == 404
    assert "Removed cakes.csv." in staff.post("/staff/topics/remove", {"name": "cakes.csv"}).text
    cafe.wait()
    assert cafe.session.kiosk.owner_packs == ()
    assert (cafe.home.folder / "removed-1/topics/cakes.csv").read_text("utf-8-sig") == PACK.decode()


def test_a_bad_pack_is_named_and_the_last_is_kept(cafe, staff):
    staff.upload("/staff/topics", "cakes.csv", PACK)
    answer = staff.upload("/staff/topics", "cakes.csv", b"topic,low,high\nTea,,strong\n")
    assert (answer.status, 'cakes.csv, line 2: "low" is empty' in answer.text) == (400, True)
    assert "Choose a file first." in staff.post("/staff/topics").text
    assert (cafe.home.packs / "cakes.csv").read_text("utf-8-sig") == PACK.decode()


def test_a_packs_name_stays_text_and_stays_in_its_folder(cafe, staff):
    answer = staff.upload("/staff/topics", "../../<i>お題.csv", PACK)
    assert "<i>" not in answer.markup
    assert "Added i-お題.csv" in answer.text
    assert [path.name for path in pack_files(cafe.home)] == ["i-お題.csv"]


def test_lost_cards_and_whole_sets_are_reprinted(staff):
    answer = staff.get("/staff/reprints/ito.pdf?booklet=&cards=57,+83&paper=letter")
    faces, _backs = pypdfium2.PdfDocument(answer.body)
    assert faces.get_size() == pytest.approx((612, 792), abs=0.1)
    assert {"57", "83"} <= set(faces.get_textpage().get_text_range().split())
    assert "ito-tiles-a4.pdf" in staff.get("/staff/reprints/ito.pdf?booklet=tiles").headers["Content-Disposition"]
    assert "ito has no card called “101”." in staff.get("/staff/reprints/ito.pdf?cards=101").text
    for query in ("cards=1&paper=a3", "cards=1&language=xx", "cards=", "cards=" + "1+" * 201):
        assert staff.get(f"/staff/reprints/ito.pdf?{query}").status == 400


def test_cards_are_named_as_people_type_them():
    deck = GAMES["kumo"].deck
    assert named_in("５７、ITO 12; 3 4, Zero A,ito/oath,", deck) == [
        f"ito/{name}" for name in (57, 12, 3, 4, "zero-a", "oath")
    ]
    rainbows = GAMES["rainbows"].deck
    reds = [key for key in rainbows.prints if key.startswith("rainbows/red-")]
    assert named_in("Red", rainbows) == named_in("赤", rainbows) == reds
    assert named_in("red2", rainbows) == named_in("赤２", rainbows) == ["rainbows/red-2"]
    assert named_in("red, Cloud Block 2", rainbows, missing=reds[1:2]) == [reds[1], "rainbows/cloud-block-2"]


def test_plays_are_counted_by_day_and_game_and_exported(cafe, staff):
    assert "Kumo no Ito 0" in staff.get("/staff/plays").text
    for game, numbers in (("kumo", (10, 20)), ("kumo", (40, 30)), ("level-up", (1, 2))):
        cafe.play(lambda table, game=game, row=numbers: table.start(game, cards=2).play_round(*row).clear())
    today, earlier = date.today(), date.today() - timedelta(10)
    with closing(sqlite3.connect(cafe.home.history)) as database, database:
        database.execute("UPDATE results SET ended_at = ? WHERE match = 1", (f"{earlier}T23:59:00-08:00",))
    with open_history(cafe.home.history) as history:
        assert history.plays_by_day(earlier) == {(earlier, "kumo"): 1, (today, "kumo"): 1, (today, "level-up"): 1}
    assert "Kumo no Ito 1 Level-Up 1 Niji no Ito 0" in staff.get("/staff/plays").text
    assert "Kumo no Ito 2 Level-Up 1 Niji no Ito 0" in staff.get("/staff/plays?days=30").text
    rows = csv.DictReader(io.StringIO(staff.get("/staff/history.csv").body.decode("utf-8-sig")))
    assert [row["a_row"] for row in rows] == ["1 2", "40 30", "10 20"]


def test_staff_see_which_topics_get_played_and_an_owners_title_stays_text(cafe, staff):
    def play(table, topic):
        table.start("kumo", cards=2).kiosk.play.referee.play(ChooseTopic(topic))
        table.play_round(1, 2).clear()

    for topic in (Topic("=<b>Cakes</b>", "", ""), TOPICS[6], TOPICS[6]):
        cafe.play(lambda table, topic=topic: play(table, topic))
    assert "The topics played most Pizza toppings 2 =<b>Cakes</b> 1" in staff.get("/staff/plays").text
    rows = csv.DictReader(io.StringIO(staff.get("/staff/history.csv").body.decode("utf-8-sig")))
    assert [row["topic"] for row in rows] == ["Pizza toppings", "Pizza toppings", "'=<b>Cakes</b>"]


def test_bars_are_stacked_and_scaled_to_the_busiest_day():
    first, second = date(2026, 5, 1), date(2026, 5, 2)
    days = chart({(first, "a"): 1, (first, "b"): 3, (second, "b"): 2}, "ab", [first, second])
    assert [day.bars for day in days] == [(Bar(0, 0, 25), Bar(1, 25, 75)), (Bar(1, 0, 50),)]


def test_a_fault_stays_until_it_is_mended_or_dismissed(cafe, staff):
    good = cafe.home.settings.read_text()
    cafe.home.settings.write_text("[table\n")
    cafe.play(lambda table: cafe.session.lose_sound(OSError("gone"), table.now_s))
    cafe.wait(30)
    assert not cafe.session.kiosk.troubles
    page = staff.get("/staff").text
    assert ("settings.toml, line 1" in page, "fault in the sound" in page, "All is well" in page) == (True, True, False)
    cafe.home.settings.write_text(good)
    cafe.wait()
    assert "All is well" in staff.post("/staff/dismiss", {"part": "sound"}).text


def test_one_save_takes_every_section(cafe, staff):
    answer = staff.post("/staff/settings", {"is-table-volume": 35, "is-ito-hourglass_s": 90})
    assert "Saved: The table and ito: house rules." in answer.text
    assert all(line in cafe.home.settings.read_text() for line in ("volume = 35", "hourglass_s = 90"))


def test_a_setting_that_cannot_be_written_is_neither_saved_nor_applied(cafe, staff, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr("tablekit.storage.files._replace", fail)
    for _ in range(2):
        page = staff.post("/staff/settings", {"was-table-volume": 70, "is-table-volume": 35}).text
        assert ("No space left" in page, "Saved" in page) == (True, False)
    assert cafe.session.kiosk.settings["table"]["volume"] == 70


def test_pasted_topics_are_shown_before_they_are_added_and_a_replacement_is_told(cafe, staff):
    staff.upload("/staff/topics", "ours.csv", PACK)
    page = staff.post("/staff/topics/preview", {"text": "Soups\r\n<b>Tea</b>\r\nأ", "name": "ours"})
    for words in ("3 topics", "<b>Tea</b>", "This replaces ours.csv, which has 1 topic.", "no font for أ"):
        assert words in page.text
    assert "Soups" not in (cafe.home.packs / "ours.csv").read_text()
    assert "kept in replaced-1" in staff.post("/staff/topics", {"key": page.key}).text
    assert "Soups,,\n" in (cafe.home.packs / "ours.csv").read_text()


def test_japanese_pages_give_their_errors_in_japanese(cafe, staff):
    staff.post("/staff/settings", {"is-table-language": "ja"})
    for answer, cause in (
        (staff.upload("/staff/topics/preview", "a.csv", b"topic,low,high\nTea,,strong"), "a.csv の 2 行目"),
        (staff.upload("/staff/restore/preview", "a.zip", b"no zip"), "バックアップではないか"),
        (staff.post("/staff/settings", {"is-table-volume": 101}), "「音量」 は 0 から 100 までの整数"),
    ):
        assert cause in answer.text


def test_both_games_are_reprinted_in_one_pdf_each_in_its_decks_language_and_not_a_guests(cafe, staff):
    cafe.play(lambda table: table.kiosk.change_as_guest("table", {"language": "ja"}))
    pdf = staff.get("/staff/reprints.pdf?card=ito/zero-a&rainbows-cards=Red+1&rainbows-language=ja").body
    tile, blank, face, _back = (page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf))
    assert (bool(re.search("[ぁ-ん]", tile)), blank, "赤" in face) == (False, "", True)


def test_a_reprint_is_of_the_edition_that_staff_choose(staff):
    def printed(edition):
        pdf = staff.get(f"/staff/reprints.pdf?rainbows-cards=red-1{edition}").body
        (front, _) = pages_of(pdf)
        return read_photo(CardReader(list(SPECS.values())), front.grey)

    first, second, usual = map(printed, ("&rainbows-edition=1", "&rainbows-edition=2", ""))
    assert [reading.sightings[0].spec.id for reading in (first, second)] == ["rainbows/red-1"] * 2
    assert [bool(reading.corners) for reading in (first, second, usual)] == [False, True, True]
    assert staff.get("/staff/reprints.pdf?rainbows-cards=red-1&rainbows-edition=3").status == 400


def test_reprints_remember_the_edition_and_the_paper(cafe, staff):
    staff.get("/staff/reprints.pdf?rainbows-cards=red-1&rainbows-edition=1&paper=letter")
    cafe.close()
    cafe.__init__(cafe.home)
    assert {"1", "letter"} <= set(
        re.findall(r'value="(\w+)" (?:selected|checked)', cafe.staff().get("/staff/reprints").markup)
    )
