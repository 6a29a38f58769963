"""Explains whose turn it is: presses, draws, turns ended aloud, and doubts that play has overtaken."""

from collections.abc import Iterator

from tablekit.decks.rainbows.specs import DOUBLE, WIND
from tablekit.engine.looks import Lift, Put
from tablekit.engine.move import Move
from tablekit.engine.search import HOPELESS
from tablekit.errors import MistakeError
from tablekit.games.rainbows.referee import costs
from tablekit.games.rainbows.referee.clues import Drew, EndPressed, Reached
from tablekit.games.rainbows.referee.explanation import Explanation
from tablekit.games.rainbows.referee.looks import PILE, moves_like, unseen_cost
from tablekit.games.rainbows.rules import mistakes, moves, turns
from tablekit.games.rainbows.rules.state import HAND_LIMIT, State, Wait
from tablekit.table.arms import Reach
from tablekit.table.timings import HABIT_S

_FITS = 0.7  # an arm that costs less is plainly the player's
_MAY_FIT = 2.0
_MOST_PRESSES, _MOST_DRAWS = 3, 6  # that are counted as lately seen


def ways_to(
    so_far: Explanation, seen: Put | Lift, arm: Reach | None, at_s: float
) -> Iterator[tuple[Explanation, Move]]:
    """Each move that looks like this, and the explanation up to it. Only a Block can be made out of turn."""
    yield from blocks_like(so_far, seen, arm)
    for each in with_actor(so_far, arm, at_s, is_a_draw=isinstance(seen, Lift)):
        for move, look in moves_like(each, seen):
            ready = each.with_penalty(look.cost)
            if isinstance(move, moves.PlayAction):
                yield ready.with_habit(each.habit._replace(plays_on_the_pile=seen.zone == PILE)), move
            elif not isinstance(move, moves.Block):
                yield ready, move


def blocks_like(so_far: Explanation, seen: Put | Lift, arm: Reach | None) -> Iterator[tuple[Explanation, Move]]:
    for move, look in moves_like(so_far, seen):
        if isinstance(move, moves.Block):
            yield so_far.with_penalty(look.cost).by(move.player, arm), move


def with_actor(so_far: Explanation, arm: Reach | None, at_s: float, is_a_draw: bool = False) -> Iterator[Explanation]:
    """Each way for the player on turn to be the one who has just acted: it was their turn, or others have ended."""
    found = list(played_on(so_far)) if so_far.state.is_closing else [so_far]
    misfit = (
        min((each.seats.cost(each.state.player, arm) for each in found), default=0) if so_far.seats.is_telling else 0
    )
    for _ in range(so_far.state.variant.players if misfit > _FITS else 2):
        for each in found:
            yield (each if is_a_draw else _with_draw(each)).by(each.state.player, arm)
        ended = (after for each in found for after in _ended_aloud(each, misfit > _FITS))
        found = [each.with_changes(habit_s=at_s) for each in ended if each.cost < so_far.cost + HOPELESS + 1]


def played_on(so_far: Explanation, top: str | None = None) -> Iterator[Explanation]:
    """Play has gone on, so each way to settle what it was waiting for is tried. `top` is what the pile showed."""
    for each in with_pile_ready(so_far, top):
        state = each.state
        if state.is_over:
            continue
        if not state.is_closing:
            yield each
        elif winners := turns.possible_winners(state):
            yield from _next_turn(each.then(*map(moves.NotWon, winners)))
        else:
            yield from _next_turn(each)


def with_pile_ready(so_far: Explanation, top: str | None = None) -> Iterator[Explanation]:
    state = so_far.state
    if not state.is_pile_in_hand:
        yield so_far
        return
    is_unseen = so_far.draws_seen and so_far.shuffled_turn != state.turn
    found = [so_far.then(pile_ready(state, top)).with_penalty(costs.SHUFFLE_NOT_SEEN if is_unseen else 0)]
    if state.waits[0] is Wait.RESHUFFLE:
        found.append(so_far.then(moves.Unshuffled()).with_penalty(costs.NOT_RESHUFFLED))
    for each in found:
        yield from with_pile_ready(each, top) if each.state.turn == state.turn else [each]


def pile_ready(state: State, top: str | None) -> moves.PileReady:
    """A card of a laid combo cannot be the top, even if it lies there."""
    return moves.PileReady(None if top in state.laid else top)


def explain_press(so_far: Explanation, press: EndPressed) -> Iterator[Explanation]:
    state, is_habit = so_far.state, press.at_s - so_far.habit_s < HABIT_S
    yield so_far.with_penalty(0 if is_habit or so_far.pile_fault or state.is_closing else costs.STRAY_PRESS)
    if state.is_closing:
        # It says at least that the pile is ready.
        yield from (
            each.with_penalty(costs.PRESSED_WHEN_READY)
            for each in with_pile_ready(so_far)
            if state.waits and not is_habit
        )
    elif not so_far.pile_fault:
        # The action stays carried out even if the cards that it brings keep the turn from ending.
        so_far = so_far.then(moves.Resolve()) if state.is_pending else so_far
        for each in with_pile_ready(so_far.with_penalty(costs.QUICK_PRESS * is_habit)):
            yield each if each.state.is_over else _ended_by_press(each, press)


def explain_draw(so_far: Explanation, drew: Drew) -> Iterator[Explanation]:
    state = so_far.state
    if state.is_pile_in_hand:
        shuffling = costs.SHUFFLING + so_far.seats.cost(state.player, drew.arm)
        yield so_far.with_changes(shuffled_turn=state.turn).with_penalty(shuffling)
        yield so_far.with_penalty(costs.RETURNING)
    else:
        yield so_far.with_penalty(costs.STRAY_REACH if so_far.draws_seen else costs.IDLE_REACH)
    yield from _drawn(so_far, drew.arm)
    # In a race, whoever a card was taken from draws to replace it.
    for each in with_actor(so_far, None, drew.arm.since_s, is_a_draw=True) if state.variant.is_race else ():
        if _is_undrawn(each):
            yield each.with_changes(drew_turn=each.state.turn).with_penalty(costs.ROBBED)


def explain_reach(so_far: Explanation, reached: Reached) -> Iterator[Explanation]:
    """A card that is handed over shows a Wind Trade, and arms go everywhere while the discards are searched."""
    state, idle = so_far.state, costs.HANDS_MEET if reached.has_met else costs.ELSEWHERE
    if reached.is_at_the_discards and state.player and so_far.seats.cost(state.player, reached.arm) < _MAY_FIT:
        so_far = so_far.with_changes(reached_turn=state.turn)
    if reached.may_be_a_draw and state.player and not state.is_over:
        yield from _drawn(so_far.with_penalty(idle + costs.DRAWN_ELSEWHERE), reached.arm)
    if state.variant.is_race and not state.has_drawn:
        yield so_far
    elif _is_carrying_out(state, WIND):
        yield so_far.with_penalty(
            0 if reached.has_met else min(idle, max(0, so_far.seats.cost(state.player, reached.arm)))
        )
    else:
        yield so_far.with_penalty(min(idle, costs.RETURNING) if state.is_pile_in_hand else idle)


def _drawn(so_far: Explanation, arm: Reach) -> Iterator[Explanation]:
    state = so_far.state
    has_more_to_draw = _is_carrying_out(state, DOUBLE) or Wait.RESHUFFLE in state.waits
    for each in with_actor(so_far, arm, arm.since_s, is_a_draw=True):
        if _is_undrawn(each):
            yield each.with_changes(drew_turn=each.state.turn, draws_seen=min(_MOST_DRAWS, each.draws_seen + 1))
        elif has_more_to_draw and each.state.turn == state.turn:
            yield each


def _is_carrying_out(state: State, kind: str) -> bool:
    return state.action is not None and state.action.kind == kind and not state.action.is_blocked


def _next_turn(so_far: Explanation) -> Iterator[Explanation]:
    """Whoever is next either was the target of a Fog, or was not."""
    if not turns.is_next_in_doubt(so_far.state):
        yield so_far
        return
    player = turns.next_player(so_far.state)
    yield from _next_turn(so_far.then(moves.Spare(player)))
    yield from _next_turn(so_far.then(moves.Target(player)).with_penalty(costs.FOGGED))


def _ended_by_press(so_far: Explanation, press: EndPressed) -> Explanation:
    turn, habit = so_far.state.turn, so_far.habit
    try:
        return so_far.with_habit(habit._replace(presses=min(_MOST_PRESSES, habit.presses + 1))).then(moves.EndTurn())
    except MistakeError as mistake:
        # A player who insists may be right, since the kit never sees a hand.
        is_insisting = any(note.about == f"{turn} {mistake.words}" for note in so_far.notes)
        told = (mistakes.count_disputed(), press.at_s) if is_insisting else (mistake, f"{turn} {mistake.words}")
        return so_far.noting(*told).with_penalty(costs.EARLY_PRESS)


def _ended_aloud(so_far: Explanation, may_pass: bool) -> Iterator[Explanation]:
    state, habit = so_far.state, so_far.habit
    is_unfinished = any(each.turn == state.turn and each.is_by_tile and not each.is_gone for each in so_far.unmatched)
    is_unfinished = is_unfinished and not any(each.is_bunched or each.is_told for each in so_far.unmatched)
    so_far = _with_draw(so_far).with_penalty(costs.UNFINISHED_COMBO * is_unfinished)
    # After a Storm, a discard may have ended the turn though the kit could not be sure.
    if not (state.has_discarded and state.seat(state.player).fewest <= HAND_LIMIT):
        so_far = so_far.with_penalty(unseen_cost(so_far, moves.EndTurn()))
        so_far = so_far.with_habit(habit._replace(presses=max(0, habit.presses - 2)))
    so_far = so_far.then(moves.Resolve()) if state.is_pending else so_far
    for each in with_pile_ready(so_far):
        yield from (
            after
            for ended in _ended(each, may_pass)
            for after in (played_on(ended) if ended.state.is_closing else [ended])
            if after.state.turn != state.turn
        )


def _ended(so_far: Explanation, may_pass: bool) -> list[Explanation]:
    state = so_far.state
    if ended := so_far.trying(moves.EndTurn()):
        lost = 0 if state.has_discarded else max(0, state.holding(state.player) - HAND_LIMIT)
        return [each.with_penalty(costs.FOR_EACH_CARD_LOST * lost) for each in ended]
    if state.has_discarded:
        # Two cards were discarded as one, and only the upper was seen.
        so_far = so_far.with_changes(unseen_under=so_far.unseen_under.union(state.pile[-1:])).with_penalty(
            costs.HIDDEN_DISCARD
        )
        return so_far.trying(moves.SetHand(state.player, HAND_LIMIT), moves.EndTurn())
    missed = so_far.noting(mistakes.turn_missed(state.player), state.turn)
    cost = costs.UNREAD_DISCARD if so_far.reached_turn == state.turn else costs.WRONG_PLAYER
    return missed.with_penalty(cost - costs.TURN_ENDED_ALOUD).trying(moves.Pass()) if may_pass else []


def _is_undrawn(so_far: Explanation) -> bool:
    return so_far.drew_turn != so_far.state.turn and not so_far.state.has_drawn


def _with_draw(so_far: Explanation) -> Explanation:
    """The player on turn has had their card, whether or not that was seen."""
    turn, seen = so_far.state.turn, so_far.draws_seen
    if not (seen and _is_undrawn(so_far)) or so_far.undrawn_turn == turn:
        return so_far
    so_far = so_far.with_penalty(costs.DRAW_NOT_SEEN + costs.FOR_EACH_DRAW * seen)
    return so_far.with_changes(undrawn_turn=turn, draws_seen=seen - 1)
