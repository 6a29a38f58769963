from dataclasses import dataclass

from tablekit.geometry import Point

# The scale down to which the benchmark meets its target, and the blur up to which it does.
FEWEST_PX_PER_MM = 1.2
MOST_BLUR_MM = 0.8


@dataclass(frozen=True)
class CameraFindings:
    """How well the camera is set up. Places are shares of the picture's width and height."""

    cards: int = 0
    px_per_mm: float = 0
    blur_mm: float = 0
    paper: float = 128  # the cards' white, from 0 to 255
    flicker: float = 0  # the share by which bands of the picture change from frame to frame
    glare: tuple[Point, ...] = ()
    usable: tuple[Point, ...] = ()  # the outline of where cards are large enough to read
    usable_mm: Point = Point(0, 0)  # noqa: RUF009
