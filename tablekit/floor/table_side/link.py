import logging
import math
import queue
import secrets
import threading
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from tablekit.engine.event import REMARK, REPEAT, Event, event_json
from tablekit.errors import BadInputError
from tablekit.floor.identity import forget_if_copied
from tablekit.floor.table_side.reports import EventReport, LinkStatus, Report, Source, TableReport
from tablekit.kiosk.activities.joining import Joining
from tablekit.runtime.broker_url import Broker, broker_at
from tablekit.runtime.link import Link
from tablekit.runtime.session import Session
from tablekit.runtime.threads.loop_calls import LoopCalls
from tablekit.ui.message import msg

if TYPE_CHECKING:
    from tablekit.floor.table_side.joining import JoinAttempt

_BUSY_S, _IDLE_S = 0.02, 0.5
_CLOSING_S = 5.0

REPORT_EVERY_S = 10.0
_PART = "mqtt"


class ReporterThread:
    """Runs the reporter, which takes the loop's reports and the connection's work from one queue."""

    def __init__(self, session: Session, loop_calls: LoopCalls) -> None:
        self.status = LinkStatus()
        self._inbox: queue.SimpleQueue[Report | Callable[[], None] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, args=(session, loop_calls), name="reporter", daemon=True)
        self._thread.start()

    def post(self, report: Report) -> None:
        self._inbox.put(report)

    def close(self) -> None:
        self._inbox.put(None)
        self._thread.join(_CLOSING_S)

    def _run(self, session: Session, loop_calls: LoopCalls) -> None:
        # paho is imported on this thread, and only if there is a broker.
        from tablekit.floor.table_side.reporter import Reporter

        with closing(Reporter(session, loop_calls, self._inbox.put)) as reporter:
            while (posted := self._next(_BUSY_S if reporter.is_busy else _IDLE_S)) is not None:
                try:
                    posted() if callable(posted) else reporter.take(posted)
                    self.status = reporter.step()
                except Exception:
                    logging.getLogger(__name__).exception("A report for the floor failed.")

    def _next(self, wait_s: float) -> Report | Callable[[], None] | None:
        try:
            return self._inbox.get(timeout=wait_s)
        except queue.Empty:
            return lambda: None


class FloorLink(Link):
    """Joins the session to the broker. On the loop's thread it only compares and queues, so play never waits."""

    def __init__(self, session: Session) -> None:
        self._session, self._kiosk = session, session.kiosk
        self._loop_calls = LoopCalls()
        self._thread: ReporterThread | None = None
        self._attempt: tuple[Joining, JoinAttempt] | None = None
        if forget_if_copied(session.home):
            session.health.remind("copy", msg("This memory card is from another kit. Join the café as a new table."))
        self._is_joined = self._kiosk.is_in_a_cafe = session.home.membership.exists()
        self._joins = 0
        self._began_s = 0.0
        self._call: tuple[str, float] | None = None  # its id, and when it was made
        self._reported: object = None
        self._reported_s = -math.inf
        session.observers.append(self._follow)

    def close(self) -> None:
        self._loop_calls.close()
        if self._attempt:
            self._attempt[1].close()
        if self._thread:
            self._thread.close()

    def _follow(self, events: Sequence[Event], now_s: float) -> None:
        self._follow_joining()
        url = str(self._kiosk.own_settings["mqtt"]["url"])
        if (is_on := bool(url) or self._is_joined) and not self._thread:
            self._thread = ReporterThread(self._session, self._loop_calls)
        if not (thread := self._thread):
            return
        self._loop_calls.run(publish=lambda: None)
        self._session.health.tell_staff(_PART, thread.status.fault)
        self._follow_call(thread, is_on)
        self._report_table(thread, Source(url, self._joins), now_s)
        if play := self._kiosk.play:
            self._began_s = play.began_s
        for event in events:
            if is_on and event.name not in (REMARK, REPEAT):
                thread.post(self._on_game_clock(event, now_s))

    def _follow_call(self, thread: ReporterThread, is_on: bool) -> None:
        call, status = self._kiosk.staff_call, thread.status
        call.is_offered, call.is_connected = is_on, status.reaches_staff
        if not is_on or (self._call and self._call == (status.answered_call, call.since_s)):
            call.end()
        if call.since_s is None:
            self._call = None
        elif not self._call or self._call[1] != call.since_s:
            self._call = (secrets.token_hex(6), call.since_s)

    def _report_table(self, thread: ReporterThread, source: Source, now_s: float) -> None:
        settings, play, call = self._kiosk.own_settings, self._kiosk.play, self._call
        faults, unwritten = tuple(self._session.health.faults.items()), self._session.unwritten_matches()
        facts = (source, settings, play, faults, call, [len(match.rounds) for match in unwritten])
        if facts != self._reported or now_s - self._reported_s >= REPORT_EVERY_S:
            self._reported, self._reported_s = facts, now_s
            game_id, playing_s = (play.game.id, now_s - play.began_s) if play else (None, 0.0)
            waiting = (call[0], now_s - call[1]) if call else None
            thread.post(TableReport(source, settings, game_id, playing_s, faults, waiting, unwritten))

    def _follow_joining(self) -> None:
        screen = self._kiosk.activity if isinstance(self._kiosk.activity, Joining) else None
        if self._attempt and self._attempt[0] is not screen:
            self._attempt[1].close()
            self._attempt = None
        if self._is_joined and not self._kiosk.is_in_a_cafe:
            with suppress(OSError):
                self._session.home.membership.unlink(missing_ok=True)
            self._is_joined, self._joins = False, self._joins + 1
        if screen and not (screen.is_joined or screen.fault):
            self._attempt = self._attempt or (screen, self._begin_joining(screen))
            attempt = self._attempt[1]
            screen.code, screen.fault, screen.is_accepted = attempt.code, attempt.fault, attempt.broker is not None
            if screen.is_confirmed and attempt.broker:
                self._join(screen, attempt.broker)

    def _begin_joining(self, screen: Joining) -> "JoinAttempt":
        from tablekit.floor.table_side import joining, membership

        settings = self._kiosk.own_settings
        former = membership.joined_broker(self._session.home)
        with suppress(BadInputError):
            former = former or broker_at(str(settings["mqtt"]["url"]))
        former_id = former.user if former and former.user.startswith("kit-") and former.user[4:].isalnum() else None
        return joining.JoinAttempt(
            screen.address, str(settings["web"]["address"]), str(settings["table"]["name"]), former_id
        )

    def _join(self, screen: Joining, broker: Broker) -> None:
        from tablekit.floor.table_side.membership import remember

        try:
            remember(self._session.home, broker)
            self._session.save_settings({"mqtt": {"url": ""}})
        except BadInputError as error:
            screen.fault = error.words
            return
        screen.is_joined = self._is_joined = self._kiosk.is_in_a_cafe = True
        self._joins += 1
        self._session.health.report("copy", None)

    def _on_game_clock(self, event: Event, now_s: float) -> EventReport:
        # `since` has been rounded already, so `t` is rounded at the same stage, or the two could differ.
        began_s = round(self._began_s, 2)
        if isinstance(since_s := event.fields.get("since"), int | float):
            event = replace(event, fields={**event.fields, "since": round(since_s - began_s, 2)})
        return EventReport(event_json(round(now_s, 2) - began_s, event))
