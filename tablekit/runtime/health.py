"""What is wrong with the kit itself, as guests are told it and as staff are."""

import logging

from tablekit.kiosk.flow.kiosk import Kiosk
from tablekit.ui.message import Words

_NOTICE_S = 10.0
_log = logging.getLogger(__name__)


class Health:
    """A fault is named by its part, such as "camera". Staff see it until it is mended or dismissed."""

    def __init__(self, kiosk: Kiosk) -> None:
        self.faults: dict[str, Words] = {}
        self._kiosk = kiosk
        self._on_screen_until_s: dict[str, float] = {}  # for the faults that do not stop play

    def report(self, part: str, fault: Words | None) -> None:
        """Shows a fault until its part reports None."""
        self._on_screen_until_s.pop(part, None)
        self._kiosk.report(part, fault)
        self.tell_staff(part, fault)

    def notify(self, part: str, fault: Words, now_s: float) -> None:
        """Guests see it for ten seconds only, since play goes on."""
        self.report(part, fault)
        self._on_screen_until_s[part] = now_s + _NOTICE_S

    def remind(self, part: str, fault: Words) -> None:
        """For staff alone, until they dismiss it."""
        self.faults[part], self._on_screen_until_s[part] = fault, 0

    def tell_staff(self, part: str, fault: Words | None) -> None:
        """For staff alone, until its part reports None."""
        if fault is None:
            self.faults.pop(part, None)
        else:
            self.faults[part] = fault

    def log_once(self, part: str, cause: str) -> None:
        if part not in self._kiosk.troubles:
            _log.warning("%s", cause)

    def can_dismiss(self, part: str) -> bool:
        return part in self._on_screen_until_s

    def tick(self, now_s: float) -> None:
        for part, until_s in self._on_screen_until_s.items():
            if now_s > until_s:
                self._kiosk.report(part, None)


def log_fault(fault: Exception) -> None:
    _log.error("The referee had a fault, and was built again from the saved moves.", exc_info=fault)
