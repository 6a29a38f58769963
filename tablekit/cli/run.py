"""`tablekit run`"""

import logging
import secrets
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tablekit.cli.common import RigName
from tablekit.cli.demo import demo
from tablekit.core.option import Settings

if TYPE_CHECKING:
    from tablekit.app.loop import Loop
    from tablekit.app.rigs import Rig
    from tablekit.app.station import Station


def run(
    rig: Annotated[RigName | None, typer.Option(help="[default: pi on a Raspberry Pi, else sim]")] = None,
    record: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep each game's video and presses here.")] = None,
    kiosk: Annotated[
        bool, typer.Option("--kiosk", help="Unattended: full screen, no quitting, wait for devices.")
    ] = False,
) -> None:
    """Start the kiosk."""
    from tablekit.app.loop import Loop
    from tablekit.app.recorder import prepare_folder
    from tablekit.app.rigs import is_raspberry_pi
    from tablekit.screen.display import is_connected

    if rig is None and not is_raspberry_pi() and not is_connected():
        print("There is no Pi and no display here, so simulated players will play `tablekit demo`.", file=sys.stderr)
        demo(record=record)
        return
    if record:
        prepare_folder(record)
    with closing(open_station(record)) as station:
        chosen = rig_named(rig or (RigName.PI if is_raspberry_pi() else RigName.SIM), station.kiosk.settings)
        station.kiosk.services.is_public = kiosk
        if rig is RigName.PI or is_raspberry_pi():
            station.kiosk.services.shut_down = lambda: _shut_down(station)
        keep_running(Loop(station, chosen, is_unattended=kiosk))


def open_station(record: Path | None = None) -> "Station":
    from tablekit.app.station import Station
    from tablekit.games import GAMES
    from tablekit.storage.files import Home

    logging.basicConfig(format="%(message)s")
    return Station(list(GAMES.values()), Home.find(), secrets.randbits(31), record)


def rig_named(name: RigName, settings: Settings) -> "Rig":
    from tablekit.app.rigs import laptop_rig, pi_rig
    from tablekit.games import DECKS

    if name is RigName.SIM:
        from tablekit.sim.desk import sim_rig

        return sim_rig(DECKS, secrets.randbits(31))
    return pi_rig(settings) if name is RigName.PI else laptop_rig(settings)


def keep_running(loop: "Loop", while_so: Callable[[], bool] = lambda: True) -> None:
    with closing(loop):
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: setattr(loop, "is_running", False))
        while loop.is_running and while_so():
            loop.step()


def _shut_down(station: "Station") -> None:
    from tablekit.core.message import msg

    try:
        subprocess.run(["systemctl", "--no-ask-password", "poweroff"], capture_output=True, timeout=5, check=True)
    except (subprocess.SubprocessError, OSError):
        station.notify(
            "power", msg("The kit may not shut itself down. It is safe to switch off at the wall."), station.kiosk.now_s
        )
