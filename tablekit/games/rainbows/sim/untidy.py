"""People who play Chasing Rainbows within the rules, and as untidily as real ones. A seed picks a table's habits.

A script's truth holds the events of the game, as the rules tell them to one who misses nothing.
"""

import random
from dataclasses import replace

from tablekit.decks.rainbows.specs import ACTIONS, DISCARD_TILE, DOUBLE, KIND, PLAY_TILE, id_of, name_of
from tablekit.engine.match import Setup
from tablekit.engine.move import Move
from tablekit.engine.option import Values, defaults
from tablekit.engine.people import Movement, jittered, raised, seated
from tablekit.engine.script import MUG, Act, Answer, IfWarned, Piece, Push, Script, Wait
from tablekit.games.rainbows.rules import moves, rules
from tablekit.games.rainbows.rules.state import HAND_LIMIT, HOUSE_RULES, RACE
from tablekit.games.rainbows.sim.dealer import Dealer, DealtMove
from tablekit.games.rainbows.sim.habits import Buttons, Habits, TableHabits
from tablekit.geometry import Point, clamp
from tablekit.ui.buttons import Button

_PLAY_AT, _DISCARD_AT = Point(-380, 70), Point(-110, -90)
_DRAW_PILE = Piece("rainbows/wild-12", Point(-250, -95), 4, face_up=False, height_mm=8)
_END_TURN = Push(Button.A, unless_asked=True)
_QUESTIONS = {moves.Block: "blocker", moves.Target: "target"}
_CELEBRATING_S = 9


class UntidyTable:
    """Acts out one game that the dealer plays."""

    def __init__(self, setup: Setup, seed: int, buttons: Buttons) -> None:
        self.rng = rng = random.Random(f"{setup.game_id} {seed}")
        self.table, self.buttons, self.match = TableHabits.picked(rng), buttons, rules.start(setup)
        self.people = seated(self.match.state.variant.players, rng)
        self._habits = [Habits.picked(rng) for _ in self.people]
        self._draw_pile = _DRAW_PILE
        self.acts: list[Act] = [Wait(0.6)]
        self.pile: list[Piece] = []
        self.row: list[Piece] = []  # the action and its Blocks
        self._pile_at, self._creep_deg = _DISCARD_AT.plus(Point(90, 0)), rng.uniform(-40, 20)
        self._is_on_pile = False  # this turn's action was put straight there
        self._dealt_moves = list(Dealer(self.match.state.variant, seed, whim=self.table.whim).game())
        self._done: set[int] = set()  # deeds that an earlier gesture has acted out too

    @property
    def habits(self) -> Habits:
        """Of the player on turn."""
        return self._habits[self.match.state.player - 1]

    def play(self) -> Script:
        for place, dealt in enumerate(self._dealt_moves):
            if place not in self._done:
                self._act(dealt, place)
            self.match.play(dealt.move, 0)
        for piece in self.row:
            self._do(self._arm().grasp(piece).move(self._on_pile(name_of(piece.id))))
        tiles = (Piece(PLAY_TILE.id, _PLAY_AT, self.rng.uniform(-12, 12)), Piece(DISCARD_TILE.id, _DISCARD_AT))
        mugs = [Piece(MUG, Point(400, -230))] * (self.rng.random() < 0.3)
        answers: dict[Buttons, list[Act]] = {
            Buttons.NEVER: [Wait(_CELEBRATING_S)],
            Buttons.RIGHTLY: [Answer(f"win-{self.match.state.winner}", 0, _CELEBRATING_S)],
            Buttons.ANYHOW: [Answer("win", self.rng.randrange(2), _CELEBRATING_S) for _ in range(3)],
        }
        acts = (*self.acts, *answers[self.buttons], Wait(1))
        return Script((*tiles, _DRAW_PILE, *mugs), acts, tuple(self.match.take_news()))

    def _act(self, dealt: DealtMove, place: int) -> None:
        state, habits = self.match.state, self.habits
        following = self._dealt_moves[place + 1].move if place + 1 < len(self._dealt_moves) else None
        if not state.has_drawn and isinstance(
            dealt.move, moves.PlayAction | moves.LayCombo | moves.Discard | moves.EndTurn
        ):
            self._fidget()
            drawer = self.rng.choice(state.opponents) if state.variant.is_race and self._does(0.3) else state.player
            if drawer != state.player:
                self._hand_over(drawer)
            self._draw(drawer)
            self.acts.append(Wait(self.table.thinks_s * self.rng.random() ** 2))
        match dealt.move:
            case moves.Start(card):
                self._do(self._arm(1).lay(self._on_pile(card)))
            case moves.Take():
                self._take(following, place)
            case moves.Discard(card):
                self._discard(card, following, place)
            case moves.PlayAction(card):
                self._is_on_pile = self._does(habits.plays_on_the_pile)
                self._lay_action(card, state.player)
            case moves.Block(card, player):
                self._lay_action(card, player)
            case moves.Resolve():
                self._carry_out(dealt.player)
            case moves.LayCombo(_, cards):
                self._lay_combo(cards)
            case moves.EndTurn():
                is_aloud = self.buttons is Buttons.NEVER or self._does(habits.ends_turns_aloud)
                self.acts += [Wait(0.5)] if is_aloud else [Wait(0.6), _END_TURN, Wait(0.4)]
            case moves.SetHand(player, cards) if cards < state.seat(player).hand:
                self._draw(player)  # which is how it looks when cards are put back
            case moves.PileReady():
                self._search_pile(dealt.move)
        self._answer(dealt)

    def _answer(self, dealt: DealtMove) -> None:
        question = _QUESTIONS.get(type(dealt.move))
        if self.buttons is Buttons.ANYHOW and self._does(0.5 if question else 0.04):
            self.acts.append(Answer(question or "win", self.rng.randrange(3), 4))
        elif self.buttons is Buttons.RIGHTLY and question and dealt.choice is not None:
            self.acts += [Answer(question, dealt.choice, 4)] * (not self._does(self.habits.ignores_questions))

    def _draw(self, player: int) -> None:
        self._do(
            self._arm(player).to(jittered(self._draw_pile, self.rng, 10).at).pause(self.rng.uniform(0.1, 0.4)),
            may_hurry=False,
        )
        self.acts.append(Wait(self.rng.uniform(0.3, 1.2)))

    def _take(self, following: Move | None, place: int) -> None:
        taking = self._arm(is_other_arm=True).grasp(self.pile.pop())
        if isinstance(following, moves.Discard) and self._does(self.habits.takes_with_other_hand):
            self.acts.append(taking.carry_off().done(self.rng.uniform(0.1, 0.3)))
        else:
            self.acts += [taking.carry_off().done(), Wait(self.rng.uniform(0.3, 1))]

    def _discard(self, card: str, following: Move | None, place: int) -> None:
        state, habits, arm = self.match.state, self.habits, self._arm()
        is_over_limit = state.holding(state.player) > HAND_LIMIT + 1
        is_plain = isinstance(following, moves.Discard) and not {KIND[card], KIND[following.card]} & set(ACTIONS)
        if (
            is_over_limit
            and is_plain
            and isinstance(following, moves.Discard)
            and self._does(habits.discards_two_as_one)
        ):
            lower = self._on_pile(card)
            self.pile.append(jittered(replace(lower, id=id_of(following.card)), self.rng))
            self._done.add(place + 1)
            self._do(arm.lay(*self.pile[-2:]))
            return
        piece = self._on_pile(card)
        if self._does(habits.fidgets):
            arm.bring(piece).move(*raised([piece], 45), seconds=0.2).pause(self.rng.uniform(0.5, 3)).move(
                piece, seconds=0.2
            )
        else:
            arm = arm.toss(piece) if self._does(habits.tosses) else arm.lay(piece)
        self._do(arm)
        if self.buttons is not Buttons.NEVER and not is_over_limit and self._does(habits.presses_by_habit):
            self.acts += [Wait(self.rng.uniform(0, 0.6)), _END_TURN]

    def _lay_action(self, card: str, player: int) -> None:
        if self._is_on_pile:
            self._do(self._arm(player).lay(self._on_pile(card)), may_hurry=False)
        else:
            pitch_mm = 30 if self._does(self.habits.overlaps) else 72
            at = self.row[-1].at.plus(Point(pitch_mm, 0)) if self.row else _PLAY_AT.plus(Point(85, 0))
            self.row.append(jittered(Piece(id_of(card), at), self.rng, 8, 15))
            self._do(self._arm(player).lay(self.row[-1]), may_hurry=False)
        self.acts.append(Wait(self.rng.uniform(0.3, 1.2)))

    def _carry_out(self, trades_with: int) -> None:
        row, self.row = self.row, []
        if row:
            arm = self._arm().grasp(*row)
            spent = [self._on_pile(name_of(piece.id)) for piece in row]
            self._do(arm.move(*raised(spent, 15)).move(*spent, seconds=0.1).pause(), may_hurry=False)
        pending = self.match.state.pending
        if pending and pending.kind == DOUBLE and not pending.is_blocked:
            for _ in range(self.rng.choice((1, 1, 2))):
                self._draw(pending.player)
        if trades_with and self._does(self.table.trades_in_view):
            for _ in range(self.rng.choice((1, 2))):
                self._hand_over(trades_with)

    def _hand_over(self, other: int) -> None:
        """Two arms meet, somewhere between their seats."""
        seats = (self.people[player - 1].seat for player in (self.match.state.player, other))
        between = next(seats).towards(next(seats), self.rng.uniform(0.4, 0.6)).times(0.4)
        at = between.plus(Point(self.rng.uniform(-120, 120), self.rng.uniform(-60, 60)))
        self.acts.append(self._arm().to(at, 0.5).pause(0.6).done(self.rng.uniform(0.1, 0.3)))
        self.acts += [self._arm(other).to(at, 0.5).pause(0.4).done(), Wait(self.rng.uniform(0.4, 1))]

    def _lay_combo(self, cards: tuple[str, ...]) -> None:
        rng, habits, seat = self.rng, self.habits, self.people[self.match.state.player - 1].seat
        pitch_mm = rng.uniform(28, 45) if self._does(habits.overlaps) else rng.uniform(66, 78)
        start = _PLAY_AT.plus(Point(85, 0))
        if self._does(habits.lays_in_front):
            start = Point(clamp(seat.x * 0.4 - 200, -380, -60), 215 if seat.y > 0 else 100)
        laid = [
            jittered(Piece(id_of(card), start.plus(Point(n * pitch_mm, 0))), rng, 5, 7) for n, card in enumerate(cards)
        ]
        spread = [replace(piece, at=start.plus(Point(70 * n, 0))) for n, piece in enumerate(laid)]
        if is_fanned := self._does(habits.fans):
            laid = [replace(piece, at=start.plus(Point(22 * n, 0)), angle_deg=4 * n) for n, piece in enumerate(laid)]
        arm = self._arm().lay(*laid if is_fanned else laid[:1])
        for piece in () if is_fanned else laid[1:]:
            arm.lay(piece, origin=piece.at.towards(seat, 0.08)).pause(rng.uniform(0, 0.3))
        spreading = (self._arm().grasp(*laid).move(*spread, seconds=0.8).done(), Wait(0.5))
        self.acts += [
            arm.done(),
            IfWarned("spread-cards", spreading) if is_fanned or pitch_mm < 60 else Wait(rng.uniform(0.6, 1.5)),
        ]
        self._do(self._arm().grasp(*laid).carry_off(), may_hurry=False)

    def _search_pile(self, ready: moves.PileReady) -> None:
        """Takes up the discards, and puts back those that stay."""
        after = rules.RULES.apply(self.match.state, ready, 0)[0].pile
        kept = [jittered(piece, self.rng, 6, 8) for piece in self.pile if name_of(piece.id) in after]
        if len(kept) < len(self.pile) or self._does(0.7):
            self.acts += [self._arm().grasp(*self.pile).carry_off().done(), Wait(1.5)]
            self.acts += [self._arm().lay(*kept).done()] if kept else []
            self.pile = kept
        old, shuffler = self._draw_pile, self.rng.choice((0, 0, 0, self.rng.randint(1, len(self.people))))
        if self._does(self.table.moves_the_draw_pile):
            self._draw_pile = replace(old, at=Point(self.rng.uniform(-380, -230), self.rng.uniform(-200, -60)))
        self.acts += [self._arm(shuffler).grasp(old).carry_off().done(), Wait(self.rng.uniform(1, 3))]
        self._do(self._arm(shuffler).lay(self._draw_pile), may_hurry=False)

    def _fidget(self) -> None:
        rng, player = self.rng, self.rng.randint(1, len(self.people))
        if not self.pile or not self._does(self._habits[player - 1].fidgets):
            return
        top, anyone = self.pile[-1], self._arm(player)
        match rng.choice(("lean", "peek", "square", "point", "drink")):
            case "drink":
                anyone.to(self.people[player - 1].seat.times(0.3)).pause(rng.uniform(0.2, 1))
            case "lean":
                held = [name_of(each.id) for each in (*self.pile, *self.row)]
                kinds = self.match.state.variant.kinds
                shown = rng.choice(
                    [f"{kind}-1" for kind in kinds if f"{kind}-1" not in (*held, *self.match.state.laid)] or ["red-9"]
                )
                fan = Piece(
                    id_of(shown), top.at.plus(Point(rng.uniform(-40, 40), 20)), 10, height_mm=rng.uniform(60, 140)
                )
                anyone.bring(fan).move(fan, seconds=0.2).pause(rng.uniform(1, 4)).carry_off()
            case "peek":
                self.pile[-1] = jittered(top, rng)
                lifted = replace(top, at=top.at.plus(Point(60, 40)), height_mm=50)
                anyone = self._arm().grasp(top).move(lifted).pause(rng.uniform(0.3, 1.2)).move(self.pile[-1]).pause()
            case "square":
                turns = (180 * round((piece.angle_deg - top.angle_deg) / 180) for piece in self.pile)
                squared = [
                    jittered(replace(piece, at=top.at, angle_deg=top.angle_deg + turn), rng, 2, 2)
                    for piece, turn in zip(self.pile, turns, strict=True)
                ]
                anyone.grasp(*self.pile).move(*squared).pause(0.3)
                self.pile = squared
            case _:
                anyone.to(top.at).pause(rng.uniform(0.3, 2))
        self.acts += [anyone.done(), Wait(0.3)]

    def _on_pile(self, card: str) -> Piece:
        rng, habits = self.rng, self.table
        crept = self._pile_at.plus(Point(habits.creep_mm, 0).turned(self._creep_deg))
        self._pile_at = Point(min(crept.x, 280), clamp(crept.y, -190, -50))
        piece = Piece(id_of(card), self._pile_at, rng.choice((0, 180)), height_mm=0.3 * len(self.pile))
        self.pile.append(jittered(piece, rng, habits.scatter_mm, 25))
        return self.pile[-1]

    def _arm(self, player: int = 0, is_other_arm: bool = False) -> Movement:
        return self.people[(player or self.match.state.player) - 1].reach(self.rng, is_other_arm)

    def _do(self, arm: Movement, may_hurry: bool = True) -> None:
        self.acts += (
            [arm.then_next(self.rng.uniform(0.3, 0.6))]
            if may_hurry and self._does(self.habits.hurries)
            else [arm.done(), Wait(0.2)]
        )

    def _does(self, share: float) -> bool:
        return self.rng.random() < share


def script(game_id: str, seed: int, buttons: Buttons = Buttons.NEVER) -> tuple[Values, Script]:
    switches = {"core": bool(seed & 8), "actions": bool(seed & 16)} if game_id == RACE else {}
    values = {"players": 2 + seed % 5, **switches}
    return values, UntidyTable(Setup(game_id, {**defaults(HOUSE_RULES), **values}), seed, buttons).play()
