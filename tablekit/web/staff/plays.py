"""The chart of plays by day and game, and the export."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from tablekit.engine.game import Game
from tablekit.ui.language import ENGLISH
from tablekit.ui.message import Words, listed, msg, plural
from tablekit.web.backend import PlaysSource
from tablekit.web.limits import WorkQueue
from tablekit.web.staff import common

_SPANS_DAYS = (7, 30, 90)
_MOST_TOPICS = 20
_WORDS = {
    "by_day": msg("Rounds finished, by day"),
    "span": msg("Period"),
    "figures": msg("The same in figures"),
    "day": msg("Date"),
    "topics": msg("The topics played most"),
    "export_day": msg("Export that day"),
    "export": msg("Export every result as CSV"),
}


@dataclass(frozen=True)
class Bar:
    """One game's part of a day, in hundredths of the busiest day."""

    game: int
    left: float
    width: float


@dataclass(frozen=True)
class Day:
    """One line of the chart."""

    date: date
    counts: tuple[int, ...]
    bars: tuple[Bar, ...]


def chart(plays: Mapping[tuple[date, str], int], game_ids: Sequence[str], dates: Sequence[date]) -> list[Day]:
    counts = [tuple(plays.get((day, game), 0) for game in game_ids) for day in dates]
    unit = 100 / max(1, *map(sum, counts))
    return [
        Day(day, row, tuple(Bar(game, sum(row[:game]) * unit, n * unit) for game, n in enumerate(row) if n))
        for day, row in zip(dates, counts, strict=True)
    ]


def add_to(routes: Blueprint, games: Sequence[Game], source: PlaysSource, work_queue: WorkQueue) -> None:
    # History has the kit's own titles in English.
    titles = {
        ENGLISH.say(each.title): each.title for game in games for pack in game.topic_packs for each in pack.topics
    }

    @routes.get("/plays")
    def plays() -> str:
        span = next((days for days in _SPANS_DAYS if str(days) == request.args.get("days")), _SPANS_DAYS[0])
        dates = [date.today() - timedelta(back) for back in range(span)]
        behind = source.behind()
        with work_queue.take():
            days = chart(source.plays(dates[-1]), [game.id for game in games], dates)
            topics = [(titles.get(title, title), count) for title, count in source.topics(dates[-1], _MOST_TOPICS)]
        return common.render(
            "plays",
            _WORDS,
            days=days,
            games=games,
            topics=topics,
            totals=[sum(column) for column in zip(*(day.counts for day in days), strict=True)],
            names={day: _name_of(day) for day in dates},
            spans={days: plural("{n} day", "{n} days", days) for days in _SPANS_DAYS},
            span=span,
            today=date.today(),
            behind=behind
            and msg("These tables may have rounds that are not counted yet: {names}.", names=listed(*behind)),
        )

    @routes.get("/history.csv")
    def export() -> ResponseReturnValue:
        day = request.args.get("day", type=date.fromisoformat) or (abort(400) if request.args.get("day") else None)
        name = f"tablekit-{day or f'history-{date.today()}'}{'-incomplete' * bool(source.behind())}.csv"
        return common.streamed(source.history_csv(day), name, "text/csv")


def _name_of(day: date) -> Words:
    # Whole phrases, since "Sun" alone is a card and is translated as one.
    when = {"day": day.day, "month": day.month}
    return (
        msg("Mon {day}/{month}", **when),
        msg("Tue {day}/{month}", **when),
        msg("Wed {day}/{month}", **when),
        msg("Thu {day}/{month}", **when),
        msg("Fri {day}/{month}", **when),
        msg("Sat {day}/{month}", **when),
        msg("Sun {day}/{month}", **when),
    )[day.weekday()]
