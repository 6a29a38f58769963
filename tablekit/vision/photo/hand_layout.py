"""Which of a photo's cards are a player's hand, and in what order they lie."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tablekit.geometry import Point
from tablekit.table.card import Role
from tablekit.table.frame import Array
from tablekit.vision.codes.reader import Reading
from tablekit.vision.photo.fan_places import places_in_fan
from tablekit.vision.quads import project
from tablekit.vision.sighting import Sighting

AS_NEAR = 0.84  # a card that looks smaller than this share of another is behind it
_TOUCHING = 0.8  # the same, for two that overlap in a fan that is held at a slant
_NEIGHBOURS_MM = 170
_OVERLAPPING = 0.75  # of a card's width, between centres
_BETWEEN_ROWS_MM = 22
_ALIGNED = 0.8  # the cosine of the angle between two cards
_UPRIGHT = 0.57  # the cosine of the most by which a card leans in a photo that has the hand the right way up
_FEWEST_TO_AGREE = 3
_TOPS_TOGETHER_MM, _MOST_TURN_DEG = 48, 58
_STEPS_MM = np.array([(0, 0), (1, 0), (0, -1)], np.float32)


@dataclass(frozen=True)
class HandLayout:
    """A hand as its holder knows it, who cannot feel which way up a card is."""

    rows: tuple[tuple[Sighting, ...], ...] = ()  # from the top, each from the left; one fan runs from its front card
    is_fan: bool = False
    left_out: int = 0
    places: tuple[int | None, ...] = ()  # in a fan
    is_ordered: bool = True

    @property
    def cards(self) -> list[Sighting]:
        return [card for row in self.rows for card in row]


def layout_of(reading: Reading, aim: Point) -> HandLayout:
    """`aim` is the middle of the photo."""
    seen = [_by_the_usual_corner(card, reading) for card in reading.sightings if card.spec.role is not Role.TILE]
    if not seen:
        return HandLayout()
    cards = _nearest(seen)
    fanned = [card for card in cards if any(_are_fanned(card, other) for other in cards)]
    turned, is_ordered = _upside_down_in(fanned), True
    if fanned:
        axes = np.mean([-_axes(card) if card in turned else _axes(card) for card in fanned], axis=0)
        # Beside a fan, a card or two are on the table. Many are another row of the hand.
        is_one_fan = len(fanned) >= 2 * (len(cards) - len(fanned)) + 1
        cards = [card for card in cards if card in fanned or (not is_one_fan and _is_beside(card, cards, axes))]
    else:
        cards = min(
            _groups(cards, _are_side_by_side), key=lambda group: min(card.centre.distance(aim) for card in group)
        )
        axes, is_ordered = _usual_axes(cards)
    rows = [_from_the_left(row, axes, turned, is_fan=set(row) <= set(fanned)) for row in _rows(cards, axes)]
    is_fan, places = len(rows) == 1 and len(fanned) == len(cards), list[int | None]()
    if is_fan:
        side = -1 if _front_is_on_the_right(rows[0], reading) else 1
        rows[0] = rows[0][::side]
        steps_mm = [_step_mm(*pair, side, turned) for pair in pairwise(rows[0])]
        is_ordered = _turns_one_way(rows[0], turned)
        places = places_in_fan(steps_mm) if shows_its_face(rows[0][0], reading) else [None] * len(cards)
    # A fan whose front card was not made out may have it anywhere, or be a part of another.
    fronts = [row[:1] if is_fan else (row[0], row[-1]) for row in rows if set(row) <= set(fanned)]
    is_ordered &= all(any(shows_its_face(card, reading) for card in ends) for ends in fronts)
    return HandLayout(tuple(map(tuple, rows)), is_fan, len(seen) - len(cards), tuple(places), is_ordered)


def shows_its_face(card: Sighting, reading: Reading) -> bool:
    """As only the front card of a fan does."""
    return not card.corner or len({each.code for each in reading.corners if each.spec is card.spec}) > 1


def _top(card: Sighting, turned: Collection[Sighting] = ()) -> Array:
    return np.asarray((card.corners[2:] if card in turned else card.corners[:2]).mean(0))


def _upside_down_in(fan: Sequence[Sighting]) -> set[Sighting]:
    """Most cards' tops lie along one arc. Such a card's foot lies there instead."""

    def are_together(card: Sighting, other: Sighting) -> bool:
        return bool(np.linalg.norm(_top(card) - _top(other)) < _TOPS_TOGETHER_MM * nearness(card))

    def is_turned(card: Sighting) -> bool:
        nearest = min(arc, key=lambda each: float(np.linalg.norm(_top(card, [card]) - _top(each))))
        is_near = np.linalg.norm(_top(card, [card]) - _top(nearest)) < 2 * _TOPS_TOGETHER_MM * nearness(card)
        return bool(is_near and abs(_turn_deg(card, nearest, [card])) < _MOST_TURN_DEG)

    arc = max(_groups(fan, are_together), key=lambda group: sum(1 + bool(card.corner) for card in group), default=[])
    return {card for card in fan if card not in arc and is_turned(card)}


def _turn_deg(card: Sighting, other: Sighting, turned: Collection[Sighting]) -> float:
    up, its_up = (complex(*_axes(each)[:, 1]) * (-1 if each in turned else 1) for each in (card, other))
    return float(np.angle(its_up / up, deg=True))


def _turns_one_way(fan: Sequence[Sighting], turned: Collection[Sighting]) -> bool:
    turns_deg = np.array([_turn_deg(*pair, turned) for pair in pairwise(fan)])
    return bool(np.abs(turns_deg).max() < 100 and (turns_deg * np.sign(turns_deg.sum())).min() > -8)


def _step_mm(front: Sighting, behind: Sighting, side: int, turned: Collection[Sighting]) -> float:
    """Between the corners that show. It is measured on the card behind, which was read at just that place."""
    own, other = (
        np.array([(side * (card.spec.width_mm / 2 - 7), 7 - card.spec.height_mm / 2)]) * (-1 if card in turned else 1)
        for card in (behind, front)
    )
    return float(np.linalg.norm(_on_plane_of(behind, front.pixels(other)) - own))


def nearness(card: Sighting) -> float:
    """Pixels a millimetre, along the side that a slant has not shortened."""
    return float(np.linalg.norm(_axes(card), 2))


def _by_the_usual_corner(card: Sighting, reading: Reading) -> Sighting:
    """A fan's front card shows both. At a slant, the one that is far from the others' is of another size."""
    if not card.corner:
        return card
    side = sum(np.sign(code.at.x) for code in {each.code for each in reading.corners})
    usual = (each.sighting() for each in reading.corners if each.spec is card.spec and each.code.at.x * side > 0)
    return next((other for other in usual if _apart_mm(card, other) < card.spec.width_mm / 2), card)


def _anchor(card: Sighting) -> Array:
    """Pixels of the code that was read, and of a millimetre right and up from it."""
    return card.pixels(_STEPS_MM + (card.corner.at if card.corner else card.spec.code_at))


def _axes(card: Sighting) -> Array:
    """Columns: a millimetre right, and a millimetre up."""
    origin, right, up = _anchor(card)
    return np.stack([right - origin, up - origin], axis=1)


def _on_plane_of(card: Sighting, pixels: Array) -> Array:
    """In millimetres from the card's centre."""
    return np.asarray(project(np.linalg.inv(card.matrix), pixels)[0] * card.spec.module_mm + card.spec.code_at)


def _apart_mm(card: Sighting, other: Sighting) -> float:
    return float(np.linalg.norm(_on_plane_of(card, np.array([other.centre]))))


def _is_level_with(card: Sighting, other: Sighting) -> bool:
    """Whether the other would be of the right size if it lay on this card's plane."""
    origin, *steps = _on_plane_of(card, _anchor(other))
    sizes = np.linalg.svd(np.array(steps) - origin, compute_uv=False)
    return bool(sizes.min() > AS_NEAR and sizes.max() < 1 / AS_NEAR)


def _are_neighbours(card: Sighting, other: Sighting) -> bool:
    return _apart_mm(card, other) < _NEIGHBOURS_MM and _is_level_with(card, other)


def _are_side_by_side(card: Sighting, other: Sighting) -> bool:
    """Two that are in line may have one between them that was not read."""
    is_in_line = abs(np.cos(np.radians(_turn_deg(card, other, ())))) > _ALIGNED
    return _apart_mm(card, other) < (2.6 if is_in_line else 1.7) * card.spec.width_mm and _is_level_with(card, other)


def _are_fanned(card: Sighting, other: Sighting) -> bool:
    if card is other or not (card.corner or other.corner):
        return False
    further, nearer = sorted((nearness(card), nearness(other)))
    return further > _TOUCHING * nearer and _apart_mm(card, other) < _OVERLAPPING * card.spec.width_mm


def _groups(cards: Sequence[Sighting], are_linked: Callable[[Sighting, Sighting], bool]) -> list[list[Sighting]]:
    groups: list[list[Sighting]] = []
    for card in cards:
        joined = [group for group in groups if any(are_linked(card, each) or are_linked(each, card) for each in group)]
        groups = [*(group for group in groups if group not in joined), [card, *sum(joined, [])]]  # noqa: RUF017
    return groups


def _nearest(cards: Sequence[Sighting]) -> list[Sighting]:
    groups = _groups(cards, _are_neighbours)
    sizes = [float(np.median([nearness(card) for card in group])) for group in groups]
    return [card for group, size in zip(groups, sizes, strict=True) if size > AS_NEAR * max(sizes) for card in group]


def _is_beside(card: Sighting, cards: Sequence[Sighting], axes: Array) -> bool:
    """Whether it is in line with the hand, and next to another card."""
    up, usual = _axes(card)[:, 1], axes[:, 1]
    is_upright = abs(up @ usual) > _ALIGNED * np.linalg.norm(up) * np.linalg.norm(usual)
    others = (other for other in cards if other is not card)
    return bool(is_upright and any(_apart_mm(other, card) < 1.25 * card.spec.height_mm for other in others))


def _usual_axes(cards: Sequence[Sighting]) -> tuple[Array, bool]:
    """The cards give the line of the row, and the photo which end is which. Also gives whether that is sure."""
    axes = np.array([_axes(card) for card in cards])
    ups = axes[..., 1] / np.linalg.norm(axes[..., 1], axis=1, keepdims=True)
    alike = ups @ ups.T
    best = int(np.argmax((np.abs(alike) > _ALIGNED).sum(1) + 0.1 * (alike > _ALIGNED).sum(1) / len(cards)))
    in_line = np.abs(alike[best]) > _ALIGNED
    usual = np.asarray((axes * np.sign(alike[best])[:, None, None])[in_line].mean(0))
    if abs(upward := -usual[1, 1] / np.linalg.norm(usual[:, 1])) > _UPRIGHT:
        return usual * np.sign(upward), True
    # A phone that is held flat may take the photo sideways. Then only the cards can tell.
    return usual, len(cards) == 1 or (len(cards) >= _FEWEST_TO_AGREE and bool((alike[best] > 0).all()))


def _rows(cards: Sequence[Sighting], axes: Array) -> list[list[Sighting]]:
    heights = np.linalg.solve(axes, np.array([card.centre for card in cards]).T)[1]
    order = np.argsort(-heights)
    parts = np.split(order, np.flatnonzero(-np.diff(heights[order]) > _BETWEEN_ROWS_MM) + 1)
    # A card that sticks out of a fan is still part of it.
    row_of = {cards[index]: number for number, part in enumerate(parts) for index in part}
    rows = _groups(cards, lambda card, other: row_of[card] == row_of[other] or _is_next_in_fan(card, other))
    return sorted(rows, key=lambda row: min(map(row_of.__getitem__, row)))


def _is_next_in_fan(card: Sighting, other: Sighting) -> bool:
    return _are_fanned(card, other) and abs(_on_plane_of(card, np.array([other.centre]))[0, 1]) < _BETWEEN_ROWS_MM


def _from_the_left(row: Sequence[Sighting], axes: Array, turned: Collection[Sighting], is_fan: bool) -> list[Sighting]:
    centres = np.linalg.solve(axes, np.array([card.centre for card in row]).T)
    places = centres[0]
    if is_fan:
        # The cards' centres may almost coincide, but their tops are spread along an arc.
        tops = np.linalg.solve(axes, np.array([_top(card, turned) for card in row]).T)
        across, up = tops - centres.mean(1, keepdims=True)
        places = np.arctan2(across, up + row[0].spec.height_mm / 2)
    return [row[index] for index in np.argsort(places)]


def _front_is_on_the_right(row: Sequence[Sighting], reading: Reading) -> bool:
    """A code that was read, and lies within the next card's outline, shows that its own card is on top."""

    def codes_on_top(card: Sighting, other: Sighting) -> int:
        corners = {each.code.at for each in reading.corners if each.spec is card.spec}
        places_mm = np.array([*corners, *([] if card.corner else [card.spec.code_at])])
        half_mm = np.array((other.spec.width_mm, other.spec.height_mm)) / 2
        return int((np.abs(_on_plane_of(other, card.pixels(places_mm))) < half_mm).all(1).sum())

    return sum(codes_on_top(right, left) - codes_on_top(left, right) for left, right in pairwise(row)) > 0
