import logging
import math
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from tablekit.devices import power
from tablekit.devices.camera import CameraBusy, CameraLost
from tablekit.devices.phone_camera import PhoneCamera
from tablekit.engine.event import Event
from tablekit.engine.game import Game
from tablekit.engine.match import Match, SavedMatch
from tablekit.engine.option import Settings, changed
from tablekit.engine.topic import TopicPack
from tablekit.errors import BadInputError, IllegalMoveError, KitError, MalformedMoveError
from tablekit.kiosk.flow.first_run import WayIn
from tablekit.kiosk.flow.kiosk import Kiosk
from tablekit.kiosk.flow.play import Play
from tablekit.kiosk.services import Services
from tablekit.runtime.deck_keeper import DeckKeeper
from tablekit.runtime.evening_store import EveningStore
from tablekit.runtime.health import Health, log_fault
from tablekit.runtime.recorded_presses import as_recorded, chosen_in
from tablekit.runtime.recorder import Recording
from tablekit.runtime.reloader import Reloader
from tablekit.runtime.settings_sections import settings_file
from tablekit.storage import daily_copy, damage, reserve, switch
from tablekit.storage.decks import deck_files, name_of
from tablekit.storage.files import Home, Stamp, stamp_of
from tablekit.storage.history import StoredMatch
from tablekit.storage.history_writer import HistoryWriter
from tablekit.storage.moving import move_aside
from tablekit.storage.pin import Pin
from tablekit.table.learned_deck import learnable
from tablekit.table.table import Table
from tablekit.topics.packs import Pack, PackFolder, pack_files
from tablekit.ui import catalogues
from tablekit.ui.buttons import Digit, Input, Press
from tablekit.ui.language import ENGLISH
from tablekit.ui.message import Words, msg, plural

_CHECK_FILES_S, _TEND_DISK_S = 2.0, 60.0
_CLOCKS_AGREE = timedelta(minutes=5)
_STALE_CAMERA_S = 3.0
_NO_CAMERA = msg("The camera is missing or has stopped. Check its cable.")
_NO_STREAM = msg("The camera's stream has stopped. Check the phone and its Wi-Fi.")
_VISION_BUG = msg("The kit's software failed to read the table, and is trying again. The log has the cause.")
_log = logging.getLogger(__name__)


class Session:
    """The kiosk, joined to its files. It has no thread and reads no clock, so tests can drive it."""

    def __init__(
        self,
        games: Sequence[Game],
        home: Home,
        seed: int,
        record_in: Path | None = None,
        is_public: bool = False,
        may_shut_down: bool = False,
        background: Executor | None = None,
        is_simulated: bool = False,
    ) -> None:
        """Packs and decks are read in the `background`, if there is one, since they would stall the game."""
        with suppress(OSError):  # a kit whose folder cannot be used still plays
            switch.finish(home)
        catalogues.use_folder(home.languages)
        self._language_stamps = _language_stamps(home)
        played_s = max(stamp_of(Path(f"{home.history}{ending}"))[1] for ending in ("", "-wal")) / 1e9
        self._background, self.history_lock = background, threading.Lock()
        self.home, self.record_in, self.packs = home, record_in, PackFolder(home)
        self.listeners: list[Callable[[Event], None]] = []
        # Unlike listeners, these are called at every step of the loop, and get the quiet events too, with no names.
        self.observers: list[Callable[[Sequence[Event], float], None]] = []
        self.interrupted_match: Match[Any] | None = None  # as it stood at the start, until another is played
        self.recording: Recording | None = None
        self.phone: PhoneCamera | None = None  # while one is the camera
        self.has_stream = False  # the camera is at the end of a network, and not of a cable
        self._file, self._history = settings_file(home, games), HistoryWriter(home.history)
        # The rig needs these at once. A fault in them is told on the first tick, when there is a clock.
        self._saved, _ = self._file.load()
        shut_down = self._shut_down if may_shut_down else None
        self.kiosk = Kiosk(
            games,
            self._saved,
            Services(
                self._history.record_of,
                Pin(home.pin),
                shut_down,
                is_public,
                self._remove_from_menu,
                log_fault,
                catalogues.languages(),
            ),
            seed,
        )
        self.kiosk.context.is_simulated = is_simulated
        self.health = Health(self.kiosk)
        self.health.tell_staff("languages", next(iter(catalogues.faults()), None))
        self._play: Play | None = None
        self._unsaved: Settings = {}  # changes made on screen that could not be written
        self._settings_stamp: Stamp | None = None
        self._packs = Reloader[list[Pack]](background)
        self.decks = DeckKeeper(
            self.kiosk, home, background, lambda fault: self._tell_of_file("decks", fault, self.kiosk.now_s)
        )
        self.way_in = WayIn(self.kiosk)
        self._checked_s = -_CHECK_FILES_S
        self._table_due_s = math.inf
        if not home.settings.exists():
            self._save_settings(0)
        offered = self._offer_interrupted_game()
        self._was_offered = offered is not None
        self._evening_store = EveningStore(home, self.kiosk, played_s, offered)
        self._tended_s = -math.inf
        for aside in damage.unseen_damage(home.history):
            self.health.remind("damage", _damage_words(aside))

    def receive(self, news: Press | Digit | Table | CameraBusy | CameraLost, now_s: float) -> None:
        match news:
            case Press() | Digit():
                self._record_press(as_recorded(news, self.kiosk), now_s)
                self.kiosk.press(news, now_s)
            case Table():
                self._table_due_s = now_s + _STALE_CAMERA_S
                self.health.report("camera", None)
                self.kiosk.see(news, now_s)
                self.decks.see(news.bought_faces)
            case CameraBusy(for_s):
                self._table_due_s = now_s + for_s
            case CameraLost(cause, is_bug):
                self._table_due_s = math.inf
                self.health.log_once("camera", cause)
                self.health.report("camera", _VISION_BUG if is_bug else _NO_STREAM if self.has_stream else _NO_CAMERA)
                self.kiosk.see(Table(), now_s)
        self._save_and_announce(now_s)

    def pick(self, index: int, now_s: float) -> None:
        """A touch on a choice."""
        if (menu := self.kiosk.menu) and not self.kiosk.activity:
            self._record_press(chosen_in(menu, index), now_s)
        self.kiosk.pick(index, now_s)
        self._save_and_announce(now_s)

    def tick(self, now_s: float) -> None:
        if now_s > self._table_due_s:
            self.receive(CameraLost("The camera has stopped sending pictures."), now_s)
        if now_s - self._checked_s >= _CHECK_FILES_S and self.kiosk.own_settings == self._saved:
            self._checked_s = now_s
            self._read_changed_files(now_s)
        if now_s - self._tended_s >= _TEND_DISK_S:
            self._tended_s = now_s
            self._background.submit(self._tend_disk) if self._background else self._tend_disk()
        if (packs := self._packs.take()) is not None:
            self.kiosk.owner_packs = tuple(TopicPack(pack.name, Path(pack.name).stem, pack.topics) for pack in packs)
            self._tell_of_file("packs", next((pack.fault for pack in packs if pack.fault), None), now_s)
        self.kiosk.now_s, self.kiosk.awaits_a_phone = now_s, bool(self.phone and not self.phone.is_sending)
        self.decks.tick()
        self.way_in.step(self.decks.are_loaded)
        self.health.tick(now_s)
        self.kiosk.tick(now_s)
        self._save_and_announce(now_s)

    def dismiss(self, part: str) -> None:
        if self.health.can_dismiss(part):
            if part == "cards":
                self.kiosk.deck_checks = {
                    name: each._replace(is_seen=True) for name, each in self.kiosk.deck_checks.items()
                }
            self.health.report(part, None)
            if part == "damage":
                damage.mark_seen(self.home.history)

    def lose_sound(self, cause: Exception, now_s: float) -> None:
        self.health.log_once("sound", str(cause))
        self.health.notify("sound", msg("There is a fault in the sound. The game goes on."), now_s)

    def save_settings(self, more: Settings | None = None) -> None:
        """Saves what has changed on screen, and `more`, which counts only once it is written. Raises BadInputError."""
        before, self._saved = self._saved, self.kiosk.own_settings
        # Only what has changed is written, so an edit to the file meanwhile is kept.
        changes = {name: dict(values.items() - before[name].items()) for name, values in self._saved.items()}
        self._unsaved = changed(self._unsaved, changes)
        try:
            self._file.save(changed(self._unsaved, more or {}))
        except BadInputError:
            if not reserve.release(self.home.folder):
                raise
            self._file.save(changed(self._unsaved, more or {}))
        self._unsaved, self._saved = {}, changed(self._saved, more or {})
        self.kiosk.set_own_settings(self._saved)
        self.health.report("saving", None)

    def remove_deck(self, name: str) -> None:
        """If it was in use, the kit goes back to the printed cards. Raises KitError."""
        if paths := [path for path in deck_files(self.home) if name_of(path) == name]:
            move_aside(self.home, paths, "removed")
        if str(self.kiosk.own_settings["table"]["deck"]).casefold() == name.casefold():
            self.kiosk.change_settings("table", {"deck": ""})
        if self.kiosk.chosen_deck == name:
            self.kiosk.change_as_guest("table", {"deck": ""})
        self.kiosk.learned_decks = {each: cards for each, cards in self.kiosk.learned_decks.items() if each != name}
        self._checked_s = -math.inf

    @property
    def history_commits(self) -> int:
        return self._history.commits

    def unwritten_matches(self) -> tuple[StoredMatch, ...]:
        return self._history.unwritten()

    def is_clock_far_from(self, now: datetime) -> bool:
        """Any thread may ask."""
        return abs(self._history.now() - now) > _CLOCKS_AGREE

    def set_clock(self, now: datetime) -> None:
        self._history.set_clock(now)

    def swap_history(self, swap: Callable[[], None]) -> None:
        """Lets go of the database while `swap` puts another in its place."""
        self._history.forget()
        with self.history_lock:
            swap()

    def close(self) -> None:
        self._history.close()
        if self.recording:
            self.recording.close()

    def _shut_down(self) -> None:
        try:
            power.shut_down()
        except KitError as error:
            _log.error("%s", error)
            words = msg("The kit may not shut itself down. It is safe to switch off at the wall.")
            self.health.notify("power", words, self.kiosk.now_s)

    def _remove_from_menu(self, name: str) -> None:
        try:
            self.remove_deck(name)
        except KitError as error:
            self.health.notify("decks", error.words, self.kiosk.now_s)

    def _tend_disk(self) -> None:
        reserve.hold(self.home.folder)
        with self.history_lock:
            daily_copy.make_if_due(self.home.history)

    def _offer_interrupted_game(self) -> SavedMatch | None:
        saved = self._history.interrupted()
        game = next((game for game in self.kiosk.games if saved and game.id == saved.setup.game_id), None)
        # A game from the simulated table has no cards on a real one.
        if not (saved and game) or (saved.setup.is_simulated and not self.kiosk.context.is_simulated):
            return None
        try:
            (match := game.start(saved.setup)).restore(saved.moves)
        except (IllegalMoveError, MalformedMoveError, LookupError, TypeError, ValueError) as error:
            _log.error("The interrupted game cannot be resumed: %s", error)
            return None
        self.interrupted_match = match
        self.kiosk.offer_to_resume(game, saved)
        return saved

    def _save_and_announce(self, now_s: float) -> None:
        # Store each move before announcing it, so that a power cut cannot lose one that players have heard.
        play = self.kiosk.play
        if play:
            self._history.keep(play.match, play.began_s, now_s, play.referee.is_timed)
        else:
            # The game of a plug-in that is missing stays open, until another is played.
            if self._was_offered and not self.kiosk.has_a_game:
                self._history.decline_interrupted()
            self._history.keep(None, 0, now_s)
        if cause := self._history.trouble:
            self.health.log_once("history", f"The history cannot be written: {cause}")
        self.health.report("history", msg("The game is not being saved. The disk may be full.") if cause else None)
        if aside := self._history.set_aside:
            self._history.set_aside = None
            self.health.notify("damage", _damage_words(aside), now_s)
        if self.recording and (failure := self.recording.failure):
            _log.error("%s", failure)
            self.recording.close()
            self.recording = self.record_in = None
            self.health.notify("recording", failure.words, now_s)
        if play is not self._play:
            self._play, self.interrupted_match = play, None
            self._record(play, now_s)
        if self.kiosk.own_settings != self._saved:
            self._save_settings(now_s)
        self._evening_store.keep()
        events = self.kiosk.take_events()
        for event in (event for event in events if not event.is_quiet):
            for listener in self.listeners:
                listener(replace(event, words=event.words and self.kiosk.named(event.words)))
        for observer in self.observers:
            observer(events, now_s)

    def _record_press(self, press: Input | None, now_s: float) -> None:
        if self.recording and press:
            self.recording.add_press(press, now_s)

    def _record(self, play: Play | None, now_s: float) -> None:
        finished, self.recording = self.recording, None
        if finished:
            finished.close()
        # A resumed game is not recorded, since a replay must start at the beginning.
        if play and self.record_in and not play.is_resumed:
            try:
                deck = self.kiosk.chosen_deck if learnable(play.game.deck.specs) else ""
                self.recording = Recording(self.record_in, play.game, play.match.setup.values, now_s, deck)
            except (KitError, OSError) as error:
                self.health.notify("recording", str(error), now_s)

    def _save_settings(self, now_s: float) -> None:
        try:
            self.save_settings()
        except BadInputError as error:
            self.health.notify("saving", msg("The settings were not saved. {cause}", cause=error.words), now_s)

    def _read_changed_files(self, now_s: float) -> None:
        if (stamps := _language_stamps(self.home)) != self._language_stamps:
            catalogues.use_folder(self.home.languages)
            self._language_stamps, self._settings_stamp = stamps, None  # the settings may name a new one
            self._file = settings_file(self.home, self.kiosk.games)
            self.kiosk.services = replace(self.kiosk.services, languages=catalogues.languages())
            self.health.tell_staff("languages", next(iter(catalogues.faults()), None))
        if (stamp := stamp_of(self.home.settings)) != self._settings_stamp:
            self._settings_stamp, self._unsaved = stamp, {}
            self._saved, fault = self._file.load()
            self.kiosk.set_own_settings(self._saved)
            self.health.report("saving", None)
            self._tell_of_file("settings", fault or self._file.unknown(), now_s)
        self._tell_of_deck_checks()
        self._packs.check([stamp_of(path) for path in pack_files(self.home)], self.packs.packs)
        self.decks.check_files()

    def _tell_of_deck_checks(self) -> None:
        unseen = [each for each in self.kiosk.deck_checks.values() if not each.is_seen]
        if count := sum(len(each.missing) for each in unseen):
            self.health.remind(
                "cards", plural("The last deck check missed {n} card.", "The last deck check missed {n} cards.", count)
            )
        else:
            self.health.report("cards", None)

    def _tell_of_file(self, part: str, fault: Words | None, now_s: float) -> None:
        if fault:
            _log.warning("%s", ENGLISH.say(fault))
            self.health.notify(part, fault, now_s)
        else:
            self.health.report(part, None)


def _language_stamps(home: Home) -> list[Stamp]:
    return [stamp_of(path) for path in sorted(home.languages.glob("*.po"))]


def _damage_words(aside: Path) -> Words:
    return msg(
        "The history was damaged, so some games may be missing. The old file is kept as {name}.", name=aside.name
    )
