"""Bytes as text, however an editor or a spreadsheet saved them."""

import re
import unicodedata

import chardet

from tablekit.errors import BadInputError
from tablekit.ui.message import msg

# Settings and presses have few words, and the fewer encodings there are to choose from, the surer the choice is.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp932", "cp1252")


def decode(data: bytes, name: str) -> str:
    return decode_as(data, name, stored_encoding(data))


def stored_encoding(data: bytes) -> str:
    # chardet finds no match for Shift JIS with only a few Japanese words.
    found = chardet.detect(data, include_encodings=_ENCODINGS, no_match_encoding="cp932", max_bytes=len(data) + 1)
    return found["encoding"] or "utf-8"


def decode_as(data: bytes, name: str, encoding: str) -> str:
    try:
        text = data.decode(encoding)
    except LookupError:
        raise BadInputError(
            msg("There is no encoding called {name}. Try utf-8, cp1252 or cp932.", name=encoding)
        ) from None
    except ValueError:
        raise BadInputError(
            msg("{name} is cut off, or is not text in {encoding}.", name=name, encoding=encoding)
        ) from None
    text = unicodedata.normalize("NFC", re.sub(r"\r+\n?", "\n", text.replace("\ufeff", "").rstrip("\x1a\0")))
    # Text copied from a chat or a web page may keep its code fence. Its lines are left blank, to keep the numbering.
    text = re.sub(r"(?m)^```\w*$", "", text)
    if re.search(r"[\x00-\x08\x0e-\x1f]", text):
        raise BadInputError(msg("{name} is not a text file.", name=name))
    return text
