"""Cards outside the pile that have not become a move: which belong together, and what is wrong with them."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from tablekit.decks.rainbows.specs import KIND, WILD
from tablekit.engine.warnings import Fault
from tablekit.errors import MistakeError
from tablekit.games.rainbows.referee import costs
from tablekit.games.rainbows.referee.explanation import Explanation, UnmatchedCard
from tablekit.games.rainbows.rules import combos, mistakes, moves
from tablekit.games.rainbows.rules.state import COMBO_OF, PARTS, Combo, State
from tablekit.table.timings import MISTAKE_S, SLIP_S

_TOGETHER_MM, _OVERLAP_MM = 260, 50
Group = list[UnmatchedCard]


def groups(unmatched: Sequence[UnmatchedCard]) -> list[Group]:
    """Cards of one combo that were put down together, in one turn."""
    found: list[Group] = []
    for each in (each for each in unmatched if not each.mistake):
        joined = [
            group for group in found if any(are_together(each, other) and each.turn == other.turn for other in group)
        ]
        found = [
            *(group for group in found if group not in joined),
            [*(card for group in joined for card in group), each],
        ]
    return found


def are_together(first: UnmatchedCard, second: UnmatchedCard, any_combo: bool = False) -> bool:
    is_near = (first.is_by_tile and second.is_by_tile) or first.at.distance(second.at) < _TOGETHER_MM
    return is_near and (any_combo or combo_of([first]) is combo_of([second]))


def combo_of(group: Group) -> Combo:
    return COMBO_OF[KIND[group[0].card]]


def lying(group: Group) -> list[str]:
    return [each.card for each in group if not each.is_gone]


def flaw(so_far: Explanation, group: Group) -> MistakeError | None:
    """Why no further card could make a combo of these."""
    state = _state_of(so_far, group)
    if not (kinds := [KIND[card] for card in lying(group)]):
        return None
    # Sun beside a Wild may be the start of two combos, if the player can still lay both.
    if (pair := _pair_with_wild(so_far, group)) and not combos.flaw(state, pair, PARTS[pair][:1]):
        has_too_few = state.holding(state.player) < len(PARTS[Combo.RAINBOW]) + 2
        if has_too_few or combos.flaw(state, Combo.RAINBOW, [WILD]):
            return mistakes.misplaced_wild(pair)
    return combos.flaw(state, combo_of(group), kinds)


def with_whole_combos(so_far: Explanation) -> Explanation:
    """Lays each combo that is whole. One that was spread out after its turn had ended goes back into that turn."""
    for group in groups(so_far.unmatched):
        if len(cards := lying(group)) == len(PARTS[combo_of(group)]) and not flaw(so_far, group):
            move = moves.LayCombo(combo_of(group), tuple(cards))
            is_late = group[0].turn != so_far.state.turn or so_far.state.is_closing
            for laid in so_far.inserting(group[0].moves_before, [move]) if is_late else so_far.trying(move):
                so_far = laid.with_changes(unmatched=tuple(each for each in so_far.unmatched if each not in group))
                so_far = so_far.with_penalty(costs.WHOLE_COMBO)
        elif flaw(so_far, group):
            so_far = so_far.with_changes(
                unmatched=tuple(each._replace(is_told=each.is_told or each in group) for each in so_far.unmatched)
            )
    return so_far


def without(so_far: Explanation, card: str) -> Explanation:
    """A card has left its place. Part of a combo that is cleared away gets its warning now."""
    if not any(each.card == card for each in so_far.unmatched):
        return so_far
    unmatched = tuple(each._replace(is_gone=True) if each.card == card else each for each in so_far.unmatched)
    so_far = so_far.with_changes(unmatched=tuple(each for each in unmatched if not (each.is_gone and each.mistake)))
    for group in (group for group in groups(so_far.unmatched) if not lying(group)):
        partners = [
            other
            for other in groups(so_far.unmatched)
            if _pair_with_wild(so_far, other) and _pair_with_wild(so_far, group)
        ]
        if group[0] not in so_far.unmatched or any(map(lying, partners)):
            continue
        if group[0].turn == so_far.state.turn and not any(each.is_told or each.is_bunched for each in group):
            mistake = _unfinished(so_far, group)
            so_far = so_far.noting(mistake, (group[0].turn, mistake.words)) if mistake else so_far
        so_far = so_far.with_changes(
            unmatched=tuple(each for each in so_far.unmatched if not any(each in g for g in (group, *partners)))
        )
    return with_whole_combos(so_far)


def faults(so_far: Explanation) -> Iterator[Fault]:
    for each in so_far.unmatched:
        if mistake := each.mistake:
            may_follow = mistake.reason == "nothing-to-block"
            yield Fault(mistake.reason, mistake.words, MISTAKE_S / 7 * may_follow, each.card, waits_for_arms=may_follow)
    for group in (group for group in groups(so_far.unmatched) if lying(group)):
        about = (group[0].turn, _pair_with_wild(so_far, group) or combo_of(group))
        if mistake := flaw(so_far, group):
            yield Fault(mistake.reason, mistake.words, about=about)
        elif any(each.is_bunched for each in group):
            mistake = mistakes.bunched(lying(group)[-1])
            yield Fault(mistake.reason, mistake.words, MISTAKE_S, about, waits_for_arms=True)
        elif any(one.at.distance(other.at) < _OVERLAP_MM for one, other in combinations(group, 2)):
            # A card may have gone under the others unread.
            mistake = mistakes.bunched(lying(group)[-1])
            yield Fault(mistake.reason, mistake.words, SLIP_S, about, waits_for_arms=True)
        elif (group[0].turn != so_far.state.turn or so_far.state.is_closing) and (
            mistake := _unfinished(so_far, group)
        ):
            yield Fault(mistake.reason, mistake.words, about=about)


def _unfinished(so_far: Explanation, group: Group) -> MistakeError | None:
    """One card that lies by itself, away from the play tile, is just a card that its player has put down."""
    if pair := _pair_with_wild(so_far, group):
        return mistakes.misplaced_wild(pair)
    kinds = [KIND[card] for card in lying(group) or [each.card for each in group]]
    is_meant = len(group) > 1 or group[0].is_by_tile
    return (
        mistakes.partial_combo(combo_of(group), kinds)
        if is_meant and len(kinds) < len(PARTS[combo_of(group)])
        else None
    )


def _pair_with_wild(so_far: Explanation, group: Group) -> Combo | None:
    """The pair whose missing half a lone Wild seems meant to be, if this group is that Wild or that half."""
    beside = [
        each
        for each in so_far.unmatched
        if not each.mistake and each.turn == group[0].turn and are_together(each, group[0], True)
    ]
    beside = [each for each in beside if not each.is_gone or not each.is_told]
    kinds = [KIND[each.card] for each in beside]
    pair = next((COMBO_OF[kind] for kind in kinds if COMBO_OF[kind] is not Combo.RAINBOW), None)
    return pair if len(kinds) == 2 and WILD in kinds else None


def _state_of(so_far: Explanation, group: Group) -> State:
    """A group is judged as its own player's, even after their turn."""
    return (
        so_far.state
        if group[0].turn == so_far.state.turn
        else so_far.states[min(group[0].moves_before, len(so_far.moves))]
    )
