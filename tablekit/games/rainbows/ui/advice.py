"""How many cards a player should hold, and what they still lack, for its holder alone."""

from collections.abc import Sequence

from tablekit.decks.rainbows.names import card_names
from tablekit.decks.rainbows.specs import KIND_BY_ID, WILD
from tablekit.engine.holding import Holder, Holding
from tablekit.games.rainbows.rules.combos import shortfall
from tablekit.games.rainbows.rules.state import COMBO_NAMES, HAND_LIMIT, Combo, absent
from tablekit.games.rainbows.ui.facts import Facts
from tablekit.ui.message import Words, msg, plural, sentences

_CHOOSE_A_SEAT = msg("Choose your seat on this page. The kit can then check that it read every card, and advise you.")
_BEFORE_THE_DRAW = msg("That is your hand before this turn's draw. If you have drawn, a card is hidden.")


def holding(facts: Facts, holder: Holder) -> Holding:
    state, player = facts.state, holder.player
    if state.is_over:
        return Holding()
    if player is None or player > len(state.seats):
        fewest = min(seat.fewest for seat in state.seats) - len(facts.begun)
        return Holding(fewest, advise=lambda card_ids: _CHOOSE_A_SEAT)
    # The cards of an unfinished combo have left the hand, though the rules still count them in it.
    begun = facts.begun if player == state.player else ()
    most = state.holding(player) - len(begun)
    seat = state.seat(player)
    fewest = max(0, most - (seat.hand - seat.fewest)) if begun else seat.fewest
    combos = [combo for combo in state.variant.combos if combo not in state.seat(player).combos]

    def advice(card_ids: Sequence[str]) -> Words:
        is_short = len(card_ids) < most and seat.fewest == seat.hand
        done = state.variant.needed <= state.seat(player).combos
        goal = msg("You have laid all that you need. Empty your hand to win.") if done else None
        return sentences(_BEFORE_THE_DRAW if is_short else None, goal, advise(combos, card_ids, begun))

    return Holding(fewest, most, advice)


def holding_before_play(combos: Sequence[Combo]) -> Holding:
    """With no game to give a count, only as many cards as are dealt can be taken for a whole hand."""
    return Holding(advise=lambda card_ids: advise(combos, card_ids) if len(card_ids) >= HAND_LIMIT else None)


def round_of(facts: Facts) -> int | None:
    return None if facts.state.is_over else facts.state.round


def advise(combos: Sequence[Combo], card_ids: Sequence[str], begun: Sequence[str] = ()) -> Words | None:
    kinds = [*begun, *(KIND_BY_ID[card_id] for card_id in card_ids if card_id in KIND_BY_ID)]
    return sentences(*(_lack(combo, kinds) for combo in combos)) if kinds and combos else None


def _lack(combo: Combo, kinds: list[str]) -> Words:
    name, short, lacking = COMBO_NAMES[combo], shortfall(combo, kinds), card_names(absent(combo, kinds))
    if not short:
        return msg("You can lay a {combo}.", combo=name)
    if combo is Combo.RAINBOW and WILD in kinds:
        return plural(
            "Counting Wilds, a Rainbow needs {n} more card out of {cards}.",
            "Counting Wilds, a Rainbow needs {n} more cards out of {cards}.",
            short,
            cards=lacking,
        )
    return msg("A {combo} still needs {cards}.", combo=name, cards=lacking)
