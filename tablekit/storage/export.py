"""A stored result as a line of JSON or of CSV. SQLite makes the lines, far faster than Python would."""

import re
from collections.abc import Iterable, Iterator

JSON_LINE = """'{"ended_at": "' || ended_at || '", "game": "' || game || '", "players": '
               || coalesce(players, 'null') || iif(result = '{}', '', ', ') || substr(result, 2)"""
IS_SOUND = """typeof(ended_at) = 'text' AND typeof(game) = 'text' AND typeof(players) IN ('integer', 'null')
              AND typeof(result) = 'text' AND json_valid(result) AND result LIKE '{%'"""


def checked(line: str) -> str:
    """NULL for a damaged row."""
    return f"CASE WHEN {IS_SOUND} THEN {line} END"


def _field(path: str) -> str:
    return f"json_extract(result, '$.{path}')"


def _team(team: str) -> dict[str, str]:
    cells = {f"{team}_{name}": _field(f"teams.{team}.{name}") for name in ("row", "outs", "bonus", "score")}
    return cells | {f"{team}_row": f"replace(trim({cells[f'{team}_row']}, '[]'), ',', ' ')"}


_CELLS = {
    **{name: name for name in ("ended_at", "game", "players")},
    "round": _field("round"),
    "success": f"CASE {_field('success')} WHEN 1 THEN 'True' WHEN 0 THEN 'False' END",
    **{name: _field(name) for name in ("winner", "level", "streak")},
    **_team("a"),
    **_team("b"),
    "topic": f"replace(replace({_field('topic')}, char(10), ' '), char(31), ' ')",
}
# This stands between cells until they are quoted, since a cell may hold a comma.
_BETWEEN = "\x1f"
CSV_LINE = f"printf('{_BETWEEN.join('%s' for _ in _CELLS)}', {', '.join(_CELLS.values())})"
# Numbers, and words that need no quotation marks, are most of what the kit writes.
_PLAIN = re.compile(rf"(?:[a-zA-Z0-9][a-zA-Z0-9 :+-]*+|-[0-9]++(?![^{_BETWEEN}\n])|[{_BETWEEN}\n]++)*+")


def csv_chunks(batches: Iterable[str], more_columns: Iterable[str] = ()) -> Iterator[bytes]:
    """Each batch is some lines of `CSV_LINE`."""
    # Excel takes a CSV for UTF-8 only if it has this mark.
    yield (",".join((*_CELLS, *more_columns)) + "\r\n").encode("utf-8-sig")
    for lines in batches:
        safe = lines if _PLAIN.fullmatch(lines) else re.sub(f"[^{_BETWEEN}\n]+", _as_text, lines)
        yield f"{safe}\n".replace(_BETWEEN, ",").replace("\n", "\r\n").encode()


def _as_text(cell: re.Match[str]) -> str:
    """A restored backup may hold any text, and a spreadsheet would run a cell that starts like a formula."""
    if _PLAIN.fullmatch(text := cell[0]):
        return text
    guarded = f"'{text}" if re.match(r"\s*[-=+@]|[\t\r]", text) else text
    return '"' + guarded.replace('"', '""') + '"'
