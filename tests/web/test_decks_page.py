import re

from tablekit.kiosk.learning.screen import Learning
from tablekit.storage.decks import add_pictures, deck_files
from testbed.designs import learned_deck


def ticked(page):
    return re.findall(r'value="(ito/\S+)" checked', page.markup)


def check_the_tiles(cafe, staff, *presses):
    assert "It has started" in staff.post("/staff/decks/check", {"name": "ito tiles"}).text
    cafe.play(lambda table: table.take("zero-b").wait().press(*presses).wait(3))


def test_a_deck_check_is_started_from_the_page_and_outlives_a_restart(cafe, staff):
    assert "Checked on" not in staff.get("/staff/decks").text
    check_the_tiles(cafe, staff, "a", "back")
    cafe.close()
    cafe.__init__(cafe.home)
    cafe.wait()
    staff = cafe.staff()
    assert re.search(r"Checked on \d{4}-\d\d-\d\d\. Missing: [^.]*B", staff.get("/staff/decks").text)
    assert "The last deck check missed 1 card." in staff.get("/staff").text
    assert (ticked(staff.get("/staff/reprints?missing=1")), ticked(staff.get("/staff/reprints"))) == (
        ["ito/zero-b"],
        [],
    )
    staff.post("/staff/dismiss", {"part": "cards"})
    cafe.wait()
    assert "All is well" in staff.get("/staff").text


def test_a_deck_check_that_was_undone_leaves_nothing(cafe, staff):
    check_the_tiles(cafe, staff, "a", "hourglass", "back")
    assert ticked(staff.get("/staff/reprints?missing=1")) == []
    assert "All is well" in staff.get("/staff").text


def test_learned_decks_are_listed_chosen_and_removed_and_a_second_tap_does_no_harm(cafe, staff):
    add_pictures(cafe.home, "Our box", dict(learned_deck("plain", 3).pictures))
    cafe.wait()
    assert "Our box 4 of 101 learned" in staff.get("/staff/decks").text
    assert "In use: Our box." in staff.post("/staff/decks/use", {"name": "Our box"}).text
    assert 'deck = "Our box"' in cafe.home.settings.read_text()
    assert "Remove Our box?" in staff.get("/staff/decks/remove?name=Our+box").text
    for _ in range(2):
        assert "Removed Our box." in staff.post("/staff/decks/remove", {"name": "Our box"}).text
    assert (deck_files(cafe.home), cafe.session.kiosk.settings["table"]["deck"]) == ([], "")
    assert (cafe.home.folder / "removed-1/decks/Our box.zip").exists()


def test_learning_starts_at_the_table_but_never_over_a_game(cafe, staff):
    cafe.play(lambda table: table.start("kumo", cards=2))
    assert "A game is in play" in staff.post("/staff/decks/learn").text
    cafe.play(lambda table: table.kiosk.leave_game())
    staff.post("/staff/decks/learn")
    assert isinstance(cafe.session.kiosk.activity, Learning)
