"""Chasing Rainbows, and Rainbow Race for younger players."""

from functools import partial

from tablekit.decks.rainbows.deck import DECK
from tablekit.engine.game import PLAYERS, Companion, Game, HouseRules, Simulation
from tablekit.engine.option import switch
from tablekit.games.rainbows.referee.referee import RainbowsReferee
from tablekit.games.rainbows.rules import rules
from tablekit.games.rainbows.rules.state import CLASSIC, HOUSE_RULES, RACE, Combo
from tablekit.games.rainbows.sim import tidy, untidy
from tablekit.games.rainbows.sim.host import Host
from tablekit.games.rainbows.ui import advice, lessons, pictures, view
from tablekit.ui.message import msg

_game = partial(
    Game,
    deck=DECK,
    view=view.view,
    describe=view.describe,
    start=rules.start,
    referee=RainbowsReferee,
    house_rules=HouseRules("rainbows", DECK.name, HOUSE_RULES),
)
_companion = partial(Companion, advice.holding, round_of=advice.round_of, set_up=lessons.SET_UP)

GAMES = (
    _game(
        id=CLASSIC,
        name=msg("Chasing Rainbows"),
        blurb=msg("Collect a Rainbow, add Sun and Rain, and empty your hand first."),
        badge=pictures.CLASSIC_BADGE,
        lessons=lessons.CLASSIC,
        simulation=Simulation(partial(tidy.script, CLASSIC), Host, partial(untidy.script, CLASSIC)),
        companion=_companion(advice.holding_before_play(tuple(Combo)), more_rules=lessons.MORE_CLASSIC),
    ),
    _game(
        id=RACE,
        name=msg("Rainbow Race"),
        blurb=msg("For the youngest players: the first to lay all seven colours wins."),
        badge=pictures.RACE_BADGE,
        lessons=lessons.RACE,
        table_options=(
            PLAYERS,
            switch("core", msg("With Sun and Rain"), False),
            switch("actions", msg("With actions"), False),
        ),
        simulation=Simulation(partial(tidy.script, RACE), Host, partial(untidy.script, RACE)),
        companion=_companion(more_rules=lessons.MORE_RACE),
    ),
)
