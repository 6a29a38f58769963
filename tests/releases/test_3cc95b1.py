"""The folder 3cc95b1 holds what that release wrote, and what it read from it. Never make those files again."""

from pathlib import Path

import pytest

from tablekit.installed import GAMES
from tablekit.runtime.settings_sections import settings_file
from tablekit.storage.history import open_history
from tablekit.storage.pin import Pin
from tablekit.topics.packs import PackFolder
from tests.releases.stored import copy_folder, events_of, json_lines, reopen, restore_backup, resumed

RELEASE = Path(__file__).parent / "3cc95b1"
TOPICS = {
    ("朝ごはんの量", "ひとくち", "おなかいっぱい"),
    ("Hats", "sensible", "absurd"),
    ("Bridges", "a plank", "a marvel"),
    ("Gärten", "kahl", "üppig"),
    ("Naps", "a blink", "a winter"),
    ("Queues; long ones", "brisk", "endless"),
    ("Soups ★", "thin", "thick"),
    ("Café crêpes", "plain", "très chic"),
}
MATCHES = json_lines(RELEASE / "matches.jsonl")


@pytest.fixture(params=[copy_folder, restore_backup], ids=["data folder", "backup"])
def stored(request, home):
    return request.param(RELEASE, home)


def test_the_settings(stored):
    settings, fault = settings_file(stored, GAMES.values()).load()
    assert (fault, settings["table"]["language"], settings["table"]["idle_minutes"]) == (None, "ja", 30)
    assert (settings["ito"]["hourglass_s"], list(settings["games"].values()).count(False)) == (90, 1)


def test_the_packs_in_each_encoding(stored):
    packs = PackFolder(stored).packs()
    assert {(topic.title, topic.low, topic.high) for pack in packs for topic in pack.topics} == TOPICS
    assert {pack.fault for pack in packs} == {None}


def test_the_finished_games(stored):
    with open_history(stored.history) as history:
        assert list(history.games()) == json_lines(RELEASE / "history.jsonl")


def test_the_pin():
    pin = Pin(RELEASE / "home/pin.json")
    assert (pin.check("1357"), pin.check("2468")) == (False, True)


@pytest.mark.parametrize(("match_id", "expected"), list(enumerate(MATCHES, start=1)), ids=range(10))
def test_each_saved_game_resumes_with_the_same_moves_and_events(home, match_id, expected):
    texts = reopen(copy_folder(RELEASE, home), match_id)
    with resumed(home) as match:
        assert (match.setup.game_id, [str(step.move) for step in match.steps]) == (expected["game"], texts)
        lines = events_of(match)
    # A result has gained its topic.
    assert [{key: value for key, value in line.items() if key != "topic"} for line in lines] == expected["events"]
