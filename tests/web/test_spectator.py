import re
from xml.etree import ElementTree

from tablekit.ui.catalogues import language
from tablekit.ui.drawing import Rect, Text
from tablekit.web import spectator
from tablekit.web.svg import svg_of
from testbed.cafe import until


def words_on(answer):
    return ElementTree.fromstring(answer.body).get("aria-label")


def test_a_spectator_sees_the_screen_and_has_no_controls(cafe):
    cafe.play(lambda table: table.start("kumo", cards=2).lay(37))
    shown, buttons = cafe.table.screen.split(" | Undo | " if "Undo" in cafe.table.screen else " | hold for menu | ")
    assert "Complete" in buttons
    assert words_on(cafe.phone().get("/screen.svg")) == shown.replace(" | ", ". ")
    assert not re.search("<(form|button|input)", cafe.phone().get("/").markup)


def test_no_page_shows_a_number_before_it_is_revealed(cafe, staff, monkeypatch):
    monkeypatch.setattr(spectator, "_SOONEST_REDRAW_S", 0)

    def numbers_shown():
        news = staff.get("/companion/news").json
        pages = [staff.get(path).text for path in ("/", "/companion", "/staff/history.csv")]
        shown = " ".join([*pages, *news["lines"], news["now"], words_on(staff.get("/screen.svg"))])
        return set(re.findall(r"\b(?:37|83)\b", shown))

    cafe.play(lambda table: table.start("kumo", cards=2).lay(37, 83).flip(83, wait_s=3))
    assert cafe.table.warnings
    assert numbers_shown() == set()
    cafe.play(lambda table: table.flip(83).press("a").flip(37, wait_s=2))
    assert numbers_shown() == {"37"}


def test_the_screen_is_drawn_once_for_each_change_however_many_watch(cafe, monkeypatch):
    drawn = []
    cafe.wait()  # the title gains its line for phones
    monkeypatch.setattr(spectator, "svg_of", lambda *given: drawn.append(given) or svg_of(*given))
    monkeypatch.setattr(spectator, "_SOONEST_REDRAW_S", 0)
    tags = {cafe.phone().get("/screen.svg").headers["ETag"] for _ in range(50)}
    assert (len(tags), len(drawn)) == (1, 1)

    known = {"If-None-Match": tags.pop()}
    assert cafe.phone().get("/screen.svg", **known).status == 304
    cafe.play(lambda table: table.start("kumo", cards=2))
    until(lambda: cafe.phone().get("/screen.svg", **known).status == 200)
    assert len(drawn) == 2


def test_text_in_a_drawing_stays_text():
    typed = '</text><b onclick="x">&amp;'
    drawing = (Text(typed, 0, 0, 800, 50, 20, "#ffffff"),)
    picture = ElementTree.fromstring(svg_of(drawing, Rect(0, 0, 800, 480), language()))
    assert ([line.text for line in picture], picture.get("aria-label")) == ([typed], typed)


def test_the_pin_pad_is_neither_shown_nor_told(cafe):
    phone = cafe.phone()
    cafe.play(lambda table: table.press("back").choose("Staff"))
    place = phone.get("/companion/news").json["place"]
    cafe.play(lambda table: table.choose("2", "4", "6"))
    assert "Staff PIN" in cafe.table.screen
    assert words_on(phone.get("/screen.svg")) == "This screen is only for those at the table."
    assert phone.get(f"/companion/news?after={place}").json["lines"] == []
