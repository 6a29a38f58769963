"""ito Rainbow: Kumo no Ito 2.0, the Level-Up Challenge and Niji no Ito."""

from dataclasses import replace
from functools import partial

from tablekit.decks.ito.deck import DECK
from tablekit.engine.game import PLAYERS, Companion, Game, HouseRules, Lesson, Simulation, Suggestion
from tablekit.engine.option import Values
from tablekit.games.ito.packs import PACKS
from tablekit.games.ito.referee.referee import ItoReferee
from tablekit.games.ito.rules import evening, rules
from tablekit.games.ito.rules.state import CARDS_EACH, HOUSE_RULES, Mode
from tablekit.games.ito.sim import players, untidy
from tablekit.games.ito.ui import description, lessons, pictures, seat, view
from tablekit.ui.drawing import Drawing
from tablekit.ui.message import Message, msg
from tablekit.ui.palette import HUES

_SHORTEST_GOOD_ROW = 4


def _suggestion(mode: Mode, values: Values) -> Suggestion | None:
    if mode is not Mode.NIJI or rules.row_cards(mode, values) >= _SHORTEST_GOOD_ROW:
        return None
    why = msg("Short rows are seldom wrong, so they mostly end 0 to 0.")
    return Suggestion(msg("Start with 2 cards each"), why, {CARDS_EACH.key: 2})


def _game(mode: Mode, name: Message, blurb: Message, badge: Drawing, how_to_play: tuple[Lesson, ...]) -> Game:
    return Game(
        id=mode.value,
        name=name,
        blurb=blurb,
        deck=DECK,
        badge=badge,
        lessons=how_to_play,
        table_options=(replace(PLAYERS, default=4, choices=tuple(mode.player_counts)), CARDS_EACH),
        objection=partial(rules.objection, mode),
        suggestion=partial(_suggestion, mode),
        topic_packs=PACKS,
        recap=evening.recap,
        start=rules.start,
        referee=ItoReferee,
        view=view.view,
        describe=description.describe,
        house_rules=HouseRules("ito", DECK.name, HOUSE_RULES),
        companion=Companion(
            description.holding,
            round_of=description.round_of,
            seat=seat.seat_offer,
            set_up=lessons.SET_UP[mode],
            colours=HUES,
        ),
        simulation=Simulation(partial(players.script, mode), players.Host, partial(untidy.script, mode)),
        recorded_values=lambda values: {"cards": rules.row_cards(mode, values), **values},
    )


GAMES = (
    _game(
        Mode.KUMO,
        msg("Kumo no Ito"),
        msg("Put your secret numbers in order, together, without saying them."),
        pictures.KUMO_BADGE,
        lessons.KUMO,
    ),
    _game(
        Mode.LEVEL_UP,
        msg("Level-Up"),
        msg("One more card after every success. How far can you get?"),
        pictures.LEVEL_UP_BADGE,
        lessons.LEVEL_UP,
    ),
    _game(
        Mode.NIJI,
        msg("Niji no Ito"),
        msg("Two teams, two rows and an hourglass. Fewer outs wins."),
        pictures.NIJI_BADGE,
        lessons.NIJI,
    ),
)
