"""The rules and the cards, laid out to be read."""

from collections.abc import Iterable

from markupsafe import Markup

from tablekit.engine.game import Caption, Deck, Game, Lesson
from tablekit.ui.catalogues import language
from tablekit.ui.drawing import Rect
from tablekit.ui.message import Joined, Words, listed, msg
from tablekit.web.svg import svg_of

_LESSON_BOX = Rect(-350, -100, 700, 200)
_MOST_NAMES = 8


def lessons_of(game: Game, code: str) -> list[tuple[Lesson, Markup]]:
    return [
        (lesson, Markup(svg_of(lesson.picture, _LESSON_BOX, language(code), is_decoration=True)))
        for lesson in game.lessons
    ]


def cards_of(deck: Deck) -> list[tuple[Words, tuple[Words, ...]]]:
    """Names, and their meaning a sentence to a line."""
    return [(_together(names), _lines(meaning)) for meaning, names in _by_meaning(deck.captions.values()).items()]


def _by_meaning(captions: Iterable[Caption]) -> dict[Words, list[Words]]:
    """The names that share each meaning, so that nobody has to hear it a hundred times."""
    names: dict[Words, list[Words]] = {}
    for name, meaning in dict.fromkeys((caption.name, caption.meaning) for caption in captions):
        names.setdefault(meaning, []).append(name)
    return names


def _lines(words: Words) -> tuple[Words, ...]:
    return words.parts if isinstance(words, Joined) and not words.as_list else (words,)


def _together(names: list[Words]) -> Words:
    return listed(*names) if len(names) <= _MOST_NAMES else msg("{first} to {last}", first=names[0], last=names[-1])
