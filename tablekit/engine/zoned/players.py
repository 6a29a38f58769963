"""Simulated players, who make legal moves by acting out what each looks like."""

import random
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from tablekit.engine.event import RESULT
from tablekit.engine.looks import Emptied, Lift, Look, Pressed, Put
from tablekit.engine.match import Setup
from tablekit.engine.move import Move
from tablekit.engine.option import Values, defaults
from tablekit.engine.script import HAND_EDGE_MM, Act, Lay, Piece, Push, Script, Take, Wait
from tablekit.engine.zoned.definition import TableGame
from tablekit.engine.zoned.zones import Pile
from tablekit.geometry import Point
from tablekit.table.frame import FRAMES_PER_S
from tablekit.table.timings import REDEAL_S

_PERSON = 1
_TILE_X, _FIRST_MM, _PITCH_MM, _ZONES_APART_MM = -360, 90, 68, 130
_HAND_Y, _MOST_IN_HAND, _MOST_MOVES = 230, 12, 500


class _Option(NamedTuple):
    wait_s: float
    move: Move
    look: Look
    player: int | None


class Host:
    """Plays every seat but the first, for a person at the simulated table."""

    def __init__(self, game: TableGame[Any], setup: Setup) -> None:
        self._game, self._setup, self._rng = game, setup, random.Random(setup.seed)
        self._zone_y = {name: _ZONES_APART_MM * (n - len(game.zones) / 2) for n, name in enumerate(game.zones)}
        self.tiles = [
            Piece(zone.tile, Point(_TILE_X, self._zone_y[name])) for name, zone in game.zones.items() if zone.tile
        ]
        self._lying: Sequence[Piece] = self.tiles
        self._state: Any = None
        self._options: list[_Option] = []  # of the other seats
        self._hand: list[str] = []
        self._waited_s = 0.0
        self._follow(game.start(setup))

    def deal(self) -> list[Piece]:
        places = (Point(_PITCH_MM * (n - len(self._hand) / 2 + 0.5), _HAND_Y) for n in range(len(self._hand)))
        return [*self._lying, *(Piece(card, at, is_in_hand=True) for card, at in zip(self._hand, places, strict=True))]

    def resume(self, state: Any, pieces: Sequence[Piece]) -> list[Piece]:
        self._lying = [piece for piece in pieces if piece.at.y < HAND_EDGE_MM] or self.tiles
        self._follow(state)
        return self.deal()

    def respond(self, state: Any, pieces: Sequence[Piece]) -> Sequence[Act] | None:
        self._lying = [piece for piece in pieces if not piece.is_in_hand]
        if state is not self._state:
            self._follow(state)
        if not {piece.id for piece in pieces}.issuperset(self._hand):
            return None
        self._waited_s += 1 / FRAMES_PER_S
        own = (each for each in self._options if each.player != _PERSON and not isinstance(each.look, Pressed))
        if (option := next(own, None)) is None or self._waited_s < option.wait_s:
            return ()
        self._options = []  # until the kit has seen it
        return self.acts(option, self._lying)

    def options(self, state: Any) -> list[_Option]:
        """The soonest first. With a deal, a card is played only by whoever holds it."""
        hands = self._game.deal(state, self._setup.seed) if self._game.deal else None
        holders = {card: seat for seat, hand in enumerate(hands or (), 1) for card in hand}
        found: dict[Move, _Option] = {}
        for move, look in self._game.legal_looks(state):
            holder = holders.get(look.card) if isinstance(look, Put) else None
            if move not in found and (holder or hands is None or not isinstance(look, Put)):
                wait_s = self._game.patience(state, move) * self._rng.uniform(0.85, 1.15)
                found[move] = _Option(wait_s, move, look, holder or look.by)
        return sorted(found.values(), key=lambda option: option.wait_s)

    def acts(self, option: _Option, lying: Sequence[Piece]) -> list[Act]:
        seat_deg = 90 + 360 * (option.player - 1) / self._setup.number("players") if option.player else None
        match option.look:
            case Put(card, zone):
                piece = Piece(card, self._next_place(zone, lying), self._rng.uniform(-8, 8))
                return [Lay(piece, seat_deg), Wait(0.6)]
            case Lift(card, _):
                return [Take((card,), seat_deg), Wait(0.6)]
            case Emptied(zone):
                return [Take(tuple(piece.id for piece in self._in(zone, lying))[::-1]), Wait(REDEAL_S + 1)]
            case Pressed(button):
                return [Push(button), Wait(0.6)]
        return []

    def _follow(self, state: Any) -> None:
        self._state, self._options, self._waited_s = state, self.options(state), 0.0
        own = (each.look for each in self._options if each.player in (_PERSON, None))
        self._hand = list(dict.fromkeys(look.card for look in own if isinstance(look, Put)))[:_MOST_IN_HAND]
        self._options = [each for each in self._options if getattr(each.look, "card", None) not in self._hand]

    def _in(self, zone: str, lying: Sequence[Piece]) -> Iterator[Piece]:
        tiles = {tile.id for tile in self.tiles}
        for piece in (piece for piece in lying if piece.id not in tiles):
            if min((abs(y - piece.at.y), name) for name, y in self._zone_y.items())[1] == zone:
                yield piece

    def _next_place(self, zone: str, lying: Sequence[Piece]) -> Point:
        cards, kind = list(self._in(zone, lying)), self._game.zones[zone]
        first = Point(_TILE_X + _FIRST_MM if kind.tile else 0, self._zone_y[zone])
        if isinstance(kind, Pile):
            return (cards[0].at if cards else first).plus(Point(self._rng.uniform(-7, 7), self._rng.uniform(-7, 7)))
        return Point(max(card.at.x for card in cards) + _PITCH_MM, first.y) if cards else first


def script(game: TableGame[Any], seed: int) -> tuple[Values, Script]:
    """A game up to its first result, with every seat simulated."""
    values = {"players": game.players[0]}
    host = Host(game, setup := Setup(game.id, defaults(game.house_rules) | values, seed))
    state, lying = game.start(setup), list(host.tiles)
    acts: list[Act] = [Wait(1)]
    for _ in range(_MOST_MOVES):
        if not (options := host.options(state)):
            break
        acts += (done := host.acts(options[0], lying))
        gone = {card for act in done if isinstance(act, Take) for card in act.ids}
        lying = [*(each for each in lying if each.id not in gone), *(act.piece for act in done if isinstance(act, Lay))]
        state, events = game.apply(state, options[0].move)
        if any(event.name == RESULT for event in events):
            break
    return values, Script(tuple(host.tiles), (*acts, Wait(1)))
