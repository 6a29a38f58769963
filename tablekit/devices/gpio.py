"""Buttons and a buzzer on a Pi's pins, through gpiozero."""

from collections.abc import Callable
from functools import partial
from typing import Any

import gpiozero
from gpiozero.tones import Tone

from tablekit.devices.pins import lights_of, player_pins
from tablekit.engine.option import Values
from tablekit.errors import KitError
from tablekit.ui.buttons import Button, Press

# The header's chip has had different numbers under different kernels, but keeps its label.
_HEADER_CHIPS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
_MOST_CHIPS = 32
_BOUNCE_S = 0.02


def pi_pins() -> Any:
    """The lgpio pin factory. It is named, or gpiozero would silently fall back to another."""
    try:
        import lgpio
        from gpiozero.pins.lgpio import LGPIOFactory
    except (ImportError, OSError) as error:
        raise KitError(
            f"lgpio cannot be loaded ({error}). On a Pi, install it with: sudo apt install python3-lgpio"
        ) from error
    for chip in range(_MOST_CHIPS):
        try:
            handle = lgpio.gpiochip_open(chip)
        except lgpio.error:
            continue
        label = lgpio.gpio_get_chip_info(handle)[3]
        lgpio.gpiochip_close(handle)
        if label in _HEADER_CHIPS:
            return LGPIOFactory(chip=chip)
    raise KitError("The GPIO pins cannot be opened. Is this a Raspberry Pi, and is the user in the group `gpio`?")


class ButtonBox:
    """The buttons and their lights. `on_change` must not raise, or gpiozero stops reporting every button."""

    def __init__(self, pins: Values, factory: Any, on_change: Callable[[Press, bool], None]) -> None:
        contacts = {Press(button): int(pins[button.value]) for button in Button}
        contacts |= {Press(Button.A, player=player): pin for player, pin in enumerate(player_pins(pins), start=1)}
        self._switches: list[gpiozero.Button] = []
        self._lights: dict[Button, gpiozero.LED] = {}
        try:
            for contact, pin in contacts.items():
                switch = gpiozero.Button(pin, bounce_time=_BOUNCE_S, pin_factory=factory)
                self._switches.append(switch)
                switch.when_pressed = partial(on_change, contact, True)
                switch.when_released = partial(on_change, contact, False)
                if switch.is_pressed:
                    on_change(contact, True)
            for button, pin in lights_of(pins).items():
                self._lights[button] = gpiozero.LED(pin, pin_factory=factory)
        except Exception as error:  # lgpio's own errors share no base with gpiozero's
            self.close()
            raise KitError(f"The buttons' pins cannot be used: {error}.") from error

    def light(self, live: frozenset[Button]) -> None:
        for button, light in self._lights.items():
            light.value = button in live

    def close(self) -> None:
        for device in (*self._switches, *self._lights.values()):
            device.close()


class Buzzer:
    """A passive or an active buzzer on one pin."""

    def __init__(self, pins: Values, factory: Any) -> None:
        # An active buzzer makes its own one pitch, and can only be switched.
        self._is_active = bool(pins["active_buzzer"])
        kind = gpiozero.Buzzer if self._is_active else gpiozero.TonalBuzzer
        try:
            self._device = kind(int(pins["buzzer"]), pin_factory=factory)
        except Exception as error:
            raise KitError(f"The buzzer's pin cannot be used: {error}.") from error

    def sound(self, hertz: int, seconds: float, volume: float) -> None:
        if self._is_active:
            self._device.on()
        else:
            self._device.play(Tone(frequency=hertz))

    def hush(self) -> None:
        if self._is_active:
            self._device.off()
        else:
            self._device.stop()
            # stop() ends lgpio's PWM in mid-cycle, and would leave the coil powered half the time.
            self._device.pwm_device.off()

    def close(self) -> None:
        self.hush()
        self._device.close()
