import logging
import os
import socket
from contextlib import suppress

_EVERY_S = 2.0


class Watchdog:
    """Tells systemd that the loop is alive. Without systemd it does nothing."""

    def __init__(self) -> None:
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        self._fed_s: float | None = None
        self._has_given_up = False

    def feed(self, now_s: float) -> None:
        if not self._has_given_up and (self._fed_s is None or now_s - self._fed_s >= _EVERY_S):
            self._send(b"READY=1\nWATCHDOG=1" if self._fed_s is None else b"WATCHDOG=1")
            self._fed_s = now_s

    def give_up(self, cause: str) -> None:
        """Has systemd start the kit again at once."""
        if not self._has_given_up:
            self._has_given_up = True
            logging.getLogger(__name__).error("%s", cause)
            self._send(b"WATCHDOG=trigger")

    def _send(self, message: bytes) -> None:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as notifier:
                notifier.setblocking(False)
                notifier.sendto(message, self._address)
