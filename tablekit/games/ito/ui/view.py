"""What is seen of a game of ito."""

import math
from collections.abc import Callable
from functools import partial

from tablekit.decks.ito.art import OATH_TITLE
from tablekit.engine.game import View
from tablekit.games.ito.rules import words
from tablekit.games.ito.rules.state import GRACE_S, ROW_CARDS, Mode, Phase, State
from tablekit.games.ito.ui import talk
from tablekit.games.ito.ui.facts import Facts, TeamFacts
from tablekit.games.ito.ui.finale import VERDICT_AT_S, Finale, finale_of
from tablekit.games.ito.ui.reveal import SNAPPED_SKY, Call, reveal
from tablekit.games.ito.ui.rows import Place, RowPicture
from tablekit.ui.buttons import Button
from tablekit.ui.drawing import Drawing
from tablekit.ui.message import Words, msg, plural, sentences
from tablekit.ui.stage import Space


def view(facts: Facts) -> View:
    state, headline = facts.state, OATH_TITLE if facts.shows_oath else _headline(facts)
    call, finale = call_of(facts), finale_of(state, facts.now_s, facts.is_calm)
    rows = [row_picture(facts, team) for team in facts.teams]
    is_landing = bool(call and finale)
    layout: Callable[[Space], Drawing]
    if facts.shows_oath:
        layout = partial(talk.oath, headline)
    elif facts.must_clear:
        layout = partial(talk.notice, headline)
    elif call:
        layout = partial(reveal, call)
    elif finale:
        layout = partial(finale.picture, rows)
    else:
        layout = partial(talk.talk, state.topic, rows, headline, hourglass(state, facts.now_s))
    return View(
        headline,
        drawing=(),
        labels=_labels(facts),
        status=None if is_landing else _status(facts),
        trouble=facts.trouble,
        hint=None if facts.shows_oath or is_landing else (finale and calls(facts, finale)) or hint(facts),
        moving=bool((call and call.is_moving) or (finale and finale.is_moving)),
        layout=layout,
        background=SNAPPED_SKY if call and call.is_out else None,
        wants_plan=state.phase is Phase.LAYING,
    )


def call_of(facts: Facts) -> Call | None:
    """A row's last number keeps the stage for a moment, before the next row or the verdict."""
    state, row = facts.state, facts.state.revealing
    last = next((each for each in reversed(state.locked) if each.shown), None)
    if last and facts.now_s - last.shown_s < VERDICT_AT_S and last.shown_s == state.called_s:
        row = last
    if row is None or state.phase is Phase.LAYING:
        return None
    count = len(row.shown)
    owner = facts.owners.get((row.team, max(0, count - 1)))
    heading = owner.introduction if owner else state.topic.title if state.topic else None
    team = words.team_name(row.team) if state.mode is Mode.NIJI else ""
    return Call(
        tuple(state.verdicts_of(row)),
        row.cards - count,
        math.inf if facts.is_calm or not count else facts.now_s - row.shown_s,
        words.for_team(state, row.team, heading) if heading else team,
        facts.owners.get((row.team, count)),
        msg("Undone.") if facts.is_undone else msg("Turn over the first card."),
        state.is_lost,
    )


def calls(facts: Facts, finale: Finale) -> Words | None:
    return finale.highlights.calls(facts.names)


def count(facts: Facts, team: TeamFacts) -> Words:
    due = facts.state.cards_due
    return plural("Lay {n} card", "Lay {n} cards", due) if facts.is_blind and due else words.laid(team.laid, due)


def row_picture(facts: Facts, team: TeamFacts) -> RowPicture:
    state, row = facts.state, facts.state.row_of(team.team)
    verdicts = state.verdicts_of(row) if row else []
    places = [
        Place(True, crystal, verdicts[index] if index < len(verdicts) else None, facts.owners.get((team.team, index)))
        for index, crystal in enumerate(team.crystals)
    ]
    places += [Place(is_filled=False)] * (row.missing if row else (state.cards_due or 0) - len(places))
    if state.mode is not Mode.NIJI:
        return RowPicture(tuple(places), caption=None if row else count(facts, team))
    if row is None:
        caption = count(facts, team)
    else:
        caption = words.sum_of(state, row) if row.shown or row.missing else msg("Complete!")
    has_won = state.phase is Phase.OVER and state.winner == team.team
    return RowPicture(tuple(places), words.team_name(team.team), caption, has_won)


def hourglass(state: State, now_s: float) -> tuple[float, int] | None:
    if state.hourglass_ends_s is not None:
        left_s = max(0, state.hourglass_ends_s - now_s)
        return left_s / state.setup.number("hourglass_s"), math.ceil(left_s)
    if state.hourglass_ran_out_s is not None and state.phase is Phase.LAYING:
        return 0, max(0, math.ceil(state.hourglass_ran_out_s + GRACE_S - now_s))
    return None


def _headline(facts: Facts) -> Words:
    state = facts.state
    if facts.must_clear:
        return msg("Clear the cards away")
    if state.phase is Phase.OVER:
        return words.outcome(state)
    if state.revealing and facts.is_undone:
        return msg("Undone.")
    if state.revealing:
        turned = [row for row in state.locked if row.shown]
        if turned:
            return words.call(state.verdicts_of(turned[-1])[-1], state.is_lost)
        return words.for_team(state, state.revealing.team, msg("Turn over the first card."))
    if state.mode is not Mode.NIJI:
        return count(facts, facts.teams[0])
    if state.hourglass_ran_out_s is not None:
        return msg("Time is up! Put your cards down.")
    if state.locked:
        return msg("{team}, the sand is running!", team=words.team_name("b" if state.locked[0].team == "a" else "a"))
    return msg("Lay your cards face down")


def hint(facts: Facts) -> Words | None:
    state = facts.state
    if facts.must_clear:
        return msg("The next round starts when the row is empty.")
    if state.phase is Phase.OVER and facts.is_blind:
        return msg("Gather the cards, and press A to play the next round.")
    if state.phase is Phase.OVER:
        return msg("Clear the cards away to play the next round.")
    if row := state.revealing:
        slot = len(row.shown) + 1
        if facts.is_undone:
            return msg("Turn card {slot} face down again, or carry on as it lies.", slot=slot)
        turned = [each for each in state.locked if each.shown]
        if not turned:
            return msg("The order is fixed. Start next to the zero tile.")
        is_out = state.verdicts_of(turned[-1])[-1].is_out
        turn = words.for_team(state, row.team, msg("Turn over card {slot}.", slot=slot))
        return sentences(words.SHIFT_ASIDE if is_out else None, turn)
    return _laying_hint(facts)


def _laying_hint(facts: Facts) -> Words | None:
    state = facts.state
    laying = [team for team in facts.teams if state.row_of(team.team) is None]
    due = state.cards_due or 0
    if facts.reminder:
        return facts.reminder
    if state.locked and (state.hourglass_ran_out_s is not None or state.topic):
        return _headline(facts)
    if team := next((team for team in facts.teams if team.pressed), None):
        counted = msg(
            "{count} of {players} have pressed.", count=team.pressed, players=len(state.players_in(team.team))
        )
        return words.for_team(state, team.team, counted)
    if facts.is_blind:
        return sentences(
            None if state.locked else words.who_draws(state, facts.colours, facts.party),
            msg("Press “complete” when you agree."),
        )
    if any(not team.has_tile for team in laying) and (state.mode is Mode.NIJI or due > ROW_CARDS):
        return msg("Lay zero tiles A and B 15 cm apart or more, each with room for a row at its arrow.")
    if any(not team.has_tile for team in laying):
        return msg("Lay zero tile A near the edge of the view, with room for the row at its arrow.")
    if any(team.laid == due > 0 for team in laying):
        return msg("Happy with the order? Press “complete”.")
    if not any(team.laid for team in facts.teams) and (draws := words.who_draws(state, facts.colours, facts.party)):
        return draws
    if due > ROW_CARDS:
        return msg("After {most} cards, the row goes on from zero tile B.", most=ROW_CARDS)
    return msg("Lay your cards face down: low near the tile, high far away.")


def record(facts: Facts) -> int:
    return max(facts.record, facts.state.best_streak, facts.state.streak + facts.state.is_success)


def _status(facts: Facts) -> Words:
    state, tally = facts.state, facts.tally
    if state.mode is Mode.NIJI:
        return msg("Round {round} · A {a} : {b} B", round=state.round, a=tally.won_by_a, b=tally.won_by_b)
    status = msg("Round {round}", round=state.round)
    if state.mode is Mode.LEVEL_UP:
        status = msg("Level {level} · record {record}", level=state.streak + 1, record=record(facts))
    if not tally.played:
        return status
    return msg("{status} · won {won} of {played}", status=status, won=tally.won, played=tally.played)


def _labels(facts: Facts) -> dict[Button, Words]:
    state = facts.state
    labels: dict[Button, Words] = {Button.BACK: msg("Undo")} if facts.can_undo else {}
    if facts.awaits_promise:
        labels[Button.A] = msg("We promise")
    elif state.phase is Phase.OVER:
        goes_up = state.mode is Mode.LEVEL_UP and state.is_success and not state.is_last_level
        labels[Button.A] = msg("Next level") if goes_up else msg("Next round")
    elif facts.must_clear or facts.is_undone or facts.is_reordered:
        labels[Button.A] = msg("Carry on")
    elif state.phase is Phase.REVEALING:
        labels[Button.HOURGLASS] = msg("Type a card")
    elif state.mode is Mode.NIJI:
        labels |= {Button(team): msg("Complete") for team in state.teams if state.row_of(team) is None}
    elif state.phase is Phase.LAYING:
        labels[Button.A] = msg("Complete")
        labels[Button.HOURGLASS] = msg("Timer") if state.hourglass_started_s is None else msg("Stop")
    return labels
