"""What simulated players do. Places are in millimetres from the middle of the table."""

from dataclasses import dataclass
from typing import TypeAlias

from tablekit.geometry import ORIGIN, Point
from tablekit.ui.buttons import Button


@dataclass(frozen=True)
class Piece:
    """A printed card. It is known by its face."""

    id: str
    at: Point
    angle_deg: float = 0
    face_up: bool = True
    crystal: str | None = None
    height_mm: float = 0
    width_share: float = 1  # less while it is being turned over
    speed: Point = ORIGIN  # in millimetres a second
    is_secret: bool = False  # its face shows only because its owner is peeking
    is_in_hand: bool = False  # the person at the simulated table sees it, and the camera does not


HAND_EDGE_MM = 190  # any nearer to the person, and a card that was in their hand still is
MUG = "mug"  # the id of a piece that is no card


@dataclass(frozen=True)
class Lay:
    """Brings a card from outside the view."""

    piece: Piece
    seat_deg: float | None = None  # where the arm comes from; either side, if it does not matter


@dataclass(frozen=True)
class Shift:
    """Slides a card."""

    id: str
    to: Point


@dataclass(frozen=True)
class Flip:
    """Turns a card over where it lies."""

    id: str
    nudge: Point = ORIGIN
    turn_deg: float = 0


@dataclass(frozen=True)
class Take:
    """Carries cards out of the view, in one sweep."""

    ids: tuple[str, ...]
    seat_deg: float | None = None


@dataclass(frozen=True)
class Hover:
    """Rests an arm over a place."""

    at: Point
    rest_s: float
    seat_deg: float | None = None


@dataclass(frozen=True)
class AtOnce:
    """A chore that no player does, so no arm is seen."""

    act: Lay | Flip | Take


@dataclass(frozen=True)
class Push:
    """Presses a button."""

    button: Button
    held: bool = False
    unless_asked: bool = False  # players can see that it would answer a question instead


@dataclass(frozen=True)
class Wait:
    """Lets time pass."""

    seconds: float


@dataclass(frozen=True)
class Answer:
    """Picks a choice with the buttons, if the kit asks a question whose id starts so."""

    question: str
    choice: int
    within_s: float = 2.0


@dataclass(frozen=True)
class IfWarned:
    """What players do if the kit soon gives this warning."""

    reason: str
    acts: tuple["Act", ...]


@dataclass(frozen=True)
class Waypoint:
    """Where the fingertips are after `seconds` more, and how the cards that it moves lie by then."""

    fingertip: Point
    seconds: float
    pieces: tuple[Piece, ...] = ()


@dataclass(frozen=True)
class Gesture:
    """One visit of an arm from a shoulder. A piece stays wherever the last waypoint that names it leaves it.

    The next act starts after `wait_s`, so that several arms can be at work at once, or else when the arm has gone.
    """

    shoulder: Point
    waypoints: tuple[Waypoint, ...]
    wait_s: float | None = None


Act: TypeAlias = Lay | Shift | Flip | Take | Hover | AtOnce | Push | Wait | Answer | IfWarned | Gesture


@dataclass(frozen=True)
class Script:
    """A table as it is set out, and all that is then done at it."""

    pieces: tuple[Piece, ...]
    acts: tuple[Act, ...]
    truth: tuple[object, ...] = ()  # what really happens, for a benchmark to check the referee against
