"""What is believed of the discard pile, and the moves that only keep that belief true."""

from dataclasses import replace

from tablekit.decks.rainbows.names import card_name
from tablekit.decks.rainbows.specs import KIND, is_copy
from tablekit.engine.event import Event
from tablekit.errors import IllegalMoveError
from tablekit.games.rainbows.rules.state import State, Wait
from tablekit.ui.message import msg


def without(state: State, card: str) -> State:
    """One copy is in one place, so a card seen elsewhere is neither in the pile nor on its way there."""
    if not is_copy(card) or (card not in state.pile and card not in state.played):
        return state
    return replace(
        state,
        pile=tuple(each for each in state.pile if each != card),
        played=tuple(each for each in state.played if each != card),
        stormed=state.stormed - {card},
    )


def topped(state: State, card: str) -> State:
    state = without(state, card)
    return replace(state, pile=(*state.pile, card))


def spend(state: State, card: str) -> State:
    if card not in state.played:
        raise IllegalMoveError(f"{card} has not been played")
    return topped(state, card)


def ready(state: State, news: list[Event], top: str | None = None) -> State:
    if state.waits[:1] not in ((Wait.STORM,), (Wait.RESHUFFLE,)):
        raise IllegalMoveError("the pile is not being searched or shuffled")
    state = topped(state, top) if top else state
    pile = state.pile[-1:] if state.waits[0] is Wait.RESHUFFLE else state.pile
    said = msg("The top discard is {card}.", card=card_name(pile[-1])) if pile else msg("The discard pile is empty.")
    news.append(Event("pile", {"top": KIND[pile[-1]] if pile else None}, said))
    return replace(state, pile=pile, waits=state.waits[1:], stormed=state.stormed.intersection(pile[:-1]))


def unshuffled(state: State) -> State:
    if state.waits[:1] != (Wait.RESHUFFLE,):
        raise IllegalMoveError("no reshuffle is due")
    return replace(state, waits=state.waits[1:])


def gone(state: State, card: str) -> State:
    place = _highest(state, card)
    return replace(state, pile=state.pile[:place] + state.pile[place + 1 :], stormed=state.stormed - {card})


def bury(state: State, card: str) -> State:
    state = without(state, card)
    return replace(state, pile=(*state.pile[:-1], card, *state.pile[-1:]))


def change_top(state: State, card: str) -> State:
    return topped(replace(state, pile=state.pile[:-1]), card)


def identify(state: State, card: str) -> State:
    place = _highest(state, KIND[card])
    return replace(state, pile=(*state.pile[:place], card, *state.pile[place + 1 :]))


def _highest(state: State, card: str) -> int:
    if card not in state.pile:
        raise IllegalMoveError(f"{card} is not in the pile")
    return len(state.pile) - 1 - state.pile[::-1].index(card)
