"""The sounds of the hourglass, and locking a row after its time has run out."""

import math

from tablekit.engine.event import Cue, Event, remark
from tablekit.games.ito.referee.team_row import TeamRow
from tablekit.games.ito.rules import words
from tablekit.games.ito.rules.state import GRACE_S, Phase, State
from tablekit.table.scene import Scene
from tablekit.table.timings import SLIP_S

_LAST_SECONDS = 10
_HALF_MINUTE = 30
_ROUNDING_S = 1e-6


def seconds_left(state: State, now_s: float) -> int | None:
    """None unless the hourglass is running."""
    return None if state.hourglass_ends_s is None else max(0, math.ceil(state.hourglass_ends_s - now_s - _ROUNDING_S))


def mark_at(second: int) -> Event | None:
    if second in (_HALF_MINUTE, _LAST_SECONDS):
        return remark(words.time_left(second), Cue.HOURGLASS_HALF if second == _HALF_MINUTE else Cue.HOURGLASS_TICK)
    return remark(cue=Cue.HOURGLASS_TICK) if second < _LAST_SECONDS else None


def is_spent(state: State, now_s: float) -> bool:
    return state.phase is Phase.LAYING and (state.hourglass_ran_out_s is not None or seconds_left(state, now_s) == 0)


def late_lock(state: State, team: TeamRow, scene: Scene, now_s: float) -> tuple[int, int] | None:
    """The cards laid and the cards missing, once the hourglass has run out and this row may be locked."""
    if state.hourglass_ran_out_s is None:
        return None
    due = state.cards_due or 0
    # Unseen cards are not counted as missing.
    count = len(team.cards) if team.rows and not scene.is_blind else due
    ran_out_s = state.hourglass_ran_out_s - now_s + scene.at_s  # on the frames' clock
    was_whole = count >= due and (scene.is_blind or all(card.since_s <= ran_out_s + _ROUNDING_S for card in team.cards))
    ends_s = state.hourglass_ran_out_s + GRACE_S + (0 if team.is_clear(scene) else SLIP_S)
    is_due = (was_whole and team.is_in_view) or now_s >= ends_s - _ROUNDING_S
    return (count, max(0, due - count)) if is_due else None
