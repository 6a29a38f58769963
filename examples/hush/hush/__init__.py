"""Hush: lay your cards on one pile, lowest first, without a word."""

import random
from dataclasses import dataclass, replace

from tablekit import api

say = api.Messages(__name__)
NUMBERS = range(1, 101)
LIVES = api.Option("lives", say("Lives"), 3, (1, 2, 3, 4, 5))
LEVELS = api.Option("levels", say("Levels to win"), 5, (2, 3, 5, 8, 12))


@dataclass(frozen=True)
class State:
    setup: api.Setup
    lives: int
    round: int = 1
    level: int = 1
    laid: tuple[int, ...] = ()

    @property
    def left(self) -> int:
        return self.level * self.setup.number("players") - len(self.laid)

    @property
    def is_over(self) -> bool:
        return not self.lives or (not self.left and self.level == self.setup.number("levels"))


class Lay(api.Move, kind="lay"):
    number: int


class Deal(api.Move, kind="deal"):
    @property
    def label(self) -> api.Words:
        return say("Deal again")


def start(setup: api.Setup) -> State:
    return State(setup, setup.number("lives"))


def candidates(state: State) -> list[api.Move]:
    return [*map(Lay, NUMBERS), Deal()]


def apply(state: State, move: Lay | Deal) -> tuple[State, list[api.Event]]:
    is_laying = state.left > 0 and not state.is_over
    if isinstance(move, Deal) and not is_laying:
        again = replace(start(state.setup), round=state.round + 1)
        state = again if state.is_over else replace(state, level=state.level + 1, laid=())
        return state, [api.Event("level", {"level": state.level}, describe(state), api.Cue.TURN)]
    if isinstance(move, Lay) and is_laying and move.number in NUMBERS and move.number not in state.laid:
        return lay(state, move.number)
    raise api.IllegalMoveError


def lay(state: State, number: int) -> tuple[State, list[api.Event]]:
    is_late = number < max(state.laid, default=0)
    state = replace(state, laid=(*state.laid, number), lives=state.lives - is_late)
    # The table is silent, so a good card gets a note and no words.
    words = say("{number} was too late.", number=number) if is_late else None
    events = [api.Event("played", {"number": number, "late": is_late}, words, api.Cue.OUT if is_late else api.Cue.GOOD)]
    if state.is_over:
        events.append(api.result(describe(state), success=state.lives > 0, level=state.level, round=state.round))
    elif not state.left:
        events.append(api.Event("cleared", {"level": state.level}, describe(state), api.Cue.PAIR))
    return state, events


def looks(state: State, move: Lay | Deal) -> list[api.Look]:
    if isinstance(move, Lay):
        return [api.Put(f"ito/{move.number}", "pile")]
    return [api.Pressed(api.Button.A)] if state.is_over else [api.Emptied("pile"), api.Pressed(api.Button.A)]


def headline(state: State) -> api.Words:
    if state.is_over:
        return say("You have won!") if state.lives else say("No lives are left.")
    if not state.left:
        return say("Level {level} is cleared. Gather the pile.", level=state.level)
    if not state.laid:
        return say.plural("Deal {n} card each.", "Deal {n} cards each.", state.level)
    return say.plural("{n} card to go.", "{n} cards to go.", state.left)


def describe(state: State) -> api.Words:
    lives = say.plural("You have {n} life.", "You have {n} lives.", state.lives)
    return api.sentences(headline(state), lives if state.lives else None)


def view(state: State) -> api.View:
    is_late = state.laid and state.laid[-1] < max(state.laid)
    top = str(state.laid[-1]) if state.laid else ""
    card = (
        api.Rect(-85, 8, 170, 240, api.BAD if is_late else api.CREAM if top else None, 18, api.MUTED, 3),
        api.Text(top, -80, 8, 160, 240, 96, api.INK),
    )
    lives = [
        api.Circle(560 + 48 * life, 140, 18, api.GOLD if life < state.lives else None, api.GOLD, 3)
        for life in range(state.setup.number("lives"))
    ]
    sides = (
        api.Text(say("Level {level}", level=state.level), 20, 90, 270, 70, 56, api.CREAM),
        api.Text(LIVES.label, 540, 66, 240, 40, 30, api.MUTED, "left"),
    )
    return api.View(headline(state), (api.Group(card, 400), *sides, *lives))


def deal(state: State, seed: int) -> list[list[str]]:
    """For simulated players. Real ones deal for themselves, and the kit never sees a hand."""
    players = state.setup.number("players")
    numbers = random.Random(f"{seed} {state.round} {state.level}").sample(NUMBERS, players * state.level)
    return [[f"ito/{number}" for number in sorted(numbers[seat::players])] for seat in range(players)]


def patience(state: State, move: Lay | Deal) -> float:
    """The further their card is above the pile, the longer a player waits."""
    return 1 + 0.3 * max(0, move.number - max(state.laid, default=0)) if isinstance(move, Lay) else 3


GAME = api.TableGame(
    id="hush",
    name=say("Hush"),
    blurb=say("Lay your cards in order, together, without a word."),
    deck="ito",
    zones={"pile": api.Pile()},
    house_rules=(LIVES, LEVELS),
    move_types=(Lay, Deal),
    start=start,
    candidates=candidates,
    apply=apply,
    looks=looks,
    describe=describe,
    view=view,
    deal=deal,
    patience=patience,
    lessons=(
        api.Lesson(
            say("Not a word"),
            say(
                "When you think that you hold the lowest card, lay it face up on the pile. "
                "A lower card that comes late costs a life. Each level deals one more card."
            ),
            (api.Text("8 · 31 · 57", -300, -70, 600, 140, 100, api.GOLD),),
        ),
    ),
)
