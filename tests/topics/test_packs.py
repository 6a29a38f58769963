import io
import json
import tracemalloc
from dataclasses import astuple
from datetime import date

import openpyxl
import pytest

from tablekit.engine.topic import Topic
from tablekit.errors import BadInputError
from tablekit.topics import packs
from tablekit.topics.columns import UnclearColumnsError
from tablekit.topics.list_files import UnclearEncodingError
from tablekit.topics.lists import Reading, as_csv, parse_list
from tablekit.topics.pack_migration import parse_format_1
from tablekit.topics.packs import Pack, PackFolder, add_pack, parse_stored
from tablekit.ui.language import ENGLISH

CLEAN = 'topic,low,high\nCafé cakes,dry,"rich, moist"\nSoups,thin,thick\n'
TOPICS = (Topic("Café cakes", "dry", "rich, moist"), Topic("Soups", "thin", "thick"))


def topics_of(data, name, **reading):
    return parse_list(data, name, Reading(**reading)).topics


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.encode("utf-16"),
        f"```csv\n{CLEAN}```".encode(),
        CLEAN.replace("é", "e\u0301").encode(),
        "sep=;\nTopic;Low;High\nCafé cakes;dry;rich, moist\nSoups;thin;thick".encode(),
        "Ours\n\n TOPIC \tLow (1)\tHigh (100)\t\nCafé cakes\tdry\trich, moist\t\n\t\t\t\nSoups\tthin\tthick".encode(),
        'note,high,low,topic\nx,"rich, moist",dry,Café cakes\n,thick,thin,Soups'.encode(),
        json.dumps([dict(zip(("topic", "low", "high"), astuple(each)[:3], strict=True)) for each in TOPICS]).encode(),
    ],
)
def test_a_pack_as_people_save_it(saved):
    assert topics_of(saved, "pack.csv") == parse_stored(saved, "pack.csv") == TOPICS


def test_a_pack_from_a_japanese_windows():
    saved = "topic,low,high\r\n能力の表,弱い,強い①\r\n".encode("cp932")
    assert topics_of(saved, "pack.csv", encoding="cp932") == (Topic("能力の表", "弱い", "強い①"),)


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"", "is empty"),
        (b"topic,low,high\n", "no topics"),
        (b"topic,low\nSoups,thin\n", "--columns"),
        (b"topic,low,high\nA,b,c\n\nSoups,,thick\n", 'line 4: "low" is empty'),
        (b"topic,low,high\nSoups, stews,thin,thick\n", "line 2: there are 4 cells"),
        (b'topic,low,high\nA,b,c\n"Soups,thin,thick\nD,e,f\n', "line 3: a quotation mark"),
        (b"topic,low,high\n" + b"x" * 201 + b",b,c\n", "line 2.*too long"),
        ("topic,low,high\nCafé,sec,sucré".encode()[:-1], "cut off"),
        (b"PK\x03\x04", "Export it as CSV"),
        (b'[{"topic": "Soups"},', "not valid JSON"),
        (b"{\\rtf1\\ansi Soups}", r"rich text \(RTF\)"),
        ("topic,low,high\n\u200e,thin,thick".encode(), '"topic" is empty'),
        (b"Frage,min,max\nSuppen,wenig,viel", "first row is “Frage”, “min” and “max”"),
        (b"title,foo,bar\nSoups,thin,thick", "first row is “title”, “foo” and “bar”"),
        (b"| Sujet | peu | beaucoup |\n|---|---|---|\n| Soupes | claire | dense |", "first row is “Sujet”"),
        (b"Soups\tfood\nStones\tnature", "first row is “Soups” and “food”"),
        (b"topic,low,high\n" + b"a,b,c\n" * 20_001, "too many topics"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(1, 99)), "not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_pack_names_its_line_and_cause(saved, cause):
    with pytest.raises(BadInputError, match=cause):
        topics_of(saved, "pack.csv")


def test_a_broken_pack_gives_its_last_good_topics(home):
    home.packs.mkdir(parents=True)
    (home.packs / "~$ours.csv").write_bytes(b"\0lock")
    (home.packs / "ours.csv").write_text(CLEAN, "utf-8")
    assert PackFolder(home).packs() == [Pack("ours.csv", TOPICS, fault=None)]
    (home.packs / "ours.csv").write_text(CLEAN + "Half a line", "utf-8")
    (pack,) = PackFolder(home).packs()
    assert (pack.topics, ENGLISH.say(pack.fault)[:16]) == (TOPICS, "ours.csv, line 4")


def test_a_pack_from_a_mac_keeps_its_name(home):
    assert add_pack(home, "ケ\u3099ーム cafe\u0301.CSV", TOPICS)[0].name == "ゲーム-café.csv"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Songs of the 90’s,forgotten,a classic", "cp1252"),
        ("Café drinks,weak,strong\rChef’s specials,dull,wow", "mac-roman"),
        ("아침에 먹고 싶은 음식,싫다,좋다", "cp949"),
        ("早饭想吃的东西,不想吃,很想吃", "gbk"),
    ],
)
def test_another_encoding_is_read_rightly_or_is_among_those_offered(text, encoding):
    saved = f"topic,low,high\n{text}".encode(encoding)
    try:
        topics = topics_of(saved, "pack.csv")
    except UnclearEncodingError as error:
        offered = [name for name, sample in error.readings.items() if sample.startswith(text[:15])]
        assert offered and "--encoding" in str(error)
        topics = topics_of(saved, "pack.csv", encoding=offered[0])
    assert topics[0] == Topic(*text.splitlines()[0].split(","))


SOUPS, TITLES = Topic("Soups", "thin", "thick"), (Topic("Soups, stews", "", ""), Topic("Theme", "", ""))


@pytest.mark.parametrize(
    ("text", "topics"),
    [
        ("theme,max,min\nSoups,thick,thin", [SOUPS]),
        ("お題,1の意味,100の意味\nSoups,thin,thick", [SOUPS]),
        ("| topic | low | high |\n| --- | :-: | --- |\n| Soups | thin | thick |", [SOUPS]),
        ("topic,low,high,\nSoups,thin,thick,ask the cook", [SOUPS]),
        ("Soups（1:thin-100:thick）", [SOUPS]),
        ("Soups (1: thin, 100: thick)\nSoups  (1 thin, 100 thick)", [SOUPS] * 2),
        ("title,scale\nSoups,1 = thin / 100 = thick", [SOUPS]),
        ("number,title,category\n1,Soups,food", [Topic("Soups", "", "")]),
        ("left,right\nthin,thick", [Topic("thin – thick", "thin", "thick")]),
        ('topic,low,high\n"Dad" jokes,mild,"awful"', [Topic('"Dad" jokes', "mild", "awful")]),
        ('["Soups, stews", "Theme"]', TITLES),
        ('{"topics": [{"title": "Soups", "min": "thin", "max": "thick"}]}', [SOUPS]),
        ("Soups, stews\nTheme", TITLES),
        ('お題\n"Soups, stews"\nTheme', TITLES),
        ("# Ours\n\n1. Soups, stews\n- Theme", TITLES),
    ],
)
def test_a_list_as_people_keep_it_is_read_and_stored(text, topics):
    assert (read := topics_of(text.encode(), "list.txt")) == tuple(topics)
    assert parse_stored(as_csv(read), "list.csv") == read


@pytest.mark.parametrize(
    ("text", "columns", "topics"),
    [
        ("1,Soups,thin,thick", "2,3,4", [SOUPS]),
        ("Soups,thin,thick\nName,low,high", "1,2,3", [SOUPS, Topic("Name", "low", "high")]),
        ("Frage,wenig,viel\nSoups,thin,thick", "frage,Wenig,viel", [SOUPS]),
        ("| Sujet | peu | très |\n|---|---|---|\n| Soups | thin | thick |", "1,2,3", [SOUPS]),
        ("No,Hinten,Vorn\n1,thin,thick", ",Hinten,Vorn", [Topic("thin – thick", "thin", "thick")]),
        ("title,range\nSoups,thin / thick", "title,range,range", [SOUPS]),
        ("Soups\tfood", "1", [Topic("Soups", "", "")]),
        ("Soups,stews\nHats,caps", "line", [Topic("Soups,stews", "", ""), Topic("Hats,caps", "", "")]),
    ],
)
def test_a_list_with_two_readings_is_read_only_once_its_columns_are_named(text, columns, topics):
    with pytest.raises(UnclearColumnsError, match="--columns"):
        parse_list(text.encode(), "list.csv")
    assert topics_of(text.encode(), "list.csv", columns=tuple(columns.split(","))) == tuple(topics)


def test_the_command_names_the_option_that_settles_a_list(tablekit, tmp_path):
    (path := tmp_path / "ours.csv").write_bytes("Mum’s cooking,dull,wow".encode("cp1252"))
    tablekit("topics", path).fails(2, "--encoding", "Mum’s cooking")
    tablekit("topics", path, "--encoding", "cp1252").fails(2, "--columns 1,2,3")
    (topic,) = tablekit("topics", path, "--encoding", "cp1252", "--columns", "1,2,3", "--json").lines
    assert [*topic.values()] == ["Mum’s cooking", "dull", "wow"]


def test_packs_of_an_earlier_release_are_migrated_once_and_kept_as_they_were(home, monkeypatch):
    home.packs.mkdir(parents=True)
    (home.packs / "old.csv").write_bytes(old := CLEAN.partition("\n")[2].encode("cp1252"))
    assert PackFolder(home).packs() == [Pack("old.csv", TOPICS)]
    assert (home.folder / "before-migration/topics/old.csv").read_bytes() == old
    monkeypatch.setattr(packs, "parse_format_1", None)
    assert PackFolder(home).packs() == [Pack("old.csv", TOPICS)]


def test_the_command_takes_no_more_packs_than_the_page(home, tablekit, tmp_path):
    for count in range(packs.MOST_PACKS):
        add_pack(home, str(count), TOPICS)
    for name in ("more.csv", "7.csv"):
        (tmp_path / name).write_text("Soups")
    tablekit("topics", tmp_path / "more.csv", "--add").fails(2, "50 packs at most")
    assert tablekit("topics", tmp_path / "7.csv", "--add").returncode == 0


def test_a_stored_pack_is_never_taken_for_an_old_macs():
    assert parse_format_1(CLEAN.replace("\n", "\r").encode("cp1252"), "old.csv") == TOPICS


def test_a_stored_pack_with_a_few_words_in_shift_jis():
    text = "topic,low,high\n" + "Soups,thin,thick\n" * 20 + "Tea,うすい,こい、とても"
    assert parse_format_1(text.encode("cp932"), "old.csv")[-1] == Topic("Tea", "うすい", "こい、とても")


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("topic,low,high", ["Hats,sensible,absurd", "朝ごはんの量,ひとくち,おなかいっぱい"]),
        ("お題,1,100", ["Naps,a blink,a winter", "Kids' toys,it's dull,it's fun"]),
        ("topic,低,高", ["Naps,a blink,a winter", "Hats,sensible,absurd"]),
    ],
)
def test_a_short_pack_that_the_first_release_stored_in_shift_jis_opens_whole(header, rows):
    saved = "\r\n".join((header, *rows)).encode("cp932")
    assert parse_format_1(saved, "pack.csv") == tuple(Topic(*row.split(",")) for row in rows)


@pytest.mark.parametrize(
    ("header", "rows", "encoding"),
    [
        ("topic,low,high", ["Songs of rock’n’roll,the 90’s,the one that’s best"], "cp1252"),
        ("topic,low,high", ["Gärten,kahl,üppig", "Crêpes,plain,très chic"], "cp1252"),
        ("", ["動物の大きさ,小さい,大きい", "Hats,sensible,absurd"], "utf-8"),
        ("", ["ケーキの値段,低い,高い"], "utf-8"),
        ("", ["#1 hits,dull,catchy", "#2 pencils,blunt,sharp"], "utf-8"),
    ],
)
def test_a_short_pack_is_read_as_it_was_meant_when_it_is_migrated(header, rows, encoding):
    saved, topics = "\r\n".join((header, *rows)).encode(encoding), tuple(Topic(*row.split(",")) for row in rows)
    assert parse_format_1(saved, "pack.csv") == topics


@pytest.mark.parametrize("name", ["x" * 59 + " and more.csv", "★" * 59 + " ★.csv", "𠮷" * 44 + " 𠮷.csv"])
def test_a_name_that_was_cut_short_names_the_same_pack_again(home, name):
    path = packs.pack_path(home, name)
    assert packs.pack_path(home, path.name) == path


def test_a_stored_pack_whose_first_topic_looks_like_a_heading_still_opens():
    assert parse_format_1(b"Name,plain,fancy\nSoups,thin,thick", "old.csv") == (Topic("Name", "plain", "fancy"), SOUPS)


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def test_a_workbook_gives_the_sheets_that_hold_topics():
    rows = [["Ours"], [], ["No.", "Topic", "Low", "High"], [1, "Soups", "thin", "thick"], [2, 1984]]
    found = parse_list(workbook(Notes=[["Ask the cook"]], Ours=rows), "a.xlsx")
    assert found.topics == (SOUPS, Topic("1984", "", ""))
    assert "left out: “Notes”" in ENGLISH.say(found.notes[0])
    with pytest.raises(UnclearColumnsError):
        topics_of(workbook(A=[["Soups"]], B=[["Tea"]]), "a.xlsx")


@pytest.mark.parametrize(
    ("value", "style", "shown"),
    [(1, "0%", "100%"), (1200, "#,##0", "1,200"), (3.5, '"$"0.00', "$3.50"), (date(2020, 3, 1), "m/d", "3/1")],
)
def test_a_workbooks_cells_read_as_they_are_shown(value, style, shown):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["topic", "low", "high"])
    book.active.append(["Odds", "none", value])
    book.active["C2"].number_format = style
    book.save(file)
    assert topics_of(file.getvalue(), "a.xlsx") == (Topic("Odds", "none", shown),)


def test_a_cell_in_a_workbooks_far_corner_does_not_take_the_kit_down():
    assert topics_of(workbook(A=[["Soups"], *[[]] * 20_000, {"XFD": "stray"}]), "a.xlsx") == (Topic("Soups", "", ""),)


def test_a_huge_list_is_refused_within_100_mb():
    data = b"a,b,c\n" * 833_000
    tracemalloc.start()
    with pytest.raises(BadInputError, match="too many topics"):
        topics_of(data, "huge.csv")
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 70_000_000


def test_names_keep_their_symbols_and_a_replaced_pack_is_kept(home):
    assert [add_pack(home, f"Topics {stars}.xlsx", TOPICS)[1] for stars in ("★", "★★★")] == [None, None]
    path, kept_in = add_pack(home, "Topics ★.csv", [SOUPS])
    assert path.read_text("utf-8-sig") == "topic,low,high\nSoups,thin,thick\n"
    assert parse_stored((kept_in / "topics" / path.name).read_bytes(), "") == TOPICS


def test_only_a_pack_that_has_changed_is_read_again(home, monkeypatch):
    folder, read = PackFolder(home), []
    monkeypatch.setattr(packs, "parse_stored", lambda data, name: read.append(name) or TOPICS)
    for name in ("a", "b"):
        add_pack(home, name, TOPICS)
        folder.packs()
    assert read == ["a.csv", "b.csv"]
