"""Each game's rules and cards, laid out to be read."""

from collections.abc import Iterable

from flask import Blueprint, abort
from markupsafe import Markup

from tablekit.engine.game import PLAYERS, Caption, Deck, Lesson
from tablekit.ui.catalogues import language
from tablekit.ui.drawing import Rect
from tablekit.ui.message import Joined, Words, listed, msg
from tablekit.web import rendering
from tablekit.web.backend import Backend
from tablekit.web.svg import svg_of

_LESSON_BOX = Rect(-350, -100, 700, 200)
_MOST_NAMES = 8
_WORDS = {"title": msg("How to play"), "cards": msg("What each card means"), "others": msg("Other games")}


def pages(backend: Backend) -> Blueprint:
    routes = Blueprint("rules", __name__, url_prefix="/rules")

    @routes.get("")
    def games() -> str:
        first = backend.snapshot.game
        return rendering.render(
            "rules.html", _WORDS, game=None, games=sorted(backend.games, key=lambda each: each is not first)
        )

    @routes.get("/<game_id>")
    def rules(game_id: str) -> str:
        game = next((game for game in backend.games if game.id == game_id), None) or abort(404)
        counts = next((each.choices for each in game.table_options if each.key == PLAYERS.key), ())
        players = msg("For {fewest} to {most} players.", fewest=str(counts[0]), most=str(counts[-1])) if counts else ""
        lessons = [
            (each, _picture(each)) for each in (*game.companion.set_up, *game.lessons, *game.companion.more_rules)
        ]
        values = {"players": players, "lessons": lessons, "cards": _cards_of(game.deck)}
        return rendering.render("rules.html", _WORDS, game=game, games=backend.games, **values)

    return routes


def _picture(lesson: Lesson) -> Markup | None:
    in_use = language(rendering.language_code())
    return Markup(svg_of(lesson.picture, _LESSON_BOX, in_use, is_decoration=True)) if lesson.picture else None


def _cards_of(deck: Deck) -> list[tuple[Words, tuple[Words, ...]]]:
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
