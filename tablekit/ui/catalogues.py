"""The languages that a table may speak."""

import gettext
from functools import cache
from pathlib import Path

from tablekit.ui.language import Language

LOCALE_DIR = Path(__file__).with_name("locale")


@cache
def language(code: str = "en") -> Language:
    return Language(code, gettext.translation("tablekit", LOCALE_DIR, [code], fallback=True))
