"""All that players may know of a game of ito. The only numbers in it are those that the rules have revealed."""

from collections.abc import Mapping
from dataclasses import dataclass

from tablekit.engine.party import Party, Place
from tablekit.engine.topic import Topic
from tablekit.games.ito.rules.evening import Tally
from tablekit.games.ito.rules.owners import Owner
from tablekit.games.ito.rules.state import State
from tablekit.ui.message import Words


@dataclass(frozen=True)
class TeamFacts:
    """One team's row, as anyone at the table can see it."""

    team: str
    laid: int
    crystals: tuple[str | None, ...]  # a place for each card, in the order of the row
    has_tile: bool
    pressed: int  # players who have pressed "complete", where all must
    is_declared: bool  # its "complete" is waiting, or has been refused


@dataclass(frozen=True)
class Facts:
    """What the view and the spoken description are made from."""

    state: State
    teams: tuple[TeamFacts, ...]
    now_s: float
    record: int
    is_calm: bool
    is_blind: bool
    can_undo: bool
    must_clear: bool  # the last round's cards are still on the table
    is_undone: bool  # the table still shows a move that players have undone
    is_reordered: bool
    shows_oath: bool
    awaits_promise: bool
    trouble: Words | None
    reminder: Words | None
    tally: Tally  # of the whole evening
    colours: tuple[str, ...]  # of the crystals in the last finished round
    party: Party
    owners: Mapping[Place, Owner]
    topics: tuple[Topic, ...]  # while one is being chosen

    @property
    def names(self) -> dict[int, Words]:
        """The owner of each revealed number, where that is known."""
        places = {(row.team, index): number for row in self.state.locked for index, number in enumerate(row.shown)}
        return {number: self.owners[place].name for place, number in places.items() if place in self.owners}
