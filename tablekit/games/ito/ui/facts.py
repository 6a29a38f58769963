"""All that players may know of a game of ito. The only numbers in it are those that the rules have revealed."""

from collections.abc import Iterable
from dataclasses import dataclass

from tablekit.games.ito.rules.evening import Tally
from tablekit.games.ito.rules.state import State
from tablekit.ui.message import Words


@dataclass(frozen=True)
class TeamFacts:
    """One team's row, as anyone at the table can see it."""

    team: str
    laid: int
    crystals: tuple[str | None, ...]  # in the order of the row
    has_tile: bool
    pressed: int  # players who have pressed "complete", where all must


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


def colours_of(state: State, teams: Iterable[TeamFacts]) -> dict[int, str]:
    """The crystal that lay on each revealed number."""
    rows = ((row.shown, team.crystals) for team in teams if (row := state.row_of(team.team)))
    return {number: crystal for row in rows for number, crystal in zip(*row, strict=False) if crystal}
