"""How a simulated player chooses, from its own hand and what is public."""

import random
from collections.abc import Collection, Sequence

from tablekit.decks.rainbows import specs
from tablekit.decks.rainbows.specs import ACTIONS, KIND, WILD
from tablekit.games.rainbows.rules.state import COMBO_OF, PARTS, Combo


def whole(hand: Sequence[str], combo: Combo) -> list[str] | None:
    """The cards that would make the combo."""
    by_kind = {KIND[card]: card for card in hand}
    cards = [by_kind[kind] for kind in PARTS[combo] if kind in by_kind]
    if combo is Combo.RAINBOW:
        cards += [card for card in hand if KIND[card] == WILD]
    return cards[: len(PARTS[combo])] if len(cards) >= len(PARTS[combo]) else None


def worth(card: str, hand: Sequence[str], laid: Collection[Combo]) -> int:
    """0 for a card that is only in the way."""
    kind = KIND[card]
    if kind in ACTIONS:
        return 1
    if kind in specs.LEGENDS or COMBO_OF[kind] in laid:
        return 0
    if kind == WILD:
        return 4
    if any(KIND[other] == kind and other != card for other in hand):
        return 0
    return 3 if COMBO_OF[kind] is Combo.RAINBOW else 2


def wants(top: str, hand: Sequence[str], laid: Collection[Combo]) -> bool:
    if KIND[top] in specs.LEGENDS:
        return Combo.LEGEND not in laid and whole([*hand, top], Combo.LEGEND) is not None
    least = min((worth(card, hand, laid) for card in hand if KIND[card] not in specs.LEGENDS), default=0)
    return worth(top, hand, laid) > max(1, least if len(hand) >= len(PARTS[Combo.RAINBOW]) else 0)


def action_to_play(hand: Sequence[str], rng: random.Random) -> str | None:
    is_stuck = any(KIND[card] == specs.DAY for card in hand)
    keenness = {
        specs.BLOCK: 0,
        specs.DOUBLE: 0.9,
        specs.FOG: 0.8,
        specs.STORM: 1 if is_stuck else 0.4,
        specs.WIND: 1 if is_stuck else 0.6,
    }
    return next((card for card in hand if rng.random() < keenness.get(KIND[card], 0)), None)


def to_name(hand: Sequence[str], laid: Collection[Combo], kinds: Sequence[str], rng: random.Random) -> str:
    """A Storm is the way to be rid of a Legend, or of spare cards."""
    held = [KIND[card] for card in hand]
    spare = [kind for kind in held if kind in specs.LEGENDS or COMBO_OF.get(kind) in laid]
    return (
        specs.DAY if specs.DAY in held else rng.choice(spare or [kind for kind in kinds if kind not in held] or kinds)
    )


def to_give(hand: Sequence[str], laid: Collection[Combo]) -> str:
    return min(hand, key=lambda card: (KIND[card] != specs.DAY, KIND[card] != specs.NIGHT, worth(card, hand, laid)))


def discardable(hand: Sequence[str], must: bool, just_taken: str | None) -> list[str]:
    allowed = [card for card in hand if KIND[card] not in specs.LEGENDS]
    # Putting back the card just taken would be no move at all.
    return [card for card in allowed if card != just_taken] or (allowed if must else [])


def to_discard(
    allowed: Sequence[str], hand: Sequence[str], laid: Collection[Combo], must: bool, rng: random.Random
) -> str | None:
    card = min(allowed, key=lambda card: worth(card, hand, laid) + rng.random(), default=None)
    if card is None or must:
        return card
    is_going_out = Combo.RAINBOW in laid and Combo.CORE in laid
    return card if is_going_out or not worth(card, hand, laid) else None
