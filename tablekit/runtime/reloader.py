from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Generic, TypeVar

_Loaded = TypeVar("_Loaded")


class Reloader(Generic[_Loaded]):
    """Reads some files again whenever they have changed, in the `background` if there is one."""

    def __init__(self, background: Executor | None) -> None:
        self._background = background
        self._stamps: object = None
        self._loading: Future[_Loaded] | None = None

    def check(self, stamps: object, load: Callable[[], _Loaded]) -> None:
        if stamps == self._stamps or self._loading:
            return
        self._stamps = stamps
        if self._background:
            self._loading = self._background.submit(load)
        else:
            self._loading = Future()
            self._loading.set_result(load())

    def take(self) -> _Loaded | None:
        """What has been read since the last call, if anything."""
        if not (self._loading and self._loading.done()):
            return None
        loaded, self._loading = self._loading.result(), None
        return loaded
