"""What each move of a turn looks like on the table."""

from collections.abc import Iterator
from functools import partial

from tablekit.engine import looks as engine
from tablekit.engine.looks import Lift, Look, Pressed, Put
from tablekit.engine.move import Move
from tablekit.games.rainbows.referee import costs
from tablekit.games.rainbows.referee.explanation import Explanation
from tablekit.games.rainbows.rules import moves, rules
from tablekit.ui.buttons import Button

PILE, PLAY = "pile", "play"


def looks(so_far: Explanation, move: Move) -> list[Look]:
    state = so_far.state
    match move:
        case moves.Discard(card):
            return [Put(card, PILE, by=state.player)]
        case moves.Take(card):
            return [Lift(card, PILE, by=state.player)]
        case moves.PlayAction(card):
            unusual = costs.PLAYED_ON_THE_PILE[so_far.habit.plays_on_the_pile]
            return [Put(card, PLAY, by=state.player), Put(card, PILE, by=state.player, cost=unusual)]
        case moves.Block(card, player):
            return [Put(card, PLAY, by=player), Put(card, PILE, by=player, cost=costs.BLOCK_ON_THE_PILE)]
        case moves.Resolve() if state.pending:
            return [Lift(state.pending.card, PLAY)]
        case moves.EndTurn():
            aloud = costs.ALOUD_WHERE_DRAWS_ARE_SEEN if so_far.draws_seen else costs.TURN_ENDED_ALOUD
            return [Pressed(Button.A, unseen=aloud + costs.FOR_EACH_PRESS * so_far.habit.presses)]
    return []


def moves_like(so_far: Explanation, seen: Put | Lift) -> Iterator[tuple[Move, Look]]:
    return engine.moves_like(seen, rules.moves_with(so_far.state, seen.card), partial(looks, so_far))


def unseen_cost(so_far: Explanation, move: Move) -> float:
    return min(look.unseen for look in looks(so_far, move) if look.unseen is not None)
