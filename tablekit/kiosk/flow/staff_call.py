from tablekit.ui.menu import Choice, Menu
from tablekit.ui.message import Words, msg

CALL_STAFF = msg("Call staff")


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
