"""The typefaces, and which of them writes each letter."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path

import font_fredoka_one
import rendercv_fonts
from reportlab.pdfbase.ttfonts import TTFontFile

from tablekit.ui.message import Words, msg

_SYSTEM = Path("/usr/share/fonts/truetype")
_OWN_FILES = (
    Path(font_fredoka_one.font_files["FredokaOne"]),
    rendercv_fonts.package_folder_path / "Noto Sans/NotoSansJP-Bold.ttf",
)
# Used for a topic's other letters, if they are installed.
_OTHER_FILES = tuple(
    _SYSTEM / name
    for name in ("dejavu/DejaVuSans-Bold.ttf", "wqy/wqy-microhei.ttc", "ancient-scripts/Symbola_hint.ttf")
)
# By the first word of a letter's Unicode name.
_PACKAGES = {
    **dict.fromkeys(("LATIN", "GREEK", "CYRILLIC", "ARMENIAN", "GEORGIAN"), "fonts-dejavu-core"),
    **dict.fromkeys(("CJK", "HANGUL"), "fonts-wqy-microhei"),
}
_SYMBOL_PACKAGE = "fonts-symbola"
_MOST_NAMED = 20


@dataclass(frozen=True, eq=False)
class Font:
    """A typeface, and the widths of its letters."""

    path: Path
    widths: dict[int, float]  # by code point, in thousandths of the size

    def has(self, text: str) -> bool:
        return all(ord(letter) in self.widths or letter == "\n" for letter in text)


class Lettering:
    """The fonts for one text: one of the kit's own if it has every letter, and otherwise the first that has each."""

    def __init__(self, text: str) -> None:
        whole = next((font for font in _installed(_OWN_FILES) if font.has(text)), None)
        self._fonts = {letter: whole or _font_of(letter) or main_font() for letter in {*text, " ", "."}}
        self._widths = {letter: font.widths.get(ord(letter), 0) for letter, font in self._fonts.items()}

    def width(self, text: str, size: float) -> float:
        return sum(self._widths[letter] for letter in text) * size / 1000

    def spans(self, text: str) -> list[tuple[Font, str]]:
        return [(font, "".join(letters)) for font, letters in groupby(text, self._fonts.__getitem__)]


def main_font() -> Font:
    return _load(_OWN_FILES[0])


def font_with(letter: str) -> Font:
    """One of the kit's own."""
    return next((font for font in _installed(_OWN_FILES) if font.has(letter)), main_font())


def drawable(text: str) -> str:
    """Without its invisible marks, and with a box for each letter that no font has."""
    if text.isascii() and text.isprintable():
        return text
    box = "□" if _font_of("□") else "?"
    return "".join(letter if _font_of(letter) else box for letter in text if not _is_invisible(letter))


def missing_letters(text: str) -> list[str]:
    return [letter for letter in dict.fromkeys(text) if not _is_invisible(letter) and not _font_of(letter)]


def font_advice(text: str) -> list[Words]:
    """Names the letters that would show as boxes, and the package that has them."""
    by_package: dict[str | None, list[str]] = {}
    for letter in missing_letters(text):
        package = _PACKAGES.get(unicodedata.name(letter, "").split(" ")[0])
        by_package.setdefault(
            package or (_SYMBOL_PACKAGE if unicodedata.category(letter) == "So" else None), []
        ).append(letter)
    return [
        msg(
            "No installed font has {letters}. Run `sudo apt install {package}`, and restart the kit.",
            letters=named,
            package=package,
        )
        if package
        else msg("The kit has no font for {letters}. On screen they are boxes.", letters=named)
        for package, named in ((package, " ".join(letters[:_MOST_NAMED])) for package, letters in by_package.items())
    ]


def _is_invisible(letter: str) -> bool:
    # The range is the variation selectors, which choose an emoji's style.
    return (unicodedata.category(letter) in ("Cc", "Cf", "Cs") and letter != "\n") or "\ufe00" <= letter <= "\ufe0f"


@lru_cache(maxsize=8192)
def _font_of(letter: str) -> Font | None:
    # Text is set from left to right and unjoined, which would make nonsense of Arabic and Hebrew.
    if unicodedata.bidirectional(letter) in ("R", "AL"):
        return None
    return next((font for font in _installed((*_OWN_FILES, *_OTHER_FILES)) if font.has(letter)), None)


def _installed(files: tuple[Path, ...]) -> Iterator[Font]:
    return (_load(path) for path in files if path.exists())


@cache
def _load(path: Path) -> Font:
    return Font(path, dict(TTFontFile(str(path)).charWidths))
