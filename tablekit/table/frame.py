from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from numpy.typing import NDArray

from tablekit.geometry import Point

# OpenCV's own annotations lose an array's element type at every call, so none is claimed here.
Array: TypeAlias = NDArray[Any]
# Takes some pixels from a picture of the view, whatever its size.
Sampler: TypeAlias = Callable[[Array], Array]
# At a table that is at rest, as a rule, and while an arm is over the cards.
SLOWEST_FRAMES_PER_S, FRAMES_PER_S, FASTEST_FRAMES_PER_S = 5, 10, 30
_CELLS_ACROSS = 288

# The scale down to which the benchmark meets its target, and the blur up to which it does.
FEWEST_PX_PER_MM = 1.2
MOST_BLUR_MM = 0.8


def thumbnail_of(width: int, height: int) -> tuple[int, tuple[int, int]]:
    """Changes are looked for in a thumbnail. This is the side in pixels of one of its cells, and its size in cells."""
    cell_px = max(2, round(max(width, height) / _CELLS_ACROSS))
    return cell_px, (max(1, width // cell_px), max(1, height // cell_px))


class Frame:
    """A picture from a camera. Only pixels and a time ever reach the vision code.

    A camera's own kind of frame may make `grey` and `colour` only when they are asked for, which is slow. Code that
    runs in every frame uses the rest.
    """

    black = 0  # the level of black in `luma`
    small: "Frame | None" = None  # the camera's own reduced copy, if it makes one

    def __init__(self, at_s: float, grey: Array, colour: Array) -> None:
        self.at_s = at_s
        self.luma = grey  # the brightness as the camera gave it, which will do for correlating
        self._colour = colour

    @property
    def grey(self) -> Array:
        return self.luma

    @property
    def colour(self) -> Array:
        """BGR, of the same view, at the same size or smaller."""
        return self._colour

    def sampled_grey(self, sampler: Sampler) -> Array:
        return sampler(self.grey)

    def sampled_colour(self, sampler: Sampler) -> Array:
        return sampler(self.colour)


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
