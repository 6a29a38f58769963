"""The folder 42dc32a holds what that release wrote, and what it read from it. Never make those files again.

`home` is the data folder of a kit that was also the floor, and `backup.zip` is its backup. Its history has six matches,
each cut off in play. The floor took the results of the first two, and the rest wait in the outbox. The login in its
settings was for a broker on loopback that is gone. The other files are what the release read.
"""

import json
import math
from contextlib import closing
from enum import Enum
from pathlib import Path

import cv2
import pytest

from tablekit.floor.protocol.messages import Results, SharedPacks, SharedSettings
from tablekit.floor.server.cafe_actions import CafeActions
from tablekit.floor.server.record import FloorRecord
from tablekit.floor.table_side.cafe_files import CafeFiles
from tablekit.floor.table_side.kit_id import kit_id
from tablekit.floor.table_side.outbox import Outbox
from tablekit.installed import GAMES
from tablekit.runtime.settings_sections import settings_file
from tablekit.runtime.threads.loop_calls import LoopCalls
from tablekit.storage.history import open_history
from tablekit.storage.pin import Pin
from tablekit.topics.packs import PackFolder
from tablekit.ui.language import ENGLISH
from tablekit.ui.message import Message
from testbed.cafe import until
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


def test_the_outbox_still_owes_its_results_and_events(kit):
    with closing(Outbox(kit.outbox)) as outbox:
        owed = outbox.owed(100)
        assert_as_read(owed, READ["outbox"]["results"])
        for event in READ["outbox"]["events"]:
            assert json.loads(outbox.first_event()) == event
            outbox.drop_first_event()
        sent = Results.model_validate({"results": owed}).results
        assert [(each.game, each.version) for each in sent] == [
            ("level-up", 1),
            ("level-up", 2),
            ("kumo", 2),
            ("niji", 1),
        ]
        outbox.confirm({each.key: each.version for each in sent})
        assert (outbox.owed(100), outbox.first_event()) == ([], None)


def test_the_kit_knows_what_it_took_from_the_floor(kit):
    with started(kit) as session, closing(CafeFiles(session, LoopCalls(), lambda: None)) as files:
        assert files.outcomes == {name: (version, None) for name, version in READ["floor"]["versions"].items()}
        files.offer(SharedPacks(version="0123456789ab", packs={}))
        until(lambda: files.outcomes["packs"] == ("0123456789ab", None))
    assert topics_in(kit).keys() == PACKS.keys() - {"house.csv"}


def test_the_floors_tables_and_results(record):
    assert record.tables() == READ["floor"]["tables"]
    assert sorted(record.history_csv().splitlines()) == sorted((RELEASE / "floor.csv").read_bytes().splitlines())


def test_the_floor_sends_the_same_settings_and_pack_again(kit, record):
    kit.settings.unlink()  # or they would stand in for any that the record had lost
    sent = {}
    cafe = CafeActions(kit, list(GAMES.values()), record, sent.__setitem__)
    cafe.send_again()
    settings, packs = SharedSettings.read(sent["settings"]), SharedPacks.read(sent["packs"])
    assert {"settings": settings.version, "packs": packs.version} == cafe.versions == READ["floor"]["versions"]
    assert_as_read(cafe.settings, READ["floor"]["settings"])
    assert_as_read(settings.settings, READ["floor"]["settings"])
    assert topics_in(kit.floor) == {"house.csv": PACKS["house.csv"]}
    assert packs.packs["house.csv"].splitlines() == ["topic,low,high", *map(",".join, PACKS["house.csv"])]
