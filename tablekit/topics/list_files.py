"""A list's file as rows of cells: text, JSON or a workbook. It knows nothing of topics."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import chardet

from tablekit.errors import BadInputError
from tablekit.storage import spreadsheets
from tablekit.storage.spreadsheets import WHOLE_LINES, Row, line_fault, row_of
from tablekit.storage.text import decode_as
from tablekit.topics import workbooks
from tablekit.ui.message import listed, msg

MOST_TOPICS = 20_000
_MOST_ROWS = 2 * MOST_TOPICS  # the rest may be comments
_SURE, _CLEARLY_BEST = 0.1, 3  # chardet's confidence, and its ratio to that of the next reading
_USUAL_ENCODINGS, _MOST_OFFERED = ("cp1252", "cp932"), 4  # what Excel saves in, in the kit's two languages


@dataclass(frozen=True)
class Sheet:
    """A table. One that came from text also has its `lines`, whole."""

    rows: list[Row]
    title: str = ""
    lines: list[Row] | None = None
    has_header: bool = False  # its format says so


class UnclearEncodingError(BadInputError):
    """`readings` gives a sample of the text in each likely encoding."""

    def __init__(self, name: str, readings: dict[str, str]) -> None:
        likely = listed(*(f"{encoding} (“{sample}”)" for encoding, sample in readings.items()))
        words = msg(
            "The encoding of {name} is not clear. Name it with --encoding. These are likely: {likely}.",
            name=name,
            likely=likely,
        )
        super().__init__(words)
        self.readings = readings


def sheets_in(data: bytes, name: str, encoding: str | None) -> list[Sheet]:
    if workbooks.is_workbook(data):
        return [Sheet(rows, title) for title, rows in workbooks.sheets_of(data, name, _MOST_ROWS).items()]
    if data.lstrip().startswith(b"{\\rtf"):
        raise BadInputError(msg("{name} is rich text (RTF). Save it as plain text, or paste its topics.", name=name))
    text = decode_as(data, name, encoding or _encoding_of(data, name))
    if not text.strip():
        raise BadInputError(msg("{name} is empty.", name=name))
    if re.match(r'\s*(\[\s*[\[\]{"]|\{\s*["}])', text):
        return _json_sheets(text, name)
    # Counting lines is much quicker than reading them.
    if any(islice(re.finditer(r"\S.*", text), _MOST_ROWS, None)):
        raise too_many(name)
    is_ruled = bool(re.search(r"(?m)\A\s*.+\n[ |:]*-+[ :]*\|[-| :]*$", text))
    text = re.sub(r"(?m)^[ |:]*-[-| :]*$", "", spreadsheets.without_frame(text))
    delimiter = "," if text.startswith("topic,low,high\n") else spreadsheets.delimiter_of(text, name)
    lines = [row for place, line in enumerate(text.split("\n"), 1) if (row := row_of(place, [line]))]
    is_prose = delimiter in ",;" and not re.search(rf'{delimiter}(?! )|"{delimiter}|(?m:^")', text)
    if is_prose and 2 * sum(delimiter in row.cells[0] for row in lines) <= len(lines):
        delimiter = WHOLE_LINES  # a few commas, each with its space, are punctuation
    return [Sheet(list(spreadsheets.text_rows(text, delimiter, name)), lines=lines, has_header=is_ruled)]


def too_many(name: str) -> BadInputError:
    return BadInputError(msg("{name} holds too many topics: the limit is {most}.", name=name, most=MOST_TOPICS))


def _encoding_of(data: bytes, name: str) -> str:
    first_odd = next((found.start() for found in re.finditer(rb"[\x80-\xff]", data)), 0)
    best, *others = chardet.detect_all(data, ignore_threshold=True, max_bytes=first_odd + 200_000)
    if not (others and best["encoding"]):
        return best["encoding"] or "utf-8"
    readings: dict[str, tuple[str, float]] = {}
    usual = ((encoding, 0.0) for encoding in _USUAL_ENCODINGS)
    for encoding, confidence in (*((each["encoding"], each["confidence"]) for each in (best, *others[:8])), *usual):
        with suppress(UnicodeDecodeError):
            text = data.decode(encoding or "utf-8")
            if not re.search(r"[\x80-\x9f]", text):
                readings.setdefault(text, (str(encoding).lower(), confidence))
    confidences = [confidence for _, confidence in readings.values()] + [0, 0]
    if confidences[0] >= max(_SURE, _CLEARLY_BEST * confidences[1]) or not readings:
        return best["encoding"]
    ranked = sorted(readings, key=lambda text: text not in {data.decode(each, "replace") for each in _USUAL_ENCODINGS})
    raise UnclearEncodingError(name, {readings[text][0]: _sample(text) for text in ranked[:_MOST_OFFERED]})


def _sample(text: str) -> str:
    lines = (line for line in text.splitlines() if not line.isascii())
    return " / ".join("".join(filter(str.isprintable, line))[:40] for line in islice(lines, 2))


def _json_sheets(text: str, name: str) -> list[Sheet]:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise line_fault(name, error.lineno, msg("this is not valid JSON ({cause}).", cause=error.msg)) from None
    except (RecursionError, ValueError):
        document = []
    lists = {"": document} if isinstance(document, list) else document
    lists = {title: items for title, items in lists.items() if isinstance(items, list) and items}
    if sum(map(len, lists.values())) > MOST_TOPICS:
        raise too_many(name)
    return [sheet for title, items in lists.items() if (sheet := _json_sheet(title, items)).rows]


def _json_sheet(title: str, items: list[object]) -> Sheet:
    """An item's place in its list stands for a line's number."""
    records = [dict(_cells(item)) for item in items]
    keys, has_header = list({key: None for record in records for key in record})[:64], isinstance(items[0], dict)
    table = [keys, *([record.get(key, "") for key in keys] for record in records)]
    rows = (row_of(place, cells) for place, cells in enumerate(table) if place or has_header)
    return Sheet(list(filter(None, rows)), title, has_header=has_header)


def _cells(item: object, key: str = "", depth: int = 3) -> Iterator[tuple[str, str]]:
    if depth and isinstance(item, dict | list):
        for inner, value in item.items() if isinstance(item, dict) else enumerate(item, 1):
            yield from _cells(value, f"{key}.{inner}".lstrip("."), depth - 1)
    else:
        yield key or "1", "" if item is None else str(item).encode(errors="replace").decode()
