"""Reading a list of topics, and writing one as the kit stores it."""

import csv
import io
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass

from tablekit.engine.topic import Topic
from tablekit.errors import BadInputError
from tablekit.storage.spreadsheets import Row, cells_of, line_fault
from tablekit.topics.columns import (
    MARKED_ENDS,
    Columns,
    UnclearColumnsError,
    chosen_columns,
    clear_columns,
    translated_columns,
)
from tablekit.topics.list_files import MOST_TOPICS, Sheet, sheets_in, too_many
from tablekit.ui.message import Words, listed, msg

MOST_BYTES = 5_000_000
MOST_LETTERS = {"topic": 200, "low": 100, "high": 100}
_LIST_MARK = re.compile(r"\A(?:\d{1,5}[.)．](?!\d)|[-*+] |[・•●])\s*")
_BETWEEN_ENDS = re.compile(r" +(?:[-–—/]|to|vs\.?) +|\s*(?:<?[-=]+>|[~〜～／⇔↔→])\s*")
_MOST_NAMED = 5


@dataclass(frozen=True)
class Reading:
    """What its owner has said of a list. The rest must be clear from the file."""

    encoding: str | None = None
    columns: tuple[str, ...] = ()
    has_header: bool | None = None


@dataclass(frozen=True)
class TopicList:
    """`notes` name all that was left out."""

    topics: tuple[Topic, ...]
    notes: tuple[Words, ...] = ()


def parse_list(data: bytes, name: str, reading: Reading | None = None) -> TopicList:
    """Raises BadInputError, which may be an UnclearEncodingError or an UnclearColumnsError."""
    reading = reading or Reading()
    sheets = [sheet for sheet in sheets_in(data, name, reading.encoding) if sheet.rows]
    if reading.columns:
        found = [chosen_columns(sheet, reading.columns, reading.has_header) for sheet in sheets]
    else:
        # Among several sheets, one column with no heading may be anything.
        found = [each if each and (each.header or len(sheets) == 1) else None for each in map(clear_columns, sheets)]
    if sheets and not any(found):
        raise UnclearColumnsError(name, max(sheets, key=lambda sheet: len(sheet.rows)))
    return topics_in(list(zip(sheets, found, strict=True)), name)


def topics_in(sheets: list[tuple[Sheet, Columns | None]], name: str) -> TopicList:
    topics: list[Topic] = []
    lines: list[str] = []
    headings: list[str] = []
    for sheet, columns in sheets:
        if columns:
            header, rows = columns.header, sheet.lines if columns.is_whole_line and sheet.lines else sheet.rows
            skipped = {row for row in rows if row.is_comment or (header and row.line < header.line)}
            body = (row for row in rows if row not in skipped and not (header and row.cells == header.cells))
            others = translated_columns(columns)
            topics += (_in_languages(row, columns, others, name) for row in body)
            lines += (row.cells[0] for row in rows if row in skipped)
            used = [place for each in (columns, *others.values()) for place in (each.topic, each.low, each.high)]
            headings += (
                cell for place, cell in enumerate(header.cells if header else ()) if cell and place not in used
            )
    if not topics:
        raise BadInputError(msg("{name} holds no topics.", name=name))
    if len(topics) > MOST_TOPICS:
        raise too_many(name)
    titles = [sheet.title for sheet, columns in sheets if not columns]
    notes = (
        titles
        and msg("These sheets have no header that names topics, and are left out: {names}.", names=_some(titles)),
        headings and msg("These columns are left out: {names}.", names=_some(headings)),
        lines and msg("These lines are taken for titles or comments, and are left out: {names}.", names=_some(lines)),
    )
    return TopicList(tuple(topics), tuple(note for note in notes if not isinstance(note, list)))


def as_csv(topics: Sequence[Topic], is_for_a_spreadsheet: bool = False) -> bytes:
    """A spreadsheet would run a cell that starts like a formula. The mark that stops that is dropped on reading."""
    sheet, guard = io.StringIO(), "'" * is_for_a_spreadsheet
    codes = sorted({code for topic in topics for code in topic.translations})
    cells = (
        (each.title, each.low, each.high, *(cell for code in codes for cell in each.translations.get(code, [""] * 3)))
        for each in topics
    )
    rows = ([re.sub(r"\A(?=[-=+@])", guard, str(cell)) for cell in row] for row in cells)
    header = [*MOST_LETTERS, *(f"{key}_{code}" for code in codes for key in MOST_LETTERS)]
    csv.writer(sheet, lineterminator="\n").writerows([header, *rows])
    # Excel takes a CSV for UTF-8 only if it has this mark.
    return sheet.getvalue().encode("utf-8-sig")


def _in_languages(row: Row, columns: Columns, others: Mapping[str, Columns], name: str) -> Topic:
    """A topic whose translation is left empty is shown as it is."""
    own = _topic(row, columns, name)
    given = {code: each for code, each in others.items() if any(row.cells[each.topic :][:1])}
    if not given:
        return own
    texts = {code: [*map(str, astuple(_topic(row, each, name)))] for code, each in given.items()}
    return Topic.in_languages([*map(str, astuple(own))], texts)


def _topic(row: Row, columns: Columns, name: str) -> Topic:
    places = dict(zip(MOST_LETTERS, (columns.topic, columns.low, columns.high), strict=True))
    width = columns.header.width if columns.header else row.width
    cells = cells_of(row, {key: place for key, place in places.items() if place is not None}, width, name)
    title, low, high = (re.sub(r"\A'(?=[-=+@])", "", cells.get(key, "")) for key in MOST_LETTERS)
    if columns.low is None:
        title = _LIST_MARK.sub("", title) if len(row.cells) == 1 else title
        if (ends := MARKED_ENDS.fullmatch(title[:500])) and ends["topic"]:
            title, low, high = ends["topic"], ends["low"], ends["high"]
    elif columns.low == columns.high and low:
        low, high = _both_ends(low, row, name)
    title = f"{low} – {high}" if columns.topic is None else title
    # A row that stops short of its ends may have been cut off, and so must at least have their commas.
    has_ends = low or high or (columns.low is not None and row.width <= columns.low)
    for (key, most), cell in zip(MOST_LETTERS.items(), (title, low, high), strict=True):
        if (has_ends or key == "topic") and not any(unicodedata.category(letter)[0] in "LNPS" for letter in cell):
            advice = msg("A line needs a topic, and then both ends, or two empty cells.")
            raise line_fault(name, row.line, msg('"{key}" is empty. {advice}', key=key, advice=advice))
        if len(cell) > most:
            cause = msg('"{key}" is too long: the limit is {most} letters.', key=key, most=most)
            raise line_fault(name, row.line, cause)
    return Topic(title, low, high)


def _both_ends(cell: str, row: Row, name: str) -> tuple[str, str]:
    if marked := MARKED_ENDS.fullmatch(cell[:500]):
        return marked["low"], marked["high"]
    for parts in (_BETWEEN_ENDS.split(cell), re.split(r"\s*[-–—/]\s*", cell)):
        if len(parts) == 2:
            return parts[0], parts[1]
    raise line_fault(name, row.line, msg("it is not clear where “{ends}” divides into two ends.", ends=cell[:60]))


def _some(names: list[str]) -> Words:
    more = [msg("{count} more", count=len(names) - _MOST_NAMED)] * (len(names) > _MOST_NAMED)
    return listed(*(f"“{name[:40]}”" for name in names[:_MOST_NAMED]), *more)
