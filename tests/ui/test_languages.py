"""Every catalogue is whole, and fits on the cards. scripts/messages brings one up to date."""

import runpy
from functools import cache
from pathlib import Path
from string import Formatter

import pytest

from tablekit.decks.ito.topics import TOPICS
from tablekit.installed import DECKS
from tablekit.printing.pdf import pages_pdf
from tablekit.ui.catalogues import LOCALE_DIR, language
from tablekit.ui.fonts import font_with
from tablekit.ui.message import listed, msg, plural, sentences

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "scripts/messages"))
CATALOGUES = {path.stem: path for path in sorted(LOCALE_DIR.glob("*.po"))}
every_language = pytest.mark.parametrize("code", CATALOGUES)


@cache
def catalogue(code):
    return SCRIPT["updated"](code, CATALOGUES[code])


def forms(value):
    return [value] if isinstance(value, str) else list(value or ())


def translations(code):
    return [(forms(each.id)[-1], text) for each in catalogue(code) if each.id for text in forms(each.string) if text]


def placeholders(text):
    return {field[1:] for field in Formatter().parse(text) if field[1] is not None}


@every_language
def test_every_message_is_translated(code):
    assert len(catalogue(code)) > 900
    assert [each.id for each in catalogue(code) if not SCRIPT["is_translated"](each)] == []


@every_language
def test_translations_keep_their_placeholders(code):
    assert [text for source, text in translations(code) if placeholders(text) != placeholders(source)] == []


@every_language
def test_one_font_has_every_letter(code):
    letters = "".join({letter for _, text in translations(code) for letter in text})
    assert font_with("A").has(letters) or font_with("あ").has(letters)


@every_language
@pytest.mark.parametrize("deck", DECKS, ids=lambda deck: deck.id)
def test_every_print_fits(code, deck):
    for item in deck.prints.values():
        # Raises on text that is clipped, or that no font can write.
        pages_pdf(item.id, (item.width_mm, item.height_mm), [item.art()], language(code))


@every_language
def test_topics_stay_apart(code):
    say = language(code).say
    assert len({say(topic.title) for topic in TOPICS}) == len(TOPICS)
    assert all(say(topic.low) != say(topic.high) for topic in TOPICS)


def test_japanese_joins_and_counts_in_its_own_way():
    say = language("ja").say
    assert say(listed(msg("Red"), msg("Green"), msg("Blue"))) == "赤、緑、青"
    assert say(sentences(msg("Time is up!"), msg("Complete!"))) == "時間切れ！完成！"
    assert [say(plural("{n} card", "{n} cards", n)) for n in (1, 2)] == ["1枚", "2枚"]
