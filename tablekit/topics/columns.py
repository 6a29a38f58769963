"""Which columns of a list hold its topics and their two ends. Where that could be otherwise, it asks."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from tablekit.errors import BadInputError
from tablekit.storage.spreadsheets import HEADER_WITHIN_ROWS, Row, plain
from tablekit.topics.list_files import Sheet
from tablekit.ui.message import listed, msg

WHOLE_LINE = "line"
# As in "Soups (1: thin - 100: thick)", or with no brackets.
MARKED_ENDS = re.compile(
    r"(?P<topic>.*?)\s*(?:[(（【\[]\s*[1１](?:\s*[:：=＝]| )|(?<![\w.])[1１]\s*[:：=＝])\s*(?P<low>.+?)"
    r"[-–—~〜～－,、/／⇔↔→ ]+(?:100|１００)(?:\s*[:：=＝]| )\s*(?P<high>.+?)\s*[)）】\]]?"
)
_WITH_LANGUAGE = re.compile(r"(.+?)(?:[ _-]+|\s*[(\[])(?!id|no)([a-z]{2})[)\]]?", re.IGNORECASE)
_END = "(end|label|text|word|value|meaning|means|の意味|の例|の方|側|値|ラベル)?"
_TOPIC, _LOW, _HIGH, _OTHER = map(
    re.compile,
    (
        "(topic|theme|title|question|prompt|subject|name|text|お題|おだい|題|テーマ|トピック|タイトル|質問|内容)"
        "(s|name|title|text|名|一覧|リスト)?",
        f"(what|labels?)?(low|lowest|lower|min|minimum|left|1|低い?|最低|最小|小(さい)?|下限|左){_END}",
        f"(what|labels?)?(high|highest|upper|max|maximum|right|100|高い?|最高|最大|大(きい)?|上限|右){_END}",
        "(id|no|number|category|genre|tag|note|comment|author|date|番号|カテゴリー?|ジャンル|分類|備考|メモ)s?",
    ),
)


@dataclass(frozen=True)
class Columns:
    """Places are from 0. With no topic, the ends make the title. Both ends may be in one column."""

    topic: int | None
    low: int | None = None
    high: int | None = None
    header: Row | None = None
    is_whole_line: bool = False


class UnclearColumnsError(BadInputError):
    """The list has more than one reading. `likeliest` is only a place to start."""

    def __init__(self, name: str, sheet: Sheet) -> None:
        self.sheet, self.likeliest, first = sheet, likeliest(sheet), first_wide_row(sheet)
        found = self.likeliest
        places = [found.topic] if found.low is None else [found.topic, found.low, found.high]
        numbers = ",".join("" if each is None else str(each + 1) for each in places)
        headings = ",".join("" if each is None else "".join(first.cells[each : each + 1])[:30] for each in places)
        words = msg(
            "The columns of {name} are not clear. Its first row is {cells}. Name them with --columns TOPIC[,LOW,HIGH]: "
            "such as --columns {headings} if that row is a header, or else --columns {numbers}.",
            name=name,
            cells=listed(*(f"“{cell[:30]}”" for cell in first.cells[:8])),
            headings=shlex.quote(headings),
            numbers=WHOLE_LINE if found.is_whole_line else numbers,
        )
        super().__init__(words)


def clear_columns(sheet: Sheet) -> Columns | None:
    """If there is only one way to read it."""
    rows = sheet.rows[:HEADER_WITHIN_ROWS]
    for place, row in enumerate(rows):
        found = _named_by(row)
        is_whole = None not in (found.topic, found.low, found.high)
        # Only a title may stand above a header, or else it is one more topic.
        if is_whole and all(len(above.cells) < len(row.cells) for above in rows[:place]):
            return found
    first = first_wide_row(sheet)
    found, others = (
        _named_by(first),
        [place for place, cell in enumerate(first.cells) if not _OTHER.fullmatch(plain(cell))],
    )
    if all(len(row.cells) == 1 for row in sheet.rows):
        return Columns(0, header=first if found.topic is not None or sheet.has_header else None)
    if sheet.lines and all(MARKED_ENDS.fullmatch(row.cells[0][:500]) for row in sheet.lines if not row.is_comment):
        return Columns(0, is_whole_line=True)
    if others == [found.topic] or (len(first.cells) == 2 and None not in (found.low, found.high)):
        return found
    if len(others) == 2 and found.topic == others[0] and _holds_marked_ends(sheet, first, others[1]):
        return Columns(found.topic, others[1], others[1], first)
    return None


def translated_columns(columns: Columns) -> dict[str, Columns]:
    """By language: `topic_ja`, `low_ja` and `high_ja`, or Japanese headings beside English ones."""
    used, found = (columns.topic, columns.low, columns.high), dict[str, list[int | None]]()
    for place, cell in enumerate(columns.header.cells if columns.header else ()):
        marked = _WITH_LANGUAGE.fullmatch(cell.strip())
        heading, code = (marked[1], marked[2].lower()) if marked else (cell, "" if cell.isascii() else "ja")
        for role, pattern in enumerate((_TOPIC, _LOW, _HIGH)):
            if code and place not in used and pattern.fullmatch(plain(heading)):
                found.setdefault("ja" if code == "jp" else code, [None] * 3)[role] = place
    return {code: _at(places, columns.header) for code, places in found.items() if places[0] is not None}


def chosen_columns(sheet: Sheet, names: Sequence[str], has_header: bool | None = None) -> Columns | None:
    """By heading, or by number from 1. None if the sheet has no such columns."""
    if [*map(plain, names)] == [WHOLE_LINE] and sheet.lines:
        return Columns(0, is_whole_line=True)
    wanted = [plain(name) for name in names]
    numbers = [int(name) - 1 if name.isdecimal() and len(name) < 4 else None for name in wanted]
    width, first = max(len(row.cells) for row in sheet.rows), first_wide_row(sheet)
    if all(number is not None and 0 <= number < width for name, number in zip(wanted, numbers, strict=True) if name):
        known = clear_columns(sheet)
        usual = first if sheet.has_header else known.header if known else None
        return _at(numbers, usual if has_header is None else first if has_header else None)
    for row in sheet.rows[:HEADER_WITHIN_ROWS]:
        headings = [plain(cell) for cell in row.cells]
        places = [
            headings.index(name) if name and headings.count(name) == 1 else number
            for name, number in zip(wanted, numbers, strict=True)
        ]
        if all(place is not None and 0 <= place < width for name, place in zip(wanted, places, strict=True) if name):
            return _at(places, row)
    return None


def likeliest(sheet: Sheet) -> Columns:
    first = first_wide_row(sheet)
    named, body = _named_by(first), [row for row in sheet.rows[:HEADER_WITHIN_ROWS] if row.line > first.line]
    is_numbered = bool(body) and all(row.cells[0].rstrip(".").isdigit() for row in body)
    has_header = sheet.has_header or (is_numbered and not first.cells[0].rstrip(".").isdigit())
    header = first if has_header or (named.topic is not None and len(first.cells) != 3) else None
    if sheet.lines and not header and 2 * sum(row.width == 1 for row in sheet.rows) >= len(sheet.rows):
        return Columns(0, is_whole_line=True)
    start = named.topic if header and named.topic is not None else int(is_numbered)
    match max(len(row.cells) for row in (first, *body)) - start:
        case 1:
            return Columns(start, header=header)
        case 2:
            return (
                Columns(start, start + 1, start + 1, header)
                if named.topic is not None
                else Columns(None, start, start + 1, header)
            )
    return Columns(start, start + 1, start + 2, header)


def first_wide_row(sheet: Sheet) -> Row:
    return next((row for row in sheet.rows[:HEADER_WITHIN_ROWS] if len(row.cells) > 1), None) or next(
        (row for row in sheet.rows if not row.is_comment), sheet.rows[0]
    )


def _named_by(row: Row) -> Columns:
    """A role that two columns might have is given to the one that has the kit's own word, or to neither."""
    headings, places = [plain(cell) for cell in row.cells], []
    for own, pattern in (("topic", _TOPIC), ("low", _LOW), ("high", _HIGH)):
        found = [place for place, heading in enumerate(headings) if pattern.fullmatch(heading)]
        for exact in (headings, [cell.strip().casefold() for cell in row.cells]):
            found = [place for place in found if exact[place] == own] or found
        places.append(found[0] if len(found) == 1 else None)
    return Columns(places[0], places[1], places[2], row)


def _at(places: Sequence[int | None], header: Row | None) -> Columns:
    topic, low, high = (*places, None, None)[:3]
    return Columns(None if topic in (low, high) and low is not None else topic, low, high, header)


def _holds_marked_ends(sheet: Sheet, header: Row, place: int) -> bool:
    cells = (cell for row in sheet.rows if row.line > header.line for cell in row.cells[place : place + 1])
    return all(MARKED_ENDS.fullmatch(cell[:500]) for cell in cells)
