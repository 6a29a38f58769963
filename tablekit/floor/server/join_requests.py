"""The tables that are asking to join."""

import secrets
import threading
import time
from dataclasses import dataclass, field

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from tablekit.errors import RefusedError
from tablekit.floor.protocol.pairing import Login, Request, Ticket, code_of, digest_of
from tablekit.ui.message import msg

_A_MINUTE, _MOST_WAITING = RateLimitItemPerMinute(6), 20  # from one address; in all
_GONE_AFTER_S = 10.0  # a table asks how it stands twice a second


@dataclass
class Waiting:
    """`id` names it on the page. Its ticket is the table's secret."""

    request: Request
    ticket: Ticket
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    heard_s: float = field(default_factory=time.monotonic)
    code: str | None = None
    login: Login | None = None


class JoinRequests:
    """Any thread may use it."""

    def __init__(self) -> None:
        self._waiting: dict[str, Waiting] = {}
        self._rate, self._lock = MovingWindowRateLimiter(MemoryStorage()), threading.Lock()

    def ask(self, address: str, request: Request) -> Ticket:
        with self._lock:
            self._waiting = {key: each for key, each in self._waiting.items() if _is_there(each)}
            if len(self._waiting) >= _MOST_WAITING or not self._rate.hit(_A_MINUTE, address):
                raise RefusedError(msg("Too many tables are asking to join. Try again in a minute."), 429)
            ticket = Ticket(ticket=secrets.token_hex(16), number=secrets.token_hex(16))
            self._waiting[ticket.ticket] = Waiting(request, ticket)
            return ticket

    def standing(self, ticket: str, number: str, certificate: bytes) -> Login | None:
        if not (waiting := self._waiting.get(ticket)) or digest_of(number) != waiting.request.promise:
            raise RefusedError(msg("The floor did not accept this table."), 404)
        waiting.heard_s, waiting.code = time.monotonic(), code_of(certificate, number, waiting.ticket.number)
        return waiting.login

    def shown(self) -> list[Waiting]:
        return [each for each in list(self._waiting.values()) if each.code and not each.login and _is_there(each)]

    def find(self, request_id: str) -> Waiting | None:
        return next((each for each in list(self._waiting.values()) if each.id == request_id and _is_there(each)), None)

    def refuse(self, request_id: str) -> None:
        with self._lock:
            self._waiting = {key: each for key, each in self._waiting.items() if each.id != request_id or each.login}


def _is_there(waiting: Waiting) -> bool:
    return time.monotonic() - waiting.heard_s < _GONE_AFTER_S
