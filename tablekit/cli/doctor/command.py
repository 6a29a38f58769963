from collections.abc import Iterator
from dataclasses import asdict
from typing import Annotated

import typer

from tablekit.cli.common import AsJson, print_json
from tablekit.cli.doctor import checks
from tablekit.cli.doctor.checks import Finding, Status
from tablekit.cli.rig_options import CameraToUse, RigName, RigToCheck, rig_named, source_named, usual_rig
from tablekit.devices.camera_source import CameraSource
from tablekit.errors import KitError


def doctor(
    rig: RigToCheck = None,
    camera: CameraToUse = None,
    buttons: Annotated[bool, typer.Option("--buttons", help="Also ask for each button to be pressed.")] = False,
    skip_devices: Annotated[
        bool, typer.Option("--skip-devices", help="Leave out the devices, which a running kit holds.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Check the kit, and say how to mend what fails."""
    failed = []
    for found in _findings(rig, source_named(camera, rig), buttons, skip_devices):
        if found.status is Status.FAILED:
            failed.append(found.check)
        if as_json:
            print_json({**asdict(found), "ok": found.status is not Status.FAILED})
        else:
            print(f"{found.status.upper():<8} {found.check:<17} {found.detail}", flush=True)
            if found.fix:
                print(f"{'':<26} Fix: {found.fix}", flush=True)
    if failed:
        raise KitError(f"These checks failed: {', '.join(failed)}.")


def _findings(
    name: RigName | None, source: CameraSource | None, buttons: bool, skip_devices: bool
) -> Iterator[Finding]:
    loaded = checks.libraries()
    yield loaded
    if loaded.status is Status.FAILED and "zbar" not in loaded.detail:
        return

    from tablekit.cli.doctor.buttons import check_buttons
    from tablekit.cli.doctor.speed import speed
    from tablekit.installed import FAILURES, GAMES
    from tablekit.runtime.settings_sections import settings_file
    from tablekit.storage.files import Home

    home, games = Home.find(), list(GAMES.values())
    name = name or usual_rig(RigName.LAPTOP)
    settings, _ = settings_file(home, games).load()
    rig = rig_named(name, settings, source)
    if skip_devices:
        yield Finding("devices", Status.SKIPPED, "They are left to the kit that is running.")
    else:
        yield from checks.devices(rig, settings, is_pi=rig.open_buttons is not None)
    yield from checks.files(home, games)
    yield checks.games_loaded(games, FAILURES)
    yield checks.broker(str(settings["mqtt"]["url"]), home)
    yield speed()
    yield checks.power()
    if buttons:
        yield from check_buttons(rig, lambda request: typer.echo(request, err=True))
