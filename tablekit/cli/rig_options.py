"""What the commands that use the devices share: choosing a rig, and running the loop on it."""

import gc
import secrets
import signal
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tablekit.cli.common import typed_secret
from tablekit.devices.camera_source import CameraSource, StreamAddress, camera_source
from tablekit.engine.option import Settings
from tablekit.errors import BadInputError, KitError

if TYPE_CHECKING:
    from tablekit.runtime.loop import Loop
    from tablekit.runtime.rigs import Rig
    from tablekit.runtime.session import Session


class RigName(StrEnum):
    """The choices of `--rig`."""

    PI = "pi"
    LAPTOP = "laptop"
    SIM = "sim"
    NONE = "none"


RigToCheck = Annotated[
    RigName | None, typer.Option("--rig", case_sensitive=False, help="[default: pi on a Raspberry Pi, else laptop]")
]


CameraToUse = Annotated[
    str | None,
    typer.Option(
        "--camera", metavar="SOURCE", help="phone, a number, a device or a stream's URL. `list` names those that work."
    ),
]


def source_named(camera: str | None, rig: RigName | None) -> CameraSource | None:
    """For `--camera list`, this prints the list and ends the command."""
    if camera is None:
        return None
    if rig in (RigName.SIM, RigName.NONE):
        raise BadInputError(f"--rig {rig} uses no real camera. Leave out --camera, or leave out --rig.")
    if camera.strip().lower() == "list":
        _list_cameras(rig or usual_rig(RigName.LAPTOP))
        raise typer.Exit
    if isinstance(source := camera_source(camera), StreamAddress) and source.lacks_its_password:
        return source.with_password(typed_secret(f"Password for the camera at {source}"))
    return source


def _list_cameras(rig: RigName) -> None:
    from tablekit.devices.picamera import pi_cameras
    from tablekit.devices.webcam import working_webcams

    if not (found := list(pi_cameras() if rig is RigName.PI else working_webcams())):
        raise KitError("No camera works. Plug one in and close any program that uses it, or give a stream's URL.")
    for camera in found:
        print(f"--camera {camera.index:<3}{camera.description}")


def usual_rig(off_a_pi: RigName) -> RigName:
    from tablekit.runtime.rigs import is_raspberry_pi

    return RigName.PI if is_raspberry_pi() else off_a_pi


@contextmanager
def open_session(
    record: Path | None = None, is_public: bool = False, may_shut_down: bool = False, is_simulated: bool = False
) -> Iterator["Session"]:
    from concurrent.futures import ThreadPoolExecutor

    from tablekit.installed import FAILURES, GAMES
    from tablekit.runtime.log_file import logging_to_file
    from tablekit.runtime.session import Session
    from tablekit.storage.files import Home, locked

    home, games, seed = Home.find(), list(GAMES.values()), secrets.randbits(31)
    with (
        locked(home),
        logging_to_file(home),
        ThreadPoolExecutor(1) as background,
        closing(Session(games, home, seed, record, is_public, may_shut_down, background, is_simulated)) as session,
    ):
        for place, failure in enumerate(FAILURES):
            session.health.tell_staff(f"plug-in-{place}", failure)
        yield session


def loop_of(session: "Session", rig: "Rig", is_unattended: bool = False) -> "Loop":
    from tablekit.floor.table_side.link import FloorLink
    from tablekit.runtime.loop import Loop
    from tablekit.web.kit.backend import WebBackend

    return Loop(session, rig, (WebBackend, FloorLink), is_unattended)


def rig_named(name: RigName, settings: Settings, source: CameraSource | None = None) -> "Rig":
    from tablekit.installed import DECKS
    from tablekit.runtime.rigs import laptop_rig, pi_rig, rig_with_no_camera
    from tablekit.storage.files import Home

    if name is RigName.SIM:
        from tablekit.sim.mouse_table import sim_rig

        return sim_rig(DECKS, secrets.randbits(31), Home.find().simulated_table)
    if name is RigName.NONE:
        return rig_with_no_camera(rig_named(usual_rig(RigName.LAPTOP), settings))
    return replace(pi_rig(settings["pins"]) if name is RigName.PI else laptop_rig(), source=source)


def keep_running(loop: "Loop", is_wanted: Callable[[], bool] = lambda: True) -> None:
    with closing(loop):
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: setattr(loop, "is_running", False))
        gc.freeze()  # or each full collection would stall a frame, to walk all that has been loaded
        while loop.is_running and is_wanted():
            loop.step()
    gc.unfreeze()
