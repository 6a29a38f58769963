import threading
from collections.abc import Sequence
from pathlib import Path

from tablekit.engine.topic import Topic
from tablekit.errors import RefusedError
from tablekit.storage.files import Home, read_bytes
from tablekit.storage.moving import move_aside
from tablekit.topics import packs
from tablekit.topics.columns import WHOLE_LINE, UnclearColumnsError, first_wide_row
from tablekit.topics.list_files import UnclearEncodingError
from tablekit.topics.lists import MOST_BYTES, Reading, as_csv, parse_list
from tablekit.topics.pack_migration import parse_format_1
from tablekit.ui.message import msg
from tablekit.web.backend import Answers, NewPack, Pack, UnclearList

_ROWS_SHOWN, _COLUMNS_SHOWN, _REMOVED_SHOWN = 6, 12, 5


class PackActions:
    """Does what the page of topic packs asks, for a kit or for the floor."""

    def __init__(self, home: Home, folder: packs.PackFolder) -> None:
        self._home = home
        self._pack_folder = folder
        # No request may use the files while another swaps them.
        self._files = threading.RLock()

    def packs(self) -> list[Pack]:
        return [Pack(pack.name, len(pack.topics), pack.fault) for pack in self._pack_folder.packs()]

    def topics_of(self, name: str) -> Sequence[Topic]:
        if not (pack := next((pack for pack in self._pack_folder.packs() if pack.name == name), None)):
            raise _no_pack(name)
        return pack.topics

    def pack_csv(self, name: str) -> bytes:
        return as_csv(self.topics_of(name), is_for_a_spreadsheet=True)

    def read_pack(self, name: str, data: bytes, answers: Answers) -> NewPack | UnclearList:
        numbers = tuple("" if place is None else str(place + 1) for place in answers.columns)
        columns = (WHOLE_LINE,) if answers.is_whole_lines else numbers
        try:
            found = parse_list(data, name, Reading(answers.encoding, columns, answers.has_header))
        except UnclearEncodingError as error:
            return UnclearList(error.readings)
        except UnclearColumnsError as error:
            return _unclear_columns(error)
        stored_as = packs.pack_path(self._home, name).name
        return NewPack(
            stored_as, found.topics, next((pack for pack in self.packs() if pack.name == stored_as), None), found.notes
        )

    def add_pack(self, pack: NewPack) -> str | None:
        with self._files:
            try:
                _, kept_in = packs.add_pack(self._home, pack.name, pack.topics)
            except packs.TooManyPacksError as error:
                raise RefusedError(error.words) from None
            return kept_in.name if kept_in else None

    def remove_pack(self, name: str) -> None:
        with self._files:
            if paths := [path for path in packs.pack_files(self._home) if path.name == name]:
                move_aside(self._home, paths, "removed")
            elif name not in self._removed():
                raise _no_pack(name)

    def removed_packs(self) -> list[str]:
        held = {path.name for path in packs.pack_files(self._home)}
        return [name for name in self._removed() if name not in held][:_REMOVED_SHOWN]

    def bring_back_pack(self, name: str) -> None:
        with self._files:
            if not (path := self._removed().get(name)):
                raise _no_pack(name)
            if not packs.pack_path(self._home, name).exists():
                # An earlier release may have removed it.
                topics = parse_format_1(read_bytes(path, MOST_BYTES), name)
                self.add_pack(NewPack(packs.pack_path(self._home, name).name, topics, None))

    def _removed(self) -> dict[str, Path]:
        """The latest first."""
        folders = sorted(self._home.folder.glob("removed-*"), key=lambda each: (len(each.name), each.name))
        paths = [path for folder in folders for path in packs.pack_files(Home(folder))]
        return {path.name: next(each for each in paths[::-1] if each.name == path.name) for path in paths[::-1]}


def _unclear_columns(error: UnclearColumnsError) -> UnclearList:
    sheet, found = error.sheet, error.likeliest
    rows = [row.cells for row in sheet.rows if row.line >= first_wide_row(sheet).line or found.is_whole_line][
        :_ROWS_SHOWN
    ]
    width = min(_COLUMNS_SHOWN, max(map(len, rows)))
    roles = {found.low: "low", found.high: "ends" if found.low == found.high else "high", found.topic: "topic"}
    return UnclearList(
        rows=[[cell[:60] for cell in (*row, *[""] * width)[:width]] for row in rows],
        roles=[roles.get(place, "") for place in range(width)],
        has_header=found.header is not None,
        is_whole_lines=found.is_whole_line if sheet.lines else None,
    )


def _no_pack(name: str) -> RefusedError:
    return RefusedError(msg("There is no pack called {name}.", name=name[:200]), 404)
