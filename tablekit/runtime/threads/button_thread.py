import queue
import threading
import time
from collections.abc import Callable

from tablekit.ui.buttons import Button, Contacts, Digit, Press

_POLL_S = 0.05


class ButtonThread:
    """Turns buttons going down and up into presses. It clicks at once, however busy the loop is."""

    def __init__(self, click: Callable[[], None], post: Callable[[Press | Digit], None]) -> None:
        self.stuck: list[Button] = []
        self._click = click
        self._post = post
        self._changes: queue.SimpleQueue[tuple[Press, bool, float] | Digit | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="buttons", daemon=True)
        self._thread.start()

    def change(self, contact: Press, is_down: bool) -> None:
        """Safe to call from any thread."""
        self._changes.put((contact, is_down, time.monotonic()))

    def type(self, digit: Digit) -> None:
        """Digits pass through here too, so that none overtakes a press."""
        self._changes.put(digit)

    def close(self) -> None:
        self._changes.put(None)
        self._thread.join(1)

    def _run(self) -> None:
        contacts = Contacts()
        while True:
            try:
                if (change := self._changes.get(timeout=None if contacts.are_all_up else _POLL_S)) is None:
                    return
                if isinstance(change, Digit):
                    contacts.settle()
                    self._click()
                    self._post(change)
                    continue
                contact, is_down, at_s = change
                presses = contacts.down(contact, at_s) if is_down else contacts.up(contact, at_s)
                if is_down and presses is not None:
                    self._click()
            except queue.Empty:
                presses = None
            for press in (*(presses or ()), *contacts.due(time.monotonic())):
                self._post(press)
            self.stuck = contacts.stuck(time.monotonic())
