"""Phones as seats, and the recap that they take home."""

import io
import json
import os
import time
from contextlib import closing

import pytest
from PIL import Image

from tablekit.web import limits
from testbed.cafe import Cafe, until

JSON = {"Content-Type": "application/json", "Accept": "application/json"}


class Seat:
    def __init__(self, cafe, name, colour="", code=None):
        self._cafe, self.given = cafe, ""
        code = code or cafe.session.kiosk.join_address.partition("#")[2]
        self.joined = self.send("join", code=code, name=name, colour=colour)
        self.given = self.joined.json.get("pass", "")

    def send(self, action, **fields):
        return self._cafe.phone().send("POST", f"/seat/{action}", json.dumps(fields), {**JSON, "X-Pass": self.given})

    def act(self, action, **fields):
        return self.send(action, round=self.news["round"] or "", **fields)

    @property
    def news(self):
        return self._cafe.phone().get("/seat/news", **{"X-Pass": self.given}).json


def started(cafe, game="kumo", **values):
    cafe.play(lambda table: table.start(game, is_replay=False, **values).press("a"))


def test_with_no_pin_the_pages_start_when_the_code_is_asked_for_and_no_page_gives_it_away(home):
    with closing(Cafe(home, pin=None)) as cafe:
        assert cafe.backend.address is None
        cafe.play(lambda table: table.press("back").choose("Join with a phone"))
        code = until(lambda: cafe.session.kiosk.join_address).partition("#")[2]
        for _ in ("on its own screen", "on the title"):
            time.sleep(0.3)
            public = [cafe.phone().get(path).markup for path in ("/", "/companion/news", "/companion", "/seat")]
            assert not any(code in page or "h1v1h-1z" in page for page in public)
            cafe.play(lambda table: table.press("back", "back"))
        assert Seat(cafe, "Mika", code=f"{code[:4]} {code[4:]}".lower()).news["name"] == "Mika"


def test_only_a_phone_with_this_evenings_code_can_act(cafe):
    stranger, mika = Seat(cafe, "Eve", code="BBBBBBBB"), Seat(cafe, "Mika")
    old_code = cafe.session.kiosk.join_address.partition("#")[2]
    assert (stranger.joined.status, stranger.send("topic", title="Spam").status) == (403, 403)
    cafe.play(lambda table: table.kiosk.end_evening())
    assert (mika.send("leave").status, Seat(cafe, "Mika", code=old_code).joined.status) == (403, 403)
    assert "Mika" not in cafe.home.evening.read_text() + cafe.phone().get("/companion").markup
    assert [Seat(cafe, "Eve", code="B").joined.status for _ in range(limits.JOINS_A_MINUTE)][-1] == 429


@pytest.mark.parametrize(
    ("name", "status"), [(" \u200b ", 400), ("x" * 13, 400), ("MIKA", 409), ("\ud83d K\u202een", 200)]
)
def test_a_name_has_limits(cafe, name, status):
    Seat(cafe, "Mika")
    assert Seat(cafe, name).joined.status == status
    assert cafe.session.kiosk.context.evening.party.names == ("Mika", "Ken")[: 1 + (status == 200)]


def test_most_of_the_table_chooses_the_topic_by_vote(cafe):
    mika, ken = Seat(cafe, "Mika"), Seat(cafe, "Ken")
    cafe.play(lambda table: table.start("kumo", is_replay=False, players=3))
    assert mika.send("topic", title="Ken's hats", low="sensible").status == 400
    own = mika.send("topic", title="Ken's hats", low="sensible", high="a crime").json["topics"][0]
    assert mika.send("vote", topic=own["id"]).json["topics"][0]["votes"] == 1
    assert "1 vote" in cafe.play(lambda table: table.wait().screen)
    ken.send("vote", topic=own["id"])
    assert until(lambda: mika.news["topic"])["title"] == "Ken's hats"


def test_a_phone_says_complete_but_never_overrules_a_refusal_or_presses_for_another(cafe):
    mika, ken = Seat(cafe, "Mika"), Seat(cafe, "Ken")
    started(cafe, players=2, all_must_press=True)
    cafe.play(lambda table: table.lay(5))
    for seat in (mika, mika, ken):
        assert cafe.table.warnings == []
        seat.act("press", button="a")
        cafe.wait(1)
    assert (cafe.table.warnings, ken.act("press", button="a").status) == (["missing-cards"], 409)
    cafe.play(lambda table: table.lay(9))
    assert [seat.act("press", button="a").status for seat in (mika, ken)] == [200, 200]
    assert cafe.table.events("locked") == [{"team": "a", "cards": 2}]


def test_with_no_camera_a_player_says_which_card_is_theirs_and_a_clue_keeps_to_its_round(cafe):
    mika, ken = Seat(cafe, "Mika"), Seat(cafe, "Ken")
    cafe.table.has_camera = False
    started(cafe, players=2)
    (_, (second, _)), old_round = mika.news["places"], mika.news["round"]
    mika.act("clue", text="a pony", place=second)
    assert ken.act("clue", place=second).status == 409
    cafe.play(lambda table: table.press("a").enter(12, 83))
    assert "Mika: a pony… 83. In order!" in " ".join(cafe.table.said)
    cafe.play(lambda table: table.wait(3).press("a", "a"))
    assert (mika.news["clues"][0]["text"], mika.send("clue", round=old_round, text="late").status) == ("", 409)


def test_a_restart_keeps_the_seats_the_clues_and_the_round(home):
    with closing(Cafe(home)) as cafe:
        mika = Seat(cafe, "Mika", "red")
        started(cafe)
        mika.act("clue", text="a pony")
        deal = cafe.phone().get("/companion/news").json["deal"]
    home.pin.unlink()
    with closing(Cafe(home, pin=None)) as mika._cafe:
        assert mika._cafe.phone().get("/companion/news").json["deal"] == deal != ""
        mika._cafe.play(lambda table: table.press("a"))
        assert mika.news["clues"][0]["text"] == "a pony"


def test_the_recap_outlasts_the_evening_by_twelve_hours_and_holds_nothing_that_was_removed(cafe):
    seats = [Seat(cafe, *guest) for guest in (("<i>Mika", "red"), ("Ken", "blue"))]
    started(cafe, players=2)
    for seat, text in zip(seats, ("<b>a pony", "something rude"), strict=True):
        seat.act("clue", text=text)
    cafe.play(lambda table: table.lay(55, crystal="red").lay(57, crystal="blue").press("a").flip_all())
    address = seats[0].news["recap"]
    assert "something rude" in cafe.phone().get(address).text
    cafe.play(lambda table: table.table_menu("Names", "2", "Remove their clues").table_menu("Quit", "Yes").press("b"))
    page = cafe.phone().get(address)
    assert "<i>Mika : <b>a pony" in page.text and "<b>a pony" not in page.markup and "rude" not in page.text
    assert "今日の思い出" in (japanese := cafe.phone().get(address + "?language=ja").text) and "Kumo" not in japanese
    assert Image.open(io.BytesIO(cafe.phone().get(f"{address}/our-evening.png").body)).size == (1080, 1350)
    assert cafe.phone().get(address[:-1]).status == 404
    (kept,) = cafe.home.recaps.iterdir()
    os.utime(kept, (time.time() - 12 * 3600 - 1,) * 2)
    cafe.play(lambda table: table.wait(61))
    assert (kept.exists(), cafe.phone().get(address).status) == (False, 404)
