"""The kit's colours, on paper and on screen."""

from dataclasses import dataclass

from tablekit.ui.drawing import Colour
from tablekit.ui.message import Message, msg

BLACK = "#000000"
WHITE = "#ffffff"
PAPER = "#fffffe"  # white that must stay bare in every style, because the camera measures it
INK = "#221c4a"
CREAM = "#fff8ea"

NIGHT = "#171339"
PANEL = "#2b2560"
RULE = "#7d76c2"
MUTED = "#c3bdf0"
GOLD = "#ffd24a"
GOOD = "#5fe0a0"
BAD = "#ff8f8f"


@dataclass(frozen=True)
class Hue:
    """One of the rainbow's seven. Its name and its shape tell it apart for those who cannot see the colour."""

    id: str
    colour: Colour
    name: Message
    shape: str


HUES = (
    Hue("red", "#e83a3f", msg("Red"), "heart"),
    Hue("orange", "#f98a1e", msg("Orange"), "disc"),
    Hue("yellow", "#fbd324", msg("Yellow"), "star"),
    Hue("green", "#35b558", msg("Green"), "triangle"),
    Hue("blue", "#2a9df0", msg("Blue"), "drop"),
    Hue("indigo", "#4a4fd0", msg("Indigo"), "square"),
    Hue("violet", "#ad52dc", msg("Violet"), "diamond"),
)
HUE_BY_ID = {hue.id: hue for hue in HUES}
RAINBOW = tuple(hue.colour for hue in HUES)


def rgb(colour: Colour) -> tuple[int, int, int]:
    return int(colour[1:3], 16), int(colour[3:5], 16), int(colour[5:7], 16)


def mix(first: Colour, second: Colour, share: float) -> Colour:
    """`first`, moved by `share` towards `second`."""
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in zip(rgb(first), rgb(second), strict=True))
