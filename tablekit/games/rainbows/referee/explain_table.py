"""Explains cards laid and lifted away from the pile: as combos, actions and Blocks, or as cards set aside."""

from collections.abc import Iterator

from tablekit.decks.rainbows.specs import ACTIONS, BLOCK, KIND, STORM, name_of
from tablekit.engine.looks import Lift, Put
from tablekit.games.rainbows.referee import costs, explain_pile, unmatched_cards
from tablekit.games.rainbows.referee.clues import Bunched, Laid, Removed
from tablekit.games.rainbows.referee.explain_turns import blocks_like, ways_to, with_actor
from tablekit.games.rainbows.referee.explanation import Explanation, UnmatchedCard
from tablekit.games.rainbows.referee.looks import PLAY, moves_like
from tablekit.games.rainbows.rules import actions, moves
from tablekit.games.rainbows.rules.state import Wait

_BESIDE_THE_PILE_MM = 170


def explain_laid(so_far: Explanation, laid: Laid) -> Iterator[Explanation]:
    state = so_far.state
    places = {name_of(card.spec.id): card.at for card in laid.cards}
    known = {each.card for each in so_far.unmatched if not each.is_gone}
    moved = (
        each._replace(at=places[each.card], is_by_tile=laid.is_by_tile) if each.card in places else each
        for each in so_far.unmatched
    )
    so_far = so_far.with_changes(
        unmatched=tuple(each for each in moved if each.card in known or each.card not in places)
    )
    cards = [card for card in places if card not in {*known, *state.laid, *state.played}]
    is_storm_pending = state.pending is not None and state.pending.kind == STORM
    if state.action and state.action.card in places and so_far.moves[-1] == moves.Resolve():
        # It was only picked up and put down again.
        yield so_far.up_to(len(so_far.moves) - 1)
    elif not cards:
        yield unmatched_cards.with_whole_combos(so_far)
    elif (state.is_pile_in_hand or is_storm_pending) and all(card in state.pile for card in cards):
        yield so_far  # the discards are being searched
    else:
        # What a Storm takes is all of one kind.
        is_searched = Wait.STORM in state.waits and len({KIND[card] for card in cards if card not in state.pile}) <= 1
        if not laid.is_by_tile:
            yield so_far.with_penalty(costs.GIVEN_UP if is_searched else costs.CARD_SET_ASIDE * min(len(cards), 3))
        if (
            len(cards) == 1
            and not laid.is_by_tile
            and laid.pile_mm < _BESIDE_THE_PILE_MM
            and cards[0] not in state.pile
        ):
            yield from explain_pile.discarded(so_far.with_penalty(costs.WIDE_DISCARD), cards[0], laid.arm, laid.at_s)
        for each in _from_a_hand(so_far, cards):
            yield from _action(each, cards[0], laid) if KIND[cards[0]] in ACTIONS else _combo_cards(each, cards, laid)


def explain_removed(so_far: Explanation, removed: Removed) -> Iterator[Explanation]:
    state = so_far.state
    if lifted := [move for move, _ in moves_like(so_far, Lift(removed.card, PLAY))]:
        yield from map(so_far.then, lifted)
    elif state.pile[-1:] == (removed.card,) and not state.is_pile_in_hand:
        # It lay too wide of the pile to be followed as its top.
        yield from explain_pile.taken(so_far, 0, removed.arm, removed.at_s)
    else:
        yield unmatched_cards.without(so_far, removed.card)


def explain_bunched(so_far: Explanation, bunched: Bunched) -> Iterator[Explanation]:
    if so_far.moves[-1] == moves.PlayAction(bunched.card):
        # An action is played by itself, so this may be a whole hand that has been put down.
        yield so_far.with_penalty(costs.CHANGE_OF_MIND)
        yield so_far.up_to(len(so_far.moves) - 1).with_penalty(costs.CARD_SET_ASIDE)
    elif not any(each.card == bunched.card for each in so_far.unmatched):
        is_known = bunched.card in {*so_far.state.pile, *so_far.state.played, *so_far.state.laid}
        yield so_far.with_penalty(0 if is_known else costs.CARD_SET_ASIDE)
    else:
        yield so_far.with_changes(
            unmatched=tuple(
                each._replace(is_bunched=each.is_bunched or each.card == bunched.card) for each in so_far.unmatched
            )
        )


def _from_a_hand(so_far: Explanation, cards: list[str]) -> list[Explanation]:
    found = [so_far]
    for card in cards:
        found = [
            after
            for each in found
            for after, _ in (explain_pile.out_of_the_pile(each, card) if card in each.state.pile else [(each, 0)])
        ]
    return found


def _action(so_far: Explanation, card: str, laid: Laid) -> Iterator[Explanation]:
    if mistake := actions.objection(so_far.state, card):
        unmatched = _unmatched(so_far, card, laid)._replace(mistake=mistake)
        yield so_far.with_changes(unmatched=(*so_far.unmatched, unmatched)).with_penalty(costs.BROKEN_RULE)
    for each, move in ways_to(so_far, Put(card, PLAY), laid.arm, laid.at_s):
        for played in each.trying(move):
            yield from _with_early_block(played, len(so_far.moves)) if isinstance(move, moves.PlayAction) else [played]


def _with_early_block(played: Explanation, moves_before: int) -> list[Explanation]:
    """One arm may let go of a Block just before another lets go of the action."""
    early = next((it for it in played.unmatched if KIND[it.card] == BLOCK and it.moves_before == moves_before), None)
    if early is None:
        return [played]
    played = played.with_changes(unmatched=tuple(it for it in played.unmatched if it != early))
    blocks = blocks_like(played.with_penalty(-costs.BROKEN_RULE), Put(early.card, PLAY), None)
    return [after for each, move in blocks for after in each.trying(move)]


def _combo_cards(so_far: Explanation, cards: list[str], laid: Laid) -> Iterator[Explanation]:
    for each in with_actor(so_far, laid.arm, laid.at_s):
        each = each.then(moves.Resolve()) if each.state.is_pending else each
        yield _with_cards(each, [_unmatched(each, card, laid) for card in cards])
    # They may finish a combo that was left unread when its turn ended.
    new = [_unmatched(so_far, card, laid) for card in cards]
    for old in (each for each in so_far.unmatched if not each.mistake and each.turn != so_far.state.turn):
        if unmatched_cards.are_together(old, new[0]):
            late = so_far.by(so_far.states[min(old.moves_before, len(so_far.moves))].player, laid.arm)
            is_spread_out = any(each.is_bunched for each in so_far.unmatched)
            late = _with_cards(late, [each._replace(turn=old.turn, moves_before=old.moves_before) for each in new])
            is_whole = len(late.moves) > len(so_far.moves)
            yield late.with_penalty(-costs.CARD_SET_ASIDE * is_whole if is_spread_out else costs.CHANGE_OF_MIND)
            break


def _with_cards(so_far: Explanation, new: list[UnmatchedCard]) -> Explanation:
    so_far = so_far.with_changes(unmatched=(*so_far.unmatched, *new))
    flawed = (
        group
        for group in unmatched_cards.groups(so_far.unmatched)
        if new[-1] in group and unmatched_cards.flaw(so_far, group)
    )
    is_new_flaw = any(not any(each.is_told for each in group) for group in flawed)
    return unmatched_cards.with_whole_combos(so_far.with_penalty(costs.BROKEN_RULE * is_new_flaw))


def _unmatched(so_far: Explanation, card: str, laid: Laid) -> UnmatchedCard:
    at = next(each.at for each in laid.cards if name_of(each.spec.id) == card)
    return UnmatchedCard(card, at, so_far.state.turn, len(so_far.moves), laid.is_by_tile)
