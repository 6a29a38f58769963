import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from datetime import date
from pathlib import Path

from tablekit.engine.game import decks_of
from tablekit.engine.option import Sections, Settings, Values
from tablekit.errors import KitError, RefusedError
from tablekit.kiosk.activities.activity import Activity
from tablekit.kiosk.activities.deck_check import sets_of
from tablekit.kiosk.flow import deck_menus
from tablekit.kiosk.options import with_pack_switched
from tablekit.runtime.backup import Restoration, make_backup, unpacked
from tablekit.runtime.broker_url import broker_at
from tablekit.runtime.report import make_report
from tablekit.runtime.session import Session
from tablekit.runtime.settings_sections import of_this_kit, sections_for, settings_file
from tablekit.runtime.threads.loop_calls import LoopCalls
from tablekit.storage.decks import deck_files, name_of, read_deck
from tablekit.storage.files import Home
from tablekit.storage.history import open_history
from tablekit.storage.notes import read_note, write_note
from tablekit.storage.settings import SettingsFile
from tablekit.table.learned_deck import learnable
from tablekit.topics import packs
from tablekit.ui.catalogues import files_in, language
from tablekit.ui.language import ENGLISH
from tablekit.ui.message import msg
from tablekit.web.address import listen
from tablekit.web.backend import Contents, Reprint, Snapshot
from tablekit.web.kit.pack_actions import PackActions

_FIRST_FREE_PORT = 1024


class StaffActions(PackActions):
    """Does what the staff pages ask. Slow work stays on the request's thread."""

    def __init__(self, session: Session, loop_calls: LoopCalls, snapshot: Callable[[], Snapshot]) -> None:
        super().__init__(session.home, session.packs)
        self._session = session
        self._loop_calls = loop_calls
        self._snapshot = snapshot

    @property
    def sections(self) -> Sections:
        """Not kept, since a language may be added at any time."""
        return sections_for(self._session.kiosk.games)

    @property
    def _file(self) -> SettingsFile:
        return settings_file(self._home, self._session.kiosk.games)

    def change_settings(self, typed: Mapping[str, Mapping[str, str]]) -> None:
        if fault := self._file.load()[1]:
            raise RefusedError(msg("The settings file must be mended first. {cause}", cause=fault))
        changes = {section: self._checked(section, texts) for section, texts in typed.items() if texts}
        self._loop_calls.ask(lambda: self._session.save_settings(changes))

    def dismiss(self, part: str) -> None:
        self._loop_calls.ask(lambda: self._session.dismiss(part))

    def reprint(self, orders: Sequence[Reprint], style: Mapping[str, str]) -> bytes:
        from tablekit.printing.booklets import Layout, Style, booklet_pdf, joined
        from tablekit.printing.paper import Paper

        chosen = Style(Paper(style["paper"]), Layout(style["layout"]), saves_ink=style["ink"] == "low")
        pdfs = []
        for order in orders:
            items = [order.deck.prints[key] for key in order.print_ids]
            pdfs.append(booklet_pdf(order.title, items, order.deck.prints, chosen, language(order.language)))
        return joined(pdfs, is_duplex=chosen.layout is Layout.DUPLEX)

    def switch_pack(self, pack_id: str, is_on: bool) -> None:
        change = with_pack_switched(self._snapshot().settings["table"], pack_id, is_on)
        self.change_settings({"table": {key: str(value) for key, value in change.items()}})

    def reprint_style(self) -> dict[str, str]:
        return read_note(self._home.reprint_style, lambda note: {key: str(value) for key, value in note.items()}) or {}

    def keep_reprint_style(self, style: Mapping[str, str]) -> None:
        if (whole := {**(kept := self.reprint_style()), **style}) != kept:
            write_note(self._home.reprint_style, whole)

    def remove_deck(self, name: str) -> None:
        def remove() -> None:
            self._check_no_game()
            self._session.remove_deck(name)
            self._session.save_settings()

        with self._files:
            self._loop_calls.ask(remove)

    def start_deck_check(self, set_name: str) -> None:
        kiosk = self._session.kiosk
        if not (found := next((each for each in sets_of(decks_of(kiosk.games)) if each[0] == set_name), None)):
            raise RefusedError(msg("There is no such deck."), 404)
        self._start(lambda: deck_menus.deck_check(kiosk, *found))

    def start_learning(self, name: str) -> None:
        kiosk = self._session.kiosk
        if name and name not in self._snapshot().learned_decks:
            raise RefusedError(msg("There is no such deck."), 404)
        deck = next(deck for deck in decks_of(kiosk.games) if learnable(deck.specs))
        self._start(lambda: deck_menus.learning(kiosk, deck, name))

    def plays(self, since: date) -> dict[tuple[date, str], int]:
        with self._files, open_history(self._home.history) as history:
            return history.plays_by_day(since)

    def topics(self, since: date, most: int) -> list[tuple[str, int]]:
        with self._files, open_history(self._home.history) as history:
            return history.topics(since, most)

    def history_csv(self, day: date | None = None) -> Iterator[bytes]:
        with self._files, open_history(self._home.history) as history:
            return iter([history.csv(day=day)])

    def behind(self) -> Sequence[str]:
        return ()

    def backup(self) -> bytes:
        with self._files:
            return make_backup(self._home, self._file)

    def report(self) -> bytes:
        faults = [f"FAULT    {each.part:<17} {ENGLISH.say(each.words)}" for each in self._snapshot().faults]
        return make_report(self._home, self._session.kiosk.games, faults)

    def compare(self, backup: bytes) -> tuple[Contents, Contents]:
        with self._files, self._unpacked(backup) as restoration:
            room = restoration.room
            return _contents(self._home, self._snapshot().settings), _contents(
                room, self._file.in_folder(room).load()[0]
            )

    def restore(self, data: bytes) -> str:
        with self._files, self._unpacked(data) as restoration:

            def swap() -> None:
                if self._session.kiosk.has_a_game:
                    raise RefusedError(msg("A game is in play. Restore when it is over."))
                self._session.swap_history(restoration.put_in_place)

            self._loop_calls.ask(swap)
            return restoration.kept_in

    def free_bytes(self) -> int:
        return shutil.disk_usage(self._home.folder).free

    def _start(self, job: Callable[[], Activity]) -> None:
        def start() -> None:
            kiosk = self._session.kiosk
            self._check_no_game()
            if not kiosk.context.has_camera:
                raise RefusedError(msg("This kit has no camera."))
            kiosk.begin_for_staff(job())

        self._loop_calls.ask(start)

    def _check_no_game(self) -> None:
        if self._session.kiosk.has_a_game:
            raise RefusedError(msg("A game is in play. Try again when it is over."))

    def _unpacked(self, data: bytes) -> AbstractContextManager[Restoration]:
        return unpacked(data, self._home, self._file, kept=of_this_kit(self._snapshot().settings))

    def _checked(self, section: str, typed: Mapping[str, str]) -> Values:
        """Checks values with the file's parser, so that the page never saves what the file would refuse."""
        saved = self._snapshot().settings
        checked = self._file.checked({section: typed}, saved)[section]
        if section == "web":
            _check_reachable({**saved[section], **checked})
        if section == "mqtt" and checked["url"]:
            return {"url": broker_at(str(checked["url"])).url()}
        return checked


def _contents(home: Home, settings: Settings) -> Contents:
    results = None
    with suppress(KitError), open_history(home.history) as history:
        results = sum(row["played"] for row in history.statistics())
    topics = {pack.name: pack.topics for pack in packs.PackFolder(home).packs()}
    decks = {name_of(path): _pictures_in(path) for path in deck_files(home)}
    languages = {path.name: hash(path.read_bytes()) for path in files_in(home.languages)}
    return Contents(results, topics, decks, languages, settings)


def _pictures_in(deck: Path) -> object:
    try:
        return hash(frozenset(read_deck(deck).pictures.items()))
    except KitError:
        return "damaged"


def _check_reachable(web: Values) -> None:
    """Refuses a port or an address that would lock staff out of this page."""
    if 0 < int(web["port"]) < _FIRST_FREE_PORT:
        raise RefusedError(msg("Ports below {first} belong to the system.", first=_FIRST_FREE_PORT), 400)
    try:
        listen(str(web["address"] or "127.0.0.1"), 0).close()
    except (OSError, ValueError):
        raise RefusedError(msg("The address must be empty, or one of the kit's own."), 400) from None
