"""Whether some cards are a combo, could become one, or never can."""

from collections.abc import Sequence

from tablekit.decks.rainbows.specs import WILD
from tablekit.errors import MistakeError
from tablekit.games.rainbows.rules import mistakes
from tablekit.games.rainbows.rules.state import PARTS, Combo, State, absent


def flaw(state: State, combo: Combo, kinds: Sequence[str]) -> MistakeError | None:
    """The mistake, if no further card could make these a combo for the player on turn."""
    if combo not in state.variant.combos:
        return mistakes.not_in_game(kinds[0])
    if combo in state.seat(state.player).combos:
        return mistakes.repeated_combo(combo, state.player)
    if twice := next((kind for kind in PARTS[combo] if kinds.count(kind) > 1), None):
        return mistakes.doubled(combo, twice, kinds)
    return mistakes.too_long() if len(kinds) > len(PARTS[combo]) else None


def shortfall(combo: Combo, kinds: Sequence[str]) -> int:
    """How many more cards a hand needs for the combo."""
    wilds = kinds.count(WILD) if combo is Combo.RAINBOW else 0
    return max(0, len(absent(combo, kinds)) - wilds)
