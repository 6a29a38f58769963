"""The presses of a recording: a CSV with the columns seconds, button and, if wanted, held_s, player and choice."""

import csv
import io
import re
import unicodedata
from pathlib import Path

from tablekit.errors import BadInputError
from tablekit.storage import spreadsheets
from tablekit.storage.files import read_bytes
from tablekit.storage.text import decode
from tablekit.ui.buttons import DIGITS, HOLD_S, HOLDABLE, UNDO, Button, Chosen, Digit, Input, Press

MOST_BYTES = 5_000_000
HEADER = "seconds,button,held_s,player,choice\n"
_COLUMNS = {
    "seconds": ("seconds", "second", "time", "t"),
    "button": ("button",),
    "held_s": ("helds", "held"),
    "player": ("player",),
    "choice": ("choice",),
}
_REQUIRED = ("seconds", "button")
_SECONDS = re.compile(r"\+?(?:([0-9]{1,4}):)?([0-9]{1,9}[.,]?[0-9]*|[.,][0-9]+)(e[-+]?[0-9]{1,2})? ?s?")
# A thousands mark is accepted only with decimals, where it cannot be the decimal mark.
_THOUSANDS = re.compile(r"\A([1-9][0-9]?)([,. '])(?=[0-9]{3}(?!\2)[.,][0-9])")
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9][0-9]?,[0-9]{3}")
_DECIMAL_COMMA = re.compile(r"[0-9]*,[0-9]{1,2}|(0|[0-9]{3}),[0-9]{3}")


def read_presses(path: Path) -> list[tuple[float, Input]]:
    """Each press with the time at which it takes effect, in order."""
    presses: list[tuple[float, Input]] = []
    found = _records(decode(read_bytes(path, MOST_BYTES), str(path)), str(path))
    has_decimal_commas = any(_DECIMAL_COMMA.fullmatch(cell) for record in found.values() for cell in record.values())
    for line, record in found.items():
        where = f"{path}, line {line}"
        cells = {key: unicodedata.normalize("NFKC", record.get(key, "")).lower() for key in _COLUMNS}
        if cells["button"] not in (*Button, *DIGITS):
            name = record.get("button", "")
            known = "The buttons are a, b, hourglass and back, and the digits 0 to 9."
            raise BadInputError(f'{where}: there is no button "{name}". {known}')
        if cells["player"] and not re.fullmatch(r"[1-9][0-9]?", cells["player"]):
            raise BadInputError(f'{where}: "{cells["player"]}" is not a player\'s number.')
        if not has_decimal_commas and _THOUSANDS_OR_DECIMALS.fullmatch(typed := cells["seconds"]):
            either = f"{typed.replace(',', '')} or {typed.replace(',', '.')}"
            raise BadInputError(f'{where}: "{typed}" could be {either} seconds. Write it as one of those.')
        at_s = _seconds(cells["seconds"], where)
        if choice := record.get("choice", ""):
            menu, _, label = (part.strip() for part in choice.partition(":"))
            presses.append((at_s, Chosen(menu, label or None)))
            continue
        if cells["button"] in DIGITS:
            presses.append((at_s, Digit(cells["button"])))
            continue
        button = Button(cells["button"])
        held_s = _seconds(cells["held_s"], where) if cells["held_s"] else 0
        held_s = min(held_s, HOLD_S) if button in HOLDABLE else 0
        presses.append((at_s + held_s, Press(button, held_s >= HOLD_S, int(cells["player"] or 0) or None)))
    return sorted(presses, key=lambda timed: timed[0])


def press_line(at_s: float, press: Input) -> str:
    """For a press that took effect at `at_s`."""
    if isinstance(press, Chosen):
        button, line = Button.A if press.label and press.menu != UNDO else Button.BACK, io.StringIO()
        # The menu comes first, so a spreadsheet never takes a label for a formula.
        choice = f"{press.menu}: {press.label}" if press.label else press.menu
        csv.writer(line, lineterminator="\n").writerow([f"{max(0, at_s):.2f}", button, "", "", choice])
        return line.getvalue()
    if isinstance(press, Digit):
        return f"{max(0, at_s):.2f},{press.text},,,\n"
    held = f"{HOLD_S:g}" if press.held else ""
    return f"{max(0, at_s - press.held * HOLD_S):.2f},{press.button},{held},{press.player or ''},\n"


def _records(text: str, name: str) -> dict[int, dict[str, str]]:
    """The cells of each line, by column. With no header, the columns are in the kit's own order."""
    text = spreadsheets.without_frame(text)
    delimiter = "," if text.startswith("seconds,button,") else spreadsheets.delimiter_of(text, name)
    if not (rows := [row for row in spreadsheets.text_rows(text, delimiter, name) if not _is_comment(row)]):
        raise BadInputError(f"{name} is empty.")
    for place, header in enumerate(rows[: spreadsheets.HEADER_WITHIN_ROWS]):
        if (places := spreadsheets.columns_named(header, _COLUMNS, name)).keys() >= {*_REQUIRED}:
            body = (row for row in rows[place + 1 :] if row.cells != header.cells)
            return {row.line: spreadsheets.cells_of(row, places, len(header.cells), name) for row in body}
    if (named := spreadsheets.columns_named(rows[0], _COLUMNS, name)) or len(rows[0].cells) < len(_REQUIRED):
        lacking = ", ".join(f'"{key}"' for key in _REQUIRED if key not in named)
        raise BadInputError(f"{name}, line {rows[0].line}: the first line must name the columns, and lacks {lacking}.")
    places = {key: place for place, key in enumerate(_COLUMNS)}
    return {row.line: spreadsheets.cells_of(row, places, len(places), name) for row in rows}


def _is_comment(row: spreadsheets.Row) -> bool:
    return len(row.cells) == 1 and row.cells[0].startswith("#")


def _seconds(text: str, where: str) -> float:
    match = _SECONDS.fullmatch(_THOUSANDS.sub(r"\1", text))
    if not match:
        raise BadInputError(f'{where}: "{text}" is not a time in seconds, such as 4.5.')
    minutes, seconds, exponent = match.groups()
    return 60 * int(minutes or 0) + float(seconds.replace(",", ".") + (exponent or ""))
