import pytest

from tablekit.ui.catalogues import language
from tablekit.ui.language import ENGLISH
from tablekit.ui.message import msg, plural
from testbed.stored_table import StoredTable

GERMAN = """msgid ""
msgstr ""
"X-Native-Name: Deutsch\\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\\n"

msgid "Language"
msgstr "Sprache"

msgid "{n} card"
msgid_plural "{n} cards"
msgstr[0] "{n} Karte"
msgstr[1] "{n} Kärtchen"
"""


def dropped_in(home, data, name="de.po"):
    home.languages.mkdir(parents=True)
    (home.languages / name).write_bytes(data)
    return StoredTable(home).wait()


@pytest.mark.parametrize("data", [GERMAN.encode(), GERMAN.replace("\n", "\r\n").encode("utf-8-sig")])
def test_one_file_in_the_data_folder_is_a_language(home, data):
    table = dropped_in(home, data).press("back").choose("Language").choose("Language")
    assert 'language = "de"' in home.settings.read_text()
    assert "Deutsch" in table.screen
    say = language("de").say
    assert [say(msg("Language")), say(plural("{n} card", "{n} cards", 2)), say(msg("Undo"))] == [
        "Sprache",
        "2 Kärtchen",
        "Undo",
    ]


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        (GERMAN.replace("{n} Kärtchen", "{anzahl} Karten"), "de.po", "de.po, line 9: the translation must keep"),
        (GERMAN.replace('msgstr "Sprache"', "Sprache"), "de.po", "de.po cannot be used: Syntax error"),
        (GERMAN, "German.po", "must be a language's code"),
    ],
)
def test_a_file_that_is_wrong_is_named_and_english_stands_in(home, text, name, cause):
    assert cause in ENGLISH.say(dropped_in(home, text.encode(), name).session.health.faults["languages"])
    assert language("de").say(plural("{n} card", "{n} cards", 2)) == "2 cards"


def test_a_language_that_the_settings_name_is_used_as_soon_as_its_file_comes(home):
    home.languages.mkdir(parents=True)
    home.settings.write_text('[table]\nlanguage = "de"\n')
    table = StoredTable(home).wait(3)
    assert table.kiosk.settings["table"]["language"] == "en"
    (home.languages / "de.po").write_text(GERMAN)
    assert table.wait(3).kiosk.settings["table"]["language"] == "de"
    assert (language("de").say(msg("Language")), table.session.health.faults) == ("Sprache", {})


def test_a_language_that_has_gone_costs_no_other_setting(home):
    table = dropped_in(home, GERMAN.encode())
    table.session.save_settings({"table": {"language": "de", "volume": 20}})
    (home.languages / "de.po").unlink()
    settings = StoredTable(home).kiosk.settings["table"]
    assert (settings["language"], settings["volume"]) == ("en", 20)
