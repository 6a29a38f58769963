"""Which slot each loose card came from, when several cards have left their places at once.

Costs are rough negative log-likelihoods. The cost of distance is its square, so cards that have all moved alike keep
their order.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from munkres import Munkres

from tablekit.decks.ito.specs import NUMBER_OF
from tablekit.geometry import ORIGIN, Point, along_mm
from tablekit.table.arms import SAME_SEAT_DEG, Reach, apart_deg
from tablekit.table.rows import Row
from tablekit.table.scene import Card
from tablekit.table.timings import LET_GO_S, READING_S, TURNING_S
from tablekit.ui.palette import HUE_BY_ID

_ALONG_MM, _ACROSS_MM = 25, 110
_OF_THE_ROOM = 0.48  # where cards lie closer, people put them down more exactly
_BESIDE_MM = 60  # further than this from the row, a card's place says less and less
_UNDER_MM = 45
_BACK_REACH_MM = 170
_FOLLOWED_MM = 48  # a back that shows nearer than this to a hidden one is only supposed to have come from there
_SLIDES_TRIED = 3
_SHIFT = 2.5  # all the cards landed off their places by the same amount
_OUT_OF_TURN, _HELD_UP, _OTHER_ARM, _STILL_THERE, _NOT_RETURNED = 2.0, 2.0, 2.5, 1.5, 3.0
_FAR_BACK, _OWN_POSE, _OTHER_FACE, _OTHER_CARD = 5.0, 3.0, 12.0, 30.0
# What it costs to say that a card came from no slot.
_STRAY_FACE, _STRAY_BACK, _SPARE_FACE = 1000.0, 50.0, 2.0


@dataclass(frozen=True)
class Vacancy:
    """A slot whose card may have left it."""

    card: Card  # as it last lay
    row: Row
    way: Point  # in which the row runs here
    left_s: float
    arm: Reach | None  # that lifted it
    crystal: str | None
    is_gone: bool  # and not just hidden
    is_due: bool
    takes_a_face: bool
    is_accounted_for: bool  # its card was typed, or lies there unread, so a face elsewhere is another slot's
    typed: int | None
    in_hand: int | None  # the number that was seen as its card was carried off
    beside_mm: float  # to the nearest slot in another line, or abreast


@dataclass(frozen=True)
class UnmatchedCard:
    """A card that has come down since the slots were last sure."""

    card: Card
    is_spare: bool  # a face that has lain on the table without coming from any slot


@dataclass(frozen=True)
class Pairing:
    """A loose card's vacancy, and how much dearer the best other explanation is."""

    vacancy: int
    margin: float
    is_square: bool


def could_come_from(card: Card, vacancy: Vacancy) -> bool:
    if card.is_face:
        is_own = NUMBER_OF.get(card.spec.id, 0) == vacancy.typed or card.at.distance(vacancy.card.at) < _ALONG_MM
        return vacancy.takes_a_face and card.since_s >= vacancy.left_s and (is_own or not vacancy.is_accounted_for)
    if vacancy.card.is_face:
        is_next = card.placed_s > vacancy.card.placed_s and abs(card.placed_s - vacancy.left_s) < TURNING_S
        return is_next and card.at.distance(vacancy.card.at) < 2 * _UNDER_MM
    is_kept = vacancy.typed is not None and vacancy.is_gone
    return not is_kept and (card.key == vacancy.card.key or card.placed_s >= vacancy.left_s - LET_GO_S)


def lies_under(face: Card, vacancy: Vacancy) -> bool:
    """Whether the back may have gone out of sight only because the face came down on it."""
    return face.at.distance(vacancy.card.at) < _UNDER_MM and face.since_s - vacancy.left_s < READING_S + LET_GO_S


def match(loose: Sequence[UnmatchedCard], vacancies: Sequence[Vacancy], habit_mm: float) -> dict[int, Pairing]:
    """By place in `loose`. `habit_mm` is how far along the row this table's last face landed from its back."""
    cards = [each.card for each in loose if any(could_come_from(each.card, v) for v in vacancies)]
    if not cards:
        return {}
    # A slide moves every card of a row the same way, round a corner too. A habit moves each along its own line.
    shifts = [
        ([slide if v.row is row else ORIGIN for v in vacancies], _SHIFT + math.hypot(*slide) / 500)
        for row in {id(v.row): v.row for v in vacancies}.values()
        for slide in _likely_slides(row, cards, vacancies)
    ]
    shifts += [([v.way.times(mm) for v in vacancies], cost) for mm, cost in {round(habit_mm): 0.5, 0: 0.0}.items()]
    fixed = [[_evidence(each, vacancy, loose) for vacancy in vacancies] for each in loose]
    solutions = []
    for moves, shift_cost in shifts:
        costs = [
            [
                0 if cost is None else min(0, cost + _distance_cost(each.card, v, shift, vacancies))
                for v, cost, shift in zip(vacancies, row, moves, strict=True)
            ]
            for each, row in zip(loose, fixed, strict=True)
        ]
        pairs = {i: j for i, j in Munkres().compute(costs) if costs[i][j] < 0}
        solutions.append((shift_cost + sum(costs[i][j] for i, j in pairs.items()), pairs, costs))
    least, best, _ = min(solutions, key=lambda solution: solution[0])
    return {
        i: Pairing(
            j,
            min(
                total - least + (_next_best(costs, pairs, i) if pairs.get(i) == j else 0)
                for total, pairs, costs in solutions
            ),
            abs(_offset(loose[i].card, vacancies[j]).x) < _ALONG_MM / 2,
        )
        for i, j in best.items()
    }


def _likely_slides(row: Row, cards: Sequence[Card], vacancies: Sequence[Vacancy]) -> list[Point]:
    """Of those that would bring a vacancy to the row's first new card, the few that best explain the others too."""

    def misfit_mm(slide: Point) -> float:
        missed = sum(min(card.at.distance(v.card.at.plus(slide)) for v in own) for card in near[1:])
        return missed + math.hypot(*slide)

    own, unmoved = [v for v in vacancies if v.row is row], {(v.card.key, v.card.placed_s) for v in vacancies}
    near = [card for card in cards if min(vacancies, key=lambda v: v.card.at.distance(card.at)).row is row]
    near.sort(key=lambda card: (card.key, card.placed_s) in unmoved)
    slides = (v.way.times(_offset(card, v).x) for card in near[:1] for v in own if could_come_from(card, v))
    return sorted(slides, key=misfit_mm)[:_SLIDES_TRIED]


def _offset(card: Card, vacancy: Vacancy) -> Point:
    return along_mm(card.at, vacancy.card.at, vacancy.way) if card.at != vacancy.card.at else ORIGIN


def _distance_cost(card: Card, vacancy: Vacancy, shift: Point, vacancies: Sequence[Vacancy]) -> float:
    along, across = along_mm(card.at, vacancy.card.at.plus(shift), vacancy.way)
    vagueness = 1 + max(0, min(abs(_offset(card, other).y) for other in vacancies) - _BESIDE_MM) / 50
    wide_mm = _OF_THE_ROOM * vacancy.beside_mm if card.is_face else _ACROSS_MM
    cost = (along / (_ALONG_MM * vagueness)) ** 2 + (across / min(_ACROSS_MM, wide_mm)) ** 2
    # A back may have been carried past others, which is the very thing to notice.
    return cost if card.is_face else min(cost, _FAR_BACK + cost / 50)


def _evidence(each: UnmatchedCard, vacancy: Vacancy, loose: Sequence[UnmatchedCard]) -> float | None:
    """All but the distance, less the cost of leaving the card unexplained. None if the pairing cannot be."""
    card = each.card
    if not could_come_from(card, vacancy):
        return None
    is_other_arm = card.arm and vacancy.arm and apart_deg(card.arm.seat_deg, vacancy.arm.seat_deg) > 2 * SAME_SEAT_DEG
    if card.is_face:
        is_under = any(other.card.is_face and lies_under(other.card, vacancy) for other in loose)
        cost = 0 if is_under else -_NOT_RETURNED if vacancy.is_gone else _STILL_THERE
        cost += _OUT_OF_TURN * (not vacancy.is_due)
        cost += _HELD_UP * (card.since_s - vacancy.left_s > TURNING_S)
        cost += _OTHER_FACE * (vacancy.in_hand not in (None, NUMBER_OF.get(card.spec.id)))
        return cost + _OTHER_ARM * bool(is_other_arm) - (_SPARE_FACE if each.is_spare else _STRAY_FACE)
    if (card.key, card.placed_s) == (vacancy.card.key, vacancy.card.placed_s):
        cost = -_OWN_POSE
    elif card.came_from == vacancy.card.key:
        cost = -_OTHER_CARD * (card.at.distance(vacancy.card.at) > _FOLLOWED_MM)
    elif vacancy.row.distance_mm(card.at) > _BACK_REACH_MM:
        return None
    else:
        cost = 2 * _OTHER_ARM * bool(is_other_arm) + _STILL_THERE * (not vacancy.is_gone)
    is_other_crystal = card.crystal != vacancy.crystal and card.crystal in HUE_BY_ID and vacancy.crystal in HUE_BY_ID
    return cost + _OTHER_CARD * is_other_crystal - _STRAY_BACK


def _next_best(costs: list[list[float]], pairs: dict[int, int], card: int) -> float:
    """What it costs to give a card no vacancy, or another one, in exchange if that is taken."""
    own, holders = pairs[card], {j: i for i, j in pairs.items()}
    free = [j for j in range(len(costs[card])) if j not in holders]
    changes = [min((costs[i][own] for i in range(len(costs)) if i not in pairs), default=0)]
    for other, cost in enumerate(costs[card]):
        if other != own and cost < 0:
            holder = holders.get(other)
            changes.append(
                cost if holder is None else cost + min(costs[holder][j] for j in (own, *free)) - costs[holder][other]
            )
    return min(changes) - costs[card][own]
