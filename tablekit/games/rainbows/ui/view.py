"""What is seen and spoken of a game of Chasing Rainbows."""

import math

from tablekit.decks.rainbows.names import card_name, card_names, hand_size
from tablekit.decks.rainbows.specs import KINDS, WILD
from tablekit.engine.game import View
from tablekit.games.rainbows.rules import moves
from tablekit.games.rainbows.rules.state import COMBO_NAMES, HAND_LIMIT, Combo, State, Wait, absent
from tablekit.games.rainbows.rules.turns import is_next_in_doubt, outcome
from tablekit.games.rainbows.ui import pictures, turn_panel
from tablekit.games.rainbows.ui.facts import Facts
from tablekit.games.rainbows.ui.player_panels import close_to_winning, held_between, player_panels
from tablekit.geometry import ease
from tablekit.ui import stage
from tablekit.ui.buttons import Button
from tablekit.ui.drawing import Drawing
from tablekit.ui.message import Words, listed, msg, player_name, plural, sentences

_GROW_S = 0.9
_GROW_STEPS = 12
_CARRYING_OUT = (moves.Resolve, moves.Spend, moves.Target)


def view(facts: Facts) -> View:
    state, last = facts.state, facts.last_move
    age_s = math.inf if facts.age_s is None else facts.age_s
    is_growing = age_s < _GROW_S and isinstance(last, moves.LayCombo) and last.combo is Combo.RAINBOW
    growth = round(ease(age_s / _GROW_S) * _GROW_STEPS) / _GROW_STEPS if is_growing else 1
    begun = list(facts.begun)
    drawing = (
        *player_panels(state, facts.names, () if facts.trouble else _stand_ins(begun), growth),
        *_turn_panel(facts, begun),
        *turn_panel.piles(state),
    )
    is_cheering = state.winner is not None and age_s < stage.CONFETTI_S
    return View(
        headline=_headline(facts),
        drawing=drawing + (stage.confetti(age_s) if is_cheering else ()),
        labels=_labels(facts),
        status=msg("Turn {turn}", turn=state.turn) if state.turn else None,
        trouble=facts.trouble,
        hint=_hint(facts),
        moving=is_growing or is_cheering,
    )


def describe(facts: Facts) -> Words:
    state = facts.state
    stock = plural("The draw pile has {n} card.", "The draw pile has {n} cards.", max(0, state.stock))
    if not state.is_stock_known:
        stock = plural(
            "The draw pile has at least {n} card.", "The draw pile has at least {n} cards.", max(0, state.stock)
        )
    if not state.player:
        players = msg("There are {count} players.", count=len(state.seats))
        return sentences(facts.trouble, players, _set_up(state), _hint(facts), stock)
    parts: list[Words | None] = [
        facts.trouble,
        outcome(state.winner) if state.is_over else _whose_turn(state),
    ]
    for player, seat in enumerate(state.seats, start=1):
        if seat.fewest < seat.hand:
            fewest, most = held_between(state, player)
            parts.append(
                msg("{player} holds {fewest} to {most} cards.", player=player_name(player), fewest=fewest, most=most)
            )
        else:
            parts.append(hand_size(player, seat.hand))
            if not state.is_over and state.holding(player) > seat.hand:
                parts.append(msg("This turn's draw adds 1."))
        if laid := [COMBO_NAMES[combo] for combo in Combo if combo in seat.combos]:
            parts.append(msg("{player} has laid: {combos}.", player=player_name(player), combos=listed(*laid)))
        if close := close_to_winning(state, player):
            parts.append(msg("{words}.", words=close))
        if seat.skips:
            parts.append(plural("They will miss {n} turn.", "They will miss {n} turns.", seat.skips))
    top = msg("The top discard is {card}.", card=card_name(state.pile[-1])) if state.pile else None
    parts += [
        top or msg("The discard pile is empty."),
        msg("The pile is frozen.") if state.is_frozen else None,
        stock,
    ]
    if pending := state.pending:
        card = card_name(pending.card)
        parts.append(msg("{card} is blocked.", card=card) if pending.is_blocked else msg("{card} waits.", card=card))
    if state.action and _shows_action(facts) and not facts.begun:
        parts.append(turn_panel.effect(state.action))
    if begun := facts.begun:
        parts.append(msg("Laid so far: {cards}.", cards=card_names(begun)))
    return sentences(*parts, _hint(facts), msg("{words}.", words=msg("Turn {turn}", turn=state.turn)))


def _whose_turn(state: State) -> Words:
    if state.is_closing:
        return msg("The turn of {player} is over.", player=player_name(state.player))
    return msg("It is the turn of {player}.", player=player_name(state.player))


def _stand_ins(kinds: list[str]) -> list[str]:
    """Wilds fill the bands that are left, from the inside."""
    return [*kinds, *absent(Combo.RAINBOW, kinds)[::-1][: kinds.count(WILD)]]


def _turn_panel(facts: Facts, begun: list[str]) -> Drawing:
    state = facts.state
    if not state.player:
        return turn_panel.note(pictures.HAND, _set_up(state))
    if state.is_over:
        return turn_panel.note(pictures.combo_token(Combo.RAINBOW), msg("Thank you for playing, everyone!"))
    if begun:
        return turn_panel.row(sorted(begun, key=KINDS.index))
    if state.action and _shows_action(facts):
        return turn_panel.action(state.action)
    return turn_panel.steps(state)


def _shows_action(facts: Facts) -> bool:
    """Players do what an action says after it has left the row, so its meaning stays up until they play on."""
    return facts.state.is_pending or isinstance(facts.last_move, _CARRYING_OUT)


def _set_up(state: State) -> Words:
    variant = state.variant
    sets = plural("Shuffle {n} set and deal 7 cards each.", "Shuffle {n} sets and deal 7 cards each.", variant.sets)
    if not variant.is_race:
        return sets
    cards = {
        (False, False): msg("Use only colours and Wilds."),
        (True, False): msg("Use only colours, Wilds, Sun and Rain."),
        (False, True): msg("Use only colours, Wilds and actions."),
        (True, True): msg("Leave out Day and Night."),
    }
    return sentences(cards[variant.has_core, variant.has_actions], sets)


def _headline(facts: Facts) -> Words:
    state = facts.state
    if state.is_over:
        return outcome(state.winner)
    if not state.player:
        return msg("Gather the cards") if facts.must_clear else msg("Shuffle and deal")
    if pending := state.pending:
        if pending.is_blocked:
            return msg("{player} blocks!", player=player_name(pending.last_player))
        return msg("{player}: {card}!", player=player_name(pending.player), card=card_name(pending.card))
    if state.is_closing:
        return msg("Who is next?")
    return msg("{player}, your turn", player=player_name(state.player))


def _hint(facts: Facts) -> Words | None:
    state = facts.state
    if state.is_over:
        return None
    if not facts.is_blind and not facts.has_pile:
        return msg("Lay the Discard tile where the camera sees it, with room at its arrow.")
    if not state.player:
        if facts.is_blind:
            return msg("Turn one card face up to start the discard pile, and enter it.")
        if facts.must_clear:
            return msg("Clear the discard pile, then deal again.")
        return msg("Turn one card face up at the Discard tile's arrow. The youngest is Player 1.")
    if state.pending:
        if facts.is_blind:
            return msg("Enter a Cloud Block, or carry out the action.")
        if state.pending.is_blocked:
            return msg("Move the action and each Cloud Block to the discard pile.")
        return msg("Any Cloud Block? If not, move it to the discard pile and do what it says.")
    if facts.begun:
        return msg("Keep going: a combo counts once it is whole.")
    return _turn_hint(facts)


def _turn_hint(facts: Facts) -> Words:
    state = facts.state
    if facts.has_played_cards_out:
        return msg("Move the played cards to the discard pile.")
    if Wait.STORM in state.waits:
        return msg("Shuffle those cards into the draw pile, and play on.")
    if Wait.RESHUFFLE in state.waits:
        return msg("The draw pile is empty. Shuffle all the discards but the top one to make a new one.")
    if state.is_closing:
        return msg("Just play on. The kit will see whose turn it is.")
    if not state.has_drawn:
        if state.variant.is_race:
            return msg("Draw, or take a card from a player. Then play or discard.")
        if state.is_frozen:
            return msg("The pile is frozen, so draw a card. Then play or discard.")
        if state.pile:
            return msg("Draw a card, or take {card}. Then play or discard.", card=card_name(state.pile[-1]))
        return msg("Draw a card. Then play or discard.")
    if (spare := state.seat(state.player).fewest - HAND_LIMIT) > 0:
        return plural("Play if you can, or discard {n} card.", "Play if you can, or discard {n} cards.", spare)
    return msg("Play if you can. Then discard a card, or end your turn.")


def _labels(facts: Facts) -> dict[Button, Words]:
    state = facts.state
    labels: dict[Button, Words] = {Button.BACK: msg("Undo")} if facts.last_move else {}
    if facts.offers_entry:
        labels[Button.HOURGLASS] = msg("Add a move")
    if state.is_over:
        labels[Button.A] = msg("Play again")
    elif is_next_in_doubt(state):
        labels[Button.A] = msg("Who misses?")
    elif state.player:
        labels |= {Button.A: msg("End turn"), Button.B: msg("Wrong player")}
    elif facts.must_clear:
        labels[Button.A] = msg("Carry on")
    return labels
