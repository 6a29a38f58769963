import logging
import math
import queue
import secrets
import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from typing import Any

from tablekit.engine.event import REMARK, REPEAT, Event, event_json
from tablekit.engine.match import Match, Step
from tablekit.floor.table_side.outbox import MatchResults
from tablekit.floor.table_side.reports import EventReport, LinkStatus, Report, TableReport
from tablekit.runtime.link import Link
from tablekit.runtime.session import Session
from tablekit.runtime.threads.loop_calls import LoopCalls
from tablekit.storage.history_writer import results_by_round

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
        self._match: Match[Any] | None = None
        self._last_step: Step[Any] | None = None
        self._results: dict[int, Any] = {}
        self._began_s = 0.0
        self._call: tuple[str, float] | None = None  # its id, and when it was made
        self._reported: object = None
        self._reported_s = -math.inf
        session.observers.append(self._follow)

    def close(self) -> None:
        self._loop_calls.cancel()
        if self._thread:
            self._thread.close()

    def _follow(self, events: Sequence[Event], now_s: float) -> None:
        url = str(self._kiosk.own_settings["mqtt"]["url"])
        if url and not self._thread:
            self._thread = ReporterThread(self._session, self._loop_calls)
            if match := self._session.interrupted_match:
                # A power cut may have come between storing its last result and queuing that.
                self._follow_results(self._thread, match, is_new=False)
        if not (thread := self._thread):
            return
        self._loop_calls.run(publish=lambda: None)
        self._session.health.tell_staff(_PART, thread.status.fault)
        self._follow_call(thread, bool(url))
        self._report_table(thread, url, now_s)
        if url and (play := self._kiosk.play):
            self._began_s = play.began_s
            self._follow_results(thread, play.match, is_new=not play.is_resumed)
        for event in events:
            if url and event.name not in (REMARK, REPEAT):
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

    def _report_table(self, thread: ReporterThread, url: str, now_s: float) -> None:
        table, play, call = self._kiosk.own_settings["table"], self._kiosk.play, self._call
        faults = tuple(self._session.health.faults.items())
        facts = (url, table["name"], table["language"], play, faults, call)
        if facts != self._reported or now_s - self._reported_s >= REPORT_EVERY_S:
            self._reported, self._reported_s = facts, now_s
            game_id, playing_s = (play.game.id, now_s - play.began_s) if play else (None, 0.0)
            waiting = (call[0], now_s - call[1]) if call else None
            thread.post(
                TableReport(url, str(table["name"]), str(table["language"]), game_id, playing_s, faults, waiting)
            )

    def _follow_results(self, thread: ReporterThread, match: Match[Any], is_new: bool) -> None:
        """They are read from the moves and not from the events, so that an undo takes one back."""
        last_step, is_other = match.steps[-1] if match.steps else None, match is not self._match
        if not is_other and last_step is self._last_step:
            return
        results = {} if match.setup.is_simulated else results_by_round(match.steps)
        if is_other or results != self._results:
            now = datetime.now().astimezone().isoformat(timespec="seconds")
            thread.post(MatchResults(match.setup, results, now, is_new and is_other))
        self._match, self._last_step, self._results = match, last_step, results

    def _on_game_clock(self, event: Event, now_s: float) -> EventReport:
        # `since` has been rounded already, so `t` is rounded at the same stage, or the two could differ.
        began_s = round(self._began_s, 2)
        if isinstance(since_s := event.fields.get("since"), int | float):
            event = replace(event, fields={**event.fields, "since": round(since_s - began_s, 2)})
        return EventReport(event_json(round(now_s, 2) - began_s, event))
