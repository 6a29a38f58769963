"""Higher, a whole game in one file: lay three cards, each higher than the last.

It proves docs/guides/change-the-code.md: it uses nothing but `core`, and nothing else knows its name.
"""

from functools import partial

from tablekit.engine.event import Cue, Event
from tablekit.engine.game import Booklet, Deck, Game, Print, View
from tablekit.engine.match import Match, Rules
from tablekit.engine.move import Move
from tablekit.engine.referee import Referee
from tablekit.errors import IllegalMoveError
from tablekit.geometry import Point
from tablekit.table.card import CardSpec, Role
from tablekit.table.code_art import target
from tablekit.table.scene import Change
from tablekit.ui import stage
from tablekit.ui.buttons import Button
from tablekit.ui.drawing import Text
from tablekit.ui.message import listed, msg
from tablekit.ui.palette import CREAM, INK

CARDS = {f"higher/{n}": CardSpec(f"higher/{n}", Role.FACE, f"HI {n}", 44, 63, Point(0, 9), 1.25) for n in range(1, 6)}


def art(spec):
    return Text(spec.code_text, -20, -29, 40, 10, 8, INK), target(spec)


PRINTS = {spec.id: Print(spec.id, spec.width_mm, spec.height_mm, partial(art, spec)) for spec in CARDS.values()}
DECK = Deck("higher", msg("Higher"), tuple(CARDS.values()), PRINTS, (Booklet("cards", msg("Higher"), tuple(PRINTS)),))


class LayCard(Move, kind="lay"):
    number: int


def apply(laid, move, at_s):
    if len(laid) == 3 or move.number in laid:
        raise IllegalMoveError("that card cannot be laid")
    laid = (*laid, move.number)
    result = Event("result", {"success": list(laid) == sorted(laid)}, msg("That is three."), Cue.WON)
    return laid, [result] if len(laid) == 3 else []


class HigherReferee(Referee):
    def move_for(self, happening):
        if happening.change is Change.PUT_DOWN and happening.card.is_face:
            return LayCard(int(happening.card.spec.id[-1]))
        return None


def describe(laid):
    return listed(*map(str, laid))


def view(laid):
    numbers = Text(describe(laid), 0, 0, stage.WIDTH, stage.HEIGHT, 80, CREAM)
    return View(msg("Lay a higher card"), (numbers,), {Button.BACK: msg("Undo")})


RULES = Rules((LayCard,), apply, lambda laid: map(LayCard, range(1, 6)))
GAME = Game("higher", msg("Higher"), DECK, lambda setup: Match(setup, (), RULES), HigherReferee, view, describe)
