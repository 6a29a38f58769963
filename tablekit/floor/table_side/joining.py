"""A table's side of joining a floor."""

import http.client
import json
import re
import secrets
import ssl
import threading
from contextlib import closing

from tablekit.floor.protocol import mdns
from tablekit.floor.protocol.pairing import Login, Request, Ticket, code_of, digest_of
from tablekit.floor.protocol.topics import FLOOR_PORT
from tablekit.floor.table_side.membership import broker_of
from tablekit.runtime.broker_url import Broker
from tablekit.ui.message import Words, msg

_ANSWERS_S, _ASKS_EVERY_S, _SEARCHES = 5.0, 0.5, 3


class JoinAttempt:
    """Runs on a thread of its own, and sets `code`, and then `broker` or `fault`."""

    def __init__(self, typed: str, own_host: str, name: str, former_id: str | None) -> None:
        self.code: str | None = None
        self.broker: Broker | None = None
        self.fault: Words | None = None
        self._number = secrets.token_hex(16)
        self._request = Request(promise=digest_of(self._number), name=name, former_id=former_id)
        self._certificate: bytes | None = None
        self._ending = threading.Event()
        threading.Thread(target=self._run, args=(typed, own_host), name="joining", daemon=True).start()

    def close(self) -> None:
        self._ending.set()

    def _run(self, typed: str, own_host: str) -> None:
        self.fault = self._try([(typed, 0)] if typed else self._search(own_host))

    def _search(self, own_host: str) -> list[tuple[str, int]]:
        found = next(filter(None, (mdns.find_floors(own_host) for _ in range(_SEARCHES))), [])
        return [(each.host, each.secure_port) for each in found]

    def _try(self, places: list[tuple[str, int]]) -> Words | None:
        fault = msg("No floor was found. Check that it is on, and on this network, or type its address.")
        for host, port in places:
            try:
                return self._join(*((host, port) if port else _secure_address(host)))
            except (OSError, ValueError, LookupError, TypeError, http.client.HTTPException):
                fault = msg("No floor answers at {address}.", address=host)
        return fault

    def _join(self, host: str, port: int) -> Words | None:
        status, answer = self._post(host, port, "ask", self._request.payload())
        if status == 409:
            return msg("This café has a broker of its own. Give its URL to this table, on the staff page.")
        if status == 429:
            return msg("Too many tables are asking to join. Try again in a minute.")
        ticket = Ticket.read(answer)
        while not self._ending.is_set():
            status, answer = self._post(host, port, ticket.ticket, self._number.encode())
            if status == 200:
                self.broker = broker_of(host, Login.read(answer))
                return None
            if status != 202:
                return msg("The floor did not accept this table.")
            self.code = code_of(self._certificate or b"", self._number, ticket.number)
            self._ending.wait(_ASKS_EVERY_S)
        return None

    def _post(self, host: str, port: int, step: str, body: bytes) -> tuple[int, bytes]:
        # The code vouches for the certificate, so it must be the same one throughout.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        with closing(http.client.HTTPSConnection(host, port, timeout=_ANSWERS_S, context=context)) as connection:
            connection.connect()
            shown = connection.sock.getpeercert(binary_form=True)
            if shown != (self._certificate or shown):
                raise ValueError
            self._certificate = shown
            connection.request("POST", f"/join/{step}", body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            return response.status, response.read(20_000)


def _secure_address(typed: str) -> tuple[str, int]:
    """Staff type the address of the floor's page, with its port only if that is unusual."""
    if not (place := re.fullmatch(r"(\d{1,3}(?:\.\d{1,3}){3})(?::(\d{1,5}))?", typed)):
        raise ValueError
    with closing(http.client.HTTPConnection(place[1], min(65535, int(place[2] or FLOOR_PORT)), _ANSWERS_S)) as plain:
        plain.request("GET", "/join")
        return place[1], int(json.loads(plain.getresponse().read(1000))["secure_port"])
