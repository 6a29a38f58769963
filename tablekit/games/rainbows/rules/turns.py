"""How a turn begins and ends, and who has won."""

from dataclasses import replace

from tablekit.engine.event import Cue, Event, warning
from tablekit.errors import IllegalMoveError
from tablekit.games.rainbows.rules import mistakes
from tablekit.games.rainbows.rules.state import HAND_LIMIT, State, Wait
from tablekit.ui.message import Words, msg, player_name


def drawn(state: State) -> State:
    return state if state.has_drawn else replace(state.with_cards(state.player, 1), has_drawn=True)


def next_player(state: State) -> int:
    """The first after the player on turn who is not known to miss it."""
    return min(state.variant.after(state.player), key=lambda player: state.seat(player).skips)


def is_next_in_doubt(state: State) -> bool:
    return state.is_closing and any(next_player(state) in players for players in state.fogs)


def begin_turn(state: State, news: list[Event]) -> State:
    player = state.variant.after(state.player)[0]
    while skips := state.seat(player).skips:
        words = msg("{player} is lost in the fog, and misses a turn.", player=player_name(player))
        news.append(Event("skipped", {"player": player}, words))
        state = state.with_seat(player, skips=skips - 1)
        player = state.variant.after(player)[0]
    news.append(
        Event("turn", {"player": player}, msg("{player}, it is your turn.", player=player_name(player)), Cue.TURN)
    )
    begun = State(state.variant, state.seats, state.round, state.turn + 1, player)
    state = replace(
        begun, fogs=state.fogs, stormed=state.stormed, pile=state.pile, played=state.played, laid=state.laid
    )
    return with_reshuffle(state) if state.stock <= 0 and state.is_stock_known and len(state.pile) > 1 else state


def with_reshuffle(state: State) -> State:
    return state if state.is_pile_in_hand else replace(state, waits=(*state.waits, Wait.RESHUFFLE))


def possible_winners(state: State) -> list[int]:
    """Those who have their combos and may hold no card. If several hands emptied, this is the order."""
    if state.is_pending or state.is_over or Wait.NIGHT in state.waits:
        return []
    variant = state.variant
    players = (state.player, *(state.action.blockers if state.action else ()), *variant.after(state.player))
    return [
        player
        for player in dict.fromkeys(players)
        if variant.needed <= state.seat(player).combos and not (variant.must_empty_hand and state.seat(player).fewest)
    ]


def winner_of(state: State) -> int | None:
    sure = (each for each in possible_winners(state) if not (state.variant.must_empty_hand and state.seat(each).hand))
    return next(sure, None)


def not_won(state: State, player: int) -> State:
    if player not in possible_winners(state):
        raise IllegalMoveError(f"nobody thinks that player {player} has won")
    return state.with_hand(player, 1, state.seat(player).hand)


def playing_on(state: State) -> State:
    """Another card is played, so nobody had won."""
    for player in possible_winners(state):
        state = not_won(state, player)
    return state


def outcome(winner: int | None) -> Words:
    return msg("{player} wins!", player=player_name(winner)) if winner else msg("It is a draw. Well played!")


def finish(state: State, winner: int | None, news: list[Event]) -> State:
    news.append(Event("result", {"winner": winner, "round": state.round}, outcome(winner), Cue.WON))
    return replace(state, is_over=True, winner=winner, waits=(), is_closing=False, is_pending=False)


def settle(state: State, news: list[Event]) -> State:
    """What follows from any move: a win, or the next turn."""
    if state.is_over or not state.player:
        return state
    if winner := winner_of(state):
        return finish(state, winner, news)
    if state.waits or not state.is_closing:
        return state
    seat = state.seat(state.player)
    if seat.hand <= HAND_LIMIT:
        return state if possible_winners(state) or is_next_in_doubt(state) else begin_turn(state, news)
    if seat.fewest <= HAND_LIMIT:
        return replace(state, is_closing=False)  # only its player knows whether another discard is due
    mistake = mistakes.over_limit(seat.fewest)
    # Someone who is discarding down to the limit has done nothing wrong.
    news.append(Event("over", words=mistake.words) if state.has_discarded else warning(mistake.reason, mistake.words))
    return replace(state, is_closing=False)
