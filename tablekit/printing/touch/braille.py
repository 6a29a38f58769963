"""Contracted Unified English Braille, from liblouis, and the file that an embosser takes."""

import shutil
import subprocess
from collections.abc import Iterable, Sequence

from tablekit.errors import KitError

PACKAGE = "liblouis-bin"
LINE_CELLS, PAGE_LINES = 40, 25
_PROGRAM = "lou_translate"
_TABLES = "unicode.dis,en-ueb-g2.ctb"
_BLANK = 0x2800
# The 64 six-dot cells in Unicode's order, as a BRF file writes them.
_TO_ASCII = dict(enumerate(" A1B'K2L@CIF/MSP\"E3H9O6R^DJG>NTQ,*5<-U8V.%[$+X!&;:4\\0Z7(_?W]#Y)=", start=_BLANK))
_LABEL_GAP = " " * 3


def is_installed() -> bool:
    return shutil.which(_PROGRAM) is not None


def translate(texts: Iterable[str]) -> dict[str, str]:
    """Each text as Unicode cells. Capitals are not marked, as a card has no room for the sign."""
    if not is_installed():
        raise KitError(f"Braille needs liblouis, and {_PROGRAM} is missing. Install it: sudo apt install {PACKAGE}")
    unique = list(dict.fromkeys(texts))
    lines = "".join(f"{text.lower()}\n" for text in unique)
    done = subprocess.run([_PROGRAM, "--forward", _TABLES], input=lines, capture_output=True, encoding="utf-8")
    cells = done.stdout.replace(" ", chr(_BLANK)).splitlines()
    if done.returncode or len(cells) != len(unique) or any(ord(cell) not in _TO_ASCII for cell in "".join(cells)):
        cause = " ".join(done.stderr.split()) or "it gave no six-dot braille"
        raise KitError(f"{_PROGRAM} failed: {cause}. Reinstall {PACKAGE} and liblouis-data.")
    return dict(zip(unique, cells, strict=True))


def dots_of(cell: str) -> list[tuple[int, int]]:
    """The column and row of each raised dot."""
    return [divmod(bit, 3) for bit in range(6) if (ord(cell) - _BLANK) >> bit & 1]


def brf(groups: Iterable[Sequence[str]]) -> bytes:
    """Labels with room to cut between them. Each group starts a page, so that it can be embossed alone."""
    pages = []
    for labels in groups:
        lines: list[str] = []
        for label in (cells.translate(_TO_ASCII) for cells in labels):
            if lines and len(lines[-1] + _LABEL_GAP + label) <= LINE_CELLS:
                lines[-1] += _LABEL_GAP + label
            else:
                lines.append(label)
        step = PAGE_LINES // 2
        pages += ["\r\n\r\n".join(lines[start : start + step]) + "\r\n\f" for start in range(0, len(lines), step)]
    return "".join(pages).encode("ascii")
