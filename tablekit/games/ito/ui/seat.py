"""What a guest's phone may do in a game of ito."""

from tablekit.engine.party import Guest, Place, SeatOffer
from tablekit.games.ito.rules import words
from tablekit.games.ito.rules.owners import cards_each, round_key
from tablekit.games.ito.rules.state import Phase
from tablekit.games.ito.ui.facts import Facts
from tablekit.ui.buttons import Button
from tablekit.ui.message import Words, msg


def seat_offer(facts: Facts, guest: Guest) -> SeatOffer:
    state = facts.state
    if state.phase is Phase.OVER or facts.topics:
        return SeatOffer(topics=facts.topics, takes_topics=True)
    own = [place for place, owner in facts.owners.items() if owner.name == guest.name]
    has_crystals = guest.colour in facts.party.by_colour and any(guest.colour in team.crystals for team in facts.teams)
    teams = [team for team in facts.teams if not own or team.team in dict(own)]
    # A phone never overrules a refusal, or two people pressing at once would.
    ready = [
        team.team
        for team in teams
        if not (state.row_of(team.team) or facts.must_clear or facts.awaits_promise or team.is_declared)
    ]
    return SeatOffer(
        round_key(state),
        cards_each(state)[1],
        state.topic,
        takes_topics=True,
        places=() if has_crystals else _free_places(facts, guest),
        presses=tuple((Button(team), words.for_team(state, team, msg("Complete"))) for team in ready),
        is_counting_presses=any(team.pressed for team in facts.teams),
    )


def _free_places(facts: Facts, guest: Guest) -> tuple[tuple[Place, Words], ...]:
    taken = {place for place, owner in facts.owners.items() if owner.name in {*facts.party.names} - {guest.name}}
    return tuple(
        ((team.team, index), words.for_team(facts.state, team.team, msg("Card {slot}", slot=index + 1)))
        for team in facts.teams
        for index in range(len(team.crystals))
        if (team.team, index) not in taken
    )
