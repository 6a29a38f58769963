"""Workbooks (.xlsx, .ods and .xls), with each cell as it is shown.

They are read in a process of their own, since a small file can unpack to more than the kit's memory.
"""

import io
import json
import subprocess
import sys
import zipfile
from collections.abc import Iterable, Iterator
from itertools import islice
from xml.etree import ElementTree

from tablekit.errors import BadInputError
from tablekit.storage.spreadsheets import Row, row_of
from tablekit.topics.cell_formats import as_shown
from tablekit.ui.message import msg

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MOST_MEMORY_BYTES, _MOST_S, _MOST_COLUMNS = 120_000_000, 30, 64
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_Sheets = Iterator[tuple[str, Iterable[list[str]]]]


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def sheets_of(data: bytes, name: str, most_rows: int) -> dict[str, list[Row]]:
    """Each sheet that holds anything, by its name."""
    command = [sys.executable, "-P", "-m", __name__, str(most_rows)]
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=_MOST_S, check=True)
    except subprocess.SubprocessError:
        raise BadInputError(
            msg("{name} cannot be read as a workbook: it is damaged, locked or too large. Export it as CSV.", name=name)
        ) from None
    sheets = json.loads(done.stdout).items()
    return {title: [Row(line, tuple(cells), width) for line, cells, width in rows] for title, rows in sheets if rows}


def _xlsx(data: bytes) -> _Sheets:
    sys.modules["numpy"] = None  # type: ignore[assignment]  # openpyxl would load it, past the limit on memory
    from openpyxl import load_workbook

    for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        sheet.reset_dimensions()  # some programs state them wrongly
        yield (
            sheet.title,
            ([as_shown(cell.value, cell.number_format) for cell in row[:_MOST_COLUMNS]] for row in sheet.iter_rows()),
        )


def _xls(data: bytes) -> _Sheets:
    import xlrd

    book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=sys.stderr)

    def shown(cell: xlrd.sheet.Cell) -> str:
        value = xlrd.xldate_as_datetime(cell.value, book.datemode) if cell.ctype == xlrd.XL_CELL_DATE else cell.value
        value = bool(value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else value
        return as_shown(value, book.format_map[book.xf_list[cell.xf_index].format_key].format_str)

    return ((sheet.name, (list(map(shown, row)) for row in sheet.get_rows())) for sheet in book.sheets())


def _ods(content: ElementTree.Element) -> _Sheets:
    """This format keeps the text that each cell shows."""

    def cells(row: ElementTree.Element) -> Iterator[str]:
        for cell in row:
            text = " ".join("".join(line.itertext()) for line in cell.iterfind("{*}p"))
            yield from [text] * min(_MOST_COLUMNS, int(cell.get(f"{_TABLE}number-columns-repeated", 1)))

    for space in content.iterfind(".//{*}p//*"):
        space.text = space.text or " " * space.tag.endswith(("}s", "}tab", "}line-break"))
    for table in content.iter(f"{_TABLE}table"):
        yield (
            table.get(f"{_TABLE}name", ""),
            (list(islice(cells(row), _MOST_COLUMNS)) for row in table.iter(f"{_TABLE}table-row")),
        )


def _sheets(data: bytes) -> _Sheets:
    if data.startswith(_OLD_EXCEL):
        return _xls(data)
    archive = zipfile.ZipFile(io.BytesIO(data))
    return (
        _ods(ElementTree.parse(archive.open("content.xml")).getroot())
        if "content.xml" in archive.namelist()
        else _xlsx(data)
    )


def _print_sheets(most_rows: int) -> None:
    # Windows has no such limits, and macOS refuses one this low.
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY_BYTES, _MOST_MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    sheets = {}
    for title, cells in _sheets(sys.stdin.buffer.read()):
        rows = filter(None, (row_of(line, each) for line, each in enumerate(cells, start=1)))
        sheets[title] = [(row.line, row.cells, _MOST_COLUMNS) for row in islice(rows, most_rows)]
    print(json.dumps(sheets))


if __name__ == "__main__":
    _print_sheets(int(sys.argv[1]))
