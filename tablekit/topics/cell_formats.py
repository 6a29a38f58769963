"""A value as Excel's number format shows it, such as 100%, $5.00 or 2-Jan."""

import re
from datetime import date, time

_LITERAL = r'"[^"]*"|\\.'
_DATE_PARTS = {"yyyy": "%Y", "yy": "%y", "mmmm": "%B", "mmm": "%b", "mm": "%m", "dddd": "%A", "ddd": "%a", "dd": "%d"}
_DATE_PARTS |= {"hh": "%H", "nn": "%M", "ss": "%S", "am/pm": "%p"}


def as_shown(value: object, number_format: str | None) -> str:
    # Only the first section is used. Colours and padding are dropped, and a currency's sign is kept.
    code = re.sub(r"\[\$([^-\]]*)[^\]]*\]", r'"\1"', (number_format or "").split(";")[0])
    code = re.sub(r"\[[^\]]*\]|[_*].", "", code)
    if isinstance(value, bool) or value is None:
        return "" if value is None else str(value).upper()
    if isinstance(value, date | time):
        minutes = re.sub(r"(?i)(?<=h:)mm|mm(?=:s)", "nn", code)
        return re.sub(
            rf"(?i){_LITERAL}|am/pm|y+|m+|d+|h+|nn|ss", lambda part: _date_part(part[0], value, code), minutes
        )
    if isinstance(value, int | float):
        is_percent = "%" in re.sub(_LITERAL, "", code)
        number = value * 100 if is_percent else value
        shown = re.sub(rf"(?i){_LITERAL}|general|[#0][#0,.]*", lambda part: _number_part(part[0], number), code)
        return f"{value:.15g}" if re.search(r"[?@]|E\+", code) or not code else shown
    return str(value)


def _number_part(part: str, number: float) -> str:
    if part[0] in '"\\':
        return part.strip('"\\')
    whole, _, decimals = part.partition(".")
    if part.isalpha():
        return f"{number:.15g}"
    return f"{number:{',' * (',' in whole)}.{decimals.count('0')}f}".zfill(whole.count("0"))


def _date_part(part: str, value: date | time, code: str) -> str:
    if part[0] in '"\\':
        return part.strip('"\\')
    if len(part) > 1:
        return value.strftime(_DATE_PARTS.get(part.lower(), "%Y"))
    field = "%I" if part in "hH" and "am/pm" in code.lower() else _DATE_PARTS[2 * part.lower()]
    return str(int(value.strftime(field)))
