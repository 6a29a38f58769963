"""Asks for each button in turn, and answers each with a note on the buzzer."""

import queue
import time
from collections.abc import Callable, Iterator
from contextlib import closing

from tablekit.cli.doctor.checks import Finding, Status
from tablekit.errors import KitError
from tablekit.runtime.rigs import Rig
from tablekit.ui.buttons import Button, Press

_PATIENCE_S = 15.0


def check_buttons(rig: Rig, ask: Callable[[str], None], patience_s: float = _PATIENCE_S) -> Iterator[Finding]:
    try:
        yield from _walk(rig, ask, patience_s)
    except KitError as error:
        yield Finding("buttons", Status.FAILED, str(error), "Mend the pins and the buzzer first.")


def _walk(rig: Rig, ask: Callable[[str], None], patience_s: float) -> Iterator[Finding]:
    if rig.open_buttons is None:
        yield Finding("buttons", Status.SKIPPED, "This rig has no buttons to press.")
        return
    presses: queue.SimpleQueue[Press] = queue.SimpleQueue()
    box = rig.open_buttons(lambda contact, is_down: presses.put(contact) if is_down else None)
    with closing(box), closing(rig.open_sounder()) as buzzer:
        for button in Button:
            while not presses.empty():
                presses.get()
            ask(f"Press {button}. The buzzer should answer.")
            check = f"button {button}"
            try:
                heard = presses.get(timeout=patience_s)
            except queue.Empty:
                yield Finding(
                    check, Status.FAILED, "No press came.", "Check its two wires: one to its pin, one to ground."
                )
                continue
            buzzer.sound(660, 0.15, 1)
            time.sleep(0.15)
            buzzer.hush()
            if heard == Press(button):
                yield Finding(check, Status.OK, "pressed")
            else:
                other = f"player {heard.player}" if heard.player else heard.button
                yield Finding(
                    check, Status.FAILED, f"It came as {other}.", "Swap the two wires, or the pins in settings.toml."
                )
