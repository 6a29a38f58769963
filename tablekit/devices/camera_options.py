"""The camera's settings. They are apart from the rest so that reading the settings does not load OpenCV."""

from tablekit.devices.camera_source import HIGHEST_INDEX
from tablekit.engine.option import Option
from tablekit.ui.message import msg

CAMERA_OPTIONS = (
    Option(
        "use", msg("The camera, if the command names none; empty asks"), "", ("", "phone", "own", "none", "simulated")
    ),
    Option("index", msg("Which camera, if there are several"), 0, limits=(0, HIGHEST_INDEX)),
    Option("mains_hz", msg("Of the lights, against flicker; 0 for daylight"), 50, (0, 50, 60)),
    Option("focus_dioptres", msg("1 / height in metres; 0 focuses once at each start"), 0.0, limits=(0, 15)),
    Option("exposure_stops", msg("Brighter or darker than automatic"), 0.0, limits=(-4, 4)),
)
