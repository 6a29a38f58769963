import sys
from pathlib import Path
from typing import Annotated

import typer

from tablekit.cli.demo import demo
from tablekit.cli.rig_options import (
    CameraToUse,
    RigName,
    keep_running,
    loop_of,
    open_session,
    rig_named,
    source_named,
    usual_rig,
)
from tablekit.errors import BadInputError


def run(
    rig: Annotated[
        RigName | None,
        typer.Option(
            case_sensitive=False,
            help="With none, cards are typed. [default: pi on a Raspberry Pi, else laptop with --camera, else sim]",
        ),
    ] = None,
    camera: CameraToUse = None,
    record: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep each game's video and presses here.")] = None,
    kiosk: Annotated[
        bool, typer.Option("--kiosk", help="Unattended: full screen, no quitting, wait for devices.")
    ] = False,
) -> None:
    """Start the kiosk."""
    from tablekit.devices.screen.display import is_connected
    from tablekit.runtime.recorder import prepare_folder
    from tablekit.runtime.rigs import is_raspberry_pi

    source = source_named(camera, rig)
    if rig is RigName.NONE and record:
        raise BadInputError("--rig none has no camera, so there is nothing for --record to film.")
    if rig is None and source is None and not is_raspberry_pi() and not is_connected():
        print("There is no Pi and no display here, so simulated players will play `tablekit demo`.", file=sys.stderr)
        demo(record=record)
        return
    if record:
        prepare_folder(record)
    name = rig or usual_rig(RigName.SIM if source is None else RigName.LAPTOP)
    with open_session(record, kiosk, rig is RigName.PI or is_raspberry_pi(), name is RigName.SIM) as session:
        chosen = rig_named(name, session.kiosk.settings, source)
        keep_running(loop_of(session, chosen, is_unattended=kiosk))
