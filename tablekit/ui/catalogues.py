"""The languages that a table may speak. Each is one `.po` file, here or in the data folder."""

import gettext
import io
import re
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from string import Formatter

import polib

from tablekit.ui.language import Language
from tablekit.ui.message import Words, msg

LOCALE_DIR = Path(__file__).with_name("locale")
FILE_NAME = r"[a-z]{2,3}(?:_[A-Z]{2})?\.po"
MOST_BYTES = 5_000_000
_folders = [LOCALE_DIR]


def use_folder(folder: Path) -> None:
    """For the owner's own languages. One of those that the kit has too overrides its messages."""
    _folders[1:] = [folder]
    language.cache_clear()
    languages.cache_clear()


@cache
def languages() -> dict[str, str]:
    """Each one's name for itself, by its code. Reading a whole file is slow, so only its header is looked at."""
    names = {"en": "English"}
    for path in (path for folder in _folders for path in files_in(folder)):
        with path.open(encoding="utf-8", errors="replace") as file:
            named = re.search(r'(?m)^"X-Native-Name: *(.{1,30}?)\\n"', file.read(4000))
        names[path.stem] = named[1] if named else names.get(path.stem, path.stem)
    return names


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.po") if re.fullmatch(FILE_NAME, path.name) and path.is_file())


@cache
def language(code: str = "en") -> Language:
    return Language(code, cache(partial(_catalogue, code)), language)


def faults() -> list[Words]:
    """Of the owner's files. A message that cannot be used is said in English."""
    return [fault for folder in _folders[1:] for path in folder.glob("*.po") if (fault := _read(path)[1])]


def _catalogue(code: str, package: str) -> gettext.NullTranslations:
    """A plug-in's own translations come before the kit's, and count for its own messages alone."""
    spec = find_spec(package) if package else None
    own = [Path(each) / "locale" for each in (spec and spec.submodule_search_locations) or ()]
    found = gettext.NullTranslations()
    for path in (folder / f"{code}.po" for folder in (*own, *reversed(_folders))):
        if path.is_file():
            found.add_fallback(_read(path)[0])
    return found


def _read(path: Path) -> tuple[gettext.NullTranslations, Words | None]:
    return _parse_own(path) if path.parent == LOCALE_DIR else _parse(path)


def _parse(path: Path) -> tuple[gettext.NullTranslations, Words | None]:
    try:
        if not re.fullmatch(FILE_NAME, path.name):
            raise ValueError("its name must be a language's code, such as de.po or pt_BR.po")
        if path.stat().st_size > MOST_BYTES:
            raise ValueError("it is too large")
        entries = polib.pofile("\n" + path.read_text("utf-8-sig"))
        entries.metadata["Content-Type"] = "text/plain; charset=utf-8"
        unusable = [entry for entry in entries.translated_entries() if not _is_usable(entry)]
        for entry in unusable:
            entries.remove(entry)
        catalogue = gettext.GNUTranslations(io.BytesIO(entries.to_binary()))
    except (OSError, ValueError, LookupError) as error:
        return gettext.NullTranslations(), msg("{name} cannot be used: {cause}.", name=path.name, cause=str(error))
    if not unusable:
        return catalogue, None
    cause = msg("the translation must keep the names in braces as they are.")
    return catalogue, msg("{name}, line {line}: {cause}", name=path.name, line=unusable[0].linenum - 1, cause=cause)


_parse_own = cache(_parse)


def _is_usable(entry: polib.POEntry) -> bool:
    try:
        known = _placeholders(entry.msgid) | _placeholders(entry.msgid_plural)
        return all(_placeholders(text) <= known for text in (entry.msgstr, *entry.msgstr_plural.values()))
    except ValueError:
        return False


def _placeholders(text: str) -> set[tuple[str | None, ...]]:
    return {field[1:] for field in Formatter().parse(text) if field[1] is not None}
