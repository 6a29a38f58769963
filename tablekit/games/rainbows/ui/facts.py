from dataclasses import dataclass

from tablekit.engine.move import Move
from tablekit.games.rainbows.rules.state import State
from tablekit.ui.message import Words


@dataclass(frozen=True)
class Facts:
    """All that players may know of a game. It holds no card that is in a hand."""

    state: State
    last_move: Move | None
    age_s: float | None  # of the last move; None where nothing is to be animated
    begun: tuple[str, ...]  # the kinds of the cards laid this turn that are not yet a combo
    has_played_cards_out: bool  # an action or a Block has yet to go on the pile
    is_blind: bool
    has_pile: bool  # the camera knows where the discards go
    must_clear: bool  # the last game's pile is still there
    offers_entry: bool
    trouble: Words | None
    names: tuple[str, ...]  # by seat, as far as they are known
