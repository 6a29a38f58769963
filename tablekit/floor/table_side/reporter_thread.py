import logging
import queue
import threading
from collections.abc import Callable
from contextlib import closing

from tablekit.floor.table_side.reports import LinkStatus, Report
from tablekit.runtime.session import Session
from tablekit.runtime.threads.loop_calls import LoopCalls

_BUSY_S, _IDLE_S = 0.02, 0.5
_CLOSING_S = 5.0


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
