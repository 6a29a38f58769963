"""`tablekit run`"""

import logging
import secrets
import signal
import sys
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tablekit.cli.demo import demo


class RigName(StrEnum):
    PI = "pi"
    LAPTOP = "laptop"
    SIM = "sim"


def run(
    rig: Annotated[RigName | None, typer.Option(help="[default: pi on a Raspberry Pi, else sim]")] = None,
    record: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep each game's video and presses here.")] = None,
) -> None:
    """Start the kiosk."""
    from tablekit.app import rigs
    from tablekit.app.loop import Loop
    from tablekit.app.recorder import prepare_folder
    from tablekit.app.station import Station
    from tablekit.games import DECKS, GAMES
    from tablekit.screen import display
    from tablekit.storage.files import Home

    logging.basicConfig(format="%(message)s")
    if rig is None and rigs.is_raspberry_pi():
        rig = RigName.PI
    if rig is None:
        try:
            display.connect()
        except display.NoDisplayError:
            print(
                "There is no Pi and no display here, so simulated players will play `tablekit demo`.", file=sys.stderr
            )
            demo(record=record)
            return
    if record:
        prepare_folder(record)

    seed = secrets.randbits(31)
    with closing(Station(list(GAMES.values()), Home.find(), seed, record)) as station:
        if rig is RigName.PI:
            chosen = rigs.pi_rig(station.kiosk.settings)
        elif rig is RigName.LAPTOP:
            chosen = rigs.laptop_rig(station.kiosk.settings)
        else:
            from tablekit.sim.desk import sim_rig

            chosen = sim_rig(DECKS, seed)
        with closing(Loop(station, chosen)) as loop:
            for stop in (signal.SIGINT, signal.SIGTERM):
                signal.signal(stop, lambda *_: setattr(loop, "is_running", False))
            while loop.is_running:
                loop.step()
