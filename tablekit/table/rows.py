"""Finds a row among the cards: the chain that leads away from a tile along a smooth path.

A path is followed as a tracker follows a moving thing. Each card bends it a little, and a card that lies far from
where the path was heading, or after a long gap, costs more than it earns. The chain that earns most is the row.
At a cost, it may also turn a corner, double back, go on in a new line, or hold two cards abreast.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from tablekit.geometry import Point, along_mm, clamp
from tablekit.table.arms import apart_deg
from tablekit.table.scene import Card

# Standard deviations: of a card about the path, of the path about the tile's arrow, and of its bend over 100 mm.
_RAGGED_MM, _ASKEW_RAD, _BEND_RAD = 25, 0.21, 0.11
_FRESH_VARIANCES = (100, _ASKEW_RAD**2, 0)
_WIDEST_MM = 60  # however long the gap, the path is not taken to wander more than this
_LEAST_STEP_MM, _USUAL_STEP_MM, _LONG_STEP_MM = 12, 80, 130
_EARNED, _EARNED_IF_POOR = 4.0, 2.5
_GAP_MM, _GAP_MM_IF_POOR, _MOST_FOR_A_GAP = 150, 30, 1.5  # each of these millimetres costs 1
_FOR_THE_COUNT, _FOR_EACH_EXTRA = 2.0, 3.0
_MOST_COST = 5.0  # past this, neither the count nor its neighbours make a card a member, since a hand has those too
# A card this far aside, after a short step or a long one, may be waiting in front of its owner.
_ASIDE_MM, _ASIDE_AFTER_A_GAP_MM, _FOR_LYING_ASIDE = 90, 75, 1.0
_FOR_CARDS_ASKEW = 2.5
_FOR_ABREAST, _FOR_A_TURN, _FOR_A_RETURN = 1.5, 2.5, 3.0
_BESIDE_MM, _LEVEL_MM, _PARALLEL_DEG = 45, 25, 25
_ABREAST_MM = 38  # along the row, where cards that follow one another lie 55 mm apart or more
_CLOSE_LINE_MM, _FURTHEST_LINE_MM = 95, 125  # a line that is further off than the first needs two cards
_FULL_LINE = 3  # cards
_CHAINS_KEPT, _CARDS_AHEAD = 12, 5
_TILE_IN_THE_WAY_MM = 60
_ROOM_PAST_MM = 200
_SIDEWAYS_WEIGHT = 3  # people leave gaps along a row far more readily than they step aside from it
_OFF_THE_LINE_MM = 1000


@dataclass(frozen=True)
class Row:
    """Cards in order from a tile. `path` runs from the tile, past each card, to a little beyond the last."""

    cards: tuple[Card, ...]
    path: tuple[Point, ...]
    score: float = 0
    steps_mm: tuple[float, ...] = ()  # to each card from the one before, with a sideways step counted as longer
    line_starts: tuple[int, ...] = ()  # the first card of each line after the first
    is_sure: bool = True  # False if all its cards may be waiting in front of their owners

    def distance_mm(self, place: Point) -> float:
        return min(_distance_mm(place, start, end) for start, end in pairwise(self.path))

    def line_of(self, index: int) -> int:
        return sum(start <= index for start in self.line_starts)

    def is_abreast(self, index: int) -> bool:
        """Whether a card lies beside the one before it, so that their places do not give their order."""
        if index in (0, *self.line_starts):
            return False
        along, across = along_mm(self.cards[index].at, self.cards[index - 1].at, self.way_at(index))
        return abs(along) < _ABREAST_MM and abs(across) > _BESIDE_MM

    def way_at(self, index: int) -> Point:
        """The direction in which the row runs at a card, as a unit vector."""
        line = self.line_of(index)
        first = self.line_starts[line - 1] + 1 if line else 0
        last = self.line_starts[line] if line < len(self.line_starts) else len(self.path) - 1
        start, end = self.path[max(first, index - 1)], self.path[min(last, index + 3)]
        return end.minus(start).times(1 / start.distance(end)) if start != end else self.way_at(index - 1)


class _Chain(NamedTuple):
    score: float
    cards: tuple[Card, ...]
    path: tuple[Point, ...]
    heading_rad: float
    # What is still unknown of the path: the variance of its place, that of its heading, and their covariance.
    variances: tuple[float, float, float] = _FRESH_VARIANCES
    steps_mm: tuple[float, ...] = ()
    line_starts: tuple[int, ...] = ()
    abreast: tuple[int, ...] = ()
    first_sure_s: float = math.inf  # when the first card came down that is plainly in line
    may_end: bool = True

    def offset(self, place: Point, origin: Point) -> tuple[float, float]:
        """Along the heading, and across it."""
        x, y, cos, sin = place.x - origin.x, place.y - origin.y, math.cos(self.heading_rad), math.sin(self.heading_rad)
        return x * cos + y * sin, y * cos - x * sin

    def adding(self, card: Card, cost: float, at: Point, step_mm: float) -> "_Chain":
        return self._replace(
            score=self.score + _EARNED - cost,
            cards=(*self.cards, card),
            path=(*self.path, at),
            steps_mm=(*self.steps_mm, step_mm),
            may_end=True,
        )


def find_row(
    tile: Card,
    cards: Sequence[Card],
    expected: int | None = None,
    is_poor: Callable[[Card], bool] = lambda card: False,
    other_tiles: Sequence[Card] = (),
) -> Row:
    """A poor card, such as one that lay there before the round, counts only if it lies close to the one before it."""
    ahead = [card for card in cards if not any(_is_past(tile, other, card) for other in other_tiles)]
    poor = {card.key for card in ahead if card.is_on_a_stack or is_poor(card)}
    best = _Chain(0, (), (tile.at,), math.radians(tile.angle_deg) if tile.has_direction else 0)
    chains = [best] if tile.has_direction else [*_starts(tile, ahead)]

    def worth(chain: _Chain) -> float:
        extra = len(chain.cards) - (expected or math.inf)
        return chain.score + (
            _FOR_THE_COUNT if extra == 0 else 0 if extra < 0 else _FOR_THE_COUNT - _FOR_EACH_EXTRA * extra
        )

    while chains:
        extended = sorted((each for chain in chains for each in _extended(chain, ahead, poor)), key=lambda c: c.score)
        longer = {(chain.cards[-1].key, round(chain.heading_rad / math.pi * 2)): chain for chain in extended}
        chains = sorted(longer.values(), key=lambda chain: -chain.score)[:_CHAINS_KEPT]
        best = max((best, *(chain for chain in chains if chain.may_end)), key=worth)
    end = best.path[-1].plus(Point(_ROOM_PAST_MM, 0).turned(math.degrees(best.heading_rad)))
    is_sure = best.first_sure_s < math.inf
    return Row(best.cards, (*best.path, end), worth(best), best.steps_mm, best.line_starts, is_sure)


def _starts(tile: Card, cards: Sequence[Card]) -> Iterator[_Chain]:
    """With no arrow, a row may set off along the sides of any near card, or straight towards it."""
    ways: dict[int, _Chain] = {}
    for card in sorted(cards, key=lambda card: card.at.distance(tile.at))[:_CARDS_AHEAD]:
        x, y = card.at.minus(tile.at)
        bearing_deg = math.degrees(math.atan2(y, x))
        askew_deg = (bearing_deg - card.angle_deg + 90) % 180 - 90
        # Cards mostly lie side by side in a row.
        for heading_deg, cost in (
            (bearing_deg - askew_deg, 0.0),
            (bearing_deg, _FOR_CARDS_ASKEW * abs(askew_deg) / 90),
        ):
            step = round(heading_deg / 12) % 30
            if step not in ways or ways[step].score < -cost:
                ways[step] = _Chain(-cost, (), (tile.at,), math.radians(heading_deg))
    return iter(ways.values())


def _extended(chain: _Chain, cards: Sequence[Card], poor: set[int]) -> Iterator[_Chain]:
    used = {card.key for card in chain.cards}
    free = [card for card in cards if card.key not in used]
    yield from _straight_on(chain, free, poor)
    if chain.cards and chain.may_end:
        for card in (card for card in free if not card.is_on_a_stack):
            extra = (_EARNED - _EARNED_IF_POOR) * (card.key in poor)
            yield from _beside(chain, card, extra)
            yield from _in_a_new_line(chain, card, extra)


def _straight_on(chain: _Chain, cards: Sequence[Card], poor: set[int]) -> Iterator[_Chain]:
    origin, cos, sin = chain.path[-1], math.cos(chain.heading_rad), math.sin(chain.heading_rad)
    last = chain.cards[-1].at if chain.cards else origin
    steps = []
    for card in cards:
        along, across = chain.offset(card.at, origin)
        if along > _LEAST_STEP_MM and abs(across) < 3.5 * _WIDEST_MM and card.at.distance(last) > _LEAST_STEP_MM:
            steps.append((along + abs(across), along, across, card))
    for _, along, across, card in sorted(steps, key=lambda step: step[0])[:_CARDS_AHEAD]:
        place, heading, both = chain.variances
        bend = _BEND_RAD**2 * along / 100
        place += 2 * along * both + along**2 * (heading + bend / 3)
        both, heading = both + along * (heading + bend / 2), heading + bend
        spread = place + _RAGGED_MM**2
        capped = min(spread, _WIDEST_MM**2)
        gap_mm = max(0, along - _USUAL_STEP_MM)
        cost = across**2 / (2 * capped) + math.log(capped / _RAGGED_MM**2) / 4
        cost += (_EARNED - _EARNED_IF_POOR) * (card.key in poor)
        # People start a new line for lack of room, and then leave no gaps.
        is_packed = card.key in poor or chain.line_starts
        cost += gap_mm / _GAP_MM_IF_POOR if is_packed else min(_MOST_FOR_A_GAP, gap_mm / _GAP_MM)
        is_aside = abs(across) > (_ASIDE_MM if along < _LONG_STEP_MM else _ASIDE_AFTER_A_GAP_MM)
        is_lone_start = not chain.may_end and chain.line_starts[-1:] == (len(chain.cards) - 1,)
        if cost < _MOST_COST and (not is_lone_start or (along < _CLOSE_LINE_MM and abs(across) < _LEVEL_MM)):
            is_led = not chain.cards or along < _LONG_STEP_MM or (chain.may_end and chain.first_sure_s < math.inf)
            is_sure = is_led and not is_aside
            aside = across * place / spread
            at = Point(origin.x + along * cos - aside * sin, origin.y + along * sin + aside * cos)
            step_mm = math.hypot(along, _SIDEWAYS_WEIGHT * across)
            yield chain.adding(card, cost + _FOR_LYING_ASIDE * is_aside, at, step_mm)._replace(
                heading_rad=chain.heading_rad + across * both / spread,
                variances=(place * (1 - place / spread), heading - both**2 / spread, both * (1 - place / spread)),
                first_sure_s=min(chain.first_sure_s, card.placed_s if is_sure else math.inf),
                # One that lay there before the row was begun counts only if the row goes on past it.
                may_end=is_sure or not card.placed_s < chain.first_sure_s < math.inf,
            )


def _beside(chain: _Chain, card: Card, extra: float) -> Iterator[_Chain]:
    last, index = chain.cards[-1], len(chain.cards)
    along, across = chain.offset(card.at, last.at)
    if abs(along) < _LEVEL_MM and abs(across) > _BESIDE_MM and index - 1 not in chain.abreast:
        apart_mm = max(abs(across), abs(chain.offset(card.at, chain.path[-1])[1]))
        cost = _FOR_ABREAST + extra + (max(0, apart_mm - 72) / 11) ** 2 / 2
        if cost < _EARNED and _are_parallel(card, last):
            middle = chain.path[-1].plus(card.at.minus(last.at).times(0.25))
            longer = chain.adding(card, cost, middle, _OFF_THE_LINE_MM / 2 + apart_mm)
            yield longer._replace(abreast=(*chain.abreast, index))


def _in_a_new_line(chain: _Chain, card: Card, extra: float) -> Iterator[_Chain]:
    """Round a corner or back again from the last card, or else from beside the start of the line."""
    first = chain.line_starts[-1] if chain.line_starts else 0
    is_full = len(chain.cards) - first >= _FULL_LINE
    starts: list[tuple[Point, float, tuple[float, ...]]] = [(chain.cards[-1].at, _FOR_A_TURN, (math.pi / 2, math.pi))]
    starts += [(at, _FOR_A_RETURN, (0,)) for at in {chain.cards[first].at, chain.path[first]} if is_full]
    for origin, cost, turns_rad in starts:
        along, across = chain.offset(card.at, origin)
        apart_mm = math.hypot(along, across)
        is_close = apart_mm < _CLOSE_LINE_MM and is_full and _are_parallel(card, chain.cards[-1])
        if abs(across) > _BESIDE_MM and apart_mm < (_FURTHEST_LINE_MM if is_full else _CLOSE_LINE_MM):
            whole_cost = cost + extra + (max(0, apart_mm - _USUAL_STEP_MM) / 18) ** 2 / 2
            longer = chain.adding(card, whole_cost, card.at, _OFF_THE_LINE_MM + apart_mm)
            for turn_rad in turns_rad:
                yield longer._replace(
                    heading_rad=chain.heading_rad + math.copysign(turn_rad, across),
                    variances=_FRESH_VARIANCES,
                    line_starts=(*chain.line_starts, len(chain.cards)),
                    may_end=is_close,
                )


def _are_parallel(first: Card, second: Card) -> bool:
    return apart_deg(2 * first.angle_deg, 2 * second.angle_deg) < 2 * _PARALLEL_DEG


def _is_past(tile: Card, other: Card, card: Card) -> bool:
    """Whether another tile lies in the way from the tile to the card."""
    return tile.at.distance(card.at) > tile.at.distance(other.at) and (
        _distance_mm(other.at, tile.at, card.at) < _TILE_IN_THE_WAY_MM
    )


def _distance_mm(place: Point, start: Point, end: Point) -> float:
    (x, y), (wide, tall) = place.minus(start), end.minus(start)
    return place.distance(start.towards(end, clamp((x * wide + y * tall) / max(1e-6, wide * wide + tall * tall))))
