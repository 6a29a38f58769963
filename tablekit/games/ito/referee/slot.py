import math
from dataclasses import dataclass

from tablekit.geometry import Point
from tablekit.table.arms import Reach
from tablekit.table.rows import Row
from tablekit.table.scene import Card


@dataclass(eq=False)
class Slot:
    """One card of a locked row."""

    card: Card  # as it last surely lay
    row: Row
    way: Point
    home: Point
    back_at: Point
    crystal: str | None
    line: int = 0  # of its row
    is_abreast: bool = False  # of the slot before it
    beside_mm: float = math.inf  # to the nearest slot in another line, or abreast
    lying: Card | None = None  # as it is believed to lie now; None while it is off the table
    number: int | None = None  # the face that has come up for it, once that is clear
    called: int | None = None  # what the referee announced, for as long as that might be revised
    left_s: float | None = None  # since when it has not been seen as it last surely lay
    disturbed_s: float | None = None  # when it was first out of sight since the row was last still
    arm: Reach | None = None  # that lifted it
    typed: int | None = None  # its number, if that was told with no face on the table
    is_covered: bool = False  # its face lies under another
    in_hand: int | None = None  # the face that was seen as it was carried off
    has_turned: bool = False  # a face has come down for it, whether or not that was clear
    told_at: Point | None = None  # where its face first lay
    is_unread: bool = False  # something that cannot be read lies in its place

    @property
    def shows_its_back(self) -> bool:
        return self.lying is not None and self.lying.is_visible and not self.lying.is_face

    @property
    def is_taken_up(self) -> bool:
        return bool(self.number) or self.lying is None

    def is_in_line_with(self, earlier: "Slot") -> bool:
        return self.row is earlier.row and self.line == earlier.line and not self.is_abreast
