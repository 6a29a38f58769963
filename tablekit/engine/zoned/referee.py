from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from tablekit.engine.event import RESULT
from tablekit.engine.game import Deck
from tablekit.engine.looks import Emptied, Lift, Look, Pressed, Put, moves_like, successors
from tablekit.engine.match import Match, State
from tablekit.engine.move import Move
from tablekit.engine.referee import Context, Referee
from tablekit.engine.search import Beam, Explanation
from tablekit.engine.warnings import Fault
from tablekit.engine.zoned.definition import TableGame
from tablekit.engine.zoned.zones import ZoneReader
from tablekit.errors import IllegalMoveError, MistakeError
from tablekit.table.scene import Scene
from tablekit.table.timings import UNDER_A_SLEEVE_S
from tablekit.ui.buttons import Button, Press
from tablekit.ui.menu import Choice, Menu, NumberWanted
from tablekit.ui.message import Words, listed, msg, sentences

_NO_MOVE = 4.0  # the cost of a sighting that no legal move fits


@dataclass(frozen=True)
class Facts:
    """All that players may know."""

    state: Any
    zones: Words  # what lies in each
    last_said: Words | None
    labels: dict[Button, Words]
    trouble: Words | None


class ZonedReferee(Referee[State]):
    """Plays the cheapest explanation of what is seen in the zones, and takes typed numbers in the cards' place."""

    def __init__(self, game: TableGame[State], deck: Deck, match: Match[State], context: Context) -> None:
        super().__init__(match, context)
        self._game, self._deck, self._specs = game, deck, {spec.id: spec for spec in deck.specs}
        self._reader = ZoneReader(game.zones, self._specs)
        self._beam = self._from_the_moves()
        self._facts: Facts | None = None
        self._legal: tuple[State, list[tuple[Move, Look]]] | None = None

    def watch(self, scene: Scene) -> None:
        for seen in self._reader.read(scene):
            self._explain(seen)

    def pressed(self, press: Press) -> None:
        self._explain(Pressed(press.button))

    def enter(self, move: Move) -> None:
        super().enter(move)
        self._beam = self._from_the_moves()

    def undo(self) -> None:
        super().undo()
        self._beam = self._from_the_moves()

    def faults(self) -> Iterable[Fault]:
        for tile in (zone.tile for zone in self._game.zones.values() if zone.tile and not self.scene.is_blind):
            if not (self.scene.find(self._specs[tile]) or self.scene.is_being_searched):
                words = msg("Lay the “{name}” tile where the camera can see it.", name=self._name_of(tile))
                yield Fault("no-tile", words, UNDER_A_SLEEVE_S, tile)

    def question(self) -> Menu | None:
        # A recording is blind only until its first frame.
        return (self.keypad() or super().question()) if self.scene.is_blind and not self.match.setup.is_replay else None

    def keypad(self) -> Menu | None:
        """For the cards whose ids end in a number, if each can be played in only one way."""
        puts = [(move, look.card.rpartition("/")[2]) for move, look in self._legal_looks() if isinstance(look, Put)]
        numbered = {int(name): move for move, name in puts if name.isdecimal()}
        if not numbered or len(numbered) < len(puts):
            return None
        highest = max(int(name) for key in self._specs if (name := key.rpartition("/")[2]).isdecimal())
        wanted = NumberWanted(
            highest,
            lambda number: self.enter(numbered[number]),
            lambda number: None if number in numbered else msg("{number} cannot be played now.", number=number),
        )
        others = dict.fromkeys(move for move, _ in self._legal_looks() if move not in numbered.values())
        choices = [Choice(move.label, partial(self.enter, move)) for move in others]
        title = msg("Which card was played?")
        return Menu(f"enter-{len(self.match.steps)}", title, lambda: choices, number=wanted, is_keypad=True)

    def facts(self) -> Facts:
        if not self._facts or self._facts.state is not self.state:
            said = [event.words for step in self.match.steps[-1:] for event in step.events if event.words]
            labels = {look.button: move.label for move, look in self._legal_looks() if isinstance(look, Pressed)}
            labels |= {Button.HOURGLASS: msg("Type a card")} if self.keypad() else {}
            labels |= {Button.BACK: msg("Undo")} if self.match.steps else {}
            self._facts = Facts(self.state, self._zones(), sentences(*said) if said else None, labels, None)
        return replace(self._facts, trouble=self.trouble)

    def _from_the_moves(self) -> Beam[Explanation[State]]:
        return Beam(self.match, [Explanation.of(self.match)])

    def _legal_looks(self) -> list[tuple[Move, Look]]:
        if not self._legal or self._legal[0] is not self.state:
            self._legal = (self.state, self._game.legal_looks(self.state))
        return self._legal[1]

    def _explain(self, seen: Look) -> None:
        played, beam = self.match.moves, self._beam
        beam.extend(lambda each: [*successors(each, seen, self._game.looks)] or [each.with_penalty(_NO_MOVE)])
        # What has been played is withdrawn only for an explanation that is clearly better.
        best = next((each for each in beam.close if each.extends(played)), beam.best)
        if best.moves == played:
            self._warn_of_a_mistake(seen)
            return
        self.play_up_to(best.moves)
        if any(event.name == RESULT for step in self.match.steps[-1:] for event in step.events):
            self._beam = self._from_the_moves()  # a result is never withdrawn

    def _warn_of_a_mistake(self, seen: Look) -> None:
        for move, _ in moves_like(seen, self._game.candidates(self.state), partial(self._game.looks, self.state)):
            try:
                self._game.apply(self.state, move)
            except MistakeError as mistake:
                self.warn(mistake.reason, mistake.words)
                return
            except IllegalMoveError:
                continue

    def _zones(self) -> Words:
        """From the moves, and never from the camera, which may have seen a secret."""
        held: dict[str, list[str]] = {name: [] for name in self._game.zones}
        states = (self.match.start, *(step.state for step in self.match.steps))
        for state, move in zip(states, self.match.moves, strict=False):
            match next(iter(self._game.looks(state, move)), None):
                case Put(card, zone):
                    held[zone].append(card)
                case Lift(card, zone) if card in held[zone]:
                    held[zone].remove(card)
                case Emptied(zone):
                    held[zone].clear()
        lines = (
            msg("{label}: {value}", label=self._game.zones[zone].name, value=listed(*map(self._name_of, cards)))
            for zone, cards in held.items()
            if cards
        )
        return sentences(*(msg("{words}.", words=line) for line in lines))

    def _name_of(self, card: str) -> Words:
        return self._deck.captions[card].name if card in self._deck.captions else card
