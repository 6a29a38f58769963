"""What the camera has steadily seen, in millimetres on the table."""

from dataclasses import dataclass, field
from enum import StrEnum

from tablekit.geometry import Point
from tablekit.table.card import CardSpec

FLAT_MM = 10  # any higher, and a card is being held or is on a stack


@dataclass(frozen=True)
class Placed:
    """A card that the camera is following. Its `key` lasts for as long as it can do so."""

    key: int
    spec: CardSpec
    at: Point
    angle_deg: float = 0
    placed_s: float = 0  # when it came, or last moved
    hidden: bool = False  # last seen here, and now under something
    crystal: str | None = None  # a hue's id, UNKNOWN_CRYSTAL, or None for an empty spot
    is_moving: bool = False
    height_mm: float = 0  # it is at least this far above the table, by its apparent size
    came_from: int | None = None  # the key of the card that was followed here without a break
    is_tipped: bool = False  # it looks narrower than it would if it lay flat
    has_direction: bool = True  # a bought tile has no arrow, so its angle means nothing


UNKNOWN_CRYSTAL = "unknown"


class Cause(StrEnum):
    """Why a code cannot be read."""

    GLARE = "glare"
    TOO_FAR = "too-far"
    COVERED = "covered"
    OUT_OF_FOCUS = "out-of-focus"
    FOREIGN = "foreign"
    UNSURE = "unsure"  # like a card of a learned deck, but not clearly any one


class Obstacle(StrEnum):
    """Why the camera cannot see the table at all."""

    DARK = "dark"
    SHAKING = "shaking"
    COVERED = "covered"


@dataclass(frozen=True)
class Unread:
    """Something framed like one of our cards, which stays unreadable."""

    at: Point
    cause: Cause


@dataclass(frozen=True, eq=False)
class BoughtFace:
    """A picture of a face that lies at rest, from which its deck can learn it. It has no id if it was not read."""

    at: Point
    card_id: str | None
    picture: bytes = field(repr=False)


@dataclass(frozen=True)
class Arm:
    """Something over the table that is not a card. One that has no `entry` does not reach the edge of the picture."""

    points: tuple[Point, ...]  # about 20 mm apart
    entry: Point | None = None


@dataclass(frozen=True)
class Table:
    """One frame's worth of what the camera knows. Places stay the same when the camera is knocked."""

    cards: tuple[Placed, ...] = ()
    arms: tuple[Arm, ...] = ()
    unread: tuple[Unread, ...] = ()
    outline: tuple[Point, ...] = ()  # the edge of the camera's view; none if there is no camera
    at_s: float = 0  # the frame's own time
    bunches: tuple[Point, ...] = ()  # points on cards that have come to lie too close together to read
    obstacle: Obstacle | None = None
    bought_faces: tuple[BoughtFace, ...] = ()
    are_arms_fresh: bool = field(default=False, compare=False)  # they were looked for in this very frame
    is_being_searched: bool = False  # all over, so a card that has not been found may yet be there
