"""The rules and the cards, laid out to be read."""

from markupsafe import Markup

from tablekit.core.drawing import Rect
from tablekit.core.game import Deck, Game, Lesson
from tablekit.core.message import Words, listed, msg
from tablekit.web.svg import svg_of
from tablekit.words.language import language

_LESSON_BOX = Rect(-350, -100, 700, 200)
_MOST_NAMES = 8


def lessons_of(game: Game, code: str) -> list[tuple[Lesson, Markup]]:
    return [
        (lesson, Markup(svg_of(lesson.picture, _LESSON_BOX, language(code), is_decoration=True)))
        for lesson in game.lessons
    ]


def cards_of(deck: Deck) -> list[tuple[Words, Words]]:
    """Names and their meaning. Cards that mean the same are told once, so that nobody listens to a hundred."""
    names: dict[Words, dict[Words, None]] = {}
    for caption in deck.captions.values():
        names.setdefault(caption.meaning, {})[caption.name] = None
    return [(_together(list(same)), meaning) for meaning, same in names.items()]


def _together(names: list[Words]) -> Words:
    return listed(*names) if len(names) <= _MOST_NAMES else msg("{first} to {last}", first=names[0], last=names[-1])
