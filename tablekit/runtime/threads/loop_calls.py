import queue
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait

from tablekit.errors import RefusedError
from tablekit.ui.message import msg

_WAIT_S = 5.0


class LoopCalls:
    """Work that a web request leaves for the loop's thread, which owns the kiosk and the history."""

    def __init__(self) -> None:
        self._waiting: queue.SimpleQueue[tuple[Callable[[], None], Future[None]]] = queue.SimpleQueue()
        self._is_closed = False

    @property
    def has_any(self) -> bool:
        return not self._waiting.empty()

    def ask(self, call: Callable[[], None]) -> None:
        """Waits for the loop to make the call. A call that times out is cancelled."""
        done: Future[None] = Future()
        self._waiting.put((call, done))
        wait([done], 0 if self._is_closed else _WAIT_S)
        done.cancel()
        try:
            done.result()
        except CancelledError:
            raise RefusedError(msg("The table did not answer, so nothing was changed."), 503) from None

    def run(self, publish: Callable[[], None]) -> None:
        """Makes the waiting calls. It publishes before it answers them, so that the next page shows the change."""
        finished = []
        for call, done in self._taken():
            if done.set_running_or_notify_cancel():
                try:
                    call()
                    finished.append(done)
                except Exception as error:
                    done.set_exception(error)
        try:
            publish()
        finally:
            for done in finished:
                done.set_result(None)

    def close(self) -> None:
        """The loop has ended, so nothing is to wait for it."""
        self._is_closed = True
        self.cancel()

    def cancel(self) -> None:
        for _, done in self._taken():
            done.cancel()
            done.set_running_or_notify_cancel()

    def _taken(self) -> list[tuple[Callable[[], None], Future[None]]]:
        return [self._waiting.get() for _ in range(self._waiting.qsize())]
