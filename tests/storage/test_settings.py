import re

import pytest

from tablekit.errors import BadInputError
from tablekit.installed import GAMES
from tablekit.runtime.settings_sections import settings_file
from tablekit.ui.language import ENGLISH


@pytest.fixture
def file(home):
    home.folder.mkdir()
    return settings_file(home, GAMES.values())


@pytest.mark.parametrize(
    "saved",
    [
        b'format = 1\n[ito]\nhourglass_s = 90\n[table]\nlanguage = "ja"\nquiet = true\n',
        '[Ito]\r\nHourglass_S = "90"\r\n[table]\r\nlanguage = “JA”\r\nquiet = Yes\r\n'.encode("utf-16"),
        '```toml\nformat = "1"\n[ito]\nhourglass_s = 90\n[table]\nlanguage = "ｊａ"\nquiet = true\n```'.encode(),
        b"\xef\xbb\xbfito.hourglass-s = 90.0\ntable = { language = 'ja', quiet = 'on' }",
    ],
)
def test_settings_as_people_type_them(file, saved):
    settings = file.parse(saved)
    assert (settings["ito"]["hourglass_s"], settings["table"]["language"], settings["table"]["quiet"]) == (
        90,
        "ja",
        True,
    )
    assert settings["pins"]["a"] == 17


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[ito]\n\nhourglass_s = 5", "line 3: hourglass_s must be a whole number from 15 to 600"),
        ("[table]\nquiet = 3", "line 2: quiet must be false or true"),
        ("[table]\nvolume = = 3", "line 2"),
        ("[pins]\na = 17\nb = 17", "line 3: b uses GPIO 17, as a does"),
        ("", "is empty"),
        ("format = 2", "a newer tablekit"),
    ],
)
def test_a_broken_file_names_its_line_and_cause(file, text, cause):
    with pytest.raises(BadInputError, match=cause):
        file.parse(text.encode())


def test_a_broken_file_gives_the_last_good_settings_and_is_not_written_over(file, home):
    home.settings.write_text("[ito]\nhourglass_s = 90\n")
    file.load()
    home.settings.write_text("[ito]\nhourglass_s = ninety\n")
    settings, fault = file.load()
    assert (settings["ito"]["hourglass_s"], "line 2" in ENGLISH.say(fault)) == (90, True)
    with pytest.raises(BadInputError):
        file.save(settings)
    assert "ninety" in home.settings.read_text()


def test_saving_keeps_the_owners_comments(file, home):
    home.settings.write_text("# ours\n[ito]\nhourglass_s = 90  # for the children\n")
    settings, _ = file.load()
    settings = {**settings, "ito": settings["ito"] | {"hourglass_s": 120}, "table": settings["table"] | {"quiet": True}}
    file.save(settings)
    assert "hourglass_s = 120  # for the children" in home.settings.read_text()
    assert file.load() == (settings, None)


def test_a_file_whose_last_line_is_deleted_means_what_it_says(file, home):
    file.save({})
    whole = home.settings.read_text()
    home.settings.write_text(start := whole[: whole.index("volume = ")] + "volume = 35\n")
    assert (file.load()[0]["table"]["volume"], file.load()[1]) == (35, None)
    home.settings.write_text(start.removesuffix("volume = 35\n"))
    assert (file.load()[0]["table"]["volume"], file.load()[1]) == (70, None)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[games]\nhush = false", "line 2: hush is not a setting of \\[games\\]"),
        ("[hush]\nlives = 3", "line 1: hush is not a section"),
        ("[ito]\nhourglas_s = 60", "line 2: .*Perhaps you mean hourglass_s"),
    ],
)
def test_an_unknown_key_is_named_and_kept_and_the_rest_are_used(file, home, text, named):
    home.settings.write_text(f"{text}\n[table]\nvolume = 35\n")
    assert (file.load()[0]["table"]["volume"], file.load()[1]) == (35, None)
    assert re.search(named, ENGLISH.say(file.unknown()))
    file.save({"table": {"quiet": True}})
    assert text in home.settings.read_text()
