"""`tablekit print`, as a maker uses it."""

import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tablekit.installed import DECKS, GAMES
from tablekit.printing.booklets import Style, booklet_pdf
from tablekit.ui.catalogues import language
from tablekit.ui.message import msg
from tests.printing.pages import pages_of

PRINTABLES = Path(__file__).parents[2] / "printables"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix in (".pdf", ".brf")}


def pack(tmp_path, *topics):
    path = tmp_path / "our cafe.csv"
    path.write_text("topic,low,high\n" + "".join(f"{topic},dull,派手\n" for topic in topics), encoding="utf-8")
    return path


def test_printables_are_what_the_command_makes(tablekit, tmp_path):
    for paper in ("a4", "letter"):
        done = tablekit("print", "--out", tmp_path, "--paper", paper)
        assert (done.returncode, done.stderr) == (0, "")
    made, kept = contents(tmp_path), contents(PRINTABLES)
    stale = sorted(name for name in made | kept if made.get(name) != kept.get(name))
    assert not stale, "run scripts/printables"
    assert sum(map(len, kept.values())) < 15_000_000


def test_printables_are_vector_art_with_every_font_embedded():
    for name, data in contents(PRINTABLES).items():
        if name.endswith(".pdf"):
            assert b"/Subtype /Image" not in data, name
            assert data.count(b"/BaseFont") == data.count(b"/FontFile2") > 0, name


@pytest.mark.parametrize("deck", DECKS, ids=lambda deck: deck.id)
def test_the_tuckbox_holds_the_quick_start(deck):
    (page,) = pages_of(PRINTABLES / f"{deck.id}-tuckbox-letter.pdf")
    assert page.codes == [language().say(deck.box.quick_start)]


def test_one_page_teaches_every_game_of_a_deck():
    for game in GAMES.values():
        (page,) = pages_of(PRINTABLES / f"{game.deck.id}-how-to-play-letter.pdf")
        assert all(language().say(lesson.words) in page.text for lesson in game.lessons)


def test_cards_are_reprinted_by_id(tablekit, tmp_path):
    tablekit("print", "--out", tmp_path, "--card", "ito/57, ITO/zero-b", "--card", "rainbows/day-2")
    assert sorted(contents(tmp_path)) == ["ito-reprints-a4.pdf", "rainbows-day-2-a4.pdf"]
    assert [page.codes for page in pages_of(tmp_path / "ito-reprints-a4.pdf")] == [
        ["ITO 57", "ITO ZERO B"],
        ["ITO BACK"],
    ]


def test_a_pack_prints_six_topics_to_a_card_with_no_code(tablekit, tmp_path):
    topics = [f"Crêpe number {n}" for n in range(6)] + ["猫の名前"]
    tablekit("print", "--out", tmp_path, "--topics", pack(tmp_path, *topics))
    front, back = pages_of(tmp_path / "ito-pack-our-cafe-a4.pdf")
    assert all(topic in front.text for topic in topics)
    assert (front.codes, back.text.count("What shall we talk about?")) == ([], 2)


def test_the_duplex_test_follows_the_offset(tablekit, tmp_path):
    tablekit("print", "--out", tmp_path, "--duplex-test", "--offset", "-2,3")
    plain, moved = (pages_of(folder / "duplex-test-a4.pdf") for folder in (PRINTABLES, tmp_path))
    assert moved[0].ink_box(80, 270) == pytest.approx(plain[0].ink_box(80, 270))
    assert moved[1].ink_box(80, 270) - plain[1].ink_box(80, 270) == pytest.approx((-2, 3, -2, 3), abs=0.3)


def test_the_whole_kit_prints_in_japanese(tablekit, tmp_path):
    done = tablekit("print", "--out", tmp_path, "--language", "ja", "--paper", "letter")
    assert done.returncode == 0, done.stderr
    assert all(name.endswith("-ja-letter.pdf") for name in contents(tmp_path))
    (page,) = pages_of(tmp_path / "ito-how-to-play-ja-letter.pdf")
    assert language("ja").say(GAMES["kumo"].lessons[0].title) in page.text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--card ito/101", '"ito/101"'),
        ("--game chess", "ito, rainbows"),
        ("--paper a3", "a4, letter"),
        ("--format png --dpi many", "--dpi"),
        ("--format png --braille", "cards only"),
        ("--offset 9,0", "--offset"),
        ("--offset 1,0 --layout fold", "only one"),
        ("--game ito --oversized", "no oversized"),
        ("--language xx", "en, ja"),
    ],
)
def test_a_bad_option_is_named_and_nothing_is_written(tablekit, tmp_path, options, cause):
    tablekit("print", "--out", tmp_path / "out", *options.split()).fails(2, cause)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("topic", "cause"), [("Very " * 38 + "long", "too long"), ("أسماء", "no font")])
def test_a_topic_that_cannot_be_printed_leaves_no_file(tablekit, tmp_path, topic, cause):
    out = tmp_path / "out"
    tablekit("print", "--out", out, "--card", "ito/1", "--topics", pack(tmp_path, "Hats", topic)).fails(2, cause, topic)
    assert not out.exists()


def test_a_folder_that_cannot_be_written_is_named(tablekit, tmp_path):
    (tmp_path / "file").touch()
    tablekit("print", "--out", tmp_path / "file/out", "--card", "ito/1").fails(2, "Cannot write", "file/out")


def test_without_liblouis_only_the_braille_is_missing(tablekit, tmp_path):
    bare = os.environ | {"PATH": str(tmp_path)}
    tablekit("print", "--out", tmp_path, "--braille", env=bare).fails(1, "liblouis-bin")
    done = tablekit("print", "--out", tmp_path, "--game", "ito", env=bare)
    assert done.returncode == 0 and "liblouis-bin" in done.stdout
    assert "ito-numbers-a4.pdf" in contents(tmp_path) and not list(tmp_path.glob("*braille*"))


def test_a_terminal_shows_progress(tmp_path):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "tablekit", "print", "--out", tmp_path, "--card", "ito/1"]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=theirs, env=os.environ | {"TERM": "xterm"}, check=True)
    os.set_blocking(ours, False)
    shown = os.read(ours, 10_000).decode(errors="replace")
    os.close(ours)
    os.close(theirs)
    assert re.search(r"Printing.*%", shown)


def test_the_first_edition_can_still_be_printed(tablekit, tmp_path):
    assert tablekit("print", "--out", tmp_path, "--edition", 1, "--card", "ito/57").returncode == 0
    first = next(deck for deck in DECKS if deck.id == "ito").editions[0]
    title = msg("{deck}: reprints", deck=first.name)
    wanted = booklet_pdf(title, [first.prints["ito/57"]], first.prints, Style(), language())
    assert (tmp_path / "ito-57-edition-1-a4.pdf").read_bytes() == wanted
    refused = tablekit("print", "--out", tmp_path, "--edition", 3)
    assert (refused.returncode, refused.stderr.strip()) == (2, '--edition cannot be "3". Choose from: 1, 2.')
