"""Finding damage in the history, and keeping all that can still be read."""

import itertools
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from tablekit.storage import export
from tablekit.storage.database import connect

_Rows = Iterable[tuple[Any, ...]]
_NUMBER, _NULL = (int, float), type(None)
# What each cell of a row may be. No two tables have as many, which tells whose a stray row is.
_CELLS: dict[str, tuple[type | tuple[type, ...], ...]] = {
    "matches": (int, str, str, str, int, _NUMBER, int),
    "moves": (int, int, _NUMBER, str),
    "results": (int, int, str, str, (int, _NULL), (int, _NULL), (int, _NULL), str),
}
_PAGE_BYTES = 4096
_READ_AS_ROOT = (
    "PRAGMA writable_schema = ON; UPDATE sqlite_schema SET rootpage = {page}; PRAGMA writable_schema = RESET"
)


def is_damage(error: sqlite3.Error) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or "Could not decode" in str(error)


def is_sound(database: sqlite3.Connection) -> bool:
    """SQLite checks its pages, but not what a row holds."""
    if database.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
        return False
    return all(line for (line,) in database.execute(f"SELECT {export.checked(export.JSON_LINE)} FROM results"))


def is_emptied(path: Path) -> bool:
    """SQLite would take a file of no bytes for a new one."""
    return path.is_file() and not path.stat().st_size


def has_matches(database: sqlite3.Connection) -> bool:
    return database.execute("SELECT 1 FROM matches LIMIT 1").fetchone() is not None


def daily_copy_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.daily")


def set_aside(path: Path) -> Path:
    """Renames a damaged database and its logs, never over an earlier one. Returns its new path."""
    names = (path.with_name(f"{path.stem}-damaged-{count}{path.suffix}") for count in itertools.count(1))
    aside = next(name for name in names if not name.exists())
    for ending in ("-wal", "-shm", ""):
        if (part := Path(f"{path}{ending}")).exists():
            part.rename(f"{aside}{ending}")
    return aside


def refill(path: Path) -> None:
    """Fills a new history from the last damaged one, and then from the daily copy.

    It is one transaction, so a power cut leaves the history empty, and the next start does it again.
    """
    damaged = max(unseen_damage(path), key=lambda aside: (len(aside.name), aside.name), default=None)
    with closing(connect(path)) as target, target:
        if damaged:
            _insert(target, _readable(damaged))
            _insert(target, _recovered(damaged))
        latest = target.execute("SELECT max(id) FROM matches WHERE is_open").fetchone()[0]
        _insert(target, _readable(daily_copy_of(path)))
        # A new match must not take the number of one whose own row was lost.
        target.execute("""INSERT OR IGNORE INTO matches (id, game, began_at, settings, seed, is_open)
                          SELECT match, game, ended_at, '{}', 0, 0 FROM results""")
        target.execute("DELETE FROM moves WHERE match NOT IN (SELECT id FROM matches)")
        target.execute(f"DELETE FROM results WHERE NOT ({export.IS_SOUND})")
        # Only the last match can be resumed, and only if no move is missing from it.
        target.execute(
            """UPDATE matches SET is_open = 0 WHERE is_open AND (id IS NOT ? OR id < (SELECT max(id) FROM matches)
               OR (SELECT count(*) != max(place) + 1 FROM moves WHERE match = id))""",
            (latest,),
        )


def unseen_damage(path: Path) -> list[Path]:
    """The damaged databases that staff have not yet dismissed."""
    found = path.parent.glob(f"{path.stem}-damaged-*{path.suffix}")
    return sorted(aside for aside in found if not aside.with_suffix(".seen").exists())


def mark_seen(path: Path) -> None:
    with suppress(OSError):
        for aside in unseen_damage(path):
            aside.with_suffix(".seen").touch()


def _insert(target: sqlite3.Connection, rows: _Rows) -> None:
    for row, (table, kinds) in ((row, pair) for row in rows for pair in _CELLS.items() if len(row) == len(pair[1])):
        is_garbled = any("\ufffd" in cell or "\0" in cell for cell in row if isinstance(cell, str))
        if all(map(isinstance, row, kinds)) and not is_garbled:
            target.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", row)


def readable_rows(path: Path, table: str) -> Iterator[tuple[Any, ...]]:
    with suppress(sqlite3.Error), closing(_opened(path)) as source:
        yield from _from_both_ends(source, table)


def _readable(path: Path) -> Iterator[tuple[Any, ...]]:
    return (row for table in _CELLS for row in readable_rows(path, table))


def _recovered(path: Path) -> Iterator[tuple[Any, ...]]:
    """Finds the pages that nothing leads to any more, by having SQLite read each as the root of a table.

    SQLite's `.recover` command would do, but Debian 12 builds it without the part that it needs.
    """
    data = path.read_bytes()
    with suppress(sqlite3.Error), closing(_opened(path)) as source:
        data = source.serialize()
    count = len(data) // _PAGE_BYTES
    for table, kinds in _CELLS.items():
        cells = ", ".join(f"cell{place}" for place in range(1, len(kinds)))
        shape = f"(id, {cells}, PRIMARY KEY (id, cell1)) WITHOUT ROWID"
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as found:
            found.execute(f"CREATE TABLE page {f'(id INTEGER PRIMARY KEY, {cells})' if table == 'matches' else shape}")
            first = found.serialize()[:_PAGE_BYTES]
            found.deserialize(first[:28] + count.to_bytes(4) + first[32:] + data[_PAGE_BYTES : count * _PAGE_BYTES])
            found.text_factory = _text
            for page in range(2, count + 1):
                with suppress(sqlite3.Error):
                    found.executescript(_READ_AS_ROOT.format(page=page))
                    yield from _from_both_ends(found, "page")


def _opened(path: Path) -> sqlite3.Connection:
    """With its write-ahead log."""
    source = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
    source.text_factory = _text
    source.execute("PRAGMA writable_schema = ON")  # or else a file that is cut short is refused whole
    return source


def _from_both_ends(source: sqlite3.Connection, table: str) -> Iterator[tuple[Any, ...]]:
    """Reading stops at a bad page."""
    for order in ("ASC", "DESC"):
        query, count = f"SELECT * FROM {table} ORDER BY 1 {order}", 0
        with suppress(sqlite3.Error):
            for row in source.execute(query):
                count += 1
                yield row
            return
        # Python reads one row ahead, and so drops the last before a bad page.
        with suppress(sqlite3.Error):
            yield from source.execute(f"{query} LIMIT 1 OFFSET {count}")


def _text(data: bytes) -> str:
    return data.decode(errors="replace")
