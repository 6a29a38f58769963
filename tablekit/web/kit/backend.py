import hashlib
import itertools
import socket
import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from ipaddress import IPv4Address
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from tablekit.engine.event import REMARK, REPEAT, RESULT, Event
from tablekit.engine.game import Game
from tablekit.engine.match import Match
from tablekit.engine.recap import Recap
from tablekit.engine.referee import Context
from tablekit.errors import BadInputError
from tablekit.kiosk.activities.qr_code import CameraCode, CodeScreen, RecapCode
from tablekit.kiosk.calibration.screen import Calibration
from tablekit.kiosk.pages.common import without_button_bar
from tablekit.runtime.link import Link
from tablekit.runtime.session import Session
from tablekit.runtime.threads.loop_calls import LoopCalls
from tablekit.storage.pin import Pin
from tablekit.table.frame import Frame
from tablekit.table.hand import Hand
from tablekit.ui.message import Words, msg
from tablekit.ui.page import Page
from tablekit.vision.learned.finder import Finder
from tablekit.web.address import listen, listen_anywhere, own_address, why_not_listening
from tablekit.web.backend import Backend, Fault, GameInPlay, Snapshot
from tablekit.web.camera_keys import CameraKeys
from tablekit.web.kit.camera_picture import CameraPicture
from tablekit.web.kit.description import description, public_drawing, shows_a_secret
from tablekit.web.kit.hand_photo import HandPhotoReader
from tablekit.web.kit.recaps import Recaps
from tablekit.web.kit.seats import Seats, new_code
from tablekit.web.kit.staff_actions import StaffActions

_CHECK_S = 2.0
_MOST_LINES = 40


class WebThread:
    """Runs the web server until it is told to stop."""

    def __init__(self, backend: Backend, plain: socket.socket, secure: socket.socket, certificates_in: Path) -> None:
        self.host, self.port = plain.getsockname()
        self.secure_port: int = secure.getsockname()[1]
        self.is_on_every_network = IPv4Address(self.host).is_unspecified
        self.stopping = threading.Event()
        self.fault: Words | None = None
        self.fingerprints: Callable[[], tuple[str, ...]] = tuple
        arguments = (backend, plain, secure, certificates_in)
        self.thread = threading.Thread(target=self._run, args=arguments, name="web", daemon=True)
        self.thread.start()

    def _run(self, backend: Backend, plain: socket.socket, secure: socket.socket, certificates_in: Path) -> None:
        with plain, secure:
            # Flask is slow to load, so it is imported on this thread, and only if the pages are served.
            from tablekit.web.app import make_app
            from tablekit.web.certificates import Certificates
            from tablekit.web.secure import Site, fingerprint
            from tablekit.web.server import serve

            try:
                held = Certificates(certificates_in)
            except BadInputError as error:
                self.fault = error.words
                return
            self.fingerprints = lambda: (fingerprint(held.in_use), fingerprint(held.authority))
            serve(make_app(backend), Site(plain, secure, held), self.stopping)


class WebBackend(Link):
    """Joins the web pages to the session. The loop publishes snapshots, and never waits for a request."""

    def __init__(self, session: Session) -> None:
        self.address: str | None = None
        self.games: Sequence[Game] = session.kiosk.games
        self.snapshot = Snapshot(settings=session.kiosk.own_settings)
        self.pin, self.staff_addresses = Pin(session.home.pin), session.home.staff_addresses
        self.camera_keys, self._claims = CameraKeys(session.home.camera_pass), 0
        # Phones that had joined before a restart must find the pages again.
        self._session, self._is_asked_for = session, bool(session.kiosk.context.evening.code)
        self._finder: Finder | None = None
        session.kiosk.has_pages = True
        self._loop_calls = LoopCalls()
        self.staff_actions = StaffActions(session, self._loop_calls, lambda: self.snapshot)
        self.seats = Seats(session, self._loop_calls, self._in_play)
        self._recaps = Recaps(session.home.recaps, session.kiosk, self._loop_calls)
        self._is_asked_for |= self._recaps.are_any_kept
        self._interrupted: GameInPlay | None = None
        self._hands = HandPhotoReader(self.games)
        self._camera_picture = CameraPicture(lambda: self.snapshot.is_between_games)
        self._lines: deque[tuple[int, Words]] = deque(maxlen=_MOST_LINES)
        self._evening, self._line_numbers = session.kiosk.context.evening, itertools.count(1)
        self._checked_s = float("-inf")
        self._failed_on: tuple[str, int] | None = None
        self._thread: WebThread | None = None
        session.observers.append(self._hear)

    @property
    def secure_port(self) -> int | None:
        return self._thread.secure_port if self._thread else None

    @property
    def camera_address(self) -> str | None:
        if not self._thread:
            return None
        host = urlsplit(self.address).hostname if self.address else "localhost"
        return f"https://{host}:{self._thread.secure_port}/camera#{self.camera_keys.key}"

    @property
    def awaits_the_loop(self) -> bool:
        return self._loop_calls.has_any

    def step(self, page: Page, now_s: float) -> None:
        kiosk = self._session.kiosk
        if not self._is_asked_for and (isinstance(kiosk.activity, CodeScreen) or self._session.phone):
            self._is_asked_for, self._checked_s = True, float("-inf")
        if now_s - self._checked_s >= _CHECK_S:
            self._checked_s = now_s
            self._start_or_stop(now_s)
            kiosk.fingerprints = self._thread.fingerprints() if self._thread else ()
        self._recaps.step(now_s)
        self._give_out_addresses()
        if self._claims != self.camera_keys.claims:
            self._claims = self.camera_keys.claims
            self._session.way_in.note_a_new_phone()
        if self._thread:
            self._loop_calls.run(publish=lambda: self._publish(page))

    def add_frame(self, frame: Frame) -> None:
        self._camera_picture.offer(frame)

    def close(self) -> None:
        if thread := self._thread:
            self._stop(thread)
            thread.thread.join(5)

    def take_frame(self, jpeg: bytes, taken_s: float) -> float:
        if not (phone := self._session.phone):
            return 1
        phone.offer(jpeg, taken_s)
        return phone.timer.interval_s

    def expect_hands(self) -> None:
        self._hands.prepare()

    def read_hand(self, photo: bytes) -> Hand:
        return self._hands.read(photo, self._finder)

    def picture(self) -> bytes:
        return self._camera_picture.picture()

    def recap(self, key: str) -> Recap | None:
        return self._recaps.find(key)

    def _give_out_addresses(self) -> None:
        kiosk, address = self._session.kiosk, self.address
        evening, screen = kiosk.context.evening, kiosk.activity
        if evening is not self._evening:
            self._evening = evening
            self._lines.clear()  # they hold names
        evening.code = evening.code or (new_code() if address else "")
        kiosk.join_address = address and f"{address}/seat#{evening.code}"
        if isinstance(screen, RecapCode) or any(guest.pass_digest for guest in evening.party.guests):
            self._recaps.give_out_key()
        if isinstance(screen, CameraCode):
            screen.address = address and f"{address}/camera#{self.camera_keys.key}"
        elif isinstance(screen, RecapCode):
            screen.address = address and f"{address}/recap/{evening.recap_key}"
        elif isinstance(screen, CodeScreen):
            screen.address = kiosk.join_address

    def _hear(self, events: Sequence[Event], now_s: float) -> None:
        """A quiet remark tells the companion what the table can see for itself."""
        kiosk = self._session.kiosk
        for event in events:
            if event.words and not (shows_a_secret(kiosk) if event.name in (REMARK, REPEAT) else event.is_quiet):
                self._lines.append((next(self._line_numbers), kiosk.named(event.words)))

    def _in_play(self) -> GameInPlay | None:
        kiosk, match = self._session.kiosk, self._session.interrupted_match
        if kiosk.play:
            return public_game(kiosk.play.game, kiosk.play.match, kiosk.play.referee.facts())
        if not (kiosk.has_a_game and match):
            return None
        if not self._interrupted:
            game = next(game for game in self.games if game.id == match.setup.game_id)
            self._interrupted = replace(
                public_game(game, match, game.referee(match, Context()).facts()), is_interrupted=True
            )
        return self._interrupted

    def _publish(self, page: Page) -> None:
        kiosk, health = self._session.kiosk, self._session.health
        aiming, self._finder = (
            kiosk.activity.view() if isinstance(kiosk.activity, Calibration) else None,
            self._session.decks.finder,
        )
        self.snapshot = Snapshot(
            drawing=without_button_bar(public_drawing(kiosk, page)),
            language=str(kiosk.settings["table"]["language"]),
            playing=self._in_play(),
            description=description(kiosk),
            lines=tuple(self._lines),
            party=kiosk.context.evening.party,
            recap_key=kiosk.context.evening.recap_key,
            headline=kiosk.named(kiosk.play.view().headline) if kiosk.play else msg("No game is in play."),
            faults=tuple(Fault(part, words, health.can_dismiss(part)) for part, words in health.faults.items()),
            settings=kiosk.own_settings,
            deck_checks=kiosk.deck_checks,
            learned_decks={name: len(cards) for name, cards in kiosk.learned_decks.items()},
            uses_a_phone=self._session.phone is not None,
            aiming_advice=(aiming.trouble or aiming.hint or aiming.headline) if aiming else None,
            is_between_games=not kiosk.has_a_game,
        )

    def _start_or_stop(self, now_s: float) -> None:
        is_wanted = self._is_asked_for or self.pin.is_set
        if self._thread and not (is_wanted and self._thread.thread.is_alive()):
            self._session.health.tell_staff("certificate", self._thread.fault)
            self._stop(self._thread)
        elif not self._thread and is_wanted:
            self._start(now_s)
        if self._thread:
            # The network may come up long after the kit, or give it a new address.
            host = own_address() if self._thread.is_on_every_network else self._thread.host
            self.address = f"http://{host}:{self._thread.port}" if host else None

    def _start(self, now_s: float) -> None:
        settings = self._session.kiosk.settings["web"]
        host, port = str(settings["address"]), int(settings["port"])
        try:
            plain, secure = listen(host, port), listen_anywhere(host, int(settings["secure_port"]))
        except (OSError, ValueError) as error:
            if self._failed_on != (host, port):
                cause = why_not_listening(error)
                trouble = msg("The web pages cannot start on port {port}: {cause}.", port=port, cause=cause)
                self._session.health.notify("web", trouble, now_s)
            self._failed_on = (host, port)
            return
        self._failed_on = None
        self._session.health.report("web", None)
        self._thread = WebThread(self, plain, secure, self._session.home.certificates)

    def _stop(self, thread: WebThread) -> None:
        thread.stopping.set()
        self._thread, self.address = None, None
        self._loop_calls.cancel()


def public_game(game: Game, match: Match[Any], facts: object) -> GameInPlay:
    setup, results = match.setup, sum(event.name == RESULT for step in match.steps for event in step.events)
    # The seed names a match across a power cut. It is hashed, since it also picks the topics to come.
    key = hashlib.blake2s(f"{setup.game_id} {setup.seed}".encode(), digest_size=4).hexdigest()
    return GameInPlay(game, key, int(setup.values.get("players", 0)), facts, results)
