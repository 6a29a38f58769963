"""What the kiosk asks of the machine that it runs on."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Services:
    record_of: Callable[[str], int] = lambda game_id: 0
    has_pin: Callable[[], bool] = lambda: False
    check_pin: Callable[[str], bool] = lambda typed: False
    pin_wait_s: Callable[[], float] = lambda: 0
    shut_down: Callable[[], None] | None = None
    web_address: str | None = None
    is_public: bool = False  # a café's: the staff menu stays shut until a PIN is set
