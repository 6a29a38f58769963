"""What the kiosk waits for: somebody at an idle table, and staff who have been called."""

import math

from tablekit.ui.menu import Choice, Menu
from tablekit.ui.message import Words, msg

WARNING_S = 30

CALL_STAFF = msg("Call staff")


class IdleTimer:
    """Measures how long a table has been left alone, and counts down to its reset."""

    def __init__(self) -> None:
        self.resets_in_s: int | None = None  # while the warning shows
        self._last_activity_s: float | None = None

    def note_activity(self, now_s: float) -> None:
        self._last_activity_s, self.resets_in_s = now_s, None

    def idle_s(self, now_s: float) -> float:
        if self._last_activity_s is None:
            self._last_activity_s = now_s
        return now_s - self._last_activity_s

    def count_down(self, limit_s: float, now_s: float) -> None:
        left_s = limit_s - self.idle_s(now_s)
        if self.resets_in_s is None and left_s <= WARNING_S:
            # Players get the whole warning, even if the clock has jumped.
            self._last_activity_s, self.resets_in_s = now_s - limit_s + WARNING_S, WARNING_S
        elif self.resets_in_s is not None:
            self.resets_in_s = max(0, math.ceil(left_s))


class StaffCall:
    """A guest's call for staff, in a café whose tables report to one floor page."""

    def __init__(self) -> None:
        self.is_offered = False  # the kit has a broker
        self.is_connected = False
        self.since_s: float | None = None  # while a call waits for an answer

    def begin(self, now_s: float) -> Menu:
        """Calling again keeps the first call's time."""
        if self.since_s is None:
            self.since_s = now_s
        choices = [Choice(msg("Done"), lambda: None), Choice(msg("Cancel the call"), self.end)]
        return Menu("call", CALL_STAFF, lambda: choices, live_note=self._note)

    def end(self) -> None:
        self.since_s = None

    def _note(self) -> Words:
        if self.since_s is None:
            return msg("The staff have seen your call.")
        if self.is_connected:
            return msg("The staff have been called.")
        return msg("The call cannot be sent just now. Please ask at the counter.")
