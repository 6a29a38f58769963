"""Explains a new top of the discard pile: as a discard, a take, a played action, or nothing at all."""

from collections.abc import Iterator

from tablekit.decks.rainbows.specs import ACTIONS, KIND, STORM, name_of
from tablekit.engine.looks import Lift, Put
from tablekit.engine.warnings import Fault
from tablekit.errors import IllegalMoveError, MistakeError
from tablekit.games.rainbows.referee import costs, unmatched_cards
from tablekit.games.rainbows.referee.clues import PileChanged
from tablekit.games.rainbows.referee.explain_turns import ways_to, with_pile_ready
from tablekit.games.rainbows.referee.explanation import Explanation
from tablekit.games.rainbows.referee.looks import PILE
from tablekit.games.rainbows.rules import mistakes, moves
from tablekit.games.rainbows.rules.state import HAND_LIMIT, State, Wait
from tablekit.geometry import clamp
from tablekit.table.arms import Reach
from tablekit.table.piles import NewTop
from tablekit.table.scene import Card, Grip
from tablekit.table.timings import SLIP_S

_DEEPEST = 4  # more cards than this are not believed to have been taken unseen


def explain_pile(so_far: Explanation, clue: PileChanged) -> Iterator[Explanation]:
    top, state = clue.top, so_far.state
    card = name_of(top.card.spec.id) if top.card else None
    if so_far.pile_fault:
        # A card that was lifted and put back broke no rule.
        is_put_back = top.is_put_down and state.pile[-1:] == (card,)
        so_far = so_far.with_changes(pile_fault=None).with_penalty(
            costs.LIFTED_TO_LOOK - costs.BROKEN_RULE if is_put_back else 0
        )
    so_far = unmatched_cards.without(so_far, card) if card else so_far
    if not state.player:
        yield from _started(so_far, card) if card and top.is_put_down else [so_far]
    elif card in state.played:
        yield _spent(_with_unseen_spent(so_far, clue.elsewhere, _earlier_played(state, card)), card)
    elif state.pile[-1:] == (card,) or not (card or state.pile):
        yield so_far
    else:
        beneath = state.pile[-2] if len(state.pile) > 1 else None
        late = _taken_before_play(so_far, top.arm) if clue.is_late and state.pile and card == beneath else []
        yield from late
        if state.is_pile_in_hand or (state.pending and state.pending.kind == STORM):
            yield from _while_in_hand(so_far.with_penalty(costs.CHANGE_OF_MIND * bool(late)), clue, card)
        else:
            yield from _in_play(so_far, clue, card)


def explain_maybe_taken(so_far: Explanation) -> Iterator[Explanation]:
    """A player who has not been to the draw pile has probably taken the top, and covered the gap."""
    top = so_far.state.pile[-1:]
    plays = (place for place, move in enumerate(so_far.moves) if isinstance(move, moves.Discard | moves.PlayAction))
    place = max(plays, default=0)
    before, after = so_far.states[place], so_far.states[place + 1 : place + 3]
    is_undrawn = so_far.drew_turn != before.turn and not before.has_drawn
    if not (is_undrawn and before.pile and before.pile[-1:] != top and any(each.pile[-1:] == top for each in after)):
        yield so_far
        return
    # Where draws are not seen, the other arm may have been making one.
    is_telling = so_far.draws_seen > 0
    yield so_far.with_penalty(costs.NOT_TAKEN_AFTER_ALL * is_telling)
    for each in so_far.inserting(place, [moves.Take(before.pile[-1])]):
        yield each.with_penalty(0 if is_telling else costs.TAKEN_AFTER_ALL)


def taken(so_far: Explanation, under: int, arm: Reach | None, at_s: float) -> Iterator[Explanation]:
    """The top has gone, and so have `under` cards that were believed to lie beneath it."""
    before = so_far.with_changes(before_take=None)
    for card in so_far.state.pile[-1 - under : -1]:
        so_far, _ = so_far.with_hidden_take(card)
    card = so_far.state.pile[-1]
    for each, move in ways_to(so_far, Lift(card, PILE), arm, at_s):
        # A player who has been to the draw pile, or has played, has had their card.
        has_played = each.state.has_drawn and not (each.state.has_taken or each.state.has_discarded)
        has_drawn = each.drew_turn == each.state.turn and not each.state.has_drawn
        each = each.with_penalty(costs.BROKEN_RULE * has_played + costs.STRAY_REACH * has_drawn)
        try:
            yield each.then(move).with_changes(before_take=before.with_penalty(-each.cost))
        except MistakeError as mistake:
            if each.state.turn == so_far.state.turn:
                fault = Fault(mistake.reason, mistake.words, SLIP_S, card, waits_for_arms=True)
                yield so_far.with_changes(pile_fault=fault).with_penalty(costs.BROKEN_RULE)
        except IllegalMoveError:
            continue


def discarded(so_far: Explanation, card: str, arm: Reach | None, at_s: float) -> Iterator[Explanation]:
    """An action that is put straight on the pile may have been played instead."""
    for each, move in ways_to(so_far, Put(card, PILE), arm, at_s):
        if not isinstance(move, moves.Discard):
            yield from (after for played in each.trying(move) for after in _played_on_pile(played, card))
            continue
        try:
            ends_turn = each.state.holding(each.state.player) - 1 <= HAND_LIMIT
            yield each.then(move).with_changes(habit_s=at_s if ends_turn else each.habit_s)
        except MistakeError as mistake:
            fault = Fault(mistake.reason, mistake.words, about=card)
            yield each.with_changes(pile_fault=fault).with_penalty(costs.BROKEN_RULE)
        except IllegalMoveError:
            continue


def _taken_before_play(so_far: Explanation, arm: Reach | None) -> list[Explanation]:
    """The top went before the player on turn laid a card, and has only now been missed."""
    state = so_far.state
    if not state.has_drawn or state.has_taken or so_far.drew_turn == state.turn:
        return []
    revised, taker = so_far.with_hidden_take(state.pile[-1])
    return [revised.by(taker, arm).with_penalty(-costs.HIDDEN_TAKE)] * (taker == state.player)


def _started(so_far: Explanation, card: str) -> Iterator[Explanation]:
    try:
        yield so_far.then(moves.Start(card))
    except MistakeError as mistake:
        yield so_far.with_changes(pile_fault=Fault(mistake.reason, mistake.words, about=card))


def _spent(so_far: Explanation, card: str) -> Explanation:
    so_far = so_far.then(moves.Resolve()) if so_far.state.is_pending else so_far
    return so_far if so_far.state.is_over else so_far.then(moves.Spend(card))


def _played_on_pile(so_far: Explanation, card: str) -> Iterator[Explanation]:
    for each in so_far.trying(moves.Spend(card)):
        yield each.then(moves.Resolve())
        yield each.with_penalty(costs.STILL_PENDING)


def _while_in_hand(so_far: Explanation, clue: PileChanged, card: str | None) -> Iterator[Explanation]:
    """The pile is being searched or shuffled, or else that was over and play has gone on."""
    top, state = clue.top, so_far.state
    before = name_of(top.before.spec.id) if top.before else None
    if Wait.RESHUFFLE in state.waits:
        is_play = before is not None and before not in state.pile[:-1]
    else:
        is_play = card not in state.pile
    if card and top.is_put_down:
        yield so_far.with_penalty(costs.BROKEN_RULE if is_play else 0)
        if not is_play and before is None and not state.is_pending:
            # It has been put back, and is ready unless it is handled again.
            yield from (each.with_penalty(costs.PILE_PUT_BACK) for each in with_pile_ready(so_far, card))
        so_far = so_far.with_penalty(0 if is_play else costs.CHANGE_OF_MIND)
    else:
        yield so_far if card else so_far.with_changes(shuffled_turn=state.turn)
        if not (card and before and KIND[before] not in ACTIONS):
            return
        so_far = so_far.with_penalty(costs.TAKEN_FROM_A_SEARCH)
    for each in [so_far] if state.is_pending else with_pile_ready(so_far, before):
        yield from _in_play(each, clue, card) if each.state.pile[-1:] != (card,) else ()


def _in_play(so_far: Explanation, clue: PileChanged, card: str | None) -> Iterator[Explanation]:
    top = clue.top
    yield from _taken_back(so_far, top, card)
    if card is None:
        # A pile of several that has gone altogether has probably been picked up, to be tidied or shuffled.
        under = len(so_far.state.pile) - 1
        yield from _picked_up(so_far) if under else ()
        yield from taken(so_far, under, top.arm, top.at_s) if 0 <= under <= 1 else ()
        return
    so_far = _with_unseen_spent(so_far, clue.elsewhere, () if so_far.state.is_pending else so_far.state.played)
    state, pile = so_far.state, so_far.state.pile
    if pile[-1:] == (KIND[card],):
        yield so_far.then(moves.Identify(card))
    elif card in pile:
        yield from _buried_card_shows(so_far, top, card)
    else:
        is_just_taken = state.has_taken and so_far.moves[-1] == moves.Take(card)
        # A card that left in a reshuffle may come back to lie just as it did. One that was undone has never left.
        is_uncovered = not top.is_put_down and not any(card in each.pile for each in so_far.states)
        yield from discarded(
            so_far.with_penalty(costs.CHANGE_OF_MIND * (is_just_taken or is_uncovered)), card, top.arm, top.at_s
        )
        if pile[-2:-1] == (KIND[card],):
            yield from taken(so_far.then(moves.Identify(card)).with_penalty(costs.AS_ENTERED), 0, top.arm, top.at_s)
        elif top.card and (pairs := _discarded_as_one(so_far, top.card, top.before)):
            yield from taken(pairs[0], 0, top.arm, top.at_s)
        elif pile and (is_uncovered or pile[-1] in so_far.unseen_under):
            yield from taken(
                so_far.then(moves.Bury(card)).with_penalty(costs.UNKNOWN_CARD_BENEATH), 0, top.arm, top.at_s
            )
    lost = so_far.noting(mistakes.pile_unexplained(card), top.at_s).with_penalty(costs.UNEXPLAINED)
    yield from _put_on_top(lost, card)


def _picked_up(so_far: Explanation) -> Iterator[Explanation]:
    state = so_far.state
    yield so_far.with_penalty(costs.PILE_PICKED_UP)
    if not state.is_closing:
        yield (
            so_far.then(moves.Reshuffle())
            .with_changes(shuffled_turn=state.turn)
            .with_penalty(costs.SHUFFLING + _too_early(state))
        )


def _discarded_as_one(so_far: Explanation, card: Card, before: Card | None) -> list[Explanation]:
    """A new card that lies just as the top lay may have been under it, if its player had one more to discard."""
    state = so_far.state
    is_owed = state.has_discarded and state.holding(state.player) > HAND_LIMIT
    if before and card.lies_like(before) and (is_owed or (state.pile[-1:] and state.pile[-1] in so_far.unseen_under)):
        return so_far.with_penalty(costs.HIDDEN_DISCARD * is_owed).with_hidden_discard(name_of(card.spec.id))
    return []


def _taken_back(so_far: Explanation, top: NewTop, card: str | None) -> Iterator[Explanation]:
    """A take that is put back is nothing. Nor is a discard that its player picks up again."""
    last, before = so_far.moves[-1], so_far.states[-2]
    if card and last == moves.Take(card):
        yield (
            so_far.before_take.with_penalty(so_far.cost) if so_far.before_take else so_far.up_to(len(so_far.moves) - 1)
        )
    elif isinstance(last, moves.Discard) and top.before and (before.pile[-1:] or (None,)) == (card,):
        was_let_go = top.before.grip is Grip.LET_GO
        yield (
            so_far.up_to(len(so_far.moves) - 1)
            .by(before.player, top.arm)
            .with_penalty(costs.CHANGE_OF_MIND * was_let_go)
        )
    elif isinstance(last, moves.Spend) and before.pile[-1:] == (card,) and top.arm and top.before and top.before.arm:
        # An action that went on to the pile under its Block shows while an arm lifts the Block to look.
        yield from [so_far.up_to(len(so_far.moves) - 1)] * (top.arm.key == top.before.arm.key)


def _buried_card_shows(so_far: Explanation, top: NewTop, card: str) -> Iterator[Explanation]:
    """Either all that lay on it has gone, or it was taken unseen and has been discarded again."""
    state = so_far.state
    under = len(state.pile) - state.pile.index(card) - 2
    has_moved = top.is_put_down and not top.was_disturbed
    if under <= _DEEPEST:
        yield from taken(so_far.with_penalty(costs.MOVED_WHILE_BURIED * has_moved), under, top.arm, top.at_s)
    # An action and its Blocks go to the pile together, and may be read there in any order.
    is_swept = so_far.moves[-2:] == (moves.Spend(card), moves.Spend(state.pile[-1]))
    is_likely = is_swept or (KIND[card] in ACTIONS and top.is_put_down)
    yield from _put_on_top(so_far.with_penalty(costs.CHANGE_OF_MIND if is_likely else costs.PULLED_TO_THE_TOP), card)
    if top.is_put_down:
        for each, taker in out_of_the_pile(so_far.with_penalty(0 if has_moved else costs.RETURNED_UNMOVED), card):
            for after in discarded(each, card, top.arm, top.at_s):
                yield after.with_penalty(costs.CHANGE_OF_MIND * (taker not in (0, after.states[-2].player)))


def out_of_the_pile(so_far: Explanation, card: str) -> Iterator[tuple[Explanation, int]]:
    """How a buried card came into a hand, and who took it, if anyone did."""
    yield so_far.with_hidden_take(card)
    state = so_far.state
    if not state.waits:
        yield (
            so_far.then(moves.Reshuffle(), moves.PileReady()).with_penalty(costs.SHUFFLE_NOT_SEEN + _too_early(state)),
            0,
        )


def _too_early(state: State) -> float:
    """The count of the draw pile drifts, so players may find it empty before the kit does."""
    return clamp(costs.FOR_EACH_CARD_LEFT * state.stock, 0, costs.BROKEN_RULE)


def _put_on_top(so_far: Explanation, card: str) -> list[Explanation]:
    return so_far.trying(moves.Bury(card), *map(moves.Bury, so_far.state.pile[-1:]))


def _earlier_played(state: State, card: str) -> tuple[str, ...]:
    """The cards of earlier actions that have not shown on the pile, if this card is the latest action."""
    return state.played[: state.played.index(card)] if state.action and state.action.card == card else ()


def _with_unseen_spent(so_far: Explanation, elsewhere: frozenset[str], played: tuple[str, ...]) -> Explanation:
    """Played cards that were swept on to the pile together never showed there one by one."""
    move = moves.Bury if so_far.state.is_frozen else moves.Spend
    return so_far.then(*(move(card) for card in played if card not in elsewhere))
