"""Simulated players of ito. They judge their numbers roughly, change their minds, and fumble."""

import random
from collections.abc import Sequence

from tablekit.decks.ito.specs import HIGHEST, NUMBERS, OATH, TOPIC_CARDS, TOPICS, ZERO
from tablekit.engine.match import Setup
from tablekit.engine.option import Values
from tablekit.engine.script import Act, Flip, Hover, Lay, Piece, Push, Script, Shift, Take, Wait
from tablekit.games.ito.rules.rules import start
from tablekit.games.ito.rules.scoring import verdicts
from tablekit.games.ito.rules.state import ROW_CARDS, Mode, Phase, State
from tablekit.geometry import Point
from tablekit.ui.buttons import Button
from tablekit.ui.palette import HUES

_TILE_X, _NOTICE_X = -380, -420
_ROW_MM = 700
_HAND_Y = 246  # clear of both of Niji's rows


def tiles(two: bool) -> list[Piece]:
    places = {"a": -85, "b": 85} if two else {"a": -20}
    return [Piece(ZERO[team].id, Point(_TILE_X, y)) for team, y in places.items()]


def lay_row(
    numbers: Sequence[int], tile: Piece, rng: random.Random, first_hue: int = 0
) -> tuple[list[Piece], list[Act]]:
    """Cards come down in any order, with gaps, and one is taken back and laid again."""
    slack_mm = _ROW_MM - 54 * len(numbers)
    gaps = sorted(rng.uniform(0, slack_mm) for _ in numbers)
    pieces = [
        Piece(
            NUMBERS[number].id,
            Point(62 + 54 * place + gap, rng.uniform(-14, 14)).turned(tile.angle_deg).plus(tile.at),
            tile.angle_deg + rng.choice((0, 0, 180)) + rng.uniform(-8, 8),
            face_up=False,
            crystal=HUES[(first_hue + place) % len(HUES)].id,
        )
        for place, (number, gap) in enumerate(zip(numbers, gaps, strict=True))
    ]
    acts: list[Act] = [Lay(piece) for piece in rng.sample(pieces, len(pieces))]
    doubted = rng.choice(pieces)
    return pieces, [
        *acts,
        Hover(rng.choice(pieces).at, rng.uniform(0.5, 2)),
        Take((doubted.id,)),
        Wait(0.6),
        Lay(doubted),
    ]


def turn_row(numbers: Sequence[int], pieces: Sequence[Piece], tile: Piece, rng: random.Random) -> list[Act]:
    acts: list[Act] = []
    for piece, verdict in zip(pieces, verdicts(numbers), strict=True):
        acts += [
            Flip(piece.id, Point(rng.uniform(-4, 4), rng.uniform(-4, 4)), rng.choice((0, 180)) + rng.uniform(-5, 5))
        ]
        acts += [Wait(0.5)]
        if verdict.is_out:
            outwards = -63 if tile.at.y < 0 else 63
            acts.append(Shift(piece.id, piece.at.plus(Point(0, outwards))))
    return acts


def script(mode: Mode, seed: int) -> tuple[Values, Script]:
    rng = random.Random(seed)
    cards = rng.randint(3, 4) if mode is not Mode.KUMO else rng.randint(4, 6)
    laid_out = tiles(mode is Mode.NIJI)
    acts: list[Act] = [Wait(0.5)]
    for level in range(3 if mode is Mode.LEVEL_UP else 1):
        deck = rng.sample(range(1, HIGHEST), 2 * (cards + level))
        misjudgement = 3 + 4 * level if mode is Mode.LEVEL_UP else 11
        rows = [sorted(deck[team::2], key=lambda n: rng.gauss(n, misjudgement)) for team in range(len(laid_out))]
        laid = [lay_row(row, tile, rng, 4 * team) for team, (row, tile) in enumerate(zip(rows, laid_out, strict=True))]
        order = rng.sample(range(len(rows)), len(rows))
        for team in order:
            acts += [*laid[team][1], Wait(0.5), Push((Button.A, Button.B)[team]), Wait(0.5)]
        for team in order:
            acts += turn_row(rows[team], laid[team][0], laid_out[team], rng)
        acts.append(Wait(1.5))
        if mode is not Mode.LEVEL_UP or rows[0] != sorted(rows[0]) or level == 2:
            break
        acts += [Take(tuple(piece.id for piece in laid[0][0])), Wait(1.5)]
    draw_pile = Piece(NUMBERS[HIGHEST].id, Point(330, -225), rng.uniform(-20, 20), face_up=False)
    return {"cards": cards, "players": cards * len(laid_out)}, Script((*laid_out, draw_pile), tuple(acts))


class Host:
    """Deals every seat's cards, a topic card and the oath face down along the table's edges, for one person."""

    def __init__(self, setup: Setup) -> None:
        self._rng = random.Random(setup.seed)
        self._state = start(setup).state

    def deal(self) -> list[Piece]:
        state = self._state
        due = state.cards_due or 0
        numbers = self._rng.sample(range(1, HIGHEST + 1), due * len(state.teams))
        pieces = tiles(state.mode is Mode.NIJI or due > ROW_CARDS)
        notices = {TOPICS[self._rng.randint(1, TOPIC_CARDS)].id: -200, OATH.id: 200}
        pieces += (Piece(card_id, Point(_NOTICE_X, y), face_up=False) for card_id, y in notices.items())
        per_edge = due if state.mode is Mode.NIJI else ROW_CARDS
        for index, number in enumerate(numbers):
            edge, place = divmod(index, per_edge)
            players = state.players_in(state.teams[index // due])
            hue = HUES[(players[index % due % len(players)] - 1) % len(HUES)]
            at = Point(52 * (place - (min(per_edge, len(numbers)) - 1) / 2), _HAND_Y)
            is_far_side = (edge == 0) == (state.mode is Mode.NIJI)
            pieces.append(Piece(NUMBERS[number].id, at._replace(y=-_HAND_Y) if is_far_side else at, 0, False, hue.id))
        return pieces

    def resume(self, state: State, pieces: Sequence[Piece]) -> Sequence[Piece]:
        self._state, self._rng = state, random.Random(f"{state.setup.seed} {state.round}")
        return pieces or self.deal()

    def respond(self, state: State, pieces: Sequence[Piece]) -> Sequence[Act] | None:
        if (state.round, state.players) == (self._state.round, self._state.players) or state.phase is not Phase.LAYING:
            return ()
        self._state = state
        return None
