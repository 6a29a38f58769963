"""The rules: a state and a move go in, and a state and events come out."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import get_args

from tablekit.decks.rainbows.names import card_name, hand_size
from tablekit.decks.rainbows.specs import ACTIONS, BLOCK, DAY, FOG, KIND, NIGHT
from tablekit.engine.event import Cue, Event, remark
from tablekit.engine.match import Match, Rules, Setup
from tablekit.engine.move import Move
from tablekit.errors import IllegalMoveError
from tablekit.games.rainbows.rules import actions, combos, mistakes, moves, piles, turns
from tablekit.games.rainbows.rules.state import (
    COMBO_NAMES,
    COMBO_OF,
    HAND_LIMIT,
    PARTS,
    Combo,
    State,
    Variant,
    Wait,
    fresh,
)
from tablekit.ui.message import msg, player_name, plural, sentences

_CARD_PLAYS = (moves.Take, moves.LayCombo, moves.PlayAction, moves.Discard)
LARGEST_HAND = 11  # that the buttons offer, unless a hand is believed to be larger


def start(setup: Setup) -> Match[State]:
    return Match(setup, fresh(Variant.of(setup)), RULES)


def apply(state: State, move: moves.RainbowsMove, at_s: float) -> tuple[State, list[Event]]:
    if state.is_over != isinstance(move, moves.PlayAgain):
        raise IllegalMoveError("the game is over" if state.is_over else "the game is not over")
    if not state.is_over and (not state.player) != isinstance(move, moves.Start):
        raise IllegalMoveError("a game starts once, with its first discard")
    if state.is_closing and isinstance(move, (*_CARD_PLAYS, moves.EndTurn, moves.Pass)):
        raise IllegalMoveError("the turn is over, and the next has not begun")
    state = turns.playing_on(state) if isinstance(move, _CARD_PLAYS) else state
    news: list[Event] = []
    return turns.settle(_after(state, news, move), news), news


def candidates(state: State) -> Iterator[Move]:
    """A card that comes from a hand is listed by its kind, since the rules never know which copies a hand holds."""
    variant = state.variant
    players = variant.after(state.player)
    for move_type in (moves.Start, moves.Discard, moves.PlayAction, moves.NameStorm, moves.Bury, moves.SetTop):
        yield from map(move_type, variant.kinds)
    yield from map(moves.Take, state.pile[-1:])
    yield from map(moves.Gone, dict.fromkeys(state.pile))
    yield from map(moves.Spend, state.played)
    yield from map(moves.LayCombo, Combo)
    yield from (moves.ToggleCombo(*pair) for pair in product(players, variant.combos))
    for player in players:
        yield from (moves.Block(BLOCK, player), moves.Claim(player), moves.NotWon(player))
        yield from (moves.Target(player), moves.Spare(player))
        yield from (moves.SetHand(player, cards) for cards in range(max(LARGEST_HAND, state.holding(player)) + 1))
    yield from (moves.Resolve(), moves.EndTurn(), moves.Pass(), moves.AgreeDraw(), moves.PlayAgain())
    yield from (moves.SkipStorm(), moves.PileReady(), moves.Unshuffled(), moves.Reshuffle(), moves.NightNight())


def moves_with(state: State, card: str) -> Iterator[Move]:
    """The candidates in which one copy changes its place."""
    if KIND[card] in ACTIONS and state.variant.has_actions:
        yield moves.PlayAction(card)
    if KIND[card] == BLOCK and state.pending:
        yield from (moves.Block(card, player) for player in actions.possible_blockers(state))
    yield from (moves.Discard(card), moves.Take(card), moves.Resolve())


RULES = Rules(get_args(moves.RainbowsMove), apply, candidates)


def _after(state: State, news: list[Event], move: moves.RainbowsMove) -> State:
    match move:
        case moves.Start(card):
            return _start(state, news, card)
        case moves.Take(card, also_gone):
            return _take(state, news, card, also_gone)
        case moves.LayCombo(combo, cards):
            return _combo(state, news, combo, cards)
        case moves.PlayAction(card):
            return actions.lay(state, news, card)
        case moves.Block(card, player):
            return actions.block(state, news, card, player)
        case moves.Resolve():
            return actions.resolve(state, news)
        case moves.Spend(card):
            return piles.spend(state, card)
        case moves.Discard(card):
            return _discard(state, news, card)
        case moves.EndTurn():
            return _end(state, news)
        case moves.Target(player):
            return actions.target(state, news, player)
        case moves.Spare(player):
            return actions.spare(state, news, player)
        case moves.NotWon(player):
            return turns.not_won(state, player)
        case moves.NameStorm(kind):
            return actions.name_storm(state, news, kind)
        case moves.SetHand(player, cards):
            return _hand(state, news, _checked(state, player), cards)
        case moves.SkipStorm():
            return actions.skip_storm(state)
        case moves.PileReady(top):
            return piles.ready(state, news, top)
        case moves.Unshuffled():
            return piles.unshuffled(state)
        case moves.NightNight():
            return _night(state, news)
        case moves.Pass():
            return _pass(state, news)
        case moves.ToggleCombo(player, combo):
            return _toggle_combo(state, news, _checked(state, player), combo)
        case moves.Reshuffle():
            return turns.with_reshuffle(state)
        case moves.Gone(card):
            return piles.gone(state, card)
        case moves.Bury(card):
            return piles.bury(state, card)
        case moves.SetTop(card):
            return piles.change_top(state, card)
        case moves.Identify(card):
            return piles.identify(state, card)
        case moves.Claim(player):
            return _claim(state, news, _checked(state, player))
        case moves.AgreeDraw():
            return turns.finish(state, None, news)
        case moves.PlayAgain():
            return _again(state, news)


def _start(state: State, news: list[Event], card: str) -> State:
    _check_in_game(state, card)
    news.append(Event("pile", {"top": KIND[card]}, msg("The top discard is {card}.", card=card_name(card))))
    return turns.begin_turn(replace(state, pile=(card,)), news)


def _take(state: State, news: list[Event], card: str, also_gone: tuple[str, ...]) -> State:
    if state.pile[-1:] != (card,):
        raise IllegalMoveError(f"{card} is not the top discard")
    if state.is_frozen:
        raise mistakes.frozen_pile(card)
    if state.has_taken or state.has_discarded:
        raise mistakes.late_take(card, state.player)
    for each in (card, *also_gone):
        state = piles.gone(state, each)
    said = msg("{player} takes {card}.", player=player_name(state.player), card=card_name(card))
    news.append(Event("take", {"player": state.player, "card": KIND[card]}, said, Cue.LAID))
    return replace(turns.drawn(state), has_taken=True)


def _combo(state: State, news: list[Event], combo: Combo, cards: tuple[str, ...]) -> State:
    kinds = [KIND[card] for card in cards or PARTS[combo]]
    if mistake := combos.flaw(state, combo, kinds):
        raise mistake
    if any(COMBO_OF.get(kind) is not combo for kind in kinds) or state.laid.intersection(cards):
        raise IllegalMoveError(f"these cards are no {combo}")
    if len(kinds) < len(PARTS[combo]):
        raise mistakes.partial_combo(combo, kinds)
    state = actions.carried_out(turns.drawn(state), news)
    if turns.winner_of(state):
        return state
    for card in cards:
        state = piles.without(state, card)
    player = state.player
    said = msg("{player} lays a {combo}!", player=player_name(player), combo=COMBO_NAMES[combo])
    news.append(Event("combo", {"player": player, "combo": combo.value}, said, Cue.PAIR))
    state = state.with_cards(player, -len(kinds)).with_seat(player, combos=state.seat(player).combos | {combo})
    return replace(state, laid=state.laid.union(cards))


def _discard(state: State, news: list[Event], card: str) -> State:
    _check_in_game(state, card)
    if card in state.laid:
        raise mistakes.laid_card(card)
    state = actions.carried_out(turns.drawn(state), news)
    if turns.winner_of(state):
        return state
    seat = state.seat(state.player)
    is_winning = seat.fewest <= 1 and state.variant.needed <= seat.combos
    if KIND[card] == DAY or (KIND[card] == NIGHT and not is_winning):
        raise mistakes.discarded_legend(card)
    said = msg("{player} discards {card}.", player=player_name(state.player), card=card_name(card))
    news.append(Event("discard", {"player": state.player, "card": KIND[card]}, said, Cue.LAID))
    if KIND[card] == NIGHT:
        state = replace(state.with_hand(state.player, 1, 1), waits=(Wait.NIGHT,))
    elif state.has_discarded:
        state = state.with_hand(state.player, max(seat.fewest, HAND_LIMIT + 1), seat.hand)
    state = piles.topped(state.with_cards(state.player, -1), card)
    return replace(state, has_discarded=True, is_closing=True)


def _night(state: State, news: list[Event]) -> State:
    if Wait.NIGHT not in state.waits:
        raise IllegalMoveError("Night has not been discarded")
    news.append(remark(msg("Night, Night!")))
    return replace(state, waits=())


def _end(state: State, news: list[Event]) -> State:
    state = actions.carried_out(turns.drawn(state), news)
    seat = state.seat(state.player)
    # While the pile is being searched or shuffled, a hand may still change.
    # Saved games may also end a turn before its Fog is aimed, whatever the hand.
    is_fogging = seat.fewest > HAND_LIMIT and state.fogs and state.action and state.action.kind == FOG
    if not (state.waits or is_fogging or turns.winner_of(state)):
        if seat.fewest > HAND_LIMIT:
            raise mistakes.over_limit(seat.fewest)
        state = state.with_hand(state.player, seat.fewest, min(seat.hand, HAND_LIMIT))
    return replace(state, is_closing=True)


def _pass(state: State, news: list[Event]) -> State:
    state = actions.carried_out(state, news)
    player, hand = state.player, min(HAND_LIMIT, state.seat(state.player).hand)
    if hand != state.holding(player):
        said = plural(
            "{player} is passed over, and counted as holding {n} card.",
            "{player} is passed over, and counted as holding {n} cards.",
            hand,
            player=player_name(player),
        )
        news.append(Event("hand", {"player": player, "cards": hand}, said))
    return replace(state.with_hand(player, state.seat(player).fewest, hand), is_closing=True)


def _hand(state: State, news: list[Event], player: int, hand: int) -> State:
    news.append(Event("hand", {"player": player, "cards": hand}, hand_size(player, hand)))
    return state.with_hand(player, hand, hand)


def _toggle_combo(state: State, news: list[Event], player: int, combo: Combo) -> State:
    had = state.seat(player).combos
    if combo in had:
        said = msg("{player} has no {combo}.", player=player_name(player), combo=COMBO_NAMES[combo])
    else:
        said = msg("{player} has a {combo}.", player=player_name(player), combo=COMBO_NAMES[combo])
    news.append(Event("sky", {"player": player, "combo": combo.value, "laid": combo not in had}, said))
    return state.with_seat(player, combos=had ^ {combo})


def _claim(state: State, news: list[Event], player: int) -> State:
    lacking = sorted(state.variant.needed - state.seat(player).combos, reverse=True)
    if lacking or state.is_pending:
        raise mistakes.early_claim(player, lacking[0] if lacking else None)
    return turns.finish(state.with_hand(player, 0, 0), player, news)


def _again(state: State, news: list[Event]) -> State:
    said = sentences(msg("A new game!"), msg("Gather the cards, shuffle, and deal 7 each."))
    news.append(Event("round", {"round": state.round + 1}, said))
    return fresh(state.variant, state.round + 1)


def _checked(state: State, player: int) -> int:
    if not 1 <= player <= state.variant.players:
        raise IllegalMoveError(f"there is no player {player}")
    return player


def _check_in_game(state: State, card: str) -> None:
    if KIND[card] not in state.variant.kinds:
        raise mistakes.not_in_game(card)
