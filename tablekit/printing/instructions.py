"""One page that gets a table through its first game, made from the lessons that the screen teaches."""

import math
from collections.abc import Iterator, Sequence

from tablekit.engine.game import Deck, Game, Lesson
from tablekit.printing.booklets import Style
from tablekit.printing.paper import sheets_pdf
from tablekit.table.card import Role
from tablekit.ui.drawing import Circle, Drawing, Group, Rect, Shape, Text
from tablekit.ui.language import Language
from tablekit.ui.message import Words, msg
from tablekit.ui.motifs import cloud, rainbow
from tablekit.ui.palette import GOLD, INK, NIGHT, RAINBOW, WHITE, mix

_GAP_MM = 4
_HEADER_MM, _INTRODUCTION_MM, _BUTTONS_MM = 20, 38, 17
_LESSON_TITLE_MM, _LESSON_WORDS_MM = 5.7, 11.8
_MOST_ROWS = 4
_PICTURE = (720, 200)
_ACCENT = RAINBOW[5]
# From left to right, as on the box and the screen.
_BUTTONS = (
    (msg("Back"), msg("Undo. Hold it to correct the kit, or to quit.")),
    (msg("Hourglass"), msg("Previous. Hold it to hear the last line again.")),
    (msg("B"), msg("Next. In a game: the other team, or the next player.")),
    (msg("A"), msg("Choose. In a game: we are done, or my turn is over.")),
)


def instructions_pdf(deck: Deck, games: Sequence[Game], style: Style, language: Language) -> bytes:
    room = style.paper.room
    width, height = room.width - 2 * _GAP_MM, room.height - _GAP_MM - 1
    column = (width - _GAP_MM) / 2
    top = _HEADER_MM + _INTRODUCTION_MM + 2 * _GAP_MM
    shapes: list[Shape] = [
        *_header(deck, width),
        Group(_entries(msg("Set up"), _set_up(deck), column), 0, _HEADER_MM + 2),
        Group(_entries(msg("Games"), _blurbs(games), column), column + _GAP_MM, _HEADER_MM + 2),
        Group(tuple(_buttons(width)), 0, height - _BUTTONS_MM),
    ]
    shapes.append(Group(tuple(_grid(_lessons(games), width, height - top - _BUTTONS_MM)), 0, top))
    page = style.inked((Group(tuple(shapes), room.x + _GAP_MM, room.y + _GAP_MM),))
    return sheets_pdf(msg("{deck}: how to play", deck=deck.name), style.paper, [page], language)


def _lessons(games: Sequence[Game]) -> dict[Lesson, Words]:
    """Each once, with its title. What only a later game teaches bears that game's name."""
    titles: dict[Lesson, Words] = {lesson: lesson.title for lesson in games[0].lessons}
    for game in games[1:]:
        for lesson in game.lessons:
            titles.setdefault(lesson, msg("{name}: {words}", name=game.name, words=lesson.title))
    return titles


def _grid(lessons: dict[Lesson, Words], width: float, height: float) -> Iterator[Shape]:
    """The lessons of a short last row share its width: their titles, which name a later game, are the longest."""
    columns = max(2, math.ceil(len(lessons) / _MOST_ROWS))
    down = height / math.ceil(len(lessons) / columns)
    for index, (lesson, title) in enumerate(lessons.items()):
        row, place = divmod(index, columns)
        across = (width + _GAP_MM) / max(2, min(columns, len(lessons) - row * columns))
        yield Group(_lesson(lesson, index + 1, title, across - _GAP_MM, down - 2), place * across, row * down)


def _set_up(deck: Deck) -> list[Words]:
    tiles = (deck.captions[spec.id] for spec in deck.specs if spec.role is Role.TILE and spec.id in deck.captions)
    has_notices = any(spec.role is Role.NOTICE for spec in deck.specs)
    return [
        msg("Choose a game on the screen. It shows where the tiles go. Shuffle the cards, and keep hands hidden."),
        *(msg("“{name}” tile: {words}", name=tile.name, words=tile.meaning) for tile in tiles),
        *([msg("Lay a card marked “Show me to the camera” in view, and the kit reads it out.")] * has_notices),
    ]


def _blurbs(games: Sequence[Game]) -> list[Words]:
    return [msg("{name}: {words}", name=game.name, words=game.blurb) for game in games]


def _header(deck: Deck, width: float) -> Drawing:
    return (
        Rect(0, 0, width, _HEADER_MM, INK, radius=4),
        *rainbow(22, 16, 13, 1.2),
        *cloud(13, 15.5, 11, WHITE),
        *cloud(31, 15.5, 11, WHITE),
        Text(deck.name, 42, 2, width - 100, 16, 12, WHITE, "left"),
        Text(msg("How to play"), width - 56, 2, 50, 16, 6.5, GOLD, "right"),
    )


def _entries(heading: Words, entries: Sequence[Words], width: float) -> Drawing:
    step = (_INTRODUCTION_MM - 5) / max(3, len(entries))
    shapes: list[Shape] = [Text(heading, 0, 0, width, 7, 5, _ACCENT, "left")]
    for index, words in enumerate(entries):
        y = 7 + index * step
        shapes += (
            Circle(1.3, y + step / 2, 1.1, RAINBOW[index * 2 % 7]),
            Text(words, 4.5, y, width - 6, step, 3, INK, "left"),
        )
    return tuple(shapes)


def _lesson(lesson: Lesson, number: int, title: Words, width: float, height: float) -> Drawing:
    """The title comes first, or the words would seem to belong to the picture below them."""
    panel = height - _LESSON_TITLE_MM - _LESSON_WORDS_MM
    scale = min(width / _PICTURE[0], (panel - 1) / _PICTURE[1])
    heading = msg("{number}. {title}", number=number, title=title)
    return (
        Text(heading, 1, 0, width - 2, _LESSON_TITLE_MM - 0.5, 4.2, _ACCENT, "left"),
        Rect(0, _LESSON_TITLE_MM, width, panel, NIGHT, radius=3),
        Group(lesson.picture, width / 2, _LESSON_TITLE_MM + panel / 2, scale),
        Text(lesson.words, 1, height - _LESSON_WORDS_MM + 0.6, width - 2, _LESSON_WORDS_MM - 0.6, 3.2, INK, "left"),
    )


def _buttons(width: float) -> Iterator[Shape]:
    step = width / len(_BUTTONS)
    yield Rect(0, 0, width, _BUTTONS_MM, mix(_ACCENT, WHITE, 0.88), radius=3)
    for index, (name, use) in enumerate(_BUTTONS):
        yield Text(msg("{name} button", name=name), index * step + 3, 1.5, step - 5, 5, 3.8, _ACCENT, "left")
        yield Text(use, index * step + 3, 6.5, step - 5, 9, 3, INK, "left")
