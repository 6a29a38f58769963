"""What a bought deck learns from the rounds that are played with it."""

from contextlib import closing
from dataclasses import replace

import pytest

from tablekit.geometry import Point
from tablekit.installed import GAMES
from tablekit.runtime.session import Session
from tablekit.storage.decks import add_pictures, load_deck
from tablekit.table.table import BoughtFace
from tablekit.vision.learned.learn import jpeg_of
from testbed.boxes import shown_box
from testbed.cafe import Players
from tests.devices.phone import plain


def picture(level):
    return jpeg_of(plain(level)[:1, :1].repeat(252, 0).repeat(176, 1))


@pytest.fixture
def table(home):
    add_pictures(home, "ours", dict(shown_box("party").pictures))
    home.settings.write_text('[table]\ndeck = "ours"\n')
    with closing(Session(list(GAMES.values()), home, 0)) as session:
        yield Players(session).start("kumo", cards=2).lay(20, 57).press("a")


def show(table, faces):
    """Each is what the card at that number's place was read as, and a grey level that stands for its picture."""
    seen = [BoughtFace(table.cards[name].at, read, picture(level)) for name, (read, level) in faces.items()]
    table.wait(3)._session.receive(replace(table.seen, bought_faces=tuple(seen)), table.now_s)
    return {key: data for key, data in load_deck(table._session.home, "ours").pictures.items() if key[4:].isdigit()}


def test_faces_are_stored_once_the_round_is_over_and_not_before(table):
    assert show(table.flip(20), {20: ("ito/20", 10)}) == {}
    assert show(table.flip(57), {20: ("ito/20", 10), 57: ("ito/57", 90)}) == {
        "ito/20": picture(10),
        "ito/57": picture(90),
    }


def test_an_unsure_face_is_typed_once_and_a_typing_error_is_mended(table):
    at = table.flip(20).cards[57].at
    table.flip_into_glare(57).enter(75).put(57, "ito/topic-1", *at.plus(Point(3, 8)))
    assert show(table, {57: (None, 90)}) == {"ito/75": picture(90)}
    assert show(table.press("back").enter(57), {57: ("ito/75", 90)}) == {"ito/57": picture(90)}


def test_a_correction_mends_what_was_read_but_two_cards_that_change_places_keep_their_looks(table):
    faces = {20: ("ito/20", 10), 57: ("ito/57", 90)}
    show(table.flip(20).flip(57), faces)
    table.press("back", "back").enter(57, 20)
    assert table.result["teams"]["a"]["row"] == [57, 20]
    assert show(table, faces) == {"ito/20": picture(10), "ito/57": picture(90)}
    match, moves = table.kiosk.play.match, table.kiosk.play.match.rules.parse
    match.revise(len(match.steps) - 2, [(moves(f"reveal a {number}"), table.now_s) for number in (20, 51)], table.now_s)
    assert show(table, faces) == {"ito/20": picture(10), "ito/51": picture(90)}
