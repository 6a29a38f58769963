import shlex
import zipfile
from itertools import count

import cv2
import pytest

from tablekit.devices.camera import frame_of
from tablekit.engine.script import Piece, Wait
from tablekit.games.ito.rules.state import Mode
from tablekit.games.ito.sim.untidy import UntidyTable
from tablekit.geometry import Point
from tablekit.installed import GAMES
from tablekit.runtime.recorder import Recording
from tablekit.sim.film import some_room
from tablekit.sim.renderer import Renderer
from tablekit.sim.tabletop import TableTop
from tablekit.storage.decks import add_pictures, load_deck, read_deck
from tablekit.table.timings import HELD_UP_S
from testbed.designs import art_of, laid_out, learned_deck, photo_of


@pytest.fixture
def saved(tmp_path):
    def save(picture, name="photo.jpg"):
        cv2.imwrite(str(tmp_path / name), picture)
        return tmp_path / name

    return save


def test_cards_are_learned_in_reading_order_and_then_scanned_beside_printed_ones(tablekit, saved):
    batch = saved(photo_of("same picture", laid_out(range(21, 28), across=4), px_per_mm=3.5, surface="white"))
    (learned,) = tablekit("learn", batch, "--deck", "うちの箱", "--first", "ito/21", "--json").lines
    assert [card["id"] for card in learned["cards"]] == [f"ito/{n}" for n in range(21, 28)]
    back = saved(photo_of("same picture", laid_out([None])), "back.png")
    assert "has 8 of 101" in tablekit("learn", back, "--deck", "うちの箱", "--first", "Back").stdout

    shown = ["ito/26", "ito/zero-a", "ito/23", "ito/28"]
    pieces = [Piece(key, Point(100 * n - 150, 40 * n - 80), 70 * n) for n, key in enumerate(shown)]
    table = saved(photo_of("same picture", [*pieces, Piece("ito/1", Point(0, 120), 20, False, "red")], 5))
    (scan,) = tablekit("scan", table, "--deck", "うちの箱", "--json").lines
    assert [card["id"] for card in scan["cards"]] == [*shown, "ito/back"]


def test_a_batch_that_cannot_be_learned_gets_one_message_and_changes_nothing(tablekit, saved, home):
    before = add_pictures(home, "box", dict(learned_deck("plain", 3).pictures)).pictures
    photo = saved(photo_of("plain", laid_out([4, 5, 3])))
    tablekit("learn", photo, "--deck", "Box", "--first", "ito/4").fails(2, "ito/6 looks too like ito/3", "photo.jpg")
    tablekit("learn", photo, "--deck", "box", "--first", "ito/99").fails(2, "is 3, and should be 2")
    tablekit("learn", photo, "--deck", "box", "--first", "ito/4", "--count", 4).fails(2, "is 3, and should be 4")
    tablekit("learn", photo, "--deck", "box", "--first", "ito/oath").fails(2, "ito/1 to ito/100")
    tablekit("learn", photo, "--deck", "../box", "--first", "ito/4").fails(2, "name")
    tablekit("scan", photo, "--deck", "bxo").fails(2, "bxo", "The kit has box")
    tablekit("replay", photo, "--game", "rainbows", "--deck", "box").fails(2, "not played with a learned deck")
    assert load_deck(home, "box").pictures == before


def test_a_batch_that_is_upside_down_does_not_replace_a_good_one(tablekit, saved, home):
    before = add_pictures(home, "box", dict(learned_deck("plain", 3).pictures)).pictures
    photo = saved(cv2.rotate(photo_of("plain", laid_out([1, 2, 3])), cv2.ROTATE_180))
    learn = ("learn", photo, "--deck", "box", "--first", "ito/1")
    tablekit(*learn).fails(2, "ito/1 was learned before as ito/3", "--renumber")
    assert load_deck(home, "box").pictures == before
    assert tablekit(*learn, "--renumber").returncode == 0
    assert read_deck(home.folder / "replaced-1/decks/box.zip").pictures == before != load_deck(home, "box").pictures


@pytest.mark.parametrize(
    ("members", "cause"),
    [({"deck.json": '{"format": 2}'}, "newer tablekit"), ({"deck.json": '{"format": 1}', "ito/1.jpg": "?"}, "damaged")],
)
def test_a_deck_that_cannot_be_read_is_never_written_over(tablekit, saved, home, members, cause):
    home.decks.mkdir(parents=True)
    with zipfile.ZipFile(home.decks / "box.zip", "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    before = (home.decks / "box.zip").read_bytes()
    tablekit("learn", saved(photo_of("plain", laid_out([1]))), "--deck", "box", "--first", "1").fails(2, cause)
    assert (home.decks / "box.zip").read_bytes() == before


def test_a_filmed_round_of_untidy_players_replays_to_the_right_result(tablekit, home, tmp_path):
    mode, design = "kumo", "same picture"
    add_pictures(home, design, dict(learned_deck(design).pictures))
    players = next(each for seed in count() if (each := UntidyTable(Mode(mode), seed)).cards == 3)
    script, room = players.play(rounds=1), some_room(len(mode))
    recording = Recording(tmp_path, GAMES[mode], {"cards": 3}, 0, design)
    top, renderer = TableTop(script.pieces), Renderer([GAMES[mode].deck], room, 0, art_of(design))
    # A short row that is given up looks like cards being held up, until they have stayed away.
    is_given_up = any(len(row) < 3 for row in script.truth[0].values())
    for frame, press in enumerate(top.perform([*script.acts, Wait(HELD_UP_S * is_given_up)])):
        recording.add_frame(frame_of(renderer.shoot(top.pieces, top.arms), frame / 10))
        if press:
            recording.add_press(press, frame / 10)
    recording.close()
    events = tablekit(*shlex.split(recording.command(tmp_path))[1:], "--json").lines
    results = [event["teams"] for event in events if event["event"] == "result"]
    assert [{team: score["row"] for team, score in teams.items()} for teams in results] == list(script.truth)
