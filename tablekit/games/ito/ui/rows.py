"""Rows of cards on the stage, with each card's owner and clue over it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tablekit.games.ito.rules.owners import Owner
from tablekit.games.ito.rules.scoring import Verdict, misplaced
from tablekit.games.ito.rules.state import ROW_CARDS
from tablekit.games.ito.ui import pictures
from tablekit.geometry import clamp
from tablekit.ui.drawing import ANY_SIZE, Circle, Drawing, Group, Line, Polygon, Rect, Shape, Text, points
from tablekit.ui.message import Words
from tablekit.ui.palette import CREAM, GOLD, INK, PANEL, RAINBOW

_CAPTION_WIDTH, _TILE_WIDTH = 150, 40
_NAME_HEIGHT, _MOST_CLUE_HEIGHT = 25, 96
_NARROWEST_FOR_A_NAME, _NARROWEST_FOR_A_CLUE, _WIDEST_WITH_A_CLUE = 46, 64, 200
_MOST_WITH_CLUES = 7  # on one line


@dataclass(frozen=True)
class Place:
    """One place in a row, as the screen draws it."""

    is_filled: bool = True
    crystal: str | None = None
    verdict: Verdict | None = None
    owner: Owner | None = None


@dataclass(frozen=True)
class RowPicture:
    """One team's row, as the screen draws it."""

    places: tuple[Place, ...]
    title: Words | None = None
    caption: Words | None = None
    has_won: bool = False

    @property
    def has_clues(self) -> bool:
        return any(place.owner and place.owner.text for place in self.places)

    @property
    def has_names(self) -> bool:
        return any(place.owner for place in self.places)


@dataclass(frozen=True)
class _Sizes:
    """Of one place. The clue lies above the card."""

    pitch: float
    scale: float
    name: float
    clue: float
    is_name_beside: bool  # of the card, which is then at the left of its place

    @property
    def above(self) -> float:
        return self.clue + self.name * (not self.is_name_beside)

    @property
    def card_x(self) -> float:
        return (6 + pictures.CARD_WIDTH * self.scale - self.pitch) / 2 * self.is_name_beside


def line_count(rows: Sequence[RowPicture]) -> int:
    longest = _MOST_WITH_CLUES if rows[0].has_clues else ROW_CARDS
    return 2 if len(rows) > 1 or len(rows[0].places) > longest else 1


def rows_picture(rows: Sequence[RowPicture], box: Rect, slid: float = 0) -> Drawing:
    """`slid` runs from 0, as the cards were laid, to 1, in their true order."""
    lines = line_count(rows)
    height, longest = box.height / lines, max(1, *(len(row.places) for row in rows))
    across = longest if len(rows) == lines else math.ceil(longest / 2)
    start = box.x + (_CAPTION_WIDTH if rows[0].title or rows[0].caption else 0)
    sizes = _sizes(rows, (box.x + box.width - start - _TILE_WIDTH) / across, height)
    left = start + _TILE_WIDTH + (box.x + box.width - start - _TILE_WIDTH - across * sizes.pitch) / 2
    drop = (height + sizes.above) / 2
    shapes: list[Shape] = []
    for index, row in enumerate(rows):
        shapes += _caption(row, replace(box, y=box.y + index * height, height=box.height / len(rows)))
        ys = [box.y + (index + line) * height + drop for line in range(lines // len(rows))]
        for y in ys:
            shapes += _thread(left - 10, left + across * sizes.pitch, y)
        shapes.append(Group(pictures.tile(""), left - _TILE_WIDTH / 2, ys[0], clamp(sizes.scale, 0.7)))
        spots = [(left + (n % across + 0.5) * sizes.pitch, ys[n // across]) for n in range(len(row.places))]
        shapes += _cards(row.places, spots, sizes, slid)
    return tuple(shapes)


def _sizes(rows: Sequence[RowPicture], widest: float, height: float) -> _Sizes:
    has_clues = any(row.has_clues for row in rows) and widest >= _NARROWEST_FOR_A_CLUE and height >= 76
    has_names = any(row.has_names for row in rows) and widest >= _NARROWEST_FOR_A_NAME and height >= 66
    name = min(_NAME_HEIGHT, 0.22 * height + 2) * has_names
    clue = min(_MOST_CLUE_HEIGHT, 0.42 * height) * has_clues
    is_beside = has_clues and height < 140 and widest >= 110
    scale = min(
        2.4, (height - name * (not is_beside) - clue - 6) / pictures.CARD_HEIGHT, widest / (pictures.CARD_WIDTH + 4)
    )
    usual = max((pictures.CARD_WIDTH + 9) * scale, 110 * has_names, _WIDEST_WITH_A_CLUE * has_clues)
    return _Sizes(round(min(widest, usual), 1), round(scale, 2), round(name), round(clue), is_beside)


def _caption(row: RowPicture, box: Rect) -> Drawing:
    left, width = box.x + 8 * row.has_won, _CAPTION_WIDTH - 10
    panel = (Rect(box.x, box.y + 1, box.width, box.height - 2, PANEL, 14, GOLD, 2),) * row.has_won
    if not row.title:
        return (Text(row.caption, left, box.y, width, box.height, 34, CREAM, "left"),) if row.caption else ()
    tall = min(box.height, 100)
    top = box.y + (box.height - tall) / 2
    title = Text(row.title, left, top + 2, width, 0.45 * tall, min(34, 0.44 * tall), GOLD, "left")
    caption = Text(row.caption or "", left, top + 0.47 * tall, width, 0.5 * tall, 19, CREAM, "left", ANY_SIZE)
    return *panel, title, caption


def _thread(left: float, right: float, y: float) -> Drawing:
    step = (right - left) / len(RAINBOW)
    return tuple(
        Line(points((left + n * step, y), (left + (n + 1) * step, y)), hue, 4) for n, hue in enumerate(RAINBOW)
    )


def _cards(places: Sequence[Place], spots: Sequence[tuple[float, float]], sizes: _Sizes, slid: float) -> Drawing:
    turned = [place.verdict.number for place in places if place.verdict]
    # Where each card slides to. One that is face down, or was not laid, stays.
    goals = [*map(sorted(turned).index, turned), *range(len(turned), len(places))]
    wrong = misplaced(turned)
    cards: list[Shape] = []
    pairs: list[Shape] = []
    # The card that travels furthest passes over the others.
    for index in sorted(range(len(places)), key=lambda index: abs(goals[index] - index)):
        place, (x, y), (to_x, to_y) = places[index], spots[index], spots[goals[index]]
        is_wrong = bool(place.verdict and place.verdict.number in wrong)
        goes = (1 if goals[index] >= index else -1) * is_wrong
        x, y = x + (to_x - x) * slid, y + (to_y - y) * slid - 18 * is_wrong * math.sin(math.pi * slid)
        cards.append(Group((*_tag(place.owner, sizes), Group(_card(place, goes), sizes.card_x, 0, sizes.scale)), x, y))
        if place.verdict and place.verdict.pairs and (not slid or not wrong):
            pair = (Circle(0, 0, 10, GOLD), Text("+1", -9, -9, 18, 18, 12, INK))
            pairs.append(Group(pair, x - sizes.pitch / 2, y + 20 * sizes.is_name_beside, max(1, sizes.scale)))
    return (*cards, *pairs)


def _card(place: Place, goes: int) -> Drawing:
    if place.verdict:
        return pictures.face(place.verdict.number, crystal=place.crystal, goes=goes)
    return pictures.back(place.crystal) if place.is_filled else pictures.EMPTY


def _tag(owner: Owner | None, sizes: _Sizes) -> Drawing:
    if not (owner and sizes.name):
        return ()
    half, top = sizes.pitch / 2 - 3, -pictures.CARD_HEIGHT / 2 * sizes.scale - (sizes.above - sizes.clue) - 1
    name = Text(owner.name, -half, top, 2 * half, sizes.name, sizes.name - 1, GOLD, least=ANY_SIZE)
    if sizes.is_name_beside:
        left = sizes.card_x + pictures.CARD_WIDTH / 2 * sizes.scale + 5
        name = replace(name, x=left, y=-sizes.name - 1, width=half - left, align="left")
    if not (owner.text and sizes.clue):
        return (name,)
    bubble = Rect(-half, top - sizes.clue + 1, 2 * half, sizes.clue - 7, CREAM, 10)
    tail = Polygon(points(*((sizes.card_x + x, top + y) for x, y in ((-7, -7), (7, -7), (0, 1)))), CREAM)
    clue = Text(owner.text, -half + 4, bubble.y + 2, 2 * half - 8, bubble.height - 4, 30, INK, least=ANY_SIZE)
    return bubble, tail, clue, name
