"""What players can get wrong. Each says what is amiss and how to put it back, and none scolds."""

from collections.abc import Sequence

from tablekit.decks.rainbows.names import SEVERAL, card_name, card_names
from tablekit.decks.rainbows.specs import DAY, KIND, WILD
from tablekit.errors import MistakeError
from tablekit.games.rainbows.rules.state import COMBO_NAMES, HAND_LIMIT, PARTS, Combo, absent
from tablekit.ui.message import msg, player_name, plural

_MOST_TO_LIST = 3


def partial_combo(combo: Combo, kinds: Sequence[str]) -> MistakeError:
    name, lacking = COMBO_NAMES[combo], absent(combo, kinds)
    if WILD in kinds or len(lacking) > _MOST_TO_LIST:
        words = plural(
            "That {combo} needs {n} more card. Keep its cards in your hand until it is whole.",
            "That {combo} needs {n} more cards. Keep its cards in your hand until it is whole.",
            len(PARTS[combo]) - len(kinds),
            combo=name,
        )
    else:
        words = msg(
            "That {combo} still needs {cards}. Keep its cards in your hand until it is whole.",
            combo=name,
            cards=card_names(lacking),
        )
    return MistakeError("partial-combo", words)


def doubled(combo: Combo, kind: str, kinds: Sequence[str]) -> MistakeError:
    lacking = absent(combo, kinds)
    if combo is not Combo.RAINBOW:
        words = msg("A {combo} has only one {card}. Take one back.", combo=COMBO_NAMES[combo], card=card_name(kind))
    elif kinds.count(kind) > 2:
        words = msg("This Rainbow has too many {colours}. Keep one, and take the rest back.", colours=SEVERAL[kind])
    elif WILD in kinds or not 0 < len(lacking) <= _MOST_TO_LIST:
        words = msg("This Rainbow has two {colours}. Take one of them back.", colours=SEVERAL[kind])
    else:
        words = msg(
            "This Rainbow has two {colours} and no {lacking}. Take one {colour} back.",
            colours=SEVERAL[kind],
            lacking=card_names(lacking),
            colour=card_name(kind),
        )
    return MistakeError("doubled-card", words)


def too_long() -> MistakeError:
    return MistakeError("long-rainbow", msg("A Rainbow is just seven cards. Take the spare ones back."))


def misplaced_wild(combo: Combo) -> MistakeError:
    words = msg(
        "Wilds are only colours. A {combo} is {cards}, so take the Wild back.",
        combo=COMBO_NAMES[combo],
        cards=card_names(PARTS[combo]),
    )
    return MistakeError("misplaced-wild", words)


def repeated_combo(combo: Combo, player: int) -> MistakeError:
    words = msg(
        "{player} already has a {combo}, and one is enough. Take these cards back.",
        player=player_name(player),
        combo=COMBO_NAMES[combo],
    )
    return MistakeError("repeated-combo", words)


def second_action(card: str) -> MistakeError:
    words = msg("It is one action a turn. Take {card} back and save it for later.", card=card_name(card))
    return MistakeError("second-action", words)


def nothing_to_block() -> MistakeError:
    return MistakeError("nothing-to-block", msg("No action is waiting to be blocked. Take Cloud Block back."))


def block_on_block() -> MistakeError:
    return MistakeError(
        "block-on-block", msg("At this table a Cloud Block cannot be blocked. Take the second one back.")
    )


def frozen_pile(card: str) -> MistakeError:
    words = msg("An action freezes the pile. Put {card} back, and use the draw pile.", card=card_name(card))
    return MistakeError("frozen-pile", words)


def late_take(card: str, player: int) -> MistakeError:
    words = msg(
        "{player} has had this turn's card. Put {card} back on the pile, or end the turn.",
        player=player_name(player),
        card=card_name(card),
    )
    return MistakeError("late-take", words)


def discarded_legend(card: str) -> MistakeError:
    if KIND[card] == DAY:
        return MistakeError("discarded-legend", msg("Day is never discarded. Take it back into your hand."))
    return MistakeError("discarded-legend", msg("Night is only discarded to win. Take it back into your hand."))


def over_limit(hand: int) -> MistakeError:
    words = plural(
        "You hold {hand} cards, and {limit} is the most to keep. Discard {n} card.",
        "You hold {hand} cards, and {limit} is the most to keep. Discard {n} cards.",
        hand - HAND_LIMIT,
        hand=hand,
        limit=HAND_LIMIT,
    )
    return MistakeError("over-limit", words)


def laid_card(card: str) -> MistakeError:
    words = msg("That {card} is part of a combo. Take it off the pile and keep it by its player.", card=card_name(card))
    return MistakeError("laid-card", words)


def not_in_game(card: str) -> MistakeError:
    words = msg("{card} is not used in this game. Put it in the box and draw another card.", card=card_name(card))
    return MistakeError("not-in-game", words)


def early_claim(player: int, combo: Combo | None) -> MistakeError:
    if combo is None:
        return MistakeError("early-claim", msg("Finish the action first. Nobody wins while it waits."))
    words = msg("{player} needs a {combo} to win.", player=player_name(player), combo=COMBO_NAMES[combo])
    return MistakeError("early-claim", words)


def count_disputed() -> MistakeError:
    return MistakeError("over-limit", msg("Is the count wrong? Hold Undo, and correct the hand size."))


def bunched(card: str) -> MistakeError:
    words = msg("The cards under {card} lie too close together to read. Spread them out.", card=card_name(card))
    return MistakeError("spread-cards", words)


def turn_missed(player: int) -> MistakeError:
    words = msg(
        "Play has moved on, but the kit saw no discard by {player}. Check their hand size.", player=player_name(player)
    )
    return MistakeError("missed-turn", words)


def pile_unexplained(card: str) -> MistakeError:
    words = msg(
        "No move explains {card} on the pile. Put it back, or hold Undo to correct the game.", card=card_name(card)
    )
    return MistakeError("unexplained", words)


def pile_hidden(card: str) -> MistakeError:
    words = msg(
        "The discard pile cannot be seen. Lay it face up by its tile, with {card} on top.", card=card_name(card)
    )
    return MistakeError("no-pile", words)
