import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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
from tablekit.devices.camera_source import PHONE, CameraSource
from tablekit.errors import BadInputError
from tablekit.ui.message import Words

if TYPE_CHECKING:
    from tablekit.runtime.loop import Loop
    from tablekit.runtime.session import Session

_RIGS = {"": RigName.NONE, "none": RigName.NONE, "simulated": RigName.SIM}  # by the setting `use`


def run(
    rig: Annotated[
        RigName | None,
        typer.Option(
            case_sensitive=False,
            help="With none, cards are typed. [default: the kit asks what you have, and remembers]",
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
    fault: Words | None = None
    while (fault := _run_once(rig, source, record, kiosk, fault)) is not None:
        pass


def _run_once(
    rig: RigName | None, source: CameraSource | None, record: Path | None, is_kiosk: bool, fault: Words | None
) -> Words | None:
    """None once the kit is to stop. Otherwise it starts again on another rig, and this is why, if that is a fault."""
    from tablekit.devices.camera import CameraError
    from tablekit.installed import GAMES
    from tablekit.kiosk.flow.first_run import first_run_menu
    from tablekit.runtime.rigs import is_raspberry_pi
    from tablekit.runtime.settings_sections import settings_file
    from tablekit.storage.files import Home

    use = "" if fault else str(settings_file(Home.find(), GAMES.values()).load()[0]["camera"]["use"])
    is_open = rig is None and source is None and not is_kiosk
    name = (
        rig
        or (_RIGS.get(use) if is_open else None)
        or usual_rig(RigName.LAPTOP if source is not None or use else RigName.SIM)
    )
    camera = PHONE if source is None and use == "phone" else source
    with open_session(record, is_kiosk, rig is RigName.PI or is_raspberry_pi(), name is RigName.SIM) as session:
        kiosk = session.kiosk
        kiosk.may_choose_a_rig, kiosk.named_camera = is_open, "phone" if source == PHONE else None
        if fault:
            kiosk.change_settings("camera", {"use": ""})
        if (
            not use
            and (is_open or (source == PHONE and not is_kiosk and not kiosk.settings["table"]["deck"]))
            and not kiosk.menu
        ):
            kiosk.open_menu(first_run_menu(kiosk, fault))
        try:
            loop = loop_of(session, rig_named(name, kiosk.settings, camera), is_kiosk)
        except CameraError as error:
            if not is_open:
                raise
            return error.words
        keep_running(loop, _until_another_is_chosen(loop, session, use if is_open else None))
        return "" if loop.is_running else None


def _until_another_is_chosen(loop: "Loop", session: "Session", use: str | None) -> Callable[[], bool]:
    """It also prints the camera page's address, once there is one."""
    from tablekit.web.kit.backend import WebBackend

    unprinted = [link for link in loop.links if isinstance(link, WebBackend)]

    def is_wanted() -> bool:
        if session.phone and unprinted and (address := unprinted[0].camera_address):
            print(f"The camera page is at {address}", flush=True)
            unprinted.clear()
        return use is None or session.kiosk.has_a_game or session.kiosk.own_settings["camera"]["use"] == use

    return is_wanted
