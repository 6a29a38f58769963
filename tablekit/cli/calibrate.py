from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from tablekit.cli.rig_options import (
    CameraToUse,
    RigName,
    RigToCheck,
    keep_running,
    loop_of,
    open_session,
    rig_named,
    source_named,
    usual_rig,
)
from tablekit.errors import BadInputError, KitError

if TYPE_CHECKING:
    from tablekit.runtime.rigs import Rig
    from tablekit.runtime.session import Session


def calibrate(
    rig: RigToCheck = None,
    camera: CameraToUse = None,
    as_text: Annotated[
        bool, typer.Option("--text", help="Set the camera and advise once, as with no display.")
    ] = False,
) -> None:
    """Set the camera up. Spread some cards face up under it first, out to the corners."""
    from tablekit.devices.screen.display import is_connected
    from tablekit.kiosk.calibration.screen import Calibration

    source = source_named(camera, rig)
    if rig is RigName.NONE:
        raise BadInputError("--rig none has no camera to calibrate.")
    with open_session() as session:
        chosen = rig_named(rig or usual_rig(RigName.LAPTOP), session.kiosk.settings, source)
        if as_text or not is_connected():
            _in_words(session, chosen)
            return
        session.kiosk.begin(Calibration())
        keep_running(loop_of(session, chosen), is_wanted=lambda: session.kiosk.activity is not None)


def _in_words(session: "Session", rig: "Rig") -> None:
    from tablekit.engine.game import specs_of
    from tablekit.kiosk.calibration.calibrator import tune
    from tablekit.kiosk.calibration.screen import STATES, Tuning, advice_on, figures_of
    from tablekit.ui.catalogues import language
    from tablekit.vision.codes.reader import CardReader
    from tablekit.vision.photo.camera_check import findings_in

    reader, settings = CardReader(specs_of(session.kiosk.games)), session.kiosk.settings["camera"]
    with closing(rig.camera(settings)) as camera:
        tuned = tune(camera, reader, settings)
        session.kiosk.change_settings("camera", tuned.settings)
        session.save_settings()
        if tuned.outcome is Tuning.NO_FOCUS:
            raise KitError(language().say(STATES[tuned.outcome]))
        print(language().say(STATES[tuned.outcome]))
        found = findings_in(reader, camera.read().grey, camera.read().grey)
    if found.usable:
        print(language().say(figures_of(found)))
    if advice := advice_on(found):
        raise KitError(language().say(advice))
    print("The view is good.")
