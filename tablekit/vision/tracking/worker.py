"""Does slow work beside the frames, on another core."""

from collections import deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

_Result = TypeVar("_Result")
_THREAD = ThreadPoolExecutor(1, "vision")


class Worker:
    """A job may use only what never changes, and the learned deck, which nothing else uses.

    A live table takes each result when it is ready. A recording waits for all at the next frame, so that it gives
    the same events on every run.
    """

    def __init__(self, is_live: bool) -> None:
        self._is_live = is_live
        self._jobs: deque[tuple[Hashable, Future[Any], Callable[[Any], None]]] = deque()

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs)

    def has(self, name: Hashable) -> bool:
        return any(name == own for own, _, _ in self._jobs)

    def start(self, name: Hashable, job: Callable[[], _Result], finish: Callable[[_Result], None]) -> None:
        """`finish` is called later, on this thread."""
        self._jobs.append((name, _THREAD.submit(job), finish))

    def collect(self) -> None:
        if self._jobs and not self._is_live:
            wait([self._jobs[-1][1]])
        while self._jobs and self._jobs[0][1].done():
            _, job, finish = self._jobs.popleft()
            finish(job.result())
