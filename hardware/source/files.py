"""Each generated file, as it should now be."""

import re
from pathlib import Path

from hardware.source.diagram import wiring_svg
from hardware.source.header import connections, pin_table
from hardware.source.heights import height_table

FOLDER = Path(__file__).parents[1]
_TABLE = re.compile(r"(<!-- made by scripts/hardware -->\n).*?(<!-- end -->)", re.DOTALL)


def generated() -> dict[Path, str]:
    return {
        FOLDER / "figures/wiring.svg": wiring_svg(connections()),
        FOLDER / "wiring.md": _with_table(FOLDER / "wiring.md", pin_table(connections())),
        FOLDER / "camera.md": _with_table(FOLDER / "camera.md", height_table()),
    }


def _with_table(page: Path, rows: list[list[str]]) -> str:
    heading, *body = rows
    table = "".join(f"| {' | '.join(row)} |\n" for row in (heading, ["---"] * len(heading), *body))
    text, count = _TABLE.subn(lambda found: found[1] + table + found[2], page.read_text(encoding="utf-8"))
    if count != 1:
        raise ValueError(f"{page} must have one marked place for its table.")
    return text
