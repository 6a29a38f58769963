"""Rows of cells from text, as spreadsheets save it and people type it."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tablekit.errors import BadInputError
from tablekit.ui.message import Words, msg

HEADER_WITHIN_ROWS = 20
WHOLE_LINES = "\x1f"  # a delimiter that no text holds
_DELIMITERS = [",", ";", "\t", "|"]
_SAMPLE_LINES, _SAMPLE_LETTERS = 40, 4000
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\u00ad"))


@dataclass(frozen=True)
class Row:
    """One row of a table, with no empty cell at its end."""

    line: int
    cells: tuple[str, ...]
    width: int  # with those empty cells

    @property
    def is_comment(self) -> bool:
        """A title such as #1 hits is none."""
        return len(self.cells) == 1 and bool(re.match(r"#(?!\d)", self.cells[0]))


def row_of(line: int, raw: Sequence[str]) -> Row | None:
    """An empty row gives None."""
    cells = [" ".join(cell.translate(_INVISIBLE).split()) for cell in raw]
    while cells and not cells[-1]:
        cells.pop()
    return Row(line, tuple(cells), len(raw)) if cells else None


def without_frame(text: str) -> str:
    """Drops Excel's `sep=` line and the outer bars of a Markdown table, and keeps the lines' numbers."""
    return re.sub(r"(?m)^ *\|(.*)\| *$", r"\1", re.sub(r'\A"?sep=.?"?[^\n]*', "", text))


def _sample_of(text: str) -> str:
    """Its first lines, without the comments. If all start with #, as "#1 hits" does, they may be no comments."""
    lines = [line for line in text.lstrip()[:_SAMPLE_LETTERS].split("\n") if line.strip()]
    return "\n".join(([line for line in lines if line[0] != "#"] or lines)[:_SAMPLE_LINES])


def delimiter_of(text: str, name: str) -> str:
    """The one that most of the first lines hold, outside quotation marks. Nobody types a tab or a bar inside a cell."""
    lines = re.sub(r'(?<![^\n,;\t| ])"[^"]*"', "quoted", _sample_of(text)).split("\n")
    holding = {mark: [line.count(mark) for line in lines if mark in line] for mark in _DELIMITERS}
    fits = {mark: (len(counts), mark in "\t|", -len(set(counts))) for mark, counts in holding.items() if counts}
    best = [mark for mark, fit in fits.items() if fit == max(fits.values())]
    if len(best) < 2:
        return best[0] if best else WHOLE_LINES
    raise BadInputError(
        msg("In {name} it is not clear what separates the columns. Add a first line that names them.", name=name)
    )


def text_rows(text: str, delimiter: str, name: str) -> Iterator[Row]:
    """Reads no further than it is asked to, so that a huge file can be refused early."""
    after_quote, typed = re.compile(rf'" +(?=[{re.escape(delimiter)}\n]|\Z)'), ""

    def lines() -> Iterator[str]:
        nonlocal typed
        for found in re.finditer(r".*\n|.+", text):
            yield (typed := after_quote.sub('"', found[0]))

    # Strict, so that a quote left open is an error and does not swallow the lines after it.
    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            raw = next(reader)
        except StopIteration:
            return
        except csv.Error:
            if len(typed) > csv.field_size_limit():
                raise line_fault(name, line, msg("this line is far too long.")) from None
            if reader.line_num > line or typed.count('"') % 2:
                raise line_fault(name, line, msg('a quotation mark (") is not closed.')) from None
            # The marks are part of the text, as in: "Dad" jokes
            raw = [re.sub(r'^\s*"([^"]*)"\s*$', r"\1", cell) for cell in typed.split(delimiter)]
        if any(raw) and (row := row_of(line, raw)):
            yield row


def columns_named(row: Row, names: Mapping[str, Sequence[str]], file_name: str) -> dict[str, int]:
    """The place of each column that a header names. `names` gives the headings of each, the best first."""
    headings, places = [plain(cell) for cell in row.cells], {}
    for key, aliases in names.items():
        if best := next((alias for alias in aliases if alias in headings), None):
            if headings.count(best) > 1:
                raise line_fault(file_name, row.line, msg('there are two columns called "{key}".', key=key))
            places[key] = headings.index(best)
    return places


def cells_of(row: Row, places: Mapping[str, int], width: int, name: str) -> dict[str, str]:
    if len(row.cells) > width:
        cause = msg(
            "there are {cells} cells for {columns} columns. Put quotation marks round a cell that holds a comma.",
            cells=len(row.cells),
            columns=width,
        )
        raise line_fault(name, row.line, cause)
    return {key: row.cells[place] if place < len(row.cells) else "" for key, place in places.items()}


def line_fault(name: str, line: int, cause: Words) -> BadInputError:
    return BadInputError(msg("{name}, line {line}: {cause}", name=name, line=line, cause=cause))


def plain(heading: str) -> str:
    return re.sub(r"\(.*\)|[\W_]", "", unicodedata.normalize("NFKC", heading).casefold())
