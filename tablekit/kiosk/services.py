from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Protocol


class PinCheck(Protocol):
    """The staff PIN, as a menu or a web page needs it."""

    @property
    def is_set(self) -> bool: ...

    @property
    def version(self) -> str:
        """Changes whenever the PIN does."""

    def wait_s(self) -> float: ...

    def check(self, typed: str) -> bool: ...

    def matches(self, typed: str) -> bool:
        """With no wait after wrong guesses, which is then for the caller to impose."""


def _raise(fault: Exception) -> None:
    raise fault


@dataclass(frozen=True)
class Services:
    """What the kiosk asks of the machine that it runs on. A replay has none of it."""

    record_of: Callable[[str], int] = lambda game_id: 0
    pin: PinCheck | None = None
    shut_down: Callable[[], None] | None = None
    is_public: bool = False  # in a café, the staff menu stays shut until a PIN is set
    remove_deck: Callable[[str], None] = lambda name: None
    log_fault: Callable[[Exception], None] = _raise  # of a referee, which is then built again
    languages: Mapping[str, str] = field(default_factory=lambda: {"en": "English"})  # each name, by its code
