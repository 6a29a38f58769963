"""People who play ito within the rules, and as untidily as real ones. A seed picks a table's habits.

A script's truth holds, for each round that has a result, each team's numbers in the order of its row.
"""

import random
from dataclasses import dataclass, replace

from tablekit.decks.ito.specs import HIGHEST, NUMBERS, ZERO
from tablekit.engine.option import Values
from tablekit.engine.people import Movement, Person, jittered, raised, seated
from tablekit.engine.script import MUG, Act, Gesture, Piece, Push, Script, Wait
from tablekit.games.ito.rules.scoring import verdicts
from tablekit.games.ito.rules.state import Mode
from tablekit.games.ito.sim import shapes
from tablekit.geometry import Point
from tablekit.ui.buttons import Button
from tablekit.ui.palette import HUES

_TILE_X = -385
TURNING = ("in place", "like a page", "second row", "held up", "in pairs", "all together", "sloppily")
_ONE_BY_ONE = ("in place", "held up", "sloppily")


@dataclass(frozen=True)
class Habits:
    """How one table plays. Shares are of the chances that it has."""

    ragged_mm: float
    gap_mm: float
    bend_deg: float  # over the whole row
    askew_deg: float
    turning: str
    has_crystals: bool
    is_hasty: bool  # the next arm comes before the last has gone
    forgets_to_press: bool
    gives_up: bool
    fidgets: float
    shape: str
    peeks: float
    keeps_shown_cards: float
    waiting_mm: float  # from the row to where every card first lies, if they do
    heaps: bool  # used cards stay in view

    @classmethod
    def picked(cls, rng: random.Random) -> "Habits":
        def sometimes(share: float, low: float, high: float) -> float:
            return rng.uniform(low, high) if rng.random() < share else 0

        return cls(
            ragged_mm=rng.choice((5, 12, 25, 45)),
            gap_mm=rng.choice((4, 15, 40, 160)),
            bend_deg=sometimes(0.3, -45, 45),
            askew_deg=sometimes(0.4, -16, 16),
            turning=rng.choice(TURNING),
            has_crystals=rng.random() < 0.7,
            is_hasty=rng.random() < 0.5,
            forgets_to_press=rng.random() < 0.2,
            gives_up=rng.random() < 0.2,
            fidgets=rng.choice((0.1, 0.3, 0.5)),
            shape=rng.choice(shapes.SHAPES) if rng.random() < 0.5 else "line",
            peeks=rng.choice((0, 0.3, 0.6)),
            keeps_shown_cards=sometimes(0.2, 0.2, 0.5),
            waiting_mm=sometimes(0.2, 110, 150),
            heaps=rng.random() < 0.3,
        )


@dataclass
class _Card:
    number: int
    owner: Person
    piece: Piece
    way_deg: float
    is_kept: bool = False


class UntidyTable:
    """Writes the acts of one sitting."""

    def __init__(self, mode: Mode, seed: int) -> None:
        self.rng = rng = random.Random(f"{mode} {seed}")
        self.mode, self.habits = mode, Habits.picked(rng)
        self.cards = rng.choice((2, 3, 4, 4, 5, 6) if mode is not Mode.KUMO else (2, 3, 4, 4, 5, 6, 8, 11))
        self.teams = ("a", "b") if mode is Mode.NIJI else ("a",)
        self._fit_habits_to_the_table()
        self.people = seated(min(7, self.cards * len(self.teams)), rng)
        ys = (-105, 105) if mode is Mode.NIJI else (rng.uniform(-30, 30),)
        self.tiles = [Piece(ZERO[team].id, Point(_TILE_X, y)) for team, y in zip(self.teams, ys, strict=True)]
        self.acts: list[Act] = [Wait(0.6)]
        self.truth: list[object] = []
        self.pieces: list[Piece] = []
        self._heaped: set[int] = set()

    def _fit_habits_to_the_table(self) -> None:
        """Leaves out what there is no room for, and what no onlooker could follow."""
        rng, habits = self.rng, self.habits
        if self.mode is Mode.NIJI:
            shape = habits.shape if habits.shape == "overlap" else "line"
            habits = replace(habits, bend_deg=habits.bend_deg / 4, ragged_mm=min(25, habits.ragged_mm), shape=shape)
            habits = replace(habits, waiting_mm=0)
        if habits.shape in ("double back", "second line", "corner"):
            self.cards = rng.choice((5, 6, 7) if self.mode is Mode.LEVEL_UP else (6, 7, 8, 10, 12))
        if habits.shape != "line":
            ragged_mm, turning = (3 if habits.shape == "overlap" else 6), rng.choice(_ONE_BY_ONE)
            habits = replace(habits, ragged_mm=ragged_mm, gap_mm=rng.choice((4, 12)), bend_deg=0, turning=turning)
        if habits.shape not in ("line", "overlap") or habits.ragged_mm > 12 or habits.bend_deg:
            habits = replace(habits, waiting_mm=0)
        self.habits = habits

    def play(self, rounds: int) -> Script:
        rng, habits = self.rng, self.habits
        self.tiles = [replace(tile, angle_deg=habits.askew_deg - habits.bend_deg / 2) for tile in self.tiles]
        self.pieces += self.tiles
        self.pieces += [Piece(MUG, Point(rng.uniform(-100, 400), rng.choice((-250, 250))))] * (rng.random() < 0.3)
        reach_mm, level = 0.0, 0
        for _ in range(rounds):
            deck = rng.sample([n for n in range(1, HIGHEST - 1) if n not in self._heaped], 2 * (self.cards + level))
            rows = [
                self._row(sorted(deck[n::2], key=lambda number: rng.gauss(number, 9)), n)
                for n in range(len(self.teams))
            ]
            reach_mm = max(reach_mm, *(card.piece.at.x for row in rows for card in row))
            shown = self._round(rows)
            level = (level + 1) * (shown == sorted(shown)) * (self.mode is Mode.LEVEL_UP)
        # The draw pile lies past the longest row if there is room, and otherwise in a corner.
        pile_at = Point(reach_mm + rng.uniform(220, 300), self.tiles[0].at.y)
        pile_at = pile_at if pile_at.x < 420 and not (habits.bend_deg or habits.heaps) else Point(415, -235)
        self.pieces.append(Piece(NUMBERS[HIGHEST].id, pile_at, rng.uniform(-30, 30), False, height_mm=20))
        self.pieces += [Piece(NUMBERS[HIGHEST - 1].id, Point(-420, 235), 20, rng.random() < 0.5)] * (rng.random() < 0.3)
        return Script(tuple(self.pieces), tuple(self.acts), tuple(self.truth))

    def _row(self, numbers: list[int], team: int) -> list[_Card]:
        rng, habits, cards = self.rng, self.habits, []
        poses = shapes.poses(self.tiles[team].at, len(numbers), habits.shape, habits.gap_mm, habits.bend_deg, rng)
        for place, (number, (at, way_deg)) in enumerate(zip(numbers, poses, strict=True)):
            seat = (place * len(self.teams) + team) % len(self.people)
            aside = Point(0, rng.uniform(-habits.ragged_mm, habits.ragged_mm)).turned(way_deg)
            angle_deg = way_deg + rng.choice((0, 0, 180)) + rng.uniform(-7, 7)
            crystal = HUES[seat].id if habits.has_crystals and habits.shape != "overlap" else None
            piece = Piece(NUMBERS[number].id, at.plus(aside), angle_deg, False, crystal)
            cards.append(_Card(number, self.people[seat], piece, way_deg))
        return cards

    def _round(self, rows: list[list[_Card]]) -> list[int]:
        rng, order = self.rng, self.rng.sample(range(len(rows)), len(rows))
        for team in order:
            self._lay(rows[team])
            self._peek(rows[team])
            self._think_again(rows[team])
            if self._presses:
                self._declare(team, rows[team])
        self._peek(rows[order[0]])
        self._fidget_once_locked(rows[order[0]], order[0])
        shown: dict[str, list[int]] = {}
        for team in order:
            shown[self.teams[team]] = self._turn_row(rows[team], team)
        self.truth.append(shown)
        self.acts.append(Wait(rng.uniform(1, 2)))
        for team, row in enumerate(rows):
            self._gather([card for card in row if not card.is_kept], team)
        self.acts.append(Wait(rng.uniform(2, 4)))
        return shown["a"]

    def _lay(self, row: list[_Card]) -> None:
        rng = self.rng
        # In a row that overlaps, each card goes on the one before it.
        order = row[:: rng.choice((1, -1))] if self.habits.shape == "overlap" else rng.sample(row, len(row))
        places = self._waiting_places(row)
        lying = {card.number: replace(card.piece, at=at, crystal=None) for card, at in zip(row, places, strict=False)}
        for card in (card for card in order if card.number in lying):
            self._do(card.owner.reach(rng).lay(lying[card.number]))
        self.acts.append(Wait(rng.uniform(1, 3) * bool(lying)))
        for card in order:
            if card.number in lying:
                self._do(self._carried(card.owner.reach(rng), lying[card.number], card.piece), is_hasty=False)
            elif self._fidgets():
                # The card first lies in front of its player.
                waiting = replace(card.piece, at=self._in_front(card.owner, row), angle_deg=rng.uniform(0, 360))
                self._do(card.owner.reach(rng).lay(waiting), is_hasty=False)
                self._do(self._carried(card.owner.reach(rng), waiting, card.piece))
            else:
                arm = card.owner.reach(rng)
                self._do(arm.toss(card.piece) if self._fidgets() else arm.lay(card.piece))
        self.acts.append(Wait(0.7))
        if self._fidgets():
            doubted = self._on_top(row, 1)[0]
            self.acts += [doubted.owner.reach(rng).grasp(doubted.piece).carry_off().done(), Wait(rng.uniform(0.3, 2))]
            doubted.piece = jittered(doubted.piece, rng, 2)
            self._do(doubted.owner.reach(rng).lay(doubted.piece), is_hasty=False)

    @property
    def _presses(self) -> bool:
        return not self.habits.forgets_to_press or self.mode is Mode.NIJI

    def _waiting_places(self, row: list[_Card]) -> list[Point]:
        """On either side of the row, at least a hand's width apart."""
        rng, waiting_mm = self.rng, self.habits.waiting_mm
        spots = [Point(x + rng.uniform(-25, 25), side * waiting_mm) for x in range(110, 700, 170) for side in (1, -1)]
        return [self.tiles[0].at.plus(spot) for spot in rng.sample(spots, min(len(row), len(spots)))] * bool(waiting_mm)

    def _on_top(self, cards: list[_Card], most: int) -> list[_Card]:
        """Some that can be lifted. In a row that overlaps, only the last one laid is free."""
        if self.habits.shape != "overlap":
            return self.rng.sample(cards, min(most, len(cards)))
        laid = [
            piece.id for act in self.acts if isinstance(act, Gesture) for at in act.waypoints for piece in at.pieces
        ]
        return [max(cards, key=lambda card: -laid[::-1].index(card.piece.id))]

    def _peek(self, cards: list[_Card]) -> None:
        """One or two owners tip their cards up, or turn them over in their fingers, and put them back."""
        rng = self.rng
        if not cards or rng.random() >= self.habits.peeks:
            return
        for card in self._on_top(cards, rng.choice((1, 1, 2))):
            height_mm, width_share = rng.choice(((12, 0.6), (18, 0.8), (5, 0.95), (30, 1), (60, 0.9)))
            at = card.piece.at.towards(card.owner.seat, rng.uniform(0, 0.06))
            tipped = Piece(card.piece.id, at, card.piece.angle_deg, True, None, height_mm, width_share, is_secret=True)
            arm = card.owner.reach(rng).grasp(card.piece).move(tipped).pause(rng.uniform(0.4, 4))
            card.piece = jittered(card.piece, rng, 2)
            self.acts.append(arm.move(card.piece).pause().done(rng.choice((0.3, None))))
        self.acts.append(Wait(7))

    def _think_again(self, row: list[_Card]) -> None:
        """The first card's owner looks at it, and moves it to the far end."""
        rng, card, last = self.rng, row[0], row[-1]
        if self.habits.shape == "line" and last.piece.at.x < 200 and rng.random() < self.habits.peeks / 3:
            self._peek([card])
            end = replace(card.piece, at=last.piece.at.plus(Point(60, 0).turned(last.way_deg)))
            self._do(self._carried(card.owner.reach(rng), card.piece, end), is_hasty=False)
            card.piece, card.way_deg = end, last.way_deg
            row.append(row.pop(0))

    def _declare(self, team: int, row: list[_Card]) -> None:
        rng = self.rng
        if self._fidgets():
            self.acts.append(
                rng.choice(self.people).reach(rng).to(rng.choice(row).piece.at).pause(rng.uniform(0.5, 3)).done(0.8)
            )
        self.acts.append(Push((Button.A, Button.B)[team]))
        if self._fidgets():
            self.acts += [Wait(0.3), Push((Button.A, Button.B)[team])]
        self.acts.append(Wait(4.2))

    def _fidget_once_locked(self, row: list[_Card], team: int) -> None:
        rng, arm = self.rng, self.rng.choice(self.people).reach(self.rng)
        if not self._fidgets():
            return
        match rng.choice(("slide", "lift", "nudge", "cover")):
            case "slide" if max(card.piece.at.x for card in row) < 340:
                offset = Point(rng.uniform(20, 75), rng.uniform(-12, 12))
                arm.grasp(*(card.piece for card in row))
                for card in row:
                    card.piece = jittered(replace(card.piece, at=card.piece.at.plus(offset)), rng, 1.5, 3)
                arm.move(*(card.piece for card in row), seconds=rng.uniform(0.3, 1))
            case "lift":
                (card,) = self._on_top(row, 1)
                self.acts += [card.owner.reach(rng).grasp(card.piece).carry_off().done(), Wait(rng.uniform(0.3, 3))]
                card.piece = jittered(card.piece, rng, 3)
                arm = card.owner.reach(rng).lay(card.piece)
            case "nudge":
                nudged = replace(self.tiles[team], at=self.tiles[team].at.plus(Point(-8, rng.uniform(-25, 25))))
                arm.grasp(self.tiles[team]).move(jittered(nudged, rng, 0, 25)).pause()
                self.acts += [arm.done(), Wait(0.5)]
                arm = (
                    rng.choice(self.people).reach(rng).grasp(arm.done().waypoints[-2].pieces[0]).move(self.tiles[team])
                )
            case _:
                arm.to(self.tiles[team].at).pause(rng.uniform(1, 5))
        self.acts += [arm.done(), Wait(0.7)]

    def _turn_row(self, row: list[_Card], team: int) -> list[int]:
        rng, habits = self.rng, self.habits
        style, judged = habits.turning, verdicts([card.number for card in row])
        aside_mm = rng.uniform(70, 100) * (
            1 if team or (len(self.teams) == 1 and row[len(row) // 2].piece.at.y < 0) else -1
        )
        along_mm = (
            -rng.uniform(30, 50) if style == "like a page" or (style == "all together" and rng.random() < 0.6) else 0
        )
        size = len(row) if style == "all together" else 2 if style == "in pairs" else 1
        for first in range(0, len(row), size):
            group = row[first : first + size]
            offset = Point(along_mm, aside_mm * (style == "second row"))
            faces = [self._face(card, offset, 9 if style == "sloppily" else 3) for card in group]
            may_keep = size == 1 and habits.shape != "overlap" and (self._presses or group[0] is not row[-1])
            if may_keep and rng.random() < habits.keeps_shown_cards:
                self._show_and_keep(group[0], is_last=group[0] is row[-1])
                continue
            self._turn(group, faces, style)
            self._peek(row[first + size :] if habits.shape != "overlap" and rng.random() < 0.2 else [])
            outs = [card for card, verdict in zip(group, judged[first:], strict=False) if verdict.is_out]
            if outs and habits.gives_up and self.mode is not Mode.NIJI:
                return [card.number for card in row[: first + size]]
            for card in outs if style != "second row" and habits.shape == "line" and rng.random() < 0.6 else ():
                self.acts.append(Wait(0.5))
                before, card.piece = card.piece, replace(card.piece, at=card.piece.at.plus(Point(0, 0.7 * aside_mm)))
                self._do(card.owner.reach(rng).grasp(before).move(card.piece))
        return [card.number for card in row]

    def _turn(self, group: list[_Card], faces: list[Piece], style: str) -> None:
        rng = self.rng
        pairs = rng.sample(list(zip(group, faces, strict=True)), len(group))
        if style == "in pairs" or (style == "held up" and rng.random() < 0.6):
            self.acts += [
                card.owner.reach(rng).grasp(card.piece).carry_off().done(rng.uniform(0, 0.3)) for card in group
            ]
            self.acts.append(Wait(rng.uniform(1.6, 2.5 if style == "in pairs" else 9)))
            self.acts += [card.owner.reach(rng).lay(face).done(rng.uniform(0.6, 1.5)) for card, face in pairs]
        else:
            for card, face in pairs:
                arm = card.owner.reach(rng).grasp(card.piece)
                arm = arm.move(*raised([face], 40)).pause(rng.uniform(0.5, 3)) if style == "held up" else arm
                arm.move(face, seconds=rng.uniform(0.3, 0.5)).pause(rng.uniform(0.1, 0.4))
                self.acts.append(
                    arm.done(rng.uniform(0, 0.2))
                    if len(group) > 1
                    else arm.then_next(0 if self.habits.is_hasty else 0.9)
                )
        self.acts.append(Wait(2.2 * (len(group) > 1)))
        for card, face in pairs:
            card.piece = face

    def _show_and_keep(self, card: _Card, is_last: bool) -> None:
        rng, shown = self.rng, Piece(card.piece.id, card.piece.at, card.piece.angle_deg, height_mm=40)
        # A card that is shown to others is held by its edge.
        arm = (
            replace(card.owner, grip_mm=max(44, card.owner.grip_mm))
            .reach(rng)
            .grasp(card.piece)
            .move(shown)
            .pause(rng.uniform(0.8, 2))
        )
        self.acts += [arm.carry_off().done(), Wait(0.5), *[Push(Button.A)] * is_last]
        card.is_kept = True

    def _face(self, card: _Card, offset: Point, by_mm: float) -> Piece:
        at = card.piece.at.plus(offset.turned(card.way_deg))
        return jittered(Piece(card.piece.id, at, card.piece.angle_deg), self.rng, by_mm, 2 * by_mm)

    def _gather(self, row: list[_Card], team: int) -> None:
        if not row:
            return
        arm, heap = self.rng.choice(self.people).reach(self.rng), [row[0].piece]
        arm.grasp(*heap)
        for card in row[1:]:
            heap = [jittered(replace(piece, at=card.piece.at), self.rng) for piece in heap]
            arm.move(*heap, seconds=0.2).holding(*(heap := [card.piece, *heap]))
        if not self.habits.heaps:
            self.acts.append(arm.carry_off().done())
            return
        rng = self.rng
        # Past the end of a short row, or else in a corner.
        at = Point(self.tiles[team].at.x + 70 * (self.cards + 1) + 280, self.tiles[team].at.y)
        is_short = self.habits.gap_mm < 10 and at.x < 420 and not self.habits.bend_deg and not self.habits.waiting_mm
        at, face_up = at if is_short else Point(410 - 90 * team, 240), rng.random() < 0.6
        heap = [jittered(replace(piece, at=at, face_up=face_up and piece.face_up), rng, 8, 25) for piece in heap]
        self.acts.append(arm.move(*heap, seconds=0.6).pause().done())
        self._heaped.update(card.number for card in row)

    def _in_front(self, person: Person, row: list[_Card]) -> Point:
        """Towards the player's seat, at the edge of the view, where no row comes."""
        x = max(-300, min(330, person.seat.x * 0.5 + self.rng.uniform(-40, 40)))
        return Point(x, 235 if person.seat.y > 0 else -235)

    def _carried(self, arm: Movement, start: Piece, end: Piece) -> Movement:
        return arm.grasp(start).move(*raised([end], 20)).move(end, seconds=0.1).pause()

    def _do(self, arm: Movement, is_hasty: bool = True) -> None:
        self.acts.append(arm.then_next(-0.2) if is_hasty and self.habits.is_hasty else arm.done())

    def _fidgets(self) -> bool:
        return self.rng.random() < self.habits.fidgets


def script(mode: Mode, seed: int) -> tuple[Values, Script]:
    table = UntidyTable(mode, seed)
    return {"cards": table.cards, "players": max(2, table.cards * len(table.teams))}, table.play(rounds=2)
