import io
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tablekit.errors import BadInputError, KitError
from tablekit.installed import GAMES
from tablekit.runtime import backup
from tablekit.runtime.settings_sections import settings_file
from tablekit.storage.decks import add_pictures, load_deck, read_deck
from tablekit.storage.history import open_history
from tablekit.topics.lists import parse_list
from tablekit.topics.packs import PackFolder, add_pack, pack_files
from testbed.designs import learned_deck
from tests.web.test_staff import PACK


def finish_a_game(cafe, *numbers):
    cafe.play(lambda table: table.start("kumo", cards=2).play_round(*numbers).clear().kiosk.leave_game())


def rows_in(path):
    with open_history(path) as history:
        return [game["teams"]["a"]["row"] for game in history.games()]


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            if data is not None:
                archive.writestr(name, data)
    return buffer.getvalue()


def contents(home):
    return {path: path.read_bytes() for path in home.folder.rglob("*") if path.is_file()}


@pytest.fixture
def settings(home):
    return settings_file(home, GAMES.values())


@pytest.fixture
def good(home, settings):
    add_pack(home, "cakes.csv", parse_list(PACK, "cakes.csv").topics)
    home.settings.write_text("[table]\nvolume = 35\n")
    return members(backup.make_backup(home, settings))


def test_a_restore_brings_everything_back_and_keeps_what_it_replaces(cafe, staff):
    finish_a_game(cafe, 10, 20)
    staff.upload("/staff/topics", "cakes.csv", PACK)
    saved = staff.get("/staff/backup.zip").body
    assert set(members(saved)) == {"tablekit-backup.json", "settings.toml", "history.sqlite", "topics/cakes.csv"}
    finish_a_game(cafe, 30, 40)
    staff.upload("/staff/topics", "tea.csv", b"topic,low,high\nTea,weak,strong\n")
    staff.post("/staff/settings/table", {"is-volume": 5})

    assert "kept in before-restore-1" in staff.upload("/staff/restore", "backup.zip", saved).text
    cafe.wait()
    assert cafe.session.kiosk.settings["table"]["volume"] == 70
    assert [topic.title for pack in cafe.session.kiosk.owner_packs for topic in pack.topics] == ["Cakes"]
    finish_a_game(cafe, 50, 60)
    assert rows_in(cafe.home.history) == [[50, 60], [10, 20]]
    kept = cafe.home.folder / "before-restore-1"
    assert rows_in(kept / "history.sqlite") == [[30, 40], [10, 20]]
    assert "volume = 5" in (kept / "settings.toml").read_text()
    assert (kept / "topics/tea.csv").exists()


def test_a_game_in_play_is_not_restored_over(cafe, staff):
    saved = staff.get("/staff/backup.zip").body
    cafe.play(lambda table: table.start("kumo", cards=2).lay(10, 20))
    assert "A game is in play" in staff.upload("/staff/restore", "backup.zip", saved).text
    cafe.play(lambda table: table.press("a").flip_all())
    assert rows_in(cafe.home.history) == [[10, 20]]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"tablekit-backup.json": None}, "not a tablekit backup"),
        ({"tablekit-backup.json": '{"format": 2}'}, "newer tablekit"),
        ({"settings.toml": "[table]\nvolume = 500"}, "settings.toml, line 2: volume"),
        ({"topics/cakes.csv": "topic,low,high\nTea,,x"}, "cakes.csv, line 2"),
        ({"history.sqlite": None}, "holds no history"),
        ({"history.sqlite": "not a database " * 20}, "history is damaged"),
        ({f"topics/{count}.csv": PACK for count in range(501)}, "too large"),
    ],
)
def test_a_bad_backup_is_named_and_changes_nothing(home, settings, good, changes, cause):
    before = contents(home)
    with pytest.raises(BadInputError, match=cause), backup.unpacked(zipped(good | changes), home, settings, {}):
        pass
    assert contents(home) == before


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("PRAGMA user_version = 99", "newer tablekit"),
        ("DROP TABLE moves", "no such table"),
        ("INSERT INTO results VALUES (1, 1, 'kumo', 'today', 2, 1, 1, 'not JSON')", "damaged"),
    ],
)
def test_a_history_that_the_kit_could_not_use_is_refused(home, settings, good, statement, cause):
    with closing(sqlite3.connect(home.history)) as database, database:
        database.execute(statement)
    data = zipped(good | {"history.sqlite": home.history.read_bytes()})
    with pytest.raises(BadInputError, match=cause), backup.unpacked(data, home, settings, {}):
        pass


def test_a_file_that_is_cut_off_or_unpacks_too_large_is_refused(home, settings, good, monkeypatch):
    for data in (b"", PACK, zipped(good)[:-40]):
        with pytest.raises(BadInputError, match="not a backup"), backup.unpacked(data, home, settings, {}):
            pass
    monkeypatch.setattr(backup, "MOST_UNPACKED_BYTES", 1000)
    with pytest.raises(BadInputError, match="too large"), backup.unpacked(zipped(good), home, settings, {}):
        pass


def test_only_the_kits_own_files_are_taken_even_from_inside_a_folder(home, settings, good):
    strays = {"pin.json": "{}", "../stray.csv": "x", "topics/../../stray.csv": "x", "__MACOSX/b/topics/._a.csv": "x"}
    data = zipped({f"backup/{name}": part for name, part in good.items()} | strays)
    with backup.unpacked(data, home, settings, {}) as restoration:
        restoration.put_in_place()
    assert settings.load()[0]["table"]["volume"] == 35
    assert [path.name for path in pack_files(home)] == ["cakes.csv"]
    assert not home.pin.exists()
    assert not list(home.folder.parent.rglob("stray.csv"))


def test_a_restore_that_fails_half_way_is_undone(home, settings, good, monkeypatch):
    rename = Path.rename

    def fail_on_packs(path, target):
        if path.parts[-2:] == (".switching", "topics"):
            raise OSError(28, "No space left on device")
        return rename(path, target)

    home.settings.write_text("[table]\nvolume = 10\n")
    before = contents(home)
    monkeypatch.setattr(Path, "rename", fail_on_packs)
    with pytest.raises(KitError, match="No space"), backup.unpacked(zipped(good), home, settings, {}) as restoration:
        restoration.put_in_place()
    assert contents(home) == before


def test_a_backup_holds_the_last_good_copy_of_a_broken_file(home, settings, good):
    settings.load()
    PackFolder(home).packs()
    for path in (home.settings, home.packs / "cakes.csv"):
        path.write_text('["')
    saved = members(backup.make_backup(home, settings))
    assert (saved["settings.toml"], saved["topics/cakes.csv"]) == (good["settings.toml"], good["topics/cakes.csv"])


def test_a_restore_asks_first_and_keeps_this_kits_wiring_calibration_and_address(good, cafe, staff):
    finish_a_game(cafe, 10, 20)
    staff.post("/staff/settings", {"is-pins-a": 5, "is-camera-mains_hz": 0, "is-web-address": "127.0.0.1"})
    other = b'[table]\nvolume = 9\nrotation = 90\n[pins]\na = 6\n[web]\naddress = ""\n[camera]\nmains_hz = 60\n'
    page = staff.upload("/staff/restore/preview", "other.zip", zipped(good | {"settings.toml": other}))
    assert "Finished games 1 now, and 0 after restoring" in page.text
    assert "Settings Volume: 70 → 9" in page.text
    assert rows_in(cafe.home.history) == [[10, 20]]

    assert "Restored" in staff.post("/staff/restore", {"key": page.key}).text
    cafe.wait()
    now = cafe.session.kiosk.settings
    assert (now["table"]["volume"], now["table"]["rotation"], now["pins"]["a"]) == (9, 0, 5)
    assert (now["camera"]["mains_hz"], now["web"]["address"]) == (0, "127.0.0.1")
    assert "out of date" in staff.post("/staff/restore", {"key": "another"}).text


def test_the_preview_lists_every_pack_and_deck_that_changes_and_a_second_tap_does_nothing_more(cafe, staff):
    pictures = dict(learned_deck("plain", 3).pictures)
    add_pictures(cafe.home, "Our box", {"ito/1": pictures["ito/1"]})
    staff.upload("/staff/topics", "cakes.csv", PACK)
    saved = staff.get("/staff/backup.zip").body
    add_pictures(cafe.home, "Our box", pictures)
    staff.post("/staff/topics/remove", {"name": "cakes.csv"})
    staff.upload("/staff/topics", "tea.csv", b"Tea")
    page = staff.upload("/staff/restore/preview", "backup.zip", saved)
    assert "Topic packs cakes.csv: added tea.csv: removed Learned decks Our box: replaced" in page.text
    cafe.staff().upload("/staff/restore/preview", "another.zip", saved)
    for _ in range(2):
        assert (
            "Restored. What it replaced is kept in before-restore-1"
            in staff.post("/staff/restore", {"key": page.key}).text
        )
    assert not (cafe.home.folder / "before-restore-2").exists()


def test_a_backup_carries_the_cafes_own_languages(cafe, staff):
    german = cafe.home.languages / "de.po"
    german.parent.mkdir()
    german.write_text('msgid "Staff"\nmsgstr "Personal"\n')
    saved = staff.get("/staff/backup.zip").body
    german.rename(german.with_name("fr.po"))
    page = staff.upload("/staff/restore/preview", "backup.zip", saved)
    assert "de.po: added fr.po: kept" in page.text
    staff.post("/staff/restore", {"key": page.key})
    assert german.read_text() == german.with_name("fr.po").read_text()
    cafe.wait()
    assert 'value="de"' in staff.get("/staff/settings").markup


def test_a_backup_carries_learned_decks_and_a_restore_removes_none(home, settings):
    pictures = dict(learned_deck("plain", 3).pictures)
    add_pictures(home, "Our box", {"ito/1": pictures["ito/1"]})
    data = backup.make_backup(home, settings)
    for name in ("Our box", "Newer"):
        add_pictures(home, name, pictures)
    with backup.unpacked(data, home, settings, {}) as restoration:
        restoration.put_in_place()
    assert [len(load_deck(home, name).pictures) for name in ("Our box", "Newer")] == [1, 4]
    assert len(read_deck(home.folder / restoration.kept_in / "decks/Our box.zip").pictures) == 4

    damaged = zipped(members(data) | {"decks/Our box.zip": b"PK"})
    with pytest.raises(BadInputError, match="Our box is damaged"), backup.unpacked(damaged, home, settings, {}):
        pass


def test_staff_download_a_report_with_the_faults_of_the_running_kit(cafe, staff):
    cafe.session.health.tell_staff("camera", "The camera is unplugged.")
    cafe.wait()
    assert "Download a report" in staff.get("/staff").text
    found = members(staff.get("/staff/report.zip").body)["doctor.txt"].decode()
    assert "The camera is unplugged." in found
    assert "frames a second" in found
