"""Which GPIO pin does what, by BCM number. The default settings and the wiring diagram both come from here."""

import re

from tablekit.engine.option import Option, Values, switch
from tablekit.ui.buttons import Button
from tablekit.ui.message import Words, msg

_FIRST, _LAST = 2, 27
PIN_OPTIONS = (
    Option("a", msg("Button A"), 17, limits=(_FIRST, _LAST)),
    Option("b", msg("Button B"), 27, limits=(_FIRST, _LAST)),
    Option("hourglass", msg("The hourglass button"), 22, limits=(_FIRST, _LAST)),
    Option("back", msg("The back button"), 23, limits=(_FIRST, _LAST)),
    Option("buzzer", msg("The buzzer's transistor"), 18, limits=(_FIRST, _LAST)),
    switch("active_buzzer", msg("The buzzer has one pitch of its own"), False),
    Option("lights", msg('Lights in the buttons a, b, hourglass and back, such as "5 6 13 19"'), ""),
    Option("players", msg('A "complete" button for each player, such as "16 20 21 26"'), ""),
)


def _listed(text: object) -> list[int]:
    return [int(number) for number in re.findall(r"[0-9]+", str(text))]


def player_pins(pins: Values) -> list[int]:
    return _listed(pins["players"])


def lights_of(pins: Values) -> dict[Button, int]:
    return dict(zip(Button, _listed(pins["lights"]), strict=False))


def wiring_fault(pins: Values) -> tuple[str, Words] | None:
    """The first setting that cannot be wired as given, and why."""
    used: dict[int, str] = {}
    for key in (option.key for option in PIN_OPTIONS if not isinstance(option.default, bool)):
        if re.search(r"[^0-9\s,;]", str(pins[key])):
            return key, msg("must be GPIO numbers with spaces between them")
        for pin in _listed(pins[key]):
            if not _FIRST <= pin <= _LAST:
                return key, msg(
                    "names GPIO {pin}, and the header has {first} to {last}", pin=pin, first=_FIRST, last=_LAST
                )
            if pin in used:
                return key, msg("uses GPIO {pin}, as {other} does", pin=pin, other=used[pin])
            used[pin] = key
    return None
