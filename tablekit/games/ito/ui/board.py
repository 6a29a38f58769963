"""The stage during a game of ito. It is given only what players may know."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from tablekit.decks.ito.art import OATH_LINES
from tablekit.engine.topic import Topic
from tablekit.games.ito.rules.scoring import Verdict
from tablekit.games.ito.rules.state import ROW_CARDS
from tablekit.games.ito.rules.words import team_name
from tablekit.games.ito.ui import pictures
from tablekit.games.ito.ui.finale import Finale
from tablekit.geometry import clamp, ease
from tablekit.ui import stage
from tablekit.ui.drawing import Circle, Drawing, Group, Line, Rect, Shape, Text, points
from tablekit.ui.message import Words, msg
from tablekit.ui.motifs import star
from tablekit.ui.palette import BAD, CREAM, GOLD, HUE_BY_ID, INK, MUTED, PANEL, RAINBOW

FLIP_S = 0.6
_TOPIC_HEIGHT = 62
_PITCH = pictures.CARD_WIDTH + 6
_TILE_WIDTH = 42
_CAPTION_WIDTH, _MOST_BESIDE_CAPTION = 220, 9


@dataclass(frozen=True)
class Place:
    """One place in a row, as the screen draws it."""

    is_filled: bool = True
    crystal: str | None = None
    verdict: Verdict | None = None
    age_s: float = math.inf  # since it was revealed
    is_next: bool = False


@dataclass(frozen=True)
class RowPicture:
    """One row, as the screen draws it."""

    letter: str
    places: tuple[Place, ...]
    caption: Words | None = None


@dataclass(frozen=True)
class _Spot:
    """Where one card is drawn."""

    x: float
    y: float
    scale: float
    has_name: bool


def board(
    topic: Topic | None, rows: list[RowPicture], hourglass: tuple[float, int] | None, finale: Finale | None = None
) -> Drawing:
    """`hourglass` holds the share of its time that is left, and the seconds."""
    lines = rows
    if len(rows) == 1 and len(places := rows[0].places) > ROW_CARDS:
        lines = [RowPicture("A", places[:ROW_CARDS]), RowPicture("B", places[ROW_CARDS:])]
    shapes: list[Shape] = [*_topic(topic, stage.WIDTH - 2 * stage.MARGIN - (132 if hourglass else 0))]
    if finale and (finale.title or finale.order):
        shapes = [*finale.banner(_TOPIC_HEIGHT)]
    elif hourglass:
        share, seconds = hourglass
        shapes.append(Group(pictures.hourglass(round(share, 2)), 684, 31))
        shapes.append(Text(str(seconds), 708, 0, 80, _TOPIC_HEIGHT, 50, BAD if seconds <= 10 else GOLD))
    top = _TOPIC_HEIGHT + 4 if shapes else 0
    height = (stage.HEIGHT - top) / len(lines)
    longest = max(len(line.places) for line in lines)
    spots: list[_Spot] = []
    for index, line in enumerate(lines):
        thread, its_spots = _line(line, longest, top + index * height, height, is_alone=len(lines) == 1)
        shapes += thread
        spots += its_spots
    for row in rows:
        shapes += _cards(row.places, spots[: len(row.places)], finale)
        del spots[: len(row.places)]
    return tuple(shapes)


def oath() -> Drawing:
    shapes: list[Shape] = [Rect(stage.MARGIN, 4, stage.WIDTH - 2 * stage.MARGIN, stage.HEIGHT - 8, PANEL, 18)]
    for index, line in enumerate(OATH_LINES):
        y = 18 + index * 76
        shapes += [star(66, y + 38, 22, GOLD), Text(line, 108, y, 650, 76, 30, CREAM, "left")]
    return tuple(shapes)


def _topic(topic: Topic | None, width: float) -> Drawing:
    if topic is None:
        return ()
    left, half = stage.MARGIN + 14, width / 2 - 20
    panel = Rect(stage.MARGIN, 0, width, _TOPIC_HEIGHT, PANEL, 14)
    if not topic.has_ends:
        return panel, Text(topic.title, left, 3, width - 28, _TOPIC_HEIGHT - 6, 32, CREAM)
    return (
        panel,
        Text(topic.title, left, 3, width - 28, 32, 28, CREAM),
        Text(msg("1 = {low}", low=topic.low), left, 35, half, 24, 21, MUTED, "left"),
        Text(msg("100 = {high}", high=topic.high), left + half + 12, 35, half, 24, 21, MUTED, "right"),
    )


def _line(row: RowPicture, longest: int, top: float, height: float, is_alone: bool) -> tuple[Drawing, list[_Spot]]:
    """Its caption, tile and thread, and the spots for its cards."""
    shapes: list[Shape] = []
    start = 0
    if row.caption and longest <= _MOST_BESIDE_CAPTION:
        start = _CAPTION_WIDTH
        shapes.append(Text(team_name(row.letter.lower()), stage.MARGIN, top + 6, start - 8, 32, 30, GOLD, "left"))
        shapes.append(Text(row.caption, stage.MARGIN, top + 38, start - 8, 54, 24, CREAM, "left"))
    elif row.caption:
        caption = msg("{team}: {words}", team=team_name(row.letter.lower()), words=row.caption)
        shapes.append(Text(caption, stage.MARGIN, top, stage.WIDTH - 2 * stage.MARGIN, 24, 21, GOLD))
        top, height = top + 22, height - 22
    has_names = is_alone and longest <= 9
    room = height - (44 if has_names else 0)
    width = _TILE_WIDTH + max(longest, 1) * _PITCH
    scale = round(min(2.3, room / (pictures.CARD_HEIGHT + 10), (stage.WIDTH - 2 * stage.MARGIN - start) / width), 2)
    left = stage.MARGIN + start if start else (stage.WIDTH - width * scale) / 2
    y = top + room / 2 + (8 if has_names else -2)

    ends = [
        left + (_TILE_WIDTH + (width - _TILE_WIDTH) * step / len(RAINBOW)) * scale for step in range(len(RAINBOW) + 1)
    ]
    shapes += (
        Line(points((ends[i] - 8 * scale, y), (ends[i + 1], y)), hue, 2.4 * scale) for i, hue in enumerate(RAINBOW)
    )
    shapes.append(Group(pictures.tile(row.letter), left + 17 * scale, y, scale))
    xs = (left + (_TILE_WIDTH + (index + 0.5) * _PITCH) * scale for index in range(len(row.places)))
    return tuple(shapes), [_Spot(x, y, scale, has_names) for x in xs]


def _cards(places: Sequence[Place], spots: Sequence[_Spot], finale: Finale | None) -> Drawing:
    turned = [place.verdict.number for place in places if place.verdict]
    slid = finale.slid if finale and turned != sorted(turned) else 0
    # Where each card slides to. One that is face down, or was not laid, stays.
    goals = [*map(sorted(turned).index, turned), *range(len(turned), len(places))]
    is_marked = finale is not None and finale.slid == 1
    cards: list[Shape] = []
    badges: list[Shape] = []
    # The card that travels furthest passes over the others.
    for index in sorted(range(len(places)), key=lambda index: abs(goals[index] - index)):
        place, start, end = places[index], spots[index], spots[goals[index]]
        scale, hop = start.scale, finale.hop(index / len(places)) if finale else 0
        arc = clamp(goals[index] - index, -2, 1) * 7 * math.sin(math.pi * slid) - 12 * hop
        x, y = start.x + (end.x - start.x) * slid, start.y + (end.y - start.y) * slid
        if place.crystal in HUE_BY_ID and start.has_name and slid in (0, 1):
            name_box = (x - _PITCH / 2 * scale, y + 39 * scale, _PITCH * scale, 24)
            cards.append(Text(HUE_BY_ID[place.crystal].name, *name_box, 20, MUTED))
        y += arc * scale
        if finale and is_marked and place.verdict and place.verdict.number in (finale.highlights.closest or ()):
            cards.append(Group(pictures.GOLD_EDGE, x, y, scale))
        cards += _card(place, x, y, scale, slid)
        if place.crystal and place.verdict:
            cards.append(Group(pictures.gem(place.crystal), x, y + 26 * scale, round(scale * 0.62, 2)))
        if place.verdict and place.verdict.pairs and not slid:
            pair = (Circle(0, 0, 10, GOLD), Text("+1", -9, -9, 18, 18, 12, INK))
            badges.append(Group(pair, x - _PITCH / 2 * scale, y + 20 * scale, scale))
    return (*cards, *badges)


def _card(place: Place, x: float, y: float, scale: float, slid: float) -> Drawing:
    if not place.is_filled:
        return (Group(pictures.EMPTY, x, y, scale),)
    if place.verdict is None:
        mark = (Group(pictures.GOLD_EDGE, x, y, scale),) if place.is_next else ()
        return (*mark, Group(pictures.back(place.crystal), x, y, scale))
    turned = clamp(place.age_s / (FLIP_S * 0.6))
    art = pictures.face(place.verdict.number, place.verdict.is_out) if turned > 0.5 else pictures.back(place.crystal)
    drop = 6 * (1 - slid) * ease((place.age_s / FLIP_S - 0.6) / 0.4) if place.verdict.is_out else 0
    lift = 9 * math.sin(math.pi * turned)
    squeeze = max(0.05, round(abs(math.cos(math.pi * turned)), 1))
    return (Group(art, x, y + (drop - lift) * scale, scale, squeeze=squeeze),)
