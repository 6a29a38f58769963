"""How many cards a player should still hold."""

from tablekit.engine.holding import Holder, Holding
from tablekit.games.ito.rules.state import Phase
from tablekit.games.ito.rules.words import extra_drawers
from tablekit.games.ito.ui.facts import Facts, TeamFacts
from tablekit.ui.palette import HUE_BY_ID


def holding(facts: Facts, holder: Holder) -> Holding:
    own = [team for team in facts.teams if holder.player in facts.state.players_in(team.team)]
    return Holding(min(_fewest(facts, team, holder) for team in own or facts.teams))


def round_of(facts: Facts) -> int | None:
    return None if facts.state.phase is Phase.OVER else facts.state.round


def _fewest(facts: Facts, team: TeamFacts, holder: Holder) -> int:
    """Their share of the deal, less each card in the row that may be theirs."""
    state = facts.state
    if facts.is_blind or facts.must_clear or state.row_of(team.team):
        return 0
    each = (state.cards_due or 0) // len(state.players_in(team.team))
    dealt = each + (holder.colour in (extra_drawers(state, facts.colours) or ()))
    others = sum(crystal in HUE_BY_ID and crystal != holder.colour for crystal in team.crystals) if holder.colour else 0
    return max(0, dealt - (team.laid - others))
