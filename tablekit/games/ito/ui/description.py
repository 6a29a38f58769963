"""A game of ito in words, for someone who cannot see the screen."""

from tablekit.decks.ito.art import OATH_LINES
from tablekit.engine.holding import Holder, Holding
from tablekit.games.ito.rules import words
from tablekit.games.ito.rules.state import Mode, Phase
from tablekit.games.ito.rules.words import extra_drawers
from tablekit.games.ito.ui import view
from tablekit.games.ito.ui.facts import Facts, TeamFacts
from tablekit.games.ito.ui.finale import Finale, finale_of
from tablekit.games.ito.ui.reveal import Call
from tablekit.games.ito.ui.rows import Place
from tablekit.ui.message import Words, listed, msg, plural, sentences
from tablekit.ui.palette import HUE_BY_ID


def describe(facts: Facts) -> Words:
    state = facts.state
    hourglass = view.hourglass(state, facts.now_s)
    finale = finale_of(state, facts.now_s, facts.is_calm)
    return sentences(
        facts.trouble,
        *(OATH_LINES if facts.shows_oath else ()),
        words.topic(state.topic) if state.topic else None,
        *(part for team in facts.teams for part in _team(facts, team)),
        hourglass and plural("The hourglass has {n} second left.", "The hourglass has {n} seconds left.", hourglass[1]),
        *(_call(call) if (call := view.call_of(facts)) else ()),
        *(_ending(facts, finale) if finale else [view.hint(facts)]),
        _score(facts),
        _tally(facts),
    )


def _call(call: Call) -> list[Words]:
    return [call.heading, *(msg("{words}.", words=each) for each in (*call.outlook, call.next_words) if each)]


def _ending(facts: Facts, finale: Finale) -> list[Words | None]:
    state, orders = facts.state, []
    for row in (row for row in state.locked if row.shown != tuple(sorted(row.shown))):
        laid, true = (listed(*map(str, numbers)) for numbers in (row.shown, sorted(row.shown)))
        order = msg("As you laid them: {laid}. In their true order: {true}.", laid=laid, true=true)
        orders.append(words.for_team(state, row.team, order))
    return [words.outcome(state), finale.highlights.moment_words, *orders, view.calls(facts, finale), view.hint(facts)]


def _team(facts: Facts, team: TeamFacts) -> list[Words]:
    state = facts.state
    row = state.row_of(team.team)
    if row is None:
        said = view.count(facts, team)
    elif row.shown or row.missing:
        said = msg(
            "{shown} of {cards} turned over, with {sum}",
            shown=len(row.shown),
            cards=row.cards,
            sum=words.sum_of(state, row),
        )
    else:
        said = msg("Complete, with no card turned")
    places = [place for place in view.row_picture(facts, team).places if place.is_filled]
    unknown = msg("no crystal") if any(place.crystal for place in places) else msg("face down")
    order = msg("From the zero tile: {cards}.", cards=listed(*(_card(place, unknown) for place in places)))
    has_order = any(place.crystal or place.verdict or place.owner for place in places)
    return [words.for_team(state, team.team, msg("{words}.", words=said)), *[order] * has_order]


def _card(place: Place, unknown: Words) -> Words:
    name = place.owner.name if place.owner else None
    if name and place.owner and place.owner.text:
        name = msg("{name} (“{clue}”)", name=name, clue=place.owner.text)
    if (verdict := place.verdict) is None:
        return name or (msg("an unclear crystal") if place.crystal else unknown)
    card = words.card(verdict.number, name)
    card = msg("{card} (out)", card=card) if verdict.is_out else card
    return msg("{card} (a pair, bonus 1)", card=card) if verdict.pairs else card


def _score(facts: Facts) -> Words:
    state = facts.state
    if state.mode is Mode.LEVEL_UP:
        return msg("Level {level}, and the record is {record}.", level=state.streak + 1, record=view.record(facts))
    if state.mode is Mode.NIJI:
        a, b = facts.tally.won_by_a, facts.tally.won_by_b
        return msg("Round {round}. Team A has won {a}, and team B {b}.", round=state.round, a=a, b=b)
    return msg("{words}.", words=msg("Round {round}", round=state.round))


def _tally(facts: Facts) -> Words | None:
    won, played = facts.tally.won, facts.tally.played
    return msg("Together you have won {won} of {played}.", won=won, played=played) if played else None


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
