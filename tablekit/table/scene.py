"""What a game is told of the table: the cards that lie on it, and what has happened to them."""

from dataclasses import dataclass
from enum import Enum, auto

from tablekit.geometry import Point
from tablekit.table.arms import Reach, apart_deg
from tablekit.table.card import CardSpec, Role
from tablekit.table.table import Obstacle, Unread

_SAME_POSE_MM, _SAME_POSE_DEG = 7, 9


class Sight(Enum):
    """Whether a card that lies on the table can be read."""

    VISIBLE = auto()
    HIDDEN = auto()  # by an arm, which may be moving it
    COVERED = auto()  # by another card


class Grip(Enum):
    """How surely a card has left its player's fingers."""

    TOUCHED = auto()  # flat and still, and perhaps about to be picked up again
    RESTED = auto()  # never seen let go of, but it has lain long, or play has moved on
    LET_GO = auto()


@dataclass(frozen=True)
class Card:
    """A card that has come down on the table. One that is only held above it is in `Scene.held`."""

    key: int  # the camera's. Only this tells one back from another
    spec: CardSpec
    at: Point
    angle_deg: float = 0
    since_s: float = 0  # when it came on to the table
    placed_s: float = 0  # when it came to this place
    sight: Sight = Sight.VISIBLE
    grip: Grip = Grip.LET_GO
    arm: Reach | None = None  # that put it here
    crystal: str | None = None
    came_from: int | None = None  # the key of the back that was followed here
    is_on_a_stack: bool = False
    is_released: bool = True  # the hand that brought it has plainly drawn back
    has_direction: bool = True

    @property
    def is_face(self) -> bool:
        return self.spec.role is Role.FACE

    @property
    def is_visible(self) -> bool:
        return self.sight is Sight.VISIBLE

    @property
    def is_in_fingers(self) -> bool:
        """A face that has not been let go of may be only a peek."""
        return self.is_face and not self.is_released

    def lies_like(self, other: "Card") -> bool:
        is_turned_alike = apart_deg(self.angle_deg, other.angle_deg) < _SAME_POSE_DEG
        return is_turned_alike and self.at.distance(other.at) < _SAME_POSE_MM

    def hides(self, other: "Card", margin_mm: float = 0) -> bool:
        """Whether it would lie over the middle of the other's code, or within a margin of that."""
        x, y = other.spec.code_at.turned(other.angle_deg).plus(other.at).minus(self.at).turned(-self.angle_deg)
        return abs(x) < self.spec.width_mm / 2 + margin_mm and abs(y) < self.spec.height_mm / 2 + margin_mm


class Change(Enum):
    """What can happen to a card."""

    PUT_DOWN = auto()
    SLID = auto()  # or carried from one place on the table to another
    TURNED = auto()  # put down just where a card with its other side up has gone
    LIFTED = auto()
    COVERED = auto()
    UNCOVERED = auto()  # it shows again, just as it lay
    BUNCHED = auto()  # it came down with others, too close together to read


ARRIVALS = (Change.PUT_DOWN, Change.SLID, Change.TURNED)


@dataclass(frozen=True)
class Happening:
    """One change to one card, at the time of the frame that first showed it."""

    change: Change
    card: Card
    at_s: float
    arm: Reach | None = None


@dataclass(frozen=True)
class EmptyReach:
    """An arm came and went, and no card that the camera can read has changed. It may have drawn one."""

    arm: Reach
    at: Point
    has_met: bool = False  # its fingers met those of another player, as when a card is handed over


@dataclass(frozen=True)
class Scene:
    """The table in one frame. `cards` is the same tuple for as long as no card changes."""

    at_s: float = 0
    cards: tuple[Card, ...] = ()
    happenings: tuple[Happening, ...] = ()  # since the last scene, in order
    empty_reaches: tuple[EmptyReach, ...] = ()
    arms: tuple[Reach, ...] = ()
    arm_points: tuple[Point, ...] = ()
    is_still: bool = True  # for a moment now, no card has changed and no arm has been at one
    unread: tuple[Unread, ...] = ()
    outline: tuple[Point, ...] = ()
    obstacle: Obstacle | None = None
    held: tuple[Card, ...] = ()  # faces that are read above the table
    is_being_searched: bool = False  # all over, so a card that has not been found may yet be there

    @property
    def is_blind(self) -> bool:
        """No camera is working, so everything must be entered with the buttons."""
        return not self.outline

    @property
    def is_settled(self) -> bool:
        """No card is hidden, or still in someone's fingers."""
        return not any(card.sight is Sight.HIDDEN or card.grip is Grip.TOUCHED for card in self.cards)

    def find(self, spec: CardSpec) -> Card | None:
        return next((card for card in self.cards if card.spec is spec), None)
