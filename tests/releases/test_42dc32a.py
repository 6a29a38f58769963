"""The folder 42dc32a holds what that release wrote, and what it read from it. Never make those files again.

`home` is the data folder of a kit that was also the floor, and `backup.zip` is its backup. Its history has six matches,
each cut off in play. The floor took the results of the first two, and the rest wait in the outbox. The login in its
settings was for a broker on loopback that is gone. The other files are what the release read.
"""

import csv
import json
import math
from contextlib import closing
from enum import Enum
from pathlib import Path

import cv2
import pytest

from tablekit.floor.identity import kit_id
from tablekit.floor.protocol.messages import Shared
from tablekit.floor.server.cafe_actions import CafeActions
from tablekit.floor.server.record import FloorRecord
from tablekit.floor.table_side.outbox_migration import migrate_outbox
from tablekit.floor.table_side.result_sender import ResultSender
from tablekit.floor.table_side.shared_files import SharedFiles
from tablekit.installed import GAMES
from tablekit.runtime.settings_sections import settings_file
from tablekit.storage.history import open_history
from tablekit.storage.pin import Pin
from tablekit.topics.packs import PackFolder
from tablekit.ui.language import ENGLISH
from tablekit.ui.message import Message
from testbed.designs import laid_out, photo_of
from tests.releases.stored import copy_folder, events_of, json_lines, reopen, restore_backup, resumed, started

RELEASE = Path(__file__).parent / "42dc32a"
READ = json.loads((RELEASE / "read.json").read_bytes())
MATCHES = json_lines(RELEASE / "matches.jsonl")
STOPPED_AT = (
    "kumo after a correction",
    "rainbows with a blocked Storm pending",
    "level-up in the reveal of level 3",
    "rainbow-race with hands to count after a Storm",
    "kumo with its result undone",
    "niji with the hourglass running",
)
PACKS = {
    "cakes.csv": [("Cakes, on our counter", "a nibble", "a whole meal"), ("Café crêpes", "plain", "très chic")],
    "house.csv": [("Soups ★", "thin", "thick"), ("Gärten", "kahl", "üppig")],
    "朝.csv": [("朝ごはんの量", "ひとくち", "おなかいっぱい"), ("Naps", "", "")],
}


def as_read(value, read):
    """Today's value as JSON, with only the keys and fields that the release had. Later ones may add more."""
    if isinstance(read, dict) and value is not None:
        field = value.__getitem__ if hasattr(value, "keys") else value.__getattribute__
        return {key: as_read(field(key), each) for key, each in read.items()}
    if isinstance(read, list) and len(value) == len(read):
        items = sorted(value) if isinstance(value, frozenset) else value
        return [as_read(*pair) for pair in zip(items, read, strict=True)]
    if isinstance(value, float):
        return round(value, 2) if math.isfinite(value) else None
    if isinstance(value, Message):
        return ENGLISH.say(value)
    return value.value if isinstance(value, Enum) else value


def assert_as_read(value, read):
    assert as_read(value, read) == read


def topics_in(home):
    packs = PackFolder(home).packs()
    assert {pack.fault for pack in packs} == {None}
    return {pack.name: [(topic.title, topic.low, topic.high) for topic in pack.topics] for pack in packs}


@pytest.fixture(params=[copy_folder, restore_backup], ids=["data folder", "backup"])
def stored(request, home):
    return request.param(RELEASE, home)


@pytest.fixture
def kit(home):
    return copy_folder(RELEASE, home)


@pytest.fixture
def record(kit):
    with closing(FloorRecord(kit.floor.folder / "floor.sqlite")) as opened:
        yield opened


@pytest.mark.parametrize(
    ("put", "left_out"), [(copy_folder, {}), (restore_backup, {"mqtt": {"url": ""}})], ids=["data folder", "backup"]
)
def test_the_settings(home, put, left_out):
    settings, fault = settings_file(put(RELEASE, home), GAMES.values()).load()
    assert (fault, settings["table"]["name"], settings["ito"]["hourglass_s"]) == (None, "窓際 Table 3", 90)
    assert_as_read(settings, READ["settings"] | left_out)


def test_a_broken_settings_file_falls_back_on_the_last_good_one(kit):
    kit.settings.write_text("[table")
    settings, fault = settings_file(kit, GAMES.values()).load()
    assert fault
    assert_as_read(settings, READ["settings"])


def test_the_pin_and_the_ids(kit):
    pin = Pin(kit.pin)
    assert (pin.check("1357"), pin.check("2468")) == (False, True)
    assert (kit_id(kit), kit_id(kit.floor)) == ("aa1add0d42b0", "9dde5147f5db")


def test_the_packs_and_which_are_switched_off(stored):
    assert topics_in(stored) == PACKS
    with started(stored) as session:
        session.tick(0)
        offered = {pack.id for pack in session.kiosk.packs_on_offer(GAMES["kumo"])}
    assert offered & {*PACKS, "films", "grown-up"} == {"house.csv", "朝.csv", "films"}


def test_the_finished_games(stored):
    with open_history(stored.history) as history:
        assert list(history.games()) == json_lines(RELEASE / "history.jsonl")
        assert history.csv() == (RELEASE / "history.csv").read_bytes()


@pytest.mark.parametrize(("match_id", "read"), list(enumerate(MATCHES, start=1)), ids=STOPPED_AT)
def test_each_interrupted_game_resumes_as_it_stood(kit, match_id, read):
    reopen(kit, match_id)
    with resumed(kit) as match:
        setup, moves = match.setup, [str(step.move) for step in match.steps]
        assert (setup.game_id, setup.seed, moves) == (read["game"], read["seed"], read["moves"])
        assert_as_read(setup.values, read["values"])
        # The rules of Chasing Rainbows no longer ask. What a Storm was still to be told is now a range.
        asked = [ask["player"] for ask in read["state"].get("asks", ()) if ask["subject"] == "hand"]
        assert_as_read(match.state, {key: value for key, value in read["state"].items() if key != "asks"})
        assert all(match.state.seat(player).fewest < match.state.seat(player).hand for player in asked)
        assert_as_read(events_of(match), read["events"])


def test_the_last_game_goes_on_with_the_sand_that_it_had(kit):
    with resumed(kit) as match:
        assert (match.setup.game_id, match.state.hourglass_ends_s) == ("niji", pytest.approx(90 - 25))


def test_the_learned_deck_reads_a_new_photo(stored, tablekit, tmp_path):
    numbers, photo = [58, 55, None, 60, 57, 59, 56], tmp_path / "table.png"
    cv2.imwrite(str(photo), photo_of("pictures", laid_out(numbers, across=7, seed=8), seed=8, size=(1280, 480)))
    (scan,) = tablekit("scan", photo, "--deck", "うちの箱", "--json").lines
    from_the_left = [card["id"] for card in sorted(scan["cards"], key=lambda card: card["x"])]
    assert (from_the_left, scan.get("unread")) == ([f"ito/{number or 'back'}" for number in numbers], None)


def rows_of(export):
    return sorted(csv.DictReader(export.decode("utf-8-sig").splitlines()), key=lambda row: row["ended_at"])


@pytest.mark.parametrize("has_history", [True, False])
def test_what_the_outbox_owed_reaches_the_floor_and_nothing_counts_twice(kit, record, has_history):
    if not has_history:
        kit.history.unlink()
    before = len(rows_of(b"".join(record.history_csv(None, ()))))
    assert list(map(json.loads, migrate_outbox(kit))) == READ["outbox"]["events"]
    assert (kit.outbox.exists(), migrate_outbox(kit)) == (False, [])
    (table_id,) = record.tables()
    with started(kit) as session:
        sender = ResultSender(session)
        for now_s in range(0, 50, 10):
            if results := sender.due((), now_s):
                sender.confirm(record.take(table_id, results))
    owed = [each for each in READ["outbox"]["results"] if each["result"]]
    assert len(rows_of(b"".join(record.history_csv(None, ())))) == before + len(owed)


def test_the_kit_knows_what_it_took_from_the_floor(kit):
    with started(kit) as session:
        SharedFiles(session).follow(Shared(version="1", withdrawn=("topics/house.csv", "topics/cakes.csv")), 0)
    assert topics_in(kit).keys() == PACKS.keys() - {"house.csv"}


def test_the_floors_tables_and_results(record):
    assert record.tables() == READ["floor"]["tables"]
    assert_as_read(rows_of(b"".join(record.history_csv(None, ()))), rows_of((RELEASE / "floor.csv").read_bytes()))


def test_the_floor_shares_the_same_settings_and_pack(kit, record):
    kit.settings.unlink()  # or they would stand in for any that the record had lost
    cafe = CafeActions(kit, list(GAMES.values()), record.sent_by_0_2(), lambda: None)
    assert_as_read(cafe.settings, READ["floor"]["settings"])
    assert list(cafe.shared_with("any", is_joined=False).files) == ["topics/house.csv"]
    assert cafe.file("topics/house.csv").decode("utf-8-sig").splitlines()[1:] == [*map(",".join, PACKS["house.csv"])]
