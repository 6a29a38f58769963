"""What is seen of a game of ito."""

import math

from tablekit.decks.ito.art import OATH_TITLE
from tablekit.engine.game import View
from tablekit.games.ito.rules import words
from tablekit.games.ito.rules.rules import is_cheerful
from tablekit.games.ito.rules.state import GRACE_S, ROW_CARDS, TABLE_CARDS, Mode, Phase, State
from tablekit.games.ito.ui.board import FLIP_S, Place, RowPicture, board, oath
from tablekit.games.ito.ui.facts import Facts, TeamFacts, colours_of
from tablekit.games.ito.ui.finale import Finale, finale_of
from tablekit.ui import stage
from tablekit.ui.buttons import Button
from tablekit.ui.message import Words, msg, plural, sentences


def view(facts: Facts) -> View:
    state, now_s = facts.state, facts.now_s
    age_s = math.inf if facts.is_calm else now_s - state.called_s
    rows = [row_picture(facts, team, math.inf if facts.is_calm else now_s) for team in facts.teams]
    finale = finale_of(state, now_s, facts.is_calm)
    drawing = board(state.topic, rows, hourglass(state, now_s), finale)
    if is_cheerful(state):
        drawing += stage.confetti(age_s - FLIP_S / 2)
    return View(
        headline=OATH_TITLE if facts.shows_oath else _headline(facts),
        drawing=oath() if facts.shows_oath else drawing,
        labels=_labels(facts),
        status=_status(facts),
        trouble=facts.trouble,
        hint=None if facts.shows_oath else (finale and calls(facts, finale)) or hint(facts),
        moving=age_s < FLIP_S + stage.CONFETTI_S * is_cheerful(state) or bool(finale and finale.is_moving),
    )


def calls(facts: Facts, finale: Finale) -> Words | None:
    return finale.highlights.calls(colours_of(facts.state, facts.teams))


def count(facts: Facts, team: TeamFacts) -> Words:
    due = facts.state.cards_due
    return plural("Lay {n} card", "Lay {n} cards", due) if facts.is_blind and due else words.laid(team.laid, due)


def row_picture(facts: Facts, team: TeamFacts, now_s: float = math.inf) -> RowPicture:
    state = facts.state
    row = state.row_of(team.team)
    if row is None:
        laid = [] if facts.must_clear else [Place(crystal=crystal) for crystal in team.crystals]
        laid = (laid + [Place()] * team.laid)[: min(team.laid, TABLE_CARDS)]
        places = laid + [Place(is_filled=False)] * ((state.cards_due or 0) - len(laid))
        caption = count(facts, team)
    else:
        verdicts = state.verdicts_of(row)
        places = [
            Place(
                crystal=team.crystals[index] if index < len(team.crystals) else None,
                verdict=verdicts[index] if index < len(verdicts) else None,
                age_s=now_s - row.shown_s if index == len(verdicts) - 1 else math.inf,
                is_next=index == len(verdicts) and row is state.revealing,
            )
            for index in range(row.cards)
        ] + [Place(is_filled=False)] * row.missing
        caption = words.sum_of(state, row) if row.shown or row.missing else msg("Complete!")
    if state.mode is Mode.NIJI:
        return RowPicture(team.team.upper(), tuple(places), caption)
    return RowPicture("", tuple(places))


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
            return words.call(state.verdicts_of(turned[-1])[-1])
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
    if team := next((team for team in facts.teams if team.pressed), None):
        counted = msg(
            "{count} of {players} have pressed.", count=team.pressed, players=len(state.players_in(team.team))
        )
        return words.for_team(state, team.team, counted)
    if facts.is_blind:
        return sentences(
            None if state.locked else words.who_draws(state, facts.colours), msg("Press “complete” when you agree.")
        )
    if any(not team.has_tile for team in laying) and (state.mode is Mode.NIJI or due > ROW_CARDS):
        return msg("Lay zero tiles A and B 15 cm apart or more, each with room for a row at its arrow.")
    if any(not team.has_tile for team in laying):
        return msg("Lay zero tile A near the edge of the view, with room for the row at its arrow.")
    if any(team.laid == due > 0 for team in laying):
        return msg("Happy with the order? Press “complete”.")
    if not any(team.laid for team in facts.teams) and (draws := words.who_draws(state, facts.colours)):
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
