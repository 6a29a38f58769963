"""The Pi's 40-pin header, and what the kit's default settings put on it."""

import re
from dataclasses import dataclass
from enum import Enum

from tablekit.devices.pins import PIN_OPTIONS, lights_of, player_pins
from tablekit.ui.buttons import Button

# From pin 1. A number is a GPIO's.
HEADER: tuple[int | str, ...] = (
    *("3V3", "5V", 2, "5V", 3, "GND", 4, 14, "GND", 15, 17, 18, 27, "GND", 22, 23, "3V3", 24, 10, "GND"),
    *(9, 25, 11, 8, "GND", 7, 0, 1, 5, "GND", 6, 12, 13, "GND", 19, 16, 26, 20, "GND", 21),
)
# Touch Display 2's plug covers pins 2, 4 and 6, so the buzzer does without 5 V.
SUPPLY_PIN, GROUND_PIN = 17, 14
BASE_RESISTOR, PULL_DOWN, BUZZER_RESISTOR, LIGHT_RESISTOR = "1 kΩ", "10 kΩ", "47 Ω", "330 Ω"
_NAMES = {Button.A: "A", Button.B: "B", Button.HOURGLASS: "Hourglass", Button.BACK: "Back"}


class Kind(Enum):
    """The value says where the wire goes."""

    SWITCH = "through the switch to ground"
    BUZZER = f"through {BASE_RESISTOR} to the transistor's base"
    LIGHT = f"through {LIGHT_RESISTOR} and the LED to ground"


@dataclass(frozen=True)
class Connection:
    name: str
    gpio: int
    kind: Kind
    setting: str
    is_optional: bool = False

    @property
    def pin(self) -> int:
        return HEADER.index(self.gpio) + 1


def suggested_pins() -> dict[str, int | float | str]:
    """The defaults. A list that is empty by default takes the example that the settings file gives for it."""
    examples = {option.key: re.search(r'such as "([0-9 ]+)"', option.label.id) for option in PIN_OPTIONS}
    return {option.key: found[1] if (found := examples[option.key]) else option.default for option in PIN_OPTIONS}


def connections() -> list[Connection]:
    pins = suggested_pins()
    lights, players = lights_of(pins).items(), enumerate(player_pins(pins), start=1)
    return [
        *(Connection(f"{name} button", int(pins[button]), Kind.SWITCH, button) for button, name in _NAMES.items()),
        Connection("Buzzer", int(pins["buzzer"]), Kind.BUZZER, "buzzer"),
        *(Connection(f"{_NAMES[button]} light", gpio, Kind.LIGHT, "lights", True) for button, gpio in lights),
        *(Connection(f"Player {player}", gpio, Kind.SWITCH, "players", True) for player, gpio in players),
    ]


def pin_table(wired: list[Connection]) -> list[list[str]]:
    return [
        ["part", "header pin", "signal", "goes", "setting"],
        ["Supply", str(SUPPLY_PIN), str(HEADER[SUPPLY_PIN - 1]), f"through {BUZZER_RESISTOR} to the buzzer's +", ""],
        ["Ground", str(GROUND_PIN), str(HEADER[GROUND_PIN - 1]), "to every switch and LED, and the emitter", ""],
        *(
            [
                wire.name + " (optional)" * wire.is_optional,
                str(wire.pin),
                f"GPIO {wire.gpio}",
                wire.kind.value,
                f"`{wire.setting}`",
            ]
            for wire in wired
        ),
    ]
