"""How sure a win is, given every explanation that is still kept, the cheapest first."""

from collections.abc import Collection, Sequence

from tablekit.engine.move import Move
from tablekit.engine.search import CLOSE
from tablekit.games.rainbows.referee import costs
from tablekit.games.rainbows.referee.explanation import Explanation
from tablekit.games.rainbows.rules import moves, turns

# A result is never withdrawn, so a win waits for play to stop if an explanation this near denies it.
_WAITS_WITHIN = 2.8
_POSSIBLE_WITHIN = 4.0  # a win that the best explanation lacks is asked about, if one this near has it


def is_sure(won: Explanation, rivals: Sequence[Explanation], played: tuple[Move, ...], has_stopped: bool) -> bool:
    """A move seldom empties a hand by chance, so only a close rival can deny that it was the winner's.

    Doubt about a draw reaches further, and so does a game that is still on as players have been shown it.
    """
    further = CLOSE if has_stopped else _WAITS_WITHIN
    for rival in (each for each in rivals if each.cost < won.cost + further and not _has_result_of(each, won)):
        is_same_move = rival.moves[-1] == won.moves[-1] and rival.states[-2].player == won.states[-2].player
        has_a_card_left = is_same_move and rival.drew_turn > won.drew_turn
        is_as_shown = rival.extends(played) and not won.extends(played)
        if has_a_card_left or is_as_shown or rival.cost < won.cost + CLOSE:
            return False
    return True


def short_of_the_win(won: Explanation) -> Explanation:
    return won.up_to(len(won.moves) - 1 - isinstance(won.moves[-1], moves.NightNight))


def likeliest_winner(explanations: Sequence[Explanation], refused: Collection[int]) -> int | None:
    """Who has won, if anyone has. A Storm is often played to win, so its player comes first."""
    found = [
        (
            each.cost + (player != each.state.player) * CLOSE + costs.FOR_EACH_CARD_LOST * each.state.seat(player).hand,
            player,
        )
        for each in explanations
        if each.cost < explanations[0].cost + _POSSIBLE_WITHIN
        for player in _winners(each)
        if player not in refused
    ]
    return min(found)[1] if found else None


def with_win(explanations: Sequence[Explanation], player: int) -> list[Explanation]:
    fitting = (each for each in explanations if player in _winners(each))
    return [each if each.state.is_over else each.then(moves.Claim(player)) for each in fitting]


def without_win(explanations: Sequence[Explanation], player: int) -> list[Explanation]:
    """Never empty. If every explanation had the win, the player held one more card."""
    others = [each for each in explanations if each.state.winner != player] or [_playing_on(explanations[0], player)]
    return [(each.trying(moves.NotWon(player)) or [each])[0] for each in others]


def _winners(explanation: Explanation) -> list[int]:
    state = explanation.state
    return [state.winner] if state.winner else turns.possible_winners(state)


def _has_result_of(explanation: Explanation, won: Explanation) -> bool:
    """A last card wins whether it was discarded or played, once that action is carried out."""
    state = (explanation.trying(moves.Resolve()) or [explanation])[0].state
    return state.is_over and state.winner == won.state.winner


def _playing_on(won: Explanation, winner: int) -> Explanation:
    """The winner held one more card, or else the last move did not happen."""
    before = short_of_the_win(won)
    rivals = before.trying(moves.SetHand(winner, before.state.seat(winner).hand + 1), won.moves[len(before.moves)])
    return next((each for each in rivals if not each.state.is_over), before)
