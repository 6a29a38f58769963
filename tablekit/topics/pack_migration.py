"""Migrates packs of format 1, which were kept as their owners saved them, to format 2: the kit's own UTF-8 CSV."""

import re
from contextlib import suppress
from pathlib import Path

from tablekit.engine.topic import Topic
from tablekit.errors import BadInputError
from tablekit.storage.files import Home, read_bytes, write_safely
from tablekit.storage.text import stored_encoding
from tablekit.topics.columns import clear_columns, likeliest
from tablekit.topics.list_files import sheets_in
from tablekit.topics.lists import MOST_BYTES, as_csv, topics_in

FORMAT = 2
# Format 1 knew Shift JIS from a few Japanese words, which chardet may take for a Western encoding.
# A Western letter and the one after it can read as one kanji, but that kanji then stands inside a Western word.
_JAPANESE = re.compile(r"[ぁ-ヿ]{2}|[ｦ-ﾟ]{3}|(?<![A-Za-z0-9])[ぁ-ヿ一-鿿](?![A-Za-z])")


def is_migrated(home: Home) -> bool:
    return (home.packs / ".format").exists()


def migrate(home: Home, paths: list[Path]) -> None:
    """Each file is kept as it was, in `before-migration`. Raises BadInputError if one cannot be written."""
    for path in (*paths, *map(home.last_good, paths)):
        try:
            new = as_csv(parse_format_1(old := read_bytes(path, MOST_BYTES), path.name))
        except BadInputError:
            continue  # it is broken, and is named when it is read
        if new != old:
            write_safely(home.folder / "before-migration" / path.relative_to(home.folder), old)
            write_safely(path, new)
    write_safely(home.packs / ".format", f"{FORMAT}\n".encode())


def parse_format_1(data: bytes, name: str) -> tuple[Topic, ...]:
    """Nobody is there to ask, so it takes the likeliest reading, as the releases that stored it did."""
    encoding = stored_encoding(data)
    with suppress(UnicodeDecodeError):
        encoding = "cp932" if encoding.lower().endswith("1252") and _JAPANESE.search(data.decode("cp932")) else encoding
    sheets = (sheet for sheet in sheets_in(data, name, encoding) if sheet.rows)
    return topics_in([(sheet, clear_columns(sheet) or likeliest(sheet)) for sheet in sheets], name).topics
