from typing import Annotated

import typer

from tablekit.cli.common import typed_secret


def pin(
    clear: Annotated[bool, typer.Option("--clear", help="Remove the PIN, which turns off the staff pages.")] = False,
) -> None:
    """Set the staff PIN. It is asked for, or read from standard input."""
    from tablekit.storage.files import Home
    from tablekit.storage.pin import Pin

    stored = Pin(Home.find().pin)
    if clear:
        stored.clear()
        print("The PIN is removed.")
        return
    stored.set(typed_secret("New PIN", is_asked_twice=True))
    print("The PIN is set.")
