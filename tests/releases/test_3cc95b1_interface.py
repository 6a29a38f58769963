"""The options and routes of release 3cc95b1, which scripts rely on. Later releases only add to them."""

from contextlib import closing

import pypdfium2
import pytest
import typer

from tablekit.cli.commands import app
from testbed.cafe import Cafe

OPTIONS = {
    "run": "--rig --record --kiosk",
    "demo": "--game --seed --record --json",
    "replay": "video --game --cards --players --presses --set --json",
    "print": "--out --game --paper --layout --low-ink --offset --oversized --language --card --topics --braille "
    "--duplex-test --format --dpi",
    "scan": "images --annotate --json",
    "score": "numbers --json",
    "topics": "file --add --json",
    "history": "--game --last --stats --csv --json",
    "doctor": "--rig --buttons --json",
    "calibrate": "--rig --text",
    "deck-check": "images --json",
    "pin": "--clear",
    "voice": "name --remove",
}
PAGES = {
    "text/html": "/ /companion /staff /staff/plays /staff/settings /staff/topics /staff/reprints /staff/backup",
    "image/svg+xml": "/screen.svg",
    "application/json": "/companion/news",
    "text/csv": "/staff/history.csv",
    "application/zip": "/staff/backup.zip",
    "application/pdf": "/staff/reprints/rainbows.pdf?cards=red-1",
}


@pytest.fixture
def staff(home):
    with closing(Cafe(home)) as cafe:
        yield cafe.staff()


@pytest.mark.parametrize(("command", "released"), OPTIONS.items(), ids=OPTIONS)
def test_each_option_is_still_taken_and_no_new_one_is_required(command, released):
    parameters = typer.main.get_command(app).commands[command].params
    offered = {name for each in parameters for name in each.opts}
    required = {each.opts[0] for each in parameters if each.required}
    assert required <= set(released.split()) <= offered


def test_each_page_is_still_served(staff):
    wanted = {path: (200, path, kind) for kind, paths in PAGES.items() for path in paths.split()}
    answers = {path: staff.get(path) for path in wanted}
    assert {path: (it.status, it.path, it.headers.get_content_type()) for path, it in answers.items()} == wanted
    assert answers["/companion/news"].json.keys() >= {"place", "lines", "now", "language"}


@pytest.mark.parametrize("cards", ["57", "nonsense"])
def test_a_reprint_of_a_whole_set_ignores_named_cards(staff, cards):
    answer = staff.get(f"/staff/reprints/ito.pdf?booklet=tiles&cards={cards}")
    assert (answer.status, len(pypdfium2.PdfDocument(answer.body))) == (200, 1)
