"""The five actions: laying one, blocking it, carrying it out, and what that leaves in doubt."""

from dataclasses import replace

from tablekit.decks.rainbows.names import MEANINGS, card_name
from tablekit.decks.rainbows.specs import ACTIONS, BLOCK, DOUBLE, FOG, KIND, STORM, WIND, is_copy
from tablekit.engine.event import Cue, Event
from tablekit.errors import IllegalMoveError, MistakeError
from tablekit.games.rainbows.rules import mistakes, piles
from tablekit.games.rainbows.rules.state import Action, State, Wait
from tablekit.games.rainbows.rules.turns import drawn, with_reshuffle
from tablekit.ui.message import msg, player_name, sentences

_MOST_OF_A_KIND = 4  # that a Storm is expected to take from one hand


def objection(state: State, card: str) -> MistakeError | None:
    """Why an action card cannot be played now."""
    if not state.variant.has_actions:
        return mistakes.not_in_game(card)
    if KIND[card] != BLOCK:
        return mistakes.second_action(card) if state.action else None
    if not state.pending:
        return mistakes.nothing_to_block()
    return mistakes.block_on_block() if state.pending.blockers and not state.variant.may_block_a_block else None


def possible_blockers(state: State) -> list[int]:
    assert state.action
    return [player for player in state.variant.after(state.player) if player != state.action.last_player]


def lay(state: State, news: list[Event], card: str) -> State:
    if KIND[card] not in ACTIONS:
        raise IllegalMoveError(f"{card} is not an action")
    if mistake := objection(state, card):
        raise mistake
    if KIND[card] == BLOCK:
        raise IllegalMoveError("a Block is laid with the move `block`")
    said = msg("{player} plays {card}.", player=player_name(state.player), card=card_name(card))
    fields = {"player": state.player, "card": KIND[card]}
    news.append(Event("action", fields, sentences(said, MEANINGS[KIND[card]]), Cue.LOCKED))
    return replace(_from_hand(drawn(state), state.player, card), action=Action(card, state.player), is_pending=True)


def block(state: State, news: list[Event], card: str, player: int) -> State:
    if KIND[card] != BLOCK:
        raise IllegalMoveError(f"{card} is not a Block")
    if mistake := objection(state, card):
        raise mistake
    assert state.action
    if player not in possible_blockers(state):
        raise IllegalMoveError(f"player {player} cannot block now")
    action = replace(state.action, blockers=(*state.action.blockers, player))
    if action.is_blocked:
        said = msg("{player} blocks {card}!", player=player_name(player), card=card_name(action.card))
    else:
        said = msg(
            "{player} blocks the Cloud Block! {card} is on again.",
            player=player_name(player),
            card=card_name(action.card),
        )
    news.append(Event("action", {"player": player, "card": BLOCK}, said, Cue.OUT))
    return replace(_from_hand(state, player, card), action=action)


def resolve(state: State, news: list[Event]) -> State:
    if not state.is_pending:
        raise IllegalMoveError("no action is waiting")
    return carried_out(state, news)


def carried_out(state: State, news: list[Event]) -> State:
    if not (action := state.pending):
        return state
    state = replace(state, is_pending=False)
    said = None
    if action.is_blocked:
        said = msg("{card} was blocked, so nothing happens.", card=card_name(action.card))
    elif action.kind == DOUBLE:
        said = msg("{player} draws two cards.", player=player_name(action.player))
        state = state.with_cards(action.player, 2)
        state = with_reshuffle(state) if state.stock < 0 and state.is_stock_known else state
    elif action.kind == WIND:
        said = msg("{player} trades a card.", player=player_name(action.player))
    elif action.kind == STORM:
        state = _storm(state)
    news.append(Event("resolved", {"card": action.kind, "blocked": action.is_blocked}, said))
    if action.kind == FOG and not action.is_blocked:
        return _with_fogs(state, news, [*state.fogs, tuple(state.opponents)])
    return state


def target(state: State, news: list[Event], player: int) -> State:
    place = next((place for place, players in enumerate(state.fogs) if player in players), None)
    if place is None:
        raise IllegalMoveError(f"no Fog may be meant for player {player}")
    return _fog(replace(state, fogs=state.fogs[:place] + state.fogs[place + 1 :]), news, player)


def spare(state: State, news: list[Event], player: int) -> State:
    if not any(player in players for players in state.fogs):
        raise IllegalMoveError(f"no Fog may be meant for player {player}")
    return _with_fogs(state, news, [tuple(each for each in players if each != player) for players in state.fogs])


def name_storm(state: State, news: list[Event], kind: str) -> State:
    if Wait.STORM not in state.waits or state.named:
        raise IllegalMoveError("no Storm is waiting for its name")
    if kind not in state.variant.combo_kinds:
        raise IllegalMoveError(f"a Storm cannot name {kind}")
    said = msg("Every {card} in a hand or on the discard pile goes into the draw pile.", card=card_name(kind))
    news.append(Event("storm", {"card": kind}, said))
    spared = tuple(card for card in state.pile if KIND[card] != kind)
    return replace(state, pile=spared, named=kind, stormed=frozenset())


def skip_storm(state: State) -> State:
    if Wait.STORM not in state.waits:
        raise IllegalMoveError("no Storm is being carried out")
    return replace(state, seats=tuple(replace(seat, fewest=seat.hand) for seat in state.seats), stormed=frozenset())


def _storm(state: State) -> State:
    seats = tuple(replace(seat, fewest=max(0, seat.fewest - _MOST_OF_A_KIND)) for seat in state.seats)
    stormed = frozenset(card for card in state.pile if KIND[card] not in ACTIONS)
    return replace(state, seats=seats, stormed=stormed, waits=(*state.waits, Wait.STORM))


def _with_fogs(state: State, news: list[Event], fogs: list[tuple[int, ...]]) -> State:
    """A Fog that can be meant for only one player is aimed."""
    for players in (players for players in fogs if len(players) == 1):
        state = _fog(state, news, players[0])
    return replace(state, fogs=tuple(players for players in fogs if len(players) > 1))


def _fog(state: State, news: list[Event], player: int) -> State:
    news.append(Event("fogged", {"player": player}, msg("{player} will miss a turn.", player=player_name(player))))
    return state.with_seat(player, skips=state.seat(player).skips + 1)


def _from_hand(state: State, player: int, card: str) -> State:
    state = piles.without(state, card).with_cards(player, -1)
    # The camera will never see a typed card reach the pile, so it goes there now.
    if not is_copy(card):
        return replace(state, pile=(*state.pile, card))
    return replace(state, played=(*state.played, card))
