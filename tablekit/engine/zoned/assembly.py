"""Fills in all that the kiosk needs of a game, from a TableGame."""

from dataclasses import replace
from functools import partial
from typing import Any

from tablekit.engine.game import PLAYERS, Deck, Game, HouseRules, Simulation, View
from tablekit.engine.match import Match
from tablekit.engine.zoned import players
from tablekit.engine.zoned.definition import TableGame
from tablekit.engine.zoned.referee import Facts, ZonedReferee
from tablekit.ui import stage
from tablekit.ui.drawing import Group, Rect, Text
from tablekit.ui.message import Words, msg, sentences
from tablekit.ui.palette import CREAM, INK, RAINBOW

_BADGE = tuple(
    Group((Rect(-30, -86, 60, 84, colour, 7, INK, 2),), 0, 46, angle_deg=28 * (place - 1))
    for place, colour in enumerate(RAINBOW[::2][:3])
)


def as_game(game: TableGame[Any], deck: Deck) -> Game:
    return Game(
        id=game.id,
        name=game.name,
        deck=deck,
        start=lambda setup: Match(setup, game.start(setup), game.rules),
        referee=partial(ZonedReferee, game, deck),
        view=partial(_view, game),
        describe=partial(_describe, game),
        house_rules=HouseRules(game.id.replace("-", "_"), game.name, game.house_rules),
        simulation=Simulation(partial(players.script, game), partial(players.Host, game)),
        blurb=game.blurb,
        badge=game.badge or _BADGE,
        lessons=game.lessons,
        table_options=(replace(PLAYERS, default=game.players[0], choices=tuple(game.players)),),
    )


def _table(game: TableGame[Any], facts: Facts) -> Words:
    return sentences(game.describe(facts.state) if game.describe else facts.last_said, facts.zones)


def _describe(game: TableGame[Any], facts: Facts) -> Words:
    return sentences(facts.trouble, msg("{words}.", words=game.name), _table(game, facts))


def _view(game: TableGame[Any], facts: Facts) -> View:
    plain = Text(_table(game, facts), stage.MARGIN, 0, stage.WIDTH - 2 * stage.MARGIN, stage.HEIGHT, 48, CREAM)
    view = game.view(facts.state) if game.view else View(game.name, (plain,))
    return replace(view, labels=facts.labels, trouble=facts.trouble)
